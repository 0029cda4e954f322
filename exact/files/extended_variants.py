"""The key `extended`: a file of a lower extended probability, or of species sampling."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, NoReturn

from exact import extended
from exact.core.display import Items, Table, abridged, abridged_table, plain
from exact.core.errors import InputError
from exact.core.set_functions import braced, event_count
from exact.core.spaces import Space
from exact.extended.masses import SignedMasses
from exact.files.answers import BOTH, HEADER
from exact.files.disk import located
from exact.files.extended import lower_value, read_open_events, read_term
from exact.files.model_file import ModelFile
from exact.files.reports import Finding, Question, Status
from exact.files.values import read_list, read_number, read_table
from exact.language import tree
from polyhedra.numbers import rational


class SetFunctionFile(ModelFile):
    """A lower extended probability, event by event."""

    keys = ("extended", "values", "actual", "bets")

    def build(self) -> Any:
        return self.read("values", self._table)

    def verdicts(self) -> Iterable[Finding]:
        yield Finding.of(self.model.is_capacity(), "capacity")
        yield Finding.of(self.model.is_superadditive(), "superadditive")
        actual = self.read("actual", self.event) if "actual" in self.document else None
        events = self.read("bets", partial(read_open_events, self), "actual")
        verdict = self.model.avoids_sure_loss(events, actual)
        yield Finding.of(verdict, "avoids_sure_loss", Status.NEGATIVE)

    def question(self, text: str, node: tree.Node) -> Question:
        match node:
            case tree.Call("core", (), None):
                return self._core
            case tree.Call("P" | "lower", (part,), None):
                event = self.scope.event(part)
                return lambda: lower_value(text, self.model(event))
            case tree.Call("geometric", (part,), given) if given is not None:
                events = self.scope.event(part), self.scope.event(given)
                return lambda: lower_value(text, self.model.geometric_rule(*events))
        raise InputError("a set function answers P(a), geometric(a | b) and core()")

    def _table(self, data: Any) -> Any:
        event_count(self.space)
        values = {}
        for text, value in read_table(data).items():
            with located(repr(text)):
                if (event := self.event(text)) in values:
                    raise InputError(f"the event {plain(braced(event))} is listed twice")
                values[event] = read_number(self.scope, value)
        return extended.ExtendedSetFunction.from_values(self.space, values)

    def _core(self) -> Finding:
        vertices = (core := self.model.core()).vertices()
        blocks = [*core.describe(), Items(abridged(vertices, SignedMasses.formula))]
        return Finding(blocks, {"convex": core.is_convex(), "vertices": vertices})


class SpeciesFile(ModelFile):
    """The geometric family. The queries are about its posteriors on the discovered outcomes."""

    keys = ("extended", "p", "actual", "observations", "likelihood")

    @cached_property
    def states(self) -> list[Any]:
        for key in self.document.keys() & {"outcomes", "variables"}:
            raise InputError(f"the outcomes are 1, 2, …, so the key {key!r} is not wanted")
        between = self.read("p", lambda data: read_list(data, "number", rational), [0, 1])
        states = [
            extended.GeometricFamily(self.read("actual", extended.CountableEvent.of), between)
        ]
        for seen in self.read_each("observations", "observation", extended.CountableEvent.of):
            states.append(states[-1].observe(seen))
        return states

    @cached_property
    def space(self) -> Space:
        return self.states[-1].induced().space  # type: ignore[no-any-return]

    @cached_property
    def posterior(self) -> Any:
        induced, ones = self.model.induced(), [1] * self.space.size
        return self.read("likelihood", lambda data: induced.posterior(self.gamble(data)), ones)

    @property
    def trajectory(self) -> NoReturn:
        raise InputError("there is no figure of the geometric family, whose states are formulas")

    def build(self) -> Any:
        return self.states[-1]

    def verdicts(self) -> Iterable[Finding]:
        yield Finding(list(self.posterior.describe()), {"avoids_sure_loss": True, "coherent": True})

    def question(self, text: str, node: tree.Node) -> Question:
        return partial(self._bounds, text, *read_term(self, node))

    def results(self) -> Iterable[Finding]:
        limit, seen = self.model.actual, [None, *self.document.get("observations", [])]
        rows: list[list[Any]] = [
            [time, seen[time], x.expression(extended.NATURALS), x.distance_to_limit(limit)]
            for time, x in enumerate(self.states)
        ]
        keys = "time", "observed", "total", "distance_to_limit"
        data = [dict(zip(keys, [*row[:2], *map(str, row[2:])])) for row in rows]
        shown = ([row[0], str(row[1] or ""), *row[2:]] for row in rows)
        table = abridged_table([key.replace("_", " ") for key in keys], shown)
        yield Finding([table], {"trajectory": data})

    def _bounds(self, text: str, gamble: Any, given: Any, sides: Iterable[str]) -> Finding:
        methods = {"lower": self.posterior.infimum, "upper": self.posterior.supremum}
        found = {side: methods[side](gamble, given) for side in sides}
        data: dict[str, Any] = {x: plain(y.value) for x, y in found.items()}
        data |= {f"{side}_attained": extremum.attained for side, extremum in found.items()}
        row = [text, *(found[side].formula() if side in found else "" for side in BOTH)]
        return Finding([Table(HEADER, [row])], data)


VARIANTS = {"set function": SetFunctionFile, "species": SpeciesFile}
