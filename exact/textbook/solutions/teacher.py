"""Which solution each kind of claim gets, and how the solutions follow one another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from importlib import import_module
from itertools import zip_longest
from math import inf
from typing import NamedTuple

from exact.core import notation
from exact.core.assessments import LOWER, UPPER, query_data
from exact.core.certificates import Certificate, Part
from exact.core.display import Block, Heading, Inline, plain
from exact.core.gambles import Gamble
from exact.models import NATURAL, REGULAR
from exact.models.dilation import DilationCertificate
from exact.textbook.solutions.dilation import Bounds, Question, Vertices, dilation
from exact.textbook.solutions.page import Page
from exact.textbook.solutions.prose import Data, extended, is_reached, paragraphs, say
from exact.textbook.solutions.settings import Setting

CLAIMS_REMEMBERED = 50
BOUNDS = "Bounds"
RATIO_RULE_NAMES = {"dempster": "Dempster’s rule", "geometric": "the geometric rule"}


class Method(NamedTuple):
    """The function that solves some kinds of claim, by module and name, and their heading.

    It takes the model's `Setting`, or else just the `Page`; then the claim and the evidence.
    """

    function: str
    heading: str
    kinds: Sequence[str]
    takes_setting: bool = True


def _sides(pattern: str) -> list[str]:
    return [pattern.format("lower"), pattern.format("upper")]


def _local(kind: str) -> list[str]:
    return [kind, f"local {kind}"]


METHODS = [
    Method("bounds.bound", BOUNDS, [*_sides("{}"), *_sides("local {}")]),
    Method("loss.sure_loss", "Sure loss", _local("sure loss")),
    Method("loss.avoids_sure_loss", "Sure loss", _local("avoids sure loss")),
    Method("loss.partial_loss", "Partial loss", _local("partial loss")),
    Method("loss.avoids_partial_loss", "Partial loss", _local("avoids partial loss")),
    Method("coherence.coherent", "Coherence", ["coherent"]),
    Method("coherence.incoherent", "Coherence", ["incoherent"]),
    Method("logic.coherent", "Coherence", ["local coherent"]),
    Method("logic.incoherent", "Coherence", ["local incoherent"]),
    Method("desirability.desirability", "Desirability", ["desirable", "not desirable"]),
    Method("variances.variance", "Variance", _sides("{} variance")),
    Method("decisions.decision", "The decision", ["decision"]),
    Method("decisions.tree", "The decision tree", ["decision tree"]),
    Method("lists.vertices", "Vertices", ["vertices"]),
    Method("lists.facets", "Facets", ["facets"]),
    Method("lists.included", "Inclusion", ["included"]),
    Method("lists.not_included", "Inclusion", ["not included"]),
    Method("lists.marginals", "Longer sequences", ["extendable", "time consistent"], False),
    Method(
        "lists.polyhedron", "The polyhedron", ["polyhedron vertices", "polyhedron facets"], False
    ),
    Method("infinite.bracket", BOUNDS, _sides("{} bracket"), False),
    Method("infinite.sure_loss", "Sure loss", ["infinite sure loss"], False),
    Method("infinite.avoids_loss", "Sure loss", ["infinite avoids sure loss"], False),
    Method("infinite.avoids_loss", "Partial loss", ["infinite avoids partial loss"], False),
    Method("discoveries.extended_bound", "Extended values", _sides("extended {}")),
    Method("discoveries.avoids_sure_loss", "Sure loss", ["extended avoids sure loss"]),
    Method("discoveries.dutch_book", "Dutch books", ["Dutch book"], False),
    Method("discoveries.no_dutch_book", "Dutch books", ["no Dutch book"], False),
    Method("discoveries.axioms", "Axioms", ["extended axioms", "extended axioms fail"], False),
    Method("networks.bound", BOUNDS, _sides("network {}"), False),
    Method("networks.coherent", "Coherence", ["network coherent"], False),
    Method("chains.after_steps", "Later states", ["after steps"], False),
    Method("chains.hitting", "Hitting probability", ["hitting probability"], False),
    Method("chains.hitting", "Hitting time", ["hitting time"], False),
    Method("formulas.formula", "Formulas", _sides("{} formula"), False),
    Method("formulas.region", "Loss", ["region"], False),
]
BY_KIND = {kind: method for method in METHODS for kind in method.kinds}

_MODEL_KEYS = "outcomes", "assessments", "vertices", "priors", "length", "lexicographic", "model"


class Teacher:
    """Writes the solutions of one page, and proves each claim once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._settings: list[tuple[list[Part], Setting]] = []
        self._proved: list[Data] = []
        self._heading = ""

    def solution(self, certificate: Certificate, heading: Inline | None = None) -> Iterator[Block]:
        """A new paragraph, under the heading if one is given; an empty one is for us to choose."""
        claim = certificate.claim
        asked = {key: x for key, x in certificate.origin.items() if key in ("given", "rule")}
        proved = {**claim, **asked} if "rule" in asked else claim
        if proved in self._proved:
            return
        if claim["kind"] == "all" and not isinstance(certificate, DilationCertificate):
            for caption, part in zip_longest(certificate.captions, _parts(certificate)):
                # A loss at sample parameters adds nothing to the region that has been derived.
                if not (caption and self.page.region and part.claim["kind"] == "sure loss"):
                    yield from self.solution(part, caption or heading)
            return
        self.page.free_names()
        blocks = list(self._solved(certificate))
        if heading is not None:
            yield from self._headed(heading or self._title(certificate))
        yield from paragraphs([*self.page.definitions(), *blocks])
        self._proved = [proved, *self._proved[:CLAIMS_REMEMBERED]]

    def _title(self, certificate: Certificate) -> Inline:
        """The question, and never its answer."""
        claim = certificate.claim
        if claim["kind"] not in BY_KIND:
            return "Dilation" if claim["kind"] == "all" else "The claim"
        heading = BY_KIND[claim["kind"]].heading
        return heading if heading != BOUNDS else [BOUNDS, " on ", self._question(certificate).term]

    def _question(self, bound: Certificate) -> Question:
        """A standard model's claim may be about another model, or on other outcomes."""
        claim, origin = bound.claim, bound.origin
        self.page.learn([origin.get("gamble"), origin.get("given")])
        if "model" in origin:
            asked = query_data(origin["gamble"], origin["given"])
            setting = Setting(self.page, {"outcomes": origin["gamble"].space})
        else:
            asked, setting = dict(claim), self._setting(claim)
        goal = setting.goal(asked, LOWER, Fraction(0))
        term = goal.term()
        if claim["kind"].startswith("extended"):
            term = extended("prevision", goal.argument, goal.condition)
        gamble = asked["gamble"] if isinstance(asked["gamble"], Gamble) else None
        return Question(gamble, goal.argument, goal.condition, term)

    def _headed(self, heading: Inline) -> Iterator[Block]:
        if plain(heading) != self._heading:
            self._heading = plain(heading)
            yield Heading(heading)

    def _solved(self, certificate: Certificate) -> Iterator[Block]:
        claim, evidence = certificate.claim, certificate.evidence
        origin = certificate.origin
        self.page.learn([origin.get("gamble"), origin.get("given")])
        self.page.learn(
            x for bound in origin.get("assessments", ()) for x in (bound.gamble, bound.given)
        )
        if claim["kind"] == "all":
            yield from self._dilation(_parts(certificate))
            return
        if "model" in origin and (
            blocks := list(_function("standard.solution")(self.page, claim, origin))
        ):
            yield from blocks
            return
        if origin.get("given") is not None and origin.get("rule") in RATIO_RULE_NAMES:
            yield say(
                "Here $<prevision>$ and its bounds belong to the model that @ gives on observing"
                " $@$.",
                RATIO_RULE_NAMES[origin["rule"]],
                notation.event(self.page.event(origin["given"])),
            )
        if "extended" in origin:
            yield say(
                "A longer model would have to accept what the given one accepts about the first $@$"
                " results. We show that it cannot.",
                origin["extended"],
            )
        if claim["kind"] not in BY_KIND:
            yield say(
                "This certificate settles a claim about every model of a class. The result of"
                " proofs.prove prints its proof or its counterexample."
            )
            return
        method = BY_KIND[claim["kind"]]
        solve = _function(_variant(method.function, claim))
        if not method.takes_setting:
            yield from solve(self.page, claim, evidence)
            return
        setting = self._setting(claim)
        if claim["kind"].startswith("decision"):
            stated = {"options": origin.get("options", ()), **claim}
            yield from solve(setting, stated, evidence, certificate.captions)
            return
        yield from solve(setting, claim, evidence)
        yield from self._comparison(claim)

    def _dilation(self, parts: Sequence[Certificate]) -> Iterator[Block]:
        if len(parts) == 2:
            return iter([say("The partition has only one event, so there is no dilation.")])
        questions = list(map(self._question, parts[::2]))
        bounds: list[Bounds] = [
            (_value(low.claim, LOWER), _value(high.claim, UPPER))
            for low, high in zip(parts[::2], parts[1::2])
        ]
        derived = self._vertices(parts) or self._solved(parts[2])
        return dilation(self.page, questions, bounds, derived)

    def _vertices(self, parts: Sequence[Certificate]) -> Vertices | None:
        """If these bounds all follow from one credal set by Bayes' rule."""
        setting = self._setting(parts[0].claim)
        for part in parts:
            claim, origin = part.claim, part.origin
            if claim["kind"] not in _sides("{}") or "lexicographic" in claim:
                return None
            if self._setting(claim) is not setting:
                return None
            if "model" in origin and any(claim.get(x) != origin[x] for x in ("gamble", "given")):
                return None
        goals = [setting.goal(part.claim, LOWER, part.claim["value"]) for part in parts]
        values = ([goal.under(p) for p in setting.vertices] for goal in goals)
        is_proof = all(is_reached(own, part.claim) for own, part in zip(values, parts))
        return Vertices(setting.vertices, goals[::2]) if is_proof else None

    def _comparison(self, claim: Data) -> Iterator[Block]:
        """After a regular extension that differs from the natural one just before it."""
        if claim.get("rule") != REGULAR or claim["kind"] not in _sides("{}") or not self._proved:
            return
        last = self._proved[0]
        is_other_rule = last == {**claim, "rule": NATURAL, "value": last.get("value")}
        if is_other_rule and last["value"] != claim["value"]:
            yield say(
                "The two differ because only regular extension discards the members that give the"
                " condition probability $0$."
            )

    def _setting(self, claim: Data) -> Setting:
        """One object for all the claims about a model, so that nothing is said or solved twice."""
        is_list = claim["kind"] in ("vertices", "facets")
        stated = claim["model"] if is_list else claim
        key = [stated.get(name) for name in _MODEL_KEYS]
        for known, setting in self._settings[-CLAIMS_REMEMBERED:]:
            if known == key and stated.get("length") != "infinite":  # its degree varies
                return setting
        self._settings.append((key, _new_setting(self.page, stated)))
        return self._settings[-1][1]


def _value(claim: Data, sign: int) -> Fraction | float:
    value = claim["value"] if "value" in claim else claim["between"][0]
    return -sign * inf if value == "unbounded" else Fraction(value)


def _parts(conjunction: Certificate) -> list[Certificate]:
    claims = conjunction.claim["claims"]
    origins = conjunction.origin.get("each", [{} for _ in claims])
    parts = zip(claims, conjunction.evidence["each"], origins)
    return [Certificate(claim, evidence, origin=origin) for claim, evidence, origin in parts]


def _function(path: str) -> Callable[..., Iterator[Block]]:
    """A theory is imported only when a claim needs it."""
    module, name = path.split(".")
    function: Callable[..., Iterator[Block]] = getattr(
        import_module(f".{module}", __package__), name
    )
    return function


def _variant(function: str, claim: Data) -> str:
    if function == "infinite.bracket" and "priors" in claim:
        return "priors.bracket"
    if function == "bounds.bound" and "lexicographic" in claim:
        return "desirability.lexicographic_bound"
    return function


def _new_setting(page: Page, claim: Data) -> Setting:
    if claim.get("model", {}).get("kind") == "local assessments":
        from exact.textbook.solutions.logic import Local

        return Local(page, claim)
    if claim.get("model", {}).get("kind") == "credal network":
        from exact.textbook.solutions.networks import OnNetwork

        return OnNetwork(page, claim)
    if claim.get("length") == "infinite":
        from exact.textbook.solutions.infinite import OnChances

        return OnChances(page, claim)
    if "length" in claim:
        from exact.textbook.solutions.counts import OnCounts

        return OnCounts(page, claim, claim["length"])
    return Setting(page, claim)
