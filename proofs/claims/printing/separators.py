"""The mass functions that separate a gamble from the desirable ones, as a passage names them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from exact.core.display import Inline, listed
from proofs.claims import nodes
from proofs.claims.definitions import Axiom
from proofs.claims.nodes import Call, Comparison, Name, Node
from proofs.claims.notation import SEPARATOR
from proofs.claims.polynomials import Polynomial
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.wording import NOUGHT
from proofs.claims.translation import Known, Translation


class Separators:
    """One for each use of the separation theorem among the `known`. Several are numbered."""

    def __init__(self, translation: Translation, known: Iterable[Known | None] = ()) -> None:
        self._translation = translation
        axioms = (x for x in known if isinstance(x, Axiom) and x.name == "separation")
        self._operands = {self._value(x.operands[0]): x.operands for x in axioms}
        self._names = {
            separated: f"{SEPARATOR}{k}" if len(self._operands) > 1 else SEPARATOR
            for k, separated in enumerate(self._operands, start=1)
        }

    def introductions(self) -> Iterator[Inline]:
        """For each, a sentence with all that a later step may use of it."""
        for separated, (gamble, *judged) in self._operands.items():
            name = self._names[separated]
            subject: Inline = ["some mass function ", formula(Name(name, "real"))]
            properties: list[Inline] = []
            if separated:  # the zero gamble is never desirable, and has the expectation zero
                subject = ["unless ", formula(gamble), " is desirable, ", subject]
                bound = Comparison(Call(name, (gamble,)), NOUGHT, "<=")
                properties.append(["has ", formula(bound)])
            if others := [formula(x) for x in judged if self._value(x) != separated]:
                which = [" if that is desirable"] if len(others) == 1 else ""
                among = "" if which else "each desirable gamble among "
                properties.append(
                    ["gives a positive expectation to ", among, listed(others), which]
                )
            yield ["By the separation theorem, ", subject, " ", listed(properties), "."]

    def name_of(self, separated: Node) -> str | None:
        """That of the separator for a gamble, if it has been introduced."""
        return self._names.get(self._value(separated))

    def add(self, separated: Node) -> str:
        """A name for a separator of which the passage uses only that it is a mass function."""
        name = f"{SEPARATOR}{len(self._names) + 1}" if self._names else SEPARATOR
        self._names[self._value(separated)] = name
        return name

    def named(self, node: Node) -> Node:
        """A node in which each expectation under a separator has the name of that one."""
        if not self._names:
            return node
        if isinstance(node, Call) and node.name == "separator":
            gamble, separated, *_ = node.arguments
            return Call(self.name_of(separated) or SEPARATOR, (self.named(gamble),))
        return nodes.rebuilt(node, self.named)

    def _value(self, gamble: Node) -> Polynomial:
        return self._translation.value(gamble)[0]
