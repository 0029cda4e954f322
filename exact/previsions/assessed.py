"""Models that are given by a list of assessments: their loss, their bounds, their coherence."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from exact.core.assessments import LOWER, Assessment, Bound, tightest
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Inline, Items, Paragraph, abridged, joined, plain
from exact.core.errors import LossError
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space, require_space
from exact.previsions.inference import Inference, Item
from exact.previsions.models import REGULAR, Model, Query, no_regular_extension
from exact.previsions.programs import Extension, Stakes, SureLoss
from polyhedra.linear import Row, SparseVector
from polyhedra.progress import progress

FEW_BOUNDS, PRODUCTS_PER_PROGRAM = 16, 50
"""Looking for bounds that a vertex attains pays from this many, and at this many tries a find."""

NO_STAKES = SparseVector({}, 1, 0)


class Correction(NamedTuple):
    """A bound that is not attained, and the tighter price that the model implies."""

    bound: Bound
    price: Fraction

    def formula(self) -> Inline:
        return [self.bound.formula(), " tightens to ", self.price]


class AssessedModel(Model):
    """The natural extension of `items`: one-sided bounds, and pairs.

    A theory that reasons on another space overrides `inference` and `_lift`.
    """

    items: Sequence[Item]
    title: str

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.space, self.items)

    def avoids_sure_loss(self) -> Verdict:
        """Whether some mass function meets every assessment (Walley, Statistical Reasoning with
        Imprecise Probabilities). The witness is one, or else the stakes that lose for sure.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "3/5", P(b) >= "3/5"]).avoids_sure_loss()
        The model incurs sure loss: staking 1 on P(a) >= 3/5; 1 on P(b) >= 3/5 loses at least 1/5
        whatever happens.
        """
        found = self.inference.member
        if isinstance(found, SureLoss):
            loses = [" loses at least ", found.amount, " whatever happens."]
            return self._loss("sure loss", found.stakes, loses)
        reason = ["The model avoids sure loss: ", found.formula(), " meets every assessment."]
        return Verdict(True, reason, self._certificate("avoids sure loss", {"mass": found}), found)

    def avoids_partial_loss(self) -> Verdict:
        """Whether no combination of accepted bets is nowhere positive (Couso and Moral, Sets of
        Desirable Gambles and Credal Sets). The witness is the layers, or else the stakes.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> model = LowerPrevision(a.space, [P(a, ~c) >= "3/5", P(b, ~c) >= "3/5"])
        >>> bool(model.avoids_sure_loss()), bool(model.avoids_partial_loss())
        (True, False)
        """
        stakes, layers = self.inference.reduction
        if not stakes.entries:
            reason = ["The model avoids partial loss", shown_by(layers), "."]
            certificate = self._certificate("avoids partial loss", {"consistency": layers})
            return Verdict(True, reason, certificate, layers)
        if isinstance(self.inference.member, SureLoss):
            return self.avoids_sure_loss()
        return self._loss("partial loss", stakes, " never gains, even at slightly better prices.")

    def statement(self) -> dict[str, Any]:
        return {"outcomes": self.space, "assessments": self.items}

    def describe(self) -> Iterable[Block]:
        ending = ", from" if self.items else ", vacuous"
        yield Paragraph([self.title, " on ", self.space.formula(), ending])
        if self.items:
            yield Items(abridged(self._shown(), lambda item: item.formula()))

    def _shown(self) -> Iterable[Any]:
        return self.items

    def _lift(self, gamble: Gamble) -> Gamble:
        """A user's gamble as the inference sees it."""
        return gamble

    def _value(self, query: Query) -> Fraction:
        if query.given is not None:
            return query.sign * self._extend(query).value
        self._require_consistency()
        lowest = self.inference.program.lowest(self._lift(query.objective()))
        if lowest is None:
            self._refuse(query)
        return lowest if query.sign == LOWER else -lowest

    def _values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        if not queries or queries[0].given is not None:
            return (q.sign * found.value for q, found in zip(queries, self._extend_each(queries)))
        gambles = [self._lift(query.objective()) for query in queries]
        minima = zip(queries, gambles, self._minima(gamble.row() for gamble in gambles))
        return (
            x if q.sign == f.denominator == 1 else x / (q.sign * f.denominator)
            for q, f, x in minima
        )

    def _lowest(self, rows: Iterable[tuple[int, ...]]) -> Iterator[Fraction]:
        return self._minima(rows) if self.inference.space is self.space else super()._lowest(rows)

    def _minima(self, rows: Iterable[Row]) -> Iterator[Fraction]:
        self._require_consistency()
        for minimum in self.inference.program.lowest_each(rows):
            if minimum is None:
                self._refuse(Query(LOWER, self.space.everything()))
            yield minimum

    def _certify(self, query: Query) -> Certificate:
        extension = self._extend(query)
        evidence = extension.forcing() | extension.attaining()
        if query.given is not None or not self.inference.is_unconditional:
            evidence["consistency"] = self.inference.reduction.layers
        return self._bound_certificate(query, extension.value, evidence)

    def _extend(self, query: Query) -> Extension:
        return next(self._extend_each([query]))

    def _extend_each(self, queries: Sequence[Query]) -> Iterator[Extension]:
        """The extensions for queries that share their condition and rule."""
        if not queries:
            return
        self._require_consistency()
        given, rule = queries[0].given, queries[0].rule
        results: Iterator[Extension | SureLoss | None]
        if given is None:
            results = self.inference.program.extend_each(
                [self._lift(q.objective()) for q in queries]
            )
        else:
            conditioning = self.inference.condition(self._lift(given), regular=rule == REGULAR)
            results = conditioning.extend_each([self._lift(q.objective() * given) for q in queries])
        for query, result in zip(queries, results):
            if not isinstance(result, Extension):
                self._refuse(query)
            yield result

    def require_no_loss(self) -> None:
        if self.inference.reduction.stakes.entries:
            verdict = self.avoids_partial_loss()
            raise LossError(plain(verdict.reason), verdict.certificate)

    def _require_consistency(self) -> None:
        # A sure loss shows in the query's own program, so only a partial one is looked for first.
        if not self.inference.is_unconditional:
            self.require_no_loss()

    def _refuse(self, query: Query) -> NoReturn:
        """Say why a query's program has no member."""
        self.require_no_loss()
        raise no_regular_extension(
            query.given if query.given is not None else self.space.everything()
        )

    def _loss(self, kind: str, stakes: Stakes, outcome: Inline) -> Verdict:
        reason = [f"The model incurs {kind}: staking ", self._bets(stakes), outcome]
        return Verdict(False, reason, self._certificate(kind, {"stakes": stakes}), tuple(stakes))

    def _bets(self, stakes: Iterable[Fraction]) -> Inline:
        staked = ((stake, item) for stake, item in zip(stakes, self.items) if stake)
        return joined(abridged(staked, lambda x: [x[0], " on ", x[1].as_bet()]), "; ")

    def _identity(self) -> Hashable:
        bounds = tightest(item for item in self.items if isinstance(item, Bound))
        return self.space, frozenset((subject, b.sign * b.price) for subject, b in bounds.items())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AssessedModel):
            return NotImplemented
        return self.title == other.title and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


class BoundedModel(AssessedModel):
    """A model whose items are all bounds, so that coherence can be asked of them."""

    items: Sequence[Bound]

    def is_coherent(self) -> Verdict:
        """Whether the model avoids loss and every bound equals its natural extension (Walley,
        Statistical Reasoning with Imprecise Probabilities). Of several bounds on one gamble and
        condition the tightest counts. The witness lists a `Correction` for each that is loose.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "2/5", P(b) <= "9/10"]).is_coherent()
        The model is not coherent: P(b) <= 9/10 tightens to 3/5.
        """
        if not (consistent := self.avoids_partial_loss()):
            return consistent
        bounds = list(tightest(self.items).values())
        found = list(zip(bounds, self._extend_bounds(bounds)))
        loose = {
            k: Correction(b, b.sign * x.value)
            for k, (b, x) in enumerate(found)
            if b.sign * x.value != b.price
        }
        evidence: dict[str, Any] = {"consistency": consistent.witness}
        if not loose:
            evidence["attained"] = [extension.attaining() for _, extension in found]
            reason: Inline = "The model is coherent: every bound is attained."
            return Verdict(True, reason, self._certificate("coherent", evidence), ())
        evidence["tightened"] = [
            {"bound": k, "value": correction.price, **found[k][1].forcing()}
            for k, correction in loose.items()
        ]
        corrections = tuple(loose.values())
        reason = [
            "The model is not coherent: ",
            joined(abridged(corrections, Correction.formula), "; "),
            ".",
        ]
        return Verdict(False, reason, self._certificate("incoherent", evidence), corrections)

    def _corrected(self, assessments: Iterable[Assessment]) -> Iterator[Assessment]:
        """The assessments that the items came from, each bound at its natural extension."""
        self.require_no_loss()
        prices = (b.sign * x.value for b, x in zip(self.items, self._extend_bounds(self.items)))
        for old in assessments:
            lower, upper = (None if x is None else next(prices) for x in (old.lower, old.upper))
            yield Assessment(old.gamble, old.given, lower, upper, old.name)

    def _extend_bounds(self, bounds: Sequence[Bound]) -> list[Extension]:
        positions: dict[Hashable, list[int]] = {}
        for position, bound in enumerate(bounds):
            positions.setdefault(bound.given, []).append(position)
        found = (
            pair
            for group in positions.values()
            for pair in zip(group, self._extend_group([bounds[k] for k in group]))
        )
        extensions = dict(progress(found, "bounds", len(bounds)))
        return [extensions[position] for position in range(len(bounds))]

    def _extend_group(self, bounds: Sequence[Bound]) -> Iterator[Extension]:
        """For bounds under one condition. One vertex often attains many unconditional ones, which
        then need no program, and get no stakes. While few do, the batches of programs grow."""
        if bounds[0].given is not None or len(bounds) < FEW_BOUNDS:
            yield from self._extend_each([*map(_asking, bounds)])
            return
        gambles = [self._lift(_asking(bound).objective()) for bound in bounds]
        prices = [bound.sign * bound.price for bound in bounds]
        found: dict[int, Extension] = {}
        waiting, size = list(range(len(bounds))), 1
        for position in range(len(bounds)):
            if position not in found:
                batch, rest = waiting[:size], waiting[size:]
                found.update(zip(batch, self._extend_each([_asking(bounds[k]) for k in batch])))
                mass = found[batch[-1]].mass
                values = mass.dot_each(gambles[k] for k in rest)
                met = [k for k, value in zip(rest, values) if value == prices[k]]
                found.update({k: Extension(prices[k], NO_STAKES, mass) for k in met})
                waiting = [k for k in rest if k not in found]
                size = 1 if PRODUCTS_PER_PROGRAM * len(met) > len(rest) else 2 * size
            yield found[position]


def shown_by(layers: Sequence[MassFunction]) -> Inline:
    """The end of a sentence that names its layers, if there are any."""
    listed = joined(abridged(layers, MassFunction.formula), " then ")
    return [", as ", listed, " show", "s" * (len(layers) == 1)] if layers else ""


def bounds_on(space: Space, assessments: Sequence[Assessment]) -> tuple[Bound, ...]:
    """The sides of assessments, which must be about this space."""
    require_space(space)
    for assessment in assessments:
        if assessment.gamble.space is not space:
            space.require_same(assessment.gamble.space)
    return tuple([bound for assessment in assessments for bound in assessment.bounds()])


def _asking(bound: Bound) -> Query:
    return Query(bound.sign, bound.gamble, bound.given)
