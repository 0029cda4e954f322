"""Credal sets as polytopes: their vertices and facets, inclusion, and marginals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.display import Block, Inline, Items, abridged, abridged_table, joined
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.previsions.programs import Stakes
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import MOST_ROWS, Page
from exact.textbook.solutions.prose import BEYOND, EQUALS, Data, in_words, number_of, say
from exact.textbook.solutions.settings import Setting
from polyhedra.numbers import rational


def vertices(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """Each vertex, with the constraints that hold there with equality."""
    space = _space_of_list(setting, claim)
    points = [space.gamble(list(point)) for point in claim["vertices"]]
    if not points:
        yield say("No mass function satisfies the assessments, so there is no vertex.")
        return
    if setting.points or "image" in claim:
        order = setting.page.in_order(space)
        yield say("The vertices are the members that are no mixture of others@:", order)
        yield Items(abridged(points, notation.vector))
        yield say("So the set has @.", number_of(len(points), "vertex", "vertices"))
        return
    tight = [_tight(setting, point) for point in points]
    header: list[Inline] = ["Vertex"]
    rows: list[list[Inline]] = [
        [math("@ = @", setting.page.numbered(k, point), notation.vector(point))]
        for k, point in enumerate(points, start=1)
    ]
    count, order = number_of(len(points), "vertex", "vertices"), setting.page.in_order(space)
    if setting.is_unconditional() and all(x.gamble.support_size() == 1 for x in setting.items):
        yield say("A vertex is a member with at most one mass strictly between its bounds@:", order)
    else:
        yield say("A vertex is a member that is fixed by its zeros and tight assessments@:", order)
        header.append("Tight")
        rows = [[*row, joined(filter(None, own.values()))] for row, own in zip(rows, tight)]
    if not 1 < len(points) <= MOST_ROWS:
        yield abridged_table(header, rows)
        yield say("The certificate shows that the list is complete, so the set has @.", count)
        return
    edges = ([math("<mass>_{@}", j + 1) for j in _neighbours(tight, k)] for k in range(len(points)))
    yield abridged_table([*header, "Neighbours"], ([*x, joined(y)] for x, y in zip(rows, edges)))
    yield say(
        "Every edge from one of these ends at a listed neighbour. As edges connect all the"
        " vertices, the set has just these @.",
        count,
    )


def _neighbours(tight: Sequence[Mapping[Gamble, Inline]], vertex: int) -> Iterator[int]:
    """Two vertices share an edge if no third one meets all the equalities that they share."""
    for other, own in enumerate(tight):
        shared = own.keys() & tight[vertex].keys()
        if other != vertex and sum(shared <= x.keys() for x in tight) == 2:
            yield other


def facets(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The inequalities that describe the set."""
    if not claim["facets"]:
        yield say("The set holds every mass function, so it needs no inequality.")
        return
    yield say("Besides being mass functions, the members of the set satisfy these inequalities.")
    points = () if "image" in claim else setting.vertices
    if not points:
        yield Items(abridged(claim["facets"], lambda facet: _facet(setting, facet)))
        yield say("The certificate shows that they describe the set, and that each is needed.")
        return
    yield say(
        "Each holds at the vertices @:",
        in_words(setting.mass(p, k) for k, p in enumerate(points, 1)),
    )

    def row(facet: Data) -> list[Inline]:
        return [_facet(setting, facet), *(point.dot(facet["gamble"]) for point in points)]

    symbols = (math("<mass>_{@}", k + 1) for k in range(len(points)))
    yield abridged_table(["Inequality", *symbols], map(row, claim["facets"]))
    yield say("Every side of the set lies where one of these is tight, or where a mass is $0$.")


def included(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """Each outer assessment is forced, or each inner vertex is a member."""
    outer = Setting(setting.page, claim["outer"])
    if outer.points:
        inner: Sequence[Vector] = setting.points or [
            setting.space.gamble(list(x)) for x in evidence["vertices"]
        ]
        yield say(
            "The first set is spanned by these mixtures of members of the second@:",
            setting.page.in_order(setting.space),
        )
        yield Items(abridged(zip(inner, evidence["each"]), lambda x: _mixture(outer, *x)))
    elif not outer.items:
        yield say("The second set holds every mass function.")
    elif setting.points:
        yield say("Each vertex of the first set satisfies @ of the second:", outer.assessments())
        premises = [outer.premise(i) for i in range(len(outer.items))]
        rows: Iterator[list[Inline]] = (
            [
                notation.vector(p),
                *(x.price + x.sign * p.dot(g.gamble) for x, g in zip(premises, outer.pairs)),
            ]
            for p in setting.hull
        )
        header = [math("@ @ @", x.quantity.prevision, BEYOND[x.sign], x.price) for x in premises]
        yield abridged_table(["Vertex", *header], rows)
    else:
        yield say("Let $<credal_set>$ be the first set, and take each assessment of the second.")
        setting.page.is_new("credal set")
        for position in range(len(outer.items)):
            yield from _implied(setting, outer, position)
    yield say("So the first set lies in the second.")


def not_included(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """A gamble that separates a member of the first set from the second."""
    outer = Setting(setting.page, claim["outer"])
    goal = outer.goal({"gamble": evidence["gamble"]}, LOWER, evidence["value"])
    member = setting.member(evidence["mass"])
    if outer.points:
        yield say(r"Every vertex of the second set has $@ \geq @$.", goal.term(), goal.value)
    else:
        who = words("$<prevision>$ in the second set")
        yield from Forcing.simplest(outer, goal, evidence["stakes"]).blocks(".", who)
    yield say(
        "But the member @ of the first set has $@ = @$, so that set does not lie in the second.",
        *(setting.mass(member), goal.term(), member.dot(goal.weighted)),
    )


def marginals(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """Extendability and time consistency, by the vertices of a set of count distributions."""
    counts = claim["outcomes"].counts(claim["draws"])
    points = [counts.gamble(list(map(rational, point))) for point in evidence["vertices"]]
    yield say(
        "The counts of the first $@$ draws have a distribution@ in the set with these vertices:",
        *(claim["draws"], page.in_order(counts)),
    )
    yield Items(abridged(points, notation.vector))
    if claim["kind"] == "time consistent":
        yield say("Both models give exactly this set, as was checked, so they are time consistent.")
        return
    length = "infinite length" if claim["to"] == "infinite" else ["length ", claim["to"]]
    yield say(
        "For each, the certificate has an exchangeable distribution of @ that begins so. Hence"
        " the model extends to @.",
        *(length, length),
    )


def polyhedron(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The list that describes a polyhedron in the other way."""
    for key in "vertices", "rays", "lines", "facets", "equalities":
        rows = [list(map(rational, row)) for row in claim.get(key, ())]
        if rows:
            yield say("The @ are", key)
            yield Items(abridged(rows, partial(_row, key)))
    yield say("The certificate shows that the list is right, complete and not redundant.")


def _implied(inner: Setting, outer: Setting, position: int) -> Iterator[Block]:
    """The inner set's own bound, which is at least as tight as an outer assessment."""
    premise = outer.premise(position)
    gamble = outer.pairs[position].gamble * premise.sign + premise.price
    forcing = Forcing.best(inner, gamble, premise.quantity, premise.sign)
    if forcing is None:
        yield say("It is empty.")
        return
    more = [(BEYOND[premise.sign], [premise.price])] if forcing.target != premise.price else []
    yield from forcing.blocks(".", more=more)


def _row(key: str, row: Sequence[Fraction]) -> Inline:
    if key not in ("facets", "equalities"):
        return notation.listed(row)
    terms = [(x, math("x_{@}", k) if k else None) for k, x in enumerate(row)]
    return math("@ @ 0", notation.combination(terms), BEYOND[LOWER] if key == "facets" else EQUALS)


def _space_of_list(setting: Setting, claim: Data) -> Space:
    space: Space = claim["image"]["outcomes"] if "image" in claim else setting.space
    return space


def _tight(setting: Setting, point: Gamble) -> dict[Gamble, Inline]:
    """The equalities that hold at a vertex, each by a gamble whose expectation is 0."""
    found: dict[Gamble, Inline] = {}
    for position, pair in enumerate(setting.pairs):
        if not point.dot(pair.gamble):
            premise = setting.premise(position)
            equality = math("@ = @", premise.quantity.prevision, premise.price)
            found.setdefault(pair.gamble * premise.sign, equality)
    for outcome in (~point.support()).outcomes:
        found[setting.space.event([outcome])] = ""  # the vertex itself shows its zeros
    return found


def _facet(setting: Setting, facet: Data) -> Inline:
    term = setting.quantity(facet["gamble"]).prevision
    sides = [sign for sign in (LOWER, UPPER) if SIDES[sign] in facet]
    relation = EQUALS if len(sides) == 2 else BEYOND[sides[0]]
    return math("@ @ @", term, relation, facet[SIDES[sides[0]]])


def _mixture(outer: Setting, point: Vector, weights: Stakes) -> Inline:
    terms = ((weights[k], notation.vector(outer.points[k])) for k in sorted(weights.entries))
    return math("@ = @", notation.vector(point), notation.combination(terms))
