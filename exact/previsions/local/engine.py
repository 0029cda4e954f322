"""The engine of a lower prevision on a large product space."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from exact.core.assessments import SIDES, Bound, staked
from exact.core.certificates import Certificate, Part, Verdict
from exact.core.display import Inline, counted, plain
from exact.core.errors import LossError
from exact.core.gambles import MassFunction
from exact.core.products import ProductSpace
from exact.models import REGULAR, Engine, Polytope, Query
from exact.models.queries import no_regular_extension
from exact.previsions.assessed import is_listed
from exact.previsions.coherence import COHERENT, Correction, not_coherent
from exact.previsions.linear import linear
from exact.previsions.local.coherence import Attainment, attainment, telling_apart
from exact.previsions.local.inference import Dominance, Extension, LocalInference, Stakes
from exact.previsions.local.problems import Mixture
from exact.previsions.local.sums import ZERO, term_data
from exact.previsions.programs import smallest_stakes
from polyhedra.linear import SparseVector
from polyhedra.numbers import over_one_denominator


class Local(Engine):
    """It never lists the space, unless a query does: then `listed_engine` answers."""

    is_local = True

    def __init__(self, space: ProductSpace, bounds: Sequence[Bound]) -> None:
        self.space = space
        self.bounds = bounds

    @cached_property
    def listed_engine(self) -> Engine:
        """The engine for the same bounds that lists the space."""
        return linear(self.space, self.bounds)

    @cached_property
    def inference(self) -> LocalInference:
        """The solver."""
        return LocalInference(self.space, self.bounds)

    def statement(self) -> dict[str, object]:
        return {"model": self._model}

    def certificate(self, kind: str, evidence: dict[str, Part], **claim: object) -> Certificate:
        return super().certificate(kind, evidence, **claim).about(assessments=self.bounds)

    def polytope(self, query: Query) -> Polytope | None:
        return self.listed_engine.polytope(query) if self.space.is_listable() else None

    # Bounds

    def value(self, query: Query) -> Fraction:
        if is_listed(query.gamble) or is_listed(query.given):
            return Fraction(self.listed_engine.value(query))
        return query.sign * self._extend(query)[0].value

    def minimiser(self, query: Query) -> MassFunction:
        return self._masses(self._extend(query)[0].mixture)

    def certify(self, query: Query) -> Certificate:
        if is_listed(query.gamble) or is_listed(query.given):
            return self.listed_engine.certify(query)
        extension, layers = self._extend(query)
        evidence = self._forcing(extension) | self._attaining(extension)
        if len(layers) != 1 or layers[0] is not extension.mixture:
            evidence["consistency"] = list(map(self._masses, layers))
        asked = term_data(self.space, query.gamble, query.given)
        if query.given is not None:
            asked["rule"] = query.rule
        kind, value = f"local {SIDES[query.sign]}", query.sign * extension.value
        certificate = self.certificate(kind, evidence, **asked, value=value)
        return certificate.about(gamble=query.gamble, given=query.given)

    def _extend(self, query: Query) -> tuple[Extension, Sequence[Mixture]]:
        """The answer, and layers that rule out partial loss. Its own mixture is often the first."""
        inference = self.inference
        extension = inference.extend(query.objective(), query.given, query.rule == REGULAR)
        if extension is None:
            self.require_no_loss()
            raise no_regular_extension(
                self.space.everything() if query.given is None else query.given
            )
        known = [extension.mixture]
        if extension.reduction is not None and extension.reduction.layers:
            known = [extension.reduction.layers[0]]
        consistency = inference.reduce(inference.translation, ZERO, known)
        if consistency.usable:
            self.require_no_loss()
        return extension, consistency.layers

    # Verdicts

    def avoids_sure_loss(self) -> Verdict:
        solution, dominance = self.inference.member
        if solution.mixture is None:
            first = min(dominance.stakes)
            whole = self._whole(dominance.stakes)
            amount = solution.value * whole[first] / dominance.stakes[first]
            loses = [" loses at least ", amount, " whatever happens."]
            return self._loss("sure loss", dominance, loses)
        masses = self._masses(solution.mixture)
        member = ["a mass function on ", counted(masses.support_size(), "outcome")]
        reason = ["The model avoids sure loss: ", member, " meets every assessment."]
        certificate = self.certificate("local avoids sure loss", {"mass": masses})
        return Verdict(True, reason, certificate, masses)

    def avoids_partial_loss(self) -> Verdict:
        if self.inference.member[0].mixture is None:
            return self.avoids_sure_loss()
        reduction = self.inference.consistency
        if reduction.usable:
            outcome = " never gains, even at slightly better prices."
            return self._loss("partial loss", reduction.reserve, outcome)
        layers = tuple(map(self._masses, reduction.layers))
        certificate = self.certificate("local avoids partial loss", {"consistency": layers})
        return Verdict(True, "The model avoids partial loss.", certificate, layers)

    def require_no_loss(self) -> None:
        if self.inference.member[0].mixture is None or self.inference.consistency.usable:
            verdict = self.avoids_partial_loss()
            raise LossError(plain(verdict.reason), verdict.certificate)

    def is_coherent(self) -> Verdict:
        consistent = self.avoids_partial_loss()
        if not consistent:
            return consistent
        rivals, mixtures, extensions, order = self._attainment
        loose = [i for i in dict.fromkeys(rivals) if self.prices[i] != self.bounds[i].price]
        evidence: dict[str, object] = {"consistency": consistent.witness}
        if loose:
            evidence["tightened"] = [
                {"bound": i, "value": self.prices[i], **self._forcing(extensions[i])} for i in loose
            ]
            evidence["apart"] = list(
                map(self._masses, telling_apart(self.inference, loose, self.prices))
            )
            corrections = tuple(Correction(self.bounds[i], self.prices[i]) for i in loose)
            certificate = self.certificate("local incoherent", evidence)
            return Verdict(False, not_coherent(corrections), certificate, corrections)
        shared = ({"mass": self._masses(mixture)} for mixture in mixtures)
        own = ({"bound": i, **self._attaining(extension)} for i, extension in extensions.items())
        evidence["attained"] = [*shared, *own]
        outdone = [[i, rival] for i, rival in enumerate(rivals) if i != rival]
        if outdone:
            evidence |= {"outdone": outdone, "order": list(map(int, order))}
        return Verdict(True, COHERENT, self.certificate("local coherent", evidence), ())

    @cached_property
    def prices(self) -> list[Fraction]:
        """The natural extension of each of the model's own bounds."""
        self.require_no_loss()
        rivals, _, extensions, _ = self._attainment
        assessed = [bound.sign * bound.price for bound in self.bounds]
        lowest = (extensions[i].value if i in extensions else assessed[i] for i in rivals)
        return [bound.sign * value for bound, value in zip(self.bounds, lowest)]

    # Evidence

    @cached_property
    def _attainment(self) -> Attainment:
        return attainment(self.inference)

    @cached_property
    def _model(self) -> dict[str, object]:
        variables = [{"name": name, "values": x} for name, x in self.space.variables.items()]
        assessments = [
            term_data(self.space, x.gamble, x.given) | {SIDES[x.sign]: x.price} for x in self.bounds
        ]
        return {"kind": "local assessments", "variables": variables, "assessments": assessments}

    def _forcing(self, extension: Extension) -> dict[str, object]:
        evidence = self._dominance(extension.forcing)
        reduction = extension.reduction
        if reduction is not None and extension.forcing.stakes:
            evidence["reserve"] = self._dominance(reduction.reserve) | {
                "allowance": reduction.allowance,
                "usable": reduction.usable,
            }
        return evidence

    def _attaining(self, extension: Extension) -> dict[str, object]:
        evidence: dict[str, object] = {"mass": self._masses(extension.mixture)}
        if extension.reduction is not None and extension.reduction.layers:
            evidence["layers"] = list(map(self._masses, extension.reduction.layers))
        return evidence

    def _dominance(self, dominance: Dominance) -> dict[str, object]:
        numerators, denominator = over_one_denominator(dominance.stakes.values())
        stakes = SparseVector(
            dict(zip(dominance.stakes, numerators)), denominator, len(self.bounds)
        )
        return {"stakes": stakes, "order": list(map(int, dominance.order))}

    def _masses(self, mixture: Mixture) -> MassFunction:
        masses: Counter[int] = Counter()
        for world, weight in zip(mixture.worlds.tolist(), mixture.weights):
            masses[self.space.position(world)] += weight
        return MassFunction.sparse(self.space, masses, masses.total())

    def _whole(self, stakes: Stakes) -> SparseVector:
        numerators, _ = over_one_denominator(stakes.values())
        return smallest_stakes(zip(stakes, numerators), len(self.bounds))

    def _loss(self, kind: str, dominance: Dominance, outcome: Inline) -> Verdict:
        whole, first = self._whole(dominance.stakes), min(dominance.stakes)
        bets = staked(zip(whole, self.bounds))
        evidence = self._dominance(dominance) | {"stakes": whole}
        if kind == "partial loss":
            evidence["bonus"] = whole[first] / dominance.stakes[first]
            evidence["usable"] = self.inference.consistency.usable
        reason = [f"The model incurs {kind}: staking ", bets, outcome]
        return Verdict(False, reason, self.certificate(f"local {kind}", evidence), tuple(whole))
