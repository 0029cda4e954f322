"""A polytope of mass functions that is known in both ways, against which a set is compared.

A set lies in it if it meets each of the gains, and a convex set contains it if it has each vertex.
So a model with any number of vertices is compared with it by a few stakes and members.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from ..arithmetic import Vector, mass_function, primitive
from ..cones import Cone, units
from ..limits import require
from ..models.assessments import Accepted
from ..reading import Record, record, sequence
from ..subsets import singletons
from .extreme_rays import require_extreme_rays
from .linear import member, require_dominance


class Outline(NamedTuple):
    """The mass functions under which no gain has a negative expectation, and their vertices."""

    gains: Sequence[Vector]
    vertices: Sequence[Vector]


class Image(Protocol):
    """A convex set of mass functions, which the members of a model stand for."""

    def require_no_loss_on(self, gain: Vector, data: object) -> None:
        """Read evidence that none of them gives the gamble a negative expectation."""

    def read_member(self, data: object) -> Vector:
        """Read one of them, times some number that is not negative."""


class LinearImage:
    """The expectation of a gamble is that of its `lift` under a member, times a positive number."""

    def __init__(self, model: Accepted, lift: Callable[[Vector], Vector], size: int) -> None:
        self._model, self._lift, self._size = model, lift, size

    @cached_property
    def _singletons(self) -> list[Vector]:
        return list(map(self._lift, singletons(self._size)))

    def require_no_loss_on(self, gain: Vector, data: object) -> None:
        """Apply `require_dominance` to the stakes."""
        require_dominance(self._model, self._lift(gain), data)

    def read_member(self, data: object) -> Vector:
        """Apply `member` to a mass function on the model's states."""
        masses = member(self._model, data)
        return Vector.of([masses.dot(lifted) for lifted in self._singletons])


def cone_of_gains(gains: Sequence[Vector], size: int) -> Cone:
    """The constraints that no mass is negative, and then that no gain's expectation is."""
    return Cone([*units(range(size), size), *(gain.numerators for gain in gains)], [], size)


def vertices_under(gains: Sequence[Vector], size: int, evidence: Record) -> list[Vector]:
    """Premises: by the evidence `complete`, the `vertices` are the extreme rays of the gains' cone.
    Conclusion: their hull is the set of mass functions that meet the gains.
    Why: that set is where the cone meets the plane of total mass 1.
    """
    vertices = [mass_function(data, size) for data in sequence(evidence["vertices"])]
    require(bool(vertices), "there are no vertices")
    listed = Cone([vertex.numerators for vertex in vertices], [], size)
    require_extreme_rays(cone_of_gains(gains, size), listed, record(evidence["complete"]))
    return vertices


def read_outline(evidence: Record, size: int) -> Outline:
    """Read `gains`, and apply `vertices_under`."""
    gains = [Vector.read(data, size) for data in sequence(evidence["gains"])]
    return Outline(gains, vertices_under(gains, size, evidence))


def require_inside(image: Image, outline: Outline, each: object) -> None:
    """Premises: nothing in the image gives any of the gains a negative expectation.
    Conclusion: the image lies in the outline.
    Why: that is all that the outline asks of a mass function.
    """
    for gain, data in zip(outline.gains, sequence(each, len(outline.gains))):
        image.require_no_loss_on(gain, data)


def require_reached(image: Image, outline: Outline, each: object) -> None:
    """Premises: each vertex is in the image.
    Conclusion: the outline lies in the image.
    Why: the image is convex.
    """
    for vertex, data in zip(outline.vertices, sequence(each, len(outline.vertices))):
        found = primitive(image.read_member(data).numerators)
        require(found == primitive(vertex.numerators), "a member does not give its vertex")
