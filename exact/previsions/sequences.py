"""Long results that stay integers until an item is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, TypeVar, overload

from exact.core.display import Block, Displayable, Inline, Paragraph, abridged, joined
from exact.core.gambles import MassFunction
from exact.core.spaces import Space

if TYPE_CHECKING:
    from polyhedra.rows import Rows

Key = TypeVar("Key")
T = TypeVar("T")


class LazySequence(Displayable, Sequence[T]):
    """The results of `make` on some keys. It compares and concatenates as a list does."""

    def __init__(self, make: Callable[[Key], T], keys: Sequence[Key]) -> None:
        self._make = make
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> LazySequence[T]: ...

    def __getitem__(self, index: int | slice) -> T | LazySequence[T]:
        if isinstance(index, slice):
            return LazySequence(self._make, self._keys[index])
        return self._make(self._keys[index])

    def __iter__(self) -> Iterator[T]:
        return map(self._make, self._keys)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["[", joined(abridged(self, _formula)), "]"])


class Vertices(LazySequence[MassFunction]):
    """The vertices of a polyhedron as mass functions."""

    def __init__(self, space: Space, rows: Rows) -> None:
        super().__init__(partial(_vertex, space, rows), range(len(rows)))
        self._space, self._rows = space, rows

    def __iter__(self) -> Iterator[MassFunction]:
        return (MassFunction(self._space, tuple(x[1:]), x[0]) for x in self._rows.multiples())


def _formula(item: object) -> Inline:
    if isinstance(item, Fraction):
        return item
    return item.formula() if hasattr(item, "formula") else " ".join(repr(item).split())


def _vertex(space: Space, rows: Rows, index: int) -> MassFunction:
    return MassFunction(space, *rows.integers(index))
