"""Joint models of several variables, from models of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from math import prod
from operator import mul
from typing import Any, TypeVar

from exact.core.assessments import Assessment
from exact.core.display import Block, Paragraph
from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import ProductSpace, require_few_numbers
from exact.core.spaces import Space
from exact.models import Definition, Engine, Model, Query, Route
from exact.models.maps import values_of
from exact.previsions.credal_sets import CredalSet, Hull
from exact.previsions.images import Shortcut
from exact.previsions.inference import Inference
from exact.previsions.linear import Linear
from exact.previsions.lower_previsions import LowerPrevision
from exact.previsions.sequences import LazySequence
from polyhedra.numbers import excerpt
from polyhedra.progress import progress

T = TypeVar("T")
G = TypeVar("G", bound=Gamble)

Marginal = LowerPrevision | CredalSet
Conditionals = Model | Mapping[Any, Model] | Callable[[Any], Model]
"""A variable's model for each past, or one for all."""

FEW_NUMBERS = 1_000
"""A strong product whose vertices hold more is solved without listing them."""


def unknown_dependence(
    marginals: Mapping[str, Model] | None = None, /, **named: Model
) -> LowerPrevision:
    """The joint model that assumes the marginals and nothing else.

    >>> from exact import Precise
    >>> coin = Precise(Space(["H", "T"]), ["1/2", "1/2"])
    >>> both = unknown_dependence(first=coin, second=coin)
    >>> both.interval(both.space.where(first="H", second="H"))
    [0, 1/2]
    """
    space, models = _marginals(marginals, named)
    require_few_numbers(space.size * sum(len(model.assessments) for model in models.values()))
    lifted = (
        Assessment(
            space.extend(a.gamble, name),
            None if a.given is None else space.event(space.extend(a.given, name)),
            a.lower,
            a.upper,
            a.name,
        )
        for name, model in models.items()
        for a in model.assessments
    )
    return LowerPrevision(space, lifted)


def independent_natural_extension(
    marginals: Mapping[str, Model] | None = None, /, **named: Model
) -> LowerPrevision:
    """The joint model in which each marginal's assessments hold given every value of all the
    other variables (de Cooman, Miranda and Zaffalon, Independent natural extension).

    >>> from exact import ProbabilityIntervals
    >>> coin = ProbabilityIntervals(Space(["H", "T"]), {"H": "2/5"}, {"H": "1/2"})
    >>> both = independent_natural_extension(first=coin, second=coin)
    >>> both.interval({("H", "H"): 1, ("T", "T"): 1})
    [5/11, 5/9]
    """
    space, models = _marginals(marginals, named)
    count = sum(space.size // m.space.size * len(m.assessments) for m in models.values())
    require_few_numbers(count * space.size)
    assessments: list[Assessment] = []
    stride = space.size
    for model in models.values():
        block, stride = stride, stride // model.space.size
        for first in range(0, space.size, block):
            for start in range(first, first + stride):
                assessments += _placed(model, space, range(start, first + block, stride))
    return LowerPrevision(space, assessments)


def strong_product(marginals: Mapping[str, Model] | None = None, /, **named: Model) -> CredalSet:
    """The convex hull of the products of members of the marginal credal sets (Couso, Moral and
    Walley, A survey of concepts of independence for imprecise probabilities).

    >>> from exact import ProbabilityIntervals
    >>> coin = ProbabilityIntervals(Space(["H", "T"]), {"H": "2/5"}, {"H": "1/2"})
    >>> strong_product(first=coin, second=coin).interval({("H", "H"): 1, ("T", "T"): 1})
    [1/2, 13/25]
    """
    space, models = _marginals(marginals, named)
    return StrongProduct(space, [model.credal_set() for model in models.values()])


def marginal_extension(
    variables: Mapping[str, Conditionals] | None = None, /, **named: Conditionals
) -> LowerPrevision:
    """The joint model of a first variable and of later ones, each given those before it (Walley,
    Statistical Reasoning with Imprecise Probabilities).

    A later variable has a mapping or function from the past to a model. The past is the first
    variable's value, or from the third variable on, the tuple of all earlier values.

    >>> from exact import LinearVacuous, Precise, Vacuous
    >>> sky, grass = Space(["sun", "rain"]), Space(["dry", "wet"])
    >>> day = marginal_extension(
    ...     sky=LinearVacuous(sky, ["1/2", "1/2"], "1/5"),
    ...     grass={"sun": Precise(grass, ["9/10", "1/10"]), "rain": Vacuous(grass, "wet")},
    ... )
    >>> day.interval(day.space.where(grass="wet"))
    [23/50, 16/25]
    """
    (name, first), *later = _named(variables, named).items()
    stages = [[_marginal(first, name)]]
    spaces = {name: stages[0][0].space}
    past = spaces[name]
    for name, conditionals in later:
        stages.append(_conditionals(conditionals, past, name))
        spaces[name] = stages[-1][0].space
        past = ProductSpace(spaces)
        past.require_listable()
    return MarginalExtension(ProductSpace(spaces), stages)


class MarginalExtension(LowerPrevision):
    """An unconditional query is answered backwards, one variable at a time."""

    def __init__(self, space: ProductSpace, stages: Sequence[Sequence[Marginal]]) -> None:
        assessments: list[Assessment] = []
        for stage in stages:
            block = space.size // len(stage)
            for number, model in enumerate(stage):
                model.require_no_loss()
                width = block // model.space.size
                starts = range(number * block, (number + 1) * block, width)
                assessments += _placed(model, space, starts, width)
        super().__init__(space, assessments)
        self.stages = stages

    def definition(self) -> Definition:
        return Definition("marginal-extension", {"space": self.space, "stages": self.stages})

    @cached_property
    def engine(self) -> Engine:
        return Shortcut(partial(_backwards, self.stages), lambda: self.explicit)

    @cached_property
    def explicit(self) -> Linear:
        # Parts that avoid loss, each given its own cell of a partition, avoid it together.
        return Linear(self.space, Inference(self.space, self.items), are_consistent=True)


def _backwards(stages: Sequence[Sequence[Marginal]], gamble: Gamble) -> Fraction:
    values = list(gamble)
    for stage in reversed(stages):
        size = stage[0].space.size
        values = [m.lower(values[k * size : (k + 1) * size]) for k, m in enumerate(stage)]
    return values[0]


class StrongProduct(Hull):
    """Its vertices are the products of the factors' vertices; they are listed only if need be."""

    def __init__(self, space: ProductSpace, factors: Sequence[CredalSet]) -> None:
        space.require_listable()
        self.space = space
        self.factors = dict(zip(space.variables, factors))

    def definition(self) -> Definition:
        factors = tuple(self.factors.values())
        return Definition("strong-product", {"space": self.space, "factors": factors})

    @cached_property
    def engine(self) -> Engine:
        return _ProductEngine(self.factors, lambda: self.explicit)

    @cached_property
    def points(self) -> Sequence[MassFunction]:  # type: ignore[override]
        """The products of one vertex from each factor."""
        vertices = [factor.vertices() for factor in self.factors.values()]
        require_few_numbers(self.space.size * prod(map(len, vertices)))
        products: list[Sequence[int]] = [(1,)]
        for factor in vertices:
            rows = [vertex.numerators for vertex in factor]
            products = [
                [x * y for x in left for y in row]
                for left in progress(products, "vertices", len(products))
                for row in rows
            ]
        return tuple(MassFunction(self.space, tuple(row), sum(row)) for row in products)

    def vertices(self, engine: str = "auto", memory: int | None = None) -> Sequence[MassFunction]:
        return LazySequence(self.points.__getitem__, range(len(self.points)))

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Strong product on ", self.space.formula()])
        for name, factor in self.factors.items():
            yield Paragraph([name, ":"])
            yield from factor.describe()


class _ProductEngine(Shortcut):
    """A large product answers as a network without arrows, whose certificates state the
    independence and the factors. A small one lists its vertices, as a worked solution does."""

    def __init__(self, factors: Mapping[str, CredalSet], listed: Callable[[], Engine]) -> None:
        super().__init__(partial(_least_product, list(factors.values())), listed)
        self._factors = factors

    def route(self, query: Query) -> Route:
        return Route(self._network or self.source, query.given, query.rule)

    def resolve(self, query: Query) -> Route:
        """Decisions and images need the polytope, which only the list has."""
        return self.source.resolve(query)

    @cached_property
    def _network(self) -> Engine | None:
        factors = self._factors.values()
        if prod(x.space.size * len(x.vertices()) for x in factors) <= FEW_NUMBERS:
            return None
        from exact.networks import CredalNetwork

        return CredalNetwork(self._factors, independence="strong").engine


def _least_product(factors: Sequence[CredalSet], gamble: Gamble) -> Fraction:
    """Average out each variable but the last at each of its vertices, and ask the last."""
    *others, last = factors
    vertices = [list(factor.vertices()) for factor in others]
    require_few_numbers(last.space.size * prod(map(len, vertices)))
    averages = reduce(_averaged, vertices, {(gamble.numerators, gamble.denominator): None})
    return min(last.lower_each(Gamble(last.space, *x) for x in averages))


Averages = dict[tuple[tuple[int, ...], int], None]


def _averaged(gambles: Averages, vertices: Sequence[MassFunction]) -> Averages:
    """The distinct expectations over the first variable, as numerators and a denominator."""
    averages: Averages = {}
    for levels, denominator in progress(gambles, "vertices", len(gambles)):
        width = len(levels) // vertices[0].space.size
        columns = [levels[k::width] for k in range(width)]
        for vertex in vertices:
            masses = vertex.numerators
            average = tuple([sum(map(mul, masses, column)) for column in columns])
            averages[average, denominator * vertex.denominator] = None
    return averages


def _placed(model: Marginal, space: Space, starts: range, width: int = 1) -> Iterator[Assessment]:
    """A model's assessments, given that the joint outcome is in one of the runs that begin at
    `starts`. Those runs stand for the model's outcomes."""
    ends = [end for start in starts for end in (start, start + width)] + [space.size]
    kept = [k for k, (before, end) in enumerate(zip([0, *ends], ends)) if end > before]
    runs = tuple(ends[k] for k in kept)

    def place(gamble: G) -> G:
        levels = [level for value in gamble.numerators for level in (0, value)] + [0]
        return type(gamble)(space, tuple(levels[k] for k in kept), gamble.denominator, runs)

    everything = model.space.everything()
    for a in model.assessments:
        given = place(everything if a.given is None else a.given)
        yield Assessment(
            place(a.gamble), None if given.is_certain() else given, a.lower, a.upper, a.name
        )


def _named(variables: Mapping[str, T] | None, named: Mapping[str, T]) -> dict[str, T]:
    if not isinstance(variables, Mapping | None) or not (variables or named):
        raise InputError("name each variable, as in first=model, second=model")
    twice = named.keys() & (variables or {}).keys()
    if twice:
        raise InputError(f"the variable {excerpt(min(twice))} is given twice")
    return {**(variables or {}), **named}


def _marginals(
    marginals: Mapping[str, Model] | None, named: Mapping[str, Model]
) -> tuple[ProductSpace, dict[str, Marginal]]:
    models = {name: _marginal(model, name) for name, model in _named(marginals, named).items()}
    space = ProductSpace({name: model.space for name, model in models.items()})
    if len(space.variables) < len(models):
        raise InputError("two variables have the same name")
    space.require_listable()
    return space, models


def _marginal(model: object, name: str) -> Marginal:
    if isinstance(model, Marginal):
        model.require_no_loss()
        return model
    if not isinstance(model, Model) or not model.has_credal_set:
        raise InputError(f"the variable {excerpt(name)} needs a model, such as a CredalSet")
    return model.credal_set()


def _conditionals(conditionals: Conditionals, past: Space, name: str) -> list[Marginal]:
    if isinstance(conditionals, Model):
        return [_marginal(conditionals, name)] * past.size
    if not isinstance(conditionals, Mapping) and not callable(conditionals):
        raise InputError(f"the variable {excerpt(name)} needs a model for each past")
    models = [_marginal(model, name) for model in values_of(conditionals, past)]
    if any(model.space != models[0].space for model in models):
        raise InputError(f"the models of {excerpt(name)} are not all on one space")
    return models
