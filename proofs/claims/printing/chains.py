"""Every proof of an inequality as one chain, from one side of it to the other.

The greater side exceeds the lesser by a sum of products of premises. So each summand leads one step
down from the greater side, or one step up from the lesser. Steps are taken where they cancel
something, and what is left is shown in the middle.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from exact.core.display import Inline
from proofs.claims import nodes
from proofs.claims.nodes import Node, number
from proofs.claims.notation import source, summed
from proofs.claims.polynomials import ONE, Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Link
from proofs.claims.printing.sums import Kind, Premises, divided, product
from proofs.claims.printing.typesetting import width
from proofs.claims.printing.unfolding import factors, unfolded
from proofs.claims.printing.wording import NOUGHT, difference

LINEARITY, MONOTONICITY = "by linearity", "by monotonicity"


class _Step(NamedTuple):
    """The summands that use one premise: in the premises, and multiplied out in the symbols."""

    premise: int
    summands: Polynomial
    value: Polynomial


class _End:
    """One end of a chain: its values from the outside in, and the link after each but the last."""

    def __init__(self, sign: int, node: Node, value: Polynomial) -> None:
        self.sign, self.value, self.nodes = sign, value, [node]
        self.links: list[Link] = []

    def add(self, link: Link, may_follow: Inline = "") -> None:
        """Two links become one if they have the same reason, or the first has `may_follow`."""
        if source(link.value) == source(self.nodes[-1]):
            return
        if self.links and self.links[-1].reason in filter(None, [link.reason, may_follow]):
            earlier, _ = self.links.pop(), self.nodes.pop()
            relation = min(earlier.relation, link.relation, key=[">", ">=", "=="].index)
            link = link._replace(relation=relation, slack=earlier.slack + link.slack)
        self.nodes.append(link.value)
        self.links.append(link)

    def after(self, step: _Step) -> Polynomial:
        return self.value - step.value * self.sign


class Chain:
    """The `links` down from a `start`, between two sides that may be `written` otherwise."""

    def __init__(
        self,
        argument: Argument,
        premises: Premises,
        surplus: Polynomial,
        sides: tuple[Node, Node],
        written: tuple[Node, Node] | None = None,
    ) -> None:
        self.argument, self.premises = argument, premises
        self._expectations: dict[int, Polynomial] = {}
        self._symbols: list[Node] = []
        self._numbers: dict[Hashable, int] = {}
        self.top, self.bottom = self.ends = [
            _End(sign, node, self._expanded(side))
            for sign, side, node in zip((1, -1), sides, written or sides)
        ]
        for end, side in zip(self.ends, sides):
            end.add(Link("==", side, "by definition"))
        self.steps = self._steps_of(surplus)
        self._is_linear = all(
            max(x.summands.degree, x.value.degree) <= 1 and premises[x.premise].kind != Kind.EVIDENT
            for x in self.steps
        )
        for end, side in zip(self.ends, sides) if not surplus else ():
            end.add(Link("==", unfolded(side), "by definition"))
        self.has_moved = False
        self._choice = argument.by_choice({name for _, _, name in argument.attained})
        if surplus.constant and self._is_linear:
            self._take(self._end_for(ONE), [_Step(-1, *[Polynomial.of(surplus.constant)] * 2)])
            surplus -= Polynomial.of(surplus.constant)
        self._constant = Polynomial.of(surplus.constant)
        self._advance(Kind.FACT)
        self._attain()
        self._advance(Kind.BOUND)
        self._advance(Kind.POINTWISE)
        if any(premises[x.premise].reason for x in self.steps):
            self._rewrite(self.steps)
        self.start, self.links = self.top.nodes[0], self._joined()

    @property
    def is_plain(self) -> bool:
        """Whether nothing is left in the middle but what is evident, and that only in part."""
        is_evident = all(self.premises[x.premise].kind == Kind.EVIDENT for x in self.steps)
        return not self.steps or (self.has_moved and is_evident and len(self.steps) < 3)

    def _steps_of(self, surplus: Polynomial) -> list[_Step]:
        def rank(k: int) -> tuple[bool, bool, bool, float]:
            premise = self.premises[k]
            is_late = premise.kind in (Kind.FACT, Kind.EVIDENT)
            length = -width(premise.excess)
            return premise.relation != "==", premise.kind == Kind.EVIDENT, is_late, length

        groups: dict[int, Polynomial] = {}
        for monomial, x in surplus.items():
            if monomial:
                k = min(monomial, key=rank)
                groups[k] = groups.get(k, Polynomial()) + Polynomial([(monomial, x)])
        return [_Step(k, x, self._expanded(self.premises.node(x))) for k, x in groups.items()]

    def _advance(self, last: Kind) -> None:
        """Take the steps up to a kind: those that cancel something, and then the simple ones."""
        while True:
            ready = [x for x in self.steps if self.premises[x.premise].kind <= last]
            moves = [(end, x) for x in ready for end in self.ends if self._cancels(end, x)]
            if not moves and self._rewrite(ready):
                continue
            if not moves:
                moves = [(self._end_for(x.value), x) for x in ready if self._is_simple(x)]
            if not moves:
                return
            end, first = min(moves, key=lambda move: self._rank(*move))
            reason, before, taken = self.premises[first.premise].reason, end.value, [first]
            end.value = end.after(first)
            for other, step in moves:
                is_alike = other is end and self.premises[step.premise].reason == reason
                is_ready = self._is_simple(step) or self._cancels(end, step)
                if is_alike and is_ready and step is not first:
                    end.value = end.after(step)
                    taken.append(step)
            end.value = before
            self._take(end, taken, reason)

    def _rank(self, end: _End, step: _Step) -> tuple[Kind, bool]:
        """Outer kinds come first, and a step goes to an end where it makes a link of its own."""
        premise = self.premises[step.premise]
        return premise.kind, bool(end.links) and end.links[-1].reason == premise.reason

    def _rewrite(self, ready: Sequence[_Step]) -> bool:
        """Take some steps together, if an end is in truth the sum of one side of each."""
        premises = self.premises
        bounds = [x for x in ready if premises[x.premise].kind == Kind.BOUND]
        for steps, end in ((x, end) for x in (ready, bounds) if x for end in self.ends):
            used = [premises[x.premise] for x in steps]
            cofactors = [premises.node(divided(x, Counter([k]))) for k, x, _ in steps]
            node = _combined(cofactors, [x.greater if end is self.top else x.lesser for x in used])
            if end.value.degree and self.argument.are_equal(end.nodes[-1], node):
                end.add(self._equality(end.nodes[-1], node))
                end.value = self._attained(self._expanded(node))
                reasons = [x.reason for x in used if x.reason]
                is_one = reasons.count(reasons[0]) == len(reasons)
                self._take(end, steps, reasons[0] if is_one else "by the above")
                return True
        return False

    def _cancels(self, end: _End, step: _Step) -> bool:
        is_there = any(m and x * end.value.get(m, 0) * end.sign > 0 for m, x in step.value.items())
        return is_there and (self._is_simple(step) or len(end.after(step)) <= len(end.value))

    def _is_simple(self, step: _Step) -> bool:
        """Whether a step is taken even if it cancels nothing."""
        if len(step.value) == 1 or self.premises[step.premise].kind == Kind.POINTWISE:
            return True
        is_fact = self.premises[step.premise].kind == Kind.FACT
        starts_from_constant = is_fact and any(not end.value.degree for end in self.ends)
        return step.value.degree <= 1 and (self._is_linear or starts_from_constant)

    def _end_for(self, value: Polynomial) -> _End:
        """A constant end, or else the one that gets fewer minus signs."""
        is_negative = sum(1 if x > 0 else -1 for m, x in value.items() if m) < 0
        ends = self.ends if is_negative else self.ends[::-1]
        return min(ends, key=lambda end: end.value.degree > 0)

    def _take(self, end: _End, steps: Sequence[_Step], reason: Inline = "") -> None:
        summands = Polynomial.sum(x.summands for x in steps)
        before = end.value
        end.value -= Polynomial.sum(x.value for x in steps) * end.sign
        relation, slack = self.premises.relation(summands) or "", self.premises.node(summands)
        if not before.degree and (arithmetic := self._with_bounds(end.value, steps)):
            end.add(Link("==", arithmetic))
        is_member = isinstance(reason, list)
        end.add(
            Link(relation, self._node(end.value), reason, slack), self._choice if is_member else ""
        )
        self.steps = [x for x in self.steps if x not in steps]
        self.has_moved = True

    def _with_bounds(self, value: Polynomial, steps: Sequence[_Step]) -> Node | None:
        """A value with a number for each symbol, if the steps just put these in."""
        bounds = {}
        for step in steps:
            slopes = step.value.linear_part()
            if step.value.degree != 1 or len(slopes) != 1:
                return None
            [(k, x)] = slopes.items()
            if k in bounds or abs(x) != abs(value.get((k,), 0)):
                return None
            bounds[k] = number(-step.value.constant / x)
        if not bounds or len(value) < 2 or all(x == NOUGHT for x in bounds.values()):
            return None
        return self._sum(value, [bounds.get(k, x) for k, x in enumerate(self._symbols)])

    def _attain(self) -> None:
        """Write each attained term as its expectation."""
        for term, expectation, _ in self.argument.attained:
            if len(symbol := self._expanded(term)) == symbol.degree == 1:
                self._expectations[terms_in([symbol])[0]] = self._expanded(expectation)
        for end in self.ends:
            if self._attained(end.value) != end.value:
                end.value = self._attained(end.value)
                end.add(Link("==", self._node(end.value), self._choice))
        self.steps = [x._replace(value=self._attained(x.value)) for x in self.steps]

    def _attained(self, value: Polynomial) -> Polynomial:
        factors = {k: self._expectations.get(k, Polynomial.unknown(k)) for k in terms_in([value])}
        return Polynomial.sum(
            prod((factors[k] for k in m), start=ONE * x) for m, x in value.items()
        )

    def _joined(self) -> list[Link]:
        """The links of both ends, with the steps that are left between them."""
        top, bottom = self.top, self.bottom
        if self.steps or self._constant:
            self._bridge()
        if top.value != bottom.value or not (top.links or bottom.links):
            top.links.append(self._equality(top.nodes[-1], bottom.nodes[-1]))
        elif top.links and (not bottom.links or width(bottom.nodes[-1]) < width(top.nodes[-1])):
            top.links[-1] = top.links[-1]._replace(value=bottom.nodes[-1])
        back = [link._replace(value=node) for link, node in zip(bottom.links, bottom.nodes)]
        return [*top.links, *back[::-1]]

    def _bridge(self) -> None:
        """Show the steps that are left as they are, on top of the lesser end."""
        top, lesser = self.top, self.bottom.nodes[-1]
        rest = Polynomial.sum([self._constant, *(x.summands for x in self.steps)])
        slack = self.premises.node(rest)
        top.add(self._equality(top.nodes[-1], difference(lesser, -slack)))
        top.add(Link(self.premises.relation(rest) or "", lesser, slack=slack))
        top.value = self.bottom.value

    def _equality(self, left: Node, right: Node) -> Link:
        if not self.argument.is_zero(left - right):
            return Link("==", right, "by the equations above")
        both = left - right
        is_plain = unfolded(both) == both and not any(
            isinstance(x, nodes.Power) for x in both.walk()
        )
        return Link("==", right, LINEARITY if is_plain else "")

    def _expanded(self, node: Node) -> Polynomial:
        """A number as a polynomial in symbols. A square and a quotient each stay one symbol."""
        match node:
            case nodes.Power(nodes.Sum()):
                return self._symbol(node, node)
            case nodes.Quotient(top, nodes.Number(bottom)):
                return self._expanded(top) * (1 / bottom)
            case nodes.Quotient():
                return self._symbol(node, node)
            case nodes.Negative(operand):
                return -self._expanded(operand)
            case nodes.Sum(operands):
                return Polynomial.sum(map(self._expanded, operands))
            case nodes.Power(base, nodes.Number(exponent)):
                return self._expanded(nodes.Product((base,) * int(exponent)))
            case nodes.Product((first, *others)):
                return self._expanded(first) * self._expanded(
                    nodes.Product.of(others or [number(1)])
                )
        value = self.argument.meaning.leaf(node)
        return value[0] if value[1] == ONE and not value[0].degree else self._symbol(value, node)

    def _symbol(self, key: Hashable, node: Node) -> Polynomial:
        if key not in self._numbers:
            self._numbers[key] = len(self._symbols)
            self._symbols.append(node)
        return Polynomial.unknown(self._numbers[key])

    def _node(self, value: Polynomial) -> Node:
        """As a sum, or as a product if that is shorter."""
        node = self._sum(value, self._symbols)
        if value.degree < 2 or len(value) < 2:
            return node
        coefficient, found = factors(value)
        for place, (factor, n) in enumerate(found):
            if coefficient < 0 and n % 2 and len(factor) > 1:
                coefficient, found[place] = -coefficient, (-factor, n)
        powers = (nodes.power(self._sum(x, self._symbols), n) for x, n in found)
        return min(node, summed([product(coefficient, powers)]), key=width)

    @staticmethod
    def _sum(value: Polynomial, symbols: Sequence[Node]) -> Node:
        """With the positive summands first, and the constant last."""
        ordered = sorted(value, key=lambda m: (not m, value[m] < 0, sorted(m)))
        if ordered and value[ordered[0]] < 0 < value.constant:
            ordered.insert(0, ordered.pop())
        return summed(
            (value[m], [nodes.power(symbols[k], n) for k, n in Counter(m).items()]) for m in ordered
        )


def _combined(cofactors: Sequence[Node], values: Sequence[Node]) -> Node:
    """The sum of their products."""
    parts = [product(Fraction(1), pair) for pair in zip(cofactors, values)]
    return summed(sorted((part for part in parts if part[0]), key=lambda part: part[0] < 0))
