"""Proofs and counterexamples read as a journal prints them."""

import re

import pytest

import exact
from proofs import prove

SUPERMODULAR = "lower(A or B) + lower(A and B) >= lower(A) + lower(B)"


@pytest.mark.parametrize(
    ("claim", "models", "essence"),
    [
        (
            "lower(A) >= 2/3 and lower(B) >= 1/2 implies lower(A and B) >= 1/6",
            "coherent",
            "2/3 + 1/2 - 1",
        ),
        ("lower(A and B) >= lower(A) + lower(B) - 1", "coherent", "(A and B) + 1 >= A + B"),
        ("P(A | B) == P(B | A)*P(A)/P(B)", "precise", "P(A | B) == P(A and B)/P(B) == "),
        ("P(A | B) > P(A) implies P(B | A) > P(B)", "precise", "each say that P(A and B) > "),
        (
            "lower(f) >= lower(g) implies lower(g - f) <= 0",
            "coherent",
            "== Q(g) - Q(f) <= lower(g) - lower(f) <= 0.",
        ),
        (
            "upper(A) <= 1/4 and upper(B) <= 1/3 implies upper(A or B) < 2/3",
            "coherent",
            "1/4 + 1/3",
        ),
        ("E(f^2) >= E(f)^2", "precise", "== E((f - E(f))^2) >= 0"),
        (
            "E(f) == 0 and E(f^2) <= 1 and A*(f - 2) >= 0 implies P(A) <= 1/5",
            "precise",
            "(2*f + 1)^2",
        ),
        (SUPERMODULAR, "belief", "Count each m(F)"),
        (
            "lower(A | B)*lower(B) <= lower(A and B)",
            "coherent",
            "<= lower(A | B)*Q(B) <= Q(A and B)",
        ),
        ("lower(f) <= upper(f)", "coherent", "lower(f) <= Q(f) <= upper(f)"),
        ("abs(lower(f)) <= upper(abs(f))", "coherent", "It is enough to show that lower(f) <= "),
        (
            "for real a: a > 0 implies P(abs(f - E(f)) >= a) <= var(f)/a^2",
            "precise",
            "(f - E(f))^2 >= a^2*(abs(f - E(f)) >= a) everywhere",
        ),
        (
            "independent(A, B) and independent(A, B | C)"
            " implies independent(A, C) or independent(B, C)",
            "precise",
            "(P(A and C) - P(A)*P(C))*(P(B and C) - P(B)*P(C))",
        ),
        (
            "lower(max(f, g)) + lower(min(f, g)) >= lower(f) + lower(g)",
            "2-monotone",
            "Integrating over t",
        ),
        (
            "lower(A or B | C) + lower(A and B | C) >= lower(A | C) + lower(B | C)",
            "2-monotone",
            "x(S)/(1 - w(S))",
        ),
        (SUPERMODULAR, "2-monotone", "== Q(A) + Q(B) "),
        (
            "independent(A, B | C) and P(A | C) > P(A | not C) and P(B | C) > P(B | not C)"
            " implies P(A and B) > P(A)*P(B)",
            "precise",
            "(P(A and B) - P(A)*P(B))",
        ),
    ],
)
def test_proofs_go_forwards_and_show_their_essence(claim, models, essence):
    _, proof = repr(prove(claim, models=models)).split("Proof.")
    assert essence in proof
    assert not re.search("absurd|contradict|impossible|case|Suppose", proof)
    assert len(proof.splitlines()) <= 12


def test_a_half_that_a_theorem_gives_is_not_left_out():
    claim = "comonotone(f, g) implies upper(f + g) == upper(f) + upper(g)"
    _, proof = repr(prove(claim, models="2-monotone")).split("Proof.")
    assert "upper(f + g) >= upper(f) + upper(g)" in proof and "<= upper(f) + upper(g)" in proof


def test_a_sharp_bound_comes_with_a_model_that_attains_it():
    # Cantelli's inequality is attained by two values only, with these masses.
    shown = repr(prove("P(A) <= 1/5", ["E(f) == 0", "E(f^2) <= 1", "A*(f - 2) >= 0"], "precise"))
    assert re.search(r"sharp.*f = \((-1/2, 2|2, -1/2)\).*p = \((4/5, 1/5|1/5, 4/5)\)", shown)
    assert "Equality" not in repr(prove("P(A and B) - P(A)*P(B) <= 1/3", models="precise"))


@pytest.mark.parametrize(
    ("claim", "models", "model"),
    [
        ("lower(A | B) == lower(A and B)/lower(B)", "linear-vacuous", "with ε = "),
        ("upper(A) + upper(not A) == 1", "pari-mutuel", "with δ = "),
        ("upper(A) + upper(not A) == 1", "possibility", "possibility distribution (1, "),
        ("desirable(f) implies lower(f) > 0", "desirability", "first expectation that is not 0"),
    ],
)
def test_a_model_of_a_family_is_given_by_its_parameters(claim, models, model):
    shown = repr(prove(claim, models=models))
    assert model in shown and "---" not in shown


def test_a_counterexample_shows_the_comparison_that_fails():
    shown = repr(prove(SUPERMODULAR))
    assert "lower(A or B) + lower(A and B) == 1/2 < 1 == lower(A) + lower(B)." in shown


def test_only_a_screen_cuts_a_long_proof():
    parts = (f"lower({k}*f + g) >= {k}*lower(f) + lower(g)" for k in range(2, 16))
    result = prove(" and ".join(parts))
    assert "The proof goes on" in repr(result) and "The proof goes on" in result.to_latex(most=20)
    for whole in result.to_latex(), result.to_markdown():
        assert (
            "The proof goes on" not in whole and whole.count("in the credal set that attains") == 14
        )


def test_the_mark_at_the_end_opens_no_display_in_markdown():
    *_, last = prove("abs(lower(f) - lower(g)) <= upper(abs(f - g))").to_markdown().splitlines()
    assert last.startswith("In the same way") and r"\rule" in last and "$$" not in last


def test_a_mass_function_does_not_take_the_name_of_an_event():
    shown = repr(prove("lower(Q and R) >= lower(Q) + lower(R) - 1"))
    assert "Q1(Q) + Q1(R)" in shown


def test_a_verdict_is_shown_when_no_time_is_left():
    result = prove("upper(f*g)^2 <= upper(f^2)*upper(g^2)")
    with exact.time_limit(0):
        assert "the checker has verified" in repr(result)


def test_names_stay_text_and_symbols_can_be_chosen():
    result = prove("lower(Wet_day and not Cold) <= upper(Wet_day)")
    assert r"\mathit{Wet\_day} \cap \mathit{Cold}^{c}" in result.to_latex()
    try:
        exact.set_symbols(lower=r"\Pi_*")
        assert r"\Pi_*" in result.to_markdown() and r"\underline{P}" not in result.to_markdown()
    finally:
        exact.set_symbols()


def test_proving_writes_no_words(monkeypatch):
    monkeypatch.setattr("proofs.claims.printing.explanation.proof_in_words", None)
    result = prove("upper(f*g)^2 <= upper(f^2)*upper(g^2)")
    assert result.certificate
    with pytest.raises(TypeError):
        repr(result)


@pytest.mark.parametrize(
    ("claim", "sentences"),
    [
        (  # no one mass function serves for g = (2, -1) and h = (-1, 2)
            "desirable(f) and not desirable(g) and not desirable(h)"
            " implies max(f - g) + max(f - h) > 0",
            ["R1 has R1(g) <= 0", "R2 has R2(h) <= 0", "R1(f - g)", "R2(f - h)"],
        ),
        (
            "desirable(f) implies not desirable(-f)",
            ["R gives a positive expectation to each desirable gamble among f and -f."],
        ),
        ("desirable(f) implies desirable(2*f)", ["expectation to f if that is desirable."]),
        ("desirable(h) and f >= g implies max(h) + max(f - g) > 0", ["R be any mass function."]),
    ],
)
def test_each_separating_mass_function_is_introduced_with_all_that_is_used(claim, sentences):
    shown = repr(prove(claim, models="desirability"))
    assert [x for x in sentences if x not in shown] == []
    assert {*re.findall(r"\b(R\d*)\(", shown)} == {
        *re.findall(r"\b(R\d*) (?:has|gives|be)\b", shown)
    }


@pytest.mark.parametrize(
    ("claim", "bound"),
    [
        ("lower(B) == 0 implies lower(f | B) <= lower(f | A and B)", "B*(f - lower(f | B))"),
        ("lower(B) == 0 and max(A*B) == 1 implies upper(A | B) >= 1", "B*(upper(A | B) - A)"),
        ("lower(A | B) > 0 and max(B > A) == 1 implies lower(B) > 0", "B*(A - lower(A | B))"),
    ],
)
def test_a_proof_says_where_it_uses_vacuity(claim, bound):
    assert f"lower probability 0, so {bound} >= 0 everywhere." in repr(prove(claim))


def test_the_conditions_of_a_claim_can_be_told_apart():
    result = prove("lower(A and B | C) >= lower(A | B and C)*lower(B | C)")
    assert "that C and (B and C) are not empty." in repr(result)


def test_cases_within_a_case_continue_its_number():
    claim = "lower(A + B) >= min(lower(A*f), upper(A + B))"
    result = prove(claim, "upper(A + B)*lower(A + B) <= 0", "linear-vacuous")
    labels = re.findall(r"Case ([\d.]+):", result.to_latex())
    assert labels == ["1", "1.1", "1.2", "2", "2.1", "2.2"]
