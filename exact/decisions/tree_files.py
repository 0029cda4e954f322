"""The key `tree`: which strategies of a decision tree are optimal under the file's model."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.display import Items, Paragraph, plain
from exact.core.errors import InputError
from exact.core.gambles import Gamble
from exact.decisions.files import SETTINGS, Decided, Problem, Settings, saved
from exact.decisions.strategies import Strategies
from exact.decisions.trees import Chance, Choice, Node, TreeLike, checked_tree
from exact.documents.document import Document
from exact.documents.errors import located
from exact.documents.fields import Field
from exact.documents.kinds import Step
from exact.documents.questions import FileModel
from exact.documents.reports import Finding
from exact.documents.subjects import Subject
from exact.documents.values import read_table
from exact.documents.writer import Writer
from exact.models import Domain
from polyhedra.numbers import excerpt

NODES = "choose", "observe"


def _read_tree(document: Document, data: object) -> TreeLike:
    tree = _read_node(document, data)
    if isinstance(tree, Gamble):
        raise InputError("a tree starts with a table 'choose' or 'observe'")
    checked_tree(tree, Domain(document.space))
    return tree


def _read_node(document: Document, data: object) -> Choice | Chance | Gamble:
    """A table `choose` or `observe`, perhaps beside a `reward`; anything else is a leaf."""
    if not isinstance(data, dict) or not any(isinstance(x, dict) for x in data.values()):
        return _read_reward(document, data)
    table = read_table(data, (*NODES, "reward"))
    if sum(key in table for key in NODES) != 1:
        raise InputError("a node has either 'choose' or 'observe'")
    is_choice = "choose" in table
    branches = {}
    for key, branch in read_table(table["choose" if is_choice else "observe"]).items():
        with located(excerpt(key)):
            label = key if is_choice else document.event(key).named(key)
            if label in branches:
                raise InputError("an earlier branch has the same event")
            branches[label] = _read_node(document, branch)
    node = Choice(branches) if is_choice else Chance(branches)  # type: ignore[arg-type]
    return node + _read_reward(document, table["reward"]) if "reward" in table else node


def _read_reward(document: Document, data: object) -> Gamble:
    if isinstance(data, str | list | dict):
        return document.constant_gamble(data)
    return document.space.constant(document.constant(data))


def _write_tree(writer: Writer, root: Node) -> object:
    def written(node: Node) -> object:
        if not node.branches:
            value = node.reward.min()
            is_whole = value == node.reward.max() and value.denominator == 1
            return int(value) if is_whole else writer.expression(node.reward)
        branches = {
            str(label) if event is None else writer.expression(event): written(then)
            for label, event, then in node.branches
        }
        return {"choose" if node.is_choice else "observe": branches}

    if not root.branches:
        raise InputError("a tree that is saved starts with a Choice or a Chance")
    return written(root)


def _solved(tree: TreeLike, model: FileModel, problem: Problem) -> Finding:
    found = Strategies(model, tree, problem.criterion, problem.given, problem.rule)
    listed = [strategy.formula() for strategy in found]
    choices = [[{"after": list(path), "choose": x} for path, x in s.items()] for s in found]
    data = {"optimal": list(map(plain, listed)), "strategies": choices, "method": found.method}
    return Finding([Paragraph(found.title()), Items(listed)], data, [found.certificate])


def _decided(document: Document, source: Subject, tree: TreeLike, decision: Settings) -> Decided:
    return Decided(document, source, {}, decision, partial(_solved, tree))


TREE = Step(
    {"tree": Field[Any](_read_tree, _write_tree), "decision": SETTINGS},
    _decided,
    partial(saved, "tree"),
    excludes=("options", "decision", "parameter", "parameters"),
)
