"""Why assessments are coherent, or how they must be corrected."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain

from exact.core import notation
from exact.core.assessments import LOWER, Bound, query_data, tightest
from exact.core.display import Block, Inline, abridged_table, joined
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.previsions.programs import SureLoss
from exact.textbook.solutions.bounds import statements, treatment
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import MOST_ROWS, MOST_TERMS
from exact.textbook.solutions.prose import BEYOND, STRICTLY, Data, in_words, number_of, say
from exact.textbook.solutions.settings import Goal, Setting

ONLY_THE_TIGHTEST = say("Of several bounds on one gamble and condition, only the tightest counts.")


def coherent(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """Members of the credal set that attain the bounds."""
    if not setting.items:
        yield say("The lower envelope of a set of mass functions is always coherent.")
        return
    yield from setting.introduction()
    parts = dict(zip(_counted(setting), evidence["attained"]))
    if len(parts) < len(setting.items):
        yield ONLY_THE_TIGHTEST
    direct = {i: part["mass"] for i, part in parts.items() if not part.get("layers")}
    goals = {i: _goal(setting, i) for i in direct}
    cover = _cover(list(direct.values()), goals)
    if cover:
        yield from _attained(setting, cover, is_every=len(direct) == len(setting.items))
    for index, i in enumerate((i for i in parts if i not in direct), start=len(cover) + 1):
        yield say(
            "The condition of @ has probability $0$ under @, but @ attains the bound and"
            " satisfies the assessments that still count given that condition.",
            setting.premise(i).statement,
            in_words(map(notation.vector, parts[i]["layers"])),
            setting.mass(parts[i]["mass"], index),
        )
    yield say("So no bound can be tightened, and the assessments are coherent.")


def incoherent(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A member, the chain that tightens each loose bound, and members that attain the rest."""
    yield from setting.introduction()
    counted = _counted(setting)
    if len(counted) < len(setting.items):
        yield ONLY_THE_TIGHTEST
    loose = {counted[part["bound"]]: part for part in evidence["tightened"]}
    goals = {i: _goal(setting, i, loose[i]["value"] if i in loose else None) for i in counted}
    cover = _cover(_attaining(setting, goals.values()), goals) if len(goals) <= MOST_ROWS else []
    if sum(len(attained) for _, attained in cover) < len(goals):
        cover = []  # no member attains a bound whose condition has probability zero
    member = cover[0][0] if cover else evidence["consistency"][0]
    index = 1 if len(cover) > 1 else None
    yield say(
        "@ satisfies @, so sure loss is avoided.",
        *(setting.mass(member, index, article="The"), setting.assessments()),
    )
    for i, part in loose.items():
        ending = "," if len(cover) == 1 and i == list(loose)[-1] else "."
        yield from _tightened(setting, goals[i], _bound(setting, i), part, ending)
    if len(cover) == 1:
        others = len(goals) - len(loose)
        rest = [", as well as the other ", "bound" if others == 1 else number_of(others, "bound")]
        values = in_words(goals[i].value for i in loose)
        yield say("and $<mass>$ attains @@.", values, rest if others else "")
    elif cover:
        yield from _attained(setting, cover, {i: goals[i].value for i in loose})
    changes = in_words(_correction(setting, i, goals[i]) for i in loose)
    if cover:
        yield say("So the assessments are incoherent, and @ makes them coherent.", changes)
    else:
        yield say("So the assessments are incoherent: they justify @.", changes)


def _bound(setting: Setting, position: int) -> Bound:
    item = setting.items[position]
    if not isinstance(item, Bound):
        raise TypeError("coherence is about bounds")
    return item


def _counted(setting: Setting) -> list[int]:
    """The position of the tightest bound on each subject, in order of first mention."""
    bounds = [_bound(setting, i) for i in range(len(setting.items))]
    positions = {id(bound): i for i, bound in enumerate(bounds)}
    return [positions[id(bound)] for bound in tightest(bounds).values()]


def _goal(setting: Setting, position: int, value: Fraction | None = None) -> Goal:
    bound = _bound(setting, position)
    asked = query_data(bound.gamble, bound.given)
    return setting.goal(asked, bound.sign, bound.price if value is None else value, MOST_TERMS)


def _attaining(setting: Setting, goals: Collection[Goal]) -> list[Vector]:
    """A member for each bound, after one that comes closest to attaining them all at once."""
    gains = [goal.gain() for goal in goals]
    found = map(setting.inference.program.extend, dict.fromkeys([sum(gains[1:], gains[0]), *gains]))
    conditional = (
        setting.inference.condition(goal.weights, regular=True).extend(goal.weighted * goal.sign)
        for goal in goals
        if goal.condition is not None
    )
    return [x.mass for x in chain(found, conditional) if x and not isinstance(x, SureLoss)]


def _cover(members: Sequence[Vector], goals: Mapping[int, Goal]) -> list[tuple[Vector, list[int]]]:
    """Few of the members, chosen greedily, each with the bounds that it is the first to attain."""
    if len(goals) > MOST_ROWS:
        return [(member, [i]) for member, i in zip(members, goals)]
    attains = {p: [i for i, goal in goals.items() if goal.under(p) == goal.value] for p in members}
    cover = []
    while any(attains.values()):
        best = max(attains, key=lambda p: len(attains[p]))
        cover.append((best, attains[best]))
        attains = {p: [i for i in own if i not in cover[-1][1]] for p, own in attains.items()}
    return cover


def _attained(
    setting: Setting,
    cover: Sequence[tuple[Vector, list[int]]],
    corrected: Mapping[int, Fraction] | None = None,
    is_every: bool = False,
) -> Iterator[Block]:
    def stated(position: int) -> Inline:
        if not corrected or position not in corrected:
            return setting.premise(position).statement
        return math("@ = @", _goal(setting, position).assessed(), corrected[position])

    if len(cover) == 1:
        ((member, attained),) = cover
        bounds = "every bound" if is_every else in_words(map(stated, attained))
        mass = setting.mass(member, article="The")
        yield say("@ satisfies @ and attains @.", mass, setting.assessments(), bounds)
        return
    order = setting.page.in_order(cover[0][0].space)
    yield say(
        "Each of these @s@ satisfies @, and attains the bounds beside it:",
        setting.mass_name,
        order,
        setting.assessments(),
    )
    rows: Iterator[list[Inline]] = (
        [math("@ = @", setting.page.numbered(k, p), notation.vector(p)), joined(map(stated, own))]
        for k, (p, own) in enumerate(cover, start=1)
    )
    yield abridged_table([setting.mass_name.capitalize(), "Attains"], rows)


def _tightened(
    setting: Setting, goal: Goal, bound: Bound, part: Data, ending: str
) -> Iterator[Block]:
    is_null = goal.condition is not None and not setting.inference.program.lowest(goal.weights)
    usable = sorted(part["stakes"].entries) if is_null else None
    attaining = _attaining(setting, [goal]) if goal.condition is None else []
    forcing = Forcing.simplest(setting, goal, part["stakes"], next(iter(attaining), None), usable)
    beyond = STRICTLY[goal.sign]
    if goal.condition is None:
        yield from forcing.blocks(ending, more=[(beyond, [bound.price])])
        return
    if not is_null:
        yield from treatment(setting, goal)
    yield from forcing.blocks(".")
    if is_null and forcing.wager:
        yield say(
            "Natural extension may use @ given $@$.",
            statements(setting, list(forcing.wager)),
            goal.condition,
        )
    implied = math("@ @ @", goal.bound(), BEYOND[goal.sign], goal.value)
    yield say("Thus $@ @ @$@", implied, beyond, bound.price, ending)


def _correction(setting: Setting, position: int, goal: Goal) -> Inline:
    verb = "raising" if goal.sign == LOWER else "lowering"
    price = _bound(setting, position).price
    return words("@ $@$ from $@$ to $@$", verb, goal.assessed(), price, goal.value)
