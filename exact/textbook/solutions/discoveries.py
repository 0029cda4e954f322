"""Extended probabilities: the signs behind a bound, Dutch books, and the steps of a discovery."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import LOWER, SIDES
from exact.core.display import Block, Inline, Items, abridged, abridged_table
from exact.core.gambles import Event, Gamble
from exact.core.set_functions import mask_of
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.extended.discovering import Discovering
from exact.extended.trajectories import Trajectory
from exact.models import NATURAL
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import Page, Row, fits_across, values_table
from exact.textbook.solutions.prose import (
    BEYOND,
    Data,
    extended,
    in_words,
    same_text,
    say,
    sign_of,
)
from exact.textbook.solutions.settings import Goal, Quantity, Setting

READINGS = {
    "actual": "the actual events",
    "bettable": "the events that meet no event of negative price",
    "printed": "the events that meet no event of negative price, with their complements",
    "all": "all events",
}
"""The events that are open to bets."""


def extended_bound(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A bound on an extended value, which is an ordinary bound on the signed gamble."""
    sign, signs = sign_of(claim["kind"]), 2 * claim["actual"] - 1
    asked = setting.goal(claim, sign, claim["value"])
    term = extended("prevision", asked.argument, asked.condition)
    yield from _signs(setting.page, claim["actual"])
    goal = asked._replace(weighted=asked.weighted * signs)
    if asked.condition is not None:
        goal = goal._replace(weights=asked.weights * signs)
        if "priors" in claim:
            yield say("The value $@$ is a ratio of two such sums.", term)
    is_precise = len(claim.get("priors", ())) == 1
    if is_precise and not setting.page.is_new("value", id(setting), goal.weighted, goal.weights):
        return
    if "priors" in claim or (setting.points and asked.condition is None):
        yield from _over_list(setting, goal, term, claim)
    elif asked.condition is not None:
        yield from _ratio(setting, goal, term, claim, evidence)
    else:
        signed = setting.quantity(goal.weighted.named(""))
        goal, masses = goal._replace(quantity=Quantity(signed.payoff, term)), evidence["mass"]
        forcing = Forcing.simplest(setting, goal, evidence["stakes"], masses)
        is_signed = same_text(forcing.steps()[0][1], signed.prevision)
        if not is_signed:
            yield say("With these signs, $@ = @$.", term, signed.prevision)
        yield from forcing.blocks(",")
        yield say("with equality for the prior @.", setting.mass(masses))
    value = claim["value"]
    if value == "unbounded":
        value = math(r"-\infty" if sign == LOWER else r"\infty")
    if not is_precise or claim["value"] != goal.under(setting.points[0]):
        yield say("Hence $@ = @$.", extended(SIDES[sign], asked.argument, asked.condition), value)


def avoids_sure_loss(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A prior is at least every lower value."""
    yield say(
        "No event has an extended value above its probability under the prior @. So that prior"
        " dominates the lower values, and they avoid sure loss.",
        setting.mass(setting.member(evidence["mass"])),
    )


def dutch_book(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The bets that lose whatever happens."""
    space, bets = claim["outcomes"], evidence["bets"]
    rows: list[Row] = []
    gains: list[Gamble] = []
    for bet in bets:
        event, stake, price = bet["event"], bet["stake"], _price(claim, bet["event"])
        verb = "buy" if stake > 0 else "sell"
        transaction = words("@ $@$ for $@$", verb, notation.indicator(event), price)
        gains.append((event - price) * stake)
        rows.append(([transaction, abs(stake)], gains[-1]))
    total: Gamble = sum(gains[1:], gains[0])
    yield say("Bets are open on @, each at its extended value. Take these:", _open(claim))
    if fits_across(space):
        totals: list[Row] = [(["Total", ""], total)] if len(rows) > 1 else []
        yield values_table(["Transaction", "Stake"], [*rows, *totals], len(totals))
    else:
        yield abridged_table(["Transaction", "Stake"], (cells for cells, _ in rows))
    least = "" if total.min() == total.max() else "at least "
    yield say("That loses @$@$ whatever happens, so it is a Dutch book.", least, -total.max())


def no_dutch_book(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """A mass function under which no open bet expects a loss."""
    masses = evidence["mass"]
    yield say(
        "Bets are open on @. Under $<mass> = @$@ the probability of each is @ its price. So no"
        " combination of bets has an expected loss, and there is no Dutch book.",
        *(_open(claim), notation.vector(masses), page.order(masses.space)),
        "exactly" if "prior" in claim else "at least",
    )


def axioms(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The events that break an axiom, or else what was checked."""
    if not evidence:
        yield say(
            "The definition was checked for each of the $@$ pairs of an event and a part of it, so"
            " the set function is @.",
            *(3 ** claim["outcomes"].size, claim["property"]),
        )
        return
    part, whole = evidence["part"], evidence["whole"]
    events = [part, whole & ~part, whole]
    rows: list[list[Inline]] = [
        [notation.event(x), _price(claim, x)] for x in dict.fromkeys(events)
    ]
    yield say("Split $@$ into $@$ and the rest:", notation.event(whole), notation.event(part))
    yield abridged_table(["Event", "Value"], rows)
    first, second, both = (_price(claim, x) for x in events)
    if claim["property"] == "an extended capacity":
        yield say(
            r"An extended capacity is $0$ at $\emptyset$ and lies in $[-1, 1]$, and a part is no"
            " further from $0$ than the whole if the values have one sign. These values break that."
        )
    else:
        total = notation.combination([(first, None), (second, None)])
        yield say("Here $@ @ @$.", total, math(">" if first + second > both else "<"), both)
    yield say("So the set function is not @.", claim["property"])


def discovery(page: Page, trajectory: Trajectory[Discovering]) -> Iterator[Block]:
    """Each step, and then the table of the trajectory."""
    yield from _signs(page, trajectory.start.actual)
    yield say("An observation makes an outcome actual, which raises the total by twice its mass.")
    yield Items(abridged(range(1, len(trajectory)), lambda time: _step(trajectory, time)))
    yield from trajectory.describe()


def _signs(page: Page, actual: Event) -> Iterator[Block]:
    if page.is_new("signs"):
        yield say("An actual outcome carries its prior mass, and a latent one minus that mass.")
    if page.has_changed("actual", actual):
        yield say("Let the actual part be $<space>^+ = @$.", notation.outcomes(actual))


def _over_list(setting: Setting, goal: Goal, term: Inline, claim: Data) -> Iterator[Block]:
    top, bottom = goal.weighted, goal.weights

    def worked(prior: Vector) -> Inline:
        if "given" in claim:
            return goal.worked(prior)
        terms = [x * top[outcome] for outcome, x in prior.nonzero_items() if top[outcome]]
        total = notation.combination((x, None) for x in terms)
        return total if len(terms) < 2 else math("@ = @", total, prior.dot(top))

    points = setting.points
    is_vacuous = claim.get("rule") == NATURAL and not all(x.dot(bottom) for x in points)
    if len(points) == 1 and not is_vacuous:
        yield say(
            "For the prior @ we get $@ = @$.", setting.mass(points[0]), term, worked(points[0])
        )
        return
    yield say("The priors@ give these values:", setting.page.in_order(setting.space))
    yield abridged_table(["Prior", term], ([notation.vector(x), worked(x)] for x in points))
    if is_vacuous:
        yield say("As one is undefined, natural extension takes the bound over all priors.")


def _ratio(
    setting: Setting, goal: Goal, term: Inline, claim: Data, evidence: Data
) -> Iterator[Block]:
    """N/D passes v exactly where N - vD has the sign of D, so each sign of D is a linear bound."""
    top, bottom = goal.weighted, goal.weights
    sums = [setting.quantity(x.named("")).prevision for x in (top, bottom)]
    n, d = map(setting.page.unused, "ND")
    quotient = math("@/@", n, d)
    yield say("Write $@ = @$, with $@ = @$ and $@ = @$.", term, quotient, n, sums[0], d, sums[1])
    if "null" in evidence:
        yield say("As $@$ can be $0$, natural extension takes the bound over all priors.", d)
        setting = Setting(setting.page, {"outcomes": setting.space})
    masses = setting.member(evidence["mass"])
    if claim["value"] == "unbounded":
        beyond = setting.member(evidence["beyond"])
        yield say(
            "From @ to $@$, the pair $@$ moves from $@$ to $@$. So $@$ tends to $0$ on the"
            " way, and the ratio passes every bound.",
            *(setting.mass(masses), notation.vector(beyond), notation.listed([n, d])),
            *(notation.listed([x.dot(top), x.dot(bottom)]) for x in (masses, beyond)),
            d,
        )
        return
    sign, value = sign_of(claim["kind"]), claim["value"]
    difference = notation.combination([(1, n), (-value, d)])
    sides = [side for side, own in zip((1, -1), evidence["sides"]) if "stakes" in own]
    if len(sides) == 2:
        yield say("Here $@$ takes both signs, but $@ = 0$ for every prior.", d, difference)
    else:
        if setting.page.has_changed("divisor", id(setting), bottom):
            yield from _signed(setting, bottom, d, sides[0])
        yield from _signed(setting, top - bottom * value, difference, sign * sides[0])
        yield say(r"So $@ @ @$ wherever $@ \neq 0$.", quotient, BEYOND[sign], value, d)
    yield say("The prior @ gives $@ = @$.", setting.mass(masses), quotient, goal.worked(masses))


def _signed(setting: Setting, gamble: Gamble, name: Inline, sign: int) -> Iterator[Block]:
    """Why the expectation of a gamble has a sign under every prior."""
    if setting.points:
        values = in_words(point.dot(gamble) for point in setting.hull)
        yield say("At the vertices $@$ is @, so $@ @ 0$.", name, values, name, BEYOND[sign])
        return
    quantity = Quantity(setting.quantity(gamble.named("")).payoff, name)
    if forcing := Forcing.best(setting, gamble, quantity, sign):
        yield from forcing.blocks(".", "prior")


def _price(claim: Data, event: Event) -> Fraction:
    if "prior" in claim:
        return Fraction(claim["prior"].dot(event * (2 * claim["actual"] - 1)))
    return Fraction(claim["values"][mask_of(event)])


def _open(claim: Data) -> Inline:
    events = claim["events"]
    return READINGS[events] if isinstance(events, str) else "the listed events"


def _step(trajectory: Trajectory[Discovering], time: int) -> Inline:
    before, after = trajectory[time - 1], trajectory[time]
    found = after.actual & before.latent
    if found.is_empty():
        return ["Time ", time, ": what is observed is already actual, so nothing changes."]
    everything = found.space.everything()
    return words(
        "Time @: the value of $@$ goes from $@$ to $@$, and the total from $@$ to $@$.",
        *(time, notation.outcomes(found), _value(before, found), _value(after, found)),
        *(_value(before, everything), _value(after, everything)),
    )


def _value(state: Discovering, event: Event) -> Inline:
    low, high = state.interval(event)
    return low if low == high else math("[@, @]", low, high)
