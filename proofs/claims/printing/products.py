"""That one of some equations holds, shown at once: the product of their differences is zero.

A tree of cases would refute each way in which all of them can fail, one sign at a time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofs.claims import nodes
from proofs.claims.nodes import Node
from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.printing.arguments import Argument
from proofs.claims.printing.inequalities import identity
from proofs.claims.printing.outline import Ground, sides_of
from proofs.claims.printing.sums import Premises
from proofs.claims.printing.wording import Wording
from proofs.claims.steps import Fact
from proofs.claims.translation import Conjunction, Formula


def product_of_equations(notation: Wording, supposed: Sequence[Node]) -> Argument | None:
    """The proof, if the conclusion is of this form and the equations that are given suffice."""
    hypotheses, conclusion = sides_of(notation.translation)
    if not isinstance(conclusion, Conjunction) or not conclusion.is_denied:
        return None
    denials = [x for x in conclusion.parts if isinstance(x, Conjunction) and x.is_denied]
    options = [_equations(x._replace(is_denied=False), is_whole=True) for x in denials]
    if len(options) < max(len(conclusion.parts), 2) or any(len(x) != 1 for x in options):
        return None
    from proofs.claims.printing.shortening import Shortener, evident_premises

    given = _equations(Conjunction(hypotheses))
    argument = Argument(notation, {x: Ground(x, "hypothesis") for x in given}, supposed)
    premises = Premises(notation)
    usable = terms_in(argument.premise(premises, x, is_equation=True) for x in given)
    if not notation.translation.models.is_signed:
        usable += evident_premises(argument, premises, ["P"])
    target = nodes.Product.of(notation.polynomial(argument.cancelled(x)[0]) for [x] in options)
    found = Shortener(argument, premises, usable, target).forwards(is_strict=False)
    if not found or premises.relation(found[1]) != "==":
        return None
    multiplier, surplus = found
    argument.recall(given, [x.opposite() for x in given], with_hypotheses=True)
    argument.equations += [x.excess for x in premises if x.relation == "=="]
    value = premises.node(multiplier) * target if multiplier.degree else target
    argument.say("Multiplying out,")
    scale = 1 if multiplier.degree else 1 / multiplier.constant
    argument.chain(value, identity(value, premises, surplus * scale))
    argument.say("So one of the differences in the first line is 0, as was claimed.")
    return argument


def _equations(formula: Formula, is_whole: bool = False) -> list[Fact]:
    """One half of each equation of a formula; but none if it says more, and `is_whole`."""
    parts = list(_conjuncts(formula))
    halves = [x for x in parts if isinstance(x, Polynomial) and -x in parts]
    if is_whole and len(halves) < len(parts):
        return []
    return [Fact(x) for place, x in enumerate(halves) if -x not in halves[:place]]


def _conjuncts(formula: Formula) -> Iterator[Formula]:
    match formula:
        case Conjunction((Conjunction(parts, True),), True) | Conjunction(parts, False):
            for part in parts:
                yield from _conjuncts(part)
        case _:
            yield formula
