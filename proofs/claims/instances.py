"""Which instances of the checker's axioms are worth trying on a claim."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise, product
from operator import and_

from proofs.claims import nodes
from proofs.claims.definitions import Axiom, primitive
from proofs.claims.nodes import Call, LevelSet, Node, Pointwise, Predicate, number
from proofs.claims.notation import Notation
from proofs.claims.polynomials import Polynomial
from proofs.claims.terms import Table, Term, mask_of, tables_of
from proofs.claims.translation import Translation

MAX_CELLS, MAX_PAIRS, MAX_ORDER = 16, 16, 4


def meanings(translation: Translation) -> list[Axiom]:
    """The axioms without which the symbols of a claim and its hints would mean nothing."""
    for hint in translation.hints:
        translation.formula_of(hint)
    found = [*_level_sets(translation), *_desirability(translation)]
    for term in translation.terms:
        if isinstance(term.label, Pointwise):
            name = "least" if term.label.name == "min" else "greatest"
            found.append(Axiom(name, term.label.arguments))
    for node in translation.written:
        if isinstance(node, Predicate) and node.name == "comonotone":
            found += _nested_level_sets(translation, *node.arguments)
    return list(dict.fromkeys(found))


def _lower_argument(term: Call) -> Node:
    """The gamble whose lower prevision gives the term, up to its sign."""
    return -term.arguments[0] if term.name.endswith("upper") else term.arguments[0]


def _level_sets(translation: Translation) -> Iterator[Axiom]:
    """For a maximum or an absolute value, it does not matter to which side a tie belongs."""
    written = [x for x in translation.written if isinstance(x, LevelSet)]
    exact = {part for x in written for part in primitive(x, translation.models.name).walk()}
    for event in translation.level_sets:
        yield Axiom("level set", event.children)
        if event in exact:
            yield Axiom("strict level set", event.children)


def _nested_level_sets(translation: Translation, f: Node, g: Node) -> list[Axiom]:
    if not nodes.is_on_events(f + g) or (nodes.is_event(f) and nodes.is_event(g)):
        return []
    tables = (tables_of(translation.value(x)[0], translation.size)[()] for x in (f, g))
    pairs = list(product(*(sorted(set(table))[1:] for table in tables)))
    return [Axiom("nested level sets", (f, g, number(s), number(t))) for s, t in pairs[:MAX_PAIRS]]


def _desirability(translation: Translation) -> Iterator[Axiom]:
    """Tie each gamble that is judged to its lower previsions, and to all the others."""
    written = translation.written
    judged = [x.arguments[0] for x in written if isinstance(x, Predicate) and x.name == "desirable"]
    if not judged:
        return
    yield from (Axiom("price", (gamble, nodes.Certain())) for gamble in judged)
    conditional = [(x, x.given) for x in written if isinstance(x, Call) and x.given]
    for (_, given), gamble in product(conditional, judged):
        if translation.value(given * gamble) == translation.value(gamble):
            yield Axiom("price", (gamble, given))
    for term, given in conditional:
        yield Axiom("price", (_lower_argument(term), given))
        judged.append(given * _lower_argument(term))
    distinct = list({translation.value(x)[0]: x for x in reversed(judged)}.values())[::-1]
    for gamble in [number(0), *distinct]:
        yield Axiom("partial gain", (gamble,))
        yield Axiom("separation", (gamble, *distinct))


def regular_extensions(translation: Translation) -> Iterator[Axiom]:
    """What ties each regular extension to the natural one."""
    notation = Notation(translation)
    for k, term in translation.stated_terms.items():
        if term.kind == "regular":
            yield Axiom("regular extension", (notation.argument(k), notation.event(term.given)))


def variance_envelopes(translation: Translation) -> Iterator[Axiom]:
    """An upper variance is reached inside the credal set, which its members alone do not show."""
    notation = Notation(translation)
    for k, term in translation.stated_terms.items():
        if term.kind == "upper_var" and not translation.models.is_precise:
            yield Axiom("variance envelope", (notation.argument(k),))


def vacuities(translation: Translation) -> Iterator[Axiom]:
    """What each conditional term on events is, if its condition may have probability zero."""
    notation = Notation(translation)
    for k, term in translation.stated_terms.items():
        if term.kind == "lower" and term.is_conditional and term.is_on_events:
            top = number(max(term.tables[()]))
            yield Axiom("vacuity", (notation.argument(k), notation.event(term.given), top))


def _bayes_rule(notation: Notation, k: int) -> Axiom:
    term = notation.translation.terms[k]
    name = "Bayes' rule" if term.kind == "lower" else "regular Bayes rule"
    return Axiom(name, (notation.argument(k), notation.event(term.given)))


def monotonicity(translation: Translation, is_complete: bool) -> Iterator[Axiom]:
    """For the maxima and minima of gambles, and for unions and intersections under a condition."""
    most = MAX_ORDER if is_complete else 2
    for node in translation.written:
        if (
            isinstance(node, Pointwise)
            and not nodes.is_number(node)
            and not nodes.is_on_events(node)
        ):
            if 2 <= len(node.arguments) <= most:
                yield Axiom(_monotonicity(node.arguments), node.arguments)
        elif isinstance(node, Call) and node.name in ("lower", "upper") and node.given:
            events = node.arguments[0].children
            if isinstance(node.arguments[0], nodes.And | nodes.Or) and len(events) <= most:
                yield Axiom(f"conditional {_monotonicity(events)}", (node.given, *events))
    yield from _exchanges(translation)


def _monotonicity(operands: Sequence[Node]) -> str:
    return "2-monotonicity" if len(operands) == 2 else "complete monotonicity"


def _plain_gambles(translation: Translation) -> dict[Polynomial, Node]:
    """The gambles of the stated unconditional lower previsions."""
    notation, terms = Notation(translation), translation.stated_terms
    plain = (k for k, term in terms.items() if term.kind == "lower" and not term.is_conditional)
    return {terms[k].gamble: notation.argument(k) for k in plain}


def _exchanges(translation: Translation) -> Iterator[Axiom]:
    """For two gambles of the claim that, with their values swapped on an event, give two others."""
    gambles = _plain_gambles(translation)
    if not any(x.degree for x in gambles):
        return
    for f, g in combinations(gambles, 2):
        for event in translation.diagram:
            gap = (f - g) * translation.value(event)[0]
            if g + gap in gambles and f - gap in gambles and g + gap not in (f, g):
                yield Axiom("exchange", (gambles[f], gambles[g], event))
                yield Axiom("exchange", (gambles[g], gambles[f], event))


def comonotone_sums(translation: Translation) -> Iterator[Axiom]:
    """For two gambles that the claim calls comonotone, or whose sum it has too."""
    for node in translation.written:
        if isinstance(node, Predicate) and node.name == "comonotone":
            yield Axiom("comonotone additivity", node.arguments)
    if not translation.level_sets:
        return
    gambles = _plain_gambles(translation)
    for f, g in combinations(gambles, 2):
        if any((f + g - total).is_scalar() for total in gambles):
            yield Axiom("comonotone additivity", (gambles[f], gambles[g]))


def contaminations(translation: Translation) -> Iterator[Axiom]:
    """The definition of a linear-vacuous model, if some term is not on events."""
    notation, stated = Notation(translation), translation.stated_terms
    terms = {k: term for k, term in stated.items() if term.kind in ("lower", "regular")}
    if not all(term.is_on_events for term in terms.values()):
        for k, term in terms.items():
            gamble = notation.argument(k)
            if term.is_conditional:
                yield _bayes_rule(notation, k)
                gamble = notation.event(term.given) * (gamble - notation.unknown(k))
            yield Axiom("contamination", (gamble,))


class Integrals:
    """The stated terms on events, of some kinds, as Choquet integrals.

    The `axioms` put them in terms of the lower probabilities of `events`, which are sets of atoms.
    """

    def __init__(self, translation: Translation, kinds: Collection[str]) -> None:
        self.translation, self.notation = translation, Notation(translation)
        self.axioms: list[Axiom] = []
        self.events: list[int] = []
        for k, term in translation.stated_terms.items():
            if term.kind in kinds and term.is_on_events:
                (self._add_conditional if term.is_conditional else self._add_plain)(k, term)

    def cells_of(self, event: int) -> tuple[list[Node], list[Node]]:
        """The cells that the events make inside this one and outside it, unless they are many."""
        cells = [self.translation.everything]
        for other in self.events:
            cells = [part for cell in cells for part in (cell & other, cell & ~other) if part]
            if len(cells) > MAX_CELLS:
                return [], []
        inside = [self.notation.atoms(cell) for cell in cells if cell & event]
        return inside, [self.notation.atoms(cell) for cell in cells if not cell & event]

    def intersections(self) -> Iterator[tuple[Node, ...]]:
        """For each event that is an intersection of others, the smallest such others."""
        for event in [*self.events, 0]:
            above = [x for x in self.events if x != event and x & event == event]
            least = [x for x in above if not any(y != x and x & y == y for y in above)]
            if least and reduce(and_, least) == event:
                yield tuple(map(self.notation.atoms, least))

    def _add_plain(self, k: int, term: Term) -> None:
        table = term.tables[()]
        levels = sorted(set(table))
        steps = [(number(high - low), _at_least(table, high)) for low, high in pairwise(levels)]
        self._add_integral(number(levels[0]), steps, is_needed=levels != [0, 1])

    def _add_conditional(self, k: int, term: Term) -> None:
        """The level sets of the gain B*(f - value) depend on where the value is among f's."""
        table, inside = term.tables[()], tables_of(term.given, term.size)[()]
        given, value = _at_least(inside, 1), self.notation.unknown(k)
        outside = _at_least(inside, 0) & ~given
        levels = sorted({x for x, is_inside in zip(table, inside) if is_inside})
        self.axioms.append(_bayes_rule(self.notation, k))
        if term.kind == "regular" and levels:  # Bayes' rule says nothing if f is surely highest
            self.axioms.append(
                Axiom("regular price", (*self.axioms[-1].operands, number(levels[-1])))
            )
            highest = (_at_least(table, level) | outside for level in levels[1:])
            rises = (number(high - low) for low, high in pairwise(levels))
            self._add_integral(number(levels[0] - levels[-1]), list(zip(rises, highest)))
        for below in levels[:-1]:
            steps: list[tuple[Node, int]] = []
            for low, high in pairwise(levels):
                upper_part = _at_least(table, high) & given
                if low == below:
                    steps.append((value - number(low), upper_part | outside))
                    steps.append((number(high) - value, upper_part))
                else:
                    steps.append((number(high - low), upper_part | (outside if low < below else 0)))
            self._add_integral(number(levels[0]) - value, steps)

    def _add_integral(
        self, base: Node, steps: Sequence[tuple[Node, int]], is_needed: bool = True
    ) -> None:
        self.events += [event for _, event in steps if event not in self.events]
        if steps and is_needed:
            parts = (x for weight, event in steps for x in (weight, self.notation.atoms(event)))
            self.axioms.append(Axiom("Choquet integral", (base, *parts)))


def _at_least(table: Table, level: Fraction | int) -> int:
    return mask_of(x >= level for x in table)
