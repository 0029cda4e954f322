"""From a partition with a term on each cell to one formula that is proved on every cell.

A formula is guessed from sample points, and then verified by partitioning each cell again. Where
it is wrong, that gives a new sample, and a better guess. A cell on which the best guess cannot be
verified gets a branch of its own, whose condition spells out the cuts that lead to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from exact.core.errors import OutOfTime
from exact.parametric.algebra import Box, Polynomial, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.partitions import flattened, leaves, partition
from exact.parametric.cells.steps import Cut, Leaf, Step
from exact.parametric.formulas import (
    NON_NEGATIVE,
    POSITIVE,
    Branch,
    Condition,
    Expression,
    Formula,
    Missing,
    Quotient,
    Sign,
    all_of,
    any_of,
    tidied,
)
from exact.parametric.guessing import Inseparable, Samples
from exact.parametric.witnesses import Signs

MOST_GUESSES = 12
MANY_SAMPLES = 10
"""From each of the cells that have the most dimensions, which decide the first branch."""

Reading = Callable[[object], tuple[Polynomial, Polynomial] | None]
"""The numerator and the positive denominator of a task's result, or None if it has no value."""


class Verified(NamedTuple):
    """A formula, and for the cells that need them the further steps that compare it with theirs."""

    formula: Formula
    comparisons: Mapping[Cell, Sequence[Step]]


def simplified(box: Box, steps: Sequence[Step], read: Reading) -> Verified:
    """The shortest formula that is found for a partition's results."""
    decided = [leaf for leaf in leaves(steps) if leaf.result is not None]
    guesses = [Verified([], {})]
    with suppress(OutOfTime):
        for guess in _guesses(box, decided, read):
            guesses.append(guess)
    is_complete = len(guesses[-1].comparisons) == len(decided)
    candidates = guesses[-1:] if is_complete else guesses
    completed = (_completed(box, steps, read, guess) for guess in candidates)
    return min(completed, key=lambda x: sum(len([*y.condition.atoms()]) for y in x.formula))


def _guesses(box: Box, decided: Sequence[Leaf], read: Reading) -> Iterator[Verified]:
    """Ever better formulas, each with the comparisons for the cells on which it is right."""
    samples, terms = Samples(box), {}
    highest = max((leaf.cell.dimension for leaf in decided), default=0)
    for leaf in decided:
        value, cell = read(leaf.result), leaf.cell
        terms[cell] = value and Quotient.of(*value)
        many = MANY_SAMPLES if cell.dimension == highest else 1 + cell.dimension
        samples.add(cell, terms[cell], [cell.sample, *islice(cell.points(), 1, many)])
    for with_extrema in True, False:
        with suppress(Inseparable):
            for _ in range(MOST_GUESSES):
                formula = samples.guess(with_extrema)
                comparisons = compared(decided, formula, read)
                parts = ((cell, x) for cell, steps in comparisons.items() for x in leaves(steps))
                doubts = [(cell, leaf) for cell, leaf in parts if not leaf.result]
                for cell, _ in doubts:
                    comparisons.pop(cell, None)
                yield Verified(formula, comparisons)
                wrong = [(cell, leaf.cell) for cell, leaf in doubts if leaf.result is False]
                if not wrong:
                    return
                for cell, part in wrong:
                    owner = cell if part.dimension == cell.dimension else part
                    samples.add(owner, terms[cell], [part.sample])


def compared(decided: Sequence[Leaf], formula: Formula, read: Reading) -> dict[Cell, list[Step]]:
    """For each cell, a partition whose results say whether the formula is right."""
    return {
        leaf.cell: partition(leaf.cell.restarted(), partial(agrees, formula, read(leaf.result)))
        for leaf in decided
    }


def agrees(formula: Formula, value: tuple[Polynomial, Polynomial] | None, cell: Cell) -> bool:
    """The task: whether the formula gives this value."""
    signs = Signs()
    given: Expression | Missing = Missing.NO_VALUE
    for branch in formula:
        if branch.condition.holds_at(cell.sample):
            _add_reasons(branch.condition, cell, signs)
            given = branch.value
            break
        _add_reasons(branch.condition.negated(), cell, signs)
    if isinstance(given, Missing) or value is None:
        if (given is Missing.NO_VALUE) != (value is None):
            return False
    else:
        if given.at(cell.sample) != Quotient(*value).at(cell.sample):
            return False
        for term in given.terms():
            signs.positive.append(term.denominator * sign_at(term.denominator, cell.sample))
        for side in 1, -1:
            signs.non_negative += _margins(given, side, value, cell) or []
    signs.require(cell)
    return True


def _add_reasons(condition: Condition, cell: Cell, signs: Signs) -> None:
    """Add the signs that make a condition hold, as it does at the sample."""
    if isinstance(condition, Sign):
        sign = sign_at(condition.polynomial, cell.sample)
        if sign == 0:
            signs.zero.append(condition.polynomial)
        elif 0 in condition.signs:
            signs.non_negative.append(sign * condition.polynomial)
        else:
            signs.positive.append(sign * condition.polynomial)
    elif condition.is_all:
        for part in condition.parts:
            _add_reasons(part, cell, signs)
    else:
        holding = [part for part in condition.parts if part.holds_at(cell.sample)]
        _add_reasons(min(holding, key=partial(_doubt, cell)), cell, signs)


def _doubt(cell: Cell, condition: Condition) -> float:
    """How far a condition that holds at the sample is from being known on the whole cell."""
    signs = Signs()
    _add_reasons(condition, cell, signs)
    weak = sum(cell.doubt(x, strict=False) for x in signs.non_negative)
    return weak + sum(cell.doubt(x, strict=True) for x in signs.positive)


def _margins(
    expression: Expression, side: int, value: tuple[Polynomial, Polynomial], cell: Cell
) -> list[Polynomial] | None:
    """Polynomials that are not negative where the expression is at least the value (`side` 1) or
    at most; None if it is not so at the sample."""
    if isinstance(expression, Quotient):
        top, bottom = expression.numerator, expression.denominator
        margin = side * sign_at(bottom, cell.sample) * (top * value[1] - value[0] * bottom)
        return [margin] if sign_at(margin, cell.sample) >= 0 else None
    parts = [_margins(part, side, value, cell) for part in expression.parts]
    found = [margins for margins in parts if margins is not None]
    if expression.sign == side:  # one part is enough
        return min(found, key=lambda each: sum(cell.doubt(x, False) for x in each), default=None)
    return [x for margins in found for x in margins] if len(found) == len(parts) else None


def _completed(box: Box, steps: Sequence[Step], read: Reading, guess: Verified) -> Verified:
    """A guess after a branch for each value of the cells on which it was not verified."""

    def own_value(leaf: Leaf) -> Expression | Missing | None:
        if leaf.result is None:
            return Missing.UNDECIDED
        if leaf.cell in guess.comparisons:
            return None
        value = read(leaf.result)
        if value is None:
            return Missing.NO_VALUE if guess.formula else None
        return Quotient.scaled(*value)  # a factor of the denominator need have no known sign

    conditions: dict[str, tuple[Expression | Missing, list[Condition]]] = {}
    for value, path in _paths(steps, own_value):
        if value is not None:
            conditions.setdefault(str(value), (value, []))[1].append(tidied(box, all_of(path)))
    branches = [Branch(value, any_of(each)) for value, each in conditions.values()]
    return Verified([*branches, *guess.formula], guess.comparisons)


def _paths(
    steps: Sequence[Step], value_of: Callable[[Leaf], Expression | Missing | None]
) -> list[tuple[Expression | Missing | None, list[Sign]]]:
    """The value of each cell with the cuts that lead to it, but for cuts that change nothing."""
    *earlier, last = flattened(steps)
    found = [(value_of(last), list[Sign]())] if isinstance(last, Leaf) else []
    for cut in reversed([step for step in earlier if isinstance(step, Cut)]):
        others = _paths(cut.other, value_of)
        if not found or not others or found == others:
            found = found or others
        else:
            side = Sign(cut.side.polynomial, POSITIVE if cut.side.is_strict else NON_NEGATIVE)
            found = [(value, [side, *path]) for value, path in found]
            found += [(value, [side.negated(), *path]) for value, path in others]
    return found
