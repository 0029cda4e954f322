"""Why assessments do or do not avoid sure and partial loss."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, lcm

from exact.core import notation
from exact.core.assessments import LOWER, Bound
from exact.core.display import Block, Inline, abridged_table, plain
from exact.core.rendering import printed_width
from exact.core.symbols import math
from exact.core.vectors import Vector
from exact.previsions.inference import Inference
from exact.previsions.programs import Stakes, SureLoss
from exact.textbook.solutions.bounds import set_aside, statements
from exact.textbook.solutions.cases import by_cases, needs_cases
from exact.textbook.solutions.page import MOST_COLUMNS, Row, fits_across, is_tabulated, values_table
from exact.textbook.solutions.prose import LINE, Data, bracketed, equations, say
from exact.textbook.solutions.settings import Premise, Setting
from exact.textbook.solutions.simplest import Wager, as_wager, simplest, total_gain

LARGEST_STAKE = 100


def sure_loss(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The transactions that lose whatever happens."""

    def prove(inference: Inference) -> Stakes | None:
        return inference.member.stakes if isinstance(inference.member, SureLoss) else None

    wager = _whole(simplest(setting, as_wager(evidence["stakes"]), prove))
    yield from setting.introduction()
    yield from _accepted(setting, wager)
    total = total_gain(setting, wager)
    least = "" if total.min() == total.max() else "at least "
    case = "on average, whatever the urn holds" if setting.heading() else "whatever happens"
    subject = "The total" if len(wager) > 1 else "It"
    yield say(
        "@ loses @$@$ @, so the assessments incur sure loss.", subject, least, -total.max(), case
    )


def partial_loss(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The transactions that never gain."""

    def prove(inference: Inference) -> Stakes | None:
        return inference.reduction.stakes if inference.reduction.stakes.entries else None

    wager = _whole(simplest(setting, as_wager(evidence["stakes"]), prove))
    yield from setting.introduction()
    yield from _accepted(setting, wager)
    subject = "The total" if len(wager) > 1 else "It"
    if setting.heading():
        subject = f"On average over each urn, {subject.lower()}"
    if _are_plain(setting, list(wager)):
        yield say("@ never gains, yet a sum of desirable gambles is desirable.", subject)
    else:
        yield say("@ never gains, and it loses wherever a price is paid.", subject)
    yield say("So the assessments incur partial loss.")


def avoids_sure_loss(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A mass function that satisfies every assessment."""
    if not setting.items:
        yield say("The credal set has a member, so the model avoids sure loss.")
        return
    masses = evidence["mass"]
    yield from setting.introduction()
    satisfies = [setting.mass(masses, article="The"), " satisfies ", setting.assessments()]
    is_plain = not setting.heading() and all(x.gamble.support_size() == 1 for x in setting.items)
    if len(setting.items) <= MOST_COLUMNS and not (is_plain and setting.is_unconditional()):
        yield say("@, with", satisfies)
        yield equations(_values(setting, masses), ".")
        yield say("So the assessments avoid sure loss.")
    else:
        yield say("@, so sure loss is avoided.", satisfies)


def avoids_partial_loss(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """Mass functions that in turn keep every assessment out of a combination that never gains."""
    if not setting.items:
        yield say("The credal set has a member, so the model avoids partial loss.")
        return
    layers = evidence["consistency"]
    yield from setting.introduction()
    if len(layers) == 1:
        yield from _gains_expected(setting, layers[0])
        return
    yield say("Suppose that a positive combination of the accepted gambles never gains.")
    for index, (layer, gaining) in enumerate(zip(layers, set_aside(setting.pairs, layers)), 1):
        price = "" if _are_plain(setting, gaining) else ", at any better price"
        yield say(
            "Under @ none of @ expects a loss, and a gain is expected from @@, so the combination"
            " cannot use @.",
            *(setting.mass(layer, index), "the rest" if index > 1 else "them"),
            *(statements(setting, gaining), price, "these" if len(gaining) > 1 else "it"),
        )
    yield say("None is left, so the assessments avoid partial loss.")


def _gains_expected(setting: Setting, masses: Vector) -> Iterator[Block]:
    """One mass function under which every accepted gamble gains."""
    everything = list(range(len(setting.items)))
    mass, price = (
        setting.mass(masses),
        "" if _are_plain(setting, everything) else " at any better price",
    )
    if len(everything) <= MOST_COLUMNS:
        yield say("Under @,", mass)
        yield equations(_values(setting, masses), ",")
        yield say("so each accepted gamble has an expected gain@.", price)
    else:
        yield say("Under @, each accepted gamble has an expected gain@.", mass, price)
    yield say("Thus every positive combination gains somewhere, and there is no partial loss.")


def _are_plain(setting: Setting, positions: list[int]) -> bool:
    return all(setting.pairs[i].margin.is_zero() for i in positions)


def _values(setting: Setting, masses: Vector) -> list[Inline]:
    """What a mass function gives to each assessed gamble."""
    formulas: dict[str, Inline] = {}
    for position, pair in enumerate(setting.pairs):
        premise, item, chance = (
            setting.premise(position),
            setting.items[position],
            masses.dot(pair.margin),
        )
        term, value = (
            premise.quantity.prevision,
            premise.price + premise.sign * masses.dot(pair.gamble),
        )
        if isinstance(item, Bound) and item.given is not None:
            given = setting.condition(item.given)
            term, value = notation.prevision(given), Fraction(0)
            if chance:
                term = notation.prevision(setting.page.named(setting.shown(item.gamble)), given)
                value = item.price + item.sign * masses.dot(pair.gamble) / chance
        formulas[plain(term)] = math("@ = @", term, value)
    return list(formulas.values())


def _whole(wager: Wager) -> Wager:
    """The same proportions in whole numbers if those are small, and else as shares of the most."""
    scale = lcm(*(stake.denominator for stake in wager.values()))
    unit = gcd(*(int(stake * scale) for stake in wager.values()))
    largest = max(wager.values())
    factor = Fraction(scale, unit) if largest * scale <= LARGEST_STAKE * unit else 1 / largest
    return {i: stake * factor for i, stake in wager.items()}


def _accepted(setting: Setting, wager: Wager) -> Iterator[Block]:
    """The table of a Dutch book."""
    limit = "" if _are_plain(setting, list(wager)) else ", at any price better than the one shown"
    yield say(
        "We accept @@.",
        "each of these transactions" if len(wager) > 1 else "this transaction",
        limit,
    )
    premises = {i: setting.premise(i) for i in wager}
    cells = [[x.transaction, wager[i], _gain(x, wager[i])] for i, x in premises.items()]
    header: list[Inline] = ["Transaction", "Stake", "Gain"]
    total = total_gain(setting, wager)
    rows: list[Row] = [(x, setting.pairs[i].gamble * wager[i]) for i, x in zip(wager, cells)]
    totals: list[Row] = [(["Total", "", ""], total)] if len(rows) > 1 else []
    if not needs_cases(setting) and fits_across(setting.space):
        if setting.heading():
            yield say("The last columns give the mean gain for each value of $m$.")
        # A gain that is long, or that only repeats its transaction, is left out.
        is_told = any(premises[i].price or stake != 1 for i, stake in wager.items())
        width = 3 if is_told and all(printed_width(own[2]) < LINE // 3 for own in cells) else 2
        shown: list[Row] = [(own[:width], values) for own, values in [*rows, *totals]]
        yield values_table(header[:width], shown, len(totals))
        return
    yield abridged_table(header, cells)
    if needs_cases(setting):
        if cases := by_cases(setting, wager, [("Total gain", total)]):
            yield say("Only these cases can occur:")
            yield values_table(["Case"], cases, totals=1)
            return
    elif is_tabulated(rows):
        yield values_table([setting.heading()], [(["Total gain"], total)])
        return
    yield say("Their gains were added up for @.", setting.everywhere())


def _gain(premise: Premise, stake: Fraction) -> Inline:
    payoff, is_sum = premise.quantity.payoff, premise.quantity.is_sum
    if premise.sign == LOWER:
        net = notation.combination([(1, payoff), (-premise.price, None)])
    else:
        net = notation.combination(
            [(premise.price, None), (-1, bracketed(payoff) if is_sum else payoff)]
        )
    is_bare = premise.sign == LOWER and not premise.price and not is_sum
    return notation.combination([(stake, net if is_bare or stake == 1 else bracketed(net))])
