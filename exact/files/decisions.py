"""The keys `options` and `decision`: which gambles are optimal under the file's model."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from exact.capacities.rules import ALL_RULES
from exact.core.display import Items, Paragraph, joined, plain
from exact.core.errors import InputError, Undecided, unknown
from exact.decisions.criteria import CRITERIA, HURWICZ, Criterion
from exact.decisions.decision import Decision, heading, keyed_options
from exact.files.disk import located
from exact.files.model_file import ModelFile
from exact.files.reports import Finding, Question, Status
from exact.files.values import expected, read_list, read_table
from exact.previsions.models import NATURAL
from polyhedra.errors import shorten

SETTINGS = "criteria", "given", "rule", "pessimism"


class Problem(NamedTuple):
    """A decision problem, without its model."""

    options: dict[Any, Any]
    criterion: Criterion
    given: Any
    rule: str

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"criterion": self.criterion.name}
        if self.criterion.pessimism is not None:
            data["pessimism"] = self.criterion.pessimism
        if self.given is not None:
            data |= {"given": plain(self.given.formula()), "rule": self.rule}
        return data


class Layer(ModelFile):
    keys = ("options", "decision")

    @cached_property
    def problems(self) -> list[Problem]:
        """One for each criterion."""
        self.scope  # noqa: B018 - its errors are not those of the first option
        options = self.read("options", self._options)
        return self.read("decision", lambda data: self._problems(options, data), {})

    def questions(self, more: Iterable[str] = ()) -> list[tuple[str, Question]]:
        self.problems  # noqa: B018 - a bad option is refused before any work
        return super().questions(more)

    def results(self) -> Iterable[Finding]:
        yield from super().results()
        found = list(map(self._attempt, self.problems))
        yield from (Finding(x.blocks, {}, x.certificates, x.status) for x in found)
        data = [{**problem.as_data(), **x.data} for problem, x in zip(self.problems, found)]
        yield Finding(data={"decisions": data})

    def decision(self, problem: Problem) -> Finding:
        decision = Decision(self.model, *problem)
        reasons = list(decision.reasons())
        title = [heading(problem.criterion, problem.given), ": ", joined(decision.optimal), "."]
        data = {"optimal": decision.optimal, "reasons": dict(zip(decision, map(plain, reasons)))}
        return Finding([Paragraph(title), Items(reasons)], data, [decision.certificate])

    def _attempt(self, problem: Problem) -> Finding:
        try:
            with located("decision"):
                return self.decision(problem)
        except Undecided as error:
            words = [heading(problem.criterion, problem.given), " is undecided: ", str(error)]
            return Finding([Paragraph(words)], {"undecided": str(error)}, (), Status.UNDECIDED)

    def _options(self, data: Any) -> dict[Any, Any]:
        """A table of gambles, or a list of expressions that are their own names."""
        if isinstance(data, list):
            names = read_list(data, "option", _expression)
            if len(data := dict(zip(names, names))) < len(names):
                raise InputError("an option is listed twice")
        options = {}
        for name, payoffs in read_table(data).items():
            if name in ("decision", "parameter") and isinstance(payoffs, dict):
                raise InputError(f"{name!r} stands below [options]: move it above the first table")
            with located(f"option {shorten(name)!r}"):
                options[name] = self.gamble(payoffs)
        return keyed_options(options)

    def _problems(self, options: dict[Any, Any], data: Any) -> list[Problem]:
        settings = read_table(data, SETTINGS)
        names = settings.get("criteria", list(CRITERIA))
        names = read_list(
            [names] if isinstance(names, str) else names, "criterion", Criterion.named
        )
        if not names:
            raise InputError("'criteria' is empty; leave it out to ask for all six")
        pessimism = settings.get("pessimism")
        if pessimism is not None and all(x.name != HURWICZ for x in names):
            raise InputError("pessimism belongs to the criterion 'hurwicz', which is not listed")
        if (rule := settings.get("rule", NATURAL)) not in ALL_RULES:
            raise unknown("rule", rule, ALL_RULES)
        given = self.event(settings["given"]) if "given" in settings else None
        criteria = [Criterion.named(HURWICZ, pessimism) if x.name == HURWICZ else x for x in names]
        return [Problem(options, criterion, given, rule) for criterion in criteria]


def _expression(data: Any) -> str:
    if not isinstance(data, str):
        raise expected("the name of a gamble; to give payoffs, make [options] a table", data)
    return data
