"""Exercises: their answers follow from checked certificates, or from sums done afresh here."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import sympy

from exact import InputError, exercises, set_symbols
from exact.cli import main
from exact.textbook.sheets import LEVELS, TOPICS
from proofs.checker import check
from tests.exact.textbook.tex import compiled_text, needs_tex

NUMBER = r"-?\d+(?:/\d+)?"
EVERY_TOPIC = [word for topic in TOPICS for word in ("--topic", topic)]


@cache
def problems(topic, difficulty="medium"):
    return json.loads(exercises(topic, 10, seed=7, difficulty=difficulty).to_json())


def on_every_level(topic):
    return [problem for level in LEVELS for problem in problems(topic, level)]


def asked(problem):
    return problem["question"].split("\nNotation.")[0]


def numbers(text):
    return [Fraction(x) for x in re.findall(NUMBER, text)]


@pytest.mark.parametrize("topic", TOPICS)
def test_problems_differ_and_are_certified(topic):
    for level in LEVELS:
        assert len({x["question"] for x in problems(topic, level)}) == 10
    for problem in on_every_level(topic):
        assert list(problem) == ["topic", "question", "answer", "solution", "certificates"]
        assert problem["topic"] == topic
        assert 0 < len(problem["answer"]) < 130
        assert len(re.findall("[A-Za-z]{2,}", problem["solution"])) <= 200
        assert problem["certificates"]
        assert check(json.dumps(problem["certificates"]))


@pytest.mark.parametrize("topic", ["belief-functions", "bernstein"])
def test_the_arithmetic_in_a_solution_is_right(topic):
    equations = 0
    for problem in on_every_level(topic):
        for chain in re.findall(r"= ([-\d/*+() =]+)(?:[.,]\s|\.?$)", problem["solution"]):
            sides = [sympy.sympify(x) for x in chain.split(" = ")]
            assert all(left == right for left, right in pairwise(sides)), problem["solution"]
            equations += len(sides) - 1
    assert equations > 15


def test_a_mixture_in_a_solution_gives_the_mass_function_in_the_question():
    mixtures = [x for x in on_every_level("credal-sets") if "Does it contain" in x["question"]]
    assert len(mixtures) > 4
    for problem in mixtures:
        stated = re.findall(r"(p_\d|q) = (\(.*?\))", problem["question"])
        points = {name: sympy.Matrix(numbers(values)) for name, values in stated}
        mixture = re.search(r"q = (.*)\.", problem["solution"])[1]
        assert sympy.sympify(mixture, locals=points) == points["q"]
        assert ("-" in mixture) == (problem["answer"] == "no")


def test_symbols_change_in_questions_and_figures_alike():
    set_symbols(prevision=r"\Pr", lower=r"\ell")
    try:
        key = exercises("credal-sets", 4).key().to_document()
    finally:
        set_symbols()
    assert r"\ell" in key
    assert r"\underline{P}" not in key
    assert re.search(r"\\node.*\\Pr", key)


def test_answers_are_those_of_the_certificates():
    verdicts = {
        "avoid sure loss": {"avoids sure loss": "yes", "sure loss": "no"},
        "make a profit": {"avoids sure loss": "no", "sure loss": "yes"},
        "assessments coherent?": {"coherent": "yes", "incoherent": "no"},
        "avoid partial loss": {
            "avoids partial loss": "yes",
            "partial loss": "no",
            "sure loss": "no",
        },
        "desirable too?": {"desirable": "yes", "not desirable": "no"},
        "Must h be desirable?": {"desirable": "yes", "not desirable": "no"},
    }
    met = set()
    for problem in (x for topic in TOPICS for x in problems(topic)):
        claims = [certificate["claim"] for certificate in problem["certificates"]]
        if problem["answer"] in ("yes", "no"):
            for words in (x for x in verdicts if x in problem["question"]):
                assert problem["answer"] == verdicts[words][claims[0]["kind"]]
                met.add(words)
        elif re.search("Find (the|its) (lower|upper|natural|belief|sup|ext)", problem["question"]):
            answer = numbers(problem["answer"])
            assert answer == [Fraction(x["value"]) for x in claims[-len(answer) :]], problem
            met.add("a value")
    assert met == {*verdicts, "a value"}


def test_dirichlet_answers_follow_from_walleys_formula():
    for problem in on_every_level("dirichlet"):
        question, answer = problem["question"], numbers(problem["answer"])
        names, counts = (re.search(f"{x}(.*)", question)[1].split() for x in ("Result", "Count"))
        counts = dict(zip(names, map(int, counts)))
        n = sum(counts.values())
        s = int(found[1]) if (found := re.search(r"s = (\d+)", question)) else answer[0]
        if "pays" in question:
            payoffs = numbers(question.split("pays")[1])
            seen = sum(x * m for x, m in zip(payoffs, counts.values()))
            assert answer == [(seen + s * extreme(payoffs)) / (n + s) for extreme in (min, max)]
            continue
        m = counts[re.search(r"(?:result is|next is|are both) (\w+)", question)[1]]
        bounds = [Fraction(m, n + s), Fraction(m + s, n + s)]
        if "How many" in question:
            gaps = [Fraction(s, n + s + k) for k in (answer[0] - 1, answer[0])]
            assert gaps[0] > numbers(question)[-1] >= gaps[1]
        elif "strength" in question:
            assert numbers(question)[-1] == bounds["upper" in question]
        elif "both" in question:
            assert answer == [x * (x * (n + s) + 1) / (n + s + 1) for x in bounds]
        else:
            assert answer == bounds


def test_bernstein_tables_all_describe_the_polynomial_in_the_question():
    theta = sympy.Symbol("t")

    def expanded(coefficients):
        n = len(coefficients) - 1
        terms = (sympy.binomial(n, k) * theta**k * (1 - theta) ** (n - k) for k in range(n + 1))
        return sympy.expand(sum(b * term for b, term in zip(coefficients, terms)))

    tested = 0
    for problem in on_every_level("bernstein"):
        if found := re.search(r"r\(θ\) = (.*?) in the", problem["question"]):
            asked = sympy.sympify(found[1].replace("θ", "t"))
        elif found := re.search("has the coefficients (.*?) for", problem["question"]):
            asked = expanded(numbers(found[1]))
        else:
            continue
        rows = re.findall(r"(?:^b\(\d+, k\)|come out as) (.*)", problem["solution"], re.MULTILINE)
        assert {expanded(numbers(row)) for row in rows} == {asked}
        tested += 1
    assert tested > 15


@pytest.mark.parametrize("topic", TOPICS)
def test_neither_the_form_nor_the_answer_follows_from_a_problems_number(topic):
    answers, endings = defaultdict(set), defaultdict(set)
    for seed in range(6):
        for number, problem in enumerate(json.loads(exercises(topic, 2, seed).to_json())):
            answers[number].add(problem["answer"])
            endings[number].add(re.sub(NUMBER, "", asked(problem))[-12:])
    assert all(len(found) > 1 for found in (*answers.values(), *endings.values()))


@pytest.mark.parametrize("topic", ["sure-loss", "coherence", "conditioning", "exchangeability"])
def test_closed_questions_have_both_answers(topic):
    assert {x["answer"] for x in on_every_level(topic)} >= {"yes", "no"}


def test_a_key_never_calls_incoherent_assessments_coherent():
    incoherent = [x for x in on_every_level("coherence") if x["answer"] != "yes"]
    assert len(incoherent) > 15
    for problem in incoherent:
        assert "incoherent" in problem["solution"]
        assert not re.search("(is|are) coherent", problem["solution"])


def test_a_key_concludes_once_and_explains_only_the_notation_that_it_uses():
    key = str(exercises("coherence", 3).key())
    assert "Answer" not in key
    assert (key.count("Notation."), key.count("natural extension")) == (1, 0)
    assert "Notation." not in str(exercises("dirichlet").key())


@pytest.mark.parametrize("topic", ["natural-extension", "conditioning", "exchangeability"])
def test_a_problem_that_stands_alone_explains_its_notation(topic):
    quiz = ElementTree.fromstring(exercises(topic, 10, seed=7).to_moodle())
    for problem, question in zip(problems(topic), quiz, strict=True):
        for text in problem["question"], question.findtext("questiontext/text"):
            assert "An assessment" in text
            assert ("The natural extensions" in text) == (" E(" in asked(problem))
        assert "An assessment" not in problem["solution"]


@pytest.mark.parametrize("topic", ["exchangeability", "bernstein"])
def test_a_bound_on_a_sequence_is_not_just_the_assessed_price(topic):
    found = [x for x in on_every_level(topic) if re.search(r"Find \w+ E", x["question"])]
    assert len(found) > 5
    assert all(numbers(x["answer"]) != numbers(asked(x))[-1:] for x in found)


@pytest.mark.parametrize("level", LEVELS)
def test_every_form_is_set_at_every_level(level, monkeypatch):
    made = []

    def recorded(make, draft):
        problem = make(draft)
        made.append(make)
        return problem

    for topic, forms in list(TOPICS.items()):
        made.clear()
        monkeypatch.setitem(
            TOPICS, topic, [x._replace(make=partial(recorded, x.make)) for x in forms]
        )
        exercises(topic, len(forms), seed=11, difficulty=level)
        assert set(made) == {form.make for form in forms}, topic


def test_topics_take_turns(tmp_path):
    path = tmp_path / "mixed.json"
    topics = ["--topic", "coherence", "--topic", "dirichlet"]
    assert main(["exercises", *topics, "--count", "3", "-o", str(path)]) == 0
    found = [problem["topic"] for problem in json.loads(path.read_text())]
    assert found == ["coherence", "dirichlet", "coherence"]
    assert [problem.topic for problem in exercises(list(TOPICS)).problems] == list(TOPICS)


def test_harder_problems_have_more_outcomes_and_assessments():
    def sizes(level):
        claims = [x["certificates"][0]["claim"] for x in problems("natural-extension", level)]
        return {len(x["outcomes"]) for x in claims}, {len(x["assessments"]) for x in claims}

    assert all(max(easy) < min(hard) for easy, hard in zip(sizes("easy"), sizes("hard")))


def test_one_seed_gives_one_sheet_in_any_process():
    program = f"import exact; print(exact.exercises({list(TOPICS)}, 48, 3).to_json())"
    there = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True
    )
    assert there.strip() == exercises(list(TOPICS), 48, 3).to_json()
    assert exercises("conditioning", 4, 3) == exercises("conditioning", 4, 3)
    assert exercises("coherence", 2, 3) != exercises("coherence", 2, 4)


@needs_tex
def test_every_form_and_its_key_compile(tmp_path):
    count = len(TOPICS) * max(map(len, TOPICS.values()))
    options = [*EVERY_TOPIC, "--count", str(count), "--difficulty", "hard"]
    assert main(["exercises", *options, "-o", str(tmp_path / "a.tex")]) == 0
    sheet, key = (compiled_text(tmp_path / name) for name in ("a.tex", "a-key.tex"))
    assert f"Problem {count}" in sheet
    assert (sheet.count("Solution."), key.count("Solution.")) == (0, count)


def test_markdown_has_a_separate_key(tmp_path):
    sheet, key = exercises("extended", 2).save(tmp_path / "week 3.md")
    assert key.name == "week 3-key.md"
    assert [x.read_text("utf-8").count("Solution.") for x in (sheet, key)] == [0, 2]


def test_a_sheet_is_not_written_without_its_key(tmp_path):
    (old := tmp_path / "old.md").write_text("precious")
    for name in "old", "new":
        (tmp_path / f"{name}-key.md").mkdir()
        with pytest.raises(InputError, match="cannot write"):
            exercises("extended", 1).save(tmp_path / f"{name}.md")
    assert [x for x in tmp_path.iterdir() if x.is_file()] == [old]
    assert old.read_text() == "precious"


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["coherance"], {}, "'coherence'"),
        ([["coherence", 5]], {}, "unknown topic"),
        ([[]], {}, "at least one topic"),
        ([None], {}, "topics"),
        (["extended", 0], {}, "at least"),
        ([["extended", "coherence"], 1], {}, "each of its topics"),
        (["extended", 10**6], {}, "at most"),
        (["extended"], {"difficulty": "harder"}, "'hard'"),
        (["extended"], {"stories": 5}, "name of a file"),
    ],
)
def test_bad_input(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        exercises(*arguments, **options)
