"""Why a lower or upper prevision has its value: what forces it, and what attains it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import LOWER, Pair
from exact.core.display import Block, Inline, abridged_table
from exact.core.gambles import MassFunction
from exact.core.rendering import printed_width
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.models import NATURAL, REGULAR
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import MOST_ROWS, MOST_TERMS, Row, is_tabulated, values_table
from exact.textbook.solutions.prose import (
    LEAST,
    LESS,
    LINE,
    MINIMUM,
    STRICTLY,
    Data,
    in_words,
    say,
    sign_of,
)
from exact.textbook.solutions.settings import Goal, Setting


def bound(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The solution for a claim of the kind `lower` or `upper`."""
    goal = setting.goal(claim, sign_of(claim["kind"]), claim["value"])
    yield from setting.introduction()
    yield from setting.observation(claim)
    yield from proof(setting, goal, evidence)
    yield say("Hence $@ = @$.", goal.bound(), goal.value)


def proof(setting: Setting, goal: Goal, evidence: Data) -> Iterator[Block]:
    """Both halves of a bound."""
    if setting.points:
        yield from by_points(setting, goal)
    elif goal.condition is None:
        masses = evidence["mass"]
        yield from Forcing.simplest(setting, goal, evidence["stakes"], masses).blocks(",")
        satisfies = [", which satisfies ", setting.assessments()] if setting.items else ""
        yield say("with equality for @@.", setting.mass(masses), satisfies)
    elif goal.rule == REGULAR:
        if setting.page.is_new("regular", id(setting), goal.weights):
            yield say(
                "Regular extension applies Bayes’ rule to each @ with $@ > 0$.",
                setting.page.members(),
                _chance(goal),
            )
        yield from _by_bayes(setting, goal, evidence)
    elif evidence.get("layers") and setting.items:
        yield from _given_probability_zero(setting, goal, evidence)
    else:
        yield from treatment(setting, goal)
        yield from _by_bayes(setting, goal, evidence)


def by_points(setting: Setting, goal: Goal) -> Iterator[Block]:
    """A bound over a hull, or over a list."""
    values = [goal.under(point) for point in setting.hull]
    if goal.rule == NATURAL and None in values:
        point = setting.mass(setting.hull[values.index(None)])
        yield say(
            "The member @ has $@ = 0$, so natural extension is vacuous:", point, _chance(goal)
        )
        yield say("it gives the @ value of $@$ on $@$.", *_vacuous(goal))
        return
    if not setting.page.has_changed("table", id(setting), goal.weighted, goal.weights):
        yield say("The @ value is in the last table of $@$.", LEAST[goal.sign], goal.term())
        return
    yield say(
        "The @ value of $@$ is reached at a vertex@:",
        LEAST[goal.sign],
        goal.term(),
        setting.page.in_order(setting.space),
    )
    rows = ([notation.vector(point), goal.worked(point)] for point in setting.hull)
    yield abridged_table(["Vertex" if len(values) <= MOST_ROWS else "Member", goal.term()], rows)


def set_aside(pairs: Sequence[Pair], layers: Sequence[Vector]) -> Iterator[list[int]]:
    """For each mass function in turn, the remaining pairs to which it gives a positive gain."""
    left = list(range(len(pairs)))
    for layer in layers:
        gaining = [i for i in left if layer.dot(pairs[i].gamble) or layer.dot(pairs[i].margin)]
        left = [i for i in left if i not in set(gaining)]
        yield gaining


def statements(setting: Setting, positions: Sequence[int]) -> Inline:
    """Some assessments in words."""
    if len(positions) == len(setting.items) > 1:
        return setting.assessments()
    return in_words(setting.premise(i).statement for i in positions)


def _chance(goal: Goal, symbol: str = "prevision") -> Inline:
    return notation.applied(symbol, goal.condition or "")


def _vacuous(goal: Goal) -> tuple[Inline, Inline, Inline]:
    return LEAST[goal.sign], goal.quantity.payoff, goal.condition or ""


def treatment(setting: Setting, goal: Goal) -> Iterator[Block]:
    """Why Bayes' rule applies, the first time that the condition comes up."""
    if not setting.page.is_new("condition", id(setting), goal.weights):
        return
    forcing = (
        Forcing.best(setting, goal.weights, goal.given(), LOWER) if setting.is_listed else None
    )
    if forcing is None or not forcing.target:
        yield say("Here natural extension is Bayes’ rule, applied wherever $@ > 0$.", _chance(goal))
        return
    if forcing.is_plain() and printed_width(forcing.in_line()) < LINE * 3 // 4:
        reason = words("Every @ has $@ > 0$", setting.page.members(), forcing.in_line())
    else:
        least = _chance(goal, "lower_natural")
        reason = words("The condition has $@ = @ > 0$", least, forcing.target)
    yield say("@, so the generalised Bayes rule applies.", reason)


def _by_bayes(
    setting: Setting, goal: Goal, evidence: Data, usable: Sequence[int] | None = None
) -> Iterator[Block]:
    masses = evidence["mass"]
    which = setting.assessments() if usable is None else "what remains"
    yield say(
        "@ @has $@ = @$.",
        setting.mass(masses, article="The"),
        ["satisfies ", which, " and "] if setting.items else "",
        goal.term(),
        goal.worked(masses),
    )
    forcing = Forcing.simplest(setting, goal, evidence["stakes"], masses, usable)
    if not forcing.wager and not setting.heading():
        yield say("That is the @ value of $@$ on $@$.", *_vacuous(goal))
        return
    who = "" if usable is None else words("such $<prevision>$")
    yield from forcing.blocks(",", who)
    yield say("so none gives @.", LESS[goal.sign])


def _given_probability_zero(setting: Setting, goal: Goal, evidence: Data) -> Iterator[Block]:
    layers: Sequence[MassFunction] = evidence["layers"]
    usable = list(range(len(setting.items)))
    if setting.is_unconditional():
        if setting.page.has_changed("p_0", id(setting), goal.weights):
            yield say(
                "@ satisfies @, so $@ = 0$.",
                setting.mass(layers[0], 0, article="The"),
                setting.assessments(),
                _chance(goal, "lower_natural"),
            )
        yield from (_by_urns if setting.heading() else _only_the_vacuous_price)(setting, goal)
        return
    is_new = setting.page.has_changed("p_0", id(setting), goal.weights)
    for index, (layer, gaining) in enumerate(zip(layers, set_aside(setting.pairs, layers))):
        usable = [i for i in usable if i not in set(gaining)]
        if not is_new:
            continue
        which = "the rest" if index else setting.assessments()
        mass = setting.mass(layer, index, "The")
        yield say("@ satisfies @ and has $@ = 0$.", mass, which, _chance(goal))
        if index == 0:
            yield say(
                "Given $@$, natural extension ignores each assessment that expects a gain there at"
                " any better price (Walley, Pelessoni and Vicig).",
                goal.condition or "",
            )
        yield say("That sets aside @.", statements(setting, gaining))
    if usable:
        is_short = len(usable) <= MOST_TERMS or not is_new
        named = [": ", statements(setting, usable)] if is_short else ""
        yield say("Bayes’ rule applies to what remains@.", named)
        yield from _by_bayes(setting, goal, evidence, usable)
    elif setting.heading():
        yield from _by_urns(setting, goal)
    else:
        yield say(
            "No assessment remains, so the bound is the @ value of $@$ on $@$.", *_vacuous(goal)
        )


def _by_urns(setting: Setting, goal: Goal) -> Iterator[Block]:
    """Exchangeability keeps its force where the assessments lose theirs."""
    rows: list[Row] = [([setting.at_outcome(x)], values) for x, values in goal.parts()]
    is_shown = is_tabulated(rows)
    yield say(
        "Natural extension then keeps only exchangeability, and gives the @ ratio of $@$ to $@$"
        " over the urns that make the condition possible@",
        *(LEAST[goal.sign], rows[0][0][0], rows[1][0][0], ":" if is_shown else "."),
    )
    if is_shown:
        yield values_table([setting.heading()], rows)


def _only_the_vacuous_price(setting: Setting, goal: Goal) -> Iterator[Block]:
    beyond = STRICTLY[goal.sign]
    extreme = math(
        "@_{@} @", MINIMUM[goal.sign], goal.condition or "", [math(r"\,"), goal.quantity.payoff]
    )
    gain = goal.called_off(math(r"\mu")).prevision
    yield say(
        r"Natural extension accepts a price $\mu @ @$ only if $@ @ @$ for every @."
        r" Under $<mass>_0$ this expectation is $0$, so it accepts no such price.",
        *(beyond, extreme, gain, beyond, Fraction(0), setting.page.members()),
    )
