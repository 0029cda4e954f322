"""Why each option of a decision, or each strategy of a tree, is kept or dropped."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.display import (
    Block,
    Inline,
    Items,
    Math,
    Paragraph,
    abridged,
    abridged_table,
    joined,
    plain,
)
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.models import NATURAL
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import MOST_COLUMNS
from exact.textbook.solutions.prose import Data, chain, in_words, is_reached, number_of, say
from exact.textbook.solutions.settings import Goal, Quantity, Setting

TITLES = {
    "gamma-maximin": words(r"$\Gamma$-maximin"),
    "gamma-maximax": words(r"$\Gamma$-maximax"),
    "hurwicz": "The Hurwicz criterion",
    "interval-dominance": "Interval dominance",
    "maximality": "Maximality",
    "e-admissibility": "E-admissibility",
}
RULES = {
    "gamma-maximin": "the options with the greatest lower prevision",
    "gamma-maximax": "the options with the greatest upper prevision",
    "hurwicz": "the options with the greatest score",
    "interval-dominance": "each option whose upper prevision reaches the greatest lower prevision",
    "maximality": "each option that no other beats under every member of the credal set",
    "e-admissibility": "each option that is best under some member of the credal set",
}


class _Choice:
    """The options of a claim, with their names, and their values if the claim states them."""

    def __init__(self, setting: Setting, claim: Data, names: Sequence[Inline]) -> None:
        self.setting, self.claim, self.names = setting, claim, names
        self.rule = claim.get("rule", NATURAL)
        self.condition = setting.stated_condition(claim)
        self.weighed = [setting.weighed({**claim, "gamble": f}) for f in claim["options"]]

    def bound(self, sign: int, subject: Inline) -> Inline:
        return notation.applied(f"{SIDES[sign]}_{self.rule}", subject, self.condition)

    def values(self, masses: Vector) -> list[Fraction]:
        """The expectation of each option."""
        return [masses.dot(top) / masses.dot(bottom) for top, bottom in self.weighed]

    def is_possible(self, masses: Vector) -> bool:
        return bool(self.weighed) and bool(masses.dot(self.weighed[0][1]))

    @cached_property
    def vertices(self) -> Sequence[Vector]:
        """Those of the credal set, if they are few and all allow the condition."""
        found = self.setting.vertices
        return found if all(map(self.is_possible, found)) else ()

    def is_borne_out(self, evidence: Data, dropped: Sequence[int]) -> bool:
        """Whether the expectations at the vertices give every bound in the certificate."""
        rows = list(map(self.values, self.vertices))
        bounds = [
            ([row[k] for row in rows], {**part, "kind": side})
            for side in SIDES.values()
            for k, part in enumerate(evidence.get(side, ()))
        ]
        for k, defeat in zip(dropped, evidence.get("beaten", ())):
            by = defeat["by"]
            margins = [sum(by[j] * row[j] for j in by.entries) - row[k] for row in rows]
            bounds.append((margins, {**defeat, "kind": SIDES[LOWER]}))
        return all(is_reached(values, claim) for values, claim in bounds)

    def listed(self, options: Sequence[int]) -> Inline:
        return in_words(self.names[k] for k in options)


def decision(
    setting: Setting, claim: Data, evidence: Data, names: Sequence[Inline]
) -> Iterator[Block]:
    """The solution for a claim of the kind `decision`, whose options have these names."""
    names = names or [f.name or f"option {k}" for k, f in enumerate(claim["options"])]
    labels = [notation.name(x) if isinstance(x, str) else x for x in names]
    yield from setting.introduction()
    yield from setting.observation(claim)
    yield from _judged(_Choice(setting, claim, labels), evidence, claim["kept"], claim["dropped"])


def tree(setting: Setting, claim: Data, evidence: Data, names: Sequence[Inline]) -> Iterator[Block]:
    """The solution for a decision tree. `names` are the strategies that reach the root, and their
    gambles are the `options`, if the certificate still knows them."""
    page = setting.page
    yield from setting.introduction()
    yield from setting.observation(claim)
    if page.is_new("strategies"):
        yield say(
            "A strategy fixes a choice at each decision that it can reach, and so is a gamble."
        )
    dropped = sum(map(len, evidence.get("steps", ())))
    if page.has_changed("dropped strategies", id(setting), dropped) and dropped:
        yield say(
            "Working backwards from the leaves drops @ that another beats where both apply.",
            number_of(dropped, "partial strategy", "partial strategies"),
        )
    last, kept = evidence["last"], evidence["kept"]
    count = len(kept) + len(last["beaten"]) if "beaten" in last else len(next(iter(last.values())))
    labels = letters = [math("s_{@}", k + 1) for k in range(count)]
    meaning = id(setting), plain(names), *claim["options"]
    if len(names) == count and page.has_changed("strategies", *meaning):
        if claim["options"] and setting.space.size <= MOST_COLUMNS and not setting.heading():
            yield say("These reach the root, with their payoffs@:", page.in_order(setting.space))
            gambles = map(notation.vector, claim["options"])
            labels = [math("@ = @", *pair) for pair in zip(letters, gambles)]
        else:
            yield say("These reach the root:")
        yield Items(abridged(zip(labels, names), lambda x: [x[0], ": ", x[1]]))
    others = [k for k in range(count) if k not in set(kept)]
    yield from _judged(_Choice(setting, claim, letters), last, kept, others)
    if len(names) != count:
        yield Items(abridged(claim["strategies"], in_words))


def _judged(
    choice: _Choice, evidence: Data, kept: Sequence[int], dropped: Sequence[int]
) -> Iterator[Block]:
    criterion = choice.claim["criterion"]
    if choice.vertices and not choice.is_borne_out(evidence, dropped):
        choice.vertices, choice.weighed = (), []
    given = "" if choice.condition is None else words(", all given $@$", choice.condition)
    yield Paragraph([TITLES[criterion], " keeps ", RULES[criterion], given, "."])
    is_widened = "beaten" in evidence and _is_widened(choice, evidence)
    if is_widened:
        yield say(
            "The condition has lower probability $0$, so natural extension @.",
            "is vacuous, and every mass function counts as a member"
            if choice.setting.points
            else "sets assessments aside, and the credal set is that of the ones that remain",
        )
    if "beaten" not in evidence or choice.vertices:
        yield from _scores(choice, evidence)
    if "beaten" in evidence:
        yield from _defeats(choice, dropped, evidence["beaten"])
        members = evidence.get("masses", ())
        if not is_widened:  # or else they are masses even if the model is a hull
            members = list(map(choice.setting.member, members))
        yield from _defences(choice, kept, members)
    if len(kept) + len(dropped) < len(choice.names):
        options, verb = kept or dropped, "kept" if kept else "dropped"
        yield say("Hence @ @ @.", choice.listed(options), "are" if len(options) > 1 else "is", verb)
    else:
        optimal = "options are" if len(kept) > 1 else "option is"
        yield say("Hence the optimal @ @.", optimal, choice.listed(kept))


def _is_widened(choice: _Choice, evidence: Data) -> bool:
    """Whether the conditional credal set has members that Bayes' rule does not give."""
    proofs = [evidence, *evidence["beaten"]]
    return choice.rule == NATURAL and any(x.get("layers") for x in proofs)


def _scores(choice: _Choice, evidence: Data) -> Iterator[Block]:
    """The bounds of each option, beside its expectation at each vertex if those are few."""
    setting, pessimism = choice.setting, choice.claim.get("pessimism")
    signs = [sign for sign in (LOWER, UPPER) if SIDES[sign] in evidence]
    columns = [[part["value"] for part in evidence[SIDES[sign]]] for sign in signs]
    header = [choice.bound(sign, Math("·", r"\cdot")) for sign in signs]
    if pessimism is not None and len(signs) == 2:
        columns.append([pessimism * low + (1 - pessimism) * high for low, high in zip(*columns)])
        header.append(notation.combination(zip((pessimism, 1 - pessimism), header)))
    vertices = choice.vertices
    is_new = not setting.page.has_numbered(vertices)
    if is_new:
        points = [setting.mass(p, k) for k, p in enumerate(vertices, start=1)]
        noun = "vertices" if len(points) > 1 else "one member"
        yield say(
            "The credal set has the @ @, where the options have these expectations:",
            *(noun, in_words(points)),
        )
    if vertices and (setting.page.is_new("expectations", id(setting), *choice.weighed) or is_new):
        header = [*(math("<mass>_{@}", k + 1) for k in range(len(vertices))), *header]
        columns = [*map(choice.values, vertices), *columns]
    if not vertices and choice.weighed and signs:
        yield from _instance(choice, signs[0], {0: Fraction(1)}, evidence[SIDES[signs[0]]][0])
    if columns:
        yield abridged_table(["Option", *header], map(list, zip(choice.names, *columns)))


def _instance(
    choice: _Choice, sign: int, shares: Mapping[int, Fraction], proof: Data
) -> Iterator[Block]:
    """The chain behind one bound on a combination of options, if that is short."""
    setting = choice.setting
    if setting.points or setting.heading() or choice.condition is not None or "stakes" not in proof:
        return
    if not setting.page.is_new("instance", id(setting)):
        return
    gamble = sum((choice.weighed[k][0] * x for k, x in shares.items()), setting.space.constant(0))
    name = notation.combination((x, choice.names[k]) for k, x in shares.items())
    goal = Goal.about(
        gamble, Quantity(name, notation.applied("prevision", name)), sign, proof["value"]
    )
    forcing = Forcing.simplest(setting, goal, proof["stakes"])
    if forcing.is_plain() and forcing.wager:
        yield say("For instance, every @ has", setting.page.members())
        yield chain(forcing.left.prevision, forcing.steps(), ".")


def _defeats(choice: _Choice, dropped: Sequence[int], defeats: Sequence[Data]) -> Iterator[Block]:
    reasons: list[Inline] = []
    losers: dict[str, tuple[Inline, list[Inline]]] = {}
    for option, defeat in zip(dropped, defeats):
        weights, name = defeat["by"], choice.names[option]
        shares = [(weights[k], choice.names[k]) for k in sorted(weights.entries)]
        rival = shares[0][1] if len(shares) == 1 else ["the mixture ", notation.combination(shares)]
        bound = choice.bound(LOWER, notation.combination([*shares, (-1, name)]))
        reasons.append(words("@ beats @, as $@ = @ > 0$", rival, name, bound, defeat["value"]))
        losers.setdefault(plain(rival), (rival, []))[1].append(name)
    if not reasons:
        return
    if choice.vertices:
        victories = abridged(losers.values(), lambda x: [x[0], " beats ", in_words(x[1])])
        yield say("At every vertex, @.", joined(victories, "; "))
        return
    yield say("Here @.", joined(abridged(reasons, lambda reason: reason), "; "))
    weights = defeats[0]["by"]
    if choice.weighed:
        exchange = {**{k: weights[k] for k in weights.entries}, dropped[0]: Fraction(-1)}
        yield from _instance(choice, LOWER, exchange, defeats[0])


def _defences(choice: _Choice, kept: Sequence[int], members: Sequence[Vector]) -> Iterator[Block]:
    setting = choice.setting
    if not kept or len(choice.names) == 1:
        return
    at_vertices = [choice.values(vertex) for vertex in choice.vertices]
    places = {k: [j for j, x in enumerate(at_vertices) if x[k] == max(x)] for k in kept}
    if any(places.values()):
        best = (
            [choice.names[k], math("<mass>_{@}", own[0] + 1)] for k, own in places.items() if own
        )
        yield say("No option does better than @.", in_words([x, " at ", y] for x, y in best))
        kept = [k for k in kept if not places[k]]
    is_admissible = choice.claim["criterion"] == "e-admissibility"
    if kept and at_vertices and not is_admissible:
        yield say(
            "No one option beats @ at every vertex.",
            in_words((choice.names[k] for k in kept), " or "),
        )
    if not kept or (at_vertices and not is_admissible):
        return
    reason = "best" if is_admissible or len(members) == 1 else "at least as good as each rival"
    subject = (
        ["each of ", choice.listed(kept), " is"] if len(kept) > 1 else [choice.listed(kept), " is"]
    )
    if is_admissible and all(map(choice.is_possible, members)):  # some served the other options
        members = [
            p for p in members if max(choice.values(p)) in (choice.values(p)[k] for k in kept)
        ]
    first = len(choice.vertices) + 1
    masses = [setting.mass(p, k) for k, p in enumerate(members, start=first)]
    is_shown = all(map(choice.is_possible, members))
    yield say(
        "@ @ @ under @@",
        *("Also," if len(kept) < len(choice.names) else "Here", subject, reason),
        *(in_words(masses, " or "), ":" if is_shown else "."),
    )
    if is_shown:
        symbols = (math("<mass>_{@}", k) for k, _ in enumerate(members, start=first))
        columns = map(choice.values, members)
        yield abridged_table(["Option", *symbols], map(list, zip(choice.names, *columns)))
