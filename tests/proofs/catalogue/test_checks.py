"""A status follows the run: checks that fail, stall or lean on a broken engine."""

import pytest

from exact import (
    Certificate,
    DesirableGambles,
    ExtendedProbability,
    InputError,
    Lexicographic,
    LowerPrevision,
    Space,
    Verdict,
)
from exact.exchangeability import operators
from proofs import theorems
from proofs.catalogue.checks import Claim, Example, Fails, Identities, Instance, Outside, Sampled
from proofs.catalogue.statements import Repair, Source
from proofs.identities import exchangeability

TRUE, FALSE = Claim("lower(A) <= upper(A)"), Claim("lower(A) == upper(A)")


def report(*checks, **more):
    return Source("x", "Authors", "Title").states("y", "Place", "Words.", *checks, **more).report()


def in_range(trial):
    return trial.gamble(trial.space()).max() <= 2


def forged(trial):
    honest = LowerPrevision(Space(["a", "b"])).certify_lower([0, 1])
    return trial.note(
        "", Verdict(True, "", Certificate({**honest.claim, "value": "1"}, honest.evidence))
    )


@pytest.mark.parametrize(
    ("checks", "status"),
    [
        ([TRUE], "proved"),
        ([TRUE, TRUE], "reduced"),
        ([TRUE, Fails(FALSE)], "verified"),
        ([Fails(TRUE)], "refuted"),
        ([TRUE, Identities("", exchangeability.elevation_coefficient, "k", (2,))], "verified"),
        ([TRUE, Instance("", lambda trial: True)], "tested"),
        ([TRUE, Sampled("", in_range)], "tested"),
        ([TRUE, Outside("")], "outside"),
        ([TRUE, FALSE, Outside("")], "refuted"),
        ([Sampled("", lambda trial: trial.assume(False), 2)], "undecided"),
        ([Example("", forged)], "undecided"),
        ([Sampled("", forged)], "undecided"),
        ([Example("", lambda trial: Space([]))], "undecided"),
    ],
)
def test_the_weakest_check_decides(checks, status):
    assert report(*checks).status == status


def test_prose_of_any_kind_keeps_a_statement_from_being_proved():
    coded = Claim("lower(A) <= upper(A)", notation="A is a code.")
    assert report(TRUE, TRUE, by_clause=True).status == "proved"
    assert report(TRUE, argument="By induction.").status == "reduced"
    assert report(TRUE, TRUE, by_clause=True, argument="By induction.").status == "reduced"
    found = report(coded, coded, by_clause=True)
    assert (found.status, found.argument) == ("reduced", "A is a code.")
    repairs = [Repair("", TRUE, TRUE), Repair("", coded), Repair("", TRUE, argument="Hence.")]
    assert {repair.status for repair in report(FALSE, repairs=repairs).repairs} == {"reduced"}


def test_an_argument_raises_no_status():
    assert report(Sampled("", in_range), argument="Hence.").status == "tested"
    assert report(Fails(FALSE), argument="Hence.").status == "verified"
    assert report(FALSE, argument="Hence.").status == "refuted"
    with pytest.raises(InputError, match="at least one check"):
        report(argument="It is obvious.")


def test_failed_support_shows_behind_a_refutation():
    assert report(FALSE, support=[FALSE]).is_undecided
    assert report(FALSE, repairs=[Repair("", TRUE, support=[FALSE])]).is_undecided
    assert not report(FALSE, repairs=[Repair("", TRUE, support=[TRUE])]).is_undecided


def test_support_never_raises_a_status_and_can_put_it_in_doubt():
    assert report(Sampled("", in_range), support=[TRUE]).status == "tested"
    assert report(TRUE, support=[FALSE]).status == "undecided"


def test_repairs_come_only_with_a_refutation_and_are_run():
    repairs = [Repair("", TRUE), Repair("", FALSE)]
    assert not report(TRUE, repairs=repairs).repairs
    assert [x.status for x in report(FALSE, repairs=repairs).repairs] == ["proved", "refuted"]


def test_a_random_failure_shows_its_instance():
    found = report(Sampled("", lambda trial: trial.gamble(trial.space(), "f").min() > -2))
    assert found.counterexample.details[1].startswith("f: (")
    assert "-2" in found.counterexample.details[1]


@pytest.mark.parametrize(
    ("owner", "name", "broken", "id"),
    [
        (operators, "ways", lambda *_: 1, "exch.time-consistency-counts"),
        (
            operators,
            "_binomials",
            lambda _, most, one: [one] * (most + 1),
            "exch.thm3-well-defined",
        ),
        (operators, "permute", lambda f, order: f, "exch.thm2"),
        (ExtendedProbability, "observe", lambda self, *_: self, "ext.prop15"),
        (Lexicographic, "__contains__", lambda *_: True, "desir.thm-maximal"),
        (DesirableGambles, "__contains__", lambda *_: False, "desir.same-credal"),
        (DesirableGambles, "avoids_partial_loss", lambda _: True, "desir.ex-partial-loss"),
    ],
)
def test_a_broken_engine_shows(monkeypatch, owner, name, broken, id):
    monkeypatch.setattr(owner, name, broken)
    assert theorems(id)[0].status in ("refuted", "undecided")
