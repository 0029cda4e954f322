"""Worked solutions add up, and are as short as they can be."""

import random
from fractions import Fraction

import pytest

from exact import (
    CredalSet,
    DesirableGambles,
    E,
    Exchangeable,
    ExtendedProbability,
    InputError,
    LowerPrevision,
    P,
    Space,
    explain,
)
from exact.core.certificates import conjunction
from exact.core.display import Aligned, Table, plain
from exact.core.rendering import LATEX, LATEX_PREAMBLE
from exact.files import solve
from tests.exact.textbook.gallery import (
    COIN,
    DIFFER,
    DRAW,
    GAME,
    HOSTILE,
    LONG,
    LOSS,
    WIN,
    H,
    football,
)
from tests.exact.textbook.tex import compiled_text, needs_tex
from tests.support import random_assessment, random_event, random_gamble, random_space


def tables(solution):
    """The tables of payoffs, as rows by their names."""
    found = [x for x in solution.blocks if isinstance(x, Table) and x.header[0] == ""]
    return [{plain(name): values for name, *values in table.rows} for table in found]


@pytest.mark.parametrize("seed", range(80))
def test_a_reader_can_add_up_every_table(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    model = LowerPrevision(space, [random_assessment(rng, space, True) for _ in range(3)])
    gamble, given = random_gamble(rng, space), random_event(rng, space)
    results = [model.avoids_sure_loss(), model.avoids_partial_loss(), model.is_coherent()]
    if model.avoids_partial_loss():
        results += [model.certify_upper(gamble), model.certify_lower(gamble, given)]
        results += vars(DesirableGambles(space, model.assessments).classify(gamble)).values()
    bets, *proofs = tables(solution := explain(*results))
    assert list(bets.values()) == [list(bound.pair().gamble) for bound in model.items]
    for table in proofs:
        total = [0] * len(space)
        for name, values in table.items():
            factor, _, bet = name.rpartition("*")
            if bet in bets:
                assert values == [int(factor or 1) * x for x in bets[bet]]
                total = [x + y for x, y in zip(total, values)]
            else:
                assert all(x == y if bet == "total" else x <= y for x, y in zip(total, values))
    assert solution.to_markdown().count("$") % 2 == 0


def test_the_proof_with_the_fewest_terms_is_shown():
    bounds = [P(WIN) >= "1/4", P(DRAW) >= "1/4", P(~LOSS) >= "1/2"]
    for assessments, bet in (bounds, "G3"), (bounds[::-1], "G1"):
        proof = tables(explain(LowerPrevision(GAME, assessments).certify_lower(~LOSS)))[-1]
        assert list(proof) == [bet, "G"]


def test_layers_and_the_reserve_are_shown():
    model = DesirableGambles(GAME, [P(DRAW) >= 1, 6 * WIN - 5 * LOSS, 6 * LOSS - 5 * WIN])
    text = str(explain(model.certify_lower(WIN, ~DRAW)))
    assert "Under (0, 1, 0) the bets are worth G1: 0, G2: 0, G3: 0. That rules out G1." in text
    assert "That forces P(win | not draw) >= 5/11." in text


def test_a_solution_introduces_what_it_uses_and_says_it_once():
    model = DesirableGambles(GAME, [WIN - LOSS, P(WIN, ~DRAW) >= "1/3", P(DRAW) <= "1/2"])
    results = model.avoids_partial_loss(), model.contains(LOSS - DRAW), model.certify_lower(WIN)
    text = str(explain(*results, *results))
    assert text.count("owed nowhere for G1; on {win, loss} for G2; everywhere for G3.") == 1
    assert text.count("as one more bet G4") == text.count("The lower bound on P(win)") == 1
    assert "or it can gain and cannot lose" in str(explain(model.is_strictly_desirable(LOSS)))
    assert "bonus" not in str(explain(DesirableGambles(GAME, [WIN, -WIN]).avoids_partial_loss()))


def test_a_staked_bet_is_named_when_the_list_is_cut_short():
    model = LowerPrevision(GAME, [P(WIN) >= Fraction(k, 100) for k in range(1, 41)])
    assert "G40 is the bet for P(win) >= 2/5" in str(explain(model.certify_lower(WIN)))


def test_the_parts_of_a_conjunction_appear_under_their_captions():
    models = (LowerPrevision(GAME, [P(WIN) >= x]) for x in (1, 2))
    both = conjunction((x.avoids_sure_loss().certificate for x in models), ["At 1", "At 2"])
    first, second = str(explain(both)).split("At 2")
    assert ("At 1" in first, "avoids" in first, "incurs" in second) == (True, True, True)


@needs_tex
@pytest.mark.parametrize(
    "names",
    [LONG, [x * 40 for x in "WMX"], ["ήλιος", "Βροχή", "χιόνι ΐ"]],
    ids=["long", "wide", "Greek"],
)
def test_tables_fit_the_page(names, tmp_path):
    model, many = football(names), Space(range(12))
    crowd = LowerPrevision(many, [P(x) >= "101/1303" for x in many.singletons()])
    solution = explain(model.certify_lower([3, 0, -1], names[:2]), crowd.certify_upper({0: 1}))
    body = LATEX.document(x for x in solution.blocks if isinstance(x, Table | Aligned))
    (path := tmp_path / "page.tex").write_text(
        f"\\documentclass{{article}}{LATEX_PREAMBLE}\\begin{{document}}{body}\\end{{document}}",
        encoding="utf-8",
    )
    assert "by the table" in compiled_text(path)


def test_the_reduction_to_counts():
    model = Exchangeable(COIN, 4, [P(H) <= "1/4"])
    bets, proof = tables(explain(model.certify_upper(DIFFER)))
    assert bets == {"G1": [Fraction(1 - heads, 4) for heads in (4, 3, 2, 1, 0)]}
    # Of the 12 ordered pairs of draws from an urn with h heads, 2h(4 - h) differ.
    gain = [Fraction(1, 2) - Fraction(2 * h * (4 - h), 12) for h in (4, 3, 2, 1, 0)]
    name, values = proof.popitem()
    assert values == [int(name.rpartition("*")[0] or 1) * x for x in gain]


def test_a_prediction_shows_the_chance_of_the_observation():
    seen = Exchangeable(COIN, 3, [P(H) >= "1/3"]).observe(["H"])
    table = tables(explain(seen.certify_lower(H)))[1]
    assert table["chance"] == [Fraction(h, 3) for h in (3, 2, 1, 0)]
    assert table["average"] == [Fraction(h * (h - 1), 6) for h in (3, 2, 1, 0)]


def test_each_step_of_a_discovery():
    signed = ExtendedProbability(GAME, ["1/2", "1/3", "1/6"], actual=WIN)
    text = str(explain(signed.trajectory(["draw", "draw"]), signed.certify_lower(~DRAW)))
    assert "the value of {draw} goes from -1/3 to 1/3, and the total goes from 0 to 2/3" in text
    assert "Time 2: what is observed is already actual" in text
    assert "the ordinary expectation of win - loss" in text


def test_hulls_and_large_models():
    hull = CredalSet.from_vertices(GAME, [[1, 0, 0], [0, "1/2", "1/2"]])
    assert "vacuous" in str(explain(hull.certify_lower(DRAW, ~WIN)))
    assert "undefined" in str(explain(hull.certify_lower(DRAW, ~WIN, "regular")))
    space = Space(range(300))
    model = LowerPrevision(
        space, [E(space.gamble(lambda x, k=k: x % k)) >= 1 for k in range(3, 50)]
    )
    assert len(str(explain(model.certify_lower(range(300)))).splitlines()) < 80
    with pytest.raises(InputError, match="certify_lower"):
        explain(model)


def test_names_stay_text_in_markdown():
    text = explain(football(HOSTILE).is_coherent()).to_markdown()
    assert not any(raw in text for raw in ("<b>", "$x$", "\\emph", "[1]", " a_b", "|*"))


@needs_tex
def test_names_stay_text_in_latex(tmp_path):
    model = football([x[:24] for x in HOSTILE])
    body = explain(model.is_coherent(), model.certify_lower([3, 0, -1])).to_latex()
    page = "\\documentclass{article}\\usepackage[paperwidth=60cm]{geometry}"
    (path := tmp_path / "page.tex").write_text(
        f"{page}{LATEX_PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}", encoding="utf-8"
    )
    text = compiled_text(path).replace(" ", "")
    assert all(name[:24].replace(" ", "") in text for name in HOSTILE[:2])


def test_each_value_of_a_parameter_is_named():
    text = str(explain(solve("examples/contamination.toml")))
    assert "At eps = " in text.partition("The model incurs sure loss")[0]
