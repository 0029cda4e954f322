"""Nonlinear claims: verdicts that brute force cannot fault, and evidence that cannot be forged."""

import json
import tomllib
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import sympy

from exact import InputError
from exact.polynomials.positivity import identities, points
from polyhedra.errors import OutOfTime
from proofs import checker, prove
from proofs.claims import exploration
from proofs.claims.certificates import claim_data
from proofs.claims.nonlinear import premises, tactics
from proofs.claims.nonlinear.witnesses import Floor, Witness
from proofs.claims.reading import read_claim
from tests.proofs.alterations import accepted_alterations, alterations, verdict
from tests.proofs.claims.meaning import settings_for, truth
from tests.proofs.claims.mutations import mutants, verified_status

LISTED = Path(__file__).parents[3] / "benchmarks" / "nonlinear_claims.toml"
LEFT_OUT = {"Hölder's inequality for three gambles", "The golden ratio as a probability"}
ENTRIES = {x["name"]: x for x in tomllib.loads(LISTED.read_text(encoding="utf-8"))["claims"]}

# One for each rule. Each is a textbook inequality, or follows from the definitions in a line.
TRUE = [
    ("lower(f) >= 0 implies lower(f^2) >= lower(f)^2", "coherent"),
    ("upper(f | B)^2 <= upper(f^2 | B)", "desirability"),
    ("regular_upper(f | B)^2 <= regular_upper(f^2 | B)", "coherent"),
    ("lower(B) == 0 implies lower(A | B)*upper(not A and B) == 0", "coherent"),
    ("(upper(f) - lower(f))^2 <= 4*upper_var(f)", "coherent"),
    ("lower_var(f) <= lower((f - upper(f))^2)", "coherent"),
    ("var(f) <= (max(f) - E(f))*(E(f) - min(f))", "precise"),
    ("comonotone(f, g) implies cov(f, g) >= 0", "precise"),
    ("f >= 0 implies comonotone(f, f^2)", "coherent"),
    ("f == g implies E(f*h) == E(g*h)", "precise"),
    ("P(A) == 0 implies E(A*f)^2 == 0", "precise"),
    ("for real a: a > 0 implies a^2*upper(f >= a) <= upper(f^2)", "coherent"),
    ("P(A)^2 <= 1", "extended"),
]


@pytest.mark.parametrize("name", sorted(ENTRIES.keys() - LEFT_OUT))
def test_the_claims_of_the_benchmark(name):
    entry = ENTRIES[name]
    opening, colon, conclusion = entry["claim"].rpartition(":")
    hypotheses = " and ".join(f"({x})" for x in entry.get("assuming", ["0 == 0"]))
    claim = f"{opening}{colon} {hypotheses} implies ({conclusion})"
    status = verified_status(claim, entry["models"], settings=10, seconds=None)
    assert status == entry.get("expect", "proved")


@pytest.mark.parametrize(("claim", "models"), TRUE)
def test_no_mutant_gets_a_wrong_verdict(claim, models, monkeypatch):
    assert verified_status(claim, models, seconds=None) == "proved"
    # With no search to refute them first, false mutants meet the whole prover.
    monkeypatch.setattr(exploration, "TACTICS", [tactics.close_core])
    monkeypatch.setattr("proofs.claims.prover.EFFORTS", [0])
    monkeypatch.setattr("proofs.claims.advice.what_would_help", lambda *_: [])
    monkeypatch.setattr("proofs.claims.nonlinear.relaxations.SEARCHES", ())
    listed = list(mutants(claim, models))
    for mutant, other in Random(claim).sample(listed, min(3, len(listed))):
        verified_status(mutant, other, seconds=None)


@pytest.mark.parametrize(("claim", "models"), TRUE)
def test_a_proof_does_not_carry_over_to_a_false_claim(claim, models):
    result = prove(claim, models=models, seconds=None)
    data = result.certificate.as_data()
    assert "algebra" in json.dumps(data)
    rejected = 0
    for mutant, other in mutants(claim, models):
        try:
            stated = _stated(mutant, other)
        except InputError:
            continue
        if verdict(data | {"claim": stated}) is None:
            rejected += 1
            continue
        for setting in settings_for(result.claim, other, Random(mutant), 60):
            assert truth(mutant, setting) is not False, (mutant, other)
    assert rejected


def _stated(claim, models):
    return {"kind": "proved"} | claim_data(read_claim(claim, (), models))


def attains_all(*_):
    return "=="


def respects_all(self, witness, k):
    return "==" if k in witness.terms else ">="


def outcomes_for_members(cells):
    return [Witness("outcome", (k,)) for k, term in cells.terms.items() if term.kind == "lower"]


def one_member_for_all(cells):
    return [Witness("member", tuple(cells.terms))]


def always_vacuous(cells):
    fact = min(cells.facts, key=lambda x: (x.polynomial.degree, max(x.polynomial.values())))
    return [(Floor(k, fact), False) for k, term in cells.terms.items() if term.is_conditional]


VACUOUS = "lower(A | B)*upper(B and not A) <= 0"
FORGERIES = [
    ("lower(f)^2 == upper(f)^2", "coherent", (premises.Premises, "_bearing", attains_all)),
    ("lower(f)^3 <= min(f)^3", "coherent", (premises.Premises, "_bearing", respects_all)),
    ("f^2 == 1 implies lower(f)^2 == 1", "coherent", (premises, "witnesses", outcomes_for_members)),
    ("lower(A)^2 == upper(A)^2", "belief", (premises, "witnesses", one_member_for_all)),
    (VACUOUS, "coherent", (premises, "floors", always_vacuous)),
    (f"lower(B) == 0 implies {VACUOUS}", "desirability", (premises, "floors", always_vacuous)),
]


@pytest.mark.parametrize(("claim", "models", "patch"), FORGERIES)
def test_the_checker_stops_a_prover_with_an_unsound_rule(claim, models, patch, monkeypatch):
    monkeypatch.setattr(*patch)
    monkeypatch.setattr(exploration, "TACTICS", [tactics.close_core])
    monkeypatch.setattr("proofs.claims.prover.EFFORTS", [2])
    monkeypatch.setattr("proofs.claims.advice.what_would_help", lambda *_: [])
    result = prove(claim, models=models, seconds=None)
    assert result.status == "undecided" and "checker did not accept" in repr(result)


def test_every_number_of_a_proof_is_checked():
    certificate = prove("E(f^2) >= E(f)^2", models="precise").certificate
    data = certificate.as_data()
    leaf = data["evidence"]["cases"]["fails"]["algebra"]
    steps, passed = leaf["proof"]["steps"], 0
    for place, step in enumerate(steps):
        for fact in alterations(step["fact"]):
            leaf["proof"]["steps"] = [*steps[:place], step | {"fact": fact}, *steps[place + 1 :]]
            is_same = isinstance(fact, list) and _monomials(fact) == _monomials(step["fact"])
            assert is_same or verdict(data) is None
            passed += is_same
    assert passed


def _monomials(polynomial):
    return sorted(json.dumps(x) for x in polynomial)


def test_no_altered_proof_crashes_the_checker_or_proves_a_falsehood():
    certificate = prove("lower(f^2) >= 0").certificate
    for altered in accepted_alterations(certificate):
        assert altered["claim"] == certificate.as_data()["claim"]


GOLDEN = "independent(A, B) and P(A) == P(B) and P(A and B) == P(not A) implies P(A) < 1/2"


def test_an_irrational_counterexample():
    result = prove(GOLDEN, models="precise", seconds=None)
    example = result.counterexample
    chance = sum(p * x for p, x in zip(example.members[0], example["A"]))
    assert sympy.expand(chance - (sympy.sqrt(5) - 1) / 2) == 0
    assert "sqrt(5)" in repr(result) and r"\sqrt{5}" in result.to_latex()
    with pytest.raises(InputError, match="irrational"):
        example.save("unwritten.toml")


def test_an_altered_irrational_counterexample_that_passes_is_one():
    certificate = prove("for real a: a^2 != 2*P(A) or 3*P(A) != 1", models="precise").certificate
    x = sympy.Symbol("x")

    def polynomial(coefficients):
        return sympy.Poly([sympy.Rational(c) for c in reversed(coefficients)] or [0], x)

    accepted = list(accepted_alterations(certificate))
    for altered in (x for x in accepted if x["claim"] == certificate.as_data()["claim"]):
        evidence = altered["evidence"]
        zero = polynomial(evidence["root"]["polynomial"])
        assert zero.count_roots(*map(sympy.Rational, evidence["root"]["between"]))
        inside = zip(evidence["vertices"][0], evidence["values"]["A"])
        chance = sum(polynomial(mass) * int(indicator) for mass, indicator in inside)
        assert (3 * chance - 1).rem(zero).is_zero
        assert (polynomial(evidence["values"]["a"]) ** 2 - 2 * chance).rem(zero).is_zero
    assert accepted


def test_a_counterexample_meets_equations_in_simple_fractions():
    strata = [f"P(X | Y and {z}) > P(X | {z})" for z in ("Z", "not Z")]
    found = prove("P(X | Y) >= P(X)", [*strata, "P(X) == 1/2", "P(Y) == 1/2"], "precise")
    member, events = found.counterexample.member, found.counterexample.values
    assert member(events["X"]) == member(events["Y"]) == Fraction(1, 2)
    assert all(mass.denominator <= 200 for mass in member)


def test_a_tiny_polynomial_is_not_taken_for_zero():
    """Near the boundary the product below is tiny, though none of its monomials cancel."""
    constraint = points.Constraint({(0,) * 8: Fraction(-1)}, ">=")
    problem = points.Problem(1, [constraint])
    assert not problem.is_credible([1e-3]) and problem.is_credible([1e-12])


@pytest.mark.parametrize("module", [identities, points, premises])
def test_the_time_limit_reaches_each_stage(module, monkeypatch):
    def late():
        raise OutOfTime("late")

    monkeypatch.setattr(module, "check_time", late)
    monkeypatch.setattr("proofs.claims.advice.what_would_help", lambda *_: [])
    result = prove("P(A and B) - P(A)*P(B) <= 1/4", models="precise")
    assert result.status == "undecided" and "time limit" in repr(result)


def test_squares_are_printed_as_squares():
    result = prove("P(A and B) - P(A)*P(B) <= 1/4", models="precise")
    assert ")^2" in repr(result) and [">=", "0."] in map(str.split, repr(result).splitlines())
    assert checker.check(result.certificate.to_json())
