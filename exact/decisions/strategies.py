"""The optimal strategies of a decision tree: those whose gambles are optimal among all.

Backward induction finds the maximal and the E-admissible strategies, and fails for the other
criteria (Huntley and Troffaes, Normal form backward induction for decision trees with coherent
lower previsions). Here a part of a strategy is dropped if a rival part beats it in a deal that is
called off wherever they are not reached. That needs no conditioning, and so stays valid at a node
of lower probability zero, where it drops nothing.

A strategy that is not maximal has a lower and an upper prevision below its rival's. So the three
criteria that maximise a score choose among the maximal strategies. Interval dominance may keep
others too, and needs the whole normal form.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import cast

from exact.core.certificates import Certificate, conjunction
from exact.core.display import (
    Block,
    Displayable,
    Inline,
    Items,
    Paragraph,
    abridged,
    counted,
    joined,
)
from exact.core.errors import InputError
from exact.core.gambles import Gamble
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike
from exact.decisions.criteria import E_ADMISSIBILITY, INTERVAL_DOMINANCE, MAXIMALITY, Criterion
from exact.decisions.decision import Decision, heading
from exact.decisions.trees import Path, Plan, TreeLike, checked_tree, plans, require_few
from exact.models import RULES, Definition, Model
from exact.models.model import rereadable
from polyhedra.numbers import NumberLike, excerpt

BACKWARD_INDUCTION, NORMAL_FORM = "backward induction", "normal form"


def optimal_strategies(
    model: Model,
    tree: TreeLike,
    criterion: str = MAXIMALITY,
    given: EventLike | None = None,
    rule: str | None = None,
    pessimism: NumberLike | None = None,
) -> Strategies:
    """The strategies of a tree of `Choice` and `Chance` nodes that are optimal, as in `optimal`.

    >>> from exact import Chance, Choice, LowerPrevision
    >>> model = LowerPrevision(["rain", "sun"], ["P(rain) <= 1/2"])
    >>> outing = Chance({"rain": Choice({"walk": 0, "drive": 3}), "sun": 10})
    >>> optimal_strategies(model, Choice({"stay in": 4, "go out": outing}), "gamma-maximin")
    Optimal by gamma-maximin: 1 of 3 strategies, by backward induction.
      go out; if rain, drive
    """
    return Strategies(model, tree, Criterion.named(criterion, pessimism), given, rule)


class Strategy(Immutable, Displayable, Mapping[Path, Hashable]):
    """The option to take at each decision node that it can reach, by the path to that node.

    A path is the tuple of the options taken and the events observed, so `strategy[()]` is the
    choice at the root. Its `gamble` is what it earns.
    """

    def __init__(self, plan: Plan) -> None:
        self._choices = dict(plan.choices)
        self.gamble: Gamble = plan.gamble

    def __getitem__(self, path: Path) -> Hashable:
        return self._choices[path]

    def __iter__(self) -> Iterator[Path]:
        return iter(self._choices)

    def __len__(self) -> int:
        return len(self._choices)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def formula(self) -> Inline:
        """Each option, after the events that lead to it."""
        steps: list[Inline] = []
        for path, option in self.items():
            events = [str(label) for k, label in enumerate(path) if path[:k] not in self]
            bracketed = [f"({x})" if len(events) > 1 and " or " in x else x for x in events]
            condition: Inline = ["if ", joined(bracketed, " and "), ", "] if events else ""
            steps.append([condition, str(option)])
        return joined(steps, "; ") if steps else "there is nothing to choose"

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


class Strategies(Immutable, Displayable, Sequence[Strategy]):
    """The optimal strategies, in the order of the tree, out of a `total` number.

    `method` is "backward induction" or "normal form". `decision` is the last `Decision`, among the
    strategies that were still in the running, and gives the reasons.
    """

    def __init__(
        self,
        model: Model,
        tree: TreeLike,
        criterion: Criterion,
        given: EventLike | None,
        rule: str | None,
    ) -> None:
        if not isinstance(model, Model):
            raise InputError(f"expected a model of uncertainty, but got {excerpt(model)}")
        self.space, self.criterion = model.space, criterion
        self._root = checked_tree(tree, model.domain)
        self.total = self._root.strategy_count()
        given = rereadable(given)
        is_coherent = not model.domain.is_signed and model.domain.rule(rule) in RULES
        prunes = is_coherent and criterion.name != INTERVAL_DOMINANCE
        self.method = BACKWARD_INDUCTION if prunes else NORMAL_FORM
        if not prunes:
            require_few(self.total)
        self._steps: list[Decision] = []
        local = criterion if criterion.name == E_ADMISSIBILITY else Criterion(MAXIMALITY)

        def pruned(parts: list[Plan]) -> list[Plan]:
            if not prunes or len(parts) == 1:
                return parts
            step = Decision(model, [part.gamble for part in parts], local, given, rule)
            self._steps.append(step)
            return [parts[position] for position in cast("list[int]", step.optimal)]

        self._candidates = list(map(Strategy, plans(self._root, pruned)))
        options = {strategy: strategy.gamble for strategy in self._candidates}
        self.decision = Decision(model, options, criterion, given, rule)
        self._optimal = cast("list[Strategy]", self.decision.optimal)

    def definition(self) -> Definition:
        """What was asked, which is what `save` writes. The tree has its rewards at the leaves."""
        asked = {key: x for key, x in self.decision.definition().fields.items() if key != "options"}
        return Definition("strategies", {**asked, "tree": self._root})

    @cached_property
    def certificate(self) -> Certificate | None:
        """That these are all the optimal strategies of the tree.

        If the model's certificates are not about its own outcomes, it proves each decision that
        was made on the way, and does not state the tree.
        """
        last = self.decision.certificate
        steps = [step.certificate_of_dropped() for step in self._steps]
        if last is None or any(step is None and _drops(x) for step, x in zip(steps, self._steps)):
            return None
        if not _is_about(last, [strategy.gamble for strategy in self._candidates]):
            return conjunction([*(step for step in steps if step is not None), last])
        claim = {
            key: x for key, x in last.claim.items() if key not in ("options", "kept", "dropped")
        }
        choices = [[str(option) for option in strategy.values()] for strategy in self]
        claim |= {"kind": "decision tree", "tree": self._root.as_data(), "strategies": choices}
        evidence: dict[str, object] = {"kept": last.claim["kept"], "last": last.evidence}
        if self.method == BACKWARD_INDUCTION:
            evidence["steps"] = [_defeats(step) for step in steps]
        names = [x.formula() for x in self._candidates]
        certificate = Certificate(claim, evidence, names, origin=last.origin)
        return certificate.about(options=last.claim["options"])

    def __getitem__(self, position: int) -> Strategy:  # type: ignore[override]
        return self._optimal[position]

    def __len__(self) -> int:
        return len(self._optimal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategies) and self.decision == other.decision

    def __hash__(self) -> int:
        return hash(self.decision)

    def title(self) -> Inline:
        """The criterion, the number of optimal strategies, and the method."""
        among = [len(self), " of ", counted(self.total, "strategy", "strategies")]
        method = "by backward induction" if self.method == BACKWARD_INDUCTION else "in normal form"
        return [heading(self.criterion, self.decision.given), ": ", among, ", ", method, "."]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.title())
        yield Items(abridged(self, Strategy.formula))


def _drops(step: Decision) -> bool:
    return len(step.optimal) < len(step.keys)


def _defeats(step: Certificate | None) -> list[dict[str, object]]:
    if step is None:
        return []
    return [{"option": k, **x} for k, x in zip(step.claim["dropped"], step.evidence["beaten"])]


def _is_about(certificate: Certificate, gambles: Sequence[Gamble]) -> bool:
    """Whether it is one decision among these very gambles."""
    claim = certificate.claim
    if claim["kind"] != "decision" or "length" in claim or "model" in claim:
        return False
    return all(x is y or x == y for x, y in zip(claim["options"], gambles))
