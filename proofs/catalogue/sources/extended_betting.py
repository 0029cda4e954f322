"""Caprio and Mukherjee on Dutch books and sure loss, and on opinion pooling (Appendix B)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core import GambleLike
from exact.extended import ExtendedSetFunction, SignedMasses, pool
from proofs.catalogue.checks import Claim, Instance, Sampled
from proofs.catalogue.sources.extended_envelopes import EVEN, SUPERADDITIVE, drawn_set
from proofs.catalogue.sources.extended_measures import (
    BOTH,
    TWO,
    UNIT_VARIATION,
    A,
    B,
    Signed,
    drawn,
    signed,
    states,
)
from proofs.catalogue.statements import Repair
from proofs.catalogue.trials import Trial

HALF = Fraction(1, 2)


def no_dutch_book(trial: Trial) -> object:
    return trial.note("verdict", signed(trial, *EVEN).is_coherent("printed"))


def no_book_on_bettable_events(trial: Trial) -> object:
    return trial.note("verdict", drawn(trial).is_coherent("bettable"))


def envelope_avoids_sure_loss(trial: Trial) -> object:
    return trial.note("verdict", drawn_set(trial).lower_probability().avoids_sure_loss("all"))


def superadditive_without_loss(trial: Trial) -> object:
    lower = ExtendedSetFunction.from_values(TWO, dict.fromkeys([A, B, BOTH], HALF))
    trial.note("the lower value of a, of b and of both", HALF)
    capacity = trial.note("axioms", lower.is_capacity())
    safe = trial.note("bets", lower.avoids_sure_loss("printed"))
    return trial.note("and yet", lower.is_superadditive()) or not (capacity and safe)


def negative_mass(trial: Trial) -> bool:
    space = trial.space()
    mine, theirs = trial.masses(space), trial.masses(space, "Q")
    weight = trial.note("ε", Fraction(trial.random.randint(5, 12), 4))
    pooled = pool(mine, theirs, weight)
    return all((pooled[x] < 0) == (weight * mine[x] < (weight - 1) * theirs[x]) for x in space)


def pooled(
    trial: Trial, mine: Sequence[object], theirs: GambleLike, weights: GambleLike
) -> SignedMasses:
    opinion, persuader = signed(trial, *mine), trial.note("Q", TWO.mass_function(theirs))
    by_outcome = list(trial.note("the weights", TWO.gamble(weights)))
    return trial.note("pooled", pool(opinion, persuader, by_outcome))


def boomerang(trial: Trial) -> object:
    opinion = pooled(trial, [HALF, HALF], [1, 0], [3, 3])
    return trial.note("verdict", opinion.is_extended_probability())


def printed_conditions(trial: Trial) -> object:
    opinion = pooled(trial, EVEN, [HALF, HALF], [HALF, "3/2"])
    meets = max(map(abs, opinion)) <= 1 and opinion.total() <= 1
    trial.note("both conditions hold", meets)
    return trial.note("verdict", opinion.is_extended_probability()) or not meets


def unequal_weights(trial: Trial) -> object:
    opinion = pooled(trial, [HALF, HALF], ["3/4", "1/4"], ["3/4", "1/4"])
    return trial.note("its total", opinion.total()) == 1


def equal_weights(trial: Trial) -> object:
    space = trial.space()
    weight = trial.note("ε", Fraction(trial.random.randint(0, 4), 4))
    return pool(trial.masses(space), trial.masses(space, "Q"), weight).is_probability()


def exhausted_urn(trial: Trial) -> bool:
    model = drawn(trial)
    order = trial.note("draws", trial.random.sample(model.space.outcomes, model.space.size))
    return list(model.trajectory(order).limit.masses) == list(model.prior)


def under_the_prior(gamble: str) -> str:
    """The mean of a gamble under a member's absolute masses."""
    return f"E({gamble} * (2 * Actual - 1))"


def no_sure_loss(*assuming: str) -> list[Claim]:
    """The base, the step and the use of an induction on the number of bets."""
    so_far = f"{under_the_prior('f')} >= 0"
    one_more = f"for reals s, c: {under_the_prior('(f + s*(A - c))')} >= 0"
    return [
        Signed(so_far, "f == 0"),
        Signed(one_more, so_far, *assuming),
        Signed("max(f) >= 0", so_far),
    ]


BUYING, AT_ITS_VALUE, AT_MOST_ITS_VALUE = "s >= 0", "c == P(A)", "c <= P(A)"
UNDER_THE_PRIOR = (
    "This is an induction on the number of bets. f is the gain from those so far,"
    " and the next has the stake s and the price c. The gain has no negative mean"
    " under the member's absolute masses, and so it does not lose everywhere."
)
DUTCH_BOOK = Instance("no stakes on the algebra of Remark 6 lose everywhere", no_dutch_book)
BUYING_ONLY = Repair(
    "It holds on all events for stakes of at least 0.",
    *no_sure_loss(AT_ITS_VALUE, BUYING),
    argument=UNDER_THE_PRIOR,
)
AS_DEFINITION_20 = "Definition 20 has only such stakes, so Theorem 21 needs no more."
NOT_SUPERADDITIVE = Instance(
    "a capacity that avoids sure loss is superadditive", superadditive_without_loss
)
FOR_ENVELOPES = Repair(
    "The lower envelope of a set with one actual part is superadditive.", SUPERADDITIVE
)
AS_COHERENCE = "The betting argument is one for coherence, which asks more than avoiding sure loss."
POOLED_TOTAL = Claim(
    "for reals e, p, q: (e*p + (1 - e)*q) + (e*(1 - p) + (1 - e)*(1 - q)) == 1",
    notation="e is the weight, and p and q are what the two opinions give an event. A"
    " weighted sum of additive set functions is additive.",
)

STATEMENTS = [
    states(
        "thm8",
        "Theorem 8",
        "No Dutch book can be made against an extended probability.",
        DUTCH_BOOK,
        repairs=[
            Repair(
                "It holds for stakes of either sign on subsets of the actual part.",
                *no_sure_loss(AT_ITS_VALUE, "A <= Actual"),
                argument=UNDER_THE_PRIOR,
            ),
            BUYING_ONLY,
            Repair(
                "It holds for the events that generate the algebra of Remark 6.",
                Sampled("no stakes on those events lose everywhere", no_book_on_bettable_events),
            ),
        ],
        reading="The authors mean to bar bets on latent events. But an algebra holds the whole"
        " space, and with it every latent outcome.",
    ),
    states(
        "rem19",
        "Remark 19",
        "A lower extended probability that is assessed directly and avoids sure loss is"
        " superadditive.",
        NOT_SUPERADDITIVE,
        repairs=[FOR_ENVELOPES],
        reading=AS_COHERENCE,
    ),
    states(
        "thm21",
        "Theorem 21",
        "A lower envelope of extended probabilities avoids sure loss.",
        *no_sure_loss(BUYING, AT_MOST_ITS_VALUE),
        argument="P is any one member, so the members need not share an actual part, and c is"
        f" the lower value of A. {UNDER_THE_PRIOR} The paper's own proof rests on Theorem"
        " 8.",
        support=[Sampled("no Dutch book is found on any events", envelope_avoids_sure_loss)],
    ),
    states(
        "ex22",
        "Example 22",
        "Avoiding sure loss implies superadditivity.",
        NOT_SUPERADDITIVE,
        repairs=[FOR_ENVELOPES],
        reading=AS_COHERENCE,
    ),
    states(
        "cor24",
        "Corollary 24",
        "A lower extended probability whose core is not empty avoids sure loss.",
        *no_sure_loss(BUYING, AT_MOST_ITS_VALUE),
        argument=f"P is in the core, and c is the lower value of A. {UNDER_THE_PRIOR}",
    ),
    states(
        "eq34",
        "Equation (34)",
        "Against a member's values, no stakes of either sign lose everywhere.",
        DUTCH_BOOK,
        repairs=[BUYING_ONLY],
        reading=AS_DEFINITION_20,
    ),
    states(
        "eq35",
        "Equation (35)",
        "For stakes of either sign, the best payout is at least the price under a member.",
        DUTCH_BOOK,
        Signed("max(-1) >= E(-1)"),
        repairs=[BUYING_ONLY],
        reading=AS_DEFINITION_20,
    ),
    states(
        "eq36",
        "Equation (36)",
        "For the stakes of Definition 20, which are at least 0, the best payout is at least the"
        " least price under a member, and that is at least the price at the lower values.",
        Signed("max(f) >= E(f)", "f >= 0"),
        Signed("E(f) == 0", "f == 0"),
        Signed("for reals s, c, t: E(f + s*A) >= t + s*c", "E(f) >= t", BUYING, AT_MOST_ITS_VALUE),
        argument="f is the payout, and t its price at the lower values. The last two claims are"
        " the base and the step of an induction on the number of bets, where the next"
        " has the stake s and the lower value c. Each member's price thus lies between"
        " the two ends, and so does the least.",
    ),
    states(
        "boomerang-negative",
        "Appendix B",
        "With a weight ε above 1, the pool εp + (1 − ε)q of two masses is negative when"
        " εp < (ε − 1)q.",
        Claim("for reals ε, p, q: ε*p + (1 - ε)*q < 0", "ε > 1", "ε*p < (ε - 1)*q"),
        support=[Sampled("`pool` is negative just there", negative_mass)],
    ),
    states(
        "boomerang-extended",
        "Appendix B",
        "With a weight above 1, the pooled opinion is an extended probability.",
        Instance("the pooled masses are an extended probability", boomerang),
        repairs=[
            Repair(
                "It is a signed measure of total 1, and so an extended probability only while no"
                " mass is negative.",
                POOLED_TOTAL,
                Signed("P(A) >= 0", "P(1) == 1"),
            )
        ],
        reading="Here “extended” just means signed.",
    ),
    states(
        "eq40-conditions",
        "After equation (40)",
        "Pooled masses between −1 and 1, with a total of at most 1, are an extended probability.",
        Instance(
            "masses that meet both conditions are an extended probability", printed_conditions
        ),
        repairs=[
            Repair(
                "The conditions are necessary. What is needed is that the absolute masses"
                " sum to 1.",
                Signed("-1 <= P(A) <= 1"),
                UNIT_VARIATION,
                argument="The first claim bounds each mass and the total. The second is the sum of"
                " the absolute masses, taken over the actual part and the latent part.",
            )
        ],
        reading="The authors ask for weights that give an extended probability, and the two"
        " conditions follow from that.",
    ),
    states(
        "pooling-discovered",
        "Appendix B",
        "Once all N outcomes are drawn without replacement, the opinion is an ordinary"
        " probability.",
        Signed("P(A) >= 0 and P(1) == 1", "Actual == 1"),
        support=[Sampled("N such draws give back the prior", exhausted_urn)],
        argument="N draws without replacement show every outcome, and each outcome that is drawn"
        " becomes actual. So the actual part is then the whole space.",
    ),
    states(
        "pooling-regular",
        "Appendix B",
        "From then on, the pooled opinion is an ordinary probability too.",
        Instance("the pooled masses sum to 1", unequal_weights),
        support=[Sampled("`pool` gives a probability at one weight of at most 1", equal_weights)],
        repairs=[
            Repair(
                "It is one if all outcomes have the same weight, between 0 and 1.",
                POOLED_TOTAL,
                Claim("for reals e, p, q: e*p + (1 - e)*q >= 0", "0 <= e <= 1", "p >= 0", "q >= 0"),
            )
        ],
        reading="It is right for weights of at most 1 that are chosen to keep the total at 1.",
    ),
]
