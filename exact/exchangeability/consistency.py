"""Time consistency: which models are the marginals of longer ones."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from exact.core.assessments import Assessment
from exact.core.certificates import Verdict, conjunction
from exact.core.display import Inline
from exact.core.errors import InputError, LimitError, Undecided, unknown
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import CountSpace, natural_number
from exact.exchangeability.models import DOMINATED, SENSES, Exchangeable, is_infinite
from exact.exchangeability.operators import count_multinomial, hypergeometric_mean, on_sequences
from exact.polynomials.counts import atom_size
from exact.previsions.credal_sets import CredalSet
from polyhedra.numbers import spell
from polyhedra.progress import progress

MOST_SEARCHED = 600_000
"""The search for the longest length gives up at this many count vectors."""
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
    for short, long in pairwise(sorted(models, key=lambda model: model.length)):
        for gamble in progress(_telling_gambles(short.count_distribution()), "gambles"):
            if (ours := short.lower(gamble)) != (theirs := long.lower(gamble)):
                return _disagreement(gamble, (short, ours), (long, theirs))
    return Verdict(True, "Time consistent: each model is the marginal of the next.")


def extension(model: Exchangeable, length: Any, sense: str) -> Verdict:
    return _extension(model, _demands(model, sense), length, sense)


def longest_length(model: Exchangeable, sense: str) -> Any:
    """A model that extends to a length extends to every shorter one, and one that extends to all
    finite lengths extends to infinity."""
    demands = _demands(model, sense)

    def extends(length: Any) -> bool:
        return bool(_extension(model, demands, length, sense))

    try:
        if extends(math.inf):
            return math.inf
    except (Undecided, LimitError):
        pass  # a finite length may still fail
    low, high = model.length, model.length + 1
    while extends(high):
        low, high = high, 2 * high
        if model.space.counts(high).size > MOST_SEARCHED:
            raise Undecided(f"the model extends to length {low}, and the search stops there")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if extends(middle) else (low, middle)
    return low


def signed_mixture(masses: MassFunction) -> dict[MassFunction, Fraction]:
    """Weights, which may be negative, on the chances m/n that give this distribution of n draws.

    The masses are on count vectors, or on sequences and then exchangeable. On those points the
    weights are unique; a mixture without negative weights may still exist on others.

    >>> from exact import Space
    >>> signed_mixture(Space(["H", "T"]).counts(2).mass_function([0, 1, 0]))
    {(1, 0): Fraction(-1, 2), (1/2, 1/2): Fraction(2, 1), (0, 1): Fraction(-1, 2)}
    """
    from flint import fmpq_mat

    from exact.polynomials.algebraic import to_fmpq

    if not isinstance(masses, MassFunction):
        raise InputError("expected a mass function on space.counts(n) or on space ** n")
    counted: Any = masses if isinstance(masses.space, CountSpace) else _counted(masses)
    space = counted.space
    if not space.length > 0 or space.size > MAX_SIGNED_POINTS:
        raise LimitError(
            f"a signed mixture needs at least one draw and at most {MAX_SIGNED_POINTS} count"
            f" vectors, and here are {space.size:,}"
        )
    # In whole counts, each column is length^length times that of its chances.
    rows = [[to_fmpq(count_multinomial(m, urn)) for urn in space] for m in space.singletons()]
    weights = fmpq_mat(rows).solve(fmpq_mat([[to_fmpq(x)] for x in counted])).entries()
    return {
        MassFunction(space.categories, urn, space.length): (
            Fraction(int(weight.p), int(weight.q)) * space.length**space.length
        )
        for urn, weight in zip(space, weights)
        if weight
    }


def _counted(masses: MassFunction) -> Gamble:
    mean = hypergeometric_mean(masses.as_gamble())
    if list(on_sequences(mean)) != list(masses):
        raise InputError("the mass function is not exchangeable")
    return mean * mean.space.gamble(atom_size)


def _demands(model: Exchangeable, sense: str) -> list[Sequence[Assessment]]:
    """Lists of assessments, each of which some longer mass function must meet."""
    if sense not in SENSES:
        raise unknown("sense", sense, SENSES)
    if is_infinite(model.length):
        raise InputError("the model is already of infinite length")
    model.require_no_loss()
    if sense == DOMINATED:
        source: Any = model if hasattr(model, "assessments") else model.count_distribution()
        return [source.assessments]
    precise: Iterable[Any] = map(Exchangeable.from_counts, model.count_distribution().vertices())
    return [vertex.assessments for vertex in precise]


def _extension(
    model: Exchangeable, demands: Sequence[Sequence[Assessment]], length: Any, sense: str
) -> Verdict:
    if not is_infinite(length) and natural_number(length, "the length") < model.length:
        raise InputError(f"the length is already {spell(model.length)}: take a marginal")
    relation = "dominated by" if sense == DOMINATED else "the marginal of"
    longer_one = [f" {relation} an exchangeable model of ", _length(length)]
    proofs, doubt = [], None
    for assessments in progress(demands, "vertices", len(demands)):
        longer: Any = Exchangeable(model.space, length, assessments)
        try:
            verdict = longer.avoids_sure_loss()
        except Undecided as error:
            doubt = error
            continue
        if not verdict:
            gains = (model._draws.lifted(b.pair().gamble, model.length) for b in longer.items)
            bets = [-stake * gain for stake, gain in zip(verdict.witness, gains)]
            gamble = sum(bets[1:], bets[0])
            reason = [
                [
                    "The model is not",
                    longer_one,
                    ": each of those gives a positive expectation to ",
                ],
                [gamble.formula(), ", on the counts of the first ", model.length],
                [", whose lower prevision here is ", model.lower(gamble), "."],
            ]
            return Verdict(False, reason, verdict.certificate, gamble)
        proofs.append(verdict)
    if doubt:
        raise doubt
    certificates = [proof.certificate for proof in proofs if proof.certificate]
    certificate = conjunction(certificates) if len(certificates) == len(proofs) else None
    return Verdict(
        True, ["The model is", longer_one, "."], certificate, [x.witness for x in proofs]
    )


def _telling_gambles(credal: CredalSet) -> Iterator[Gamble]:
    """Gambles whose lower previsions tell a polytope from any other closed convex set: the gains
    of its bounds keep that set inside, and one gamble is least at each vertex alone."""
    gains = [bound.pair().gamble for bound in credal.items]
    yield from gains
    for vertex in credal.vertices():
        yield sum((gain for gain in gains if not vertex(gain)), ~vertex.support() + 0)


def _disagreement(gamble: Gamble, *sides: tuple[Exchangeable, Any]) -> Verdict:
    first, second = ([x, " at ", _length(model.length)] for model, x in sides)
    reason = ["Not time consistent: the lower prevision of ", gamble.formula(), " is "]
    try:
        certificate = conjunction(model.certify_lower(gamble) for model, _ in sides)
    except Undecided:
        certificate = None
    return Verdict(False, [reason, first, ", and ", second, "."], certificate, gamble)


def _length(length: Any) -> Inline:
    return "infinite length" if is_infinite(length) else ["length ", length]
