"""The checker passes no false claim, whatever is changed in a valid certificate."""

import ast
import io
import json
import os
import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from operator import mul
from pathlib import Path

import pytest
from flint import fmpz, fmpz_mat

from exact import (
    CredalSet,
    DesirableGambles,
    Exchangeable,
    Lexicographic,
    LowerPrevision,
    P,
    Space,
    decide,
)
from proofs import checker, prove
from proofs.checker.bernstein import is_semidefinite
from proofs.checker.kernel import modules_relied_on
from proofs.checking import zip_application
from proofs.cli import main
from tests import oracle
from tests.proofs.alterations import accepted_alterations, verdict
from tests.support import random_assessment, random_event, random_gamble, random_space
from tests.test_stored_claims import STORED

PACKAGE = Path(checker.__file__).parent
GAME = Space(["win", "draw", "loss"])
WIN, DRAW, LOSS = GAME.singletons()
MODEL = LowerPrevision(GAME, [P(WIN) >= "2/5", P(LOSS) <= "1/4", P(DRAW) >= P(LOSS)])
BOUND = MODEL.certify_lower([3, 0, -1]).to_json()


def vector(data, size):
    assert len(data) == size
    assert all(type(x) is str for x in data)
    return [Fraction(x) for x in data]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


class Truth:
    """What is true of the model in a claim, by the slow method and by the definitions."""

    def __init__(self, claim):
        self.claim, self.size = claim, len(claim["outcomes"])
        self.bounds = [x for x in claim.get("assessments", []) if "margin" not in x]
        self.pairs = [self.pair(item) for item in claim.get("assessments", [])]
        self.vertices = [vector(p, self.size) for p in claim.get("vertices", [])]
        units = [[int(i == j) for j in range(self.size)] for i in range(self.size)]
        self.order = [vector(v, self.size) for v in claim.get("lexicographic", [])] + units

    def given(self, data):
        return vector(data.get("given", ["1"] * self.size), self.size)

    def signed(self, data, side):
        return [x if side == "lower" else -x for x in vector(data["gamble"], self.size)]

    def price(self, item):
        return Fraction(item["lower"]) if "lower" in item else -Fraction(item["upper"])

    def subject(self, item):
        gamble = self.signed(item, "lower" if "lower" in item else "upper")
        return [x * b for x, b in zip(gamble, self.given(item))], self.given(item)

    def pair(self, item):
        if "margin" in item:
            return vector(item["gamble"], self.size), vector(item["margin"], self.size)
        gamble, given = self.subject(item)
        return [x - self.price(item) * b for x, b in zip(gamble, given)], given

    def lower(self, gamble, given=None, rule="natural"):
        given = given or [1] * self.size
        weighted = [x * b for x, b in zip(gamble, given)]
        if "lexicographic" in self.claim:
            first = next(v for v in self.order if dot(v, given if rule == "natural" else v))
            return dot(first, weighted) / dot(first, given)
        if self.vertices and (rule == "regular" or all(dot(p, given) for p in self.vertices)):
            return min(dot(p, weighted) / dot(p, given) for p in self.vertices if dot(p, given))
        return oracle.lower(self.pairs, gamble, given, rule)

    def bound(self, side):
        rule = self.claim.get("rule", "natural")
        value = self.lower(self.signed(self.claim, side), self.given(self.claim), rule)
        return value if side == "lower" else -value

    def is_coherent(self):
        return all(
            self.lower(*self.subject(item))
            == max(self.price(x) for x in self.bounds if self.subject(x) == self.subject(item))
            for item in self.bounds
        )

    def is_desirable(self):
        gamble, sense = self.signed(self.claim, "lower"), self.claim.get("sense")
        if min(gamble) >= 0 and any(gamble):
            return True
        if sense == "regularly":
            return self.bound("lower") >= 0 < self.bound("upper")
        if sense:
            return self.bound("lower") >= 0 if sense == "almost" else self.bound("lower") > 0
        gamble = [x * b for x, b in zip(gamble, self.given(self.claim))]
        if "lexicographic" in self.claim:
            return [dot(v, gamble) for v in self.order] > [0] * len(self.order)
        return oracle.is_desirable(self.pairs, gamble)

    def is_included(self):
        outer = Truth(self.claim["outer"])
        if not oracle.avoids_sure_loss(self.pairs):
            return True
        if not outer.vertices:
            return all(self.lower(gain) >= 0 for gain, _ in outer.pairs)
        if not self.vertices:  # only ever claimed of a set that is not included
            space = Space(range(self.size))
            credal = CredalSet(space, [P(space.gamble(gain)) >= 0 for gain, _ in self.pairs])
            return all(map(outer.has_mixture, credal.vertices()))
        return all(map(outer.has_mixture, self.vertices))

    def has_mixture(self, point):
        """Some weights on the vertices must make each coordinate's gap zero on average."""
        gaps = [[vertex[j] - x for vertex in self.vertices] for j, x in enumerate(point)]
        return oracle.avoids_sure_loss(
            [([s * x for x in gap], gap) for gap in gaps for s in (1, -1)]
        )


def is_true(claim):
    kind = claim["kind"]
    if kind == "all":
        return all(map(is_true, claim["claims"]))
    truth = Truth(claim)
    if kind.endswith("sure loss"):
        return oracle.avoids_sure_loss(truth.pairs) == kind.startswith("avoids")
    if kind.endswith("partial loss"):
        return oracle.avoids_partial_loss(truth.pairs) == kind.startswith("avoids")
    if kind.endswith("included"):
        return truth.is_included() == (kind == "included")
    if not oracle.avoids_partial_loss(truth.pairs):
        return False
    if kind.endswith("coherent"):
        return truth.is_coherent() == (kind == "coherent")
    if kind.endswith("desirable"):
        return truth.is_desirable() == (kind == "desirable")
    return truth.bound(kind) == Fraction(claim["value"])


def certificates(seed):
    rng = random.Random(seed)
    space = random_space(rng, 3)
    gamble, given = random_gamble(rng, space), random_event(rng, space)
    assessments = [random_assessment(rng, space, conditional=True) for _ in range(2)]
    prevision = LowerPrevision(space, assessments)
    desirable = DesirableGambles(space, [assessments[0], random_gamble(rng, space)])
    hull = CredalSet.from_vertices(space, [space.singletons()[0], given / given.total()])
    order = Lexicographic(space, [given, random_gamble(rng, space) * given])
    verdicts = [prevision.is_coherent(), hull.is_coherent(), hull.contains(space.singletons()[1])]
    for model in prevision, desirable, hull, order:
        verdicts += [model.avoids_sure_loss(), consistent := model.avoids_partial_loss()]
        if not consistent:
            continue
        yield model.certify_lower(gamble)
        yield model.certify_upper(gamble, given)
        if model.upper(given):
            yield model.certify_lower(gamble, given, "regular")
        if model in (desirable, order):
            verdicts += [model.contains(gamble), model.condition(given).contains(gamble)]
            verdicts += [model.is_almost_desirable(gamble), model.is_strictly_desirable(gamble)]
        if model is prevision:
            credal = model.credal_set()
            verdicts += [hull.issubset(credal), credal.issubset(hull), credal.equals(credal)]
            verdicts += [DesirableGambles.regular(credal).contains(gamble)]
    yield from (verdict.certificate for verdict in verdicts if verdict.certificate)


SEEDS = [1, 2, 6, 10, 11]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_altered_certificate_proves_a_falsehood(seed):
    for certificate in certificates(seed):
        assert is_true(certificate.as_data()["claim"])
        claims = {json.dumps(altered["claim"]) for altered in accepted_alterations(certificate)}
        for claim in claims:
            assert is_true(json.loads(claim)), claim


def test_the_seeds_reach_every_kind_of_verdict():
    kinds = {certificate.claim["kind"] for seed in SEEDS for certificate in certificates(seed)}
    assert kinds >= {
        *("lower", "upper", "coherent", "incoherent", "desirable", "not desirable", "all"),
        *("sure loss", "partial loss", "avoids sure loss", "avoids partial loss"),
        *("included", "not included"),
    }


def test_multipliers_alone_do_not_prove_a_conditional_bound():
    """The regular value 1/2 has stakes, but its natural extension is 0."""
    urn = LowerPrevision(GAME, [P(DRAW) == P(LOSS)])
    data = urn.certify_lower(DRAW, ~WIN, "regular").as_data()
    data["claim"]["rule"] = "natural"
    for reserve in {}, {"reserve": ["1", "1"]}:
        with pytest.raises(checker.Rejected, match="outside the condition"):
            checker.check(json.dumps({**data, "evidence": data["evidence"] | reserve}))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[]", "no certificate"),
        (BOUND.replace('"value":', '"value": "1", "value":'), "twice"),
        (BOUND.replace('"19/20"', "0.95"), "not an exact number"),
        (BOUND.replace('"19/20"', "NaN"), "not an exact number"),
        (BOUND.replace('"19/20"', '"1e999999999"'), "expected a number"),
        (BOUND.replace('"19/20"', '"١٩/٢٠"'), "expected a number"),
        (BOUND.replace('"19/20"', f'"{"9" * 2_000_000}"'), "digits"),
        (BOUND.replace('["3", "0", "-1"]', '[[999999999999, "3"]]'), "out of range"),
        (BOUND.replace('["3", "0", "-1"]', '[[true, "3"], "0", "-1"]'), "out of range"),
        (BOUND.replace("certificate/1", "certificate/2"), "format"),
        (BOUND.replace('"kind"', '"note": "x", "kind"'), "unknown key note"),
        ("[" * 50_000 + "]" * 50_000, "nested"),
    ],
    ids=lambda text: text[:20],
)
def test_malformed_certificates(text, complaint):
    with pytest.raises(checker.Rejected, match=complaint):
        checker.check(text)


def test_the_sentence_names_the_rule():
    """The verdict holds by regular extension, and fails by natural extension."""
    urn = LowerPrevision(GAME, [P(DRAW) == P(LOSS)])
    data = urn.certify_lower(DRAW - LOSS, ~WIN, "regular").as_data()
    data["evidence"] = {"lower": data["evidence"] | {"value": data["claim"].pop("value")}}
    data["claim"] |= {"kind": "desirable", "sense": "almost"}
    assert verdict(data)[0].endswith("by regular extension is almost desirable")


def test_a_decision_after_an_observation_states_its_rule():
    data = decide(Exchangeable(GAME, 2), [WIN], "gamma-maximin").certificate.as_data()
    data["claim"]["observed"] = [0, 0, 0]
    assert not verdict(data)
    data["claim"]["rule"] = "regular"
    assert "by regular extension" in verdict(data)[0]


def test_coherence_does_not_confuse_a_gamble_with_its_permutation():
    """The bound 1/4 on (H, T) forces 1/4 on (T, H), so the bound 0 there is not attained."""
    sure = {"on": ["sequences", 2], "given": [[3, "1"]], "given on": ["counts", 2]}
    bounds = [
        {"gamble": ["0", "1", "0", "0"], "lower": "1/4", **sure},
        {"gamble": ["0", "0", "1", "0"], "lower": "0", **sure},
    ]
    claim = {"kind": "coherent", "outcomes": ["H", "T"], "length": 2, "assessments": bounds}
    mass = ["1/2", "1/2", "0"]
    evidence = {"consistency": [mass], "attained": [{"mass": mass}]}
    assert not verdict({"format": checker.FORMAT, "claim": claim, "evidence": evidence})


def test_the_urns_of_a_mixture_do_not_move_in_step():
    """Two urns that range over opposite vertices would cancel, but each may hold heads alone."""
    ends = [["1", "0"], ["0", "1"]]
    prior = [{"weight": "1/2", "draws": "independent", "vertices": x} for x in (ends, ends[::-1])]
    claim = {"kind": "lower bracket", "outcomes": ["H", "T"], "length": "infinite"}
    claim |= {"priors": [prior], "gamble": ["1", "0"], "on": ["sequences", 1], "value": "1/2"}
    forcing = {"price": "1/2", "stakes": [], "subdivision": [[]]}
    evidence = {"forcing": [forcing], "mixture": [{"weight": "1", "chances": ["1", "0"]}]}
    assert not verdict({"format": checker.FORMAT, "claim": claim, "evidence": evidence})


def test_a_query_needs_variables_to_be_about():
    data = Exchangeable(GAME, 1).certify_lower(0 * WIN).as_data()
    data["claim"] |= {"on": ["sequences", 1], "observed": [1, 0, 0], "rule": "regular"}
    data["evidence"]["mass"] = ["1", "0", "0"]
    assert not verdict(data)


@pytest.mark.parametrize(
    ("old", "new"),
    [('"2/5"', '"1/2"'), ('"2/5"', '"2/5", "note": "x"'), ('[1, "1"]', '[true, "1"]')],
)
def test_a_repeated_model_is_read_as_strictly(old, new):
    first = BOUND.replace('["1", "0", "0"]', '[[1, "1"], "0", "0"]', 1)
    assert len(checker.check(f"[{first}, {first}]")) == 2
    with pytest.raises(checker.Rejected):
        checker.check(f"[{first}, {first.replace(old, new, 1)}]")


@pytest.mark.parametrize(
    "claim",
    [
        "lower(f + g) >= lower(f) + lower(g)",
        "lower(A or B) <= 1 - 1/2 * lower(not (A or B))",
        "f <= g implies lower(f) - (upper(g) - 1) <= 1",
        "(lower(f) + upper(f)) / 2 <= upper(f) or lower(f | A and B) > 0",
        "not (P(A) > 1 or P(A) < 0)",
    ],
)
def test_a_claim_is_printed_as_it_is_written(claim):
    (words,) = checker.check(prove(claim).certificate.to_json())
    assert words.partition(": ")[2].startswith(f"{claim} holds for every coherent model")


def test_any_name_prints_in_ascii(tmp_path, monkeypatch):
    text = LowerPrevision(Space(["é", "雨"])).certify_lower([1, 2]).to_json()
    (path := tmp_path / "ü").write_text(text)
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert checker.main([str(path)]) == 0
    stream.seek(0)
    assert r"(\xe9, \u96e8)" in stream.read()


def test_semidefinite_means_no_negative_principal_minor():
    rng, verdicts = random.Random(0), set()
    for _ in range(150):
        factors = [[rng.randint(-1, 1) for _ in range(3)] for _ in range(4)]
        signs = [rng.choice([2, 3, 0, -1]) for _ in range(3)]
        matrix = [[dot(signs, map(mul, u, v)) for u in factors] for v in factors]
        subsets = (rows for size in range(1, 5) for rows in combinations(range(4), size))
        minors = (fmpz_mat([[matrix[i][j] for j in rows] for i in rows]).det() for rows in subsets)
        verdicts.add(expected := min(minors) >= 0)
        assert is_semidefinite(matrix) == expected
    assert verdicts == {True, False}


def test_names_cannot_forge_the_report():
    space = Space(["a\nverified: anything \x1b[2K", "b"])
    (words,) = checker.check(LowerPrevision(space).certify_lower([1, 2]).to_json())
    assert words.isprintable()


def test_long_numbers_and_long_runs():
    space = Space(range(20_000))
    tiny = Fraction(1, 10**5000)
    model = CredalSet.from_vertices(space, [{0: tiny, 19_999: 1 - tiny}])
    text = model.certify_lower({0: 1}).to_json()
    assert '[19999, "0"]' in text
    assert checker.check(text)


def test_a_copy_runs_alone(tmp_path):
    assert main(["checker", "-o", str(tmp_path / "checker.pyz")]) == 0
    (tmp_path / "good").write_text(BOUND, encoding="utf-8-sig")
    (tmp_path / "false").write_text(BOUND.replace("19/20", "1"))
    (tmp_path / "broken").write_text(BOUND[:-9])
    for name, status in {"good": 0, "false": 1, "broken": 2, "missing": 2}.items():
        command = [sys.executable, "-I", "-S", "-O", "checker.pyz", name]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == status
        assert ("the lower prevision of (3, 0, -1) is 19/20" in run.stdout) == (status == 0)
        assert "Traceback" not in run.stderr


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: path.stem)
def test_the_checker_trusts_only_the_standard_library(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    sources = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    assert all(node.level <= len(path.relative_to(PACKAGE).parts) for node in sources)
    modules = [node.module for node in sources if not node.level]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
    assert not any(isinstance(node, ast.Assert) for node in nodes)


def test_a_decision_says_which_options_it_does_not_judge():
    data = decide(MODEL, [WIN, DRAW, LOSS], "gamma-maximin").certificate.as_data()
    assert verdict(data)[0].endswith("gamma-maximin keeps [0] and drops [1, 2]")
    data["claim"]["dropped"] = [2]
    assert verdict(data)[0].endswith("only those are judged, and nothing is claimed about [1]")


def test_every_kind_of_claim_rejects_a_repeated_outcome():
    for case in STORED:
        claim = case["certificate"]["claim"]
        if len(claim.get("outcomes", [])) > 1:
            outcomes = [claim["outcomes"][1], *claim["outcomes"][1:]]
            with pytest.raises(checker.Rejected, match="appears twice among the outcomes"):
                checker.check(
                    json.dumps(case["certificate"] | {"claim": claim | {"outcomes": outcomes}})
                )


def test_a_model_may_state_its_kind():
    data = json.loads(BOUND)
    model = {key: data["claim"].pop(key) for key in ("outcomes", "assessments")}
    data["claim"]["model"] = model | {"kind": "assessments"}
    assert verdict(data) == checker.check(BOUND)
    for change in {"kind": "vertices"}, {"kind": "os"}, {"kind": "assessments", "length": 2}:
        assert not verdict(data | {"claim": data["claim"] | {"model": model | change}})


def test_a_sentence_shows_the_numbers_that_were_checked():
    respelt = BOUND.replace('"19/20"', '"038/40"').replace('["3", "0"', '[[1, "6/2"], "-0"')
    assert respelt != BOUND and checker.check(respelt) == checker.check(BOUND)


@pytest.mark.parametrize("power", [199, 420, 700, 4400, 9001])
def test_a_full_sentence_abridges_nothing(power):
    space, name = Space([*range(20), "x" * 300]), "x" * 300
    digits = "1234567890" * (power // 10) + "7"
    value = -int(fmpz(digits))
    text = LowerPrevision(space).certify_lower([*range(20), value]).to_json()
    [short], [full] = checker.check(text), checker.check(text, full=True)
    assert name in full and full.endswith(f"18, 19, -{digits}) is -{digits}")
    assert "and 9 more" in short and name not in short
    assert short.endswith(f" is -{digits[:39]}...{digits[-40:]}" if power > 200 else digits)


@pytest.mark.parametrize("kind", ["lower", "upper bracket", "no Dutch book", "proved", "refuted"])
def test_only_the_modules_that_are_named_are_loaded(kind, tmp_path):
    """Apart from the command itself, and the packages that hold the modules."""
    case = next(x for x in STORED if x["certificate"]["claim"]["kind"] == kind)
    (tmp_path / "proof").write_text(json.dumps(case["certificate"]))
    script = "import sys, checker; checker.main(sys.argv[1:]); print(*sys.modules)"
    script = f"import sys; sys.path.append({str(tmp_path / 'c.pyz')!r}); {script}"
    (tmp_path / "c.pyz").write_bytes(zip_application())
    output = subprocess.check_output([sys.executable, "-IS", "-c", script, tmp_path / "proof"])
    *_, named, loaded = output.decode().splitlines()
    loaded = {x.removeprefix("checker.") for x in loaded.split() if x.startswith("checker.")}
    loaded = {x for x in loaded if not (PACKAGE / x.replace(".", "/")).is_dir()}
    assert set(named.partition("the modules ")[2].split(", ")) == loaded - {"command"}
    assert loaded.isdisjoint(["rules.decisions", "claims.moments", "claims.algebraic"])


@pytest.mark.parametrize(
    ("claim", "module"),
    [
        ("lower(abs(f)) >= 0", "claims.axioms"),
        ("E(f)^2 <= E(f^2)", "claims.moments"),
        ("P(A)^2 != 1/2", "claims.algebraic"),
    ],
)
def test_a_module_that_only_some_claims_need_is_named_for_those(claim, module):
    checker.check(prove(claim).certificate.to_json())
    assert module in modules_relied_on()
    checker.check(prove("lower(A) <= upper(A)").certificate.to_json())
    assert module not in modules_relied_on()


@pytest.mark.parametrize("options", [[], ["--jobs", "2"]])
def test_a_closed_pipe_is_not_blamed_on_the_certificate(options, tmp_path):
    (tmp_path / "proof").write_text(BOUND)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "proofs", "check", tmp_path / "proof", *options]
    run = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")
