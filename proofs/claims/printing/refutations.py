"""A counterexample in words: the model, the value of each term, and the comparison that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.display import (
    Block,
    Equation,
    Formula,
    Inline,
    Math,
    Paragraph,
    abridged,
    abridged_table,
    joined,
)
from exact.core.gambles import Event, Gamble
from exact.core.notation import listed as vector
from exact.core.notation import outcomes
from exact.core.symbols import math, words
from proofs.claims import nodes
from proofs.claims.capacity_classes import Family, mobius_on
from proofs.claims.claim import Claim
from proofs.claims.nodes import Comparison, Node
from proofs.claims.notation import source
from proofs.claims.printing.arguments import LINE, listed, sign_of
from proofs.claims.printing.typesetting import formula
from proofs.claims.systems import Systems
from proofs.claims.worlds import Arithmetic, World

if TYPE_CHECKING:
    from proofs.claims.counterexamples import Counterexample

Value = Callable[[Node], Fraction]

_ENVELOPES = "lower", "upper", "regular_lower", "regular_upper"


_ABOUT_MEMBER = "P", "E", "var", "cov", "independent"


def in_words(found: Counterexample, claim: Claim, world: World, value: Value) -> Iterator[Block]:
    """The space, the model, and why the claim fails there."""
    space = math("<space> = @", outcomes(found.space.event(found.space.constant(1))))
    values = [math("@ = @", formula(x), _value_of(found[x.name])) for x in claim.names]
    title = Math("Counterexample.", r"\textit{Counterexample.}")
    yield Paragraph([title, " Let ", listed([space, *values]), "."])
    functions = (x for x in claim.nodes if isinstance(x, nodes.Function))
    has_member = any(x.name in _ABOUT_MEMBER for x in functions)
    if isinstance(found.model, Systems) or isinstance(claim.models, Family):
        yield from found.model.describe()
    elif world.mobius:
        masses = mobius_on(found.space, world).items()
        shown = abridged(masses, lambda x: math("m(@) = @", outcomes(x[0]), x[1]))
        yield Paragraph(["The model has the Möbius masses ", listed(shown), "."])
    else:
        yield from members(claim, world, has_member, value)
    if has_member and (world.mobius or isinstance(claim.models, Family)):
        yield Paragraph(
            words(
                "The member $<prevision>$ has the masses @.",
                vector([Fraction(x, sum(world.points[0])) for x in world.points[0]]),
            )
        )
    yield from verdict(claim, value)


def _value_of(value: Gamble | Fraction) -> Inline:
    if isinstance(value, Fraction):
        return value
    return outcomes(value) if isinstance(value, Event) else vector(list(value))


def members(claim: Claim, world: World, has_member: bool, value: Value) -> Iterator[Block]:
    """The mass functions, with the expectations of which the claim's terms are the extremes."""
    evaluator = world.evaluator(claim.models)
    signs = evaluator.model.signs if isinstance(evaluator.model, Arithmetic) else None
    masses = [[Fraction(x, sum(point)) for x in point] for point in world.points]
    masses = [[x * s for x, s in zip(row, signs)] if signs else row for row in masses]
    noun = "signed mass function" if signs else "mass function"
    if len(masses) == 1:
        yield Paragraph(words(f"The model has the one {noun} $<mass> = @$.", vector(masses[0])))
        return
    first = words(", of which $<prevision>$ has the first") if has_member else ""
    yield Paragraph([f"The model is the convex hull of these {noun}s", first, "."])
    terms = [x for x in claim.terms if x.name in _ENVELOPES]
    columns = list(dict.fromkeys((x.arguments[0], x.given) for x in terms))
    header = [formula(nodes.call("P" if nodes.is_event(x) else "E", x, b)) for x, b in columns]
    rows: list[list[Inline]] = []
    for k, row in enumerate(masses, start=1):
        cells: list[Inline] = []
        for gamble, given in columns:
            weights = row if given is None else [x * b for x, b in zip(row, evaluator.row(given))]
            total = sum(x * y for x, y in zip(weights, evaluator.row(gamble)))
            chance = Fraction(1 if given is None else sum(weights))
            cells.append(total / chance if chance else "undefined")
        rows.append([math("<mass>_{@} = @", k, vector(row)), *cells])
    yield abridged_table(["", *header], rows)
    null = dict.fromkeys(
        x.given
        for x in terms
        if x.given and x.name in ("lower", "upper") and not value(nodes.call("lower", x.given))
    )
    if null:
        zeros = listed(
            [formula(Comparison(nodes.call("lower", x), nodes.number(0), "==")) for x in null]
        )
        yield Paragraph(["As ", zeros, ", conditioning by natural extension is vacuous there."])


def verdict(claim: Claim, value: Value) -> Iterator[Block]:
    """The terms' values, why the hypotheses hold, and why the conclusion does not."""
    premises, conclusion = claim.premises, claim.consequence
    holding = [x for premise in premises for x in _decisive(premise, value)]
    failing = list(_decisive(conclusion, value))
    sides = {side for x in holding + failing for side in x.children}
    terms = [x for x in claim.terms if x not in sides]
    sentences: list[Inline] = []
    if terms:
        values = abridged(terms, lambda x: Formula([formula(x), " ", sign_of("=="), " ", value(x)]))
        sentences.append(["Here ", listed(values), "."])
    if holding:
        reasons = listed(abridged(dict.fromkeys(holding), lambda x: _evaluated(x, value)))
        sentences.append(
            [
                "The hypothesis holds: " if len(premises) == 1 else "The hypotheses hold: ",
                reasons,
                ".",
            ]
        )
    if len(failing) == 1 and _is_numerical(failing[0]) and len(source(failing[0])) > LINE // 2:
        yield Paragraph(joined([*sentences, "But"], " "))
        yield Equation([_evaluated(failing[0], value), Math(".", ".")])
    else:
        reasons = listed([_evaluated(x, value) for x in failing])
        yield Paragraph(joined([*sentences, ["But ", reasons, "."]], " "))


def _decisive(statement: Node, value: Value) -> Iterator[Node]:
    """Comparisons and predicates whose truth values settle that of a statement."""
    if isinstance(statement, Comparison | nodes.Predicate):
        yield statement
        return
    parts: Sequence[Node] = statement.children
    is_true = bool(value(statement))
    if isinstance(statement, nodes.Or if is_true else nodes.And):
        parts = [next(x for x in parts if bool(value(x)) == is_true)]
    for part in parts:
        yield from _decisive(part, value)


def _is_numerical(statement: Node) -> bool:
    return isinstance(statement, Comparison) and nodes.is_number(statement.left - statement.right)


def _evaluated(statement: Node, value: Value) -> Inline:
    """A comparison with the value of each side, or else whether the statement holds."""
    if not isinstance(statement, Comparison) or not _is_numerical(statement):
        return [formula(statement), "" if value(statement) else " fails"]
    left, right = statement.left, statement.right
    a, b = value(left), value(right)
    parts: list[Inline] = [] if isinstance(left, nodes.Number) else [formula(left), sign_of("==")]
    parts += [a] if a == b else [a, sign_of("<" if a < b else ">"), b]
    parts += [] if isinstance(right, nodes.Number) else [sign_of("=="), formula(right)]
    return Formula(joined(parts, " "))
