"""Queries about desirability, dilation and membership."""

from __future__ import annotations

from exact.core.display import Inline, Paragraph, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.documents.questions import FileModel, Question, term_of
from exact.documents.reports import Finding
from exact.language import Scope, require_no_condition, tree
from exact.previsions import CredalSet, DesirableGambles, LowerPrevision


def desirability(scope: Scope, call: tree.Call) -> Question:
    """`desirable(f)` or `desirable(f | a)`, in each of the three senses."""
    term = term_of(scope, call)

    def answer(model: FileModel) -> Finding:
        if isinstance(model, CredalSet | LowerPrevision):
            model = DesirableGambles(model.space, model.assessments)
        if not hasattr(model, "classify"):
            raise InputError("this model is not a set of desirable gambles")
        asked = model if term.given is None else model.condition(term.given)
        verdicts = vars(asked.classify(term.gamble))
        given: Inline = "" if term.given is None else ["Given ", term.given.formula(), ", "]
        blocks = [Paragraph([given, verdict.reason]) for verdict in verdicts.values()]
        data = {key: bool(verdict) for key, verdict in verdicts.items()}
        return Finding(blocks, data, [verdict.certificate for verdict in verdicts.values()])

    return answer


def gamble_and_partition(scope: Scope, call: tree.Call) -> tuple[Gamble, list[Event]]:
    """Those of `dilation(f, a, b, …)`; the rest of the space, if any, is one more event."""
    if len(call.arguments) < 2 or call.given is not None:
        raise InputError("dilation takes a gamble and events, as in dilation(f, a, not a)")
    gamble: Gamble = term_of(scope, tree.Call("dilation", call.arguments[:1])).gamble
    cells: list[Event] = []
    for node in call.arguments[1:]:
        if isinstance(node, tree.Name) and (values := scope.values_of(node)):
            cells += [
                scope.takes(node.name, x).named(f"{node.name} == {x}") for x in values.positions
            ]
        else:
            cells.append(scope.captioned(scope.event(node), node))
    rest = ~cells[0].union(*cells[1:])
    if not rest.is_empty():
        cells.append(rest)
    return gamble, cells


def dilation(scope: Scope, call: tree.Call) -> Question:
    """`dilation(f, a, b, …)`."""
    gamble, cells = gamble_and_partition(scope, call)

    def answer(model: FileModel) -> Finding:
        verdict = model.dilates(gamble, cells)
        intervals = [
            {"given": None if cell is None else plain(cell.formula()), **interval._asdict()}
            for cell, interval in verdict.witness.items()
        ]
        data = {"dilates": bool(verdict), "intervals": intervals}
        return Finding([Paragraph(verdict.reason)], data, [verdict.certificate])

    return answer


def membership(scope: Scope, call: tree.Call) -> Question:
    """`contains(1/2, 1/4, 1/4)`, or `contains(p)` for masses that are given as a gamble is."""
    require_no_condition(call)
    is_named = len(call.arguments) == 1 and scope.space.size > 1
    values = scope.gamble(call.arguments[0]) if is_named else [*map(scope.number, call.arguments)]
    masses = scope.space.mass_function(values)

    def answer(model: FileModel) -> Finding:
        verdict = model.credal_set().contains(masses)
        blocks = [Paragraph([masses.formula(), ": ", verdict.reason])]
        return Finding(blocks, {"contains": bool(verdict)}, [verdict.certificate])

    return answer
