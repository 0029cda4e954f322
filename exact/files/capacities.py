"""The table `standard`: a standard model or a product."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from exact import capacities
from exact.capacities.products import StrongProduct
from exact.capacities.standard import StandardModel
from exact.core.assessments import LOWER, UPPER
from exact.core.display import Paragraph
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event
from exact.core.products import ProductSpace
from exact.core.set_functions import SetFunction
from exact.core.spaces import Space
from exact.files import previsions
from exact.files.disk import located
from exact.files.kinds import class_for
from exact.files.moving import MOVING_BOUNDS, at_value
from exact.files.reports import Finding
from exact.files.values import read_list, read_number, read_table
from exact.language import Labels
from polyhedra.errors import shorten
from polyhedra.numbers import excerpt, spell

if TYPE_CHECKING:
    from exact.files.saving import Writer

STANDARD: dict[str, tuple[Callable[..., Any], dict[str, str]]] = {
    "vacuous": (capacities.Vacuous, {"event": "event?"}),
    "precise": (capacities.Precise, {"masses": "gamble"}),
    "linear-vacuous": (capacities.LinearVacuous, {"masses": "gamble", "epsilon": "number"}),
    "pari-mutuel": (capacities.PariMutuel, {"masses": "gamble", "delta": "number"}),
    "intervals": (capacities.ProbabilityIntervals, {"lower": "bounds?", "upper": "bounds?"}),
    "possibility": (capacities.Possibility, {"distribution": "gamble"}),
    "p-box": (capacities.PBox, {"lower": "bounds", "upper": "bounds"}),
    "belief-function": (lambda _, x: x[0].combine(*x[1:]), {"masses": "sources"}),
    "lower-probability": (lambda _, x: capacities.from_lower_probability(x), {"values": "values"}),
}
"""For each kind its constructor, and its keys with their readers; `?` marks an optional one."""

PRODUCTS: dict[str, Callable[..., Any]] = {
    "unknown-dependence": capacities.unknown_dependence,
    "independent-natural-extension": capacities.independent_natural_extension,
    "strong-product": capacities.strong_product,
    "marginal-extension": capacities.marginal_extension,
}


class File(previsions.File):
    """Any `assessments` beside the table are added to those of its model."""

    keys = ("standard",)

    @cached_property
    def kind(self) -> str:
        kind = self.read("standard", read_table).get("kind")
        if not isinstance(kind, str):
            raise InputError('standard: say which model is meant, as in kind = "linear-vacuous"')
        if kind not in STANDARD and kind not in PRODUCTS:
            with located("standard"):
                raise unknown("kind", kind, [*STANDARD, *PRODUCTS])
        return kind

    @cached_property
    def arguments(self) -> list[Any]:
        """What follows the space in a call of a standard model's constructor."""
        fields = STANDARD[self.kind][1]
        table, arguments = read_table(self.document["standard"], ["kind", *fields]), []
        for key, reader in fields.items():
            if key not in table and not reader.endswith("?"):
                raise InputError(f"the key {key!r} is missing")
            with located(key):
                read = getattr(self, f"_read_{reader.rstrip('?')}")
                arguments.append(read(table[key]) if key in table else None)
        return arguments

    @cached_property
    def standard(self) -> Any:
        kind = self.kind
        with located("standard"):
            if kind in PRODUCTS:
                return PRODUCTS[kind](self._marginals(kind == "marginal-extension"))
            return STANDARD[kind][0](self.space, *self.arguments)

    @cached_property
    def assessments(self) -> list[Any]:
        return [*(self._parametric() or self.standard.assessments), *super().assessments]

    @property
    def has_parameter(self) -> bool:
        """Whether the standard model itself depends on the file's parameter."""
        return bool(self._parametric())

    def build(self) -> Any:
        return super().build() if self.document.get("assessments", []) != [] else self.standard

    def results(self) -> Iterable[Finding]:
        yield from super().results()
        if self.kind == "belief-function" and len(sources := self.arguments[0]) > 1:
            conflict = sources[0].conflict(*sources[1:])
            words = ["Dempster's rule combined the sources, with conflict ", conflict, "."]
            yield Finding([Paragraph(words)], {"conflict": conflict})

    def _parametric(self) -> list[Any]:
        """The model's bounds if they have the file's parameter, and otherwise none."""
        if "parameter" not in self.document or self.kind not in MOVING_BOUNDS:
            return []
        with located("standard"):
            arguments = self.arguments
            parameter = self.parameter  # type: ignore[attr-defined]
            if at_value(arguments, parameter.range[0]) == arguments:
                return []
            for end in parameter.range:  # each precondition is linear, so it then holds in between
                with located(f"at {shorten(parameter.name)} = {shorten(spell(end))}"):
                    STANDARD[self.kind][0](self.space, *at_value(arguments, end))
        return list(MOVING_BOUNDS[self.kind](self.space, *arguments))

    def _read_number(self, data: Any) -> Any:
        return read_number(self.scope, data)

    def _read_constant(self, data: Any) -> Fraction:
        if not isinstance(number := self._read_number(data), Fraction):
            raise _not_constant()
        return number

    def _read_event(self, data: Any) -> Any:
        return self.event(data)

    def _read_gamble(self, data: Any) -> Any:
        if hasattr(gamble := self.gamble(data), "parameter"):
            raise _not_constant()
        return gamble

    def _read_bounds(self, data: Any) -> Any:
        """One number for all outcomes, a list, or a table of some."""
        if isinstance(data, list):
            return read_list(data, "value", self._read_number)
        if not isinstance(data, dict):
            return self._read_number(data)
        return _distinct(data, self.scope.labels.outcome, self._read_number)

    def _read_by_event(self, data: Any) -> dict[Event, Fraction]:
        """A table whose keys are events; an outcome needs no further quotes."""

        def event(key: str) -> Any:
            labels = self.scope.labels
            return labels.singleton(key) if key in labels.positions else self.event(key)

        return _distinct(data, event, self._read_constant)

    def _read_sources(self, data: Any) -> list[capacities.BeliefFunction]:
        def source(masses: Any) -> capacities.BeliefFunction:
            return capacities.BeliefFunction(self.space, self._read_by_event(masses))

        return read_list(data, "source", source) if data and type(data) is list else [source(data)]

    def _read_values(self, data: Any) -> SetFunction:
        if isinstance(data, list):
            return SetFunction(self.space, read_list(data, "value", self._read_constant))
        return SetFunction.from_values(self.space, self._read_by_event(data))

    def _marginals(self, is_conditional: bool) -> dict[str, Any]:
        if not isinstance(space := self.space, ProductSpace):
            raise InputError("a product needs 'variables' in place of 'outcomes'")
        table = read_table(self.document["standard"], ("kind", "models"))
        listed = _distinct(table.get("models", {}), partial(_variable, space), read_table)
        models: dict[str, Any] = {}
        for name, values in space.variables.items():
            if name not in listed:
                raise InputError(f"the variable {shorten(name)!r} has no table under 'models'")
            with located(f"model of {shorten(name)!r}"):
                if is_conditional and models and "given" in listed[name]:
                    past = space.subspace(list(models) if len(models) > 1 else next(iter(models)))
                    given = read_table(listed[name], ["given"])["given"]
                    models[name] = _distinct(given, Labels(past).outcome, partial(_part, values))
                else:
                    models[name] = _part(values, listed[name])
        return models


def _distinct(data: Any, key: Callable[[str], Any], value: Callable[[Any], Any]) -> dict[Any, Any]:
    """A table with its keys and values read; no two keys may mean the same."""
    found = {}
    for text, item in read_table(data).items():
        with located(excerpt(text)):
            if (meaning := key(text)) in found:
                raise InputError("an earlier key means the same")
            found[meaning] = value(item)
    return found


def _variable(space: ProductSpace, name: str) -> str:
    space.variable(name)  # which refuses an unknown one
    return normalize("NFC", name)


def _part(space: Space, data: Any) -> Any:
    """The model of one variable, written with the keys of a file but without its space."""
    if foreign := read_table(data).keys() & {"outcomes", "variables", "queries", "options"}:
        raise InputError(f"{min(foreign)!r} belongs at the top of the file")
    part = class_for(data)(data)
    part.space = space
    return part.model


def _not_constant() -> InputError:
    return InputError(
        "of a standard model, only 'epsilon', 'delta', 'lower' and 'upper' may have the parameter"
    )


# Saving


def write(model: Any, writer: Writer) -> Any:
    if isinstance(model, StrongProduct):
        models = {name: _written_part(factor, writer) for name, factor in model.factors.items()}
        return {"standard": {"kind": "strong-product", "models": models}}
    if isinstance(model, StandardModel):
        return {"standard": _fields(model, writer)}
    return previsions.write(model, writer)


def _written_part(model: Any, writer: Writer) -> dict[str, Any]:
    own = type(writer)(model.space)
    keys = own.keys(model)
    return keys | {key: x for key, x in (("events", own.events), ("gambles", own.gambles)) if x}


def _fields(model: StandardModel, writer: Writer) -> dict[str, Any]:
    match model:
        case capacities.Vacuous(event=event):
            within = {} if event.is_certain() else {"event": writer.outcomes(event)}
            return {"kind": "vacuous", **within}
        case capacities.Precise(masses=masses):
            return {"kind": "precise", "masses": writer.values(masses)}
        case capacities.LinearVacuous(masses=masses, epsilon=epsilon):
            return {"kind": "linear-vacuous", "masses": writer.values(masses), "epsilon": epsilon}
        case capacities.PariMutuel(masses=masses, delta=delta):
            return {"kind": "pari-mutuel", "masses": writer.values(masses), "delta": delta}
        case capacities.ProbabilityIntervals():
            sides = {"lower": model.assessed(LOWER), "upper": model.assessed(UPPER)}
            return {"kind": "intervals"} | {k: _side(x, writer) for k, x in sides.items()}
        case capacities.Possibility(distribution=distribution):
            return {"kind": "possibility", "distribution": writer.values(distribution)}
        case capacities.PBox(lows=lows, highs=highs):
            return {"kind": "p-box", "lower": list(lows), "upper": list(highs)}
        case capacities.BeliefFunction(masses=focal):
            keyed = {_key(event, writer): mass for event, mass in focal.items()}
            return {"kind": "belief-function", "masses": keyed}
    return {"kind": "lower-probability", "values": list(model.lower_probability().values())}


def _side(bounds: list[Fraction | None], writer: Writer) -> Any:
    if all(bound is not None for bound in bounds):
        return bounds
    pairs = zip(writer.scope.labels.positions, bounds)
    return {label: bound for label, bound in pairs if bound is not None}


def _key(event: Event, writer: Writer) -> str:
    """An expression for the event that is not also the label of an outcome."""
    if event.support_size() == 1:
        return str(writer.outcomes(event)[0])
    text = writer.expression(event)
    while text in writer.scope.labels.positions:
        text = f"({text})"
    return text
