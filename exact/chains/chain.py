"""Markov chains whose transitions are known only through a model for each state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, TypeAlias

from exact.capacities.intervals import Precise
from exact.chains.graphs import Graph
from exact.chains.horizons import lowest_after
from exact.chains.results import ByState, stated
from exact.chains.rows import Row, row_of
from exact.core.assessments import LOWER, UPPER
from exact.core.batches import in_order
from exact.core.certificates import Certificate
from exact.core.display import Block, Displayable, Paragraph, counted, most_shown
from exact.core.errors import InputError, LossError
from exact.core.gambles import Event
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike, GambleLike, natural_number
from exact.core.spaces import Space, SpaceLike, as_space
from exact.models import Definition, Domain, Model
from polyhedra.arrays import is_array, is_keyed, keyed_items

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exact.chains.hitting import Side

Transitions: TypeAlias = "Mapping[Hashable, Model | GambleLike] | Sequence[Model | GambleLike]"


class MarkovChain(Immutable, Displayable):
    """For each state, a model of the next state. Its member may change at every step.

    A model is on all the states, or on just those that may follow; a mass function stands for a
    precise one. The bounds are those of de Cooman, Hermans and Quaeghebeur (Imprecise Markov chains
    and their limit behavior), and Krak, T'Joens and De Bock (Hitting times and probabilities for
    imprecise Markov chains).

    >>> from exact import ProbabilityIntervals, Space
    >>> states = Space(["up", "down"])
    >>> from_up = ProbabilityIntervals(states, lower={"up": "3/4"})
    >>> from_down = ProbabilityIntervals(states, lower=["2/5", "1/2"])
    >>> chain = MarkovChain(states, {"up": from_up, "down": from_down})
    >>> chain.after(2, "up")["down"], chain.hitting_time("down")["up"]
    ([27/50, 3/4], [4, inf])
    """

    def __init__(self, states: SpaceLike, transitions: Transitions) -> None:
        self.space = space = as_space(states)
        given = _by_position(space, transitions)
        self._models: list[Model] = []
        self._positions: list[Sequence[int]] = []
        for position, state in enumerate(space):
            if position not in given:
                raise InputError(f"the state {space.quoted(state)} has no model of its next state")
            with _naming(space, state):
                model = given[position]
                model = model if isinstance(model, Model) else _precise(space, model)
                is_whole = model.space is space or model.space == space
                places = range(space.size) if is_whole else list(map(space.index, model.space))
            self._models.append(model)
            self._positions.append(places)

    @property
    def transitions(self) -> Mapping[Hashable, Model]:
        """The model of the next state, by state."""
        return MappingProxyType(dict(zip(self.space, self._models)))

    @cached_property
    def domain(self) -> Domain:
        """What reads gambles and events on the states."""
        return Domain(self.space)

    def definition(self) -> Definition:
        """The kind of the model, and the arguments that make it."""
        return Definition("Markov chain", {"states": self.space, "transitions": self.transitions})

    def after(self, steps: int, gamble: GambleLike, executor: Executor | None = None) -> ByState:
        """The lower and upper prevision of a gamble on the state after so many steps.

        An `executor` works on the two sides at once, here and in the other questions.
        """
        steps, gamble = natural_number(steps, "the number of steps"), self.domain.gamble(gamble)
        work = partial(lowest_after, Graph(self._rows), steps=steps)
        lower, opposite = in_order(work, [gamble, -gamble], executor)
        upper = [-value for value in opposite]
        claim = {"kind": "after steps", **self.statement(), "steps": steps, "gamble": gamble}
        certificate = Certificate(claim | {"lower": lower, "upper": upper}, {})
        noun = "Probability of " if gamble.is_indicator() else "Expectation of "
        title = [noun, gamble.formula(), " after ", counted(steps, "step")]
        return ByState(self.space, title, lower, upper, certificate)

    def hitting_probability(self, event: EventLike, executor: Executor | None = None) -> ByState:
        """The lower and upper probability of ever being in one of these states, the start included.

        >>> from exact import ProbabilityIntervals
        >>> play = ProbabilityIntervals(["ruin", "goal"], lower=["1/3", "1/2"])
        >>> chain = MarkovChain(["ruin", "play", "goal"], [{"ruin": 1}, play, {"goal": 1}])
        >>> chain.hitting_probability("goal")["play"]
        [1/2, 2/3]
        """
        from exact.chains.hitting import hitting_probability

        target = self.domain.event(event)
        return self._hitting("hitting probability", hitting_probability, target, executor)

    def hitting_time(self, event: EventLike, executor: Executor | None = None) -> ByState:
        """The lower and upper expected number of steps until the chain is in one of these states.

        It is 0 from such a state, and `math.inf` if they may never be reached.
        """
        from exact.chains.hitting import hitting_time

        return self._hitting("hitting time", hitting_time, self.domain.event(event), executor)

    def require_no_loss(self) -> None:
        """Raise `LossError`, with its certificate, if the model of some state incurs loss."""
        for state, model in self.transitions.items():
            with _naming(self.space, state):
                model.require_no_loss()

    def statement(self) -> dict[str, object]:
        """The keys by which a certificate's claim states this chain."""
        return {"model": self._stated}

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Markov chain on ", self.space.formula(), "."])
        most = most_shown()
        count = self.space.size if most is None else max(most // 2, 1)  # each takes several lines
        for state, model in zip(self.space, self._models[:count]):
            yield Paragraph(["From ", self.space.mention(state), ":"])
            yield from model.describe()
        if self.space.size > count:
            yield Paragraph(["And so on, for ", counted(self.space.size, "state"), " in all."])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MarkovChain):
            return NotImplemented
        return self.space == other.space and self._models == other._models

    def __hash__(self) -> int:
        return hash((self.space, *self._models))

    @cached_property
    def _rows(self) -> list[Row]:
        rows = []
        for state, model, places in zip(self.space, self._models, self._positions):
            with _naming(self.space, state):
                rows.append(row_of(model, places))
        return rows

    @cached_property
    def _stated(self) -> dict[str, object]:
        rows = [row.as_data() for row in self._rows]
        return {"kind": "Markov chain", "states": self.space, "transitions": rows}

    def _hitting(
        self,
        kind: str,
        solve: Callable[[Graph, Set[int], int], Side],
        target: Event,
        executor: Executor | None,
    ) -> ByState:
        work = partial(solve, Graph(self._rows), frozenset(target.entries()))
        lower, upper = in_order(work, [LOWER, UPPER], executor)
        claim = {"kind": kind, **self.statement(), "target": target}
        claim |= {"lower": stated(lower.values), "upper": stated(upper.values)}
        certificate = Certificate(claim, {"lower": lower.evidence, "upper": upper.evidence})
        title = [kind.capitalize(), " of ", target.formula()]
        return ByState(self.space, title, lower.values, upper.values, certificate)


def _by_position(space: Space, transitions: Transitions) -> dict[int, Model | GambleLike]:
    """The rows of a mapping or a data frame by their states, or of a list or matrix in order."""
    if hasattr(transitions, "iterrows"):
        items = list(transitions.iterrows())
    elif is_keyed(transitions):
        items = list(keyed_items(transitions))
    elif isinstance(transitions, list | tuple) or is_array(transitions):
        items = list(enumerate(transitions))
        if len(items) > space.size:
            raise InputError(f"there are {len(items)} rows for {space.size} states")
        return dict(items)
    else:
        raise InputError("the transitions map each state to a model of the next state")
    rows = {space.index(state): row for state, row in items}
    if len(rows) < len(items):
        raise InputError("a state has two models of its next state")
    return rows


def _precise(space: Space, masses: GambleLike) -> Model:
    """On the states that have mass, so that a long chain with short rows stays small."""
    support = dict(space.mass_function(masses).nonzero_items())
    return Precise(Space(list(support)), list(support.values()))


@contextmanager
def _naming(space: Space, state: Hashable) -> Iterator[None]:
    try:
        yield
    except (InputError, LossError) as error:
        raise error.at(f"from the state {space.quoted(state)}") from None
