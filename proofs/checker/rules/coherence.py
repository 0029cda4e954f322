"""Coherence: the model avoids partial loss, and natural extension tightens none of its bounds."""

from collections.abc import Hashable

from ..arithmetic import number
from ..kinds import checks
from ..limits import Rejected, require
from ..models.assessments import Bound, Model, Question, model_of
from ..reading import Record, item_of, records
from .linear import require_at_least, require_at_most, require_consistency


def tightest_bounds(model: Model) -> list[tuple[Question, Bound]]:
    """The best bound for each gamble and condition, in the order of first mention."""
    best: dict[Hashable, tuple[Question, Bound]] = {}
    for bound in model.assessments:
        if not isinstance(bound, Bound):
            raise Rejected("coherence is about bounds, not about desirable gambles")
        asked = bound.question()
        subject = asked.weighted.key(), asked.weights.key()
        if subject not in best or bound.price > best[subject][1].price:
            best[subject] = asked, bound
    return list(best.values())


@checks("coherent")
def check_coherent(claim: Record, evidence: Record) -> str:
    """Premises: the layers `consistency` rule out partial loss, and each part of `attained` shows
    that the natural extension of one tightest bound is at most its price.
    Conclusion: the model is coherent.
    Why: a natural extension is never below an assessed price, so each of them equals its own.
    """
    model = model_of(claim)
    require_consistency(model.accepted, evidence["consistency"])
    bounds = tightest_bounds(model)
    for (asked, bound), part in zip(bounds, records(evidence["attained"], len(bounds))):
        require_at_most(model.accepted, model.lifted(asked), bound.price, part)
    return f"{model.words}: the model is coherent"


@checks("incoherent")
def check_incoherent(claim: Record, evidence: Record) -> str:
    """Premises: the layers `consistency` rule out partial loss, and each part of `tightened`, of
    which there is one at least, shows that a natural extension reaches past a tightest bound.
    Conclusion: the model avoids loss but is not coherent.
    Why: the model implies a higher price than any that it assesses for that gamble and condition.
    """
    model = model_of(claim)
    require_consistency(model.accepted, evidence["consistency"])
    bounds, parts = tightest_bounds(model), records(evidence["tightened"])
    require(bool(parts), "no bound is tightened")
    for part in parts:
        asked, bound = item_of(bounds, part["bound"])
        tighter = Bound(bound.term, bound.side, number(part["value"]))
        require(tighter.price > bound.price, "a bound is not tightened")
        require_at_least(model.accepted, model.lifted(asked), tighter.price, part)
    return f"{model.words}: the model avoids loss but is not coherent"
