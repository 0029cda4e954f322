"""The engine for priors that are mixtures of Pólya urns.

The probabilities of such an urn are polynomials in its first content. So a bound over a simplex of
contents is the extreme value of a polynomial.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, pairwise, zip_longest
from operator import add, mul, truediv
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exact.core.certificates import Verdict
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space
from exact.exchangeability.draws import impossible_condition
from exact.exchangeability.represented import Piece, Represented
from exact.models import NATURAL, Query, Real
from exact.polynomials.counts import Counts, atom_size, count_space, terms
from exact.polynomials.forms import coefficients_of, ring, unit
from exact.polynomials.moments.mixtures import Mixtures
from exact.polynomials.moments.problems import require_tractable
from exact.polynomials.moments.ratios import stated
from exact.polynomials.polynomial import Polynomial
from polyhedra.numbers import exact_fraction, over_one_denominator
from polyhedra.time_limits import check_time

Content = tuple[Fraction, ...]
INDEPENDENT, DIRICHLET = 0, 1


class Urns(NamedTuple):
    """The urns with a content between the `vertices`, which have one total. A drawn ball returns
    with `step` more of its kind."""

    step: int
    vertices: tuple[Content, ...]
    weight: Fraction = Fraction(1)

    def expectation(self, polynomial: Polynomial) -> Polynomial:
        """That of a polynomial in the chances, as one in the weights of the vertices."""
        size, degree = len(self.vertices), polynomial.degree
        require_tractable(size, degree)
        whole, scale = over_one_denominator(x for vertex in self.vertices for x in vertex)
        parts, step, one = polynomial.space.size, self.step * scale, ring(size).constant(1)
        contents = [sum(map(mul, ring(size).gens(), whole[x::parts])) for x in range(parts)]
        rising = [
            list(accumulate((x + k * step * unit(size) for k in range(most)), mul, initial=one))
            for x, most in zip(contents, polynomial.form.degrees())
        ]
        terms = (
            math.prod((powers[int(k)] for powers, k in zip(rising, counts)), start=one) * value
            for counts, value in polynomial.form.terms()
        )
        total = math.prod(sum(whole[:parts]) + k * step for k in range(degree))
        scale = total * polynomial.coefficients.denominator
        mean = coefficients_of(Space(range(size)), sum(terms, 0 * one), degree, scale)
        return Polynomial(mean * self.weight)

    def chance(self, counts: Counts) -> Fraction:
        """The probability of one sequence with these counts, at the first vertex."""
        whole, scale = over_one_denominator(self.vertices[0])
        step = self.step * scale
        top = math.prod(_rising(x, step, count) for x, count in zip(whole, counts))
        return exact_fraction(mpq(top, _rising(sum(whole), step, sum(counts))))

    def mean(self, gamble: Gamble) -> mpq:
        """The weighted expectation of a gamble on counts, at the first vertex."""
        parts = (x * atom_size(counts) * mpq(self.chance(counts)) for counts, x in terms(gamble))
        return mpq(self.weight) * sum(parts) / gamble.denominator

    def as_data(self) -> dict[str, object]:
        """As a certificate states it."""
        draws = "Dirichlet" if self.step else "independent"
        return {"weight": self.weight, "draws": draws, "vertices": self.vertices}


class Priors(Represented):
    """The lower envelope of some priors, each a mixture of urns."""

    def __init__(self, space: Space, priors: Sequence[Sequence[Urns]]) -> None:
        super().__init__(space)
        self.priors = priors

    @cached_property
    def pieces(self) -> Sequence[Piece]:
        sizes = [len(prior[0].vertices) for prior in self.priors]
        vacuous = {size: Mixtures(Space(range(size))) for size in set(sizes)}
        return [Piece(vacuous[k], partial(_expectation, x)) for k, x in zip(sizes, self.priors)]

    def avoids_sure_loss(self) -> Verdict:
        return self._always("avoids sure loss", "avoids sure loss")

    def avoids_partial_loss(self) -> Verdict:
        return self._always("avoids partial loss", "avoids partial loss")

    def is_coherent(self) -> Verdict:
        verdict = self._always("avoids partial loss", "is coherent")
        return verdict.concluding("Like every lower envelope, it is coherent.")

    def statement(self) -> dict[str, object]:
        priors = [[urns.as_data() for urns in prior] for prior in self.priors]
        return {"outcomes": self.space, "length": "infinite", "priors": priors}

    def _always(self, kind: str, words: str) -> Verdict:
        """Any member is the evidence, such as the first vertex of the first prior."""
        corner = (1,) + (0,) * (len(self.priors[0][0].vertices) - 1)
        mixture = stated([(Fraction(1), corner)])
        certificate = self.certificate(f"infinite {kind}", {"mixture": mixture})
        return Verdict(True, f"The model {words}: it is a lower envelope of mixtures.", certificate)

    def value(self, query: Query) -> Real:
        """Finitely many priors that all allow the condition need no optimisation."""
        if not self._is_finite or any(query.observed):
            return super().value(query)
        weighted, weights = self.draws.weighed(query.objective(), query.given)
        require_tractable(self.space.size, self.draws.length(weighted))
        chances = [sum(urns.mean(weights) for urns in prior) for prior in self.priors]
        if not all(chances):
            return super().value(query)
        means = (sum(urns.mean(weighted) for urns in prior) for prior in self.priors)
        return exact_fraction(query.sign * min(map(truediv, means, chances)))

    @cached_property
    def _is_finite(self) -> bool:
        return not any(urns.vertices[1:] for prior in self.priors for urns in prior)

    def minimiser(self, query: Query) -> MassFunction:
        """Only finitely many priors give a polytope: the count distribution under one of them."""
        if query.given is not None or not self._is_finite:
            return super().minimiser(query)
        gamble = self.draws.counts(query.objective())
        space = count_space(self.space, self.draws.length(gamble))
        members = []
        for prior in self.priors:
            weights = space.gamble(partial(_chance_after, prior, query.observed))
            if not weights.is_zero():
                members.append(MassFunction.proportional_to(weights))
            elif query.rule == NATURAL:  # the observation leaves the model vacuous
                return super().minimiser(query)
        if not members:
            raise impossible_condition()
        return min(members, key=lambda masses: masses(gamble))


def _chance_after(prior: Sequence[Urns], observed: Counts, counts: Counts) -> Fraction:
    """The probability of one sequence with the observed counts, followed by any with these."""
    whole = tuple(x + y for x, y in zip_longest(counts, observed, fillvalue=0))
    return atom_size(counts) * sum(
        (urns.weight * urns.chance(whole) for urns in prior), Fraction(0)
    )


def _expectation(prior: Sequence[Urns], polynomial: Polynomial) -> Polynomial:
    first, *others = (urns.expectation(polynomial) for urns in prior)
    return sum(others, first).reduced()


def dirichlet_posterior(prior: Sequence[Urns], counts: Counts) -> list[Urns]:
    """A mixture of Dirichlet distributions after a sequence with these counts."""
    odds = [mpq(urns.weight) * _likelihood_ratio(urns, prior[0], counts) for urns in prior]
    total = sum(odds)
    return [
        Urns(DIRICHLET, (tuple(map(add, urns.vertices[0], counts)),), exact_fraction(x / total))
        for urns, x in zip(prior, odds)
    ]


def _likelihood_ratio(urns: Urns, other: Urns, counts: Counts) -> mpq:
    """Each likelihood is a ratio of products x(x + 1)…(x + n - 1). Two whose x differ by whole
    numbers share most of their factors, so only the others are multiplied."""
    changes: defaultdict[Fraction, Counter[int]] = defaultdict(Counter)
    for content, side in (urns.vertices[0], 1), (other.vertices[0], -1):
        above = [(x, count, side) for x, count in zip(content, counts)]
        for x, count, power in [*above, (sum(content, Fraction(0)), sum(counts), -side)]:
            whole, part = divmod(x, 1)
            changes[part][whole] += power
            changes[part][whole + count] -= power
    ratio = mpq(1)
    for part, change in changes.items():
        top, bottom = part.as_integer_ratio()
        power = 0  # of each factor part + k, for k from `start` up to `end`
        for start, end in pairwise(sorted(change)):
            power += change[start]
            if power:
                factors = _rising(top + start * bottom, bottom, end - start)
                ratio *= mpq(factors, mpz(bottom) ** (end - start)) ** power
    return ratio


def _rising(start: int, step: int, count: int) -> mpz:
    if count < 32:
        return mpz(math.prod(start + step * k for k in range(count)))
    check_time()
    half = count // 2
    return _rising(start, step, half) * _rising(start + step * half, step, count - half)
