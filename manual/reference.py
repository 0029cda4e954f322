"""The pages of the reference, in reStructuredText."""

import inspect
import re
from collections import defaultdict
from functools import cached_property
from itertools import groupby
from textwrap import indent

from manual import names, source

TITLES = {
    "exact.core": "Spaces, gambles, verdicts and errors",
    "exact.models": "What every model answers",
    "exact.previsions": "Previsions, credal sets and desirability",
    "exact.capacities": "Standard models and products",
    "exact.networks": "Networks",
    "exact.chains": "Chains",
    "exact.decisions": "Decisions and trees",
    "exact.parametric": "Parametric models",
    "exact.polynomials": "Polynomials",
    "exact.exchangeability": "Exchangeable models",
    "exact.extended": "Extended models",
    "exact.files": "Loading and saving",
    "exact.language": "Statements as text",
    "exact.textbook": "Teaching material",
    "proofs": "The package proofs",
    "polyhedra": "The package polyhedra",
}
"""The title of each page, by the package that defines its names."""


def pages() -> dict[str, str]:
    """The text of each page, by its name."""
    paths = defaultdict(list)
    for path in names.public_names():
        paths[page_of(path)].append(path)
    return {page: _page(title, paths[page]) for page, title in TITLES.items()}


def page_of(path: str) -> str:
    """The page that has the entry of a name."""
    if not path.startswith("exact."):
        return path.partition(".")[0]
    # A name of the package itself stands with the subpackage that defines it.
    home = names.public_names()[path].__module__ if path.count(".") == 1 else path
    if not home.startswith("exact."):
        return "exact.core"  # the errors and the time limit, which polyhedra defines
    page = ".".join(home.split(".")[:2])
    if page not in TITLES:
        raise LookupError(f"{path} has no page in the reference: add {page} to TITLES")
    return page


def _page(title: str, paths: list[str]) -> str:
    parts = [_heading(title, "=")]
    for section, group in groupby(paths, _section_of):
        parts += [_heading(section, "-"), *map(_entry, group)]
    return "\n\n".join(parts) + "\n"


def _section_of(path: str) -> str:
    return (
        "What the calls return" if path in names.RESULTS else f"From ``{path.rpartition('.')[0]}``"
    )


def _heading(text: str, rule: str) -> str:
    return f"{text}\n{rule * len(text)}"


def _entry(path: str) -> str:
    thing = names.public_names()[path]
    module, _, name = path.rpartition(".")
    location = f".. currentmodule:: {module}\n\n"
    if inspect.isclass(thing):
        return location + _directive("class", name + _constructor(thing), *_contents(thing))
    if callable(thing):
        return location + _directive("function", name + _signature(thing), _docstring(thing))
    return location + _directive("data", name, f"``{thing!r}``")


def _contents(kind: type) -> list[str]:
    links = [f":class:`~{path}`" for path in names.listed_bases(kind)]
    return [
        _docstring(kind),
        f"Further members: see {', '.join(links)}." if links else "",
        *(_attribute(*attribute) for attribute in names.attributes(kind)),
        *(_method(kind, name) for name in names.methods(kind)),
    ]


def _constructor(kind: type) -> str:
    """The parameters of a class that users call, as its example shows; they are handed the rest."""
    if not re.search(rf"(>>>|\.\.\.) .*\b{kind.__name__}\(", inspect.getdoc(kind) or ""):
        return ""
    constructor = inspect.getattr_static(kind, "__init__")
    if source.has(constructor):
        return f"({source.signature(constructor)[0]})"
    fields = ", ".join(attribute.name for attribute in source.attributes(kind))
    return f"({fields})" if fields else ""


def _method(kind: type, name: str) -> str:
    member = getattr(kind, name)
    docstring = _docstring(member)
    if isinstance(member, property | cached_property):
        getter = member.fget if isinstance(member, property) else member.func
        return _attribute(name, source.signature(getter)[1], docstring)
    is_of_class = isinstance(inspect.getattr_static(kind, name), classmethod | staticmethod)
    option = "\n   :classmethod:" if is_of_class else ""
    return _directive("method", name + _signature(member) + option, docstring)


def _attribute(name: str, annotation: str, docstring: str) -> str:
    option = f"\n   :type: {annotation}" if annotation else ""
    return _directive("attribute", name + option, docstring)


def _docstring(thing: object) -> str:
    paragraphs = (inspect.getdoc(thing) or "").split("\n\n")
    return "\n\n".join(text if text.startswith(">>>") else _prose(text) for text in paragraphs)


def _prose(text: str) -> str:
    """Outside backticks, `|` and `*` are mathematics and not markup. A page's path links to it."""
    text = re.sub(r"(`[^`]*`)|[|*]", lambda found: found[1] or f"\\{found[0]}", text)
    text = re.sub(r"`[^`]*`", r"\\ \g<0>\\ ", text)  # code may touch a letter or a sign
    return re.sub(r"docs/([\w-]+)\.md", r":doc:`/\1`", text)


def _signature(function: object) -> str:
    parameters, result = source.signature(function)
    return f"({parameters}) -> {result}" if result else f"({parameters})"


def _directive(kind: str, head: str, *paragraphs: str) -> str:
    body = [indent(paragraph, "   ") for paragraph in paragraphs if paragraph]
    return "\n\n".join([f".. {kind}:: {head}", *body])
