"""The proof of one inequality from a sum of products of premises: as a chain, or as an identity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from proofs.claims import nodes
from proofs.claims.nodes import Comparison, Node, number
from proofs.claims.notation import CONVERSE
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.printing.arguments import Argument, Goal, Link
from proofs.claims.printing.chains import LINEARITY, MONOTONICITY, Chain
from proofs.claims.printing.sums import Premises, divided, multiplied
from proofs.claims.printing.typesetting import LINE, width
from proofs.claims.printing.unfolding import cancelled
from proofs.claims.printing.wording import NOUGHT, difference


def write_proof(
    argument: Argument,
    goal: Goal,
    premises: Premises,
    surplus: Polynomial,
    multiplier: Polynomial = ONE,
) -> None:
    """Prove a goal whose excess, times a multiplier, is the `surplus`: both in the premises."""
    notation, scale = argument.notation, 1 / multiplier.content()
    surplus, multiplier = surplus * scale, multiplier * scale
    factor = premises.node(multiplier)
    sides = goal.sides or notation.sides(goal.excess)
    divisor, surplus = _cancelled(argument, goal.divisor if goal.sides else ONE, premises, surplus)
    whole = multiplied(factor, notation.factorised(divisor))
    written = sides if whole == number(1) else None
    cleared = _cleared(argument, sides, divisor)
    if not cleared and divisor == goal.divisor:
        cleared = notation.sides(goal.excess)
    cleared = cleared or (multiplied(notation.factorised(divisor), difference(*sides)), NOUGHT)
    greater, lesser = (multiplied(factor, x) for x in cleared)
    excess = multiplied(whole, difference(*sides))
    links = write_chain(
        argument, premises, surplus, (greater, lesser), goal.ascends, written, excess
    )
    argument.is_equation = all(link.relation == "==" for link in links)
    statement = goal.equation if argument.is_equation else goal.statement
    argument.conclusion = statement
    if whole != number(1):
        is_positive = premises.relation(multiplier) == ">"
        sign = argument.asserted(Comparison(whole, NOUGHT, ">" if is_positive else ">="))
        is_short = width(whole) < LINE / 2
        if is_positive:
            argument.say("Dividing by ", sign if is_short else "the positive factor")
            argument.say("gives ", statement, ".")
        else:
            argument.say(
                "As ", sign if is_short else "the factor is not negative", ", ", statement, "."
            )
    elif not goal.sides:
        argument.say("Hence ", statement, ".")


def write_chain(
    argument: Argument,
    premises: Premises,
    surplus: Polynomial,
    sides: tuple[Node, Node],
    ascends: bool,
    written: tuple[Node, Node] | None = None,
    excess: Node | None = None,
) -> list[Link]:
    """Display a chain between two sides, or else an identity for the `excess` of the greater."""
    chain = Chain(argument, premises, surplus, sides, written)
    if chain.is_plain:
        _display(argument, chain.start, chain.links, ascends)
        return chain.links
    excess = excess or difference(*sides)
    links = identity(excess, premises, surplus)
    _display(argument, excess, links)
    return links


def _cancelled(
    argument: Argument, divisor: Polynomial, premises: Premises, surplus: Polynomial
) -> tuple[Polynomial, Polynomial]:
    """Divide both by each positive premise that is a factor of both."""
    for k in premises.positive_factor(surplus).elements() if divisor.degree else ():
        node = premises[k].excess
        if all(
            x.operator in ("P", "lower", "upper") for x in node.walk() if isinstance(x, nodes.Call)
        ):
            quotient, remainder = cancelled(divisor, argument.translation.value(node)[0])
            if remainder == ONE and quotient.degree:
                divisor, surplus = quotient, divided(surplus, Counter([k]))
    return divisor, surplus


def _cleared(
    argument: Argument, sides: Sequence[Node], divisor: Polynomial
) -> Sequence[Node] | None:
    """Each side times the divisor, if that leaves neither with a denominator."""
    found = []
    for side in sides:
        top, bottom = argument.translation.value(side)
        if divisor == bottom == ONE:
            found.append(side)
            continue
        top, bottom = cancelled(top * divisor, bottom)
        if bottom != ONE:
            return None
        found.append(argument.notation.factorised(top))
    return found


def identity(value: Node, premises: Premises, surplus: Polynomial) -> list[Link]:
    """The links that show a value to be the `surplus`, and so not to be negative."""
    node = premises.node(surplus)
    last = Link(premises.relation(surplus) or "", NOUGHT, slack=node)
    return [last] if node in (value, NOUGHT) else [Link("==", node), last]


def _display(argument: Argument, start: Node, links: Sequence[Link], ascends: bool = False) -> None:
    """A descending chain after the words that lead to it, and turned round if it `ascends`."""
    reasons = [link.reason for link in links]
    if "by exchangeability" in reasons:
        argument.say("By exchangeability, then,")
    elif MONOTONICITY in reasons:
        argument.say("Taking expectations,")
    elif LINEARITY in reasons:
        argument.say("By linearity,")
    elif reasons == ["by the above"]:
        argument.say("Together these give")
    elif not any(reasons):
        argument.say("Multiplying out,")
    else:
        argument.say("Then" if argument.has_begun else "We have")
    if ascends:
        *values, start = start, *(link.value for link in links)
        links = [
            Link(CONVERSE[relation], value, reason, -slack if relation == "==" else slack)
            for (relation, _, reason, slack), value in zip(links, values)
        ][::-1]
    argument.chain(start, links)
