"""Systems of polynomial equations and inequalities over the reals: proofs and solutions.

This layer knows only polynomials. `search.Goal` proves that a `systems.System` has no solution,
`evidence.Writer` writes that proof for `proofs.checker.polynomial`, and `points` and `rounding`
look for a solution instead. Floating point only ever proposes.

>>> from exact.polynomials.multivariate import ring_of
>>> from exact.polynomials.positivity.facts import Fact
>>> from exact.polynomials.positivity.search import Goal
>>> from exact.polynomials.positivity.systems import System
>>> x, y = ring_of(2).gens()
>>> facts = [Fact(x + y - 1, "=="), Fact(4 * x * y - 1, ">")]
>>> Goal(System(facts)).refutation(budget=200) is not None
True
"""
