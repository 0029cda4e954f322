"""A linear proof in words. Each of its lemmas takes the expectation of an inequality of gambles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exact.core.display import Inline, listed
from proofs.claims import nodes
from proofs.claims.nodes import Call, Comparison, Name, Node
from proofs.claims.notation import Notation, balanced
from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Goal, Words
from proofs.claims.printing.chains import MONOTONICITY
from proofs.claims.printing.focal_sets import count_focal_sets, counts
from proofs.claims.printing.inequalities import write_proof
from proofs.claims.printing.meanings import Choice, Unverified
from proofs.claims.printing.sums import Kind, Premise, Premises
from proofs.claims.printing.typesetting import formula
from proofs.claims.programs import Program
from proofs.claims.steps import Attained, Closed, Fact, Lemma
from proofs.claims.terms import Term, tables_of
from proofs.claims.translation import Translation


class _Used(NamedTuple):
    """A lemma, with its weight in the proof and the facts that it needs at each outcome."""

    weight: Fraction
    lemma: Lemma
    needs: tuple[Fact, ...]
    permuted: tuple[Node, ...] = ()
    """Exchangeable events, if the gambles obey the lemma only on average over their orders."""


def write_linear(argument: Argument, case: Closed, goal: Goal, is_supposed: bool = False) -> bool:
    """Write the proof of a goal. Fail if it needs the goal's denial, unless that `is_supposed`."""
    weights = {x: weight for weight, x in case.summands if isinstance(x, Fact)}
    unit = weights.pop(goal.refuted, None)
    if unit is None:
        return False
    facts = {fact: weight / unit for fact, weight in weights.items()}
    known = sorted((x for x in argument.grounds if x in case.uses), key=lambda x: x != goal.refuted)
    lemmas = [
        _Used(weight / unit, x, _needs_of(argument.translation, x, known))
        for weight, x in case.summands
        if isinstance(x, Lemma)
    ]
    if not is_supposed and any(goal.refuted in x.needs for x in lemmas):
        return False
    lemmas = [_with_pointwise_facts(argument, x, facts) for x in lemmas]
    lemmas = [_symmetrised(argument, x, facts) for x in lemmas]
    argument.recall([*facts, *(fact for x in lemmas for fact in x.needs)])
    if facts or not _compare_atoms(argument, goal, lemmas):
        _write(argument, goal, facts, lemmas)
    return True


def _write(
    argument: Argument, goal: Goal, facts: dict[Fact, Fraction], lemmas: Sequence[_Used]
) -> None:
    premises = Premises(argument.notation)
    parts = [argument.premise(premises, fact) * weight for fact, weight in facts.items()]
    total = Polynomial.sum(x.lemma.polynomial * x.weight for x in lemmas)
    slack = goal.excess - total - Polynomial.sum(x.polynomial * w for x, w in facts.items())
    lemmas = [x for x in lemmas if any(argument.notation.summands(x.lemma.polynomial))]
    is_alone = len(lemmas) == 1
    has_theorems = any(argument.grounds[x].known for x in facts)
    if is_alone and _has_mass_function(argument.translation, lemmas[0].lemma, has_theorems):
        parts.append(_in_expectations(argument, premises, lemmas[0], argument.notation.witness()))
    else:
        for used in lemmas:
            _write_lemma(argument, used)
            sides = argument.notation.sides(used.lemma.polynomial)
            premise = Premise(*sides, ">=", Kind.FACT, "by the above")
            parts.append(premises.unknown(premise) * used.weight)
        if is_alone and not facts and total == goal.excess:
            if goal.divisor.degree:
                argument.say("Hence ", goal.statement, ".")
            return
    write_proof(argument, goal, premises, Polynomial.sum([*parts, slack]))


def _has_mass_function(translation: Translation, lemma: Lemma, has_theorems: bool) -> bool:
    """Beside other theorems, what coherence says is only cited."""
    if not isinstance(lemma, Attained):
        return False
    return not has_theorems or _head_of(translation, lemma).kind != "lower"


def _compare_atoms(argument: Argument, goal: Goal, lemmas: Sequence[_Used]) -> bool:
    """Write the proof if the goal compares events, and its one lemma says nothing else."""
    if goal.sides or len(lemmas) != 1 or not nodes.is_on_events(goal.statement):
        return False
    translation = argument.translation
    numbers = terms_in([lemmas[0].lemma.polynomial, goal.refuted.polynomial])
    if len(numbers) != 1 or translation.terms[numbers[0]].kind != "min":
        return False
    needs = [x for x in lemmas[0].needs if not translation.is_definition(x.comparison)]
    given = [", given ", argument.all_of(argument.statements(needs)), ","] if needs else ""
    argument.say("Comparing the two sides on each atom", given, " shows that ", goal.statement, ".")
    return True


def _write_lemma(argument: Argument, used: _Used) -> None:
    """One of several steps. It is left to coherence if it says no more than that."""
    translation, lemma = argument.translation, used.lemma
    if not isinstance(lemma, Attained):
        count_focal_sets(argument, lemma.polynomial, used.needs)
        return
    fact, head = Fact(lemma.polynomial), _head_of(translation, lemma)
    statement = Comparison(*argument.notation.sides(lemma.polynomial), ">=")
    is_pointwise = all(_is_pointwise(translation, x) for x in used.needs)
    is_plain = head.kind == "lower" and not head.is_conditional and not translation.models.is_signed
    if argument.notation.is_evident(fact):
        argument.say("Clearly ", statement, ".")
    elif argument.notation.is_conjugacy(lemma.polynomial):
        argument.say("By conjugacy, ", replace(statement, relation="=="), ".")
    elif is_plain and is_pointwise and not used.permuted:
        reason = "2-monotonicity" if len(lemma.attaining) > 1 else "coherence"
        if inequality := _between_gambles(argument, lemma):
            stated = [x for x in used.needs if not translation.is_definition(x.comparison)]
            given = argument.all_of(dict.fromkeys([*argument.statements(stated), inequality]))
            argument.say("As ", given, f", {reason} gives ", statement, ".")
        else:
            argument.say(f"By {reason}, ", statement, ".")
    else:
        premises = Premises(argument.notation)
        name = argument.notation.witness(len(argument.choices) + 1)
        surplus = _in_expectations(argument, premises, used._replace(weight=Fraction(1)), name)
        goal = Goal(fact.negation(), statement, lemma.polynomial)
        write_proof(argument, goal, premises, surplus)
        argument.attained = []


def _in_expectations(argument: Argument, premises: Premises, used: _Used, name: str) -> Polynomial:
    """A lemma as a sum of premises: the bounds on a mass function, and one expectation."""
    notation, translation, lemma = argument.notation, argument.translation, used.lemma
    if not isinstance(lemma, Attained):
        raise TypeError("a lemma on focal sets has no mass function")
    head, choice = _head_of(translation, lemma), _choice_for(notation, lemma, used.needs)
    if choice:
        argument.choose(name, choice)
    measure = name if choice else argument.measure_of(head)
    about, parts, surplus = lemma.polynomial - lemma.numbers, [], []
    for k, x in sorted(about.linear_part().items()):
        term, node = translation.terms[k], notation.term(k)
        gamble = gamble_in(notation, k)
        if choice and term.kind != "real":
            value: Node = nodes.call(name, gamble)
        else:
            value = node if term.kind in ("real", "P", "mass") else expectation_of(head, gamble)
        parts.append((x * term.sign, [value]))
        if value != node and (k in lemma.attaining or term.kind == "P"):
            argument.attained.append((node, value, name))
        elif value != node:
            sides = (value, node) if term.sign > 0 else (node, value)
            reason = bound_reason(term, name if choice else "P")
            surplus.append(premises.unknown(Premise(*sides, ">=", Kind.BOUND, reason)) * -x)
    if inequality := _between_gambles(argument, lemma):
        argument.say(_pointwise(argument, used, inequality, measure, head))
        parts += notation.summands(lemma.numbers + Polynomial.of(about.constant))
        comparison = balanced(parts, ">=")
        reason = "by exchangeability" if used.permuted else MONOTONICITY
        premise = Premise(comparison.left, comparison.right, ">=", Kind.POINTWISE, reason)
        surplus.append(premises.unknown(premise))
    return Polynomial.sum(surplus) * used.weight


def _between_gambles(argument: Argument, lemma: Attained) -> Comparison | None:
    """The lemma with each term's gamble in its place, unless these just cancel."""
    notation, translation = argument.notation, argument.translation
    about = lemma.polynomial - lemma.numbers
    gamble = translation.gamble_of(about) + lemma.numbers
    if not gamble:
        return None
    slopes = sorted(about.linear_part().items())
    parts = [(x * translation.terms[k].sign, [gamble_in(notation, k)]) for k, x in slopes]
    parts += notation.summands(lemma.numbers + Polynomial.of(about.constant))
    inequality = balanced(parts, ">=")
    if translation.value(inequality.left - inequality.right)[0] != gamble:
        raise Unverified
    return inequality


def _pointwise(
    argument: Argument, used: _Used, inequality: Comparison, name: str, head: Term
) -> list[Words]:
    """The sentence that says where, and why, an inequality between gambles holds."""
    translation = argument.translation
    if used.permuted:
        events = listed(map(formula, used.permuted))
        return ["On average over the orders of ", events, ", we have ", formula(inequality), "."]
    stated = [x for x in used.needs if not translation.is_definition(x.comparison)]
    because = argument.statements(stated)
    if because == [inequality]:
        return ["Recall that ", inequality, "."]
    opening = ["Since ", argument.all_of(because), ", we have "] if because else ["We have "]
    if head.is_conditional or not all(_is_pointwise(translation, x) for x in used.needs):
        held = argument.asserted(inequality, name)
        return [*opening, held, " wherever ", Name(name, "real"), " has mass."]
    is_inclusion = all(map(nodes.is_event, inequality.children))
    return [*opening, inequality, "." if is_inclusion else " everywhere."]


def bound_reason(term: Term, name: str, is_attained: bool = False) -> Inline:
    """Why a term bounds an expectation under the mass function of this name."""
    if is_attained:
        return Argument.by_choice([name])
    if term.kind not in ("lower", "regular"):
        return "by definition"
    if term.is_conditional:
        return "by Bayes’ rule"
    return ["as ", formula(Name(name, "real")), " is in the credal set"]


def expectation_of(term: Term, gamble: Node) -> Call:
    """Under the mass function of which a term is an expectation."""
    if isinstance(term.label, tuple):
        return Call("separator" if term.label else "P0", (gamble, *term.label))
    return nodes.call("P" if nodes.is_event(gamble) else "E", gamble)


def gamble_in(notation: Notation, k: int) -> Node:
    """The gamble of a term as a mass function sees it: in an extended model, with its signs."""
    translation, term = notation.translation, notation.translation.terms[k]
    if term.kind == "real":
        return notation.term(k)
    gamble = notation.term(k).children[0]
    if translation.models.is_signed and term.kind in ("lower", "P"):
        return gamble * notation.gamble(translation.signs)
    return gamble


def _head_of(translation: Translation, lemma: Attained) -> Term:
    """The term that decides which mass function the lemma is about."""
    return translation.terms[lemma.attaining[0]] if lemma.attaining else translation.member


def _choice_for(notation: Notation, lemma: Attained, needs: Sequence[Fact]) -> Choice | None:
    """The mass function to introduce, unless the claim has a name for it."""
    translation = notation.translation
    head, attained = _head_of(translation, lemma), tuple(map(notation.term, lemma.attaining))
    if head.kind == "mass":
        return None
    if head.kind == "min":
        return Choice("outcome", attained)
    if head.kind == "lower":
        return Choice("conditioned" if head.is_conditional else "member", attained)
    mentioned = terms_in([lemma.polynomial, *(fact.polynomial for fact in needs)])
    if not any(translation.terms[k].kind == "P" for k in mentioned):
        return Choice("member")
    return Choice("P") if translation.models.is_signed else None


def _needs_of(translation: Translation, lemma: Lemma, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """Few of the facts that give the lemma, with the earlier ones dropped first."""
    staked = [fact for fact, _ in lemma.stakes] if isinstance(lemma, Attained) else []
    kept = [fact for fact in facts if _may_exclude_atoms(translation, fact)]
    for fact in list(kept):
        others = [x for x in kept if x != fact]
        if _follows(translation, lemma, others):
            kept = others
    return tuple(dict.fromkeys([*staked, *kept]))


def _may_exclude_atoms(translation: Translation, fact: Fact) -> bool:
    numbers = terms_in([fact.polynomial])
    is_bound = len(numbers) == fact.polynomial.degree == 1
    return is_bound and translation.terms[numbers[0]].is_on_events


def _follows(translation: Translation, lemma: Lemma, facts: Sequence[Fact]) -> bool:
    if not isinstance(lemma, Attained):
        return all(x.left >= x.right for x in counts(translation, lemma.polynomial, facts))
    size = translation.size
    gamble = translation.gamble_of(lemma.polynomial - lemma.numbers) + lemma.numbers
    rest = {m: list(table) for m, table in tables_of(gamble, size).items()}
    for fact, stakes in lemma.stakes:
        for m, table in tables_of(translation.gamble_of(fact.polynomial), size).items():
            rest[m] = [x - s * y for x, s, y in zip(rest.get(m, [0] * size), stakes, table)]
    failing = [a for a in range(size) if any(x[a] if m else x[a] < 0 for m, x in rest.items())]
    head = _head_of(translation, lemma)
    inside = tables_of(head.given, size)[()]
    failing = [a for a in failing if inside[a]]
    if not failing:
        return True
    program = Program(translation, facts, [a for a in range(size) if inside[a]])
    return not any(set(failing) & set(program.cells[cell]) for cell in program.support(head))


def _is_pointwise(translation: Translation, fact: Fact) -> bool:
    """Whether a fact speaks of every outcome, as it bounds no term but a minimum, from below."""
    kinds = ((translation.terms[k].kind, x) for k, x in fact.polynomial.linear_part().items())
    return all(kind == "real" or (kind == "min" and x > 0) for kind, x in kinds)


def _with_pointwise_facts(argument: Argument, used: _Used, facts: dict[Fact, Fraction]) -> _Used:
    """Cancel each minimum that the lemma only passes on to a fact, which it takes from `facts`."""
    weight, lemma, needs, _ = used
    for fact in list(facts) if isinstance(lemma, Attained) else ():
        slopes = fact.polynomial.linear_part()
        kinds = {k: argument.translation.terms[k].kind for k in slopes}
        minima = [k for k in slopes if kinds[k] != "real"]
        if fact.is_strict or len(minima) != 1 or kinds[minima[0]] != "min":
            continue
        share = -lemma.polynomial.linear_part().get(minima[0], 0) / slopes[minima[0]]
        if slopes[minima[0]] > 0 and 0 < share * weight <= facts[fact]:
            reals = Polynomial(((k,), x) for k, x in slopes.items() if kinds[k] == "real")
            if isinstance(lemma, Attained):
                polynomial = lemma.polynomial + fact.polynomial * share
                lemma = replace(lemma, polynomial=polynomial, numbers=lemma.numbers + reals * share)
            needs = (*needs, fact)
            facts[fact] -= share * weight
            if not facts[fact]:
                del facts[fact]
    return _Used(weight, lemma, needs)


def _symmetrised(argument: Argument, used: _Used, facts: dict[Fact, Fraction]) -> _Used:
    """Cancel the differences between permuted patterns, which vanish on average over the orders."""
    weight, lemma, needs, _ = used
    exchanges, slopes = argument.notation.exchanges, lemma.polynomial.linear_part()
    shares = {
        fact: -slopes.get(k, Fraction(0)) / x
        for fact in facts
        if fact in exchanges and len(fact.polynomial) == 1
        for k, x in fact.polynomial.linear_part().items()
        if argument.translation.terms[k].kind == "lower"
    }
    shares = {fact: x for fact, x in shares.items() if 0 < x * weight <= facts[fact]}
    predicates = {exchanges[fact] for fact in shares}
    if not isinstance(lemma, Attained) or needs or len(predicates) != 1:
        return used
    events = predicates.pop().arguments
    if set(events) != set(argument.translation.claim.names):
        return used
    for fact, share in shares.items():
        facts[fact] -= share * weight
        if not facts[fact]:
            del facts[fact]
    cancelled = Polynomial.sum([lemma.polynomial, *(x.polynomial * y for x, y in shares.items())])
    return _Used(weight, replace(lemma, polynomial=cancelled), needs, events)
