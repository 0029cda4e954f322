"""Where each option is optimal, as parameters move in the bounds or in the payoffs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.assessments import LOWER
from exact.core.errors import InputError
from exact.core.inputs import EventLike
from exact.decisions.criteria import E_ADMISSIBILITY, MAXIMALITY, Criterion, Score
from exact.decisions.decision import Options, keyed_options, naming_option
from exact.models import NATURAL, Model, Query
from exact.parametric import pieces
from exact.parametric.algebra import sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.derivations import prevision
from exact.parametric.domains import extended
from exact.parametric.formulas import Condition, Quotient
from exact.parametric.linear import Affine, Projection
from exact.parametric.models import ParametricPrevision
from exact.parametric.parameters import Parameter, Quantity, merged
from exact.parametric.piecewise import condition_of
from exact.parametric.problems import Variables, limited, solved_each
from exact.parametric.programs import Row
from exact.parametric.regions import Region, where_not_positive
from exact.parametric.witnesses import Constraint, Problem
from exact.polynomials.algebraic import to_fmpq
from polyhedra.numbers import NumberLike, excerpt
from polyhedra.progress import progress
from polyhedra.time_limits import share_of_time

if TYPE_CHECKING:
    from sympy import Basic

SHARE_FOR_OPTION = 0.8
"""Under a time limit, one hard option leaves the rest of the time to the later ones."""

Bounds: TypeAlias = dict[int, pieces.Pieces]
"""An option's lower or upper prevision, or both, by their signs."""


def where_optimal(
    model: Model,
    options: Options,
    criterion: str = MAXIMALITY,
    given: EventLike | None = None,
    rule: str | None = None,
    pessimism: NumberLike | None = None,
) -> dict[Hashable, Basic]:
    """For each option's position or key, where it is optimal: a SymPy set of values for a sole
    parameter, and a SymPy condition on several.

    The parameters are in the model's bounds, the options' payoffs or both. The other arguments are
    those of `optimal`.

    >>> from exact import LowerPrevision, P, Parameter, Space
    >>> rain, sun = Space(["rain", "sun"]).singletons()
    >>> model = LowerPrevision(rain.space, [P(rain).between("1/4", "1/2")])
    >>> premium = Parameter("premium", between=(0, 10))
    >>> where_optimal(model, {"insure": -premium, "risk it": -8 * rain})
    {'insure': Interval(0, 4), 'risk it': Interval(2, 10)}
    """
    regions = optimal_regions(model, options, Criterion.named(criterion, pessimism), given, rule)
    return {key: region.expression for key, region in regions.items()}


def optimal_regions(
    model: Model,
    options: Options,
    criterion: Criterion,
    given: EventLike | None,
    rule: str | None,
    *declared: Parameter,
) -> dict[Hashable, Region]:
    """The same as regions. Parameters are `declared` in case nothing depends on them."""
    if not isinstance(model, Model):
        raise InputError(f"expected a model of uncertainty, but got {excerpt(model)}")
    plain = model.blank if isinstance(model, ParametricPrevision) else model
    own = model.parameters if isinstance(model, ParametricPrevision) else ()
    keyed, gambles = keyed_options(options, model.space), []
    for key, option in keyed.items():
        with naming_option(key):
            gambles.append(Quantity.of(extended(plain.domain, own).query(LOWER, option).gamble))
    parameters = merged(own, declared, *(gamble.parameters for gamble in gambles))
    if not parameters:
        raise InputError("there is no parameter here: make one with Parameter('eps', (0, 1))")
    variables = Variables(parameters)
    with limited(variables.box):
        choice = _choice(model, variables, gambles, given, rule)
        regions = list(progress(_regions(variables, choice, criterion), "options", len(gambles)))
    if all(region.is_empty for region in regions) and isinstance(model, ParametricPrevision):
        model.engine.refuse(plain.domain.condition(given))
    return dict(zip(keyed, regions))


class Choice(NamedTuple):
    """Options on the states of a `problem`, whose own objective does not matter."""

    problem: Problem
    options: Sequence[Row]

    def lower(self, gamble: Row) -> Problem:
        """The problem whose minimum is a lower prevision."""
        return self.problem.with_objective(gamble)

    def leads_over(self, option: int) -> list[Row]:
        """What each other option gains over this one."""
        loss = self.options[option].times(-1)
        return [rival.plus(loss) for k, rival in enumerate(self.options) if k != option]

    def tests(self, option: int, criterion: Criterion) -> list[Problem]:
        """The problems whose minima are all at most zero just where the option is optimal."""
        leads = self.leads_over(option)
        if criterion.name == E_ADMISSIBILITY or not leads:
            return [replace(self.problem, objective=self.problem.weights.times(0), rivals=leads)]
        return list(map(self.lower, leads))


def _choice(
    model: Model,
    variables: Variables,
    gambles: Sequence[Quantity],
    given: EventLike | None,
    rule: str | None,
) -> Choice:
    plain = model.blank if isinstance(model, ParametricPrevision) else model
    parts = [part for gamble in gambles for part in gamble.parts.values()]
    queries = [plain.domain.query(LOWER, part, given, rule) for part in plain.domain.align(parts)]
    aligned = iter(queries)
    gambles = [gamble.mapped(lambda _: next(aligned).gamble) for gamble in gambles]
    if isinstance(model, ParametricPrevision):
        problem = model.engine.problem(variables, gambles[0], queries[0].given, queries[0].rule)
        lift = model.engine.states(queries[0].given).lift
        return Choice(problem, [variables.row(gamble, lift) for gamble in gambles])
    return _under_fixed_model(model, variables, gambles, queries[0])


def _under_fixed_model(
    model: Model, variables: Variables, gambles: Sequence[Quantity], query: Query
) -> Choice:
    route = model.engine.resolve(query)
    polytope = route.engine.polytope(route.query(query))
    if polytope is None:
        if not model.has_credal_set:
            raise InputError(
                "payoffs with a parameter need a model whose credal set is a polytope of mass"
                " functions"
            )
        conditioned = model if query.given is None else model.condition(query.given, query.rule)
        return _choice(conditioned.credal_set(), variables, gambles, None, NATURAL)
    model.require_no_loss()
    model.engine.value(query)  # raises if the rule is undefined here
    weights, *gains = (
        variables.combination([(variables.box.one, x)]) for x in (polytope.weights, *polytope.gains)
    )
    everywhere = frozenset(range(polytope.states.size))
    constraints = [Constraint(gain, everywhere, False) for gain in gains]
    options = [variables.row(gamble, lambda x: polytope.lift(route.pull(x))) for gamble in gambles]
    # The polytope has only the gains that the rule may use, so Bayes' rule applies to its members.
    return Choice(
        Problem(variables.box, constraints, options[0], weights, is_regular=True), options
    )


def _regions(variables: Variables, choice: Choice, criterion: Criterion) -> Iterable[Region]:
    """Where each option is optimal."""
    box, options = variables.box, range(len(choice.options))
    if scores := criterion.scores():
        bounds = _bounds_on_a_line(choice, criterion.signs()) if box.size == 1 else None
        if bounds:
            return (Region(variables, condition_of(box, x)) for x in _best_pieces(bounds, *scores))
    else:
        members = Projection.of(choice.lower(choice.problem.weights.times(0)))
        if members and all(Affine.of(x, box) for x in choice.options):
            conditions = (_by_projection(choice, members, k, criterion) for k in options)
            return (Region.common_to(variables, each) for each in conditions)
    return (_by_cells(variables, choice, k, criterion) for k in options)


def _by_projection(
    choice: Choice, members: Projection, option: int, criterion: Criterion
) -> Iterator[Condition]:
    """In a linear problem, an option is E-admissible where one member gives no other a lead over
    it, and maximal where for each other option some member does not."""
    margins = [lead.times(-1) for lead in choice.leads_over(option)]
    is_joint = criterion.name == E_ADMISSIBILITY or not margins
    groups = [margins] if is_joint else [[margin] for margin in margins]
    return (members.with_gains(group).region for group in groups)


def _bounds_on_a_line(choice: Choice, signs: Sequence[int]) -> list[Bounds] | None:
    """The bounds of each option in a sole parameter, unless some are not settled."""
    found = solved_each(choice.problem, (x.times(s) for x in choice.options for s in signs))
    solutions = [{sign: next(found) for sign in signs} for _ in choice.options]
    if not all(x.is_complete for each in solutions for x in each.values()):
        return None
    return [{s: pieces.scaled(x.pieces(), s) for s, x in each.items()} for each in solutions]


def _best_pieces(bounds: Sequence[Bounds], own: Score, rival: Score) -> Iterator[pieces.Segments]:
    """Where each option's own score reaches the highest score of a rival."""
    bar = reduce(pieces.highest, (_blend(sides, rival) for sides in bounds))
    for sides in bounds:
        yield pieces.where_not_positive(pieces.added(bar, pieces.scaled(_blend(sides, own), -1)))


def _blend(bounds: Bounds, score: Score) -> pieces.Pieces:
    return reduce(pieces.added, (pieces.scaled(bounds[sign], x) for sign, x in score.items()))


def _by_cells(variables: Variables, choice: Choice, option: int, criterion: Criterion) -> Region:
    with share_of_time(SHARE_FOR_OPTION):
        if scores := criterion.scores():
            return Region.of_truth(variables, partial(_has_best_score, choice, option, *scores))
        return where_not_positive(variables, [[x] for x in choice.tests(option, criterion)])


def _has_best_score(choice: Choice, option: int, own: Score, rival: Score, cell: Cell) -> bool:
    """Whether the option's own score reaches each option's score as a rival."""
    mine = _score(choice, option, own, cell)
    for other in range(len(choice.options)):
        theirs = mine and _score(choice, other, rival, cell)
        if mine is None or theirs is None:
            return False
        lead = theirs.numerator * mine.denominator - mine.numerator * theirs.denominator
        if sign_at(lead, cell.sample) > 0:
            cell.require(positive=[lead])
            return False
        cell.require([-lead])
    return True


def _score(choice: Choice, option: int, score: Score, cell: Cell) -> Quotient | None:
    """A blend of an option's bounds, with a denominator that is positive on the cell."""
    top, bottom = cell.box.zero, cell.box.one
    for sign, weight in score.items():
        value = prevision(choice.lower(choice.options[option].times(sign)).settle(cell))
        if value is None:
            return None
        top, bottom = top * value[1] + to_fmpq(sign * weight) * value[0] * bottom, bottom * value[1]
    return Quotient(top, bottom)
