"""Where each option is optimal, as parameters move in the bounds or in the payoffs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from exact.core.assessments import LOWER
from exact.core.errors import InputError, Undecided
from exact.core.inputs import EventLike
from exact.decisions.criteria import E_ADMISSIBILITY, MAXIMALITY, Criterion, Score
from exact.decisions.decision import Options, keyed_options, naming_option
from exact.models import NATURAL, Model, Query
from exact.parametric import pieces
from exact.parametric.algebra import Polynomial, sign_at
from exact.parametric.answers import Region
from exact.parametric.cells.cell import Cell
from exact.parametric.derivations import Derivation, prevision, region_of
from exact.parametric.domains import extended
from exact.parametric.formulas import Condition, Quotient
from exact.parametric.inequalities import intersection
from exact.parametric.linear import Affine, Projection
from exact.parametric.models import ParametricPrevision
from exact.parametric.parameters import Parameter, Quantity, merged
from exact.parametric.piecewise import condition_of
from exact.parametric.problems import Variables, limited, solved
from exact.parametric.programs import Row
from exact.parametric.witnesses import Constraint, Problem
from exact.polynomials.algebraic import to_fmpq
from polyhedra.numbers import NumberLike, excerpt
from polyhedra.progress import progress
from polyhedra.time_limits import check_time

if TYPE_CHECKING:
    from sympy import Basic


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
        found = _conditions(choice, criterion)
        regions = [Region(variables, x) for x in progress(found, "options", len(gambles))]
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

    def regret(self, option: int) -> Problem:
        """The problem whose minimum is zero where a member makes an option the best."""
        nothing = self.problem.weights.times(0)
        return replace(self.problem, objective=nothing, rivals=self.leads_over(option))

    def tests(self, option: int, criterion: Criterion) -> list[Problem]:
        """The problems whose minima are all at most zero just where the option is optimal."""
        if criterion.name == E_ADMISSIBILITY or len(self.options) == 1:
            return [self.regret(option)]
        return list(map(self.lower, self.leads_over(option)))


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


def _conditions(choice: Choice, criterion: Criterion) -> Iterator[Condition]:
    """Where each option is optimal."""
    box = choice.problem.box
    members = Projection.of(choice.lower(choice.problem.weights.times(0)))
    if members and not criterion.scores() and all(Affine.of(x, box) for x in choice.options):
        return (_by_projection(choice, members, k, criterion) for k in range(len(choice.options)))
    return _on_a_line(choice, criterion) if box.size == 1 else _in_a_box(choice, criterion)


def _by_projection(
    choice: Choice, members: Projection, option: int, criterion: Criterion
) -> Condition:
    """In a linear problem, an option is E-admissible where one member gives no other a lead over
    it, and maximal where for each other option some member does not."""
    margins = [lead.times(-1) for lead in choice.leads_over(option)]
    if criterion.name == E_ADMISSIBILITY or not margins:
        return members.with_gains(margins).region
    regions = []
    for margin in margins:
        unbeaten = members.with_gains([margin])
        if not unbeaten.has_value:
            return unbeaten.region
        regions.append(unbeaten.region)
    return intersection(members.box, regions)


def _on_a_line(choice: Choice, criterion: Criterion) -> Iterator[Condition]:
    """In a sole parameter, formulas are compared piece by piece."""
    box = choice.problem.box
    if scores := criterion.scores():
        bounds = [
            {
                sign: pieces.scaled(_pieces(choice.lower(x.times(sign))), sign)
                for sign in criterion.signs()
            }
            for x in choice.options
        ]
        bar = reduce(pieces.highest, (_blend(sides, scores[1]) for sides in bounds))
        for sides in bounds:
            shortfall = pieces.added(bar, pieces.scaled(_blend(sides, scores[0]), -1))
            yield condition_of(box, pieces.where_not_positive(shortfall))
        return
    for option in range(len(choice.options)):
        region = pieces.segments(sorted(set(box.ends[0])))
        for test in choice.tests(option, criterion):
            if region:
                region = pieces.intersection(region, pieces.where_not_positive(_pieces(test)))
        yield condition_of(box, region)


def _pieces(problem: Problem) -> pieces.Pieces:
    solution = solved(problem)
    if not solution.is_complete:
        check_time()
        raise Undecided("a prevision was not settled at every value in the time allowed")
    return solution.pieces()


def _blend(bounds: dict[int, pieces.Pieces], score: Score) -> pieces.Pieces:
    return reduce(pieces.added, (pieces.scaled(bounds[sign], x) for sign, x in score.items()))


def _in_a_box(choice: Choice, criterion: Criterion) -> Iterator[Condition]:
    """In several parameters, each option's verdict is a task for the cells."""
    for option in range(len(choice.options)):
        task: Callable[[Cell], bool]
        if scores := criterion.scores():
            task = partial(_has_best_score, choice, option, *scores)
        else:
            task = partial(_passes, choice.tests(option, criterion))
        yield region_of(Derivation.of_truth(choice.problem.box, task))


def _passes(tests: Sequence[Problem], cell: Cell) -> bool:
    """Whether no minimum is positive. One that is at the sample is enough to look at."""
    values = [prevision(test.witnesses(cell)) for test in tests]
    failed = [
        x for x, value in zip(tests, values) if not value or sign_at(value[0], cell.sample) > 0
    ]
    for test in failed[:1] or tests:
        value = prevision(test.settle(cell))
        if value is None or not _is_at_most_zero(value[0], cell):
            return False
    return True


def _has_best_score(choice: Choice, option: int, own: Score, rival: Score, cell: Cell) -> bool:
    """Whether the option's own score reaches each option's score as a rival."""
    mine = _score(choice, option, own, cell)
    for other in range(len(choice.options)):
        theirs = mine and _score(choice, other, rival, cell)
        if mine is None or theirs is None:
            return False
        lead = theirs.numerator * mine.denominator - mine.numerator * theirs.denominator
        if not _is_at_most_zero(lead, cell):
            return False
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


def _is_at_most_zero(polynomial: Polynomial, cell: Cell) -> bool:
    """Whether that is so at the sample, and then on the whole cell."""
    if sign_at(polynomial, cell.sample) > 0:
        cell.require(positive=[polynomial])
        return False
    cell.require([-polynomial])
    return True
