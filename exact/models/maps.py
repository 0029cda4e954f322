"""Maps between possibility spaces: gambles go back along them, and mass functions forwards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeVar, cast

from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.core.inputs import applied, framed, natural_number, values_by_position
from exact.core.products import ProductSpace, names_in
from exact.core.spaces import Outcome, Space, SpaceLike, as_space
from polyhedra.arrays import Frame, is_array, is_frame, is_keyed, unpacked

AnyGamble = TypeVar("AnyGamble", bound=Gamble)

MapLike: TypeAlias = Callable[[Outcome], Hashable] | Mapping[Outcome, Outcome] | Iterable[Hashable]
"""A function of the outcome, a mapping or series by outcome, a list of values, or a gamble."""

Variables: TypeAlias = str | Iterable[str] | int
"""One variable's name, a list of names, or how many of the first variables."""


@dataclass(frozen=True)
class Projection(Sequence[int]):
    """The positions of a marginal of a large space, which are listed only to go through all."""

    space: ProductSpace
    variables: str | tuple[str, ...]

    def __getitem__(self, position: int) -> int:  # type: ignore[override]
        digits, image = self.space.digits(position), 0
        for number, size in self.space.sizes_of(names_in(self.variables)).items():
            image = image * size + digits[number]
        return image

    def __iter__(self) -> Iterator[int]:
        return iter(self.space.projection(self.variables))

    def __len__(self) -> int:
        self.space.require_listable()
        return self.space.size


class OutcomeMap(NamedTuple):
    """It sends the outcome of `source` at position i to that of `target` at `positions[i]`."""

    source: Space
    target: Space
    positions: Sequence[int]

    @staticmethod
    def of(function: MapLike, source: Space, target: SpaceLike | None = None) -> OutcomeMap:
        """A user's map, by default onto the values that it takes."""
        values = values_of(function, source)
        try:
            space = as_space(list(dict.fromkeys(values)) if target is None else target)
        except TypeError:
            raise InputError("the map gives outcomes: names, numbers or tuples of those") from None
        return OutcomeMap(source, space, tuple([space.index(value) for value in values]))

    @staticmethod
    def onto(variables: Variables, source: Space) -> OutcomeMap:
        """The projection of a product space on some of its variables."""
        if not isinstance(source, ProductSpace):
            raise InputError("a marginal needs a product space; on this one, use image")
        names: str | list[str]
        if isinstance(variables, str):
            names = variables
        elif isinstance(variables, Iterable):
            names = names_in(variables)
        else:
            count = natural_number(variables, "the number of variables")
            if not 1 <= count <= len(source.variables):
                raise InputError(f"a marginal has from 1 to {len(source.variables)} variables")
            names = list(source.variables)[:count]
        target = source.subspace(names)
        if source.is_large:
            chosen = names if isinstance(names, str) else tuple(names)
            return OutcomeMap(source, target, Projection(source, chosen))
        return OutcomeMap(source, target, tuple(source.projection(names)))

    @staticmethod
    def identity(space: Space) -> OutcomeMap:
        """The map that leaves every outcome as it is."""
        return OutcomeMap(space, space, range(space.size))

    def pull(self, gamble: AnyGamble) -> AnyGamble:
        """A gamble or event on the target, composed with the map."""
        if isinstance(self.positions, Projection):
            return cast(AnyGamble, self.positions.space.extend(gamble, self.positions.variables))
        levels = tuple(map(gamble.numerators.__getitem__, self.positions))
        return type(gamble)(self.source, levels, gamble.denominator, None, gamble.name)

    def push(self, masses: MassFunction) -> MassFunction:
        """The distribution of the image."""
        totals: Counter[int] = Counter()
        for position, mass in masses.entries().items():
            totals[self.positions[position]] += mass
        return MassFunction.sparse(self.target, totals, totals.total())


def values_of(function: MapLike, space: Space) -> list[Outcome]:
    """What a mapping, a gamble or a function gives on each outcome in turn."""
    if isinstance(function, Gamble):
        return list(space.gamble(function))
    if callable(function) and not is_keyed(function):
        return applied(function, space.outcomes, "outcome")
    if is_frame(function):
        values = dict(enumerate(_by_column(function, space)))
    elif is_keyed(function):
        values = values_by_position(space, function)
    elif isinstance(function, list | tuple) or is_array(function):
        values = dict(enumerate(unpacked(function)))
        if len(values) != space.size:
            raise InputError(f"the map needs {space.size} values, one for each outcome")
    else:
        raise InputError("an image is under a function of the outcome, a mapping or a gamble")
    for position in range(space.size):
        if position not in values:
            raise InputError(f"the map has no value for {space.quoted(space.outcome(position))}")
    return [values[position] for position in range(space.size)]


def _by_column(frame: Frame, space: Space) -> list[object]:
    """The value of each outcome in a data frame; several values make a tuple."""
    rows = framed(space, frame, has_names=False).transposed().rows
    return [row[0] if len(row) == 1 else tuple(row) for row in rows]
