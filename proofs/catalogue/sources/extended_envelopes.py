"""Caprio and Mukherjee on lower and upper extended probabilities and their cores: section 4."""

from __future__ import annotations

from functools import partial

from exact.extended import ExtendedCredalSet, ExtendedSetFunction, SignedMasses
from proofs.catalogue.checks import Claim, Example, Fails, Instance, Sampled
from proofs.catalogue.sources.extended_discovery import THROUGH_THE_PRIOR, with_signs
from proofs.catalogue.sources.extended_measures import (
    BY_INDUCTION,
    DISJOINT,
    EMPTY,
    INDIVISIBLE,
    MONOTONE,
    RANGE,
    THREE,
    TWO,
    B,
    Signed,
    states,
)
from proofs.catalogue.statements import Repair
from proofs.catalogue.trials import Trial

Priors = partial(Claim, notation=f"The model is the set of priors. {THROUGH_THE_PRIOR}")

EVEN = "1/2", "-1/2"
CONSTANT_TOTAL = "lower(1) == upper(1)"
SUPERADDITIVE = Signed("lower(A or B) >= lower(A) + lower(B)", DISJOINT)
SUBADDITIVE = Signed("upper(A or B) <= upper(A) + upper(B)", DISJOINT)
OBSERVED = "W is observed when Now is actual."


def listed(trial: Trial, *members: tuple[object, ...], name: str = "the set") -> ExtendedCredalSet:
    model = ExtendedCredalSet.from_masses(TWO if len(members[0]) == 2 else THREE, members)
    trial.note(name, [member.masses for member in model.generators()])
    return model


def drawn_set(trial: Trial) -> ExtendedCredalSet:
    space = trial.space(3)
    return ExtendedCredalSet(trial.members(space, "prior"), trial.event(space, "actual"))


def bound(side: str, event: str, actual: str) -> str:
    return f"{side}({with_signs(event, actual)})"


def conjugacy(trial: Trial) -> bool:
    model = listed(trial, EVEN, (1, 0))
    middle = trial.upper("upper({a, b})", model, B.union(~B)) - trial.lower("lower(a)", model, ~B)
    return middle == trial.upper("upper(b)", model, B)


def envelopes_are_capacities(trial: Trial) -> bool:
    model = listed(trial, (0, 0, -1), (*EVEN, 0))
    lower = trial.note("lower", model.lower_probability().is_capacity())
    return bool(trial.note("upper", model.upper_probability().is_capacity()) and lower)


def forms_of_the_core(trial: Trial) -> bool:
    model = listed(trial, (0, -1), EVEN)
    cores = [model.core(form) for form in ("dominating", "sandwiched", "dominated")]
    names = "by the definition", "between the envelopes", "below the upper one"
    corners = [trial.note(name, sorted(x.vertices(), key=tuple)) for name, x in zip(names, cores)]
    return corners[0] == corners[1] == corners[2]


def convex_core(trial: Trial) -> bool:
    members = trial.note("the set", [TWO.gamble(EVEN), -TWO.gamble(EVEN)])
    core = ExtendedSetFunction.lower_envelope(TWO, members).core()
    both = trial.note("both are in the core of their envelope", all(x in core for x in members))
    return not both or trial.note("their mean is in it", (members[0] + members[1]) / 2 in core)


def core_of_one_sign(trial: Trial) -> bool:
    core = drawn_set(trial).core()
    return not core.is_empty() and core.is_convex()


def core_retrieves_set(trial: Trial) -> bool:
    model = listed(trial, (0, 0, -1), (*EVEN, 0))
    core = model.core()
    trial.note("its core", list(core.vertices()))
    before = trial.lower("lower(b) in the set", model, [0, 1, 0])
    return before == trial.note("lower(b) in the core", core.lower([0, 1, 0]))


def core_keeps_envelope(trial: Trial) -> bool:
    model = drawn_set(trial)
    trial.assume(len(set(model.generators())) > 1 and len(set(model.total())) == 1)
    core = model.core()
    holds_all = all(SignedMasses.of(x.masses) in core for x in model.generators())
    return holds_all and core.lower_probability() == model.lower_probability()


def envelope_determines_update(trial: Trial) -> bool:
    one, two = listed(trial, EVEN, name="one set"), listed(trial, EVEN, (1, 0), name="another")
    agree = trial.note("same lower values", one.lower_probability() == two.lower_probability())
    first = trial.lower("lower(b) in the one, once b is observed", one.observe(B), B)
    return not agree or first == trial.lower("in the other", two.observe(B), B)


def no_total_probability(trial: Trial) -> bool:
    model, event = listed(trial, (0, 0, -1), (*EVEN, 0)), THREE.event(["a", "b"])
    outcomes = [x for x in THREE.singletons() if model.lower(x)]
    total = sum(model.geometric_rule(event, x) * model.lower(x) for x in outcomes)
    return trial.lower("lower({a, b})", model, event) != trial.note("the sum", total)


STATEMENTS = [
    states(
        "eq16",
        "Equation (16)",
        "The upper value of the space, less the lower value of the complement, is the supremum of"
        " the event's values.",
        Instance("upper(Ω) − lower(not A) = upper(A)", conjugacy),
        Signed("upper(1) - lower(not A) == upper(A)"),
        repairs=[
            Repair(
                "The difference is at least the supremum. It equals it if the members have one"
                " total, and on the empty event only then.",
                Signed("upper(1) - lower(not A) >= upper(A)"),
                Signed("upper(1) - lower(not A) == upper(A)", CONSTANT_TOTAL),
                Signed(CONSTANT_TOTAL, "A == 0", "upper(1) - lower(not A) == upper(A)"),
                by_clause=True,
            )
        ],
        reading="It is right for sets whose members share their total. The paper's later results"
        " hold with the supremum as the upper value.",
    ),
    states(
        "lower-meaning",
        "Section 4",
        "Minus the lower value of a latent event is its upper ordinary probability.",
        Priors(f"-{bound('lower', 'A', 'Now')} == upper(A)", "A <= (not Now)"),
        argument="Now is the actual part.",
    ),
    states(
        "additive-capacity",
        "Section 4",
        "An extended probability is an extended Choquet capacity: it is 0 on the empty event, lies"
        " between −1 and 1, and obeys the two implications of Proposition 3.",
        EMPTY,
        RANGE,
        *MONOTONE,
        by_clause=True,
    ),
    states(
        "envelope-ec12",
        "Section 4, axioms EC1 and EC2",
        "Both envelopes are 0 on the empty event, and lie between −1 and 1.",
        Signed("lower(A) == 0 and upper(A) == 0", "A == 0"),
        Signed("-1 <= lower(A) <= upper(A) <= 1"),
        by_clause=True,
    ),
    states(
        "envelope-ec3",
        "Section 4, axiom EC3",
        "Both envelopes obey the two implications of Proposition 3.",
        Instance("both envelopes are extended capacities", envelopes_are_capacities),
        Signed(
            "lower(A) >= lower(B)",
            "A <= B",
            "lower(A) <= 0",
            "lower(B) <= 0",
            "lower(B and not A) <= 0",
        ),
        repairs=[
            Repair(
                "The lower envelope obeys the implication for values of at least 0, and the upper"
                " envelope that for values of at most 0.",
                Signed("lower(A) <= lower(B)", "A <= B", "lower(B and not A) >= 0"),
                Signed("upper(A) >= upper(B)", "A <= B", "upper(B and not A) <= 0"),
                by_clause=True,
            ),
            Repair(
                "Both are monotone inside the actual part, and antitone inside the latent part.",
                Signed("lower(A) <= lower(B) and upper(A) <= upper(B)", "A <= B <= Actual"),
                Signed("lower(A) >= lower(B) and upper(A) >= upper(B)", "A <= B <= (not Actual)"),
                by_clause=True,
            ),
        ],
        reading="It is right if every member, and not one envelope, gives B − A its sign.",
    ),
    states("eq17", "Equation (17)", "The lower envelope is superadditive.", SUPERADDITIVE),
    states("eq18", "Equation (18)", "The upper envelope is subadditive.", SUBADDITIVE),
    states(
        "def23-forms",
        "After Definition 23",
        "The core is also the set between the lower and upper values, and the set below the upper"
        " values with the lower total.",
        Instance("the three sets have the same extreme points", forms_of_the_core),
        repairs=[
            Repair(
                "The three agree if the upper value is lower(Ω) − lower(not A).",
                Signed("for reals t, c: P(not A) >= c iff P(A) <= t - c", "P(1) == t"),
                argument="t and c are the lower values of Ω and of the complement. So a member"
                " with the total t dominates on all events just when it is dominated on"
                " all. One between the two has that total, since both give it to Ω.",
            )
        ],
        reading="That conjugate is the supremum when the members share their total.",
    ),
    states(
        "prop25",
        "Proposition 25",
        "The core of any lower extended probability is convex and weak* compact.",
        Instance("the core holds the mean of two of its members", convex_core),
        repairs=[
            Repair(
                "On a finite space, the envelope of a set with one actual part has a core that is a"
                " polytope and not empty.",
                Sampled("the core is one convex piece", core_of_one_sign),
            )
        ],
        reading="The sets of section 3 share their actual part. Compactness needs a finite space:"
        " on 1, 2, … the point masses have no countably additive cluster point (not computed).",
    ),
    states(
        "core-retrieval",
        "After Proposition 25",
        "The lower values are enough to retrieve the set, which the core can therefore replace.",
        Instance("the core has even the lower values of the set", core_retrieves_set),
        repairs=[
            Repair(
                "If the members share their total, the core holds them all and has the same lower"
                " values. It can still be larger than their convex hull.",
                Sampled("the core holds the set and keeps its envelope", core_keeps_envelope, 15),
            )
        ],
        reading="The lower values determine their own core, which need not be the set.",
    ),
    states(
        "lower-update",
        "After Proposition 25",
        "It is enough to update the lower values of events.",
        Instance("equal lower values stay equal after an observation", envelope_determines_update),
        repairs=[
            Repair(
                "It is enough to keep the lower values of gambles, or the priors: the new lower"
                " value of A is the old one of A − 2(A ∩ W), where W was latent and is observed.",
                Priors(
                    f"{bound('lower', 'A', 'Now or W')}"
                    " == lower((A - 2 * (A and W)) * (2 * Now - 1))",
                    "W <= (not Now)",
                ),
                argument=OBSERVED,
            )
        ],
        reading="For single outcomes, the lower and the upper values together do suffice: that is"
        " Proposition 26.",
    ),
    states(
        "prop26",
        "Proposition 26, equation (20)",
        "Once a latent outcome is observed, its lower value is the size of its old upper value,"
        " and its upper value the size of its old lower value.",
        *[
            Priors(
                f"{bound(new, 'W', 'Now or W')} == -{bound(old, 'W', 'Now')} >= 0", "W <= (not Now)"
            )
            for new, old in (("lower", "upper"), ("upper", "lower"))
        ],
        argument=f"{OBSERVED} The upper value is the supremum.",
    ),
    states(
        "eq21",
        "Equation (21)",
        "An event's intersection with an outcome W has the lower value of W if the"
        " event holds W, and 0 if it misses W.",
        Signed("lower(A and W) == lower(W)", "W <= A"),
        Signed("lower(A and W) == 0", "(W and A) == 0"),
        by_clause=True,
    ),
    states(
        "eq23",
        "Equation (23)",
        "Given an outcome W, the geometric rule gives 1 to an event that holds W, and 0"
        " to one that misses W. So does each member whose mass there is not 0.",
        *[
            Signed(f"{ratio} == {value}", hypothesis)
            for ratio in ("lower(A and W) / lower(W)", "P(A | W)")
            for value, hypothesis in ((1, "W <= A"), (0, "(W and A) == 0"))
        ],
        by_clause=True,
    ),
    states(
        "eq24",
        "Equation (24)",
        "Observing an actual outcome leaves the lower values as they are, and its own is"
        " at least 0.",
        Priors(f"{bound('lower', 'A', 'Now or W')} == {bound('lower', 'A', 'Now')}", "W <= Now"),
        Signed("lower(W) >= 0", "W <= Actual"),
        argument=OBSERVED,
    ),
    states(
        "no-total-lower",
        "After equation (24)",
        "The law of total probability can fail for lower values.",
        Example("the sum over the outcomes differs from the lower value", no_total_probability),
        Fails(Signed("lower(A or B) == lower(A) + lower(B)", DISJOINT)),
    ),
    states(
        "eq25",
        "Equation (25)",
        "An event is the disjoint union of the outcomes that meet it.",
        Claim("A == W + (A and not W)", INDIVISIBLE, "not ((W and A) == 0)"),
        argument="W is one outcome, and the claim takes such outcomes away one at a time.",
    ),
    states(
        "eq26",
        "Equation (26)",
        "Those outcomes split into actual and latent ones.",
        Signed("A == (A and Actual) + (A and not Actual)"),
        argument="Equation (25), applied to each of these two parts, splits it into its outcomes.",
    ),
    states(
        "singleton-bounds",
        "The end of section 4",
        "An event's lower value is at least the sum of its outcomes' lower values, and its upper"
        " value at most the sum of their upper values.",
        Signed("lower(A) == 0 and upper(A) == 0", "A == 0"),
        SUPERADDITIVE,
        SUBADDITIVE,
        argument=BY_INDUCTION,
    ),
    states(
        "eq37",
        "Equation (37)",
        "A member of the core has variation norm at most 2k, where k is twice the largest size of"
        " a lower value.",
        Signed(
            "for real k: P(Actual) - P(not Actual) <= 2*k", "P(1) <= k/2", "P(not Actual) >= -k/2"
        ),
        argument="A member's total is a lower value, and it dominates the lower value of its"
        " latent part. Its variation norm is the value of its actual part less that of"
        " its latent part.",
    ),
]
