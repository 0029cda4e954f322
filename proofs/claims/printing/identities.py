"""Which identity to print for a refutation: one that can be solved for the goal, if there is one.

A refutation multiplies out to g*M + R = 0, where g denies the goal, and M and R are sums of
products of what is known. So -g*M = R, and that is the goal if M is positive.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from exact.core.errors import LimitError
from exact.polynomials.positivity.facts import Antisymmetry, Fact, Matrix, Refutation
from polyhedra.numbers import rational
from proofs.claims import steps
from proofs.claims.nonlinear.premises import Source
from proofs.claims.nonlinear.relaxations import Relaxation
from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.printing.expansions import Expansion, divided
from proofs.claims.printing.outline import is_out_of_range
from proofs.claims.printing.shortening import Shortener, squares_in
from proofs.claims.prospects import prospect

SHORT = 3
"""An identity with no more products than this is not worth shortening."""

_LAWS = "one", "total", "least", "greatest", "mean", "pointwise", "certain", "moments"


class Solved(NamedTuple):
    """The goal's excess times the `multiplier` is the `rest`, in an expansion's premises."""

    expansion: Expansion
    multiplier: Polynomial
    rest: Polynomial

    @property
    def length(self) -> int:
        """About how many products it has."""
        return len(self.multiplier) + self.multiplier.degree + len(self.rest)


class Identities:
    """The identities that the refutations of one relaxation give."""

    def __init__(self, relaxation: Relaxation) -> None:
        self.premises, self.cells = relaxation.premises, relaxation.premises.cells
        self.sources = {x: premise.source for x, premise in relaxation.assumed.items()}
        self.rules: dict[Fact | Matrix, Source] = dict(self.sources.items())
        self.rules |= {x: matrix.source for x, matrix in relaxation.assumed_matrices.items()}

    def is_routine(self, premises: Iterable[Fact | Matrix]) -> bool:
        """Whether some premises only say what probabilities and expectations are."""
        return all(x in self.rules and self._is_law(self.rules[x]) for x in premises)

    def _is_law(self, source: Source) -> bool:
        if source.rule == "gain" and source.term is not None:
            return self.cells.terms[source.term].kind in ("P", "mass")
        return source.rule in _LAWS and not source.floors

    def facts_behind(self, fact: Refutation) -> list[steps.Fact]:
        """The facts of the case on which a derived one rests."""
        sources = [source for x, source in self.rules.items() if x in fact.assumptions]
        found = [x for source in sources for x in (source.fact, *(f.fact for f in source.floors))]
        return [x for x in found if x is not None]

    def forwards(self, proof: Refutation, denial: steps.Fact) -> Solved | None:
        """The shortest identity found in which the denial is only a factor."""
        if denial in self.cells.emptying:
            return None
        best = None
        for expansion, total in self._candidates(proof, denial):
            solved = self._solved(expansion, total, denial)
            if solved and (best is None or solved.length < best.length):
                best = solved
            if best and best.length <= SHORT + 1:
                break
        return best

    def contradiction(self, proof: Refutation) -> tuple[Expansion, Polynomial] | None:
        """A positive sum that vanishes with no lemma, if one is found."""
        expansion, shortener = self._shortener(proof)
        products = shortener.products()
        strict = [x for x in products if expansion.is_strict(Polynomial([(x, 1)]))]
        demands = [[strict]]
        for witness in self.premises.witnesses:
            # The masses add up to 1, so it is enough that each has a positive factor.
            by_cell: dict[int, list[tuple[int, ...]]] = {
                x: [] for x in self.premises.support(witness)
            }
            for k, fact in enumerate(expansion.premises):
                source = self.sources.get(fact)
                if source and source == Source("pointwise", (witness,), source.cells):
                    others = (
                        (x, tuple(j for j in x if j != k)) for x in products if x.count(k) == 1
                    )
                    by_cell[source.cells[0]] = [x for x, rest in others if rest in strict]
            demands.append([*by_cell.values()])
        found = (shortener.identity(products, needed) for needed in demands)
        total = min(filter(None, found), key=len, default=None)
        return (expansion, total) if total else None

    def _candidates(
        self, proof: Refutation, denial: steps.Fact
    ) -> Iterator[tuple[Expansion, Polynomial]]:
        if isinstance(proof, Fact):
            expansion = Expansion(lambda fact: False)
            with suppress(LimitError):
                yield expansion, expansion.derivation(proof)[0]
        expansion, shortener = self._shortener(proof, denial)
        if (k := self._denial(expansion, range(len(expansion.premises)), denial)) is None:
            return
        products = shortener.products(once=k)
        plain = [x for x in products if k not in x or x == (k,)]
        for allowed in plain, products + shortener.multiples(k):
            strict = [x for x in allowed if expansion.is_strict(Polynomial([(x, 1)]))]
            if total := shortener.identity(allowed, [strict]):
                yield expansion, total
                return

    def _shortener(
        self, proof: Refutation, denial: steps.Fact | None = None
    ) -> tuple[Expansion, Shortener]:
        """For the premises of a proof, the claim's provisos, and the laws of probability."""
        witnesses = {
            w for x, rule in self.rules.items() if x in proof.assumptions for w in rule.witnesses
        }
        laws = [
            x
            for x, source in self.sources.items()
            if self._is_law(source) and source.rule in ("one", "total", "pointwise", "gain")
            if witnesses.issuperset(source.witnesses)
        ]
        signs = [x for x in proof.assumptions if isinstance(x, Fact) and x not in self.sources]
        given = [
            x for x in self.sources if x in proof.assumptions or x in laws or self._is_proviso(x)
        ]
        halves = {self.sources[x].fact: x for x in given if not x.is_strict}
        halves.pop(denial, None)
        for fact, half in list(halves.items()):
            if fact and half in given and (other := halves.get(fact.opposite())):
                given = [x for x in given if x is not half and x is not other]
                given.append(Fact(half.polynomial, "==", partial(Antisymmetry, half, other)))
        expansion = Expansion(lambda fact: False)
        for premise in [*given, *sorted(signs, key=lambda x: x.key), *squares_in(proof)]:
            expansion.ratio(premise)
        return expansion, Shortener(expansion.premises, [*expansion.equations])

    def _is_proviso(self, premise: Fact) -> bool:
        """Whether a premise says that a condition of the claim has positive probability."""
        fact, translation = self.sources[premise].fact, self.cells.translation
        if fact is None or not fact.is_strict or len(fact.polynomial) != 1:
            return False
        # Where the claim is defined the term is not zero, so it is positive if it is not negative.
        others = frozenset([fact.negation(), steps.Fact(fact.polynomial)])
        is_nonzero = any(not prospect(x, True, others).ways for x in translation.provisos)
        return is_nonzero and is_out_of_range(translation, steps.Fact(-fact.polynomial, True))

    def _denial(
        self, expansion: Expansion, numbers: Iterable[int], denial: steps.Fact
    ) -> int | None:
        """The number of the premise that is the denial, if nothing else rests on that."""
        found = [k for k in numbers if denial in self.facts_behind(expansion.premises[k])]
        source = self.sources.get(expansion.premises[found[0]]) if len(found) == 1 else None
        if source is None or source.fact != denial:
            return None
        return (
            None if any(denial in self.facts_behind(x) for x in expansion.equations) else found[0]
        )

    def _solved(self, expansion: Expansion, total: Polynomial, denial: steps.Fact) -> Solved | None:
        if (k := self._denial(expansion, terms_in([total]), denial)) is None:
            return None
        multiples = Polynomial((m, x) for m, x in total.items() if k in m)
        multiplier, rest = divided(multiples, Counter([k])), total - multiples
        laws = [x for x in self.sources if x.is_equation and self.is_routine([x])]
        value = expansion.constant_value(multiplier, laws)
        if value is not None and value > 0:
            multiplier = Polynomial.of(rational(value))
        is_strict = expansion.is_strict(rest) or (
            denial.is_strict and expansion.is_strict(multiplier)
        )
        if k in terms_in([multiplier]) or not is_strict:
            return None
        return Solved(expansion, multiplier, rest)
