"""The phrases in which questions state things, and the paragraph that explains their notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set

from exact.core import notation
from exact.core.assessments import Assessment, Bound
from exact.core.display import Block, Formula, Inline, Math, Paragraph, Table, joined, listed, plain
from exact.core.gambles import Event, Gamble
from exact.core.rendering import leaves
from exact.core.symbols import math, words
from exact.textbook import wording
from exact.textbook.solutions.prose import equations, say

WIDEST_TABLE = 98  # in characters
NATURAL = "lower_natural", "upper_natural"
MEANINGS = {
    ("mass",): "A mass function $<mass>$ lists its values in the order of $<space>$, and"
    " $<prevision>$ is its expectation.",
    ("indicator",): "An event $A$ has the indicator $<indicator>_A$.",
    ("lower", "upper"): r"An assessment $<lower>(f) = a$ requires the expectation $<prevision>(f)$"
    r" to be at least $a$, and $<upper>(f) = b$ requires it to be at most $b$.",
    ("credal_set", *NATURAL): "The credal set $<credal_set>$ consists of every expectation"
    " $<prevision>$ that satisfies the assessments.",
    NATURAL: "The natural extensions $<lower_natural>(f)$ and $<upper_natural>(f)$ are the least"
    " and the greatest $<prevision>(f)$ over $<credal_set>$.",
}
"""Each sentence, after the symbols that call for it."""


def symbols_in(blocks: Sequence[Block]) -> list[str]:
    """The name of a symbol, for each time that the blocks use it."""
    latex = " ".join(part.latex for part in leaves(blocks) if isinstance(part, Math))
    return re.findall(r"<(\w+)>", latex)


def glossary(symbols: Set[str], known: Set[str] = frozenset()) -> list[Block]:
    """A paragraph on the symbols, without what was said of the known ones; or else nothing."""
    sentences = [
        words(sentence)
        for names, sentence in MEANINGS.items()
        if not symbols.isdisjoint(names) and known.isdisjoint(names)
    ]
    return [Paragraph(joined(["Notation.", *sentences], " "))] if sentences else []


def defined(event: Event) -> Formula:
    """A named event, with its outcomes."""
    return math("@ = @", notation.event(event), notation.outcomes(event))


def extension(side: str, gamble: Gamble, given: Event | None = None) -> Formula:
    """The "lower" or "upper" prevision by natural extension."""
    return notation.prevision(gamble, given, f"{side}_natural")


def bound(side: Bound) -> Inline:
    """A bound as a lower or upper prevision, unless it compares two probabilities."""
    is_comparison = not side.gamble.name and side.gamble.min() < 0
    return wording.constraint(side.assessment()) if is_comparison else side.printed()


def displayed(assessments: Iterable[Assessment]) -> Block:
    """Assessments, as the end of a sentence."""
    formulas: list[Inline] = []
    for assessment in assessments:
        if assessment.lower == assessment.upper:
            formulas.append(wording.constraint(assessment))
        else:
            formulas += map(bound, assessment.bounds())
    return equations(formulas, ".")


def pays(gamble: Gamble, when: str = "") -> Block:
    """A sentence that defines a named gamble."""
    return say("The gamble @@ pays @ respectively.", notation.gamble(gamble), when, listed(gamble))


def payoffs(*gambles: Gamble) -> Table:
    """Named gambles, a row each."""
    rows = [[notation.gamble(gamble), *gamble] for gamble in gambles]
    return table(["", *wording.labels(gambles[0].space)], *rows)


def table(*rows: Sequence[Inline]) -> Table:
    """A header and its rows; turned on its side if the header would not fit a page."""
    is_wide = sum(len(plain(cell)) + 3 for cell in rows[0]) > WIDEST_TABLE
    header, *others = zip(*rows) if is_wide else rows
    return Table(header, others)
