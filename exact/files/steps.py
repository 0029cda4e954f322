"""The key `then`: operations that turn a file's model into another on the same space."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeAlias

from exact.core.errors import InputError, unknown
from exact.files import answers
from exact.files.disk import located
from exact.files.model_file import ModelFile
from exact.files.reports import Finding
from exact.language import tree
from exact.previsions import DesirableGambles, RegularGambles

Step: TypeAlias = Callable[[Any], Any]

_FORMS = {
    "condition": "condition(event) or condition(event, regular)",
    "credal_set": "credal_set()",
    "natural_extension": "natural_extension()",
    "strict": "strict()",
    "regular": "regular()",
    "maximal_superset": "maximal_superset() or maximal_superset(excluded gamble)",
}


class Layer(ModelFile):
    keys = ("then",)

    @cached_property
    def source(self) -> Any:
        """The model before the first step, which the verdicts are about."""
        return super().build()

    @cached_property
    def steps(self) -> list[Step]:
        return self.read_each("then", "step", lambda text: self.scope.read(text, self._step))

    def build(self) -> Any:
        model = self.source
        for number, step in enumerate(self.steps, start=1):
            with located(f"step {number}"):
                model = step(model)
        return model

    def verdicts(self) -> Iterable[Finding]:
        self.steps  # noqa: B018 - a bad step is refused before any work
        yield from answers.consistency(self.source)
        if self.source.avoids_partial_loss():
            self.model  # noqa: B018 - and so is one that does not apply, even without queries

    def _step(self, node: tree.Node) -> Step:
        match node:
            case tree.Call("condition", (event,), None):
                return _method("condition", self.scope.event(event))
            case tree.Call("condition", (event, tree.Name(rule)), None):
                return _method("condition", self.scope.event(event), rule)
            case tree.Call(
                "credal_set" | "natural_extension" | "maximal_superset" as name, (), None
            ):
                return _method(name)
            case tree.Call("maximal_superset", (gamble,), None):
                return _method("maximal_superset", self.scope.gamble(gamble))
            case tree.Call("strict" | "regular" as name, (), None):
                convert = DesirableGambles.strict if name == "strict" else RegularGambles
                return lambda model: convert(_method("credal_set")(model))
            case tree.Call(name) | tree.Name(name):
                if name in _FORMS:
                    raise InputError(f"write this step as {_FORMS[name]}")
                raise unknown("step", name, _FORMS)
        raise InputError("expected a step, such as condition(not a)")


def _method(name: str, *arguments: Any) -> Step:
    def step(model: Any) -> Any:
        if not hasattr(model, name):
            raise InputError(f"{name}(…) does not apply to this kind of model")
        return getattr(model, name)(*arguments)

    return step
