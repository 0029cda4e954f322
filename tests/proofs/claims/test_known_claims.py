"""Claims whose truth is known from the literature or by a short argument."""

from fractions import Fraction
from itertools import combinations

import pytest

from exact import InputError
from proofs import prove
from proofs.claims.exploration import Exploration
from proofs.claims.reading import read_claim
from proofs.claims.steps import Closed, leaves
from tests.support import checked

CLASSES = "coherent", "precise", "2-monotone", "belief", "extended"
ORDINARY = [models for models in CLASSES if models != "extended"]
SUPERMODULAR = "lower(A or B) + lower(A and B) >= lower(A) + lower(B)"


def monotone(order):
    events = "ABCDE"[:order]
    groups = [group for k in range(1, order + 1) for group in combinations(events, k)]
    terms = (f"{'-+'[len(group) % 2]} lower({' and '.join(group)})" for group in groups)
    return f"lower({' or '.join(events)}) >= {' '.join(terms)}"


# Walley, Statistical Reasoning with Imprecise Probabilities: consequences of coherence.
WALLEY = [
    "min(f) <= lower(f) <= E(f) <= upper(f) <= max(f)",
    "lower(f + 3) == lower(f) + 3 and upper(2*f) == 2*upper(f)",
    "f >= g + 1 implies lower(f) >= lower(g) + 1 and upper(f) >= upper(g) + 1",
    "lower(f) + lower(g) <= lower(f + g) <= lower(f) + upper(g) <= upper(f + g)",
    "lower(f/3 + 2*g/3) >= lower(f)/3 + 2*lower(g)/3",
    "-h <= f - g <= h implies lower(f) - lower(g) <= upper(h)",
    "lower(A) + upper(not A) == 1",
    "lower(A or B) <= lower(A) + upper(B) and upper(A or B) <= upper(A) + upper(B)",
    "lower(A) + lower(B) <= lower(A or B) + upper(A and B) <= upper(A) + upper(B) + 1",
    "(A and B) == 0 implies lower(A or B) >= lower(A) + lower(B)",
    "lower(A) == 1 implies lower(A and B) == lower(B)",
    "lower(f - lower(f)) == 0",
]


@pytest.mark.parametrize("models", ORDINARY)
@pytest.mark.parametrize("claim", WALLEY)
def test_consequences_of_coherence(claim, models):
    assert checked(prove(claim, models=models)).status == "proved"


@pytest.mark.parametrize(
    ("claim", "classes"),
    [
        (SUPERMODULAR, "precise 2-monotone belief"),
        (monotone(3), "precise belief"),
        (monotone(4), "precise belief"),
        ("lower(2*A + B) >= 2*lower(A) + lower(B)", " ".join(CLASSES)),
        ("A <= B implies lower(A + B) == lower(A) + lower(B)", "precise 2-monotone belief"),
        ("lower(A) == upper(A)", "precise"),
        ("lower(A) <= P(A)", " ".join(CLASSES)),
        ("lower(A or B) - lower(A) >= lower(B and not A)", " ".join(CLASSES)),
        (
            "P(A) == lower(A) and P(B) == lower(B) implies P(A + B) == lower(A + B)",
            " ".join(CLASSES),
        ),
        ("P(A) >= 0", " ".join(ORDINARY)),
        ("P(A) == lower(A) or P(A) == upper(A)", "precise"),
    ],
)
def test_the_classes_differ_as_they_should(claim, classes):
    for models in CLASSES:
        expected = "proved" if models in classes.split() else "refuted"
        assert checked(prove(claim, models=models)).status == expected


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("f > 0 implies lower(f) > 0", "proved"),
        ("f + A > 0 and f <= 0 implies A == 1", "proved"),
        ("f >= 0 and not (f == 0) implies upper(f) > 0", "refuted"),
        ("upper(A) == 0 implies A == 0", "refuted"),
        ("A == 0 implies upper(A) == 0", "proved"),
        ("not (A == 0 and A == 1)", "proved"),
        ("A == 0 or A == 1", "refuted"),
        ("max(A) == 0 or max(A) == 1", "proved"),
        ("min(A + B + C) > 1 implies min(A + B + C) >= 2", "proved"),
        ("min(f) > 1 implies min(f) >= 2", "refuted"),
        ("lower(A) > 0 implies not (A == 0)", "proved"),
        ("not (A <= B) implies max(A - B) == 1", "proved"),
        ("f <= g or g <= f", "refuted"),
        ("A <= B and B <= C implies A <= C", "proved"),
        ("(A and (B or C)) == ((A and B) or (A and C))", "proved"),
        ("not (f > 0) implies f <= 0", "refuted"),
        ("upper(A) + upper(B) <= 0 implies lower(f*A) == 0", "proved"),
        ("lower(B) == 0 implies lower(f*B) == 0", "refuted"),
        ("P(A) == 0 and f >= 0 implies E(f) <= 1000", "refuted"),
        ("f >= 0 implies lower(f*A) <= lower(f)", "proved"),
        ("f >= lower(f) implies lower(f) == min(f)", "proved"),
        ("1 > 0", "proved"),
        ("1 < 0", "refuted"),
    ],
)
def test_empty_atoms_null_atoms_and_strict_inequalities(claim, status):
    assert checked(prove(claim)).status == status


NEXT = "2*P(A and Seen and not Actual)"  # what A loses, negated, when the event Seen is discovered

# Caprio and Mukherjee, Extended probabilities and their application to statistical inference.
EXTENDED = [
    ("-1 <= lower(A) <= upper(A) <= 1", "proved"),
    ("P(not A) == P(1) - P(A) and P(A and not A) == 0", "proved"),
    ("A == B implies P(A) == P(B)", "proved"),
    ("A <= B and P(B and not A) >= 0 implies P(A) <= P(B)", "proved"),
    ("A <= B implies P(A) <= P(B)", "refuted"),
    ("P((A or B) and C) == P(A and C) + P(B and C) - P(A and B and C)", "proved"),
    ("A <= Actual implies 0 <= P(A) <= 1", "proved"),
    ("A <= B <= (not Actual) implies P(A) >= P(B)", "proved"),
    ("P(Actual) - P(not Actual) == 1 and P(1) == 2*P(Actual) - 1", "proved"),
    ("P(A and Actual) == -P(A and not Actual) implies P(A) == 0", "proved"),
    ("A <= (B or C) and (B or C) <= Actual implies P(A) <= P(B) + P(C)", "proved"),
    ("A <= (B or C) implies P(A) <= P(B) + P(C)", "refuted"),
    ("Actual == 1 implies lower(1) == 1", "proved"),
    ("upper(1) - lower(not A) == upper(A)", "refuted"),
    ("upper(1) == lower(1) implies upper(1) - lower(not A) == upper(A)", "proved"),
    ("(A and B) == 0 implies lower(A or B) >= lower(A) + lower(B)", "proved"),
    ("A <= B and lower(B and not A) >= 0 implies lower(A) <= lower(B)", "proved"),
    ("A <= B and lower(B and not A) <= 0 implies lower(A) >= lower(B)", "refuted"),
    (f"A <= Seen and A <= (not Actual) implies P(A) - {NEXT} == -P(A)", "proved"),
    ("A <= (not Actual) implies lower(A - 2*(A and not Actual)) == -upper(A)", "proved"),
    ("upper(A*(2*Actual - 1)) >= lower(A)", "proved"),
    ("lower(f) <= max(f)", "refuted"),
    ("f >= 0 and upper(Actual) == 0 implies upper(f) <= 0", "proved"),
    ("f >= 0 implies upper(f*Actual) >= 0", "proved"),
    ("-1 <= P(A | B) <= 1", "refuted"),
    ("B <= Actual or B <= (not Actual) implies 0 <= P(A | B) <= 1", "proved"),
    ("P(A) == P(A | B)*P(B) + P(A | not B)*P(not B)", "proved"),
]


@pytest.mark.parametrize(("claim", "status"), EXTENDED)
def test_extended_probabilities(claim, status):
    assert checked(prove(claim, models="extended")).status == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("P(A | B) == P(B | A)*P(A)/P(B)", "proved"),
        ("P(A | B) == P(B | A)*P(A)/(P(B | A)*P(A) + P(B | not A)*P(not A))", "proved"),
        ("P(A and B and C) == P(A)*P(B | A)*P(C | A and B)", "proved"),
        ("P(A and B and C) == P(A)*P(B | A)*P(C | B)", "refuted"),
        ("P(A | B) == P(B | A)", "refuted"),
        ("P(A | B) >= P(A and B)", "proved"),
        ("P(A and B) == P(A)*P(B) implies P(A and not B) == P(A)*P(not B)", "proved"),
        ("E((f - E(f))^2) == E(f^2) - E(f)^2", "proved"),
        ("E(f*g) == E(f)*E(g)", "refuted"),
        ("lower(A)*lower(B) <= lower(A)", "proved"),
        ("lower(f)/lower(g) >= 0 implies lower(f) >= 0", "refuted"),
        ("lower(f + g | B) >= lower(f | B) + lower(g | B) and lower(B | B) == 1", "proved"),
        ("lower(f | B) <= upper(f)", "refuted"),
        ("lower(A) == 1/97 and upper(A) == 1/89 implies lower(A | B) >= lower(A)", "refuted"),
    ],
)
def test_beyond_the_linear_part(claim, status):
    assert checked(prove(claim)).status == status


RATIO = "lower(A and B) / (lower(A and B) + upper(B and not A))"


@pytest.mark.parametrize(
    ("claim", "models", "status"),
    [
        ("lower(A | B) >= lower(A and B)", "coherent", "proved"),
        ("lower(B*(f - lower(f | B))) == 0 == upper(B*(f - upper(f | B)))", "coherent", "proved"),
        ("lower(f*B) == lower(f | B)*lower(B)", "coherent", "refuted"),
        ("f >= 0 implies lower(f*B) >= lower(f | B)*lower(B)", "coherent", "proved"),
        ("lower(f | B) <= E(f | B) <= upper(f | B)", "coherent", "proved"),
        ("lower(f | B) == E(f | B)", "coherent", "refuted"),
        ("lower(f | B) == E(f | B)", "precise", "proved"),
        ("lower(f) >= lower(f | B) or lower(f) >= lower(f | not B)", "coherent", "proved"),
        ("lower(B) == 1 implies lower(f | B) == lower(f)", "coherent", "proved"),
        ("lower(B) == 0 implies lower(f*B) <= 0", "coherent", "proved"),
        ("lower(B) == 0 implies upper(f*B) <= 0", "coherent", "refuted"),
        # By Bayes' rule if lower(B) is positive, and otherwise since conditioning is vacuous.
        ("lower(f | B) > 0 implies lower(B*f) > 0 or B*f >= 0", "coherent", "proved"),
        ("min(A)^2 == min(A) and max(A)*max(B) >= max(A and B)", "coherent", "proved"),
        (f"lower(A | B) == {RATIO}", "coherent", "refuted"),
        (f"lower(A | B) == {RATIO}", "belief", "proved"),
        ("lower(B | A) >= 0.9 and lower(A) >= 0.8 implies lower(B) >= 0.72", "coherent", "proved"),
        ("lower(B | A) >= 0.9 and lower(A) >= 0.8 implies lower(B) > 0.72", "coherent", "refuted"),
        ("lower(A) >= 0 implies lower(f*lower(A)) == lower(A)*lower(f)", "extended", "proved"),
    ],
)
def test_lower_previsions_in_products_and_under_conditions(claim, models, status):
    assert checked(prove(claim, models=models)).status == status


def test_the_search_finds_dilation():
    widened = (f"lower(A | {b}) < lower(A) and upper(A | {b}) > upper(A)" for b in ("B", "not B"))
    found = checked(prove(f"not ({' and '.join(widened)})")).counterexample
    assert found.model.dilates(found["A"], [found["B"], ~found["B"]])
    assert found.lower(found["B"]) > 0 < found.lower(~found["B"])


def test_a_condition_of_lower_probability_zero_gives_the_natural_extension():
    found = prove("lower(A | B) == upper(A | B)", models="precise").counterexample
    assert found.upper(found["B"]) == 0


def test_a_search_that_finds_nothing_is_no_proof(monkeypatch):
    monkeypatch.setattr("proofs.claims.search.SYMBOLS_A_BATCH", 1)
    monkeypatch.setattr("proofs.claims.nonlinear.proving.BUDGETS", ())
    monkeypatch.setattr("proofs.claims.nonlinear.refuting.ATTEMPTS", range(5))
    result = prove("E(f*g)^2 <= E(f^2)*E(g^2)")
    assert (result.status, result.certificate, bool(result)) == ("undecided", None, False)
    assert "small exact models" in repr(result)


@pytest.mark.parametrize(
    ("claim", "models", "outcomes", "points"),
    [
        (SUPERMODULAR, "coherent", 4, 2),  # on three outcomes, coherence implies 2-monotonicity
        ("lower(f + g) == lower(f) + lower(g)", "coherent", 2, 2),
        ("lower(A and B and C and D) <= 1/2", "coherent", 1, 1),
        ("P(A) + P(B) + P(C) != 3/2", "precise", 2, 1),
        ("lower(f + A + B) >= upper(f) + lower(A + B)", "extended", 2, 2),
    ],
)
def test_counterexamples_are_as_small_as_can_be(claim, models, outcomes, points):
    found = prove(claim, models=models).counterexample
    members = found.generators()
    assert (found.space.size, len(members)) == (outcomes, points)
    assert all(getattr(member, "masses", member).denominator <= 2 for member in members)


@pytest.mark.parametrize(
    ("claim", "models", "constant"),
    [
        ("lower(A and B and C) >= lower(A) + lower(B) + lower(C) - 5", "coherent", -2),
        ("lower(A) + lower(B) + lower(C) - 1 <= lower(A and B and C)", "belief", -2),
        ("lower(A) >= 0.6 and lower(B) >= 0.7 implies lower(A and B) > 0", "coherent", "3/10"),
        ("lower(A) > 1/2 implies upper(not A) <= 1", "coherent", "1/2"),
        ("upper(A) - lower(A) <= 0", "extended", 2),
        ("0 <= f <= 3 implies upper(f) - lower(f) <= 1", "coherent", 3),
        ("f > 1 implies lower(f) >= 0", "coherent", 1),
        ("(A and B) == 0 implies A + B <= 5", "coherent", 1),
        ("upper(f) - lower(f) <= 1", "precise", 0),
        ("lower(f) >= 0", "coherent", None),
        ("lower(A) == 0", "coherent", None),
        ("P(A)*P(not A) <= 0", "coherent", None),
        # Modus ponens: 9/10 of 4/5.
        ("lower(B | A) >= 0.9 and lower(A) >= 0.8 implies lower(B) >= 0.5", "coherent", "18/25"),
        # Cautious monotonicity gives (x + y - 1)/y, and the rule Or gives x/(2 - x).
        ("P(B | A) >= 0.9 and P(C | A) >= 0.9 implies P(C | A and B) >= 0", "precise", "8/9"),
        ("P(C | A) >= 0.9 and P(C | B) >= 0.9 implies P(C | A or B) >= 1", "precise", "9/11"),
        ("P(A) / P(B) <= 5", "precise", None),
        ("lower(A) > 1 implies lower(B) >= 0", "coherent", None),
    ],
)
def test_best_constants(claim, models, constant):
    assert prove(claim, models=models).best_constant == (constant and Fraction(constant))


def test_unneeded_hypotheses():
    hypotheses = ["f <= g", "g >= 0", "g <= h", "f <= h"]
    assert prove("lower(f) <= lower(h)", hypotheses).unneeded == ("g >= 0", "f <= h")
    assert prove("lower(f) <= lower(g)", "f <= g").unneeded == ()


@pytest.mark.parametrize(
    "claim", ["upper(A) < lower(A) implies P(B) > 2", "P(A | B) > 2 implies P(A | B) < 0"]
)
def test_a_vacuous_proof_says_so(claim):
    assert "vacuously" in repr(prove(claim))


@pytest.mark.parametrize(
    "claim",
    [
        "upper(B) == 0 implies P(A | B) > 2",
        "lower(f | A and not A) > 7",
        "lower(f | A and not A) > 7 implies 0 > 1",
        "P(A | B) == 0 implies P(C | A and B) == 7",
        "1 / (lower(A) + upper(not A) - 1) == 7",
        "P(A | B) == 0 implies P(C | B) + P(C | A and B) == 7",
    ],
)
def test_a_claim_that_is_never_defined_is_not_proved(claim):
    with pytest.raises(InputError, match="says nothing"):
        prove(claim)


def test_a_proof_names_where_it_is_defined():
    shown = repr(prove("lower(f | B) <= E(f | B)"))
    assert "understood that P(B) > 0" in shown


def test_a_lemma_shows_its_step():
    shown = repr(prove("lower(f + g) >= lower(f) + lower(g)"))
    assert "lower(f + g) == Q(f + g) == Q(f) + Q(g) >= lower(f) + lower(g)." in shown


def test_twelve_events():
    events = [f"A{k}" for k in range(12)]
    bonferroni = f"lower({' and '.join(events)}) >= {' + '.join(f'lower({a})' for a in events)}"
    assert checked(prove(f"{bonferroni} - 11")).status == "proved"
    assert prove(f"{bonferroni} - 10.999").status == "refuted"


def test_cases_that_do_not_matter_are_not_split():
    hypotheses = [f"lower(f{k}) >= 1 or lower(g{k}) >= 1" for k in range(25)]
    result = prove("upper(f24) >= 1 or upper(g24) >= 1", hypotheses)
    assert result.certificate.to_json().count("lemmas") == 2


def test_one_linear_program_closes_every_case_that_has_its_facts():
    claim = "lower(A | B) > 0 implies upper(A and B) == upper(B)"
    proof = Exploration(read_claim(claim, models="possibility")).proof(1)
    closed = [id(leaf) for leaf in leaves(proof) if isinstance(leaf, Closed)]
    assert len(set(closed)) < len(closed)
    assert checked(prove(claim, models="possibility")).status == "proved"
