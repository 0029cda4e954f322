"""Assessments whose prices and gambles are polynomials in parameters, each in a closed interval.

At each point of that box they are the assessments of an ordinary model, or of an exchangeable one
of finite length. The rules work on the states of that model.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ..arithmetic import Number, Vector, number
from ..limits import require, spend
from ..polynomial import Polynomial
from ..reading import Record, listing, names, one_of, pairs_in, record, records, sequence, show
from ..words import number_in_words
from .assessments import model_of

MAX_PARAMETERS = 100

Sparse = Mapping[int, Polynomial]
"""A vector of polynomials, by the places of those that may not be zero."""


class Row(NamedTuple):
    """A polynomial for each state: the sum of each scalar times its vector."""

    summands: Sequence[tuple[Polynomial, Vector]]

    def times(self, factor: Polynomial) -> "Row":
        """A multiple."""
        return Row([(factor * scalar, vector) for scalar, vector in self.summands])

    def plus(self, other: "Row") -> "Row":
        """The sum."""
        spend(len(self.summands) + len(other.summands))
        return Row([*self.summands, *other.summands])

    def dot(self, masses: Sparse) -> Polynomial:
        """The inner product."""
        return Polynomial.sum(
            scalar * _combination(masses.values(), [vector.values[j] for j in masses])
            for scalar, vector in self.summands
        )

    def entries(self, states: Collection[int]) -> list[Polynomial]:
        """The polynomials in some states, once for those that are alike."""
        spend(len(states) * len(self.summands))
        scalars, vectors = zip(*self.summands)
        columns = {tuple(vector.values[j] for vector in vectors) for j in states}
        return [_combination(scalars, column) for column in columns]


def _combination(polynomials: Iterable[Polynomial], factors: Iterable[Number]) -> Polynomial:
    return Polynomial.sum(
        p if x == 1 else Polynomial.constant(x) * p for p, x in zip(polynomials, factors) if x
    )


class Term(NamedTuple):
    """A gamble f given B, as f·1_B and 1_B on the states. `given` has the states that allow B."""

    weighted: Row
    weights: Row
    given: frozenset[int]
    words: str


class Assessment(NamedTuple):
    """The `gain` is acceptable, and if it `is_equality` so is its opposite. It is zero outside
    the states of its `condition`."""

    gain: Row
    condition: frozenset[int]
    is_equality: bool
    words: str


class ParametricModel:
    """The `ranges` of the parameters, and the `assessments` on some number of states."""

    def __init__(self, claim: Record) -> None:
        stated = record(claim["model"])
        one_of(stated["kind"], "kind of model for a formula", "parametric")
        parameters = records(stated["parameters"])
        require(len(parameters) <= MAX_PARAMETERS, "there are too many parameters")
        self.names = names([x["name"] for x in parameters], "parameters")
        ends = (sequence(x["between"], 2) for x in parameters)
        self.ranges = [(number(low), number(high)) for low, high in ends]
        require(all(low <= high for low, high in self.ranges), "a parameter has no value")
        keys = [(key, stated[key]) for key in ("outcomes", "length") if key in stated]
        self._blank = model_of(Record([*keys, ("assessments", [])]))
        self.states = frozenset(range(self._blank.accepted.size))
        self.assessments = list(map(self._assessment, records(stated["assessments"])))

    def polynomial(self, data: object) -> Polynomial:
        """Read a polynomial in the parameters, which it cites by their places."""
        polynomial = Polynomial.read(data)
        is_known = all(
            k < len(self.names) for monomial in polynomial.coefficients for k in monomial
        )
        require(is_known, "a polynomial has an unknown that is no parameter")
        return polynomial

    def term(self, data: Record) -> Term:
        """Read a gamble, as a sum of polynomials times plain gambles, and any condition."""
        require("observed" not in data, "a formula is not about observations")
        summands = pairs_in(data["gamble"])
        require(bool(summands), "a gamble has no summand")
        scalars = [self.polynomial(scalar) for scalar, _ in summands]
        terms = [self._blank.term(values, data) for _, values in summands]
        questions = [self._blank.lifted(term.question("lower")) for term in terms]
        weights = questions[0].weights

        def summand_in_words(k: int) -> str:
            term = f"E{terms[k].in_words()}" if terms[k].is_plain() else f"E[{terms[k].in_words()}]"
            is_one = scalars[k] == Polynomial.constant(1)
            return term if is_one else f"({self.in_words(scalars[k])})*{term}"

        return Term(
            Row([(scalar, asked.weighted) for scalar, asked in zip(scalars, questions)]),
            Row([(Polynomial.constant(1), weights)]),
            frozenset(j for j, weight in enumerate(weights.numerators) if weight),
            listing(range(len(terms)), summand_in_words, " + "),
        )

    def _assessment(self, data: Record) -> Assessment:
        """A lower bound c on f given B accepts (f - c + ε)·1_B for every ε > 0."""
        side = next((key for key in ("lower", "upper") if key in data), "equals")
        term, price = self.term(data), self.polynomial(data[side])
        gain = term.weighted.plus(term.weights.times(-price))
        relation = {"lower": ">=", "upper": "<=", "equals": "=="}[side]
        return Assessment(
            gain.times(Polynomial.constant(-1)) if side == "upper" else gain,
            term.given,
            side == "equals",
            f"{term.words} {relation} {self.in_words(price)}",
        )

    def in_words(self, polynomial: Polynomial) -> str:
        """A polynomial by the names of the parameters. It is never abridged."""
        words = ""
        for monomial, x in sorted(polynomial.coefficients.items(), key=lambda t: (t[1] < 0, t[0])):
            factors = [] if abs(x) == 1 and monomial else [number_in_words(max(x, -x))]
            for k, copies in groupby(monomial):
                power = len(list(copies))
                factors.append(self._name(k) if power == 1 else f"{self._name(k)}^{power}")
            sign = (" - " if x < 0 else " + ") if words else ("-" if x < 0 else "")
            words += sign + "*".join(factors)
        return words or "0"

    def _name(self, place: int) -> str:
        name = self.names[place]
        return show(name) if name.isidentifier() else repr(name)

    @property
    def words(self) -> str:
        """How a sentence about the model begins."""
        ranges = ", ".join(
            f"{self._name(k)} in [{number_in_words(low)}, {number_in_words(high)}]"
            for k, (low, high) in enumerate(self.ranges)
        )
        assumed = listing(self.assessments, lambda x: x.words, "; ")
        start = self._blank.words.removesuffix("assuming nothing")
        return f"for all {ranges}, {start}assuming {f'[{assumed}]' if assumed else 'nothing'}"
