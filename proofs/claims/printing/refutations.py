"""A counterexample in words: the model, the value of each term, and the comparison that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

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
    listed,
)
from exact.core.symbols import math, words
from proofs.claims import nodes
from proofs.claims.claim import Claim
from proofs.claims.evaluation import Values
from proofs.claims.nodes import Call, Comparison, Node, Number
from proofs.claims.printing.layout import chain_block
from proofs.claims.printing.typesetting import LINE, formula, sign_of, width
from proofs.claims.worlds import World

Value = Callable[[Node], Fraction]

TITLE = Math("Counterexample.", r"\textit{Counterexample.}")

_ABOUT_MEMBER = "P", "E", "var", "cov", "independent"
_ENVELOPES = "lower", "upper", "regular_lower", "regular_upper"

MOST_UNBROKEN = 4
"""A line may end inside a set or a tuple only if it has more entries than this."""


def in_words(claim: Claim, world: World, value: Value) -> Iterator[Block]:
    """The space, the model, and why the claim fails there."""
    has_table = len(world.points) > 1 and not world.mobius and not world.systems
    opening = [TITLE, " Let ", _space(claim, world.size, world.values), ". "]
    tabulated: list[Call] = []
    if has_table and (tabulated := [x for x in claim.terms if x.name in _ENVELOPES]):
        noun = "signed mass functions" if claim.models.is_signed else "mass functions"
        model = [f"Take the convex hull of these {noun}", _member(claim, world)]
        yield Paragraph([opening, model, "."])
        yield _members(claim, world, tabulated, value)
    else:
        yield Paragraph([opening, "Take ", _model(claim, world), _member(claim, world), "."])
    yield from _verdict(claim, value, [x for x in tabulated if x.name in ("lower", "upper")])


def example(claim: Claim, world: World) -> Inline:
    """A model and the values of the names, within a sentence."""
    space = _space(claim, world.size, world.values)
    return [space, ", under ", _model(claim, world), _member(claim, world)]


def irrational_in_words(
    claim: Claim,
    values: Mapping[str, Sequence[Inline]],
    members: Sequence[Sequence[Inline]],
    terms: Iterable[tuple[Node, Inline]],
) -> Iterator[Block]:
    """The same for a counterexample in algebraic numbers, with the values of some terms."""
    one = len(members) == 1
    model = "the mass function" if one else "the convex hull of these, of which P has the first:"
    yield Paragraph([TITLE, " Let ", _space(claim, len(members[0]), values), ". Take ", model])
    for place, masses in enumerate(members, start=1):
        end = "." if place == len(members) else ","
        yield Equation([_named(masses, None if one else place), Math(end, end)])
    shown = abridged(terms, lambda item: _equation(*item))
    hypotheses = "The hypotheses hold, but " if claim.premises else "So "
    found = ["Then ", listed(shown), ". "] if shown else ""
    yield Paragraph([found, hypotheses, formula(claim.consequence), " fails."])


def _space(claim: Claim, size: int, values: Mapping[str, Sequence[Inline]]) -> Inline:
    parts: list[Inline] = [math("<space> = @", _set(range(size)))]
    for name in claim.names:
        row = values[name.name]
        outcomes = _set(k for k, x in enumerate(row) if x)
        value = outcomes if name.kind == "event" else row[0] if name.kind == "real" else _tuple(row)
        parts.append(math("@ = @", formula(name), value))
    return listed(parts)


def _set(outcomes: Iterable[int]) -> Inline:
    labels = abridged(outcomes, lambda k: Math(f"w{k + 1}", f"w_{{{k + 1}}}"))
    return math(r"\lbrace@\rbrace", _with_commas(labels)) if labels else math(r"\emptyset")


def _tuple(values: Iterable[Inline]) -> Inline:
    return math("(@)", _with_commas(abridged(values, lambda x: x)))


def _with_commas(entries: Sequence[Inline]) -> Inline:
    return joined(entries, Math(", ", r",\allowbreak " if len(entries) > MOST_UNBROKEN else ", "))


def _named(masses: Iterable[Inline], index: int | None = None) -> Inline:
    symbol = math("<mass>") if index is None else math("<mass>_{@}", index)
    return math("@ = @", symbol, _tuple(masses))


def _masses(weights: Values) -> list[Fraction]:
    return [Fraction(x, sum(weights)) for x in weights]


def _points(claim: Claim, world: World) -> list[list[Fraction]]:
    """The mass functions, which in an extended model are negative outside the actual part."""
    actual = world.values["Actual"] if claim.models.is_signed else [1] * world.size
    return [[x if a else -x for x, a in zip(_masses(point), actual)] for point in world.points]


def _model(claim: Claim, world: World) -> Inline:
    if world.systems:
        systems = [_tuple(_tuple(_masses(x)) for x in system) for system in world.systems]
        lists = "the list " if len(systems) == 1 else "each of the lists "
        rule = "as desirable each gamble whose first expectation that is not 0 is positive, under "
        return [rule, "the mass functions in ", lists, listed(systems)]
    if world.mobius:
        return _capacity(claim.models.name, world)
    points = _points(claim, world)
    noun = "signed mass function" if claim.models.is_signed else "mass function"
    if len(points) == 1:
        return [f"the one {noun} ", _named(points[0])]
    named = abridged(enumerate(points, start=1), lambda item: _named(item[1], item[0]))
    return ["the convex hull of ", listed(named)]


def _capacity(models: str, world: World) -> Inline:
    """A member of one of the three families by its parameters, and any other by its masses."""
    masses = dict(zip((x for x, _ in world.mobius), _masses([x for _, x in world.mobius])))
    outcomes = range(world.size)
    upper = [sum((x for focal, x in masses.items() if k in focal), Fraction(0)) for k in outcomes]
    lower = [masses.get(frozenset([k]), Fraction(0)) for k in outcomes]
    if models == "possibility":
        return words("the possibility distribution $@$", _tuple(upper))
    if models == "pari-mutuel":
        model = r"$<upper>(S) = \min(1, (1 + \delta) P_{0}(S))$, with $\delta = @$ and $@$"
        return words(model, sum(upper) - 1, _named(_masses(upper), 0))
    if models == "linear-vacuous" and any(lower):
        model = r"$<lower>(h) = (1 - \varepsilon) P_{0}(h) + \varepsilon\, \min h$"
        parameters = r", with $\varepsilon = @$ and $@$"
        return words(model + parameters, 1 - sum(lower), _named(_masses(lower), 0))
    shown = abridged(masses.items(), lambda item: math("m(@) = @", _set(sorted(item[0])), item[1]))
    return ["the Möbius masses " if len(masses) > 1 else "the Möbius mass ", listed(shown)]


def _member(claim: Claim, world: World) -> Inline:
    """Which member P is, if the claim speaks of it and there is a choice."""
    if not any(isinstance(x, nodes.Function) and x.name in _ABOUT_MEMBER for x in claim.nodes):
        return ""
    if world.mobius:
        return words(", and give $<prevision>$ the masses $@$", _tuple(_masses(world.points[0])))
    return words(", of which $<prevision>$ has the first") if len(world.points) > 1 else ""


def _members(claim: Claim, world: World, terms: Sequence[Call], value: Value) -> Block:
    """The expectations under each mass function, and below them the claim's bounds."""
    evaluator = world.evaluator(claim.models)
    columns = list(dict.fromkeys((x.arguments[0], x.given) for x in terms))
    header = [formula(nodes.call("P" if nodes.is_event(x) else "E", x, b)) for x, b in columns]
    rows: list[list[Inline]] = []
    for k, row in enumerate(_points(claim, world), start=1):
        cells: list[Inline] = []
        for gamble, given in columns:
            weights = row if given is None else [x * b for x, b in zip(row, evaluator.row(given))]
            total = sum(x * y for x, y in zip(weights, evaluator.row(gamble)))
            chance = Fraction(1 if given is None else sum(weights))
            cells.append(total / chance if chance else "undefined")
        rows.append([_named(row, k), *cells])
    bounds: list[list[Inline]] = []
    for name in [name for name in ("lower", "upper") if any(x.name == name for x in terms)]:
        own = [nodes.call(name, *column) for column in columns]
        bounds.append([math(f"<{name}>"), *(value(x) if x in terms else "" for x in own)])
    table = abridged_table(["", *header], rows)
    return table._replace(rows=[*table.rows, *bounds], totals=len(bounds))


def _verdict(claim: Claim, value: Value, tabulated: Sequence[Node]) -> Iterator[Block]:
    """The values that no table has, why the hypotheses hold, and why the conclusion does not."""
    holding = [x for premise in claim.premises for x in _decisive(premise, value)]
    failing = list(_decisive(claim.consequence, value))
    sides = {side for x in holding + failing for side in x.children}
    sentences: list[Inline] = []
    conditions = [x.given for x in claim.terms if x.given and x.name in ("lower", "upper")]
    chances = [nodes.call("lower", x) for x in dict.fromkeys(conditions)]
    null = [_equation(x, 0) for x in chances if not value(x)]
    if null and claim.models.name != "desirability":
        sentences.append(["As ", listed(null), ", conditioning on that event is vacuous."])
    if terms := [x for x in claim.terms if x not in sides and x not in tabulated]:
        sentences.append(["Here ", listed(abridged(terms, lambda x: _equation(x, value(x)))), "."])
    if holding:
        reasons = listed(abridged(dict.fromkeys(holding), lambda x: _evaluated(x, value)))
        subject = "The hypothesis holds: " if len(claim.premises) == 1 else "The hypotheses hold: "
        sentences.append([subject, reasons, "."])
    reasons = listed(_evaluated(x, value) for x in failing)
    if len(failing) == 1 and _is_numerical(failing[0]) and width(failing[0]) > LINE / 2:
        yield Paragraph(joined([*sentences, "But"], " "))
        (_, first), *steps = _comparison(failing[0], value)
        yield chain_block(first, [(relation, node, "") for relation, node in steps])
    else:
        yield Paragraph(joined([*sentences, ["But ", reasons, "."]], " "))


def _equation(term: Node, value: Inline) -> Inline:
    return Formula([formula(term), " ", sign_of("=="), " ", value])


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
    match statement:
        case nodes.Predicate("independent", (first, second), None):
            chances = [nodes.call("P", x) for x in (nodes.And((first, second)), first, second)]
            statement = Comparison(chances[0], chances[1] * chances[2], "==")
    if not isinstance(statement, Comparison):
        return formula(statement if value(statement) else nodes.Not(statement))
    if not _is_numerical(statement):
        return [formula(statement), "" if value(statement) else " fails"]
    (_, first), *steps = _comparison(statement, value)
    return Formula([formula(first), *([" ", sign_of(x), " ", formula(y)] for x, y in steps)])


def _comparison(statement: Node, value: Value) -> list[tuple[str, Node]]:
    """Each side with its value, and each with its relation to the one before."""
    left, right = statement.children
    a, b = value(left), value(right)
    steps = [("", left), ("==", Number(a)), ("<" if a < b else ">", Number(b)), ("==", right)]
    return [steps[0], *(step for before, step in pairwise(steps) if step[1] != before[1])]
