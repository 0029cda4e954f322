"""Worked solutions are true line by line, short, and written in the user's names."""

import math
import operator
import random
import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

import exact
from exact import (
    CredalSet,
    DesirableGambles,
    E,
    Exchangeable,
    ExtendedCredalSet,
    ExtendedProbability,
    ImpreciseDirichlet,
    InputError,
    LowerPrevision,
    P,
    Space,
    decide,
    explain,
)
from exact.core.certificates import conjunction
from exact.core.display import Aligned, Equation, Heading, Table, plain
from exact.core.latex import LATEX_PREAMBLE
from exact.files import solve
from exact.textbook.figures.tikz import PACKAGES
from exact.textbook.solutions.teacher import BY_KIND
from proofs.checker.kinds import CLAIMS
from tests.exact.textbook.gallery import COIN, DIFFER, DRAW, GAME, HOSTILE, LOSS, WIN, H, football
from tests.exact.textbook.tex import compiled_text, needs_tex
from tests.support import random_assessment, random_event, random_gamble

BET = GAME.gamble([3, 0, -1], name="f")
MATCH = LowerPrevision(GAME, [P(WIN) >= "2/5", P(LOSS) <= "1/4", P(DRAW) >= P(LOSS)])
EXAMPLES = sorted((Path(__file__).parents[3] / "examples").glob("*.toml"))
RELATIONS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le, ">": operator.gt}
RELATIONS["<"] = operator.lt


def text(*results):
    return " ".join(str(explain(*results)).split())


def chains(solution):
    """Each displayed formula, as one line of plain text."""
    for block in solution.blocks:
        if isinstance(block, Equation):
            yield plain(block.content)
        elif isinstance(block, Aligned) and any(step[1] for step in block.steps):
            yield " ".join(" ".join(map(plain, step)) for step in block.steps)


def evaluated(formula, masses, gambles):
    """A side of a chain under a mass function, read from its text alone."""
    formula = re.sub(r"\}(?=[(I])", "}*", formula)
    formula = re.sub(r"(I_)?\{([^}]*)\}", lambda x: f"event({x[2].split(', ')})", formula)
    formula = re.sub(r"(?<![\w'])\d+", r"Fraction(\g<0>)", formula.replace("I_Ω", "1"))
    space = masses.space
    names = {"P": masses, "event": space.event, "Fraction": Fraction, "Ω": space.everything()}
    return eval(formula, names | gambles)


@pytest.mark.parametrize("seed", range(60))
def test_every_step_of_every_chain_holds_throughout_the_credal_set(seed):
    rng, space = random.Random(seed), Space(list("abcd")[: 3 + seed % 2])
    assessments = [random_assessment(rng, space, seed % 3 == 0) for _ in range(3)]
    gambles = {"f": random_gamble(rng, space).named("f")}
    for k, x in enumerate(assessments):
        if not x.gamble.is_indicator():
            x.gamble = gambles[f"g{k}"] = x.gamble.named(f"g{k}")
    model, given = LowerPrevision(space, assessments), random_event(rng, space)
    if not model.avoids_partial_loss():
        table = next(x for x in explain(model.is_coherent()).blocks if isinstance(x, Table))
        columns = list(zip(*(row[3:] for row in table.rows)))
        assert all(column[-1] <= 0 for column in columns)
        assert len(table.rows) == 1 or all(sum(x[:-1]) == x[-1] for x in columns)
        return
    results = [model.is_coherent(), model.certify_upper(gambles["f"])]
    results += [model.certify_lower(gambles["f"], given), model.certify_lower(given)]
    solution = explain(*results)
    assert f"= {model.lower(gambles['f'], given)}." in str(solution)
    for chain in chains(solution):
        parts = re.split(r" +(>=|<=|=|>|<) +", chain.strip(" .,"))
        for masses in model.credal_set().vertices():
            values = [evaluated(side, masses, gambles) for side in parts[::2]]
            assert all(RELATIONS[r](*x) for r, x in zip(parts[1::2], pairwise(values))), chain


def test_sure_loss_is_a_table_of_transactions():
    model = LowerPrevision(GAME, [E(BET) >= 1, P(WIN) <= "2/5", P(LOSS) >= "1/4"])
    found = text(model.avoids_sure_loss())
    assert "sell I_{win} for 2/5 3 3*(2/5 - I_{win}) -9/5 6/5 6/5" in found
    assert "Total -1/20 -1/20 -1/20" in found


def test_a_correction_is_under_the_question_and_not_under_an_answer(tmp_path):
    path = tmp_path / "well.toml"
    path.write_text(
        'outcomes = ["o", "g", "w", "r"]\n'
        'assessments = ["P(o or w) >= 7/8", "P(o) <= 3/8", "P(w) >= 3/8"]'
    )
    solution = explain(solve(path))
    assert "= P({o, w}) - P({o}) >= 7/8 - 3/8 = 1/2 > 3/8," in str(solution)
    assert "raising lower P({w}) from 3/8 to 1/2" in str(solution)
    headings = [plain(x.content) for x in solution.blocks if isinstance(x, Heading)]
    assert headings == ["Sure loss", "Coherence"]


def test_the_stakes_are_the_coefficients_of_the_chain():
    assert "P(f) = 3*P({win}) - P({loss}) >= 3*2/5 - 1/4 = 19/20," in text(MATCH.certify_lower(BET))
    found = text(MATCH.certify_lower(WIN.named("A"), (~DRAW).named("B")))
    assert "P(B) >= P({win}) >= 2/5 > 0" in found
    assert "P(I_B(I_A - 8/13)) = 5/13*P({win}) - 8/13*P({loss})" in found


def test_slack_on_one_outcome_is_named_and_needs_no_table():
    space = Space(["a", "b", "c", "d"])
    a, b, c, _ = space.singletons()
    found = text(LowerPrevision(space, [P(a) >= "1/4", P(b) >= "1/5"]).certify_upper(c))
    assert found.startswith("Leaving out the term P({d}) >= 0")
    assert "P({c}) <= 1 - P({a}) - P({b}) <= 1 - 1/4 - 1/5 = 11/20," in found


def test_the_proof_with_the_fewest_terms_is_shown():
    bounds = [P(WIN) >= "1/4", P(DRAW) >= "1/4", P(~LOSS) >= "1/2"]
    for assessments in bounds, bounds[::-1]:
        found = text(LowerPrevision(GAME, assessments).certify_lower(~LOSS))
        assert "has P({win, draw}) >= 1/2," in found


def test_natural_and_regular_extension_are_compared():
    robin, wren, thrush = Space(["r", "w", "t"]).singletons()
    model = LowerPrevision(robin.space, [P(robin) >= 3 * P(thrush), P(wren) >= "1/4"])
    asked = robin.space.gamble([6, -2, 5], name="f"), (~wren).named("B")
    found = text(model.certify_lower(*asked), model.certify_lower(*asked, "regular"))
    assert all(x in found for x in ("lower E(f | B) = 5.", "lower R(f | B) = 23/4.", "differ"))
    assert len(found.split()) < 200


def test_assessments_are_set_aside_given_probability_zero():
    y, z = (6 * WIN - 5 * LOSS).named("Y"), (6 * LOSS - 5 * WIN).named("Z")
    found = text(DesirableGambles(GAME, [P(DRAW) >= 1, y, z]).certify_lower(WIN, ~DRAW))
    assert "sets aside lower P({draw}) = 1. Bayes’ rule applies to what remains: Y and Z." in found
    assert "= 1/11*P(Y) >= 0" in found


def test_dilation_is_named_and_so_is_its_absence():
    a, b = (COIN**2).where(X2="H").named("A"), (COIN**2).where(X1="H").named("B")
    fair, cells = [P(a) == "1/2", P(b) == "1/2"], [b, (~b).named("not B")]
    model = LowerPrevision(a.space, [*fair, P(~DIFFER).between("1/4", "2/3")])
    found = text(model.dilates(a, cells))
    assert "Lower bound 1/2 1/4 1/3 Upper bound 1/2 2/3 3/4" in found
    assert "dilation: the partition {B, B^c} dilates A." in found
    model = LowerPrevision(a.space, [*fair, P(~DIFFER).between("1/2", "2/3")])
    assert "Given B the lower bound does not fall below 1/2" in text(model.dilates(a, cells))


def test_the_reduction_to_urns():
    solution = explain(Exchangeable(COIN, 4, [P(H) <= "1/3"]).certify_upper(DIFFER))
    (table,) = (x for x in solution.blocks if isinstance(x, Table))
    # Of the 12 ordered pairs of draws from an urn with m heads, 2m(4 - m) differ.
    assert table.rows[0][1:] == [Fraction(2 * m * (4 - m), 12) for m in range(5)]
    assert "P(differ) <= 2/3*P(X1 = H) + 1/3" in str(solution)


def test_a_polynomial_is_elevated_or_factorised():
    event = (COIN**4).event(map(tuple, "HHHH HTHT HTTH THHT THTH".split()), name="A")
    found = text(Exchangeable(COIN, math.inf, [P(H) <= "2/5"]).certify_upper(event))
    assert "Mn(A | θ) = θ^4 + 4*θ^2*(1 - θ)^2" in found
    assert "b^4_k 0 1/4 -1/6 3/4 0 b^5_k 0 1/5 0 1/5 3/5 0" in found
    assert "r(θ) = ((2*θ - 1)^2)/2" in text(Exchangeable(COIN, math.inf, []).certify_upper(DIFFER))


def test_the_imprecise_dirichlet_model():
    model = ImpreciseDirichlet(["red", "other"], 2).observe({"red": 1, "other": 5})
    assert "P_t(X1 = red) = (1 + 2*t)/8" in text(model.certify_lower("red"))


def test_extended_probabilities():
    found = text(ExtendedCredalSet(MATCH, actual=WIN).certify_lower((~WIN).named("A")))
    assert "P^ex(A) = P({win}) - 1 >= 2/5 - 1 = -3/5" in found
    signed = ExtendedProbability(GAME, ["1/2", "1/3", "1/6"], actual=WIN)
    found = text(signed.trajectory(["draw", "draw"]), signed.is_coherent("printed"))
    assert "the value of {draw} goes from -1/3 to 1/3, and the total from 0 to 2/3" in found
    assert "sell I_Ω for 0 1 -1 -1 -1" in found


def test_options_keep_their_names():
    found = text(decide(MATCH, {"back": BET, "lay": -BET}))
    assert "At every vertex, back beats lay." in found
    many = Space(range(10))
    model = LowerPrevision(many, [P(many.event([0])) >= "3/4"])
    found = text(decide(model, {"back": many.event([0]), "lay": ~many.event([0])}))
    assert "back beats lay, as lower E(back - lay) = 1/2 > 0" in found


def test_hulls():
    hull = CredalSet.from_vertices(GAME, [[1, 0, 0], [0, "1/2", "1/2"]])
    assert "vacuous" in text(hull.certify_lower(DRAW, ~WIN))
    assert "undefined" in text(hull.certify_lower(DRAW, ~WIN, "regular"))
    with pytest.raises(InputError, match="certify_lower"):
        explain(hull)


def test_the_parts_of_a_conjunction_appear_under_their_captions():
    models = (LowerPrevision(GAME, [P(WIN) >= x]) for x in (1, 2))
    both = conjunction((x.avoids_sure_loss().certificate for x in models), ["At 1", "At 2"])
    first, second = text(both).split("At 2")
    assert ("At 1" in first, "avoid" in first, "incur" in second) == (True, True, True)


def test_every_kind_of_claim_about_a_model_has_a_solution():
    assert CLAIMS.keys() - BY_KIND.keys() == {"all", "proved", "refuted"}


@cache
def example(path):
    return explain(solve(path))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_no_example_prints_raw_data_or_jargon(path):
    markdown = re.sub(r"base64,[^)]*", "", example(path).to_markdown())
    assert not re.search(r"bonus|layer|subdivision|Fraction|==|\"|P\(condition|<[a-z_]+>", markdown)
    assert all(line.count("$") % 2 == 0 for line in markdown.splitlines())
    assert r"\dots" not in markdown


def test_a_file_is_whole_and_a_screen_is_abridged():
    space = Space([f"way{k}" for k in range(60)])
    model = LowerPrevision(space, [P(x) >= "1/100" for x in space.singletons()])
    for shown in model, explain(model.certify_upper(space.event("way0"))):
        assert "way42" in shown.to_latex() and "way42" in shown.to_markdown()
        assert "way42" not in repr(shown) + shown._repr_markdown_() + shown.to_latex(most=20)


def test_symbols_change_in_one_place():
    solution = explain(MATCH.certify_lower(BET))
    try:
        exact.set_symbols(prevision="Q", credal_set="K", lower_natural=r"\underline{Q}")
        assert r"\underline{Q}(f) = \frac{19}{20}" in solution.to_markdown()
        assert "P(" not in solution.to_latex() + MATCH.to_latex()
    finally:
        exact.set_symbols()
    assert r"\underline{E}(f)" in solution.to_latex()
    with pytest.raises(InputError, match="credal_set"):
        exact.set_symbols(credal="K")


def test_a_derivation_is_one_formula():
    space = Space([f"outcome{k}" for k in range(6)])
    model = LowerPrevision(space, [P(x) >= "1/10" for x in space.singletons()])
    markdown = explain(model.certify_lower(range(6))).to_markdown()
    (line,) = (x for x in markdown.splitlines() if "aligned" in x)
    assert line.startswith(r"$$\begin{aligned}") and line.count("$") == 4


def test_names_stay_text_in_markdown():
    found = explain(football(HOSTILE).is_coherent()).to_markdown()
    assert not any(raw in found for raw in ("<b>", "$x$", "\\emph", "[1]", " a_b", "|*"))


def document(path, body, page=""):
    opening = f"\\documentclass{{article}}{page}{LATEX_PREAMBLE}{PACKAGES}\\begin{{document}}"
    path.write_text(f"{opening}\n{body}\n\\end{{document}}", encoding="utf-8")
    return compiled_text(path)


@needs_tex
def test_names_stay_text_in_latex(tmp_path):
    model = football([x[:24] for x in HOSTILE])
    body = explain(model.is_coherent(), model.certify_lower([3, 0, -1])).to_latex()
    found = document(tmp_path / "page.tex", body, "\\usepackage[paperwidth=90cm]{geometry}")
    assert all(name[:24].replace(" ", "") in found.replace(" ", "") for name in HOSTILE[:2])


@needs_tex
def test_the_examples_compile_and_fit_the_page(tmp_path):
    body = "\n\n".join(example(path).to_latex() for path in EXAMPLES)
    assert "dilates" in document(tmp_path / "page.tex", body)


@pytest.mark.parametrize("seed", range(12))
def test_the_vertices_that_are_shown_of_a_network_give_its_bound(seed, monkeypatch):
    monkeypatch.setattr("exact.textbook.solutions.networks.MOST_VARIABLES", 0)
    rng = random.Random(seed)

    def row():
        return exact.ProbabilityIntervals([0, 1], [Fraction(rng.randint(1, 4), 10) for _ in "ab"])

    last = {(a, b): row() for a in (0, 1) for b in (0, 1)}
    models = {"a": row(), "b": {0: row(), 1: row()}, "c": last}
    network = exact.CredalNetwork(models, {"b": ["a"], "c": ["a", "b"]}, independence="strong")
    asked, seen = (network.space.where({x: rng.randint(0, 1)}) for x in rng.sample("abc", 2))
    for bound in network.certify_lower(asked, seen), network.certify_upper(asked & seen):
        assert re.search(rf"Summing their products gives [^.]* = {bound.value}\.", text(bound))


def test_logic_chains_variances_and_formulas():
    space = Space.product({f"x{k}": [0, 1] for k in range(200)})
    x = [space.where({f"x{k}": 1}) for k in range(200)]
    rules = LowerPrevision(space, [P(x[0]) >= "9/10", P(x[1], given=x[0]) >= "1/2"])
    found = text(rules.certify_lower(x[1]), rules.certify_lower(x[0].union(x[7])))
    assert ">= 1/2*9/10 = 9/20" in found and "lower E(x0 ∨ x7) = 9/10" in found
    chain = exact.MarkovChain(["a", "b"], {"a": ["1/2", "1/2"], "b": [0, 1]})
    assert "a 1 + 1/2*2 = 2" in text(chain.hitting_time("b"))
    # Under (1/2, 1/4, 1/4), the mean is 5/4 and the second moment 19/4.
    assert "μ = 5/4" in (found := text(MATCH.certify_upper_variance(BET))) and "= 51/16." in found
    a = exact.Parameter("a", between=(0, 1))
    model = exact.ParametricPrevision(GAME, [P(WIN) >= a, P(LOSS) <= "1/4"])
    solution = explain(model.certify_lower(WIN, ~DRAW))
    assert "4*a/(1 + 4*a) a <= 3/4" in " ".join(str(solution).split())
    assert r"1 \frac{1}" not in solution.to_latex()  # which would read as a mixed number


def test_a_lexicographic_order_in_each_sense():
    order = exact.Lexicographic(GAME, [WIN, DRAW, LOSS])
    found = text(order.is_strictly_desirable((DRAW - LOSS).named("g")))
    assert "lower E(g) = 0. So g is not strictly desirable." in found


def test_a_column_with_a_formula_is_mathematics_throughout():
    """Or nbconvert's MathJax would break the formula at the width of the header."""
    model = LowerPrevision(GAME, [P(WIN) >= "3/5", P(LOSS) >= "1/2"])
    lines = explain(model.avoids_sure_loss()).to_markdown().splitlines()
    header = next(line for line in lines if line.startswith("|"))
    assert r"$\text{Gain}$" in header


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_command_writes_whole_latex_unless_asked(tmp_path, jobs):
    names = [f"way{k}" for k in range(30)]
    paths = [tmp_path / "a.toml", tmp_path / "b.toml"]
    for path in paths:
        path.write_text(f"outcomes = {names}\nassessments = {[f'P({x}) >= 1/99' for x in names]}")
    for options, is_whole in ([], True), (["--abridge"], False):
        command = [sys.executable, "-m", "exact", "solve", *paths, "--latex", "--jobs", jobs]
        output = subprocess.check_output([*command, *options], text=True)
        assert ("way25" in output, r"\dots" not in output) == (is_whole, is_whole)


def test_a_symbol_is_introduced_again_when_its_meaning_returns():
    early = ExtendedCredalSet(MATCH, actual=WIN)
    late = early.observe("draw")
    found = text(early.certify_lower(BET), late.certify_lower(BET), early.certify_upper(BET))
    assert re.findall(r"Ω\^\+ = (\{.*?\})", found) == ["{win}", "{win, draw}", "{win}"]
