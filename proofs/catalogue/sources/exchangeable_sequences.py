"""Exchangeable sequences: section 3 of De Cooman, Quaeghebeur and Miranda."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations

from exact import CredalSet, Gamble, P, Space
from exact.exchangeability import (
    Exchangeable,
    SymbolicGamble,
    atom_size,
    count_multinomial,
    cylindrical_extension,
    hypergeometric_mean,
    is_exchangeable,
    lift,
    multinomial,
    on_sequences,
    permute,
)
from exact.polynomials import Polynomial
from proofs.catalogue.checks import Example, Identities, Outside, Sampled
from proofs.catalogue.sources.exchangeable_variables import (
    EVERY_SIZE,
    INDIFFERENCE,
    LAST_DRAW,
    SIZES,
    states,
    symmetric,
)
from proofs.catalogue.trials import Trial
from proofs.identities import Chances, Identity, verify
from proofs.identities import exchangeability as identities
from proofs.identities.sized import Sides

LENGTHS = "(categories, length, longer length)"
NESTED = LENGTHS, (2, 1, 4), (2, 3, 5), (3, 2, 4)


def subfamilies(categories: int, length: int, longer: int) -> Identity:
    def sides(f: SymbolicGamble) -> Sides:
        chosen = [
            SymbolicGamble(space**longer, [f[tuple(z[k] for k in places)] for z in space**longer])
            for places in permutations(range(longer), length)
        ]
        first = hypergeometric_mean(cylindrical_extension(f, longer))
        return list(map(hypergeometric_mean, chosen)), [first] * len(chosen)

    space = Space(range(categories))
    return verify(sides, f=space**length)


def permuted_extension(categories: int, length: int, longer: int) -> Identity:
    def sides(f: SymbolicGamble) -> Sides:
        orders, extended = list(permutations(range(length))), cylindrical_extension(f, longer)
        return (
            [permute(extended, [*order, *range(length, longer)]) for order in orders],
            [cylindrical_extension(permute(f, order), longer) for order in orders],
        )

    return verify(sides, f=Space(range(categories)) ** length)


def independent_draws(categories: int, length: int) -> Identity:
    def sides(f: SymbolicGamble, h: SymbolicGamble, theta: SymbolicGamble) -> Sides:
        permuted = [multinomial(permute(f, order), theta) for order in permutations(range(length))]
        return (
            [*permuted, multinomial(on_sequences(h), theta)],
            [multinomial(f, theta)] * len(permuted) + [count_multinomial(h, theta)],
        )

    space = Space(range(categories))
    return verify(sides, f=space**length, h=space.counts(length), theta=Chances(space))


def further_draws(categories: int, length: int, longer: int) -> Identity:
    def sides(f: SymbolicGamble, theta: SymbolicGamble) -> Sides:
        return multinomial(cylindrical_extension(f, longer), theta), multinomial(f, theta)

    space = Space(range(categories))
    return verify(sides, f=space**length, theta=Chances(space))


def bernstein_form(categories: int, degree: int) -> Identity:
    """The coefficients c are indexed by the exponents, and by what those leave of the degree."""

    def sides(c: SymbolicGamble, theta: SymbolicGamble) -> Sides:
        powers = sum(c[m] * math.prod(map(pow, theta, m)) for m in c.space)
        forms = (
            SymbolicGamble(counts, [c[(*m, degree - n)] / atom_size(m) for m in counts])
            for n, counts in enumerate(map(space.counts, range(degree + 1)))
        )
        g = map(sum, zip(*(lift(form, degree) for form in forms)))
        return powers, count_multinomial(SymbolicGamble(space.counts(degree), g), theta)

    space = Space(range(categories))
    return verify(sides, c=Space(range(categories + 1)).counts(degree), theta=Chances(space))


def exchangeable_subfamily(trial: Trial) -> bool:
    categories = trial.space(2)
    model = CredalSet.from_vertices(categories**5, symmetric(trial, categories, 5))
    places = trial.note("positions", trial.random.sample(range(5), trial.random.randint(2, 3)))
    chosen = model.image(lambda z: tuple(z[k] for k in places), categories ** len(places))
    return bool(is_exchangeable(chosen))


def represented_family(trial: Trial) -> bool:
    """The family is the lower envelope of some Pólya urns, drawn from ball by ball."""
    categories = trial.space(3)
    urns = [trial.note("urn", [trial.random.randint(1, 3) for _ in categories]) for _ in range(2)]

    def chance(urn: list[int], draws: Sequence[Hashable]) -> Fraction:
        balls = (urn[categories.index(x)] + draws[:k].count(x) for k, x in enumerate(draws))
        return Fraction(math.prod(balls), math.prod(range(sum(urn), sum(urn) + len(draws))))

    def family(f: Gamble) -> Fraction:
        return min(f.dot(f.space.gamble(partial(chance, urn))) for urn in urns)

    def representation(p: Polynomial, degree: int = 4) -> Fraction:
        return family(on_sequences(p.elevate(degree).coefficients))

    f, g = trial.gamble(categories**2, "f"), trial.gamble(categories**3, "g")
    p, q = Polynomial(hypergeometric_mean(f)), Polynomial(hypergeometric_mean(g))
    return bool(
        (representation(p), representation(q), representation(p, 3))
        == (family(f), family(g), family(f))
        and representation(p + q) >= family(f) + family(g)
        and representation(p * p) >= 0
    )


def converging_frequencies(trial: Trial) -> bool:
    coin = Space(["H", "T"])
    heads, _ = Polynomial.chances(coin)
    fair = Exchangeable(coin, math.inf, [P(coin.event(["H"])) == "1/2"])
    limit = trial.lower("R(θ²) for a coin with P(H) = 1/2", fair, heads**2)
    gaps = {n: fair.frequencies(n).lower(lambda f: f[0] ** 2) - limit for n in (1, 2, 4, 8)}
    trial.note("the excess after 1, 2, 4 and 8 draws", tuple(gaps.values()))
    return all(gap == Fraction(1, 4 * n) for n, gap in gaps.items())


FACTORISATION = Identities(
    "Mn(f|θ) = CoMn(MuHy(f)|θ) for all f and θ",
    identities.multinomial_factorisation,
    *SIZES,
    (4, 5),
)
INDEPENDENT = Identities(
    "Mn(πf|θ) = Mn(f|θ) and Mn(h(T)|θ) = CoMn(h|θ) for all f, h, π and θ", independent_draws, *SIZES
)
ELEVATION = Identities(
    "CoMn(lift(h)|θ) = CoMn(h|θ) for all h and θ", identities.degree_elevation, *NESTED, (4, 6, 10)
)
COEFFICIENT = Identities(
    "the hypergeometric weight stays ν(μ − m)·ν(m)/ν(μ) when a category is added",
    identities.category_step,
    EVERY_SIZE,
)
SUBFAMILIES = Identities("MuHy(f) is the same whichever variables f is about", subfamilies, *NESTED)
BERNSTEIN = Identities(
    "every polynomial is CoMn(g|θ) for a g made from its coefficients",
    bernstein_form,
    "(categories, degree)",
    *[(2, 6), (3, 4), (4, 3)],
)

STATEMENTS = [
    states(
        "sequence-marginals",
        "Section 3",
        "A sequence is exchangeable as soon as its first n variables are, for each n.",
        SUBFAMILIES,
        argument="Any few variables are among the first n, for some n. The identity covers each"
        " order of the few, so by Theorem 2 they give πf − f the value 0.",
        support=[
            Sampled(
                "any few of 5 exchangeable variables are exchangeable", exchangeable_subfamily, 20
            )
        ],
    ),
    states(
        "time-consistency-counts",
        "Section 3",
        "On counts, time consistency says that h is worth what Σ ν(μ − m)·ν(m)·h(m)/ν(μ) is"
        " worth, as a gamble on the counts μ of any greater length.",
        INDIFFERENCE,
        LAST_DRAW,
        Identities(
            "w(μ, m) = ν(μ − m)·ν(m)/ν(μ) has μ(x)/|μ|·w(μ − x, m) = (μ − m)(x)/|μ − m|·w(μ, m)",
            identities.time_consistency_step,
            EVERY_SIZE,
        ),
        argument="Moving value from a sequence to a reordering adds some πf − f, which by the"
        " claim changes nothing. So h is worth its mean over the sequences with the"
        " counts μ, and it is enough that the share w(μ, m) of them begin with the"
        " counts m. With no further draws that share is 1. With one more, split the"
        " sequences by their last value x, as in the first identity, and sum the second"
        " over x.",
        support=[
            COEFFICIENT,
            Identities(
                "MuHy of the cylindrical extension of h(T) is lift(h), for every h",
                identities.time_consistency,
                *NESTED,
                (4, 6, 8),
            ),
        ],
    ),
    states(
        "any-subfamily",
        "Section 3",
        "Any n variables of an exchangeable sequence have the distribution of the first n.",
        SUBFAMILIES,
        argument="By Theorem 2, a gamble's lower prevision depends on MuHy(f) alone.",
    ),
    states(
        "sequence-converse",
        "Section 3",
        "A coherent model on sequences whose marginals are exchangeable is itself exchangeable.",
        Identities("permuting commutes with cylindrical extension", permuted_extension, *NESTED),
        argument="So the model values πf − f as the marginal does that holds the variables of f.",
    ),
    states(
        "sequence-extension",
        "Section 3",
        "The least model on whole sequences with given marginals values f at the supremum, over n,"
        " of the lower prevision of its infimum over all continuations after n.",
        Outside("it is about gambles on uncountably many infinite sequences"),
    ),
    states(
        "multinomial-identity",
        "Section 3",
        "The multinomial expectation factors through the counts: Mn = CoMn(MuHy(·)).",
        FACTORISATION,
    ),
    states(
        "iid-exchangeable",
        "Section 3",
        "Independent draws with the same chances are exchangeable, with count distribution CoMn.",
        INDEPENDENT,
    ),
    states(
        "polynomial",
        "Section 3",
        "Mn(f|θ) is a polynomial in θ, and each polynomial on the simplex is some CoMn(g|θ).",
        FACTORISATION,
        BERNSTEIN,
    ),
    states(
        "mixture",
        "Section 3",
        "A coherent R on polynomials gives the time-consistent exchangeable family R(Mn(·)), with"
        " the count distributions R(CoMn(·)).",
        INDEPENDENT,
        Identities("Mn(f|θ) is not changed by further draws", further_draws, *NESTED),
        argument="The polynomials are equal, so every R gives them the same value.",
    ),
    states(
        "thm3",
        "Theorem 3",
        "Each time-consistent exchangeable family is R(Mn(·)) for exactly one coherent R on the"
        " polynomials.",
        Sampled(
            "an envelope of Pólya urns defines a superadditive R that gives the family back",
            represented_family,
            15,
        ),
        support=[BERNSTEIN, ELEVATION],
    ),
    states(
        "thm3-well-defined",
        "Proof of Theorem 3",
        "The count distribution's value of g is the same for every length and g that give the"
        " polynomial CoMn(g|θ).",
        Identities(
            "θ(x) times the Bernstein polynomial of m is that of"
            " m + x, times the hypergeometric weight",
            identities.bernstein_step,
            EVERY_SIZE,
        ),
        COEFFICIENT,
        argument="The θ(x) sum to 1, so lifting g by one draw keeps its polynomial, and time"
        " consistency keeps its value. Lift the shorter g in this way to the length of"
        " the longer. The two are then equal, since a degree has only one set of"
        " Bernstein coefficients.",
        support=[ELEVATION],
    ),
    states(
        "thm4",
        "Theorem 4",
        "The lower prevision of h at the frequencies tends to R(h). The paper takes any continuous"
        " h; only polynomials are within reach of computation.",
        Identities(
            "for every number of draws n, each monomial of the frequencies has as its mean the"
            " monomial at θ plus a polynomial in 1/n without constant term",
            identities.moments_for_all_draws,
            "(categories, greatest degree)",
            *[(2, 4), (3, 3)],
        ),
        Identities(
            "CoMn gives those means",
            identities.frequency_moments,
            "(categories, degree, draws)",
            *[(2, 2, 8), (2, 4, 12), (3, 3, 7)],
        ),
        argument="The convergence is uniform in θ, and a coherent R keeps uniform limits.",
        support=[
            Example("for a fair coin, θ² is exceeded by 1/(4n)", converging_frequencies),
            Outside("any other continuous h needs R extended to it by uniform limits"),
        ],
    ),
]
