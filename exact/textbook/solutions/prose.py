"""Sentences, lists in words and chains of relations: what every solution is written in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, TypeAlias

from exact.core import notation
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
from exact.core.rendering import printed_width
from exact.core.symbols import math, words
from polyhedra.numbers import spell

if TYPE_CHECKING:
    from exact.polynomials.algebraic import Algebraic

Data: TypeAlias = Mapping[str, Part]
"""A claim, or its evidence."""

Step: TypeAlias = tuple[Inline, Sequence[Inline]]
"""A relation, and the terms of the sum that follows it."""

EQUALS = math("=")
BEYOND = {LOWER: math(r"\geq"), UPPER: math(r"\leq")}
"""How a prevision relates to its lower or upper bound."""

LEAST, LESS = {LOWER: "least", UPPER: "greatest"}, {LOWER: "less", UPPER: "more"}
STRICTLY = {LOWER: math(">"), UPPER: math("<")}
MINIMUM = {LOWER: math(r"\min"), UPPER: math(r"\max")}

LINE = 80
"""So many characters fill a line of a page, by `printed_width`."""

APART = Math(", ", r",\qquad ")

LONGEST_DENOMINATOR, MOST_PRODUCTS = 10**6, 9
"""Nobody calculates by hand with longer numbers, or longer sums."""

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


def sign_of(kind: str | Data) -> int:
    """The side of a kind of claim, such as "upper bracket", or of an assessment."""
    return LOWER if SIDES[LOWER] in kind else UPPER


def agrees(value: Algebraic | Fraction, claim: Data) -> bool:
    """Whether a number that a solution has found by itself is what the certificate claims. If it
    is not, the certificate's own argument must be printed."""
    low, high = claim["between"] if "between" in claim else [claim["value"]] * 2
    return not (value < low or value > high)


def is_reached(values: Sequence[Fraction | None], claim: Data) -> bool:
    """Whether the values at the vertices are all defined, and give the claimed bound."""
    defined = [x for x in values if x is not None]
    best = min if sign_of(claim["kind"]) == LOWER else max
    return 0 < len(defined) == len(values) and agrees(best(defined), claim)


def extended(symbol: str, subject: Inline, given: Inline | None) -> Inline:
    """An extended value, or by the symbol a bound on one."""
    inside = subject if given is None else math("@ <given> @", subject, given)
    return math(f"<{symbol}><extended>(@)", inside)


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
    opening, closing = ("(", ")") if bottom < 0 else ("", "")
    quotient = [Math("(", ""), top, Math(")/(", rf"\big/{opening}"), bottom, Math(")", closing)]
    return math("@ = @", quotient, top / bottom)


def power(base: Inline, exponent: int) -> Inline:
    """A base that needs no brackets, raised to a positive power."""
    return base if exponent == 1 else Formula([base, notation.raised(exponent)])


def in_line(first: Inline, steps: Sequence[Step]) -> Formula:
    """A chain of relations."""
    return Formula([first, *(math(" @ @", relation, terms) for relation, terms in steps)])


def chain(first: Inline, steps: Sequence[Step], ending: str) -> Block:
    """The same displayed, with its punctuation: on one line if it fits, and else aligned."""
    whole, stop = in_line(first, steps), Math(ending, "{:}" if ending == ":" else ending)
    if printed_width(whole) <= LINE:
        return Equation([whole, stop])
    room = max(LINE - printed_width(first), LINE // 2)
    lines: list[tuple[Inline, list[Inline]]] = []
    for relation, terms in steps:
        if lines and printed_width([lines[-1][1], terms]) + 3 <= room and len(terms) == 1:
            lines[-1][1].append(math(" @ @", relation, terms))
            continue
        lines.append((relation, []))
        for term in terms:
            if lines[-1][1] and printed_width([lines[-1][1], term]) > room:
                lines.append((Math("", r"\quad{}"), []))
            lines[-1][1].append(term)
    lines[-1][1].append(stop)
    return Aligned([("" if k else first, *line, "") for k, line in enumerate(lines)])


def stated(opening: Inline, first: Inline, steps: Sequence[Step]) -> list[Block]:
    """A sentence that ends in a chain, which is displayed unless it is short."""
    if printed_width(in_line(first, steps)) <= LINE // 3:
        return [say("@ $@$.", opening, in_line(first, steps))]
    return [say("@", opening), chain(first, steps, ".")]


def equations(formulas: Sequence[Inline], ending: str) -> Block:
    """Formulas side by side with their punctuation, on as many lines as they need."""
    shown = abridged(formulas, lambda formula: formula)
    widths = [printed_width(formula) + 6 for formula in shown]
    most = len(shown) if sum(widths) <= LINE + 6 else max((LINE + 6) // max(widths), 1)
    count = ceil(len(shown) / ceil(len(shown) / most))  # so that the lines are about as long
    lines = [shown[start : start + count] for start in range(0, len(shown), count)]
    ends = [*"," * (len(lines) - 1), ending]
    written = [[joined(line, APART), Math(end, end)] for line, end in zip(lines, ends)]
    if len(written) == 1:
        return Equation(written[0])
    return Aligned([("", "", line, "") for line in written])


def fraction(top: Inline, bottom: Inline) -> Formula:
    """One formula over another, at full size even within a line."""
    a, b = ("(", ")") if re.search("[ /]", plain(top)) else ("", "")
    c, d = ("(", ")") if re.search("[ /*]", plain(bottom)) else ("", "")
    opening, bar = Math(a, r"{\displaystyle\frac{"), Math(f"{b}/{c}", "}{")
    return Formula([opening, top, bar, bottom, Math(d, "}}")])


def weighted_sum(
    terms: Iterable[tuple[Fraction, Fraction]], constant: Fraction | int = 0
) -> Inline:
    """A sum of products, without its zeros; or just its value, if it is long."""
    terms = [(weight, x) for weight, x in terms if weight and x]
    if len(terms) > MOST_PRODUCTS:
        return constant + sum((weight * x for weight, x in terms), Fraction(0))
    products = [
        (1 if x > 0 else -1, weight if abs(x) == 1 else product(weight, abs(x)))
        for weight, x in terms
    ]
    return notation.combination([(constant, None), *products])


def worked(first: Inline, *others: Inline) -> list[Step]:
    """The steps of a calculation that begins with `first`, without any that repeats the last."""
    sides = pairwise([first, *others])
    return [(EQUALS, [after]) for before, after in sides if not same_text(before, after)]


def same_text(first: Inline, second: Inline) -> bool:
    """Whether a line would only repeat the one before it."""
    return plain(first) == plain(second)


def decimal(number: Fraction, rounding: Callable[[Fraction], int] = round, places: int = 4) -> Math:
    """A number to so many places."""
    scaled = rounding(number * 10**places)
    whole, part = divmod(abs(scaled), 10**places)
    text = f"{'-' if scaled < 0 else ''}{spell(whole)}.{part:0{places}}"
    return Math(text, text)


def are_short(numbers: Iterable[Fraction]) -> bool:
    """Whether a reader could work with them."""
    return all(x.denominator <= LONGEST_DENOMINATOR for x in numbers)
