"""Signatures and attributes as the source spells them.

At run time an alias such as `GambleLike` is a long union, and an attribute that `__init__` sets
leaves no trace on its class. So both are read from the syntax tree.
"""

import ast
import inspect
import sys
from copy import deepcopy
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from typing import NamedTuple


class Attribute(NamedTuple):
    """An attribute of a class. Its annotation and its docstring may be empty."""

    name: str
    annotation: str
    docstring: str


def has(function: object) -> bool:
    """Whether a function is written in the source, and not generated as a dataclass's are."""
    return _definition(function) is not None


def signature(function: object) -> tuple[str, str]:
    """The parameters of a function without `self` or `cls`, and the type that it returns."""
    node = _definition(function)
    if node is None:
        raise LookupError(f"{function} is not defined in the source of its module")
    parameters = ast.unparse(_with_values(node.args, function.__module__))
    first, _, others = parameters.partition(", ")
    if first in ("self", "cls"):
        parameters = others.removeprefix("/").removeprefix(", ")
    return parameters, _text(node.returns)


def _with_values(arguments: ast.arguments, module: str) -> ast.arguments:
    """A default such as `MAXIMALITY` means nothing to a user, who needs its value."""

    def value_of(default: ast.expr) -> ast.expr:
        value = vars(sys.modules[module]).get(_text(default))
        if isinstance(value, Fraction):
            return ast.Constant(str(value))
        return ast.Constant(value) if isinstance(value, str | int) else default

    arguments = deepcopy(arguments)
    arguments.defaults = [value_of(default) for default in arguments.defaults]
    arguments.kw_defaults = [
        None if default is None else value_of(default) for default in arguments.kw_defaults
    ]
    return arguments


def attributes(kind: type) -> list[Attribute]:
    """What the body of a class declares, and then what its constructor sets."""
    definitions = _definitions(kind.__module__)
    if kind.__qualname__ not in definitions:  # it goes by the name of the package that exports it
        return []
    body = definitions[kind.__qualname__].body
    found = [
        Attribute(_text(statement.target), _text(statement.annotation), _docstring(following))
        for statement, following in zip_longest(body, body[1:])
        if isinstance(statement, ast.AnnAssign) and "ClassVar" not in _text(statement.annotation)
    ]
    constructor = definitions.get(f"{kind.__qualname__}.__init__")
    if isinstance(constructor, ast.FunctionDef):
        found += _set_by(constructor)
    return found


def _set_by(constructor: ast.FunctionDef) -> list[Attribute]:
    """An attribute has its own annotation, or that of the parameter that it is set to."""
    nodes = list(ast.walk(constructor))
    parameters = {node.arg: _text(node.annotation) for node in nodes if isinstance(node, ast.arg)}
    annotations = {}
    for node in nodes:
        match node:
            case ast.AnnAssign(target, annotation):
                annotations[_text(target)] = _text(annotation)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for left, right in zip(targets, values):
                    annotations[_text(left)] = parameters.get(_text(right), "")
            case ast.Assign([left], right):
                annotations[_text(left)] = parameters.get(_text(right), "")
    return [
        Attribute(node.attr, annotations.get(_text(node), ""), "")
        for node in nodes
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and _text(node.value) == "self"
    ]


def _definition(function: object) -> ast.FunctionDef | None:
    if not (inspect.isfunction(function) or inspect.ismethod(function)):
        return None
    node = _definitions(function.__module__).get(function.__qualname__)
    return node if isinstance(node, ast.FunctionDef) else None


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef | ast.ClassDef]:
    """The classes, functions and methods of a module. Of overloads, the last one counts."""
    found: dict[str, ast.FunctionDef | ast.ClassDef] = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node
            for inner in node.body:
                if isinstance(inner, ast.FunctionDef):
                    found[f"{node.name}.{inner.name}"] = inner
    return found


def _docstring(statement: ast.stmt | None) -> str:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return inspect.cleandoc(text)
    return ""


def _text(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else ""
