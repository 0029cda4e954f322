"""Bounds, loss and coherence on a product space that is never listed.

The claims mean what they mean on a listed space, in `linear`. A bound given B accepts its gain
plus the margin ε·1_B, for every ε > 0, and a combination is a sum of positive multiples of such
gambles. What holds in every outcome is shown by eliminating variables, and a member is a few
outcomes.
"""

from collections.abc import Iterable, Sequence

from ..arithmetic import Number, non_negative, number
from ..kinds import checks
from ..limits import require
from ..models.assessments import rule_in_words, rule_of
from ..models.sums import Bound, LocalModel, Masses, Sum, scaled
from ..reading import Record, place_in, record, records, sequence
from ..words import number_in_words


def stakes_of(model: LocalModel, evidence: Record) -> dict[int, Number]:
    """Read the `stakes`, and keep the positive ones by the positions of their bounds."""
    stakes = non_negative(evidence["stakes"], len(model.bounds))
    return {position: stake for position, stake in enumerate(stakes.values) if stake}


def loss_of(model: LocalModel, stakes: dict[int, Number]) -> Sum:
    """Minus the total gain at these stakes."""
    return [part for i, stake in stakes.items() for part in scaled(-stake, model.gains[i])]


def require_member(model: LocalModel, masses: Masses, usable: Iterable[int]) -> None:
    """Premises: under the masses, no usable bound's gain has a negative expectation.
    Conclusion: neither has any combination of those bounds.
    Why: margins are nowhere negative, and expectation is linear.
    """
    is_met = all(masses.total(model.gains[i]) >= 0 for i in usable)
    require(is_met, "a mass function breaks an assessment")


def left_by(model: LocalModel, layers: object, condition: Sum) -> Sequence[int]:
    """Rule bounds out by layers.

    Premises: each layer has no mass in the condition, and is a member for the bounds that the
    earlier layers leave. It leaves those to whose own conditions it gives no mass.
    Conclusion: a combination that is nowhere positive outside the condition uses only the bounds
    that are returned.
    Why: under a layer no term of it has a negative expectation, and their sum has none above zero.
    So a term whose margin would have a positive expectation does not occur.
    """
    usable: Sequence[int] = range(len(model.bounds))
    for data in sequence(layers):
        layer = Masses(model, data)
        require_member(model, layer, usable)
        require(layer.total(condition) == 0, "a layer has mass inside the condition")
        usable = [i for i in usable if layer.total(model.bounds[i].term.weights) == 0]
    return usable


def require_consistency(model: LocalModel, layers: object) -> None:
    """Premises: the layers, which may lie anywhere, leave no bound.
    Conclusion: the model avoids partial loss.
    Why: by `left_by`, a combination that is nowhere positive has no bound to use.
    """
    require(not left_by(model, layers, []), "the layers do not rule out a partial loss")


def require_margins(
    model: LocalModel, evidence: Record, margin: Number, ceiling: Sum, also: Iterable[int] = ()
) -> None:
    """Stakes pay for a margin on each bound that they use, and on some others `also`.

    Premises: the margin is positive, and the bounds `usable` include all those. In no outcome does
    the gain of the `stakes`, plus the margin on the condition of each, pass the ceiling.
    Conclusion: the same is true with the margins on those bounds alone.
    Why: the other margins are nowhere negative.
    """
    stakes = stakes_of(model, evidence)
    usable = {place_in(model.bounds, i) for i in sequence(evidence["usable"])}
    require(margin > 0 and usable >= {*stakes, *also}, "a staked bound has no margin")
    margins = [part for i in usable for part in scaled(-margin, model.bounds[i].term.weights)]
    slack = ceiling + loss_of(model, stakes) + margins
    require(model.least(slack, evidence["order"]) >= 0, "the stakes do not pay for their margins")


def require_at_least(model: LocalModel, bound: Bound, rule: str | None, evidence: Record) -> None:
    """A prevision reaches a value.

    Premises: the `stakes` never gain more than the bound does. For natural extension given an
    event B, if anything is staked, the stakes of the `reserve` pay for a margin of 1 on their own
    bounds and on these, under the ceiling `allowance`·1_B.
    Conclusion: no member gives the bound's gain a negative expectation. Without a condition, or by
    natural extension, the gain at any slightly better price is desirable.
    Why: the stakes plus δ times the reserve and its margins are a combination, which is at most the
    gain plus δ·allowance·1_B. Without a condition, the better price pays for small margins.
    """
    stakes = stakes_of(model, evidence)
    slack = bound.gain + loss_of(model, stakes)
    require(model.least(slack, evidence["order"]) >= 0, "the stakes do not force the bound")
    if rule == "natural" and stakes:
        reserve = record(evidence["reserve"])
        ceiling = scaled(number(reserve["allowance"]), bound.term.weights)
        require_margins(model, reserve, 1, ceiling, stakes)


def attains(masses: Masses, bound: Bound) -> bool:
    """Whether the condition has mass, and the gain has no positive expectation."""
    return masses.total(bound.term.weights) > 0 and masses.total(bound.gain) <= 0


def require_at_most(model: LocalModel, bound: Bound, rule: str | None, evidence: Record) -> None:
    """A prevision does not pass a value.

    Premises: the `mass` attains the bound, and is a member for the bounds that the `layers` leave.
    Only natural extension has layers.
    Conclusion: at any worse price the gain is not desirable, and has a negative expectation under
    that member.
    Why: the gain is zero outside the condition, so a combination below it uses only those bounds,
    and its expectation under the mass would be at least zero.
    """
    layers = evidence.get("layers", []) if rule == "natural" else []
    masses = Masses(model, evidence["mass"])
    require_member(model, masses, left_by(model, layers, bound.term.weights))
    require(attains(masses, bound), "the mass function does not attain the bound")


@checks("local lower", "local upper")
def check_bound(claim: Record, evidence: Record) -> str:
    """Premises: the layers `consistency`, by default the `mass` alone, rule out partial loss, and
    `require_at_least` and `require_at_most` hold.
    Conclusion: the prevision, by the stated rule, is the value.
    Why: it is no lower and no higher.
    """
    model, rule = LocalModel(claim), rule_of(claim)
    side = str(claim["kind"]).removeprefix("local ")
    bound = Bound(model.term(claim), side, number(claim["value"]))
    require_consistency(model, evidence.get("consistency", [evidence["mass"]]))
    require_at_least(model, bound, rule, evidence)
    require_at_most(model, bound, rule, evidence)
    term = bound.term.words + rule_in_words(rule)
    return f"{model.words}: the {side} prevision of {term} is {number_in_words(bound.value)}"


@checks("local avoids sure loss")
def check_no_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: the `mass` is a member.
    Conclusion: no combination is negative everywhere.
    Why: it would have a negative expectation.
    """
    model = LocalModel(claim)
    require_member(model, Masses(model, evidence["mass"]), range(len(model.bounds)))
    return f"{model.words}: the model avoids sure loss"


@checks("local sure loss")
def check_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: the least loss of the `stakes` is positive.
    Conclusion: some combination is negative everywhere.
    Why: small enough margins are less than that loss.
    """
    model = LocalModel(claim)
    loss = loss_of(model, stakes_of(model, evidence))
    require(model.least(loss, evidence["order"]) > 0, "the stakes do not always lose")
    return f"{model.words}: the model incurs sure loss"


@checks("local avoids partial loss")
def check_no_partial_loss(claim: Record, evidence: Record) -> str:
    """Apply `require_consistency` to the layers `consistency`."""
    model = LocalModel(claim)
    require_consistency(model, evidence["consistency"])
    return f"{model.words}: the model avoids partial loss"


@checks("local partial loss")
def check_partial_loss(claim: Record, evidence: Record) -> str:
    """Premises: the `stakes` are not all zero, and pay for a margin `bonus` under the ceiling 0.
    Conclusion: the model incurs partial loss.
    Why: with their margins they are a combination that is nowhere positive.
    """
    model = LocalModel(claim)
    require(bool(stakes_of(model, evidence)), "all the stakes are zero")
    require_margins(model, evidence, number(evidence["bonus"]), [])
    return f"{model.words}: the model incurs partial loss"


def require_outdone(model: LocalModel, bound: Bound, rival: Bound, order: object) -> None:
    """Premises: the two bounds have the same condition, and the same gamble there once an upper
    bound is read as a lower one on the opposite gamble. The rival is at least as tight.
    Conclusion: the bound does not count for coherence beside its rival.
    Why: that is the definition. Two gambles are equal if neither difference is ever negative.
    """
    require(bound.price <= rival.price, "a bound is not outdone")
    for own, other in zip(bound.subject, rival.subject):
        for difference in (own + scaled(-1, other), other + scaled(-1, own)):
            require(model.least(difference, order) >= 0, "a bound is outdone by an unrelated one")


@checks("local coherent")
def check_coherent(claim: Record, evidence: Record) -> str:
    """Premises: the layers `consistency` rule out partial loss. Each part of `attained` has a
    member that attains some bounds, or shows by `require_at_most` that the natural extension does
    not pass one `bound`. Every other bound is `outdone` by one of those.
    Conclusion: the model is coherent: of the bounds on each gamble and condition, the tightest
    equals its natural extension.
    Why: a natural extension is never looser than an assessed bound.
    """
    model = LocalModel(claim)
    require_consistency(model, evidence["consistency"])
    everything = range(len(model.bounds))
    waiting = set(everything)
    for part in records(evidence["attained"]):
        if "bound" in part:
            position = place_in(model.bounds, part["bound"])
            require_at_most(model, model.bounds[position], "natural", part)
            waiting.discard(position)
        else:
            masses = Masses(model, part["mass"])
            require_member(model, masses, everything)
            waiting = {i for i in waiting if not attains(masses, model.bounds[i])}
    attained = set(everything) - waiting
    for pair in sequence(evidence.get("outdone", [])):
        position, rival = (place_in(model.bounds, i) for i in sequence(pair, 2))
        require(rival in attained, "a bound is outdone by one that is not attained")
        require_outdone(model, model.bounds[position], model.bounds[rival], evidence["order"])
        waiting.discard(position)
    require(not waiting, "a bound is not shown to be attained")
    return f"{model.words}: the model is coherent"


@checks("local incoherent")
def check_incoherent(claim: Record, evidence: Record) -> str:
    """Premises: the layers `consistency` rule out partial loss, and each part of `tightened`, of
    which there is one at least, shows that the natural extension of a `bound` reaches a `value`.
    That passes every bound whose gamble and condition have the same expectations as this one's
    under all the mass functions `apart`.
    Conclusion: the model avoids loss but is not coherent.
    Why: those include all bounds on that gamble and condition, so it implies a tighter bound than
    any that it assesses for them.
    """
    model = LocalModel(claim)
    require_consistency(model, evidence["consistency"])
    parts = records(evidence["tightened"])
    require(bool(parts), "no bound is tightened")
    apart = [Masses(model, data) for data in sequence(evidence["apart"])]
    marks = [tuple(x.total(y) for x in apart for y in bound.subject) for bound in model.bounds]
    best: dict[tuple[Number, ...], Number] = {}
    for mark, bound in zip(marks, model.bounds):
        best[mark] = max(bound.price, best.get(mark, bound.price))
    for part in parts:
        position = place_in(model.bounds, part["bound"])
        tighter = model.bounds[position]._replace(value=number(part["value"]))
        require(tighter.price > best[marks[position]], "a bound is not tightened")
        require_at_least(model, tighter, "natural" if tighter.term.is_conditional else None, part)
    return f"{model.words}: the model avoids loss but is not coherent"
