"""Credal networks: the recursion along a path, or the vertices at which a bound is reached."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from exact.core import notation
from exact.core.assessments import LOWER, SIDES
from exact.core.display import Block, Inline, Table, abridged_table, joined, plain
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import ProductSpace
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.models import NATURAL
from exact.networks.factors import ancestral
from exact.networks.structure import topological_order
from exact.textbook.solutions.page import MOST_ROWS, Page
from exact.textbook.solutions.prose import (
    LEAST,
    LESS,
    Data,
    divided,
    number_of,
    same_text,
    say,
    sign_of,
    weighted_sum,
)
from exact.textbook.solutions.recursion import Entries, Fixed, Pass, Recursion, Row
from exact.textbook.solutions.settings import Goal, Setting

MOST_VARIABLES = 30
"""The recursion is printed if it has so few steps."""

MOST_SUMMED = 256
"""A Bayesian network with so few joint outcomes is summed in the solution."""

Rows = Mapping[tuple[Hashable, ...], MassFunction]
"""A vertex for each value of a variable's parents."""


class OnNetwork(Setting):
    """The variables of a claim by name, and its tables as gambles."""

    is_listed = False
    space: ProductSpace

    def __init__(self, page: Page, claim: Data) -> None:
        self.page, self.items, self.points = page, (), ()
        self.nodes: dict[str, Data] = {node["name"]: node for node in claim["model"]["variables"]}
        self.space = Space.product({x: node["values"] for x, node in self.nodes.items()})

    def goal(self, claim: Data, sign: int, value: Fraction, most_terms: int = 0) -> Goal:
        tables = {key: self.gamble(claim[key]) for key in ("gamble", "given") if key in claim}
        return super().goal({**claim, **tables}, sign, value, most_terms)

    def gamble(self, table: Data) -> Gamble:
        """A table on some variables, called off unless others have the stated values."""
        variables, space = list(table["variables"]), self.space
        gamble = (
            space.extend(table["values"], variables)
            if variables
            else space.constant(table["values"][0])
        )
        known = {x: space.variable(x).outcome(k) for x, k in table["where"].items()}
        gamble = gamble * space.where(known) if known else gamble
        return gamble.support() if gamble.is_indicator() else gamble

    def ancestral(self, names: Sequence[str]) -> list[str]:
        """These variables and their ancestors, in the order of the model."""
        return ancestral({x: tuple(node["parents"]) for x, node in self.nodes.items()}, names)

    def children_first(self, needed: Sequence[str], asked: Sequence[str]) -> list[str]:
        """From the variables that are asked about towards the root. A branch that only holds
        observations comes just before the variable that it hangs from."""
        parents = {x: self.nodes[x]["parents"] for x in needed}
        downwards, path = topological_order(parents), set(self.ancestral(asked))
        depths: dict[str, int] = {}
        for depth, name in enumerate(downwards):
            depths[name] = (
                depth if name in path else max(map(depths.__getitem__, parents[name]), default=-1)
            )
        return sorted(downwards, key=depths.__getitem__)[::-1]

    def table(self, gamble: Gamble, variables: Sequence[str], known: Data) -> Entries:
        """The values of a gamble, where the other variables have their known values."""
        cylinder, values = self.space.cylinder(gamble), {}
        for context in product(*(range(self.space.variable(x).size) for x in variables)):
            state = {**known, **dict(zip(variables, context))}
            at = {x: self.space.variable(x).outcome(k) for x, k in state.items()}
            values[context] = cylinder.at(at).min()
        return Entries(variables, values)

    def local_model(self, row: Row) -> Inline:
        """The same as `row_name`, by position."""
        name, position = row
        parents = product(*map(self.space.variable, self.nodes[name]["parents"]))
        return self.row_name(name, list(parents)[position])

    def row_name(self, name: str, values: Sequence[Hashable]) -> Inline:
        """The local model of a variable for these values of its parents."""
        given = [
            math("@ = @", notation.name(x), notation.outcome(self.space.variable(x), value))
            for x, value in zip(self.nodes[name]["parents"], values)
        ]
        return notation.applied(
            "prevision", notation.name(name), joined(given, notation.COMMA) or None
        )


def coherent(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """A network is always coherent."""
    yield say(
        "The graph has no cycle and each local model has a member, so the network is coherent."
    )


def bound(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The solution for `network lower` or `network upper`."""
    network, sign = OnNetwork(page, claim), sign_of(claim["kind"])
    goal = network.goal(claim, sign, claim.get("value", Fraction(0)))
    tables = [claim[key] for key in ("gamble", "given") if key in claim]
    known: Data = tables[-1]["where"]
    asked = [
        x for x in network.nodes if x not in known and any(x in own["variables"] for own in tables)
    ]
    needed = network.ancestral([*asked, *known])
    recursion = Recursion(network.nodes, known, network.children_first(needed, asked))
    is_strong = claim["model"]["independence"] == "strong"
    is_short = "value" in claim and 0 < len(needed) <= MOST_VARIABLES and recursion.is_small(asked)
    if is_short and (blocks := _by_recursion(network, goal, recursion, asked, is_strong)):
        yield from blocks
    elif is_strong:
        yield from _at_vertices(network, goal, needed, known, evidence, "value" in claim)
    else:
        yield say(
            "Under epistemic irrelevance, @ previsions are taken one variable at a time, from the"
            " leaves to the root (De Cooman, Hermans, Antonucci and Zaffalon). That was checked"
            " over @.",
            *(SIDES[sign], number_of(len(needed), "variable")),
        )
    if "value" in claim:
        yield say("Hence $@ = @$.", goal.bound(), goal.value)
    else:
        low, high = claim["between"]
        yield say(
            r"The search was cut short, and gives $@ \leq @ \leq @$.", low, goal.bound(), high
        )


def _by_recursion(
    network: OnNetwork, goal: Goal, recursion: Recursion, asked: Sequence[str], is_strong: bool
) -> list[Block]:
    """The recursion is exact under epistemic irrelevance. Under strong independence it gives a
    bound, which is exact once a few rows are fixed. There are no blocks if that fails."""
    blocks: list[Block] = []
    gamble, target, is_null = goal.weighted, goal.value, False
    if goal.condition is not None:
        chance = recursion.run(network.table(goal.weights, asked, recursion.known), LOWER, {}).value
        is_null = not chance
        if is_null and (is_strong or goal.rule == NATURAL):
            return []
        gamble, target = goal.gain() * goal.sign, Fraction(0)
    start = network.table(gamble, asked, recursion.known)
    if is_strong:
        cases = recursion.cases(start, goal.sign, target)
    else:
        cases = [({}, recursion.run(start, goal.sign, {}))]
    reaching = [x for x in cases if x[1].value == target and not (is_strong and x[1].torn)]
    if not reaching:
        return []
    fixed, worst = reaching[0]
    if goal.condition is not None:
        reason = "The condition has positive lower probability, so by the generalised Bayes rule we"
        if is_null:
            reason = (
                "Regular extension gives the best price at which nothing is lost on average, so we"
            )
        elif not network.page.is_new("positive", plain(goal.condition)):
            reason = "Again we"
        payoff, side = goal.called_off().payoff, SIDES[goal.sign]
        blocks.append(say("@ must show that $@$ has @ prevision $0$.", reason, payoff, side))
    if fixed:
        blocks += _cases(network, cases)
    blocks += _steps(network, goal, recursion, start, worst, bool(fixed))
    if is_null:
        blocks.append(say("It was checked that no tighter bound has that property."))
    if is_strong:
        blocks.append(
            say("Each local model is used at one vertex, so a Bayesian network attains this.")
        )
    return blocks


def _cases(network: OnNetwork, cases: Sequence[tuple[Fixed, Pass]]) -> Iterator[Block]:
    rows = list(cases[0][0])
    yield say(
        "Under strong independence a local model keeps to one vertex, so we split into cases:"
    )
    lines: list[list[Inline]] = [
        [*(notation.vector(network.nodes[x]["rows"][k][fixed[x, k]]) for x, k in rows), own.value]
        for fixed, own in cases
    ]
    yield Table([*map(network.local_model, rows), "Result"], lines)


def _steps(
    network: OnNetwork, goal: Goal, recursion: Recursion, start: Entries, found: Pass, is_case: bool
) -> Iterator[Block]:
    """The table of one pass, and one of its entries worked out."""
    opening = words("In the case that gives $@$, we", found.value) if is_case else "We"
    subject: Inline = f"its {SIDES[goal.sign]} prevision"
    if goal.condition is None:
        subject = [f"the {SIDES[goal.sign]} prevision of ", goal.quantity.payoff]
    method = "in the same way"
    if network.page.is_new("recursion"):
        method = "one variable at a time, children first, each at its best vertex"
    yield say("@ take @ @.", opening, subject, method)
    instance, (first, *_) = weighted_sum(found.instance), found.tables[0].values.values()
    if not same_text(instance, first):
        yield say("For instance, the first step begins with $@ = @$.", instance, first)

    def row(title: Inline, table: Entries) -> list[Inline]:
        values = list(table.values.values())
        variables = joined(map(notation.name, table.variables))
        return [title, variables, notation.listed(values) if table.variables else values[0]]

    def title(name: str) -> Inline:
        if name not in recursion.known:
            return ["after ", notation.name(name)]
        value = network.space.variable(name).outcome(recursion.known[name])
        return ["after ", notation.assignment(network.space, {name: value})]

    steps = map(row, map(title, recursion.order), found.tables)
    yield Table(["Step", "Gamble on", "Values"], [row("at first", start), *steps])


def _at_vertices(
    network: OnNetwork,
    goal: Goal,
    needed: Sequence[str],
    known: Data,
    evidence: Data,
    is_exact: bool,
) -> Iterator[Block]:
    chosen = {x: _chosen(network, x, known, own) for x, own in zip(needed, evidence["member"])}
    # Where a zero could make the condition impossible, the certificate shows that none does.
    is_natural = goal.condition is not None and goal.rule == NATURAL
    is_vacuous = is_natural and "positive" not in evidence and _has_zero(chosen, known)
    if not is_exact:
        opening = words("the @ value that was found is that of", LEAST[goal.sign])
    elif is_vacuous:
        opening = words("the condition has probability $0$ in")
    else:
        opening = words("the @ value is reached by", LEAST[goal.sign])
    yield say(
        "Under strong independence, @ a Bayesian network with one vertex of each local model.",
        opening,
    )
    count = sum(map(len, chosen.values()))
    if count <= MOST_ROWS:
        yield say("It has these, and its other rows do not matter:")
        rows = (
            [network.row_name(name, values), notation.vector(vertex)]
            for name, own in chosen.items()
            for values, vertex in own.items()
        )
        yield abridged_table(["Local model", "Vertex"], rows)
    else:
        yield say("The certificate lists its @.", number_of(count, "row"))
    if prod(network.space.variable(x).size for x in needed) <= MOST_SUMMED:
        top, bottom = (_summed(network, chosen, x) for x in (goal.weighted, goal.weights))
        if goal.condition is None or bottom:
            worked = top if goal.condition is None else divided(top, bottom)
            yield say("Summing their products gives $@ = @$.", goal.term(), worked)
    if not is_exact:
        return
    if "cases" in evidence:
        yield say(
            "That no other choice gives @ was checked by eliminating the variables.",
            LESS[goal.sign],
        )
        return
    yield say(
        "@ the @ value of $@$@.",
        "So natural extension is vacuous, and gives" if is_vacuous else "That is",
        *(LEAST[goal.sign], goal.quantity.payoff),
        "" if goal.condition is None else words(" where $@$", goal.condition),
    )


def _has_zero(chosen: Mapping[str, Rows], known: Data) -> bool:
    """Whether some value that agrees with what is known has no mass."""
    return any(
        not (list(vertex)[known[name]] if name in known else min(vertex))
        for name, rows in chosen.items()
        for vertex in rows.values()
    )


def _chosen(network: OnNetwork, name: str, known: Data, choices: Sequence[int]) -> Rows:
    """The vertex of each row that agrees with what is known. For a variable that is known itself,
    the choice is between the least and the greatest likelihood."""
    node, space = network.nodes[name], network.space
    values = {x: space.variable(x).outcome(k) for x, k in known.items()}
    cases = zip(product(*map(space.variable, node["parents"])), node["rows"])
    agreeing = (
        (parents, row)
        for parents, row in cases
        if all(values.get(x, value) == value for x, value in zip(node["parents"], parents))
    )
    chosen = {}
    for (parents, row), choice in zip(agreeing, choices):
        if name in known:
            extreme = max if choice else min
            chosen[parents] = extreme(row, key=lambda masses: masses[values[name]])
        else:
            chosen[parents] = row[choice]
    return chosen


def _summed(network: OnNetwork, chosen: Mapping[str, Rows], gamble: Gamble) -> Fraction:
    """The expectation of a gamble that is zero wherever a row is missing."""
    cylinder, total = network.space.cylinder(gamble), Fraction(0)
    for outcome in product(*map(network.space.variable, chosen)):
        values = dict(zip(chosen, outcome))
        rows = [
            own.get(tuple(values[x] for x in network.nodes[name]["parents"]))
            for name, own in chosen.items()
        ]
        masses = [0 if row is None else row[value] for row, value in zip(rows, outcome)]
        total += prod(masses) * cylinder.at(values).min()
    return total
