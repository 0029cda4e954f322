"""Probabilistic logic: assessments about a few variables each, on a space too large to list."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import cast

from exact.core.assessments import query_data
from exact.core.cylinders import Cylinder
from exact.core.diagrams import Diagram
from exact.core.display import Block, Inline, joined
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.symbols import words
from exact.core.vectors import Vector
from exact.textbook.solutions.coherence import ONLY_THE_TIGHTEST
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import MOST_TERMS, Page
from exact.textbook.solutions.prose import Data, in_words, say
from exact.textbook.solutions.settings import Goal, Setting, bound_of
from exact.textbook.solutions.simplest import as_wager

MOST_VARIABLES, MOST_JOINT_VALUES = 5, 4096


class Local(Setting):
    """The gambles of a claim, rebuilt as cylinders. Nothing is solved again, or listed."""

    is_listed = False

    def __init__(self, page: Page, claim: Data) -> None:
        model = claim["model"]
        self.page, self.points = page, ()
        self.space = self.joint = Space.product(
            {x["name"]: x["values"] for x in model["variables"]}
        )
        self._mentioned: set[str] = set()
        self.bounds = [bound_of(self.read(stated)) for stated in model["assessments"]]
        self.items = self.bounds

    def read(self, stated: Data) -> Data:
        """A claim or an assessment, with gambles in place of their parts."""
        read = dict(stated)
        if isinstance(stated.get("gamble"), list):
            gamble = Cylinder.of(self.joint, map(self._diagram, stated["gamble"]))
            read["gamble"] = gamble.support() if gamble.is_indicator() else gamble
        if isinstance(stated.get("given"), dict):
            read["given"] = Cylinder.of(self.joint, [self._diagram(stated["given"])]).support()
        return read

    def goal(self, claim: Data, sign: int, value: Fraction, most_terms: int = 0) -> Goal:
        return super().goal(self.read(claim), sign, value, most_terms)

    def weighed(self, claim: Data) -> tuple[Gamble, Gamble]:
        return super().weighed(self.read(claim))

    def places(self, masses: Vector) -> Sequence[tuple[Fraction, Inline]]:
        """On the variables that have come up, if they are few."""
        variables = sorted(self._mentioned, key=self.joint.number)
        if len(variables) > MOST_VARIABLES:
            return ()
        marginal: defaultdict[tuple[Hashable, ...], Fraction] = defaultdict(Fraction)
        for outcome, mass in masses.nonzero_items():
            values = dict(zip(self.joint.names, cast("Sequence[Hashable]", outcome)))
            marginal[tuple(values[x] for x in variables)] += mass
        return [
            (mass, self.assigned(self.joint, dict(zip(variables, values))))
            for values, mass in marginal.items()
        ]

    def listed(self, gambles: Sequence[Gamble]) -> Sequence[Gamble]:
        """On the variables on which they depend."""
        cylinders = list(map(self.joint.cylinder, gambles))
        variables = {x: self.joint.variable(x) for own in cylinders for x in own.variables}
        if not variables or prod(x.size for x in variables.values()) > MOST_JOINT_VALUES:
            return ()
        space = Space.product(variables)
        return [
            space.extend(x.table(), x.variables) if x.variables else space.constant(x.min())
            for x in cylinders
        ]

    def _diagram(self, part: Data) -> Diagram:
        self._mentioned.update(part["variables"])
        sizes = self.joint.sizes_of(part["variables"])
        if "layers" in part:
            return Diagram(tuple(sizes), part["layers"], tuple(part["values"]))
        return Diagram.of_table(sizes, part["values"])


def coherent(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The members that attain the bounds, if they are few and short."""
    if "outdone" in evidence:
        yield ONLY_THE_TIGHTEST
    members = [part["mass"] for part in evidence["attained"] if not part.get("layers")]
    if 0 < len(members) == len(evidence["attained"]) <= MOST_TERMS and setting.places(members[0]):
        masses = (setting.mass(x, k) for k, x in enumerate(members, start=1))
        yield say("The assessments are satisfied by @.", joined(masses, "; and by "))
        yield say("Each bound is attained by one of these, so the assessments are coherent.")
        return
    is_null = len(members) < len(evidence["attained"])
    yield say(
        "For each bound, the certificate lists a mass function that attains it and satisfies the"
        " assessments@. So these are coherent.",
        " that still count given its condition" if is_null else "",
    )


def incoherent(setting: Local, claim: Data, evidence: Data) -> Iterator[Block]:
    """The chain that tightens each loose bound."""
    changes = []
    for part in evidence["tightened"]:
        bound = setting.bounds[part["bound"]]
        goal = setting.goal(query_data(bound.gamble, bound.given), bound.sign, part["value"])
        yield from Forcing(setting, goal, as_wager(part["stakes"])).blocks(".")
        changes.append(words("$@$ from $@$ to $@$", goal.assessed(), bound.price, goal.value))
    yield say("So the assessments are not coherent: they tighten @.", in_words(changes))
