"""Files of exchangeable models. The keys and the notation are in docs/exchangeability.md."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, count
from typing import Any

from exact.core.assessments import LOWER, Assessment
from exact.core.display import Block, Inline, Paragraph, Table, plain
from exact.core.errors import InputError, Undecided, unknown
from exact.core.gambles import Gamble
from exact.core.terms import Term
from exact.exchangeability.derived import Posterior
from exact.exchangeability.models import DOMINATED, MARGINAL, Exchangeable, is_infinite
from exact.exchangeability.notation import DrawScope, whole_number
from exact.exchangeability.reduction import Draws
from exact.files import answers
from exact.files.model_file import ModelFile
from exact.files.reports import Finding, Question, Status
from exact.files.saving import RESERVED, Writer
from exact.files.values import expected, read_event, read_gamble, read_list, read_number, read_table
from exact.language import Scope, tree
from exact.previsions import CredalSet
from exact.previsions.models import NATURAL, REGULAR
from polyhedra.numbers import spell

INFINITE = "infinite"
FAMILIES = "independent", "dirichlet", "imprecise_dirichlet"


class File(ModelFile):
    keys = "length", "assessments", "exchangeable", "observed", "rule"

    @cached_property
    def length(self) -> Any:
        default = INFINITE if "exchangeable" in self.document else ...
        return self.read("length", _length, default)

    @cached_property
    def prior(self) -> Exchangeable:
        """The model before anything is observed."""
        if "exchangeable" not in self.document:
            return Exchangeable(self.space, self.length, map(self._on_one_space, self.assessments))
        if "assessments" in self.document or not is_infinite(self.length):
            raise InputError("a ready-made model has infinite length, and takes no assessments")
        return self.read("exchangeable", self._family)

    def new_scope(self) -> Scope:
        return DrawScope(self.space, self.length)

    def gamble(self, data: Any) -> Any:
        return read_gamble(*self._placed(data, list(data) if isinstance(data, dict) else []))

    def event(self, data: Any) -> Any:
        return read_event(*self._placed(data, data if isinstance(data, list) else []))

    def build(self) -> Exchangeable:
        if "observed" not in self.document:
            if "rule" in self.document:
                raise InputError("'rule' says how to update on 'observed', which is missing")
            return self.prior
        rule = [self.document["rule"]] if "rule" in self.document else []
        prior = self.prior
        return self.read("observed", lambda data: prior.observe(self._observed(data), *rule))

    def verdicts(self) -> Iterator[Finding]:
        self.model  # noqa: B018 - a bad observation is refused before any verdict
        if not is_infinite(self.length):
            yield from answers.consistency(self.prior)
            return
        try:
            yield Finding.of(
                sure := self.prior.avoids_sure_loss(), "avoids_sure_loss", Status.NEGATIVE
            )
            yield Finding(
                data={"avoids_partial_loss": bool(sure and self.prior.avoids_partial_loss())}
            )
            yield Finding.of(self.prior.is_coherent(), "coherent") if sure else _INCOHERENT
        except Undecided as error:
            data = {"coherent": None, "undecided": str(error)}
            yield Finding([Paragraph(["Undecided: ", str(error), "."])], data, (), Status.UNDECIDED)

    def question(self, text: str, node: tree.Node) -> Question:
        scope: Any = self.scope
        scope.remaining = self.model.length
        name = node.function if isinstance(node, tree.Call) else ""
        if isinstance(node, tree.Call) and name in ("extends", "longest_length"):
            return self._extendability(node)
        if name in ("desirable", "dilation", "contains"):
            raise InputError(f"{name}(…) is no query for an exchangeable model")
        if not is_infinite(self.length):
            return super().question(text, node)
        answer = answers.question(self.scope, text, node)
        if not isinstance(answer, partial) or answer.func is not answers.bounds:
            raise InputError(f"{name}(…) is no query for a model of infinite length")
        term, sides = answer.args[1:]
        return lambda: _infinite_bounds(text, term, sides, self.model)

    def _placed(self, data: Any, outcomes: Sequence[Any]) -> tuple[Scope, Any]:
        """The scope in which to read values, by what the table says or by its first outcome."""
        scope: Any = self.scope
        if isinstance(data, dict) and isinstance(data.get("values"), list | dict):
            if len(read_table(data, ("draws", "counts", "values"))) != 2:
                raise InputError("give the 'values' with either 'draws' or 'counts'")
            space = (
                scope.sequences(data["draws"]) if "draws" in data else scope.counts(data["counts"])
            )
            return Scope(space), data["values"]
        first = self.space.label(tuple(x) if isinstance(x := next(iter(outcomes), ""), list) else x)
        if first in scope.labels.positions or "," not in first:
            return scope, data
        return Scope(scope.sequences(first.count(",") + 1)), data

    def _on_one_space(self, assessment: Assessment) -> Assessment:
        gamble, given, draws = assessment.gamble, assessment.given, Draws(self.space)
        if given is None or given.space == gamble.space:
            return assessment
        length = max(draws.length(gamble), draws.length(given))
        gamble, condition = draws.extended(gamble, length), draws.extended(given, length)
        given = condition.space.event(condition)
        return Assessment(gamble, given, assessment.lower, assessment.upper, assessment.name)

    def _observed(self, data: Any) -> Any:
        outcome = self.scope.labels.outcome
        if isinstance(data, dict):
            return {outcome(label): times for label, times in data.items()}
        return read_list(data, "value", lambda x: outcome(self.space.label(x)))

    def _family(self, data: Any) -> Exchangeable:
        from exact.exchangeability import DirichletMixture, ImpreciseDirichlet, Independent

        table, scope = read_table(data, (*FAMILIES, "weights")), Scope(self.space)
        kinds = [key for key in FAMILIES if key in table]
        if len(kinds) != 1 or ("weights" in table and kinds != ["dirichlet"]):
            raise InputError(f"give one of {', '.join(FAMILIES)}; only dirichlet has weights")
        if "imprecise_dirichlet" in table:
            return ImpreciseDirichlet(self.space, read_number(scope, table[kinds[0]]))
        if "dirichlet" in table:
            contents = read_list(table["dirichlet"], "list of parameters", self.listed_gamble)
            weights = read_list(table.get("weights", []), "weight", partial(read_number, scope))
            return DirichletMixture(self.space, contents, weights if "weights" in table else None)
        items = table["independent"]
        if isinstance(items, list) and all(isinstance(x, str) for x in items):
            groups = read_list(items, "assessment", scope.assessments)
            return Independent(CredalSet(self.space, [x for group in groups for x in group]))
        masses = read_list(items, "mass function", self.listed_gamble)
        return Independent(map(self.space.mass_function, masses))

    def _extendability(self, call: tree.Call) -> Question:
        """`extends(length)` and `longest_length(sense)`; the former may name a sense too."""
        *lengths, last = [x.name if isinstance(x, tree.Name) else x for x in call.arguments]
        lengths, sense = (
            (lengths, last) if last in (MARGINAL, DOMINATED) else ([*lengths, last], MARGINAL)
        )
        if call.given or len(lengths) != (call.function == "extends"):
            raise InputError(
                "write extends(7), extends(infinite, dominated) or longest_length(marginal)"
            )
        if not lengths:
            return lambda: _longest(self.model.longest_length(sense), sense)
        (given,) = lengths
        length = _length(
            given if isinstance(given, str) else whole_number(self.scope.number(given))
        )
        return lambda: Finding.of(self.model.extends_to(length, str(sense)), "extends")


_INCOHERENT = Finding(data={"coherent": False})


def write(model: Any, writer: Writer) -> dict[str, Any]:
    if isinstance(model, Posterior) and hasattr(model.model, "assessments"):
        counts = dict(zip(map(model.space.label, model.space), model.observed))
        return write(model.model, writer) | {"observed": counts, "rule": model.rule}
    if hasattr(model, "priors"):
        return _family_keys(model)
    if not hasattr(model, "assessments"):
        raise InputError("save the model that this one comes from, or its count distribution")
    inner = _DrawWriter(model.space)
    inner.scope.names |= writer.scope.names
    keys = {
        "length": INFINITE if is_infinite(model.length) else model.length,
        "assessments": list(map(inner.assessment, model.assessments)),
    }
    return keys | {key: x for key, x in (("events", inner.events), ("gambles", inner.gambles)) if x}


class _DrawWriter(Writer):
    """A gamble on several draws gets a name, and a table that says which draws."""

    @cached_property
    def scope(self) -> DrawScope:
        return DrawScope(self.space, math.inf)

    def expression(self, gamble: Gamble) -> str:
        if gamble.space == self.space:
            return super().expression(gamble)
        kind = gamble.space.event(gamble) if gamble.is_indicator() else gamble
        fresh = (
            f"{'A' if gamble.is_indicator() else 'f'}{k}" for k in count(len(self.scope.names) + 1)
        )
        names = chain([gamble.name] * gamble.name.isidentifier(), fresh)
        while gamble not in self._names:
            name = next(names)
            if name not in RESERVED and self.scope.is_free(name):
                self.define(name, kind)
        return self._names[gamble]

    def values(self, vector: Any) -> Any:
        return self._placed(vector, Writer(vector.space).values(vector))

    def outcomes(self, event: Any) -> Any:
        return self._placed(event, Writer(event.space).outcomes(event))

    def _placed(self, gamble: Gamble, values: Any) -> Any:
        if gamble.space == self.space:
            return values
        kind, length = Draws(self.space).described(gamble)
        return {"counts" if kind == "counts" else "draws": length, "values": values}


def _family_keys(model: Any) -> dict[str, Any]:
    if hasattr(model, "s"):
        counts = dict(zip(map(model.space.label, model.space), model.counts))
        return {"exchangeable": {"imprecise_dirichlet": model.s}, "observed": counts}
    if not hasattr(model, "source"):
        contents, weights = zip(*((list(x.vertices[0]), x.weight) for x in model.priors[0]))
        return {"exchangeable": {"dirichlet": list(contents), "weights": list(weights)}}
    if not isinstance(model.source, CredalSet):
        return {"exchangeable": {"independent": list(map(list, model.source))}}
    writer = Writer(model.space)
    bounds = (bound._replace(name="").assessment() for bound in model.source.items)
    statements = [_spelled_out(writer, assessment) for assessment in bounds]
    return {"exchangeable": {"independent": statements}}


def _spelled_out(writer: Writer, assessment: Assessment) -> str:
    """A statement that uses no names but those of the categories."""
    terms = (
        f"{spell(x)}*{writer.space.quoted(outcome)}" for outcome, x in assessment.gamble.items()
    )
    (bound,) = assessment.bounds()
    return f"E({' + '.join(terms)}) {'>=' if bound.sign == LOWER else '<='} {spell(bound.price)}"


def _infinite_bounds(text: str, term: Term, sides: Sequence[str], model: Any) -> Finding:
    """Exact values where they are found, each with the best certificate that it has."""
    found = _by_rule(text, term, sides, model, NATURAL)
    if term.given is None or model.lower(term.given) != 0:
        return found
    if model.upper(term.given) == 0:
        return Finding(
            found.blocks, {**found.data, REGULAR: None}, found.certificates, found.status
        )
    regular = _by_rule([text, ", regular extension"], term, sides, model, REGULAR)
    if regular.data == found.data:
        return found
    return Finding(
        [*found.blocks, *regular.blocks],
        {**found.data, REGULAR: regular.data},
        [*found.certificates, *regular.certificates],
        max(found.status, regular.status),
    )


def _by_rule(label: Inline, term: Term, sides: Sequence[str], model: Any, rule: str) -> Finding:
    gamble = term.gamble + term.constant if term.constant else term.gamble
    data: dict[str, Any] = {}
    shown: dict[str, Inline] = {}
    certificates, status = [], Status.ANSWERED
    for side in sides:
        try:
            shown[side] = getattr(model, side)(gamble, term.given, rule)
            data[side] = plain(shown[side])
        except Undecided as error:
            if error.bracket is None:
                raise
            shown[side] = ["between ", error.bracket[0], " and ", error.bracket[1]]
            data |= {side: None, f"{side}_bracket": error.bracket, "undecided": str(error)}
            status = Status.UNDECIDED
        ways = [f"certify_{side}"] * (data[side] is not None) + [f"certify_bracket_{side}"]
        certificate = next(_certificates(model, ways, gamble, term.given, rule), None)
        certificates.append(certificate)
        if certificate is None:
            shown[side] = [shown[side], " (no certificate)"]
            data["uncertified"] = [*data.get("uncertified", ()), side]
    blocks: list[Block] = [Table(answers.HEADER, [answers.row(label, shown)])]
    return Finding(blocks, data, certificates, status)


def _certificates(
    model: Any, ways: Iterable[str], gamble: Any, given: Any, rule: str
) -> Iterator[Any]:
    for way in ways:
        try:
            yield getattr(model, way)(gamble, given=given, rule=rule)
        except Undecided:
            continue


def _longest(length: Any, sense: Any) -> Finding:
    shown = INFINITE if is_infinite(length) else str(length)
    words = f"The longest length that the model extends to ({sense}) is {shown}."
    return Finding([Paragraph(words)], {"longest_length": shown})


def _length(data: Any) -> Any:
    if isinstance(data, str) and data.strip().lower() in (INFINITE, "infinity", "inf", "∞"):
        return math.inf
    if isinstance(data, str) and re.fullmatch(r"\s*[0-9]{1,100}\s*", data):
        return int(data)
    if isinstance(data, str) and data.isalpha():
        raise unknown("length", data, [INFINITE])
    if type(data) is not int or data < 1:
        raise expected('a whole number from 1 up, or "infinite"', data)
    return data
