"""What a closed form supplies: a formula for the mass function that is least favourable to a
gamble, and one for the stakes that prove it so."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from exact.core.assessments import Bound
from exact.core.gambles import Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.models import OutcomeMap
from exact.previsions.coherence import Correction
from exact.previsions.programs import Stakes, SureLoss
from polyhedra.numbers import rational


class ClosedForm(Immutable, ABC):
    """Unconditional bounds whose natural extension has a formula, unless they incur loss."""

    space: Space

    @property
    @abstractmethod
    def bounds(self) -> Sequence[Bound]:
        """The bounds, in the order of their stakes. They are listed only if need be."""

    @abstractmethod
    def minimiser(self, gamble: Gamble) -> MassFunction:
        """A member of the credal set under which the gamble's expectation is least."""

    def lowest(self, gamble: Gamble) -> Fraction:
        """The lower prevision."""
        if gamble.is_unscaled:  # the minimiser depends only on the order of the values
            from exact.core.unscaled import ranks

            return self.minimiser(ranks(gamble)[0]).dot(gamble)
        row = gamble.row()
        if isinstance(row, Mapping):
            return self.lowest_sparse(row) / gamble.denominator
        return self.minimiser(gamble).dot(gamble)

    def lowest_sparse(self, entries: Mapping[int, int]) -> Fraction:
        """That of a gamble with a few values other than zero. A form on a large space overrides
        this to take time for those alone."""
        gamble = Gamble.sparse(self.space, entries)
        return self.minimiser(gamble).dot(gamble)

    @abstractmethod
    def stakes(self, gamble: Gamble) -> Stakes:
        """Stakes on the bounds that never gain more than the gamble less its lower prevision."""

    def witnesses(self, gamble: Gamble) -> tuple[MassFunction, Stakes]:
        """The minimiser and the stakes, which a form may find in one go."""
        return self.minimiser(gamble), self.stakes(gamble)

    @property
    def sure_loss(self) -> SureLoss | None:
        """Stakes that lose whatever happens, if there are any."""
        return None

    @property
    def restatement(self) -> Restatement | None:
        """The form in which certificates are stated, if not in this one."""
        return None

    def corrections(self) -> Iterator[Correction]:
        """The bounds that are not attained."""
        return iter(())


class Restatement(NamedTuple):
    """A form on another space, whose image under the `function` is ours.

    Certificates are stated there when our own bounds would be far longer than the input.
    """

    form: ClosedForm
    function: OutcomeMap


def ascending(values: Sequence[int]) -> list[int]:
    """The positions from the least value to the greatest; ties stay in order."""
    return sorted(range(len(values)), key=values.__getitem__)


def in_parts(*gambles: Gamble) -> tuple[list[Sequence[int]], int]:
    """The values of some gambles as parts of one unit, and that unit.

    The parts are whole, unless a gamble is unscaled: then they are fractions, and the unit is 1.
    """
    if any(gamble.is_unscaled for gamble in gambles):
        from exact.core.unscaled import values_of

        return list(map(values_of, gambles)), 1
    unit = lcm(*(gamble.denominator for gamble in gambles))
    return [gamble.numerators_over(unit) for gamble in gambles], unit


def from_parts(space: Space, parts: Sequence[int], unit: int) -> Gamble:
    """The inverse of `in_parts`."""
    if unit > 1 or all(type(part) is int for part in parts):
        return Gamble(space, tuple(parts), unit)
    from exact.core.unscaled import UnscaledGamble

    return UnscaledGamble.of(space, parts)


def share(part: int, unit: int) -> Fraction:
    """One of the parts of `in_parts`, as a number."""
    return Fraction(part, unit) if type(part) is int else rational(part)
