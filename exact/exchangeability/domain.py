"""How an exchangeable model reads gambles, conditions and observations."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, cast

from exact.core.assessments import Assessment, Bound
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike, natural_number
from exact.exchangeability.draws import Draws, Length
from exact.exchangeability.operators import count_vector
from exact.models import Domain, Query
from exact.polynomials.counts import Counts
from polyhedra.arrays import Array, is_array, is_frame, is_keyed, is_numbering, unpacked
from polyhedra.errors import shorten
from polyhedra.numbers import spell

if TYPE_CHECKING:
    from exact.polynomials.polynomial import Polynomial

Observation: TypeAlias = Hashable | Iterable[Hashable] | Mapping[Hashable, int]
"""One value, a list of values, or how often each was seen."""


@dataclass(slots=True)
class Sequences(Domain):
    """The gambles about the first few of `length` variables, whose categories are the `space`.

    A gamble stays on the variables that it mentions: on the categories, on `space ** n` or on
    `space.counts(n)`.
    """

    length: Length = 1

    @property
    def draws(self) -> Draws:
        """What moves gambles between sequences and counts."""
        return Draws(self.space)

    @property
    def is_one_outcome(self) -> bool:
        return False

    def query(
        self, sign: int, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Query:
        rule, event = self.rule(rule), self._event(given)
        asked = self.gamble(gamble, 0 if event is None else self.draws.length(event))
        if event is None or event.is_certain():
            return Query(sign, asked)
        asked, condition = self.draws.aligned(asked, event)
        return Query(sign, asked, condition.space.event(condition), rule)

    def variance_query(
        self, sign: int, gamble: GambleLike, given: EventLike | None, rule: str | None
    ) -> Query:
        if self.polynomial(gamble) is not None:
            raise InputError("a variance is of a gamble on the draws, not of one on their chances")
        return self.query(sign, gamble, given, rule)

    def gamble(self, gamble: GambleLike, skipped: int = 0) -> Gamble:
        """A user's gamble, checked. A polynomial is about the draws after the `skipped` ones."""
        if isinstance(gamble, str):
            gamble = self.reader.gamble(gamble)
        polynomial = self.polynomial(gamble)
        if polynomial is None:
            asked = gamble if isinstance(gamble, Gamble) else self.space.gamble(gamble)
        else:
            asked = polynomial.reduced().coefficients
            if skipped and self.draws.length(asked):
                asked = self.draws.later(asked, skipped)
        self.require_room(self.draws.length(asked))
        return asked

    def polynomial(self, gamble: object) -> Polynomial | None:
        """A `Polynomial` or a SymPy expression as the former; None for anything else."""
        if hasattr(gamble, "free_symbols"):
            from exact.polynomials.polynomial import Polynomial

            return Polynomial.from_sympy(self.space, gamble)
        if not hasattr(gamble, "bernstein_approximation"):
            return None
        polynomial = cast("Polynomial", gamble)
        self.space.require_same(polynomial.space)
        return polynomial

    def condition(self, given: EventLike | None) -> Event | None:
        event = self._event(given)
        return None if event is None or event.is_certain() else event

    def align(self, gambles: Sequence[Gamble]) -> Sequence[Gamble]:
        if all(gamble.space == gambles[0].space for gamble in gambles):
            return gambles
        length = max(map(self.draws.length, gambles))
        return [self.draws.extended(gamble, length).named(gamble.name) for gamble in gambles]

    def bounds(self, assessments: Iterable[Assessment]) -> tuple[Bound, ...]:
        """The sides of assessments, which must be about these variables."""
        bounds: list[Bound] = []
        for assessment in assessments:
            self.gamble(assessment.gamble)
            bounds += assessment.bounds()
        return tuple(bounds)

    def observed(self, observations: Iterable[Observation]) -> Counts:
        """How often each category occurs in a user's observations."""
        each = list(map(self._counted, observations))
        counts = tuple(map(sum, zip((0,) * self.space.size, *each)))
        self.require_room(sum(counts))
        return counts

    def require_room(self, variables: int) -> None:
        """Refuse what is about more variables than there are."""
        if variables > self.length:
            raise InputError(
                f"this is about {shorten(spell(variables))} variables,"
                f" but the length is only {shorten(spell(int(self.length)))}"
            )

    def _event(self, given: EventLike | None) -> Event | None:
        if given is None:
            return None
        if isinstance(given, str):
            given = self.reader.event(given)
        event = (given.space if isinstance(given, Gamble) else self.space).condition(given)
        self.require_room(self.draws.length(event))
        return event

    def _tally_or_list(self, values: Array) -> object:
        """A series by category, as `value_counts` gives, holds counts; any other array, values."""
        entries = unpacked(values)
        if not is_keyed(values):
            return entries
        labels = list(values.keys())
        if not all(label in self.space for label in labels):
            return entries
        if getattr(values, "name", None) == "count" or any(x not in self.space for x in entries):
            return dict(zip(labels, entries))
        if not is_numbering(labels):
            raise InputError("this series may hold values or counts: give a list, or a mapping")
        return entries

    def _counted(self, values: object) -> Counts:
        if is_frame(values):
            raise InputError("expected observations, but got a data frame: take one of its columns")
        if is_array(values):
            values = self._tally_or_list(values)
        if isinstance(values, Mapping):
            found = {self.space.index(x): natural_number(n, "a count") for x, n in values.items()}
            return tuple(found.get(position, 0) for position in range(self.space.size))
        if isinstance(values, str):  # a category, or else one letter for each value
            return count_vector(self.space, [values] if values in self.space else values)
        return count_vector(self.space, values if isinstance(values, Iterable) else [values])
