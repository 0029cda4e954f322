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
        (SUPERMODULAR, "belief", "kind of focal set"),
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


def test_a_counterexample_shows_the_comparison_that_fails():
    shown = repr(prove(SUPERMODULAR))
    assert "lower(A or B) + lower(A and B) == 1/2 < 1 == lower(A) + lower(B)." in shown


def test_only_a_screen_cuts_a_long_proof():
    parts = (f"lower({k}*f + g) >= {k}*lower(f) + lower(g)" for k in range(2, 16))
    result = prove(" and ".join(parts))
    assert "The proof goes on" in repr(result) and "The proof goes on" in result.to_latex(most=20)
    for whole in result.to_latex(), result.to_markdown():
        assert "The proof goes on" not in whole and whole.count("Choose a member") == 14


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
