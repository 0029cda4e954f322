"""The key `parameter`: bounds and payoffs that are affine in it, and answers as formulas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from exact.core.assessments import LOWER, UPPER
from exact.core.display import Block, Inline, Items, Paragraph, Table
from exact.core.errors import InputError
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.terms import Term
from exact.exchangeability import Exchangeable
from exact.files import answers, previsions
from exact.files.model_file import ModelFile
from exact.files.reports import Finding, Question
from exact.files.values import read_table
from exact.language import Scope, tree
from exact.parametric.decisions import optimal_regions
from exact.parametric.expressions import as_expression, as_set, as_text, shown_pieces, shown_region
from exact.parametric.models import ParametricPrevision
from exact.parametric.parameters import Affine, Parameter, ParametricAssessment
from exact.parametric.pieces import Formula
from exact.previsions.models import NATURAL, REGULAR
from polyhedra.numbers import spell

if TYPE_CHECKING:
    from exact.files.decisions import Problem
    from exact.files.saving import Writer

SIGNS = {"lower": LOWER, "upper": UPPER}
HEADER = "query", "bound", "formula", "for"


class Layer(ModelFile):
    keys = ("parameter",)

    @cached_property
    def parameter(self) -> Parameter:
        return self.read("parameter", _parameter)

    def new_scope(self) -> Scope:
        scope, parameter = super().new_scope(), self.parameter
        self.read("parameter", lambda _: scope.define(parameter.name, parameter))
        scope.term = partial(_term, scope.space, scope.term)  # type: ignore[method-assign]
        return scope

    def build(self) -> Any:
        if not self._is_family:
            return super().build()
        if isinstance(self, previsions.File):
            return ParametricPrevision(self.space, self.assessments, self.parameter)
        file: Any = self
        aligned = (
            x if isinstance(x, ParametricAssessment) else file._on_one_space(x)
            for x in self.assessments
        )
        return ParametricPrevision(Exchangeable(self.space, file.length), aligned, self.parameter)

    def questions(self, more: Iterable[str] = ()) -> list[tuple[str, Question]]:
        self.scope, self._is_family  # noqa: B018 - their errors are not those of the first query
        return super().questions(more)

    def verdicts(self) -> Iterable[Finding]:
        return _consistency(self.model) if self._is_family else super().verdicts()

    def question(self, text: str, node: tree.Node) -> Question:
        if not self._is_family:
            if tree.Name(self.parameter.name) in node.walk():
                raise _only_in_options()
            return super().question(text, node)
        sides: Sequence[str] = answers.BOTH
        if isinstance(node, tree.Call) and node.function in sides:
            sides = [node.function]
            node = tree.Call("E", node.arguments, node.given, place=node.place)
        is_other = isinstance(node, tree.Call) and node.function not in self.scope.functions
        match term := None if is_other else self.scope.value(node):
            case Term():
                return partial(self._bounds, text, term, Fraction(0), sides)
            case Affine(constant=Term()):
                return partial(self._bounds, text, term.constant, term.slope, sides)
        raise InputError("with a parameter, a query is P(…), E(…), lower(…) or upper(…)")

    def decision(self, problem: Problem) -> Finding:
        """Takes the place of the ordinary decision, in a file that has options."""
        from exact.decisions.decision import heading

        regions = optimal_regions(self.model, *problem, self.parameter)
        lines = [[name, ": ", shown_region(x, self.parameter)] for name, x in regions.items()]
        blocks: list[Block] = [
            Paragraph([heading(problem.criterion, problem.given), ":"]),
            Items(lines),
        ]
        return Finding(blocks, {"optimal_for": {k: as_text(as_set(x)) for k, x in regions.items()}})

    @cached_property
    def _is_family(self) -> bool:
        """Whether the model is parametric. Other kinds stay as they are if their bounds allow."""
        is_listed = bool(self.document.get("assessments"))
        is_final = not {"then", "actual", "observed", "exchangeable"} & self.document.keys()
        if is_final and isinstance(self, previsions.File):
            return is_listed or getattr(self, "has_parameter", True)
        is_moving = getattr(self, "has_parameter", False) or (
            is_listed and any(isinstance(x, ParametricAssessment) for x in self.assessments)
        )
        if is_moving and not (is_final and isinstance(getattr(self, "length", None), int)):
            raise _only_in_options()
        return is_moving

    def _bounds(self, text: str, term: Term, slope: Any, sides: Sequence[str]) -> Finding:
        """Formulas by natural extension, and also by regular extension where that differs."""
        model, given = self.model, term.given
        gamble: Any = term.gamble + term.constant
        if is_moving := isinstance(slope, Gamble) or bool(slope):
            gamble = Affine(self.parameter, gamble, slope)

        def formulas(rule: str) -> dict[str, Formula]:
            return {side: model._pieces(SIGNS[side], gamble, given, rule) for side in sides}

        natural = formulas(NATURAL)
        data: dict[str, Any] = self._texts(natural)
        rows = self._rows(text, natural)
        if given is not None and model._may_be_null(given):
            try:
                texts = self._texts(regular := formulas(REGULAR))
            except InputError:  # the condition is impossible at every value
                data[REGULAR] = None
            else:
                if texts != data:
                    data[REGULAR] = texts
                    rows = self._rows([text, ", natural extension"], natural)
                    rows += self._rows([text, ", regular extension"], regular)
        proved = natural if given is None and not is_moving else {}
        certificates = [model._certify(SIGNS[side], gamble, x) for side, x in proved.items()]
        return Finding([Table(HEADER, rows)], data, certificates)

    def _texts(self, formulas: dict[str, Formula]) -> dict[str, Any]:
        return {side: as_text(as_expression(x, self.parameter)) for side, x in formulas.items()}

    def _rows(self, label: Inline, formulas: dict[str, Formula]) -> list[list[Inline]]:
        pieces = [
            (side, x) for side, f in formulas.items() for x in shown_pieces(f, self.parameter)
        ]
        return [["" if k else label, side, *piece] for k, (side, piece) in enumerate(pieces)]


def write(model: ParametricPrevision, writer: Writer) -> dict[str, Any]:
    parameter, length = model.parameter, getattr(model._vacuous, "length", None)
    if length is not None:
        from exact.files.exchangeability import _DrawWriter

        writer = _DrawWriter(model.space)
    writer.scope.define(parameter.name, parameter)
    name = writer.scope.space.quoted(parameter.name)

    def statement(item: Any) -> Any:
        if not isinstance(item, ParametricAssessment):
            return writer.assessment(item)
        text = " and ".join(
            f"{writer.term(bound.gamble)} {'>=' if bound.sign == LOWER else '<='}"
            f" {spell(bound.price)} {'-' if slope < 0 else '+'} {spell(abs(slope))}*{name}"
            for bound, slope in item.bounds
        )
        label = item.bounds[0].bound.name
        return {"name": label, "statement": text} if label else text

    declared = {"name": parameter.name, "between": list(parameter.range)}
    keys = {"parameter": declared, "assessments": list(map(statement, model.assessments))}
    own = {"length": length, "events": writer.events, "gambles": writer.gambles}
    return keys | {key: x for key, x in own.items() if length and x}


def _parameter(data: Any) -> Parameter:
    if len(table := read_table(data, ("name", "between"))) < 2:
        raise InputError('write it as parameter = { name = "eps", between = [0, 1] }')
    return Parameter(table["name"], table["between"])


def _only_in_options() -> InputError:
    return InputError(
        "here only options may use the parameter; bounds may use it in a file of assessments, of a"
        " standard model or of a finite length, if nothing updates the model"
    )


def _term(space: Space, ordinary: Any, subject: Any, given: Any) -> Any:
    """An expectation, whose gamble may have the parameter."""
    if isinstance(given, Affine):
        raise InputError("a condition is an event, and cannot have the parameter")
    if not isinstance(subject, Affine):
        return ordinary(subject, given)
    if isinstance(subject.constant, Term):
        raise InputError("expected an event or gamble, without P or E")
    constant = subject.constant
    gamble = constant if isinstance(constant, Gamble) else space.constant(constant)
    return Affine(subject.parameter, ordinary(gamble, given), subject.slope)


def _consistency(model: ParametricPrevision) -> Iterator[Finding]:
    """Each verdict, as a truth for all the values, and as the set of those for which it holds."""
    sure, partial_loss = model.avoids_sure_loss(), model.avoids_partial_loss()
    verdicts = {
        "avoids_sure_loss": sure,
        "avoids_partial_loss": partial_loss,
        "coherent": model.is_coherent(),
    }
    for key, verdict in verdicts.items():
        is_news = verdict is not partial_loss or verdict.witness != sure.witness
        data = {key: verdict.holds, f"{key}_for": as_text(verdict.witness)}
        yield Finding(list(verdict.describe()) * is_news, data, [verdict.certificate] * is_news)
    if not sure:  # the ends of the interval on which it holds
        ends = (model.at(value).avoids_sure_loss() for value in model._feasible)
        yield Finding(certificates=[verdict.certificate for verdict in ends])
    model.require_no_loss()
