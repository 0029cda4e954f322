"""Sure loss and partial loss, and their absence."""

from ..kinds import checks
from ..limits import require
from ..models.assessments import model_of
from ..reading import Record
from .linear import member, require_consistency, require_loss, staked


@checks("avoids sure loss")
def check_no_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: the `mass` is a member; or the model is consistent by construction.
    Conclusion: no combination is negative everywhere.
    Why: it would have a negative expectation under the member.
    """
    model = model_of(claim)
    if model.NEEDS_EVIDENCE:
        member(model.accepted, evidence["mass"])
    return f"{model.words}: the model avoids sure loss"


@checks("sure loss")
def check_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: the gain of the `stakes` is negative in every state.
    Conclusion: some combination is negative everywhere.
    Why: there are finitely many states, so a small enough ε keeps it negative.
    """
    model = model_of(claim)
    gain = staked(model.accepted, evidence["stakes"]).gain
    require(gain.is_everywhere_negative(), "the stakes do not always lose")
    return f"{model.words}: the model incurs sure loss"


@checks("avoids partial loss")
def check_no_partial_loss(claim: Record, evidence: Record) -> str:
    """Apply `require_consistency` to the layers `consistency`. A model without pairs needs none."""
    model = model_of(claim)
    require_consistency(model.accepted, evidence.get("consistency", []))
    return f"{model.words}: the model avoids partial loss"


@checks("partial loss")
def check_partial_loss(claim: Record, evidence: Record) -> str:
    """Apply `require_loss` to the `stakes`."""
    model = model_of(claim)
    require_loss(model.accepted, evidence["stakes"])
    return f"{model.words}: the model incurs partial loss"
