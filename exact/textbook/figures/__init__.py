"""Figures: which kinds a model has, and the one function that draws them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Inline
from exact.core.errors import InputError, LimitError, unknown
from exact.core.inputs import EventLike, GambleLike
from exact.exchangeability.draws import Draws
from exact.extended.cores import Core
from exact.extended.models import ExtendedModel
from exact.extended.trajectories import Trajectory
from exact.models import RULES, Model
from exact.models.model import rereadable
from exact.polynomials.polynomial import Polynomial
from exact.textbook import wording
from exact.textbook.figures import bars, cones, curves, graphs, simplices
from exact.textbook.figures.figure import Figure
from exact.textbook.figures.scenes import STYLES, Scene

if TYPE_CHECKING:
    from exact.exchangeability.models import Assessed
    from exact.networks import CredalNetwork
    from exact.parametric.models import ParametricPrevision

__all__ = ["KINDS", "Figure", "kinds_of", "plot"]

Drawable: TypeAlias = Model | Core | Polynomial | Trajectory[ExtendedModel]

KINDS = {
    "triangle": ["given"],
    "tetrahedron": ["given"],
    "intervals": ["given"],
    "cone": ["given"],
    "dilation": ["gamble", "given", "partition"],
    "bernstein": ["gamble", "sizes"],
    "length": ["gamble", "given", "sizes"],
    "discovery": [],
    "parameter": ["gamble", "given"],
    "network": ["given"],
}
"""Each kind with the options that it takes. To ignore another would draw another question."""

TOGETHER = {
    "triangle": simplices.triangle,
    "tetrahedron": simplices.tetrahedron,
    "intervals": bars.intervals,
}
SIMPLICES = {3: "triangle", 4: "tetrahedron"}
SEQUENCES = (
    "exchangeable",
    "exchangeable marginal",
    "posterior",
    "independent draws",
    "dirichlet mixture",
    "imprecise dirichlet",
)


class Request(NamedTuple):
    """The options of `plot`."""

    gamble: GambleLike | None
    given: EventLike | None
    partition: Iterable[EventLike] | None
    sizes: Iterable[int] | None
    rule: str | None


def plot(
    models: Drawable | Sequence[Drawable] | Mapping[str, Drawable],
    kind: str | None = None,
    *,
    gamble: GambleLike | None = None,
    given: EventLike | None = None,
    partition: Iterable[EventLike] | None = None,
    rule: str | None = None,
    sizes: Iterable[int] | None = None,
    colour: bool = True,
) -> Figure:
    """Draw a model, a polynomial or a trajectory; or a list or mapping of models together.

    `given` adds the model after conditioning, by the model's own `rule` unless another is named.
    The kinds `"length"` and `"parameter"` draw the bounds of a `gamble`, and `"dilation"` its
    bounds given each event of a `partition`. `sizes` are the lengths or Bernstein degrees to show.

    >>> from exact import LowerPrevision, P, Space
    >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
    >>> plot(LowerPrevision(win.space, [P(win) >= "2/5"]), given=~draw)
    Figure: triangle
    """
    named = _named(models)
    first = named[0][1]
    if not isinstance(rule, str | None):
        raise unknown("rule", rule, RULES)
    if not isinstance(colour, bool):
        raise InputError("colour is True or False")
    if kind is None and partition is not None:
        kind = "dilation"
    kind = _chosen(kind, [model for _, model in named])
    request = Request(rereadable(gamble), rereadable(given), partition, sizes, rule)
    taken = ["sizes"] if isinstance(first, Polynomial) else KINDS[kind]
    for option in "gamble", "given", "partition", "sizes":
        if getattr(request, option) is not None and option not in taken:
            raise InputError(f"the figure {kind!r} of this model has no use for {option!r}")
    if isinstance(first, Model):
        first.domain.rule(rule)  # which refuses an unknown one
    return Figure(kind, _scene(kind, named, request), colour)


def kinds_of(model: object) -> list[str]:
    """The figures that can be drawn, the default first."""
    match model:
        case Trajectory():
            return ["discovery"]
        case Polynomial():
            return ["bernstein"] if model.space.size == 2 else []
        case Core():
            return ["intervals"]
        case Model():
            return _kinds_of_model(model)
    return []


def _kinds_of_model(model: Model) -> list[str]:
    kind, size = model.definition().kind, model.space.size
    if kind == "parametric":
        return ["parameter"]
    kinds = ["intervals", "dilation"]
    if kind in SEQUENCES:
        kinds = ["length", *kinds] if kind == "exchangeable" else kinds
        return [*kinds, "bernstein"] if size == 2 else kinds
    if model.has_credal_set and size == 2:
        kinds.insert(0 if cones.is_set_of_gambles(model) else 1, "cone")
    elif model.has_credal_set and size in SIMPLICES:
        kinds.insert(0, SIMPLICES[size])
    return ["network", *kinds] if kind == "credal network" else kinds


def _chosen(kind: str | None, models: Sequence[object]) -> str:
    if kind is not None and (not isinstance(kind, str) or kind not in KINDS):
        raise unknown("kind of figure", kind, KINDS)
    possible = kinds_of(models[0])
    for model in models[1:]:
        possible = [x for x in possible if x in TOGETHER and x in kinds_of(model)]
    if not possible:
        raise InputError(
            "there is no figure of this: plot a model, a trajectory or a polynomial in two chances"
        )
    if kind is not None and kind not in possible:
        others = ", ".join(map(repr, possible))
        raise InputError(f"this model has no figure {kind!r}; it has {others}")
    return kind or possible[0]


def _scene(kind: str, named: Sequence[tuple[Inline, Drawable]], request: Request) -> Scene:
    gamble, given, _, sizes, rule = request
    model = named[0][1]
    if isinstance(model, Trajectory):
        return curves.discovery(model)
    if isinstance(model, Polynomial):
        return curves.bernstein(model, sizes)
    if kind in TOGETHER or isinstance(model, Core):
        sets = cast("Sequence[tuple[Inline, Model]]", named)
        return TOGETHER[kind](_before_and_after(sets, given, rule))
    if kind == "cone":
        return cones.cone(model if given is None else model.condition(given, rule))
    if kind == "network":
        network = cast("CredalNetwork", model)
        return graphs.graph(network, graphs.observations(network, given))
    if kind == "dilation":
        return _dilation(model, request)
    if gamble is None:
        gamble = model.space.event([model.space.outcome(0)])
    if kind == "parameter":
        return curves.against_parameter(cast("ParametricPrevision", model), gamble, given, rule)
    if kind == "length":
        return curves.against_length(cast("Assessed", model), gamble, given, rule, sizes)
    on_counts = Draws(model.space).counts(model.domain.gamble(gamble))
    return curves.bernstein(Polynomial(on_counts), sizes)


def _dilation(model: Model, request: Request) -> Scene:
    gamble, given, partition, _, rule = request
    if gamble is None or (given is None) == (partition is None):
        raise InputError("dilation is drawn for a gamble, with one event given or a partition")
    if partition is None:
        event = model.domain.query(LOWER, gamble, given, rule).given
        if event is None:
            raise InputError("the event that is given is certain, so nothing can dilate")
        partition = [event, wording.complement(event)]
    return bars.dilation(model, model.domain.gamble(gamble), partition, rule)


def _named(
    models: Drawable | Sequence[Drawable] | Mapping[str, Drawable],
) -> list[tuple[Inline, Drawable]]:
    if isinstance(models, list | tuple):
        models = {f"model {k}": model for k, model in enumerate(models, start=1)}
    if not isinstance(models, Mapping):
        return [("", cast(Drawable, models))]
    if not models:
        raise InputError("there is no model to draw")
    first, *others = (getattr(model, "space", None) for model in models.values())
    if any(space != first for space in others):
        raise InputError("models that are drawn together are on one space")
    return [(notation.name(str(name)), model) for name, model in models.items()]


def _before_and_after(
    named: Sequence[tuple[Inline, Model]], given: EventLike | None, rule: str | None
) -> Sequence[tuple[Inline, Model]]:
    """The models, and if there is an observation each of them after it."""
    if given is not None:
        if not all(isinstance(model, Model) and model.has_credal_set for _, model in named):
            raise InputError("this model is not drawn given an event")
        event = named[0][1].domain.event(given)
        after: list[tuple[Inline, Model]] = [
            (
                [name, " given " if name else "given ", notation.event(event)],
                x.condition(event, rule),
            )
            for name, x in named
        ]
        named = [*((name or "before", model) for name, model in named), *after]
    if len(named) > STYLES:
        raise LimitError(f"at most {STYLES} sets can be told apart in one figure")
    return named
