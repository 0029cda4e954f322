"""What many tests share: the stored cases, the checker, and small random models."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from exact import E, LowerPrevision, Space
from proofs import checker


def cases(name, *queries, topic=None):
    """Pytest parameters for the stored cases of a topic that ask any of these queries."""
    stored = json.loads((Path(__file__).parent / "data" / f"{name}.json").read_text())
    return [
        pytest.param(case, id=case["id"])
        for case in stored
        if case.get("topic") == topic and (not queries or expected(case, *queries))
    ]


def expected(case, *queries):
    return [answer for answer in case["expect"] if answer["query"] in queries]


def assessments_of(case, space):
    for item in case["assessments"]:
        term = E(space.gamble(item["gamble"]), item["given"])
        if item.get("lower") is not None:
            yield term >= item["lower"]
        if item.get("upper") is not None:
            yield term <= item["upper"]


def model_of(case):
    space = Space(case["outcomes"])
    return LowerPrevision(space, assessments_of(case, space))


def checked(result):
    """Pass a certificate, or that of a verdict or error, through the checker; return the result."""
    certificate = getattr(result, "certificate", result)
    assert len(checker.check(certificate.to_json())) == 1
    return result


def bound(model, side, gamble, given=None, rule="natural"):
    """A bound, after seeing that its certificate passes and has the same value."""
    value = getattr(model, side)(gamble, given, rule)
    assert checked(getattr(model, f"certify_{side}")(gamble, given, rule)).value == value
    return value


def points(rows):
    return sorted(tuple(map(Fraction, row)) for row in rows)


def random_space(rng, largest=4):
    return Space(list("abcdefgh"[: rng.randint(2, largest)]))


def random_gamble(rng, space, size=2):
    """Small values with many zeros, which make ties and null events common."""
    return space.gamble([rng.choice([0, rng.randint(-size, size)]) for _ in space])


def random_event(rng, space):
    return space.event(rng.sample(list(space), rng.randint(1, len(space))))


def random_assessment(rng, space, conditional=False):
    given = random_event(rng, space) if conditional and rng.random() < 0.6 else None
    term, price = E(random_gamble(rng, space), given), Fraction(rng.randint(-3, 1), 3)
    return rng.choice([term >= price, term >= 0, term <= -price])
