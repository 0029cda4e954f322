"""Comparisons on a large space, by the few cases that the assessed gambles tell apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Inline
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.textbook.solutions.page import Row, fits_across, is_tabulated
from exact.textbook.solutions.settings import Setting


def needs_cases(setting: Setting) -> bool:
    """Whether the outcomes are too many, or too long to write, to head the columns of a table."""
    if setting.heading():
        return False
    return not fits_across(setting.space) or notation.is_propositional(setting.space)


def by_cases(
    setting: Setting,
    positions: Iterable[int],
    compared: Sequence[tuple[Inline, Gamble]],
    sign: int = LOWER,
) -> list[Row]:
    """A row for each gamble that these assessments mention, and then one for each of `compared`,
    with its least value in each case (or by the sign, greatest). There is none if they are many."""
    assessed = list(dict.fromkeys(x for i in positions for x in setting.premise(i).gambles))
    gambles = setting.listed([*assessed, *(gamble for _, gamble in compared)])
    extreme, count = min if sign == LOWER else max, len(assessed)
    cases: dict[tuple[Fraction, ...], tuple[Fraction, ...]] = {}
    for values in set(zip(*gambles)):
        case, own = values[:count], values[count:]
        cases[case] = tuple(map(extreme, own, cases.get(case, own)))
    if not cases:
        return []
    space = Space(range(1, len(cases) + 1))
    columns = [(*case, *cases[case]) for case in sorted(cases, reverse=True)]
    names = [*map(notation.gamble, assessed), *(name for name, _ in compared)]
    rows: list[Row] = [([name], space.gamble(row)) for name, row in zip(names, zip(*columns))]
    return rows if is_tabulated(rows) else []
