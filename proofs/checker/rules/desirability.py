"""Whether a gamble is desirable: in a set of desirable gambles, or in a sense that bounds decide.

Given an event, a gamble is desirable if it is positive, or is desirable once it is called off
outside the event.
"""

from ..arithmetic import Number, Vector, constant, number
from ..kinds import checks
from ..limits import require
from ..models.assessments import (
    Accepted,
    Bound,
    Model,
    Pair,
    Term,
    model_of,
    rule_in_words,
    rule_of,
)
from ..models.lexicographic import Lexicographic
from ..reading import Record, one_of, record
from .bounds import require_bound
from .linear import require_consistency, require_loss


def is_positive(gamble: Vector) -> bool:
    """Whether a gamble is nowhere negative, and not zero."""
    return not gamble.is_zero() and gamble.is_non_negative()


def is_in_cone(model: Accepted, gamble: Vector, evidence: Record) -> bool:
    """Whether a model that avoids partial loss finds a gamble desirable.

    Premises: with the opposite gamble accepted too, `stakes` show partial loss, or else `layers`
    rule it out. A gamble that is nowhere negative needs neither.
    Conclusion: the gamble is desirable in the first case, and not in the second.
    Why: the model alone has no loss, so a loss stakes the opposite gamble, and the gamble is then
    at least a combination. Conversely, a combination below the gamble gives such a loss.
    """
    if gamble.is_non_negative():
        return is_positive(gamble)
    opposite = Pair(gamble.negated(), constant(model.size, 0))
    enlarged = Accepted(model.size, [*model.pairs, opposite])
    if "stakes" in evidence:
        require_loss(enlarged, evidence["stakes"])
        return True
    require_consistency(enlarged, evidence["layers"])
    return False


def is_desirable(model: Model, term: Term, evidence: Record) -> bool:
    """An order decides for itself. Assessments must avoid partial loss, for `is_in_cone`."""
    called_off = term.question("lower").weighted
    if isinstance(model, Lexicographic):
        return is_positive(term.gamble) or model.contains(called_off)
    require_consistency(model.accepted, evidence["consistency"])
    return is_positive(term.gamble) or is_in_cone(model.accepted, called_off, evidence)


def is_desirable_by_bounds(
    model: Model, term: Term, sense: str, rule: str | None, evidence: Record
) -> bool:
    """Whether a gamble is desirable in a sense.

    Premises: `lower`, and for the regular sense `upper`, establish the value of that prevision.
    Conclusion: the answer that the definition of the sense gives for those values.
    Why: almost desirable means a lower prevision of at least 0. Strictly and regularly desirable
    are the positive gambles, with those whose lower prevision is above 0, or those that are almost
    desirable and have an upper prevision above 0.
    """

    def prevision(side: str) -> Number:
        part = record(evidence[side])
        bound = Bound(term, side, number(part["value"]))
        require_bound(model, bound, rule, part)
        return bound.value

    lower = prevision("lower")
    if sense == "almost":
        return lower >= 0
    if sense == "strictly":
        return lower > 0 or is_positive(term.gamble)
    upper = prevision("upper")
    return (lower >= 0 and upper > 0) or is_positive(term.gamble)


@checks("desirable", "not desirable")
def check_desirability(claim: Record, evidence: Record) -> str:
    """Read a gamble, and require the answer that is claimed."""
    if "sense" in claim:
        model = model_of(claim, "assessments", "lexicographic", "vertices")
        term, rule = model.term(claim["gamble"], claim), rule_of(claim)
        sense = one_of(claim["sense"], "sense", "almost", "strictly", "regularly")
        holds = is_desirable_by_bounds(model, term, sense, rule, evidence)
        subject, quality = term.in_words() + rule_in_words(rule), f"{sense} desirable"
    else:
        model = model_of(claim, "assessments", "lexicographic")
        term = model.term(claim["gamble"], claim)
        holds, subject, quality = is_desirable(model, term, evidence), term.in_words(), "desirable"
    require(holds == (claim["kind"] == "desirable"), "the evidence shows the opposite")
    return f"{model.words}: {subject} {'is' if holds else 'is not'} {quality}"
