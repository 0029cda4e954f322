"""Models given by assessments, on which the other models build, and the reading of any model.

Every assessment becomes a `Pair`. The model finds a gamble desirable if it is positive, or at
least a positive combination of gambles that the pairs accept. Its members are the mass functions
under which no pair's gain has a negative expectation.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from ..arithmetic import Number, Vector, combination, constant, event, number
from ..kinds import MODELS, load_kind
from ..limits import RUN, require
from ..reading import Record, listing, names, one_of, record, records, records_in, sequence, show
from ..words import number_in_words, vector_in_words

SIGNS = {"lower": 1, "upper": -1}
"""An upper bound on f is a lower bound on -f, so the rules speak only of lower bounds."""


class Pair(NamedTuple):
    """Every gamble `gain + ε·margin` with ε > 0 is accepted. The margin is nowhere negative."""

    gain: Vector
    margin: Vector

    def in_words(self) -> str:
        """As an assessment."""
        if self.margin.is_zero():
            return f"{vector_in_words(self.gain)} is desirable"
        gamble = f"{vector_in_words(self.gain)} + epsilon*{vector_in_words(self.margin)}"
        return f"{gamble} is desirable for every epsilon > 0"


class Accepted(NamedTuple):
    """Pairs on a number of states: all that the linear rules know of a model."""

    size: int
    pairs: Sequence[Pair]


class Question(NamedTuple):
    """About the lower prevision of f given B, as f·1_B and 1_B."""

    weighted: Vector
    weights: Vector

    def gain(self, price: Number) -> Vector:
        """(f - price)·1_B, the gain from buying f in a deal that is called off outside B."""
        return combination(self.weights.size, [(1, self.weighted), (-price, self.weights)])


class Term:
    """A gamble as a claim states it, perhaps with a condition."""

    def __init__(self, gamble: Vector, given: Vector | None) -> None:
        self.gamble, self.given = gamble, given

    def question(self, side: str) -> Question:
        """The question whose answer, times the sign of the side, is that prevision of the term."""
        gamble = self.gamble if side == "lower" else self.gamble.negated()
        if self.given is None:
            return Question(gamble, constant(gamble.size, 1))
        return Question(gamble.times(self.given), self.given)

    def is_plain(self) -> bool:
        """Whether its words are one vector and no more."""
        return self.given is None

    def in_words(self) -> str:
        """The gamble, and then any condition."""
        if self.given is None:
            return vector_in_words(self.gamble)
        return f"{vector_in_words(self.gamble)} given {vector_in_words(self.given)}"


class Bound(NamedTuple):
    """The lower or upper prevision of a term has this value, as an assessment or as a claim."""

    term: Term
    side: str
    value: Number

    def question(self) -> Question:
        """The bound is a lower bound for this question, at `price`."""
        return self.term.question(self.side)

    @property
    def price(self) -> Number:
        """The value, times the sign of the side."""
        return self.value if self.side == "lower" else -self.value

    def in_words(self) -> str:
        """As an assessment."""
        term = self.term.in_words() if self.term.is_plain() else f"[{self.term.in_words()}]"
        return f"E{term} {'>=' if self.side == 'lower' else '<='} {number_in_words(self.value)}"


def condition(data: object, size: int) -> Vector:
    """Read an event that is not empty."""
    given = event(data, size)
    require(not given.is_zero(), "the condition is empty")
    return given


def side_of(assessment: Record) -> str:
    """The key that holds an assessed bound. If both are there, one stays unread."""
    return "lower" if "lower" in assessment else "upper"


def bracket_of(claim: Record) -> tuple[Number, Number]:
    """The numbers that a prevision is claimed to be `between`. An exact `value` is both."""
    low, high = sequence(claim["between"], 2) if "between" in claim else [claim["value"]] * 2
    return number(low), number(high)


def bracket_in_words(low: Number, high: Number) -> str:
    """As one number, if it is one."""
    if low == high:
        return number_in_words(low)
    return f"between {number_in_words(low)} and {number_in_words(high)}"


def rule_of(claim: Record) -> str | None:
    """The rule of conditioning, which only a conditional claim has."""
    if "given" not in claim and "observed" not in claim:
        return None
    return one_of(claim["rule"], "rule", "natural", "regular")


def rule_in_words(rule: str | None) -> str:
    """What follows a term in a sentence."""
    return f" by {rule} extension" if rule else ""


def assessments_in_words(assessments: Sequence[Bound | Pair]) -> str:
    """The premises of a sentence."""
    if not assessments:
        return "assuming nothing"
    return f"assuming [{listing(assessments, lambda item: item.in_words(), '; ')}]"


_classes: dict[str, type["Model"]] = {}


class Model:
    """A model given by assessments. It does not change once it is read.

    The rules work on the states of `accepted`, which here are the outcomes. A subclass may have
    other states, each of which stands for one mass function on the outcomes. Then `lift` gives a
    gamble's expectation in each, and a member is the mixture that a mass function on them makes.
    """

    KIND: ClassVar[str] = "assessments"
    NEEDS_EVIDENCE: ClassVar[bool] = True
    """If not, the model is consistent by construction, and has `lower_prevision`."""

    def __init_subclass__(cls) -> None:
        _classes.setdefault(cls.KIND, cls)

    def __init__(self, stated: Record) -> None:
        self.outcomes = names(stated["outcomes"], "outcomes")
        self.assessments: Sequence[Bound | Pair] = ()
        self.accepted = self.read(stated)

    def read(self, stated: Record) -> Accepted:
        """Read all but the outcomes."""
        self.assessments = [self.assessment(item) for item in records(stated["assessments"])]
        return Accepted(len(self.outcomes), [self.pair(item) for item in self.assessments])

    def assessment(self, data: Record) -> Bound | Pair:
        """Read one assessment."""
        if "margin" in data:
            size = len(self.outcomes)
            return Pair(Vector.read(data["gamble"], size), event(data["margin"], size))
        side = side_of(data)
        return Bound(self.term(data["gamble"], data), side, number(data[side]))

    def term(self, gamble: object, data: Record) -> Term:
        """Read a gamble, with the condition that `data` states."""
        size = len(self.outcomes)
        given = condition(data["given"], size) if "given" in data else None
        return Term(Vector.read(gamble, size), given)

    def pair(self, assessment: Bound | Pair) -> Pair:
        """On the states. A lower bound c on f given B accepts (f - c + ε)·1_B."""
        if isinstance(assessment, Pair):
            return Pair(self.lift(assessment.gain), self.lift(assessment.margin))
        asked = self.lifted(assessment.question())
        return Pair(asked.gain(assessment.price), asked.weights)

    def lift(self, gamble: Vector) -> Vector:
        """The expectation of a gamble in each state."""
        return gamble

    def lifted(self, asked: Question) -> Question:
        """The same question about the states."""
        return Question(self.lift(asked.weighted), self.lift(asked.weights))

    def given(self, weights: Vector, rule: str | None) -> "Model":
        """The model whose states answer questions with this condition."""
        return self

    def lower_prevision(self, asked: Question, rule: str | None) -> Number:
        """The answer to a question, for a model that needs no evidence."""
        raise NotImplementedError

    def premises_in_words(self) -> str:
        """All but the outcomes."""
        return assessments_in_words(self.assessments)

    @cached_property
    def words(self) -> str:
        """How a sentence about the model begins."""
        return f"on the outcomes {show(self.outcomes)}, {self.premises_in_words()}"


_classes[Model.KIND] = Model


def vacuous(outcomes: list[str]) -> Model:
    """The model that assesses nothing."""
    return Model(Record([("outcomes", outcomes), ("assessments", [])]))


FIRST_FORMS = {
    "vertices": ["vertices"],
    "lexicographic": ["lexicographic"],
    "exchangeable": ["length", "assessments"],
    "assessments": ["assessments"],
}
"""These kinds of model may stand in the claim itself, where the first of their keys tells them
apart. The table never grows: any other model is an object under `model`, and states its `kind`."""


def stated_model(claim: Record) -> Record:
    """The part of a claim that is its model, with the kind."""
    if "model" in claim:
        return record(claim["model"])
    kind = next((kind for kind, keys in FIRST_FORMS.items() if keys[0] in claim), "assessments")
    return Record(
        [("kind", kind), *((key, claim[key]) for key in ["outcomes", *FIRST_FORMS[kind]])]
    )


def model_of(claim: Record, *allowed: str) -> Model:
    """Read the model of a claim, of any kind unless some are named."""
    stated = stated_model(claim)
    kind = load_kind(stated["kind"], "model", MODELS)
    require(not allowed or kind in allowed, "this kind of claim is not about this kind of model")
    last_stated, model = RUN.last_model or (None, None)
    if isinstance(model, Model) and last_stated == stated:
        for copy in records_in(stated):  # a key that is unread here is unread in the original
            copy.unread.clear()
        return model
    model = _classes[kind](stated)
    RUN.last_model = stated, model
    return model
