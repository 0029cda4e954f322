"""Problems in Moodle's XML format.

Moodle marks a closed question as a multiple choice, and numbers as embedded short answers. Its
numerical type would need a tolerance, and reads no fractions. Any other question is an essay. The
solution is each question's general feedback.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from exact.core.display import Block, Inline, Picture
from exact.core.mathematics import MATHJAX, Typesetting
from exact.textbook.sheets.problems import Problem

HINT = "<p>Give each number as a whole number, or as a fraction in lowest terms such as 3/8.</p>"
PLACES = 6
SETTINGS = {
    # After one wrong choice of two, the other is certain: a second try earns nothing.
    "multichoice": {
        "single": "true",
        "shuffleanswers": "false",
        "answernumbering": "none",
        "penalty": "1",
    },
    "cloze": {},
    "essay": {"responseformat": "editor", "attachments": "1"},  # for a drawing
}


class Html(Typesetting):
    """HTML for Moodle, whose formulas stand between the delimiters that MathJax looks for."""

    # {, [ and @ would open Moodle's own markup, which it finds before it decodes entities.
    # MathJax reads the finished page, and finds no delimiter that has an element to itself.
    escapes = str.maketrans(
        {sign: f"&#{ord(sign)};" for sign in "<>&{}[@"}
        | {sign: f"<span>&#{ord(sign)};</span>" for sign in "$\\"}
    )

    def literal(self, text: str) -> str:
        return text.translate(self.escapes)

    def formula(self, parts: Inline) -> str:
        return rf"\({_escaped(MATHJAX.inline(parts))}\)"

    def heading(self, text: str) -> str:
        return f"<h4>{text}</h4>"

    def paragraph(self, text: str) -> str:
        return f"<p>{text}</p>"

    def items(self, items: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        lines = [_row("th", header)] if header else []
        lines += (_row("td", row) for row in rows)
        return f'<table class="table table-sm w-auto">{"".join(lines)}</table>'

    def equation(self, content: Inline) -> str:
        return rf"<p>\[{_escaped(MATHJAX.equation(content))}\]</p>"

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        return rf"<p>\[{_escaped(MATHJAX.aligned(steps))}\]</p>"


HTML = Html()


def quiz(problems: Sequence[Problem], name: str) -> str:
    """The text of a file to import. Each question is tagged with its topic."""
    root = Element("quiz")
    for number, problem in enumerate(problems, start=1):
        root.append(_question(problem, f"{name}, problem {number:03}: {problem.topic}"))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode")


def _question(problem: Problem, name: str) -> Element:
    answer = problem.answer
    kind = "multichoice" if answer.verdict is not None else "cloze" if answer.numbers else "essay"
    question = Element("question", type=kind)
    _add_text(question, "name", name)
    asked, solution = problem.alone()
    text = [HTML.document(asked)]
    if answer.numbers:
        text += [f"<p>{HTML.inline(label)}: {_blank(x)}</p>" for label, x in answer.numbers]
        text.append(HINT)
    _add_text(question, "questiontext", "\n".join(text), format="html")
    _add_feedback(question, solution)
    for tag, value in SETTINGS[kind].items():
        SubElement(question, tag).text = value
    if kind == "multichoice":
        for word, meaning in ("Yes", True), ("No", False):
            share = "100" if meaning == answer.verdict else "0"
            _add_text(question, "answer", word, fraction=share, format="html")
    elif kind == "essay":
        _add_text(question, "graderinfo", HTML.paragraph(HTML.inline(answer.words)), format="html")
    _add_text(SubElement(question, "tags"), "tag", problem.topic)
    return question


def _add_feedback(question: Element, solution: Sequence[Block]) -> None:
    """A figure is a file beside the text, which Moodle finds by its own prefix."""
    parts, files = list[str](), list[Element]()
    for block in solution:
        if isinstance(block, Picture):
            name = f"figure{len(files) + 1}.svg"
            parts.append(f'<p><img src="@@PLUGINFILE@@/{name}" alt="Figure"></p>')
            files.append(Element("file", name=name, path="/", encoding="base64"))
            files[-1].text = b64encode(block.draw().to_svg().encode()).decode()
        else:
            parts.append(HTML.block(block))
    _add_text(question, "generalfeedback", "\n".join(parts), format="html").extend(files)


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _blank(number: Fraction | int) -> str:
    """A field that takes any exact spelling of the number.

    >>> _blank(Fraction(-3, 8))
    '{1:SHORTANSWER:=-3/8~=-3 / 8~=-0.375~=-0,375~=-.375}'
    """
    return "{1:SHORTANSWER:" + "~".join(f"={x}" for x in _spellings(Fraction(number))) + "}"


def _spellings(number: Fraction) -> Iterator[str]:
    yield str(number)
    if number.denominator > 1:
        yield str(number).replace("/", " / ")
        if 10**PLACES % number.denominator == 0:
            decimal = f"{Decimal(f'{number * 10**PLACES}e-{PLACES}'):f}".rstrip("0")
            yield from (decimal, decimal.replace(".", ","))
            if abs(number) < 1:
                yield decimal.replace("0.", ".")


def _escaped(latex: str) -> str:
    """A colon after the brace of a name could open a field."""
    return latex.translate({ord(sign): f"&#{ord(sign)};" for sign in "<>&@:"})


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"
