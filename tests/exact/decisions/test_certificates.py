"""The checker as referee of decisions: whatever it accepts is true."""

from fractions import Fraction

import pytest

from exact import CredalSet, E, LowerPrevision, P, Space, optimal
from exact.decisions import CRITERIA, decide
from proofs import checker
from tests.proofs.alterations import accepted_alterations

GAME = Space(["win", "draw", "loss"])
WIN, DRAW, LOSS = GAME.singletons()
OPTIONS = [[10, 0, 0], [4, 0, 4], [0, 0, 10], [3, 9, 3]]
SETTINGS = {
    "plain": (LowerPrevision(GAME, [P(DRAW) <= "1/20"]), None),
    "null": (LowerPrevision(GAME, [P(DRAW) >= 1, P(WIN, ~DRAW) >= "1/4"]), ~DRAW),
    "hull": (CredalSet.from_vertices(GAME, [["1/2", "1/2", 0], [0, 0, 1]]), ~DRAW),
}


def values(data):
    return [
        x for entry in data for x in ([entry[1]] * entry[0] if type(entry) is list else [entry])
    ]


def is_true(claim):
    space = Space(range(len(claim["outcomes"])))

    def condition(data):
        return space.gamble(values(data["given"])) if "given" in data else None

    if "vertices" in claim:
        model = CredalSet.from_vertices(space, claim["vertices"])
    else:
        terms = [(E(space.gamble(x["gamble"]), condition(x)), x) for x in claim["assessments"]]
        bounds = [t >= x["lower"] if "lower" in x else t <= x["upper"] for t, x in terms]
        model = LowerPrevision(space, bounds)
    asked = claim["criterion"], condition(claim), claim.get("rule", "natural")
    kept = set(optimal(model, claim["options"], *asked, claim.get("pessimism")))
    return kept.issuperset(claim["kept"]) and kept.isdisjoint(claim["dropped"])


@pytest.mark.parametrize(
    ("setting", "criterion"),
    [
        ("plain", "hurwicz"),
        ("hull", "interval-dominance"),
        ("plain", "maximality"),
        ("null", "e-admissibility"),
        ("hull", "e-admissibility"),
    ],
)
def test_no_altered_certificate_proves_a_falsehood(setting, criterion):
    model, given = SETTINGS[setting]
    for altered in accepted_alterations(decide(model, OPTIONS, criterion, given).certificate):
        assert is_true(altered["claim"])


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_verdict_cannot_be_reversed(criterion):
    decision = decide(SETTINGS["plain"][0], OPTIONS, criterion)
    for option in decision:
        certificate = decision[option].certificate
        claim = certificate.claim
        reversal = {**claim, "kept": claim["dropped"], "dropped": claim["kept"]}
        with pytest.raises(checker.Rejected):
            checker.check(type(certificate)(reversal, certificate.evidence).to_json())


@pytest.mark.parametrize("pair", [CRITERIA[4:], CRITERIA[:3:-1]])
def test_maximality_and_e_admissibility_are_not_confused(pair):
    verdict = decide(SETTINGS["plain"][0], OPTIONS, pair[0])[1]
    assert bool(verdict) == (pair[0] == "maximality")
    assert verdict or sum(verdict.witness.values()) == Fraction(1)
    with pytest.raises(checker.Rejected):
        checker.check(verdict.certificate.to_json().replace(*pair))
