"""Time consistency: whether models are the marginals of longer ones, and signed mixtures."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain, pairwise
from typing import cast

from exact.core.certificates import Verdict, conjunction
from exact.core.errors import InputError, LimitError, Undecided
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import CountSpace
from exact.exchangeability.draws import length_in_words
from exact.exchangeability.marginals import certify_consistency, outline_of
from exact.exchangeability.models import Exchangeable
from exact.exchangeability.operators import count_multinomial, hypergeometric_mean, on_sequences
from exact.models import Real
from exact.polynomials.counts import atom_size
from polyhedra.errors import giving_up_on
from polyhedra.progress import progress

MAX_SIGNED_POINTS = 500


def is_time_consistent(family: Iterable[Exchangeable]) -> Verdict:
    """Whether each model is the marginal of every longer one (De Cooman, Quaeghebeur and Miranda,
    Representing and assessing exchangeable lower previsions). The longest may be infinite.

    If not, the witness is a gamble on counts to which two of them give different lower previsions.

    >>> from exact import Space
    >>> coin = Space(["H", "T"])
    >>> is_time_consistent([Exchangeable(coin, 1), Exchangeable(coin, 2)])
    Time consistent: each model is the marginal of the next.
    >>> bool(is_time_consistent([Exchangeable(coin, 2), Exchangeable(coin, 3)]))
    False
    """
    models = list(family) if isinstance(family, Iterable) else [family]
    if not all(isinstance(model, Exchangeable) for model in models):
        raise InputError("expected a list of exchangeable models")
    for model in models:
        models[0].space.require_same(model.space)
        model.require_no_loss()
    steps = []
    for short, long in pairwise(sorted(models, key=lambda model: model.length)):
        outline = outline_of(short)
        # The gains keep another set inside this one, and the rest make it reach each vertex.
        telling = chain(outline.gains, map(outline.exposing, outline.vertices))
        for gamble in progress(telling, "gambles"):
            ours, theirs = short.lower(gamble), long.lower(gamble)
            if ours != theirs:
                return _disagreement(gamble, (short, ours), (long, theirs))
        steps.append((short, long, outline))
    certificate = None
    with giving_up_on(Undecided, LimitError):
        proofs = [certify_consistency(*step) for step in steps]
        certificate = conjunction(proofs) if proofs else None
    return Verdict(True, "Time consistent: each model is the marginal of the next.", certificate)


def signed_mixture(masses: MassFunction) -> dict[MassFunction, Fraction]:
    """Weights, which may be negative, on the chances m/n that give this distribution of n draws.

    The masses are on count vectors, or on sequences and then exchangeable. On those points the
    weights are unique; a mixture without negative weights may still exist on others.

    >>> from exact import Space
    >>> signed_mixture(Space(["H", "T"]).counts(2).mass_function([0, 1, 0]))
    {(1, 0): Fraction(-1, 2), (1/2, 1/2): Fraction(2, 1), (0, 1): Fraction(-1, 2)}
    """
    from flint import fmpq_mat

    from exact.polynomials.algebraic import as_fraction, to_fmpq

    if not isinstance(masses, MassFunction):
        raise InputError("expected a mass function on space.counts(n) or on space ** n")
    counted = masses if isinstance(masses.space, CountSpace) else _counted(masses)
    space = cast(CountSpace, counted.space)
    if space.length == 0 or space.size > MAX_SIGNED_POINTS:
        raise LimitError(
            f"a signed mixture needs at least one draw and at most {MAX_SIGNED_POINTS} count"
            f" vectors, and here are {space.size:,}"
        )
    # In whole counts, each column is length^length times that of its chances.
    rows = [[to_fmpq(count_multinomial(m, urn)) for urn in space] for m in space.singletons()]
    weights = fmpq_mat(rows).solve(fmpq_mat([[to_fmpq(x)] for x in counted])).entries()
    return {
        MassFunction(space.categories, urn, space.length): (
            as_fraction(weight) * space.length**space.length
        )
        for urn, weight in zip(space, weights)
        if weight
    }


def _counted(masses: MassFunction) -> Gamble:
    mean = hypergeometric_mean(masses.as_gamble())
    if list(on_sequences(mean)) != list(masses):
        raise InputError("the mass function is not exchangeable")
    return mean * mean.space.gamble(atom_size)


def _disagreement(gamble: Gamble, *sides: tuple[Exchangeable, Real]) -> Verdict:
    first, second = ([x, " at ", length_in_words(model.length)] for model, x in sides)
    reason = ["Not time consistent: the lower prevision of ", gamble.formula(), " is "]
    certificate = None
    with giving_up_on(Undecided, LimitError):
        certificate = conjunction(model.certify_lower(gamble) for model, _ in sides)
    return Verdict(False, [reason, first, ", and ", second, "."], certificate, gamble)
