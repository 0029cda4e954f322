"""Sentences, lists in words and chains of relations: what every solution is written in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.certificates import Part
from exact.core.display import (
    TIMES,
    Aligned,
    Block,
    Equation,
    Formula,
    Inline,
    Math,
    Paragraph,
    abridged,
    joined,
    listed,
    plain,
)
from exact.core.symbols import math, words

Data: TypeAlias = Mapping[str, Part]
"""A claim, or its evidence."""

Step: TypeAlias = tuple[Inline, Sequence[Inline]]
"""A relation, and the terms of the sum that follows it."""

EQUALS = math("=")
BEYOND = {LOWER: math(r"\geq"), UPPER: math(r"\leq")}
"""How a prevision relates to its lower or upper bound."""

LEAST, LESS = {LOWER: "least", UPPER: "greatest"}, {LOWER: "less", UPPER: "more"}
MINIMUM = {LOWER: math(r"\min"), UPPER: math(r"\max")}

LINE = 96
"""So many characters of a formula in plain text fill a printed line."""

_NUMBERS = "no one two three four five six seven eight nine".split()


class Sentence(Paragraph):
    """Text that runs on in the paragraph before it, if there is one."""

    __slots__ = ()


def say(template: str, *parts: Inline) -> Sentence:
    """A sentence, from a template for `words`."""
    return Sentence(words(template, *parts))


def paragraphs(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with each run of sentences as one paragraph."""
    run: list[Inline] = []
    for block in blocks:
        if run and not isinstance(block, Sentence):
            yield Paragraph(joined(run, " "))
            run = []
        if isinstance(block, Paragraph):
            run.append(block.content)
        else:
            yield block
    if run:
        yield Paragraph(joined(run, " "))


def in_words(items: Iterable[Inline], last: str = " and ") -> Inline:
    """A list such as "a, b and c"."""
    return listed(abridged(items, lambda item: item) or ["none"], last)


def number_of(count: int, noun: str, plural: str = "") -> Inline:
    """A count as a sentence gives it, such as "three cells"."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return [number, " ", noun if count == 1 else plural or f"{noun}s"]


def sign_of(kind: str) -> int:
    """The side of a kind of claim, such as "upper bracket"."""
    return LOWER if SIDES[LOWER] in kind else UPPER


def bracketed(content: Inline) -> Formula:
    """A sum that is a factor."""
    return math(r"\bigl(@\bigr)", content)


def product(factor: Fraction | int, number: Fraction | int) -> Inline:
    """Two numbers to be multiplied."""
    second: Inline = math("(@)", number) if number < 0 else number
    return second if factor == 1 else [factor, TIMES, second]


def divided(top: Fraction, bottom: Fraction) -> Formula:
    """A division of two numbers, worked out."""
    if not top or bottom == 1:
        return Formula(top / bottom)
    quotient = [Math("(", ""), top, Math(")/(", r"\big/"), bottom, Math(")", "")]
    return math("@ = @", quotient, top / bottom)


def fraction(top: Inline, bottom: Inline) -> Formula:
    """One formula over another."""
    opening = Math("(", r"{\displaystyle\frac{")
    return Formula([opening, top, Math(")/(", "}{"), bottom, Math(")", "}}")])


def power(base: Inline, exponent: int) -> Inline:
    """A base that needs no brackets, raised to a positive power."""
    return base if exponent == 1 else math("@^{@}", base, exponent)


def in_line(first: Inline, steps: Sequence[Step]) -> Formula:
    """A chain of relations."""
    return Formula([first, *(math(" @ @", relation, terms) for relation, terms in steps)])


def chain(first: Inline, steps: Sequence[Step], ending: str) -> Block:
    """The same displayed, with its punctuation: on one line if it fits, and else aligned."""
    whole, stop = in_line(first, steps), Math(ending, ending)
    if len(plain(whole)) <= LINE:
        return Equation([whole, stop])
    room = max(LINE - len(plain(first)), LINE // 2)
    lines: list[tuple[Inline, list[Inline]]] = []
    for relation, terms in steps:
        if lines and len(plain([lines[-1][1], terms])) + 3 <= room and len(terms) == 1:
            lines[-1][1].append(math(" @ @", relation, terms))
            continue
        lines.append((relation, []))
        for term in terms:
            if lines[-1][1] and len(plain([lines[-1][1], term])) > room:
                lines.append((Math("", r"\quad{}"), []))
            lines[-1][1].append(term)
    lines[-1][1].append(stop)
    return Aligned([("" if k else first, *line, "") for k, line in enumerate(lines)])


def equations(formulas: Sequence[Inline], ending: str) -> Block:
    """Several formulas displayed side by side, or else one below another."""
    comma, stop = Math(",", ","), Math(ending, ending)
    if len(plain(formulas)) + 4 * len(formulas) <= LINE:
        return Equation([joined(formulas, [comma, math(r"\qquad ")]), stop])
    shown = abridged(formulas, lambda formula: formula)
    ends = [*[comma] * (len(shown) - 1), stop]
    return Aligned([("", "", [formula, end], "") for formula, end in zip(shown, ends)])
