"""Decision trees: exactly these strategies are optimal among all strategies of the tree.

A strategy takes an option at each decision node that it can reach, and earns a gamble. It is
stated by those options, in the order in which the tree lists their nodes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..arithmetic import Vector, combination, constant, event
from ..kinds import checks
from ..limits import require, spend
from ..models.assessments import Term, condition, model_of, rule_of
from ..reading import Record, listing, names, place_in, record, records, sequence, show
from ..words import vector_in_words
from .decisions import (
    Decision,
    Options,
    criterion_in_words,
    read_criterion,
    require_beaten,
    require_decision,
)


class Plan(NamedTuple):
    """A strategy for a part of the tree. Its gamble is zero wherever that part is not reached."""

    choices: tuple[str, ...]
    gamble: Vector


class Induction:
    """The strategies of a tree, less those with a part that the `steps` show to be beaten."""

    def __init__(self, claim: Record, evidence: Record) -> None:
        self.model = model_of(claim, "assessments", "vertices")
        self.size, self.rule = len(self.model.outcomes), rule_of(claim)
        self.given = condition(claim["given"], self.size) if "given" in claim else None
        self.criterion, self.pessimism = read_criterion(claim)
        self.steps: Iterator[object] | None = None
        if self.criterion != "interval-dominance" and "steps" in evidence:
            self.steps = iter(sequence(evidence["steps"]))

    def decision(self, plans: Sequence[Plan], kept: list[int]) -> Decision:
        """The claim that these of the plans are optimal, and the others are not."""
        options = [Term(plan.gamble, self.given) for plan in plans]
        dropped = sorted(set(range(len(plans))) - set(kept))
        return Decision(
            self.model, options, self.rule, self.criterion, self.pessimism, kept, dropped
        )

    def pruned(self, plans: list[Plan]) -> list[Plan]:
        """Drop some of the plans for one part of the tree, by the next of the steps.

        Premises: each `option` that the step lists is beaten by another plan or, for
        E-admissibility, by a mixture of them. The criterion is not interval dominance.
        Conclusion: the optimal strategies are the same with and without those that contain it.
        Why: put the winner in its place, and the gain in the whole strategy is the same gamble, of
        positive lower prevision. So that strategy is best under no member, is beaten, and has a
        lower and an upper prevision below the new one's. As there are finitely many, some strategy
        that is left is better in the same way, and so beats whatever the dropped one did.
        """
        if self.steps is None or len(plans) == 1:
            return plans
        parts = records(next(self.steps, None))
        dropped = [place_in(plans, part["option"]) for part in parts]
        if parts:
            options = Options(self.decision(plans, []))
            rivalry = "e-admissibility" if self.criterion == "e-admissibility" else "maximality"
            for option, part in zip(dropped, parts):
                require_beaten(options, option, rivalry, part)
        return [plans[k] for k in sorted(set(range(len(plans))) - set(dropped))]

    def plans(self, node: Record, reached: Vector) -> list[Plan]:
        """Those of a node that is reached on an event."""
        if "choose" in node:
            options = records(node["choose"])
            return [
                Plan((name, *plan.choices), plan.gamble)
                for name, option in zip(names([x["name"] for x in options], "options"), options)
                for plan in self.pruned(self.plans(record(option["then"]), reached))
            ]
        if "observe" in node:
            return self._observed(records(node["observe"]), reached)
        return [Plan((), Vector.read(node["gamble"], self.size).times(reached))]

    def _observed(self, branches: Sequence[Record], reached: Vector) -> list[Plan]:
        cells = [event(branch["event"], self.size).times(reached) for branch in branches]
        covered = combination(self.size, [(1, cell) for cell in cells])
        is_partition = covered.key() == reached.key() and not any(x.is_zero() for x in cells)
        require(is_partition, "the events of a chance node are not a partition")
        found: list[Plan] = []
        for branch, cell in zip(branches, cells):
            later = self.pruned(self.plans(record(branch["then"]), cell))
            found = self._joined(self.pruned(found), later) if found else later
        return found

    def _joined(self, earlier: Sequence[Plan], later: Sequence[Plan]) -> list[Plan]:
        spend(len(earlier) * len(later) * (100 + len(earlier[0].choices) + len(later[0].choices)))
        return [
            Plan(x.choices + y.choices, combination(self.size, [(1, x.gamble), (1, y.gamble)]))
            for x in earlier
            for y in later
        ]


@checks("decision tree")
def check_tree(claim: Record, evidence: Record) -> str:
    """Premises: of the strategies that pruning leaves, the evidence `last` shows that the criterion
    keeps those at the positions `kept`, and drops all others. Those are the claim's `strategies`.
    Conclusion: they are the optimal strategies of the whole tree.
    Why: by `pruned`, no step has changed which strategies are optimal.
    """
    induction, tree = Induction(claim, evidence), record(claim["tree"])
    plans = induction.plans(tree, constant(induction.size, 1))
    require(not list(induction.steps or ()), "a step is left over")
    kept = [place_in(plans, k) for k in sequence(evidence["kept"])]
    require(len(set(kept)) == len(kept), "a strategy is kept twice")
    decision = induction.decision(plans, kept)
    require_decision(decision, record(evidence["last"]))
    strategies = [list(plans[k].choices) for k in kept]
    require(claim["strategies"] == strategies, "these are not the strategies that are kept")
    return sentence(induction, decision, tree, strategies)


def tree_in_words(node: Record, size: int) -> str:
    """A tree that has been checked."""

    def branch(data: Record) -> str:
        label = (
            show(data["name"]) if "choose" in node else vector_in_words(event(data["event"], size))
        )
        return f"{label}: {tree_in_words(record(data['then']), size)}"

    for verb in ("choose", "observe"):
        if verb in node:
            return f"{verb} [{listing(records(node[verb]), branch, '; ')}]"
    return vector_in_words(Vector.read(node["gamble"], size))


def sentence(
    induction: Induction, decision: Decision, tree: Record, strategies: Sequence[list[str]]
) -> str:
    """The claim in words."""
    given = "" if induction.given is None else f" given {vector_in_words(induction.given)}"
    return (
        f"{induction.model.words}: in the tree {tree_in_words(tree, induction.size)}{given},"
        f" {criterion_in_words(decision)} keeps exactly the strategies {listing(strategies, show)}"
    )
