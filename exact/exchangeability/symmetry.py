"""Models on whole sequences: testing exchangeability, and symmetrising assessments."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, cast

from exact.core.assessments import Assessment, Bound, assessments_in, tightest
from exact.core.certificates import Verdict, conjunction
from exact.core.display import joined
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.products import CountSpace
from exact.core.spaces import Space, as_space
from exact.core.terms import E
from exact.exchangeability.domain import Sequences
from exact.exchangeability.draws import Draws
from exact.exchangeability.operators import count_vector, on_sequences, permute, shape
from exact.models import Model
from exact.previsions.credal_sets import CredalSet
from exact.previsions.lower_previsions import LowerPrevision
from polyhedra.progress import progress

MAX_SEQUENCES = 4_096
MAX_SYMMETRISED_VALUES = 2_000_000

Outcome: TypeAlias = tuple[Hashable, ...]
"""A sequence of categories."""


class Asymmetry(NamedTuple):
    """The lower prevision of `permute(gamble, permutation) - gamble` is negative."""

    gamble: Gamble
    permutation: tuple[int, ...]


def is_exchangeable(model: Model | MassFunction) -> Verdict:
    """Whether a model on sequences is disposed to exchange each gamble f for each permuted πf.

    That holds exactly if every mass function in it is constant on atoms (De Cooman, Quaeghebeur and
    Miranda, Representing and assessing exchangeable lower previsions, Proposition 1). If not, the
    witness is an `Asymmetry`.

    >>> is_exchangeable(LowerPrevision(Space(["a", "b"]) ** 2))
    Not exchangeable: for f = "a,b" and πf = f(X2, X1), the lower prevision of πf - f is -1.
    """
    if isinstance(model, MassFunction):
        model = CredalSet.from_vertices(model.space, [model])
    if not isinstance(model, Model) or isinstance(model.space, CountSpace):
        raise InputError("expected a model or a mass function on sequences, such as coin ** 2")
    model.require_no_loss()
    proofs = []
    for first, second in progress(_neighbours(model.space), "sequences"):
        gamble, permutation = model.space.event([first]), _reordering(second, first)
        proof = model.certify_lower(permute(gamble, permutation) - gamble)
        proofs.append(proof)
        if proof.value < 0:
            order = joined(f"X{k + 1}" for k in permutation)
            reason = [
                ["Not exchangeable: for f = ", gamble.formula(), " and πf = f(", order, ")"],
                [", the lower prevision of πf - f is ", proof.value, "."],
            ]
            return Verdict(False, reason, proof, Asymmetry(gamble, permutation))
    words = "Exchangeable: sequences with the same counts have the same probability."
    return Verdict(True, words, conjunction(proofs) if proofs else None)


def symmetrised(space: Space, length: int, assessments: Iterable[Assessment]) -> LowerPrevision:
    """P_s: every permutation of each assessed gamble, at the best price assessed for any of them.

    Its natural extension E_s is seldom exchangeable, but on gambles that depend only on the counts
    it is the exchangeable natural extension (De Cooman, Quaeghebeur and Miranda, Theorem 5).

    >>> from exact import P
    >>> coin = Space(["a", "b"])
    >>> symmetrised(coin, 2, [P(coin.event(["a"])) >= "1/3"]).assessments
    (P("a,a" or "a,b") >= 1/3, P("a,a" or "b,a") >= 1/3)
    """
    space = as_space(space)
    sequences = _few(space**length)
    stated = Sequences(space, length=length).bounds(assessments_in(assessments))

    def extended(bound: Bound) -> Bound:
        return _mapped(bound, lambda gamble: Draws(space).extended(gamble, length))

    bounds = map(extended, stated)
    best = tightest(image for bound in bounds for image in _orbit(bound, length))
    return LowerPrevision(sequences, [bound.assessment() for bound in best.values()])


def spread(distribution: CredalSet) -> CredalSet:
    """The credal set on sequences that spreads the mass of each count vector over its atom."""
    categories, length = shape(distribution.space)
    space = _few(categories**length)
    even = [E(space.gamble({x: 1, y: -1})) >= 0 for x, y in _neighbours(space)]
    counted = [
        Assessment(on_sequences(a.gamble), None, a.lower, a.upper, a.name)
        for a in distribution.assessments
    ]
    return CredalSet(space, [*counted, *even])


def _neighbours(space: Space) -> Iterator[tuple[Outcome, Outcome]]:
    """Pairs of sequences that form a cycle through each atom with several."""
    categories, length = shape(_few(space))
    atoms: dict[Hashable, list[Outcome]] = {}
    for sequence in cast("Iterable[Outcome]", space if length > 1 else ()):
        atoms.setdefault(count_vector(categories, sequence), []).append(sequence)
    for members in atoms.values():
        if len(members) > 1:
            yield from zip(members, [*members[1:], members[0]])


def _reordering(source: Sequence[Hashable], target: Sequence[Hashable]) -> tuple[int, ...]:
    """A permutation π with source[π[k]] == target[k]."""
    places: dict[Hashable, list[int]] = {}
    for place in reversed(range(len(source))):
        places.setdefault(source[place], []).append(place)
    return tuple(places[value].pop() for value in target)


def _orbit(bound: Bound, length: int) -> list[Bound]:
    """The bound under every permutation; a swap and a rotation generate them all."""
    moves = [[1, 0, *range(2, length)], [*range(1, length), 0]] if length > 1 else []
    orbit, seen = [bound], {(bound.gamble, bound.given)}
    for member in orbit:
        for move in moves:
            image = _mapped(member, partial(_permuted, move))
            if (image.gamble, image.given) not in seen:
                seen.add((image.gamble, image.given))
                orbit.append(image)
        if len(orbit) * bound.gamble.space.size > MAX_SYMMETRISED_VALUES:
            raise LimitError(
                f"the permutations of an assessment have more than {MAX_SYMMETRISED_VALUES:,}"
                " values in all; Exchangeable needs none of them"
            )
    return orbit


def _mapped(bound: Bound, move: Callable[[Gamble], Gamble]) -> Bound:
    """The bound with its gamble and its condition moved; an event stays one."""
    given = None if bound.given is None else cast(Event, move(bound.given))
    return bound._replace(gamble=move(bound.gamble), given=given)


def _permuted(permutation: Sequence[int], gamble: Gamble) -> Gamble:
    image = permute(gamble, permutation)
    return image.space.event(image) if image.is_indicator() else image


def _few(space: Space) -> Space:
    if space.size > MAX_SEQUENCES:
        categories, length = shape(space)
        raise LimitError(
            f"this lists {categories.size}^{length} sequences, and the limit is {MAX_SEQUENCES:,}"
        )
    return space
