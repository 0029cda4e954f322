"""Why a gamble is or is not desirable, and the bounds of a lexicographic order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import LOWER, Bound
from exact.core.display import Block, Inline, Table
from exact.core.gambles import Gamble
from exact.core.symbols import words
from exact.core.vectors import Vector
from exact.previsions.desirability import is_positive
from exact.previsions.inference import Inference
from exact.previsions.programs import Stakes, SureLoss
from exact.previsions.reduction import opposite, per_unit, reduce_against
from exact.textbook.solutions.bounds import bound, set_aside
from exact.textbook.solutions.page import Row, is_tabulated, values_table
from exact.textbook.solutions.prose import (
    Data,
    bracketed,
    divided,
    in_line,
    in_words,
    say,
    sign_of,
    worked,
)
from exact.textbook.solutions.settings import Setting
from exact.textbook.solutions.simplest import as_wager, simplest, total_gain

CRITERIA = {
    "almost": "its lower prevision is at least $0$",
    "strictly": "its lower prevision is positive, or it can gain and cannot lose",
    "regularly": "its lower prevision is at least $0$ and its upper prevision positive, or it can"
    " gain and cannot lose",
}


def desirability(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The solution for a claim of the kind `desirable` or `not desirable`."""
    gamble: Gamble = claim["gamble"]
    goal = setting.goal(claim, LOWER, gamble.min())
    name, verdict = goal.quantity.payoff, claim["kind"]
    given = "" if goal.condition is None else words(" given $@$", goal.condition)
    if "sense" in claim:
        verdict = verdict.replace("desirable", f"{claim['sense']} desirable")
        yield say(f"A gamble is {claim['sense']} desirable when {CRITERIA[claim['sense']]}.")
        is_plain = (
            claim["kind"] == "desirable" and claim["sense"] != "almost" and is_positive(gamble)
        )
        if is_plain:
            yield say("The second holds here.")
        for side, part in () if is_plain else evidence.items():
            asked = {**claim, "kind": side, "value": part["value"]}
            if setting.page.is_new("bound", id(setting), side, gamble, claim.get("given")):
                solve = lexicographic_bound if "lexicographic" in claim else bound
                yield from solve(setting, asked, part)
            else:
                known = setting.goal(asked, sign_of(side), part["value"])
                yield say("As above, $@ = @$.", known.bound(), known.value)
            if side == "lower" and part["value"]:  # the upper prevision matters only at 0
                break
        yield say("So $@$ is @@.", name, verdict, given)
        return
    payoff = name
    if goal.condition is not None and not is_positive(gamble):
        gamble, payoff = goal.weighted, goal.called_off(Fraction(0)).payoff
        yield say("Given $@$, what counts is the gamble $@$.", goal.condition, payoff)
    if is_positive(gamble):
        yield say("The gamble $@$ can gain and cannot lose.", payoff)
    elif "lexicographic" in claim:
        yield from _by_order(claim["lexicographic"], gamble, payoff)
    elif "stakes" in evidence:
        yield from _dominates(setting, gamble, payoff, evidence["stakes"])
    elif "layers" in evidence and not gamble.is_zero():
        yield from _separated(setting, gamble, payoff, evidence["layers"])
    else:
        yield say("The gamble $@$ never gains.", payoff)
    yield say("So $@$ is @@.", name, verdict, given)


def lexicographic_bound(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A bound of a maximal set: the first vector of the order that meets the condition decides."""
    goal = setting.goal(claim, sign_of(claim["kind"]), claim["value"])
    first = next(x for x in claim["lexicographic"] if x.dot(goal.weights))
    meets = "" if goal.condition is None else [" that gives weight to ", goal.condition]
    value = divided(first.dot(goal.weighted), first.dot(goal.weights))
    yield say(
        "In a lexicographic order, prices are set by the first vector@. That is $@$@, so $@ = @$.",
        *(meets, notation.vector(first), setting.page.order(setting.space), goal.bound(), value),
    )


def _by_order(order: Sequence[Vector], gamble: Gamble, payoff: Inline) -> Iterator[Block]:
    values = [vector.dot(gamble) for vector in order]
    decisive = next((k for k, value in enumerate(values) if value), len(values) - 1)
    yield say("The first vector of the order under which $@$ is not worth $0$ decides:", payoff)
    rows: list[list[Inline]] = [
        [notation.vector(x), value] for x, value in zip(order[: decisive + 1], values)
    ]
    yield Table(["Vector", ["Value of ", payoff]], rows)


def _dominates(setting: Setting, gamble: Gamble, payoff: Inline, stakes: Stakes) -> Iterator[Block]:
    def prove(inference: Inference) -> Stakes | None:
        found = reduce_against(inference.pairs, gamble).stakes
        return per_unit(found) if len(inference.pairs) in found.entries else None

    wager = simplest(setting, as_wager(per_unit(stakes)), prove, target=gamble)
    terms = []
    for position, stake in wager.items():
        premise = setting.premise(position)
        gain = notation.combination([(1, premise.quantity.payoff), (-premise.price, None)])
        is_sum = premise.quantity.is_sum or premise.price
        terms.append((stake * premise.sign, bracketed(gain) if is_sum else gain))
    accepted, total = notation.combination(terms), total_gain(setting, wager)
    rows: list[Row] = [([payoff], gamble), ([accepted], total)]
    if total == gamble and list(wager.values()) == [1]:
        yield say("The gamble $@$ is itself accepted.", payoff)
        return
    if total == gamble:
        equality = in_line(payoff, worked(payoff, accepted))
        yield say("The gamble $@$ is a positive combination of accepted gambles.", equality)
        return
    yield say(
        "The gamble $@$ pays at least as much as a positive combination of accepted gambles:",
        payoff,
    )
    if is_tabulated(rows):
        yield values_table([""], rows)
    else:
        yield say("that is $@$, as was checked for @.", accepted, setting.everywhere())
    if not all(setting.pairs[i].margin.is_zero() for i in wager):
        yield say("It pays more wherever a price is paid, which leaves room for a better price.")


def _separated(
    setting: Setting, gamble: Gamble, payoff: Inline, layers: Sequence[Vector]
) -> Iterator[Block]:
    found = setting.inference.program.extend(gamble)
    if not isinstance(found, SureLoss) and found.value < 0:
        yield say(
            "Under @ no accepted gamble has a negative expectation, and so no desirable gamble has."
            " But $<prevision>(@) = @ < 0$.",
            *(setting.mass(found.mass), payoff, found.value),
        )
        return
    yield say(
        "Suppose that $@$ pays at least as much as a combination of accepted gambles.", payoff
    )
    pairs = [*setting.pairs, opposite(gamble)]
    for index, (layer, gaining) in enumerate(zip(layers, set_aside(pairs, layers)), start=1):
        mass, value = setting.mass(layer, index), layer.dot(gamble)
        if value:
            yield say(
                "Under @ no remaining gamble has a negative expectation, yet"
                " $<prevision>_{@}(@) = @ < 0$.",
                *(mass, index, payoff, value),
            )
            return
        unused = (setting.premise(i).statement for i in gaining)
        price = (
            " at any better price"
            if any(isinstance(setting.items[i], Bound) for i in gaining)
            else ""
        )
        yield say(
            "Under @ none has a negative expectation and $<prevision>_{@}(@) = 0$, so the"
            " combination has no stake on @, which is expected to gain@.",
            *(mass, index, payoff, in_words(unused, " or "), price),
        )
