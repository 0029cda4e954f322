"""Ready-made models of infinite length: independent draws and Dirichlet priors."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from operator import add
from typing import cast

from exact.core.display import TIMES, Block, Inline, Items, Paragraph, abridged, joined
from exact.core.errors import InputError
from exact.core.gambles import MassFunction
from exact.core.inputs import GambleLike, rows_in
from exact.core.spaces import Space, SpaceLike, as_space
from exact.exchangeability.domain import Observation
from exact.exchangeability.draws import impossible_condition
from exact.exchangeability.models import Exchangeable
from exact.exchangeability.urns import DIRICHLET, INDEPENDENT, Priors, Urns, dirichlet_posterior
from exact.models import NATURAL, REGULAR, Definition, Engine, Model
from exact.polynomials.counts import Counts
from exact.previsions.credal_sets import CredalSet
from polyhedra.numbers import NumberLike, rational


class Family(Exchangeable):
    """The lower envelope of its `priors`, each a mixture of Pólya urns."""

    length = math.inf
    priors: Sequence[Sequence[Urns]]

    @cached_property
    def engine(self) -> Engine:
        return Priors(self.space, self.priors)

    def identity(self) -> Hashable:
        return "priors", self.space, frozenset(map(frozenset, self.priors))


class Independent(Family):
    """Independent draws from one unknown mass function in a credal set, or in a finite list.

    A list is not replaced by its hull, which would change the bounds for two draws or more.

    >>> from exact import P
    >>> coin = Space(["H", "T"])
    >>> differ = (coin**2).event([("H", "T"), ("T", "H")])
    >>> Independent(CredalSet(coin, [P(coin.event(["H"])).between("1/4", "3/4")])).upper(differ)
    Fraction(1, 2)
    >>> Independent([coin.mass_function(["1/4", "3/4"]), coin.mass_function([1, 0])]).upper(differ)
    Fraction(3, 8)
    """

    source: CredalSet | tuple[MassFunction, ...]

    def __init__(self, masses: Model | MassFunction | Iterable[MassFunction]) -> None:
        if isinstance(masses, Model):
            self.source = masses.credal_set()
            self.space = self.source.space
            simplices = _triangulation(self.source)
        else:
            is_listed = isinstance(masses, Iterable) and not isinstance(masses, MassFunction)
            self.source = tuple(cast("Iterable[MassFunction]", masses if is_listed else [masses]))
            if not self.source or not all(isinstance(x, MassFunction) for x in self.source):
                raise InputError(
                    "expected a credal set, or a list of mass functions made by space.mass_function"
                )
            self.space = self.source[0].space
            simplices = ([self.space.mass_function(x)] for x in dict.fromkeys(self.source))
        self.priors = [[Urns(INDEPENDENT, tuple(map(tuple, simplex)))] for simplex in simplices]

    def definition(self) -> Definition:
        return Definition("independent draws", {"masses": self.source})

    def after(self, counts: Counts, rule: str) -> Exchangeable:
        """Independent draws teach nothing, except that some mass functions may be ruled out."""
        seen = [x for x, count in enumerate(counts) if count]
        shares = [[[v[x] for v in prior[0].vertices] for x in seen] for prior in self.priors]
        if rule == NATURAL and not all(all(map(all, x)) for x in shares):
            return Exchangeable(self.space, math.inf)
        possible = [all(map(any, x)) for x in shares]
        if not any(possible):
            raise impossible_condition()
        if isinstance(self.source, CredalSet):
            return self
        return Independent(x for x, kept in zip(dict.fromkeys(self.source), possible) if kept)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Independent draws on ", self.space.formula(), ", from one of:"])
        if isinstance(self.source, CredalSet):
            yield from self.source.describe()
        else:
            yield Items(abridged(self.source, MassFunction.formula))


class DirichletMixture(Family):
    """A precise model: chances drawn from a mixture of Dirichlet distributions, each given by its
    positive parameters. The weights are equal unless they are given.

    >>> coin = Space(["H", "T"])
    >>> DirichletMixture(coin, [[1, 1]]).observe({"H": 9}).lower(coin.event(["H"]))
    Fraction(10, 11)
    """

    def __init__(
        self, space: SpaceLike, parameters: Iterable[GambleLike], weights: GambleLike | None = None
    ) -> None:
        self.space = space = as_space(space)
        rows = rows_in(space, parameters, "the parameters of each Dirichlet distribution")
        contents = [tuple(space.gamble(x)) for x in rows]
        if not contents or min(map(min, contents)) <= 0:
            raise InputError("a Dirichlet distribution has a positive parameter for each category")
        equal = [Fraction(1, len(contents))] * len(contents)
        shares = Space(range(len(contents))).mass_function(equal if weights is None else weights)
        self.priors = [[Urns(DIRICHLET, (x,), w) for x, w in zip(contents, shares) if w]]

    def definition(self) -> Definition:
        prior = self.priors[0]
        parameters, weights = [x.vertices[0] for x in prior], [x.weight for x in prior]
        fields = {"space": self.space, "parameters": parameters, "weights": weights}
        return Definition("dirichlet mixture", fields)

    def after(self, counts: Counts, rule: str) -> Exchangeable:
        """The posterior, which is again a mixture of Dirichlet distributions."""
        posterior = DirichletMixture.__new__(DirichletMixture)
        posterior.space = self.space
        posterior.priors = [dirichlet_posterior(self.priors[0], counts)]
        return posterior

    def describe(self) -> Iterable[Block]:
        def shown(urns: Urns) -> Inline:
            parameters = joined(abridged(urns.vertices[0], Fraction))
            return [urns.weight, " ", TIMES, " Dirichlet(", parameters, ")"]

        yield Paragraph(["Dirichlet mixture on ", self.space.formula(), ", of"])
        yield Items(abridged(self.priors[0], shown))


class ImpreciseDirichlet(Family):
    """All Dirichlet priors of strength s, updated with some observations (Walley, Inferences from
    multinomial data: learning about a bag of marbles).

    >>> bag = Space(["red", "other"])
    >>> ImpreciseDirichlet(bag, s=2).observe({"red": 1, "other": 5}).interval(bag.event(["red"]))
    [1/8, 3/8]

    The model updates every prior, so its default rule is the regular one. A category that has not
    been seen has lower probability zero, and the natural rule would learn nothing from it.
    """

    default_rule = REGULAR

    def __init__(self, space: SpaceLike, s: NumberLike = 2, observed: Observation = ()) -> None:
        self.space = space = as_space(space)
        self.s = rational(s)
        if self.s <= 0:
            raise InputError("the strength s of the imprecise Dirichlet model is positive")
        self.counts = self.domain.observed([observed])
        vertices = tuple(
            tuple(
                count + self.s if x == y else Fraction(count) for y, count in enumerate(self.counts)
            )
            for x in range(space.size)
        )
        self.priors = [[Urns(DIRICHLET, vertices)]]

    def definition(self) -> Definition:
        fields = {"space": self.space, "s": self.s, "observed": dict(zip(self.space, self.counts))}
        return Definition("imprecise dirichlet", fields)

    def after(self, counts: Counts, rule: str) -> Exchangeable:
        if rule == NATURAL and any(x and not y for x, y in zip(counts, self.counts)):
            return Exchangeable(self.space, math.inf)
        totals = dict(zip(self.space, map(add, self.counts, counts)))
        return ImpreciseDirichlet(self.space, self.s, totals)

    def describe(self) -> Iterable[Block]:
        title = ["Imprecise Dirichlet model on ", self.space.formula(), " with s = ", self.s]
        yield Paragraph([title, ", after the counts (", joined(abridged(self.counts, int)), ")"])


def _triangulation(credal: CredalSet) -> Iterator[list[MassFunction]]:
    """Simplices that fill a credal set: each face is the cone from its first vertex over the facets
    that miss it."""
    vertices = list(credal.vertices())
    gains = [*credal.space.singletons(), *(bound.pair().gamble for bound in credal.items)]
    walls = {frozenset(k for k, v in enumerate(vertices) if not v(gain)) for gain in gains}

    def simplices(face: frozenset[int]) -> Iterator[list[int]]:
        apex, parts = min(face), {face & wall for wall in walls} - {face, frozenset()}
        facets = [part for part in parts if not any(part < other for other in parts)]
        if not facets:
            yield [apex]
        for facet in sorted((facet for facet in facets if apex not in facet), key=sorted):
            yield from ([apex, *simplex] for simplex in simplices(facet))

    whole = frozenset(range(len(vertices)))
    return ([vertices[k] for k in simplex] for simplex in simplices(whole))
