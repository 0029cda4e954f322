"""Figures: which kinds a model has, and the one function that draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from exact.core.errors import InputError, LimitError, unknown
from exact.previsions.models import NATURAL
from exact.textbook.figures import bars, cones, curves, simplices
from exact.textbook.figures.figure import Figure
from exact.textbook.figures.scenes import STYLES, Scene, caption

__all__ = ["KINDS", "Figure", "kinds_of", "plot"]

OF_SETS = {
    "triangle": simplices.triangle,
    "tetrahedron": simplices.tetrahedron,
    "intervals": bars.intervals,
    "cone": cones.cone,
}
KINDS = *OF_SETS, "bernstein", "length", "discovery", "parameter"


def plot(
    models: Any,
    kind: str | None = None,
    *,
    gamble: Any = None,
    given: Any = None,
    rule: str = NATURAL,
    sizes: Sequence[int] | None = None,
) -> Figure:
    """Draw a model, a polynomial or a trajectory; or a list or mapping of models together.

    `given` adds the model after conditioning. The kinds `"length"` and `"parameter"` draw the
    bounds of a `gamble`, and `sizes` are the lengths or the Bernstein degrees to show.

    >>> from exact import LowerPrevision, P, Space
    >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
    >>> plot(LowerPrevision(win.space, [P(win) >= "2/5"]), given=~draw)
    Figure: triangle
    """
    named = _named(models)
    possible = [x for x in kinds_of(next(iter(named.values()))) if len(named) == 1 or x in OF_SETS]
    possible = [x for x in possible if x != "cone" or len(named) == 1]
    if kind is not None and kind not in KINDS:
        raise unknown("kind of figure", kind, KINDS)
    if not possible:
        raise InputError(
            "there is no figure of this: plot a model, a trajectory or a polynomial in two chances"
        )
    if kind is not None and kind not in possible:
        raise InputError(
            f"this model has no figure {kind!r}; it has {' and '.join(map(repr, possible))}"
        )
    kind = kind or possible[0]
    if kind in OF_SETS:
        return Figure(kind, OF_SETS[kind](_conditioned(named, given, rule, kind == "cone")))
    return Figure(kind, _curves(kind, next(iter(named.values())), gamble, given, rule, sizes))


def kinds_of(model: Any) -> list[str]:
    """The figures that can be drawn, the default first."""
    size = getattr(getattr(model, "space", None), "size", 0)
    if hasattr(model, "observations"):
        return ["discovery"]
    if hasattr(model, "elevate"):
        return ["bernstein"] * (size == 2)
    if hasattr(model, "parameter"):
        return ["parameter"]
    if hasattr(model, "length"):
        return (
            ["length"] * hasattr(model, "assessments") + ["intervals"] + ["bernstein"] * (size == 2)
        )
    if not hasattr(model, "credal_set"):
        return ["intervals"] * hasattr(model, "interval")
    if size == 2:
        return ["cone", "intervals"] if hasattr(model, "classify") else ["intervals", "cone"]
    return [*{3: ["triangle"], 4: ["tetrahedron"]}.get(size, []), "intervals"]


def _curves(kind: str, model: Any, gamble: Any, given: Any, rule: str, sizes: Any) -> Scene:
    if kind == "discovery":
        return curves.discovery(model)
    if hasattr(model, "elevate"):
        return curves.bernstein(model, sizes)
    if gamble is None:
        gamble = model.space.event([model.space.outcome(0)])
    if kind == "parameter":
        return curves.against_parameter(model, gamble, given, rule)
    if kind == "length":
        return curves.against_length(model, gamble, given, rule, sizes)
    from exact.exchangeability.reduction import Draws
    from exact.polynomials.polynomial import Polynomial

    on_counts = Draws(model.space).counts(model._gamble(gamble))
    return curves.bernstein(Polynomial(on_counts), sizes)


def _named(models: Any) -> dict[str, Any]:
    if isinstance(models, list | tuple):
        models = {f"model {k}": model for k, model in enumerate(models, start=1)}
    if not isinstance(models, Mapping):
        return {"": models}
    if not models:
        raise InputError("there is no model to draw")
    first, *others = models.values()
    for other in others:
        if kinds_of(other)[-1:] == [] or getattr(other, "space", None) != getattr(
            first, "space", None
        ):
            raise InputError("models that are drawn together are on one space")
    return {caption(str(name)): model for name, model in models.items()}


def _conditioned(named: dict[str, Any], given: Any, rule: str, alone: bool) -> dict[str, Any]:
    """The models before and after the observation, or only after it."""
    if given is not None:
        if not all(hasattr(model, "condition") for model in named.values()):
            raise InputError("this model is not drawn given an event")
        event = next(iter(named.values())).space.condition(given)
        words = caption(["given ", event.formula()])
        after = {f"{x} {words}".strip(): model.condition(event, rule) for x, model in named.items()}
        named = (
            after if alone else {name or "before": model for name, model in named.items()} | after
        )
    if len(named) > STYLES:
        raise LimitError(f"at most {STYLES} sets can be told apart in one figure")
    return named
