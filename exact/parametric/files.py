"""The keys `parameter` and `parameters`: files whose answers are formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, cast

from exact.core.assessments import LOWER, UPPER, Assessment
from exact.core.certificates import Postponed, Verdict
from exact.core.display import Block, Inline, Items, Paragraph, Table
from exact.core.errors import InputError, Undecided
from exact.core.gambles import Event, Gamble
from exact.core.inputs import GambleLike
from exact.core.terms import Term
from exact.decisions.decision import heading
from exact.decisions.files import Decided, Problem
from exact.documents.document import Document
from exact.documents.errors import located
from exact.documents.fields import AS_WRITTEN, Field
from exact.documents.kinds import Step
from exact.documents.questions import BOTH, FileModel, Question
from exact.documents.reports import Finding, Status
from exact.documents.subjects import Assessed, Derived, Subject
from exact.documents.values import read_table, read_text
from exact.documents.writer import Writer
from exact.language import Scope, tree
from exact.models import NATURAL, REGULAR, Query
from exact.parametric.answers import Answer
from exact.parametric.assessments import ParametricAssessment, ParametricBound
from exact.parametric.decisions import optimal_regions
from exact.parametric.displays import as_text, shown_cases, shown_pieces
from exact.parametric.domains import define_parameters, expected_gamble
from exact.parametric.engine import PARTIAL_LOSS
from exact.parametric.expressions import UNDECIDED
from exact.parametric.formulas import ALWAYS, Condition
from exact.parametric.models import ParametricPrevision
from exact.parametric.parameters import Parameter, Quantity, bounds_of, merged
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, spell

SIGNS = {"lower": LOWER, "upper": UPPER}
HEADER = "query", "bound", "formula", "for"

Answers = Mapping[str, Answer]
"""By side."""


@dataclass(frozen=True)
class Formulas:
    """Formulas by natural extension, and also by regular extension where that differs."""

    text: str
    gamble: Gamble | Quantity
    given: Event | None
    sides: Sequence[str]

    def __call__(self, model: ParametricPrevision) -> Finding:
        by_rule = {NATURAL: self._answers(model, NATURAL)}
        data: dict[str, object] = _texts(by_rule[NATURAL])
        needs_layers = any(answer.solution.needs_layers for answer in by_rule[NATURAL].values())
        if needs_layers and self.given is not None:
            try:
                regular = self._answers(model, REGULAR)
            except InputError:  # the condition is impossible at every value
                data[REGULAR] = None
            else:
                if _texts(regular) != data:
                    by_rule[REGULAR], data[REGULAR] = regular, _texts(regular)
        answers = [(rule, side, x) for rule, each in by_rule.items() for side, x in each.items()]
        proofs = [
            Postponed(partial(model.engine.certificate_of, self._query(model, side, rule), x))
            for rule, side, x in answers
        ]
        status = _status(all(x.solution.is_complete for _, _, x in answers))
        return Finding(list(self._shown(model, by_rule)), data, proofs, status)

    def _query(self, model: ParametricPrevision, side: str, rule: str) -> Query:
        gamble = cast("GambleLike", self.gamble)
        return model.domain.query(SIGNS[side], gamble, self.given, rule)

    def _answers(self, model: ParametricPrevision, rule: str) -> Answers:
        return {side: model.engine.answer(self._query(model, side, rule)) for side in self.sides}

    def _shown(self, model: ParametricPrevision, by_rule: Mapping[str, Answers]) -> Iterator[Block]:
        labelled = {
            f"{self.text}, {rule} extension" if len(by_rule) > 1 else self.text: answers
            for rule, answers in by_rule.items()
        }
        if all(x.is_piece_by_piece for answers in by_rule.values() for x in answers.values()):
            yield Table(HEADER, [row for item in labelled.items() for row in _rows(*item)])
            return
        region = _region_without_loss(model)
        where = "" if region == ALWAYS else ", where the model avoids loss"
        for label, answers in labelled.items():
            for side, answer in answers.items():
                title = [side.capitalize(), " bound of ", label, where]
                yield from shown_cases(title, answer.cases(region))


def _texts(answers: Answers) -> dict[str, object]:
    return {side: as_text(answer.expression) for side, answer in answers.items()}


def _rows(label: str, answers: Answers) -> Iterator[list[Inline]]:
    """One for each piece of a formula in a sole parameter."""
    for side, answer in answers.items():
        for piece in shown_pieces(answer.pieces, answer.variables.parameters[0]):
            yield [label, side, *piece]
            label = ""


def _region_without_loss(model: ParametricPrevision) -> Condition:
    """What the report says first, and need not repeat in each formula. A worker that has only
    some of the queries finds it for itself."""
    try:
        region = model.engine.known_region(PARTIAL_LOSS)
    except Undecided:
        return ALWAYS
    return region.condition if region.is_settled else ALWAYS


@dataclass(eq=False)
class Family(Derived):
    """A model for all values of the parameters."""

    parameters: Sequence[Parameter]
    bounds_given: Assessed

    def build(self) -> ParametricPrevision:
        blank, assessments = self.bounds_given
        return ParametricPrevision(blank, assessments, self.parameters)

    def description(self) -> Iterable[Block]:
        return Subject.description(self)

    def verdicts(self) -> Iterable[Finding]:
        return _consistency(self.model)

    def question(self, text: str, node: tree.Node) -> Question:
        scope = self.document.scope
        sides: Sequence[str] = BOTH
        if isinstance(node, tree.Call) and node.function in sides:
            sides = [node.function]
            node = tree.Call("E", node.arguments, node.given, place=node.place)
        is_other = isinstance(node, tree.Call) and node.function not in scope.functions
        value = None if is_other else scope.value(node)
        if isinstance(value, Term) or (isinstance(value, Quantity) and value.has(Term)):
            return Formulas(text, *expected_gamble(value), sides)
        raise InputError("with a parameter, a query is P(…), E(…), lower(…) or upper(…)")


@dataclass(eq=False)
class Unchanged(Derived):
    """A model without the parameters, which only the options use."""

    parameters: Sequence[Parameter]

    def question(self, text: str, node: tree.Node) -> Question:
        if any(tree.Name(parameter.name) in node.walk() for parameter in self.parameters):
            raise _only_in_options()
        return self.source.question(text, node)


def _with_parameters(document: Document, source: Subject, **_: object) -> Subject:
    parameters = _declared(document)
    if isinstance(source, Decided):
        inner = _with_parameters(document, source.source)
        return replace(source, source=inner, decide=partial(_decision, parameters))
    assessed = source.assessed()
    uses_parameters = any(isinstance(x, ParametricAssessment) for x in assessed.assessments)
    if uses_parameters and assessed.blank is None:
        raise _only_in_options()
    if uses_parameters or assessed.blank is document.space:
        return Family(document, source, parameters, assessed)
    return Unchanged(document, source, parameters)


def _only_in_options() -> InputError:
    return InputError(
        "here only options may use the parameter; bounds may use it in a file of assessments, of a"
        " standard model or of a finite length, if nothing updates the model"
    )


def _decision(parameters: Sequence[Parameter], model: FileModel, problem: Problem) -> Finding:
    try:
        regions = optimal_regions(model, *problem, *parameters)
    except Undecided as error:
        words = [heading(problem.criterion, problem.given), ": undecided, as ", str(error), "."]
        return Finding([Paragraph(words)], {"undecided": str(error)}, status=Status.UNDECIDED)
    lines = [[name, ": ", region.formula()] for name, region in regions.items()]
    blocks: list[Block] = [
        Paragraph([heading(problem.criterion, problem.given), ":"]),
        Items(lines),
    ]
    data = {"optimal_for": {name: as_text(x.expression) for name, x in regions.items()}}
    return Finding(blocks, data, status=_status(all(x.is_settled for x in regions.values())))


def _status(is_settled: bool) -> Status:
    return Status.ANSWERED if is_settled else Status.UNDECIDED


def _consistency(model: ParametricPrevision) -> Iterator[Finding]:
    """Each verdict, as a truth for all the values, and as the region in which it holds."""
    questions: dict[str, Callable[[], Verdict]] = {
        "avoids_sure_loss": model.avoids_sure_loss,
        "avoids_partial_loss": model.avoids_partial_loss,
        "coherent": model.is_coherent,
    }
    earlier = None
    for key, ask in questions.items():
        try:
            verdict = ask()
        except Undecided as error:
            words = Paragraph([f"Undecided ({key.replace('_', ' ')}): {error}."])
            yield Finding([words], {key: None, f"{key}_for": None}, status=Status.UNDECIDED)
            continue
        data = {key: verdict.holds, f"{key}_for": as_text(verdict.witness)}
        is_settled = not verdict.witness.has(UNDECIDED)
        is_news = not is_settled or verdict.witness != earlier
        if is_news or (key == "coherent" and (verdict or len(model.parameters) == 1)):
            yield Finding([*verdict.describe()], data, [verdict.certificate], _status(is_settled))
        elif key == "coherent":
            words = Paragraph("The model is coherent wherever it avoids loss.")
            yield Finding([words], data, [verdict.certificate])
        else:
            yield Finding([], data)
        earlier = verdict.witness
    model.require_no_loss()


def _declared(document: Document) -> Sequence[Parameter]:
    if "parameter" not in document.data:
        return document.read("parameters", _read_parameters)
    if "parameters" in document.data:
        raise InputError("give either 'parameter' or 'parameters', which can hold them all")
    return [document.read("parameter", _read_parameter)]


def _name_parameters(document: Document, scope: Scope) -> None:
    parameters = _declared(document)
    with located("parameter" if "parameter" in document.data else "parameters"):
        define_parameters(scope, parameters)


def _read_parameter(data: object) -> Parameter:
    table = read_table(data)
    if table.keys() != {"name", "between"}:
        raise InputError(
            'write it as parameter = { name = "eps", between = [0, 1] }, or several as'
            " parameters = { a = [0, 1], b = [0, 1] }"
        )
    return Parameter(
        read_text(table["name"], "a name"), cast("Sequence[NumberLike]", table["between"])
    )


def _read_parameters(data: object) -> Sequence[Parameter]:
    if not isinstance(data, dict) or not data or isinstance(data.get("name"), str):
        raise InputError("write them as parameters = { a = [0, 1], b = [0, 1] }")
    parameters = []
    for name, between in data.items():
        with located(shorten(name)):
            if not isinstance(between, list) or len(between) != 2:
                raise InputError(
                    f"a parameter lies between two numbers, as in {shorten(name)} = [0, 1]"
                )
            parameters.append(Parameter(name, between))
    return merged(parameters)


def _write_parameter(writer: Writer, parameter: Parameter) -> object:
    writer.scope.define(parameter.name, parameter)
    return {"name": parameter.name, "between": list(parameter.range)}


def _write_parameters(writer: Writer, parameters: Sequence[Parameter]) -> object:
    for parameter in parameters:
        writer.scope.define(parameter.name, parameter)
    return {parameter.name: list(parameter.range) for parameter in parameters}


def _write_assessments(writer: Writer, model: ParametricPrevision) -> object:
    return [_statement(writer, item, len(model.parameters) == 1) for item in model.assessments]


def _statement(writer: Writer, item: Assessment | ParametricAssessment, in_full: bool) -> object:
    if not isinstance(item, ParametricAssessment):
        return writer.assessment(item)
    relations = [(bound, ">=" if bound.sign == LOWER else "<=") for bound in bounds_of(item)]
    if item.equality:
        relations = [(item.equality, "==")]
    text = " and ".join(
        f"{_written_term(writer, bound)} {relation} {_written_number(writer, bound.price, in_full)}"
        for bound, relation in relations
    )
    return {"name": item.name, "statement": text} if item.name else text


def _written_term(writer: Writer, bound: ParametricBound) -> str:
    return " + ".join(
        "*".join([*map(writer.space.quoted, names), writer.term(gamble, bound.given)])
        for names, gamble in bound.gamble.parts.items()
        if bound.gamble.is_fixed or not gamble.is_zero()
    )


def _written_number(writer: Writer, number: Quantity, in_full: bool) -> str:
    """`in_full`, even a constant 0 and a coefficient 1 are written."""
    constant: Fraction = number.parts[()]
    text = spell(constant) if constant or in_full or number.is_fixed else ""
    for names, x in number.parts.items():
        if names:
            factors = [spell(abs(x))] if in_full or abs(x) != 1 else []
            sign = (" - " if x < 0 else " + ") if text else ("-" if x < 0 else "")
            text += sign + "*".join([*factors, *map(writer.space.quoted, names)])
    return text


def _values(model: ParametricPrevision) -> tuple[FileModel, Mapping[str, object]]:
    if len(model.parameters) > 1:
        return model.blank, {"parameters": model.parameters, "assessments": model}
    return model.blank, {"parameter": model.parameter, "assessments": model}


def _written_by(write: Callable[[Writer, Any], object]) -> Field[Any]:
    """A key that is read elsewhere: the parameters with the names, the assessments by the kind."""
    return Field(AS_WRITTEN.read, write).optional()


PARAMETERS = Step(
    {
        "parameter": _written_by(_write_parameter),
        "parameters": _written_by(_write_parameters),
        "assessments": _written_by(_write_assessments),
    },
    _with_parameters,
    _values,
    _name_parameters,
)
