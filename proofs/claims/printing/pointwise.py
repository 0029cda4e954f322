"""The one inequality between gambles that lies behind several expectations in a sum.

A certificate has a summand for each cell and each product of bounds there. Added up, these say such
things as that (2f + 1)^2 is at least 25 on an event, which is what a reader wants to see.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.core.display import Inline, listed
from proofs.claims import nodes
from proofs.claims.cells import degree_in_names
from proofs.claims.nodes import Call, Comparison, Name, Node
from proofs.claims.notation import balanced, summed
from proofs.claims.polynomials import ONE, ZERO, Monomial, Polynomial
from proofs.claims.printing.arguments import Argument
from proofs.claims.printing.chains import MONOTONICITY
from proofs.claims.printing.sums import Kind, Part, Premise, Premises, product
from proofs.claims.printing.typesetting import formula, width
from proofs.claims.printing.unfolding import factors
from proofs.claims.printing.wording import NOUGHT
from proofs.claims.terms import tables_of

Regions = dict[Polynomial, int]
"""Each formula that a gamble has somewhere, with the atoms where it does."""


def gathered(argument: Argument, premises: Premises, surplus: Polynomial) -> Polynomial:
    """The same sum with one premise for each mass function, where that is shorter, and stated."""
    groups: dict[str, dict[Monomial, Part]] = defaultdict(dict)
    for monomial, x in surplus.items():
        if found := _as_expectation(argument, premises, monomial):
            groups[found[0]][monomial] = product(x, found[1])
    for name, group in groups.items():
        taken = Polynomial((m, surplus[m]) for m in group)
        scale = taken.content()
        written = summed((x / scale, parts) for x, parts in group.values())
        gamble, divisor = argument.translation.value(written)
        if len(group) < 2 or divisor != ONE or not degree_in_names(gamble):
            continue
        regions = _regions(argument, gamble, name)
        options = ([*_parts(argument, premises, regions, x)] for x in [*regions, ZERO])
        parts = min(options, key=lambda parts: width(summed(parts)))
        odd = [x for value in regions if value for x, n in factors(value)[1] if n % 2]
        if width(summed(parts)) < width(written) and all(degree_in_names(x) < 2 for x in odd):
            _state(argument, premises, balanced(parts, ">="), regions, name)
            sides = balanced([(x, _expected(name, factors)) for x, factors in parts], ">=")
            premise = Premise(sides.left, sides.right, ">=", Kind.POINTWISE, MONOTONICITY)
            surplus += premises.unknown(premise) * scale - taken
    return surplus


def _as_expectation(
    argument: Argument, premises: Premises, monomial: Monomial
) -> tuple[str, list[Node]] | None:
    """A product as the expectation of some factors, in which no mass function is named."""
    means = [k for k in monomial if premises[k].is_expectation or premises.atoms_of(premises[k])]
    if not means or premises.is_zero(monomial):
        return None
    main = max(means, key=lambda k: width(premises[k].greater))
    others = list(monomial)
    others.remove(main)
    mean = premises[main].greater
    if not isinstance(mean, Call) or len(mean.arguments) > 1 or mean.name == "P0":
        return None
    if any(premises[k].lesser != NOUGHT and premises[k].kind == Kind.BOUND for k in others):
        return None
    found = [*(premises[k].excess for k in others), mean.arguments[0]]
    names = {x.name.rstrip("'") for node in found for x in node.walk() if isinstance(x, Call)}
    is_primed = any("'" in formula(x).text for x in found)
    if is_primed or not names.isdisjoint([*argument.choices, "mean"]):
        return None
    return "P" if mean.name == "E" else mean.name, found


def _regions(argument: Argument, gamble: Polynomial, name: str) -> Regions:
    choice, regions = argument.choices.get(name), defaultdict[Polynomial, int](int)
    tables = tables_of(gamble, argument.translation.size)
    for atom in choice.atoms if choice and choice.atoms else argument.meaning.atoms:
        regions[Polynomial((m, table[atom]) for m, table in tables.items())] |= 1 << atom
    return regions


def _parts(
    argument: Argument, premises: Premises, regions: Regions, base: Polynomial
) -> Iterator[Part]:
    """A gamble as one formula, and what each region adds to that."""
    notation = argument.notation
    node = notation.factorised(base)
    if isinstance(node, nodes.Sum):
        yield from ((x, tuple(parts)) for x, parts in notation.summands(base))
    elif base:
        yield product(Fraction(1), [node])
    for value, atoms in regions.items():
        if value != base:
            summands = notation.summands(value - base)
            sign = 1 if any(x > 0 for x, _ in summands) else -1
            event = notation.event_on(atoms, premises.empty)
            yield product(Fraction(sign), [notation.factorised((value - base) * sign), event])


def _expected(name: str, factors: Sequence[Node]) -> list[Node]:
    """The expectation of a product, with the numbers taken out."""
    numbers = [x for x in factors if nodes.is_number(x)]
    varying = [x for x in factors if not nodes.is_number(x)]
    if not varying:
        return numbers
    gamble = nodes.Product.of(varying)
    return [
        *numbers,
        nodes.call("E" if name == "P" and not nodes.is_event(gamble) else name, gamble),
    ]


def _state(
    argument: Argument,
    premises: Premises,
    inequality: Comparison,
    regions: Regions,
    name: str,
) -> None:
    """Say that it holds, and how its sides differ where that is not evident."""
    notation, choice = argument.notation, argument.choices.get(name)
    is_everywhere = not choice or choice.kind != "conditioned"
    where = (
        " everywhere" if is_everywhere else [" wherever ", formula(Name(name, "real")), " has mass"]
    )
    statement = argument.asserted(inequality, None if is_everywhere else name)
    remarks: list[Inline] = []
    for value, atoms in regions.items():
        odd = [x for x, n in factors(value)[1] if n % 2] if value else []
        if len(odd) > 1 and value.degree > 1:
            event = notation.event_on(atoms, premises.empty)
            place = "" if event == nodes.Certain() else [" on ", formula(event)]
            remarks.append([formula(notation.factorised(value)), place])
    because = [", as the difference is ", listed(remarks)] if remarks else ""
    argument.say("We have ", statement, where, because, ".")
