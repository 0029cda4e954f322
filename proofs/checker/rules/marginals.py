"""What exchangeable models say of their first few draws: time consistency and extendability.

An exchangeable distribution of some draws is fixed by that of their counts. So the *marginal* of a
model is here the set of distributions of the counts of the first `draws`, under its members.
"""

from typing import NamedTuple

from ..arithmetic import Vector
from ..counting import MAX_COUNT_VECTORS, no_draws
from ..kinds import checks
from ..limits import Rejected, require
from ..models.assessments import model_of
from ..models.draws import Drawn, DrawnQuestion, Draws, certain
from ..models.exchangeable import Exchangeable
from ..models.infinite import Infinite, infinite_model_of
from ..reading import Record, count, record, records, show
from ..subsets import singletons
from .infinite import expectations, forced_price, member
from .outlines import Image, LinearImage, read_outline, require_inside, require_reached


class InfiniteImage(NamedTuple):
    """The marginal of a model of infinite length."""

    model: Infinite
    space: Draws

    def require_no_loss_on(self, gain: Vector, data: object) -> None:
        """For each prior, a forcing gives the gamble a price that is not negative."""
        nothing = no_draws(self.space.parts)
        asked = DrawnQuestion(Drawn(gain, self.space, nothing), certain(1, nothing))
        for prior, forcing in zip(self.model.priors, records(data, len(self.model.priors))):
            price = forced_price(self.model, prior, asked, forcing)
            require(price >= 0, "the stakes do not force the bound")

    def read_member(self, data: object) -> Vector:
        """Apply `member` to a mixture."""
        member(self.model, data, self.model.constant(0))
        nothing = no_draws(self.space.parts)
        events = [Drawn(event, self.space, nothing) for event in singletons(self.space.size())]
        return Vector.of(expectations(self.model, data, events))


class Marginal(NamedTuple):
    """A marginal, with the categories, the space of counts and the words of its model."""

    image: Image
    outcomes: list[str]
    space: Draws
    words: str


def read_marginal(stated: Record, draws: int) -> Marginal:
    """Of a model of finite or infinite length."""
    if stated["length"] == "infinite":
        infinite = infinite_model_of(stated)
        space = Draws("counts", len(infinite.outcomes), draws)
        image = InfiniteImage(infinite, space)
        return Marginal(image, infinite.outcomes, space, infinite.in_words())
    model = model_of(stated, "exchangeable")
    if not isinstance(model, Exchangeable) or model.length < draws:
        raise Rejected("a model has too few variables")
    space = Draws("counts", len(model.outcomes), draws)

    def lift(gamble: Vector) -> Vector:
        return model.lift(Drawn(gamble, space, no_draws(space.parts)))

    linear = LinearImage(model.accepted, lift, space.size())
    return Marginal(linear, model.outcomes, space, model.words)


@checks("time consistent")
def check_time_consistency(claim: Record, evidence: Record) -> str:
    """Premises: the marginals of the model and of the `longer` one both lie in one outline, and
    both contain it.
    Conclusion: the two marginals are the same set.
    Why: each is the outline.
    """
    draws = count(claim["draws"], 1, MAX_COUNT_VECTORS)
    own, longer = read_marginal(claim, draws), read_marginal(record(claim["longer"]), draws)
    require(own.outcomes == longer.outcomes, "the two models differ in their outcomes")
    outline = read_outline(evidence, own.space.size())
    for marginal, part in zip((own, longer), records(evidence["each"], 2)):
        require_inside(marginal.image, outline, part["inside"])
        require_reached(marginal.image, outline, part["reached"])
    return (
        f"the first {draws} draw(s) have the same credal set under the model {own.words},"
        f" as under the model {longer.words}"
    )


@checks("extendable")
def check_extendability(claim: Record, evidence: Record) -> str:
    """Premises: the model's marginal lies in an outline, and that lies in the marginal of all the
    exchangeable distributions of the length `to`.
    Conclusion: the marginal is also that of an exchangeable model of that length.
    Why: take all those distributions of that length whose own marginal is in it.
    """
    draws = count(claim["draws"], 1, MAX_COUNT_VECTORS)
    own, length = read_marginal(claim, draws), claim["to"]
    vacuous = Record([("outcomes", own.outcomes), ("length", length), ("assessments", [])])
    outline = read_outline(evidence, own.space.size())
    require_inside(own.image, outline, evidence["inside"])
    require_reached(read_marginal(vacuous, draws).image, outline, evidence["reached"])
    longer = "infinite length" if length == "infinite" else f"length {show(length)}"
    return (
        f"{own.words}: every distribution that the model allows for the first {draws} draw(s)"
        f" is the marginal of an exchangeable distribution of {longer}"
    )
