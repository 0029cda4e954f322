"""The keys of a network's file, and how its queries are answered."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TypeAlias, cast

from exact.core.display import Paragraph, plain
from exact.core.errors import InputError
from exact.core.products import ProductSpace, names_in
from exact.core.spaces import Space
from exact.documents.document import Document, Known
from exact.documents.errors import located
from exact.documents.fields import AS_WRITTEN, CONSTANT, Field
from exact.documents.kinds import Kind
from exact.documents.questions import Bounds, Cells, FileModel, Question, read_term
from exact.documents.reports import Finding, Status
from exact.documents.sources import Contents
from exact.documents.values import read_list, read_mapping, read_table, read_text
from exact.documents.writer import Writer
from exact.language import Labels, tree
from exact.models import REGULAR, Model
from exact.networks.engines import Bracketed
from exact.networks.network import STRONG, CredalNetwork
from exact.networks.structure import LocalModels, checked_parents
from exact.previsions.files.subjects import Judged
from polyhedra.errors import shorten

Parents: TypeAlias = Mapping[str, Sequence[str]]
Rows: TypeAlias = Mapping[tuple[Hashable, ...], Model]
Models: TypeAlias = Callable[[Parents], Mapping[str, LocalModels]]
"""The local models are built with the network, since that may show a loss."""


@dataclass(eq=False)
class Network(Judged):
    """A credal network, perhaps contaminated."""

    independence: str
    contamination: Fraction | None
    parents: Parents
    models: Models

    def build(self) -> CredalNetwork:
        parents = checked_parents(_variables(self.document).names, self.parents)
        network = CredalNetwork(self.models(parents), parents, independence=self.independence)
        return network if self.contamination is None else network.contaminated(self.contamination)

    def bounds(self, text: str, node: tree.Node) -> Question:
        term = read_term(self.document.scope, node)
        return NetworkBounds(text, *term, self.document.context.certifies)


class NetworkBounds(Bounds):
    """Whether a condition can have probability zero is far cheaper than its bounds."""

    def __call__(self, model: FileModel) -> Finding:
        try:
            found = super().__call__(model)
        except Bracketed as error:
            data = {"undecided": str(error), "bracket": error.bracket}
            words = Paragraph([self.text, " is undecided: ", str(error)])
            return Finding([words], data, [error.certificate], Status.UNDECIDED)
        is_impossible = REGULAR in found.data and found.data[REGULAR] is None
        if self.given is None or not is_impossible:
            return found
        remark = f"The observation {plain(self.given.formula())} is impossible in this network."
        return replace(found, blocks=[*found.blocks, Paragraph(remark)])

    def rules_may_differ(self, model: FileModel) -> bool:
        if not isinstance(model, CredalNetwork) or self.given is None:
            return super().rules_may_differ(model)
        return not model.engine.is_likely(self.given)

    def regular_cells(self, model: FileModel) -> Cells | None:
        if not isinstance(model, CredalNetwork) or self.given is None:
            return super().regular_cells(model)
        if not model.engine.is_possible(self.given):
            return None
        return {side: self.cell(model, side, REGULAR) for side in self.sides}


def contents(spaces: Mapping[str, Space], parents: Parents, rows: Mapping[str, Rows]) -> Contents:
    """The keys for a network under strong independence that another format has given."""
    models = {name: rows[name] if parents[name] else rows[name][()] for name in spaces}
    keys = {
        "variables": Known(ProductSpace(spaces)),
        "independence": STRONG,
        "parents": Known(parents),
        "models": Known(lambda _: models),
    }
    return Contents(keys)


def _variables(document: Document) -> ProductSpace:
    if not isinstance(document.space, ProductSpace):
        raise InputError("a network needs 'variables' in place of 'outcomes'")
    return document.space


def _name(space: ProductSpace, text: str) -> str:
    return space.names[space.number(text)]


def _read_parents(document: Document, data: object) -> Parents:
    def names(listed: object) -> list[str]:
        items = [listed] if isinstance(listed, str) else listed
        return names_in(read_list(items, "parent", lambda x: read_text(x, "a name in quotes")))

    return read_mapping(data, partial(_name, _variables(document)), names)


def _read_models(document: Document, data: object) -> Models:
    space = _variables(document)
    tables = read_mapping(data, partial(_name, space), read_table)

    def rows(name: str, parents: Sequence[str]) -> LocalModels:
        if name not in tables:
            raise InputError("there is no table for it under 'models'")
        read = partial(document.context.read_part, space.variables[name])
        if "given" not in tables[name]:
            return cast(Model, read(tables[name]))
        if not parents:
            raise InputError("it has rows under 'given', but no entry under 'parents'")
        given = read_table(tables[name], ["given"])["given"]
        return read_mapping(
            given, partial(Labels(space.subspace(parents)).outcome, kind="row"), read
        )

    def models(parents: Parents) -> Mapping[str, LocalModels]:
        found = {}
        for name in space.names:
            with located(f"model of {shorten(name)!r}"):
                found[name] = rows(name, parents[name])
        return found

    return models


def _write_models(writer: Writer, models: Models) -> object:
    def table(rows: LocalModels) -> object:
        if not isinstance(rows, Mapping):
            return writer.write_part(rows)
        given = {writer.label(row): writer.write_part(model) for row, model in rows.items()}
        if len(given) < len(rows):
            raise InputError("two rows of a variable are written alike: take the commas out")
        return {"given": given}

    return {name: table(rows) for name, rows in models({}).items()}


def _values(network: CredalNetwork) -> Mapping[str, object]:
    models = network.definition().fields["models"]
    parents = {name: list(own) for name, own in network.parents.items() if own}
    return {"independence": network.independence, "parents": parents, "models": lambda _: models}


NETWORK = Kind(
    {
        "independence": AS_WRITTEN,
        "contamination": CONSTANT.optional(),
        "parents": Field(_read_parents).optional({}),
        "models": Field(_read_models, _write_models),
    },
    Network,
    _values,
    excludes=["parameter", "parameters", "actual"],
)
