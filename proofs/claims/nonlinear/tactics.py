"""The nonlinear tactics. The libraries that they need are loaded only if a case gets this far."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from exact.core.errors import LimitError
from proofs.claims.case import GUESSES, Case, Cut, Refutation
from proofs.claims.cells import Cells, gambles_of
from proofs.claims.polynomials import terms_in
from proofs.claims.steps import Fact, Leaf
from proofs.claims.translation import Translation


def core(translation: Translation, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts but for those about the terms that axioms bring in, which witnesses seldom need.

    What level sets mean is kept, and so is whether a condition may be null.
    """
    conditions = {term.given for term in translation.stated_terms.values() if term.kind == "lower"}

    def is_kept(k: int) -> bool:
        term = translation.terms[k]
        is_pointwise = term.kind == "min" and not term.is_on_events
        is_chance = term.kind in ("lower", "P") and term.gamble in conditions
        return k < translation.stated or is_pointwise or is_chance

    return tuple(fact for fact in facts if all(map(is_kept, terms_in([fact.polynomial]))))


def _is_due(case: Case) -> bool:
    """A case that linear programs may yet settle waits for the second effort.

    A guess only serves those programs, so nothing is gained by trying again after one.
    """
    terms = case.solution.program.seen_terms
    is_plain = all(x.is_plain and not terms_in(gambles_of(x)) for x in terms)
    return case.guesses == GUESSES and (case.effort > 0 or not case.is_linear or not is_plain)


def search_numerically(case: Case) -> Refutation | None:
    """Look for a counterexample in floating point, and make it exact."""
    if not _is_due(case) or not case.is_refutable or case.has_assumed:
        return None
    if case.translation.models.name == "desirability":
        return None
    facts = core(case.translation, case.facts)
    if (frozenset(facts), case.effort) in case.solver.searched:
        return None
    case.solver.searched.add((frozenset(facts), case.effort))
    from proofs.claims.nonlinear.refuting import Search

    search = Search(Cells(case.translation, facts), case.effort)
    world = None
    with suppress(LimitError):  # a product with too many summands
        world = search.world()
    case.solver.irrational = case.solver.irrational or search.irrational
    return Refutation(world, facts) if world else None


def close_core(case: Case) -> Leaf | None:
    """Refute what the claim's own facts, and the definitions of its terms, say about moments."""
    return _closing_leaf(case, core(case.translation, case.facts), has_witnesses=True)


def close_whole(case: Case) -> Leaf | None:
    """The same with all the facts. Axioms bring many terms, so witnesses wait for more effort."""
    return _closing_leaf(case, case.facts, has_witnesses=case.effort > 0)


def _closing_leaf(case: Case, facts: tuple[Fact, ...], has_witnesses: bool) -> Leaf | None:
    if not _is_due(case) or not case.is_provable or case.solver.irrational:
        return None
    from proofs.claims.nonlinear.proving import Algebra

    # Cases that differ only in what axioms add have one core, and share the work on it.
    attempts, key = case.solver.algebra, frozenset(facts)
    if key not in attempts:
        attempts[key] = Algebra(Cells(case.translation, facts))
    with suppress(LimitError):
        return attempts[key].closing_leaf(case.effort, has_witnesses)
    return None


def cut_on_conditions(case: Case) -> Cut | None:
    """A conditional lower prevision follows Bayes' rule, or else its condition may be null."""
    translation = case.translation
    if not case.is_provable or not case.effort or not _is_due(case):
        return None
    for term in Cells(translation, core(translation, case.facts)).terms.values():
        if term.kind == "lower" and term.is_conditional:
            chance = translation.unknown(translation.models.lower_kind, term.given)
            positive = Fact(chance, is_strict=True)
            if not case.is_settled(positive):
                return Cut(positive)
    return None
