"""Proofs of a formula that cut the box into cells, with polynomial witnesses on each.

The witnesses are those of `linear`, for every point of a cell at once. They need not be normalised.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..arithmetic import constant, number
from ..cells import ANY_SIGN, NON_NEGATIVE, POSITIVE, RELATIONS, ZERO, Cell, Equation
from ..formulas import NO_VALUE, UNDECIDED, Branch, Quotient, require_right
from ..limits import require, spend
from ..models.parametric import Assessment, ParametricModel, Row, Sparse, Term
from ..polynomial import Fact, Polynomial, refute
from ..reading import Record, count, item_of, one_of, pairs_in, place_in, record, records, sequence

MAX_POWER = 1000


class Asked(NamedTuple):
    """The claim that a formula gives the lower (`sign` 1) or upper (-1) prevision of a term."""

    model: ParametricModel
    term: Term
    sign: int
    is_regular: bool
    formula: Sequence[Branch]


def require_partition(asked: Asked, evidence: Record) -> None:
    """Premises: the steps hold on the whole box. Conclusion: the formula is right throughout."""
    table = [asked.model.polynomial(x) for x in sequence(evidence["polynomials"])]
    _Proof(asked, table).follow(evidence["steps"], Cell(asked.model.ranges), UNDECIDED)


class _Proof:
    """Steps, which cite polynomials by their places in a table."""

    def __init__(self, asked: Asked, table: Sequence[Polynomial]) -> None:
        self.asked, self.table = asked, table
        self.model, self.term = asked.model, asked.term
        self.objective = asked.term.weighted.times(Polynomial.constant(asked.sign))

    def follow(self, data: object, cell: Cell, found: Quotient | str) -> None:
        """The formula is right on a cell, on which something may have been `found` already.

        A cut leaves two parts that make up the cell. What was found on the cell holds on both.
        The last step shows that the part that is left is empty, or that the formula is right there.
        """
        steps = records(data)
        require(bool(steps), "a cell has no steps")
        for step in steps[:-1]:
            if "cut" in step:
                side, kept = self.cited(step["cut"]), one_of(step["keep"], "relation", ">", ">=")
                self.follow(step["rest"], cell.where(side, ANY_SIGN - RELATIONS[kept]), found)
                cell.assume(side, RELATIONS[kept])
            elif "value" in step:
                found = self.by_value(record(step["value"]), cell)
            elif "loss" in step:
                found = self.by_loss(record(step["loss"]), cell)
            elif "impossible" in step:
                found = self.by_impossible_condition(record(step["impossible"]), cell)
            else:
                self.by_algebra(step, cell)
        ending = one_of(steps[-1]["end"], "ending", "formula", "empty", "refuted")
        if ending == "formula":
            if not cell.is_empty():  # it may lie on a boundary that another part has
                require_right(self.asked.formula, found, cell)
        elif ending == "empty":
            require(cell.is_empty(), "a cell is not shown to be empty")
        else:
            premises = [self.premise(item, cell) for item in sequence(steps[-1]["premises"])]
            refute(steps[-1]["refutation"], premises)

    def by_algebra(self, step: Record, cell: Cell) -> None:
        """One of the rules of `Cell`."""
        if "sum" in step:
            summands = [sequence(item) for item in sequence(step["sum"])]
            require(all(summands), "a summand has no weight")
            cell.by_sum((number(x), list(map(self.cited, places))) for x, *places in summands)
        elif "product" in step:
            factors = pairs_in(step["product"])
            cell.by_product([(self.cited(x), count(n, 1, MAX_POWER)) for x, n in factors])
        else:
            unknown = place_in(self.model.ranges, step["solve"])
            cell.by_equation(Equation(unknown, *map(self.cited, sequence(step["as"], 2))))

    def by_value(self, data: Record, cell: Cell) -> Quotient:
        """The lower prevision of f given B is v, a quotient with a positive denominator.

        Premises: the stakes never pay more than (f - v)·1_B. Under the natural rule, a reserve
        loses wherever a stake's condition reaches outside B. After the layers outside B, a mass
        meets the assessments that are left, allows B, and gives (f - v)·1_B expectation zero.
        Further layers rule out the rest.
        Why: the stakes, with a little of the reserve, make every lower price acceptable. No higher
        one is, since the layers outside B rule out the bets that the mass does not meet. All the
        layers together show that the model avoids partial loss.
        """
        top, bottom = map(self.cited, sequence(data["ratio"], 2))
        cell.require(bottom, POSITIVE, "the denominator of a value may not be positive")
        gain = self.objective.times(bottom).plus(self.term.weights.times(-top))
        staked = self.require_dominance(data["stakes"], gain, self.model.states, cell)
        if not self.asked.is_regular and not staked <= self.term.given:
            self.require_loss(record(data["reserve"]), staked, self.term.given, cell)
        left = self.model.assessments
        for item in sequence(data["layers"], 0 if self.asked.is_regular else None):
            layer = self.vector(item, len(self.model.states))
            require(self.term.given.isdisjoint(layer), "a layer has mass inside the condition")
            left = self.survivors(layer, left, cell)
        masses = self.vector(data["mass"], len(self.model.states))
        cell.require(self.term.weights.dot(masses), POSITIVE, "a mass may miss the condition")
        cell.require(gain.dot(masses), ZERO, "a mass may not attain the value")
        left = [x for x in self.survivors(masses, left, cell) if not self.term.given <= x.condition]
        for item in sequence(data["consistency"]):
            left = self.survivors(self.vector(item, len(self.model.states)), left, cell)
        require(not left, "the layers do not rule out a partial loss")
        return Quotient(top if self.asked.sign > 0 else -top, bottom)

    def by_loss(self, data: Record, cell: Cell) -> str:
        """Premises: some stakes lose a positive amount wherever one has its condition.
        Conclusion: the model incurs partial loss, as they still lose with a small enough ε.
        """
        require(bool(sequence(data["stakes"])), "all the stakes are zero")
        self.require_loss(data, frozenset(), frozenset(), cell)
        return NO_VALUE

    def by_impossible_condition(self, data: Record, cell: Cell) -> str:
        """Premises: the stakes never pay more than -c·1_B, for a positive amount c.
        Conclusion: no member allows B, so the regular rule gives no value.
        """
        require(self.asked.is_regular, "only the regular rule needs a possible condition")
        amount = self.cited(data["amount"])
        cell.require(amount, POSITIVE, "a loss may not be positive")
        ceiling = self.term.weights.times(-amount)
        self.require_dominance(data["stakes"], ceiling, self.model.states, cell)
        return NO_VALUE

    def require_loss(
        self, data: Record, also: frozenset[int], ignored: frozenset[int], cell: Cell
    ) -> None:
        """Stakes that lose on their own conditions and `also` on some states, unless `ignored`.
        Elsewhere they pay nothing."""
        amount = self.cited(data["amount"])
        cell.require(amount, POSITIVE, "a loss may not be positive")
        places = self.vector(data["stakes"], len(self.model.assessments))
        states = also.union(*(self.model.assessments[i].condition for i in places)) - ignored
        ceiling = Row([(-amount, constant(len(self.model.states), 1))])
        self.require_dominance(data["stakes"], ceiling, states, cell)

    def require_dominance(
        self, data: object, ceiling: Row, states: Collection[int], cell: Cell
    ) -> frozenset[int]:
        """Stakes that never pay more than a ceiling on some states. Return their conditions."""
        staked: frozenset[int] = frozenset()
        for i, stake in self.vector(data, len(self.model.assessments)).items():
            gain, condition, is_equality, _ = self.model.assessments[i]
            if not is_equality:
                cell.require(stake, NON_NEGATIVE, "a stake may be negative")
            spend(len(self.model.states))
            ceiling, staked = ceiling.plus(gain.times(-stake)), staked | condition
        for slack in ceiling.entries(states):
            cell.require(slack, NON_NEGATIVE, "the stakes may pay too much")
        return staked

    def survivors(self, layer: Sparse, left: Sequence[Assessment], cell: Cell) -> list[Assessment]:
        """The assessments that a layer meets, less those whose conditions it surely allows."""
        for mass in layer.values():
            cell.require(mass, NON_NEGATIVE, "a mass may be negative")
        positive = {j for j, mass in layer.items() if cell.signs(mass) <= POSITIVE}
        survivors = []
        for assessment in left:
            gain, condition, is_equality, _ = assessment
            allowed = ZERO if is_equality else NON_NEGATIVE
            cell.require(gain.dot(layer), allowed, "a mass may break an assessment")
            total = Polynomial.sum(mass for j, mass in layer.items() if j in condition)
            if condition.isdisjoint(positive) and not cell.signs(total) <= POSITIVE:
                survivors.append(assessment)
        return survivors

    def premise(self, data: object, cell: Cell) -> Fact:
        """Read a fact that is known on the cell."""
        place, relation = sequence(data, 2)
        fact = Fact(self.cited(place), one_of(relation, "relation", ">", ">=", "=="))
        cell.require(fact.polynomial, RELATIONS[fact.relation], "a premise may not hold")
        return fact

    def vector(self, data: object, size: int) -> Sparse:
        """Read pairs of a place and a polynomial."""
        pairs = pairs_in(data)
        vector = {count(place, 0, size - 1): self.cited(x) for place, x in pairs}
        require(len(vector) == len(pairs), "a place appears twice in a vector")
        return vector

    def cited(self, place: object) -> Polynomial:
        """A polynomial of the table."""
        return item_of(self.table, place)
