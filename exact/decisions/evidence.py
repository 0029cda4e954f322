"""Certificates for decisions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate, conjunction, if_any
from exact.core.errors import ExactError
from exact.core.immutable import Immutable
from exact.decisions.criteria import E_ADMISSIBILITY, Beaten, Criterion, Defended, Finding
from exact.decisions.oracles import Member, Mixture, Oracle, PolytopeOracle
from polyhedra.linear import SparseVector
from polyhedra.numbers import over_one_denominator


class Evidence(Immutable):
    """The proofs behind the findings, each made when it is first wanted."""

    def __init__(self, oracle: Oracle, criterion: Criterion, findings: Sequence[Finding]) -> None:
        self._oracle = oracle
        self._criterion = criterion
        self._findings = findings

    def certificate(self, options: Sequence[int]) -> Certificate | None:
        """A certificate of the verdicts on these options."""
        oracle, criterion = self._oracle, self._criterion
        if not isinstance(oracle, PolytopeOracle):
            return if_any(partial(self._from_bounds, options))
        kept = [k for k in options if self._findings[k].is_kept]
        dropped = [k for k in options if not self._findings[k].is_kept]
        claim = {key: x for key, x in self._sample.claim.items() if key not in ("gamble", "value")}
        claim |= {"kind": "decision", "options": oracle.options, "criterion": criterion.name}
        if criterion.pessimism is not None:
            claim["pessimism"] = criterion.pessimism
        evidence: dict[str, object]
        if self._bounds:
            evidence = {SIDES[sign]: list(map(_valued, x)) for sign, x in self._bounds.items()}
        else:
            evidence = {"beaten": list(map(self._defeat, dropped)), **self._members(oracle, kept)}
        return Certificate(claim | {"kept": kept, "dropped": dropped}, evidence)

    def defence(self, option: int) -> list[Member]:
        """Few of the members that defend an option, chosen greedily. A member under which it is
        as good as a kept option makes it better than all that this one beats."""
        finding = self._findings[option]
        members = finding.members if isinstance(finding, Defended) else ()
        rivals, chosen = self._kept, []
        while rivals:
            left = [
                [k for k in rivals if m.expectations[k] > m.expectations[option]] for m in members
            ]
            best = min(range(len(members)), key=lambda i: len(left[i]))
            if len(left[best]) == len(rivals):
                raise ExactError("a kept option has a defence, yet none was found")
            rivals = left[best]
            chosen.append(members[best])
        return chosen

    @cached_property
    def _kept(self) -> list[int]:
        return [option for option, finding in enumerate(self._findings) if finding.is_kept]

    @cached_property
    def _bounds(self) -> dict[int, list[Certificate]]:
        oracle, signs = self._oracle, self._criterion.signs()
        return {sign: [oracle.certify(sign, f) for f in oracle.options] for sign in signs}

    @cached_property
    def _sample(self) -> Certificate:
        """Any one bound states the model and the condition, and has the layers that all share."""
        return self._oracle.certify(LOWER, self._oracle.options[0])

    def _defeat(self, option: int) -> dict[str, object]:
        mixture = self._mixture(option)
        numerators, denominator = over_one_denominator(mixture.values())
        weights = SparseVector(dict(zip(mixture, numerators)), denominator, len(self._findings))
        return {"by": weights, **_valued(self._exchange(option, mixture))}

    def _members(self, oracle: PolytopeOracle, kept: Sequence[int]) -> dict[str, object]:
        if not kept:
            return {}
        members = (member for option in kept for member in self.defence(option))
        masses = dict.fromkeys(
            oracle.polytope.stated(x.mass) for x in members if x.mass is not None
        )
        bound = self._sample.evidence
        shared = {key: bound[key] for key in ("consistency", "layers") if key in bound}
        return {"masses": list(masses), **shared}

    def _from_bounds(self, options: Sequence[int]) -> Certificate | None:
        """For a model that names no members: the bounds from which the verdicts follow."""
        if self._bounds:
            return conjunction(bound for side in self._bounds.values() for bound in side)
        bounds, everyone = [], range(len(self._findings))
        for option in options:
            if mixture := self._mixture(option):
                bounds.append(self._exchange(option, mixture))
            elif self._criterion.name == E_ADMISSIBILITY:
                return None
            else:
                bounds += [self._exchange(option, {k: Fraction(1)}) for k in everyone]
        return conjunction(bounds)

    def _mixture(self, option: int) -> Mixture:
        finding = self._findings[option]
        return finding.mixture if isinstance(finding, Beaten) else {}

    def _exchange(self, option: int, mixture: Mixture) -> Certificate:
        return self._oracle.certify(LOWER, self._oracle.exchange(option, mixture))


def _valued(bound: Certificate) -> dict[str, object]:
    return {"value": bound.value, **bound.evidence}
