"""From set functions to models, and from models to simpler ones that are less precise."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from exact.capacities.beliefs import BeliefFunction
from exact.capacities.forms.choquet import ChoquetForm, event_bounds
from exact.capacities.intervals import LinearVacuous
from exact.capacities.rules import conditional_lower_probability, ordinary
from exact.capacities.standard import StandardModel
from exact.core.assessments import Bound
from exact.core.display import Block, plain
from exact.core.errors import ExactError, InputError, LimitError
from exact.core.gambles import Event, MassFunction
from exact.core.set_functions import SetFunction
from exact.core.subsets import subset_sums
from exact.models import Definition, Model
from exact.previsions.lower_previsions import LowerPrevision
from polyhedra.bitsets import members
from polyhedra.linear import LinearProgram, Optimal

MAX_APPROXIMATED_OUTCOMES = 12


class TwoMonotone(StandardModel):
    """A 2-monotone lower probability on all events. Its natural extension is the Choquet
    integral (Walley, Coherent lower (and upper) probabilities).

    >>> from exact import Space
    >>> squared = SetFunction.from_values(Space(["a", "b", "c"]), lambda A: (A.total() / 3) ** 2)
    >>> TwoMonotone(squared).lower([3, 1, 0])
    Fraction(2, 3)
    """

    name = "2-monotone lower probability"

    def __init__(self, lower: SetFunction) -> None:
        _require_normalised(lower)
        verdict = lower.is_monotone(2)
        if not verdict:
            raise InputError(
                f"{plain(verdict.reason)} Its natural extension is `from_lower_probability`."
            )
        self.space = lower.space
        self._lower = lower
        self.form = ChoquetForm(lower)

    def definition(self) -> Definition:
        return Definition("lower-probability", {"lower": self._lower})

    def lower_probability(self) -> SetFunction:
        return self._lower

    def describe(self) -> Iterable[Block]:
        yield from super().describe()
        yield from self._lower.describe()

    def updated(self, given: Event, rule: str) -> StandardModel:
        return TwoMonotone(conditional_lower_probability(self._lower, given, rule))

    def _parameters(self) -> Hashable:
        return self._lower


def from_lower_probability(lower: SetFunction) -> LowerPrevision:
    """The model that takes a set function's values as lower bounds.

    It answers by the Choquet integral if they are 2-monotone, and otherwise by linear programs.

    >>> from exact import Space
    >>> lower = SetFunction(Space(["a", "b", "c"]), [0, 0, 0, 3, 0, 0, 3, 5], 5)
    >>> lower.choquet([0, 1, 0]), from_lower_probability(lower).lower([0, 1, 0])
    (Fraction(0, 1), Fraction(1, 5))
    """
    _require_normalised(lower)
    try:
        return TwoMonotone(lower)
    except InputError:
        return LowerPrevision(lower.space, map(Bound.assessment, event_bounds(lower)))


def outer_linear_vacuous(model: Model) -> LinearVacuous:
    """The most precise linear-vacuous model that says no more than this one: it keeps the lower
    probabilities of the outcomes. Its `masses` and `1 - epsilon` are the model's precise part.

    >>> from exact import PariMutuel, Space
    >>> outer_linear_vacuous(PariMutuel(Space(["a", "b", "c"]), ["1/3"] * 3, "1/5")).epsilon
    Fraction(2, 5)
    """
    space = ordinary(model).space
    lows = space.gamble(model.lower_each(space.singletons()))
    masses = MassFunction.proportional_to(space.everything() if lows.is_zero() else lows)
    return LinearVacuous(space, masses, 1 - lows.total())


def outer_belief_function(model: Model) -> BeliefFunction:
    """A belief function that says no more than the model, and loses the least lower probability
    in total over all events (Montes, Miranda and Vicig, Outer approximating coherent lower
    probabilities with belief functions). Of several that tie, always the same one is returned.

    >>> from exact import ProbabilityIntervals, Space
    >>> model = ProbabilityIntervals(Space(["a", "b", "c"]), upper="1/2")
    >>> outer = outer_belief_function(model)
    >>> bool(model.credal_set().issubset(outer)), len(outer.masses) > 1
    (True, True)
    """
    lower, space = ordinary(model).lower_probability(), model.space
    if lower.is_completely_monotone():
        return BeliefFunction(space, lower.mobius())
    if space.size > MAX_APPROXIMATED_OUTCOMES:
        raise LimitError(
            f"an outer belief function is computed for at most {MAX_APPROXIMATED_OUTCOMES} outcomes"
        )
    table = list(lower.values())
    events = [mask for mask, value in enumerate(table) if value]
    column = {mask: place for place, mask in enumerate(events)}  # no other event can be focal
    rows = [
        {column[part]: -1 for part in subset_sums([1 << i for i in members(mask)]) if table[part]}
        for mask in events
    ]
    program = LinearProgram(
        rows, [-table[mask] for mask in events], len(events), equalities=[len(events) - 1]
    )
    # A mass counts once for each event that contains its focal set.
    best = program.minimise([-(2 ** (space.size - mask.bit_count())) for mask in events])
    if not isinstance(best, Optimal):
        raise ExactError("the vacuous belief function is feasible, yet no optimum was found")
    weights = {frozenset(members(events[k])): x for k, x in best.point.entries.items()}
    return BeliefFunction.proportional_to(space, weights)


def _require_normalised(lower: SetFunction) -> None:
    if not isinstance(lower, SetFunction):
        raise InputError("expected a SetFunction")
    if lower([]) != 0 or lower(lower.space.everything()) != 1:
        raise InputError("a lower probability is 0 on the empty event and 1 on the whole space")
