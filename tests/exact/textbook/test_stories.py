"""A lecturer's own stories, in every format, Moodle's included."""

import json
import re
from base64 import b64decode
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ParserCreate

import pytest

from exact import InputError, exercises
from exact.cli import main
from exact.textbook.sheets import TOPICS
from proofs.checker import check
from tests.exact.textbook.tex import compiled_text, needs_tex

TEXT = r"Café <script>&amp; ]]> 50% $x$ \(y\) \input{z} {1:SA:=a} @@PLUGINFILE@@ *b* #1."
NAMES = ["<i>a</i>", r"b_$\x", "1:SA:&d}", "é%", "e]]>", "f^~"]


def hostile(size):
    names = json.dumps(NAMES[:size])
    opening = f"[[stories]]\ntext = {json.dumps(TEXT)}\nperson = '<b>Dr $</b>'\n"
    return "\n".join(
        [
            f"{opening}outcomes = {names}\nkind = 'contest'",
            f"{opening}outcomes = {names}\nkind = 'trials'",
            f"{opening}outcomes = {json.dumps(NAMES[:2])}\nkind = 'trials'",
            f"{opening}outcomes = {names}\noptions = {names}",
            f"{opening}variables = {{ '<u>' = ['$', '%'], 'v_' = ['&', '#'] }}",
        ]
    )


@pytest.fixture
def stories(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "stories.toml").write_text(text, encoding)
        return path

    return write


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_stories_in_the_manual_fit_every_topic(stories):
    (text,) = re.findall(r"```toml\n(.*?)```", Path("docs/teaching.md").read_text("utf-8"), re.S)
    sheet = exercises(list(TOPICS), 24, stories=stories(text))
    assert not sheet.unfitted
    for problem in json.loads(sheet.to_json()):
        opening = problem["question"][:25]
        assert opening in text or problem["topic"] == "bernstein"


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_story_keeps_all_its_outcomes_at_any_difficulty(stories, difficulty):
    topics = ["sure-loss", "coherence", "natural-extension", "belief-functions", "extended"]
    sheet = exercises(topics, 15, difficulty=difficulty, stories=stories(hostile(6)))
    for problem in json.loads(sheet.to_json()):
        assert problem["question"].startswith(TEXT)
        assert check(json.dumps(problem["certificates"]))
        assert problem["certificates"][0]["claim"]["outcomes"] == NAMES


def test_a_story_is_told_only_where_it_fits(stories, capsys):
    path = stories("[[stories]]\ntext = 'A rash has appeared'\noutcomes = ['a', 'b', 'c', 'd']")
    questions = str(exercises("sure-loss", 8, stories=path))
    assert (questions.count("A rash has appeared."), questions.count("bookmaker")) == (8, 0)
    with pytest.raises(InputError, match=r"no story fits credal-sets, .* with 3 outcomes"):
        exercises("credal-sets", stories=path)
    topics = ["--topic", "coherence", "--topic", "dirichlet"]
    assert main(["exercises", *topics, "--stories", str(path)]) == 0
    assert "fits dirichlet" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_stories_as_editors_save_them(stories, encoding):
    clean = exercises("coherence", 2, stories=stories(hostile(3))).to_json()
    saved = stories(hostile(3).replace("\n", "\r\n"), encoding)
    assert exercises("coherence", 2, stories=saved).to_json() == clean


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("outcomes = [1, 2, 3]", "story 1: .* needs the key 'text'"),
        ("text = 'A'\noutcome = [1, 2, 3]", "did you mean 'outcomes'"),
        ("text = 'A'\noutcomes = [1, 2]", "3 to 6 outcomes"),
        ("text = 'A'\noutcomes = [1, '1', 2]", "twice"),
        ("text = ' '\noutcomes = [1, 2, 3]", "some words"),
        ('text = "A\\u0007"\noutcomes = [1, 2, 3]', "cannot be printed"),
        ("text = 'A'\noutcomes = [1, 2, 3]\ntopics = ['coherance']", "'coherence'"),
        ("text = 'A'\noutcomes = [1, 2, 3]\nkind = 'trial'", "'trials'"),
        ("text = 'A'\nvariables = { a = [1, 2] }", "two variables"),
        ("text = 'A'\nvariables = { a = [1, 2], b = [1, 2] }\noutcomes = []", "no use"),
    ],
)
def test_a_bad_story_is_refused_by_its_cause(stories, lines, cause):
    with pytest.raises(InputError, match=cause):
        exercises("coherence", stories=stories(f"[[stories]]\n{lines}"))


@needs_tex
def test_users_text_stays_text_in_latex(stories, tmp_path):
    _, key = exercises(list(TOPICS), 48, stories=stories(hostile(3))).save(tmp_path / "a.tex")
    assert r"<script>&amp;]]>50%$x$\(y\)\input{z}" in re.sub(r"\s", "", compiled_text(key))


def test_users_text_stays_text_in_markdown_and_moodle(stories):
    sheet = exercises(list(TOPICS), 60, stories=stories(hostile(3)))
    assert not re.search("<(script|i|b|u)>", sheet.key().to_markdown())
    ours = {"p", "span", "table", "tr", "th", "td", "h4", "ul", "li", "img", "em"}
    for question, problem in zip(ElementTree.fromstring(sheet.to_moodle()), sheet.problems):
        text = question.findtext("questiontext/text")
        assert Page(text + question.findtext("generalfeedback/text")).tags <= ours
        assert TEXT in Page(text).text or problem.topic == "bernstein"
        assert len(re.findall(r"\{\d*:", text)) == len(problem.answer.numbers)
        assert "@@" not in text
        for file in question.iter("file"):
            assert ElementTree.fromstring(b64decode(file.text)).tag.endswith("svg")


def test_moodle_loses_no_space(stories):
    """Its parser drops every piece of character data that is blank."""
    path = stories("[[stories]]\ntext = 'Is x < $ < & y?'\noutcomes = ['a', 'b', 'c']")
    pieces, parser = [], ParserCreate()
    parser.CharacterDataHandler = pieces.append
    parser.Parse(exercises("coherence", 1, stories=path).to_moodle(), True)
    assert "Is x < $ < & y?" in Page("".join(x for x in pieces if x.strip())).text


def test_no_event_or_gamble_has_the_name_of_an_outcome(stories):
    text = "[[stories]]\ntext = 'Grades'\noutcomes = ['A', 'B', 'f', 'h']\n"
    path = stories(f"{text}{text}kind = 'trials'")
    topics = ["natural-extension", "conditioning", "desirability", "belief-functions", "extended"]
    key = exercises(topics, 25, stories=path).key()
    written = "\n".join(str(problem) for problem in key.problems)
    assert "C = {" in written
    assert "The gamble g pays" in written
    assert not re.search(r"\b[AB] = {|gambles? [fh]\b|(P|E|Bel|Pl|ex)\([ABfh][ )]", written)


def test_moodle_marks_the_answers_of_the_key(tmp_path):
    sheet = exercises(list(TOPICS), 48, seed=2)
    (path,) = sheet.save(tmp_path / "quiz.xml")
    assert path.read_bytes().startswith(b"<?xml")
    quiz = ElementTree.parse(path).getroot()
    assert {question.get("type") for question in quiz} == {"multichoice", "cloze", "essay"}
    for question, problem in zip(quiz, json.loads(sheet.to_json()), strict=True):
        assert Page(question.findtext("generalfeedback/text")).text
        if question.get("type") == "multichoice":
            shares = {x.findtext("text"): float(x.get("fraction")) for x in question.iter("answer")}
            right = [text for text, share in shares.items() if share > 0]
            assert round(sum(shares[text] for text in right), 3) == 100
            assert question.findtext("single") == str(len(right) == 1).lower()
            if "left out" not in problem["question"]:  # whose choices are formulas
                assert ", ".join(right).lower() == problem["answer"]
        elif question.get("type") == "cloze":
            blanks = re.findall(r"SHORTANSWER:=(.*?)}", question.findtext("questiontext/text"))
            spellings = (x.replace(" ", "").replace(",", ".").split("~=") for x in blanks)
            expected = [{Fraction(x)} for x in problem["answer"].strip("[]").split(", ")]
            assert [set(map(Fraction, each)) for each in spellings] == expected
