"""Linear opinion pooling and the boomerang effect.

See Caprio and Mukherjee, Extended Probabilities and their Application to Statistical Inference,
Appendix B. A weight is the share that the persuaded agent gives her own opinion; above 1, she
moves away from the persuader's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from exact.core.certificates import Verdict
from exact.core.display import Block, Displayable, Inline, abridged_table
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.inputs import GambleLike, leaves_out_outcomes, natural_number, several
from exact.core.spaces import Space
from exact.core.vectors import Vector
from exact.extended.masses import SignedMasses
from exact.extended.models import ExtendedProbability
from exact.extended.trajectories import MOST_COLUMNS, Trajectory
from polyhedra.numbers import NumberLike, rational
from polyhedra.progress import progress

if TYPE_CHECKING:
    from sympy import Expr

Opinion: TypeAlias = ExtendedProbability | Vector
Weights: TypeAlias = "NumberLike | GambleLike | ByStatus | Callable[[Any, int], NumberLike]"

MAX_POWER_BITS = 10_000_000
MAX_STEPS = 10_000


class ByStatus(NamedTuple):
    """One weight for the actual outcomes and another for the latent ones.

    >>> signed = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], actual="a")
    >>> pool(signed, ["1/4", "3/4"], ByStatus(actual="1/2", latent="11/10"))
    (3/8, -5/8)
    """

    actual: NumberLike
    latent: NumberLike


class Pooling(Immutable, Displayable, Sequence[SignedMasses]):
    """The pooled opinions at the times 0, 1, …, which need not be extended probabilities.

    `weights` are a number, a list or mapping by outcome, `ByStatus`, a function of an outcome
    and a time, or a list of lists with one for each time.

    >>> opinion = Space(["a", "b"]).mass_function(["1/2", "1/2"])
    >>> Pooling.repeated(opinion, persuader=["2/3", "1/3"], weights=2, steps=3)
    time    a     b    total    total variation    extended probability
    ------  ----  ---  -------  -----------------  ----------------------
    0       1/2   1/2  1        1                  yes
    1       1/3   2/3  1        1                  yes
    2       0     1    1        1                  yes
    3       -2/3  5/3  1        7/3                no
    """

    def __init__(self, opinions: Iterable[SignedMasses]) -> None:
        self.opinions = tuple(several(opinions, "opinions"))

    @staticmethod
    def repeated(opinion: Opinion, persuader: GambleLike, weights: Weights, steps: int) -> Pooling:
        """Pool each result with the persuader's opinion again, equation (39).

        The weights of time t lead from the opinion at t to that at t + 1.
        """
        if natural_number(steps, "the number of steps") > MAX_STEPS:
            raise LimitError(f"at most {MAX_STEPS:,} steps are listed; `pool` gives any one step")
        opinions = [_masses(opinion)]
        space, actual = opinions[0].space, getattr(opinion, "actual", None)
        theirs = space.mass_function(persuader).as_gamble()
        for time in progress(range(steps), "steps", steps):
            opinions.append(_mixed(opinions[-1], theirs, _weights(space, weights, time, actual)))
        return Pooling(opinions)

    @staticmethod
    def during(
        trajectory: Trajectory[ExtendedProbability], persuader: GambleLike, weights: Weights
    ) -> Pooling:
        """Pool each state of a discovery with the persuader's opinion, equation (40).

        >>> signed = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], actual="a")
        >>> list(Pooling.during(signed.trajectory(["b"]), ["1/4", "3/4"], ByStatus("1/2", "11/10")))
        [(3/8, -5/8), (3/8, 5/8)]
        """
        if not isinstance(getattr(trajectory, "start", None), ExtendedProbability):
            raise InputError(
                "expected the trajectory of one extended probability; pool a set member by member"
            )
        space = trajectory.start.space
        theirs = space.mass_function(persuader).as_gamble()
        return Pooling(
            _mixed(state.masses, theirs, _weights(space, weights, time, state.actual))
            for time, state in enumerate(progress(trajectory, "steps", len(trajectory)))
        )

    def verdicts(self) -> list[Verdict]:
        """At each time, whether the opinion is an extended probability."""
        return [opinion.is_extended_probability() for opinion in self]

    def describe(self) -> Iterable[Block]:
        space = self[0].space
        shown = space.outcomes if space.size <= MOST_COLUMNS else ()
        header = ["time", *map(space.label, shown), "total", "total variation"]

        def row(time: int, opinion: SignedMasses) -> list[Inline]:
            masses, size = [opinion[outcome] for outcome in shown], opinion.total_variation()
            return [time, *masses, opinion.total(), size, "yes" if size == 1 else "no"]

        rows = starmap(row, enumerate(self))
        yield abridged_table([*header, "extended probability"], rows)

    def __getitem__(self, time: int) -> SignedMasses:  # type: ignore[override]
        return self.opinions[time]

    def __len__(self) -> int:
        return len(self.opinions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pooling) and self.opinions == other.opinions

    def __hash__(self) -> int:
        return hash(self.opinions)


def pool(opinion: Opinion, persuader: GambleLike, weights: Weights, steps: int = 1) -> SignedMasses:
    """The opinion P after pooling with Q at constant weights ε: εᵗP + (1 - εᵗ)Q after t steps.

    >>> pool(Space(["a", "b"]).mass_function(["1/2", "1/2"]), [1, 0], weights=3)
    (-1/2, 3/2)
    """
    masses, theirs, shares = _constant(opinion, persuader, weights)
    bits = max(shares.denominator, *shares.levels).bit_length() - 1
    if natural_number(steps, "the number of steps") * bits > MAX_POWER_BITS:
        raise LimitError(f"the weights' powers would have more than {MAX_POWER_BITS:,} bits")
    levels = tuple([x**steps for x in shares.levels])
    return _mixed(
        masses, theirs, Gamble(masses.space, levels, shares.denominator**steps, shares.ends)
    )


def pooling_formula(opinion: Opinion, persuader: GambleLike, weights: Weights) -> tuple[Expr, ...]:
    """Each outcome's mass after t steps at constant weights, as a SymPy expression in t.

    >>> pooling_formula(Space(["a", "b"]).mass_function(["1/2", "1/2"]), [1, 0], weights=3)
    (1 - 3**t/2, 3**t/2)
    """
    from sympy import Rational, Symbol

    columns = (map(Rational, column) for column in _constant(opinion, persuader, weights))
    return tuple(q + (p - q) * share ** Symbol("t") for p, q, share in zip(*columns))


def _constant(
    opinion: Opinion, persuader: GambleLike, weights: Weights
) -> tuple[Gamble, Gamble, Gamble]:
    masses = _masses(opinion)
    space = masses.space
    if callable(weights) or _is_by_time(weights):
        raise InputError("these weights change with time: use Pooling.repeated")
    shares = _weights(space, weights, 0, getattr(opinion, "actual", None))
    return masses, space.mass_function(persuader).as_gamble(), shares


def _mixed(ours: Gamble, theirs: Gamble, weights: Gamble) -> SignedMasses:
    return SignedMasses.of(theirs + weights * (ours - theirs))


def _masses(opinion: Opinion) -> SignedMasses:
    masses = getattr(opinion, "masses", opinion)
    if not isinstance(masses, Vector):
        raise InputError("an opinion is an ExtendedProbability, or space.mass_function([…])")
    return SignedMasses.of(masses)


def _is_by_time(weights: object) -> bool:
    return isinstance(weights, list | tuple) and bool(weights) and _is_by_outcome(weights[0])


def _is_by_outcome(weights: object) -> bool:
    return isinstance(weights, Iterable) and not isinstance(weights, str)


def _weights(space: Space, weights: Any, time: int, actual: Event | None) -> Gamble:
    if _is_by_time(weights):
        if time >= len(weights):
            raise InputError(f"the weights have no row for the time {time}")
        weights = weights[time]
    if isinstance(weights, ByStatus):
        if actual is None:
            raise InputError("weights by status need an ExtendedProbability, for its outcomes")
        shares = actual * rational(weights.actual) + ~actual * rational(weights.latent)
    elif callable(weights):
        shares = space.gamble(lambda outcome: weights(outcome, time))
    elif leaves_out_outcomes(space, weights):
        raise InputError("weights by outcome list every outcome")
    else:
        shares = space.gamble(weights) if _is_by_outcome(weights) else space.constant(weights)
    if shares.min() < 0:
        raise InputError("a weight is negative: the least is 0, which adopts the other opinion")
    return shares
