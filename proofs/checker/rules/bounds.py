"""The lower or upper prevision of a gamble, perhaps given an event."""

from ..arithmetic import number
from ..kinds import checks
from ..limits import require
from ..models.assessments import Bound, Model, model_of, rule_in_words, rule_of
from ..reading import Record
from ..words import number_in_words
from .linear import require_value


def require_bound(model: Model, bound: Bound, rule: str | None, evidence: Record) -> None:
    """A prevision has a value.

    Premises: `require_value` holds on the model's states; or the model itself gives that value.
    Conclusion: the lower or upper prevision of the term, by this rule, is the value.
    Why: lifting keeps every expectation, and the upper prevision of f is minus the lower of -f.
    """
    asked = bound.question()
    if model.NEEDS_EVIDENCE:
        answering = model.given(asked.weights, rule)
        require_value(answering.accepted, answering.lifted(asked), rule, bound.price, evidence)
    else:
        require(model.lower_prevision(asked, rule) == bound.price, "the value is wrong")


@checks("lower", "upper")
def check_bound(claim: Record, evidence: Record) -> str:
    """Read a bound, and apply `require_bound`."""
    model, rule = model_of(claim), rule_of(claim)
    bound = Bound(model.term(claim["gamble"], claim), str(claim["kind"]), number(claim["value"]))
    require_bound(model, bound, rule, evidence)
    term = bound.term.in_words() + rule_in_words(rule)
    return f"{model.words}: the {bound.side} prevision of {term} is {number_in_words(bound.value)}"
