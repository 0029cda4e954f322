"""The keys `options` and `decision`: which gambles are optimal under the file's model."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from exact.capacities.rules import ALL_RULES
from exact.core.display import Items, Paragraph, joined, plain
from exact.core.errors import InputError, Undecided, unknown
from exact.core.gambles import Event, Gamble, Symbolic
from exact.decisions.criteria import CRITERIA, HURWICZ, Criterion
from exact.decisions.decision import Decision, heading, keyed_options
from exact.documents.document import Document
from exact.documents.errors import located
from exact.documents.fields import Field
from exact.documents.kinds import Step
from exact.documents.questions import FileModel
from exact.documents.reports import Finding, Status
from exact.documents.subjects import Assessed, Derived
from exact.documents.values import read_list, read_table, read_text
from exact.documents.writer import Writer
from exact.models import NATURAL
from polyhedra.errors import shorten

Options = dict[Hashable, Gamble | Symbolic]


class Settings(NamedTuple):
    """The table `decision`."""

    criteria: Sequence[Criterion] = tuple(map(Criterion.named, CRITERIA))
    given: Event | None = None
    rule: str | None = None
    """None stands for the model's own."""


class Problem(NamedTuple):
    """A decision problem, without its model."""

    options: Options
    criterion: Criterion
    given: Event | None
    rule: str

    def as_data(self) -> dict[str, object]:
        """What a report's JSON says that was asked."""
        data: dict[str, object] = {"criterion": self.criterion.name}
        if self.criterion.pessimism is not None:
            data["pessimism"] = self.criterion.pessimism
        if self.given is not None:
            data |= {"given": plain(self.given.formula()), "rule": self.rule}
        return data


def _decision(model: FileModel, problem: Problem) -> Finding:
    decision = Decision(model, *problem)
    reasons = list(decision.reasons())
    title = [
        heading(problem.criterion, problem.given),
        ": ",
        joined(map(str, decision.optimal)),
        ".",
    ]
    data = {"optimal": decision.optimal, "reasons": dict(zip(decision, map(plain, reasons)))}
    return Finding([Paragraph(title), Items(reasons)], data, [decision.certificate])


@dataclass(eq=False)
class Decided(Derived):
    """A subject whose results include a decision by each criterion."""

    options: Options
    decision: Settings
    decide: Callable[[FileModel, Problem], Finding] = _decision

    def results(self) -> Iterable[Finding]:
        yield from self.source.results()
        criteria, given, rule = self.decision
        own_rule = self.model.domain.default_rule if hasattr(self.model, "domain") else NATURAL
        problems = [Problem(self.options, x, given, rule or own_rule) for x in criteria]
        found = list(map(self._attempt, problems))
        yield from (replace(finding, data={}) for finding in found)
        data = [{**problem.as_data(), **x.data} for problem, x in zip(problems, found)]
        yield Finding(data={"decisions": data})

    def assessed(self) -> Assessed:
        return self.source.assessed()

    def _attempt(self, problem: Problem) -> Finding:
        try:
            with located("decision"):
                return self.decide(self.model, problem)
        except Undecided as error:
            words = [heading(problem.criterion, problem.given), " is undecided: ", str(error)]
            return Finding([Paragraph(words)], {"undecided": str(error)}, (), Status.UNDECIDED)


def _read_options(document: Document, data: object) -> Options:
    """A table of gambles, or a list of expressions that are their own names."""
    if isinstance(data, list):
        wanted = "the name of a gamble; to give payoffs, make [options] a table"
        names = read_list(data, "option", lambda item: read_text(item, wanted))
        if len(set(names)) < len(names):
            raise InputError("an option is listed twice")
        data = {name: name for name in names}
    options = {}
    for name, payoffs in read_table(data).items():
        if name in ("decision", "parameter", "parameters") and isinstance(payoffs, dict):
            raise InputError(f"{name!r} stands below [options]: move it above the first table")
        with located(f"option {shorten(name)!r}"):
            options[name] = document.gamble(payoffs)
    return keyed_options(options)


def _read_settings(document: Document, data: object) -> Settings:
    table = read_table(data, ("criteria", "given", "rule", "pessimism"))
    names = table.get("criteria", list(CRITERIA))
    criteria = read_list([names] if isinstance(names, str) else names, "criterion", _criterion)
    if not criteria:
        raise InputError("'criteria' is empty; leave it out to ask for all six")
    pessimism = table.get("pessimism")
    if pessimism is not None and all(x.name != HURWICZ for x in criteria):
        raise InputError("pessimism belongs to the criterion 'hurwicz', which is not listed")
    rule = read_text(table["rule"], "the name of a rule") if "rule" in table else None
    if rule is not None and rule not in ALL_RULES:
        raise unknown("rule", rule, ALL_RULES)
    return Settings(
        [Criterion.named(HURWICZ, pessimism) if x.name == HURWICZ else x for x in criteria],
        document.event(table["given"]) if "given" in table else None,
        rule,
    )


def _criterion(data: object) -> Criterion:
    return Criterion.named(read_text(data, "the name of a criterion"))


def _write_options(writer: Writer, options: Sequence[tuple[str, Gamble]]) -> object:
    table = {name: writer.expression(gamble) for name, gamble in options}
    if len(table) < len(options):
        raise InputError("two options are written alike")
    for name in table.keys() & writer.reserved:
        raise InputError(f"a file cannot give an option the name {name!r}")
    return table


def _write_settings(writer: Writer, settings: Settings) -> object:
    (criterion,), given, rule = settings
    table: dict[str, object] = {"criteria": [criterion.name]}
    if criterion.pessimism is not None:
        table["pessimism"] = criterion.pessimism
    return table if given is None else table | {"given": writer.expression(given), "rule": rule}


def saved(key: str, result: FileModel) -> tuple[FileModel, Mapping[str, object]]:
    """The model of a decision to save, and its `options` or `tree` with the settings."""
    fields = result.definition().fields
    settings = Settings([fields["criterion"]], fields["given"], fields["rule"])
    return fields["model"], {key: fields[key], "decision": settings}


SETTINGS = Field(_read_settings, _write_settings).optional(Settings())
OPTIONS = Step(
    {"options": Field[Any](_read_options, _write_options), "decision": SETTINGS},
    Decided,
    partial(saved, "options"),
)
