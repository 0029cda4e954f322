"""Problems in Moodle's XML format.

Moodle marks a choice among given answers as a multiple choice, and numbers as embedded short
answers. Its numerical type would need a tolerance, and reads no fractions. Any other question is an
essay. The solution is each question's general feedback.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from exact.core.display import Block, Inline, Picture
from exact.core.mathematics import MATHJAX, Typesetting
from exact.textbook.sheets.problems import Answer, Problem

HINT = "<p>Give each number as a whole number, or as a fraction in lowest terms such as 3/8.</p>"
PLACES = 6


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
    questions = (
        _question(problem, f"{name}, problem {number:03}: {problem.topic}")
        for number, problem in enumerate(problems, start=1)
    )
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *questions, "</quiz>"])


def _question(problem: Problem, name: str) -> str:
    answer, (asked, solution) = problem.answer, problem.alone()
    text = [HTML.document(asked)]
    if answer.choices:
        kind, marking = "multichoice", list(_choices(answer))
    elif answer.numbers:
        kind, marking = "cloze", []
        text += [f"<p>{HTML.inline(label)}: {_blank(x)}</p>" for label, x in answer.numbers]
        text.append(HINT)
    else:
        kind, marking = "essay", [_html("graderinfo", HTML.paragraph(HTML.inline(answer.words)))]
        marking.append("<attachments>1</attachments>")  # for a drawing
    lines = [
        f'<question type="{kind}">',
        f"<name><text>{name}</text></name>",
        _html("questiontext", "\n".join(text)),
        _feedback(solution),
        *marking,
        f"<tags><tag><text>{problem.topic}</text></tag></tags>",
    ]
    return "\n  ".join(lines) + "\n</question>"


def _choices(answer: Answer) -> Iterator[str]:
    """Several right choices share the mark, and a wrong one beside them cancels it. Moodle refuses
    a share that is not within 0.001% of one on its list."""
    right = sum(is_right for _, is_right in answer.choices)
    yield f"<single>{'true' if right == 1 else 'false'}</single>"
    yield "<shuffleanswers>false</shuffleanswers><answernumbering>none</answernumbering>"
    for choice, is_right in answer.choices:
        share = 100 / right if is_right else 0 if right == 1 else -100
        yield _html("answer", HTML.inline(choice), f' fraction="{share:.7g}"')


def _feedback(solution: Sequence[Block]) -> str:
    """A figure is a file beside the text, which Moodle finds by its own prefix."""
    parts, files = [], ""
    for place, block in enumerate(solution):
        if isinstance(block, Picture):
            name, data = f"figure{place}.svg", b64encode(block.draw().to_svg().encode()).decode()
            parts.append(f'<p><img src="@@PLUGINFILE@@/{name}" alt="Figure"></p>')
            files += f'<file name="{name}" path="/" encoding="base64">{data}</file>'
        else:
            parts.append(HTML.block(block))
    return _html("generalfeedback", "\n".join(parts), files=files)


def _html(tag: str, html: str, attributes: str = "", files: str = "") -> str:
    """As character data, since Moodle's parser drops a space between two entities. No text can end
    that early: `Html` escapes every > but those of its own tags."""
    return f'<{tag} format="html"{attributes}><text><![CDATA[{html}]]></text>{files}</{tag}>'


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
