"""What the engines of both kinds of network share: the graph with its vertices, and verdicts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from exact.core.assessments import SIDES
from exact.core.certificates import Certificate, Verdict
from exact.core.errors import OutOfTime
from exact.core.gambles import Event, MassFunction
from exact.core.immutable import Immutable
from exact.core.products import ProductSpace
from exact.elimination.orders import Scope
from exact.models import Engine, Model
from exact.networks.contamination import vertices_of
from exact.networks.factors import Factor, Label, ancestral
from exact.networks.structure import topological_order
from exact.networks.sums import Sum
from polyhedra.time_limits import check_time


class Bracketed(OutOfTime):
    """Time ran out. `certificate` proves the `bracket`, once the search has found a member."""

    certificate: Certificate | None = None


class Graph(Immutable):
    """The variables, their parents and their local models, whose vertices are found on demand."""

    def __init__(
        self,
        space: ProductSpace,
        parents: Mapping[str, Scope],
        rows: Mapping[str, Sequence[Model]],
        memory: int,
    ) -> None:
        self.space, self.parents, self.rows, self.memory = space, parents, rows, memory
        self.sizes = dict(zip(space.names, space.sizes))

    @cached_property
    def order(self) -> list[str]:
        """The variables, each after its parents."""
        return topological_order(self.parents)

    def vertices(self, name: str) -> list[Sequence[MassFunction]]:
        """For each row of a variable, mass functions whose hull is its credal set."""
        for model in self.rows[name]:
            if id(model) not in self._vertices:
                check_time()
                self._vertices[id(model)] = vertices_of(model)
        return [self._vertices[id(model)] for model in self.rows[name]]

    def factor(self, name: str) -> Factor:
        """A variable's rows, in integers."""
        if name not in self._factors:
            self._factors[name] = Factor.of(self.parents[name], name, self.vertices(name))
        return self._factors[name]

    def factors(self, variables: Iterable[str], evidence: Mapping[str, int]) -> dict[Label, Factor]:
        """The factors that a sum over these variables needs, with the evidence put in."""
        needed = ancestral(self.parents, [*variables, *evidence])
        return {name: self.factor(name).observed(evidence, self.sizes) for name in needed}

    @cached_property
    def _vertices(self) -> dict[int, Sequence[MassFunction]]:
        """By the `id` of a local model, which means nothing after pickling."""
        return {}

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        return {}


class NetworkEngine(Engine):
    """The statement and the verdicts of a network."""

    independence: str

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    @property
    @abstractmethod
    def joint(self) -> Model:
        """The same model on the listed joint outcomes, if they are few enough."""

    @abstractmethod
    def is_likely(self, given: Event) -> bool:
        """Whether an event has a positive lower probability."""

    @abstractmethod
    def is_possible(self, given: Event) -> bool:
        """Whether an event has a positive upper probability."""

    def avoids_sure_loss(self) -> Verdict:
        return self._always("avoids sure loss")

    def avoids_partial_loss(self) -> Verdict:
        return self._always("avoids partial loss")

    def is_coherent(self) -> Verdict:
        return self._always("is coherent")

    def statement(self) -> dict[str, object]:
        return {"model": self._stated}

    def about(
        self, total: Sum, evidence: dict[str, object], low: Fraction, high: Fraction
    ) -> Certificate:
        """The certificate that the lower prevision of the objective is between these numbers."""
        sign = total.query.sign
        kind = f"network {SIDES[sign]}"
        ends = sorted([sign * low, sign * high])
        answer = {"value": ends[0]} if low == high else {"between": ends}
        certificate = self.certificate(kind, evidence, **total.stated(), **answer)
        return certificate.about(gamble=total.query.gamble, given=total.query.given)

    @cached_property
    def _stated(self) -> dict[str, object]:
        graph = self.graph
        variables = [
            {"name": x, "values": values, "parents": graph.parents[x], "rows": graph.vertices(x)}
            for x, values in graph.space.variables.items()
        ]
        return {"kind": "credal network", "independence": self.independence, "variables": variables}

    def _always(self, words: str) -> Verdict:
        reason = f"The network {words}, since its graph has no cycle and each row has a member."
        return Verdict(True, reason, self.certificate("network coherent", {}), ())
