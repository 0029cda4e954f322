"""Bounds as formulas in parameters, and the regions in which a model avoids loss.

Each piece of a formula is proved as a number is, by a chain whose coefficients are stakes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from sympy import Expr, Integer, Max, Min, factor

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.certificates import Part
from exact.core.display import Block, Inline, Math, Table, abridged_table
from exact.core.rendering import printed_width
from exact.core.symbols import math, words
from exact.models import NATURAL
from exact.textbook.solutions.page import MOST_COLUMNS, MOST_TERMS, Page
from exact.textbook.solutions.parameters import Parameters, multiple, number, written
from exact.textbook.solutions.prose import (
    BEYOND,
    EQUALS,
    LINE,
    Data,
    Step,
    bracketed,
    chain,
    in_words,
    same_text,
    say,
    sign_of,
    stated,
    worked,
)
from exact.textbook.solutions.settings import Quantity, Setting, called_off

MOST_PIECES = 8
OPPOSITE = {">=": "<", ">": "<="}


class Piece(NamedTuple):
    """Where some conditions hold, the stakes force a value, and the masses attain it."""

    conditions: Sequence[Data]
    value: Expr
    stakes: Mapping[int, Expr]
    masses: Mapping[int, Expr]


class _Writer:
    """The model of a claim, and the chains that stakes on its assessments give."""

    def __init__(self, page: Page, model: Data) -> None:
        self.page, self.model, self.parameters = page, model, Parameters(model)

    def quantity(self, data: Data, most_terms: int = MOST_TERMS) -> Quantity:
        """A gamble, whose parts may be multiplied by polynomials."""
        parts = [(self.parameters.expression(x), gamble) for x, gamble in data["gamble"]]
        if len(parts) == 1 and parts[0][0] == 1:
            return Quantity.of(self.page.named(parts[0][1], most_terms))
        terms = (multiple(x, notation.gamble(self.page.named(f, most_terms=0))) for x, f in parts)
        return Quantity.compound(notation.combination(terms), is_sum=True)

    def condition(self, data: Data) -> Inline | None:
        """The event on which a question or an assessment is conditional."""
        return notation.argument(self.page.named(data["given"])) if "given" in data else None

    def staked(self, stakes: Mapping[int, Expr], sign: int) -> list[tuple[Expr, Inline, Expr]]:
        """For each stake: its coefficient in a chain, the prevision, and the price of that."""
        terms = []
        for position, stake in stakes.items():
            data = self.model["assessments"][position]
            side = next(key for key in ("lower", "upper", "equals") if key in data)
            quantity, price = self.quantity(data), self.parameters.expression(data[side])
            if (condition := self.condition(data)) is not None:
                is_signed = price.is_Add or price.could_extract_minus_sign()
                shown = bracketed(written(price)) if is_signed else written(price)
                quantity, price = called_off(quantity, condition, shown), Integer(0)
            terms.append((stake * sign * (-1 if side == "upper" else 1), quantity.prevision, price))
        return sorted(terms, key=lambda term: multiple(term[0], "")[0] < 0)

    def steps(self, left: Inline, stakes: Mapping[int, Expr], sign: int, value: Expr) -> list[Step]:
        """From the left side to the value, through the previsions of the staked gambles."""
        terms = self.staked(stakes, sign)
        constant = factor(value - sum(k * price for k, _, price in terms))

        def side(parts: Iterable[tuple[int, Inline | None]]) -> list[Inline]:
            ordered = [*parts, *_summands(constant)]
            first = next((x for x in ordered if x[0] > 0), None)
            return notation.summands(sorted(ordered, key=lambda x: x is not first))

        previsions = side(multiple(k, x) for k, x, _ in terms)
        steps: list[Step] = (
            [] if same_text(previsions, left) or not terms else [(BEYOND[sign], previsions)]
        )
        priced = [(k, price) for k, _, price in terms if price != 0]
        if all(k.is_number and price.is_Symbol for k, price in priced):
            return [*steps, (BEYOND[sign], [written(value)])]
        prices = side(multiple(k, _as_factor(price, k)) for k, price in priced)
        return [*steps, (BEYOND[sign], prices), *worked(prices, written(value))]

    def member(self, masses: Mapping[int, Expr]) -> Inline:
        """A mass function, from masses in proportion."""
        space, total = self.model["outcomes"], sum(masses.values())
        if "length" in self.model or len(masses) > MOST_COLUMNS:
            return "a member that the certificate lists"
        if space.size <= MOST_COLUMNS and not notation.is_propositional(space):
            shares = (written(masses.get(k, 0) / total) for k in range(space.size))
            return [math("<mass> = @", notation.listed(shares)), self.page.order(space)]
        place = Setting(self.page, {"outcomes": space}).place
        places = ([written(x / total), " on ", place(space.outcome(k))] for k, x in masses.items())
        return ["the masses ", in_words(places)]

    def pieces(self, evidence: Data, key: str) -> Iterator[Piece]:
        """The parts of the range with a "value" or a "loss", but not their borders."""
        table = evidence["polynomials"]

        def vector(entries: Sequence[Sequence[int]], unit: Expr) -> dict[int, Expr]:
            return {k: self.parameters.expression(table[x]) / unit for k, x in entries}

        for conditions, found in _cells(evidence["steps"], table, key, ()):
            if key == "loss":
                amount = self.parameters.expression(table[found["amount"]])
                yield Piece(conditions, amount, vector(found["stakes"], Integer(1)), {})
            elif not found["layers"]:
                top, bottom = (self.parameters.expression(table[k]) for k in found["ratio"])
                stakes, masses = vector(found["stakes"], bottom), vector(found["mass"], Integer(1))
                yield Piece(conditions, factor(top / bottom), stakes, masses)

    def where(self, piece: Piece) -> Inline:
        """The opening of a sentence about one part of the range."""
        if not piece.conditions:
            return "For all parameters,"
        strongest = self.parameters.strongest(piece.conditions)
        return ["If ", in_words(map(self.parameters.condition, strongest)), ","]

    def introduction(self) -> Iterator[Block]:
        """What the reader is left to verify."""
        if self.page.is_new("formulas"):
            where = "for each urn" if "length" in self.model else "at each outcome"
            yield say(
                "Each chain first compares two gambles @, and then uses the assessments.",
                where,
            )


def region(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """Where the assessments avoid loss: each condition is necessary, and members show the rest."""
    writer, where, quality = _Writer(page, claim["model"]), claim["where"], claim["property"]
    losses = _losses(writer, claim, evidence)
    is_short, is_linear = 0 < len(losses) <= MOST_PIECES, "region" in evidence
    if is_short:
        yield from writer.introduction()
        if is_linear:
            yield say("A member of the credal set must have")
        for loss in losses:
            terms = writer.staked(loss.stakes, LOWER)
            least = sum((k * price for k, _, price in terms), Integer(0))
            previsions = notation.summands(multiple(k, x) for k, x, _ in terms)
            steps = [(BEYOND[UPPER], previsions), (BEYOND[UPPER], [written(least - loss.value)])]
            if is_linear:
                yield chain(written(least), steps, "." if loss is losses[-1] else ",")
            else:  # these stakes may be negative, or gain, in other parts of the range
                yield say("@ a member of the credal set would have", writer.where(loss))
                yield chain(written(least), steps, ",")
                yield say("which is impossible.")
        if not is_linear and _has_borders(evidence["steps"]):
            yield say("The remaining cases were checked in the same way.")
    elif where != {"all": []}:
        yield say("Where the model incurs loss, the certificate lists stakes that lose.")
    if where == {"any": []}:
        yield say("So the model never @.", quality)
        return
    scope = "Where this holds," if is_short and is_linear else "Elsewhere,"
    scope = "For all parameters," if where == {"all": []} else scope
    is_conditional = any("given" in x for x in writer.model["assessments"])
    if is_conditional and quality == "avoids partial loss":  # one member does not show that
        yield say("@ it was checked that no stakes lose wherever their conditions hold.", scope)
    else:
        yield from _members(writer, evidence, scope)
    if where == {"all": []}:
        yield say("So the model always @.", quality)
    else:
        page.region = where
        yield say("So the model @ exactly if @.", quality, writer.parameters.condition(where))


def formula(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The chain and the member for each piece of a bound, and then the whole formula."""
    writer, sign = _Writer(page, claim["model"]), sign_of(claim["kind"])
    parameters = writer.parameters
    quantity, condition = writer.quantity(claim, most_terms=0), writer.condition(claim)
    rule = NATURAL if condition is None else claim["rule"]
    term = notation.applied(f"{SIDES[sign]}_{rule}", quantity.event or quantity.payoff, condition)
    branches = [x for x in claim["formula"] if not isinstance(x["value"], str)]
    if not branches:
        yield say("No value of the parameters defines $@$.", term)
        return
    values = [ratio for x in branches for ratio in parameters.ratios(x["value"])]
    if "terms" in evidence:
        pieces = [Piece((), x, _stakes(own), {}) for x, own in zip(values, evidence["terms"])]
    else:
        pieces = [x._replace(value=sign * x.value) for x in writer.pieces(evidence, "value")]
    if 0 < len(pieces) <= MOST_PIECES:
        if "terms" in evidence:
            yield from _forced(writer, pieces, quantity, sign)
            best = Max if sign == LOWER else Min
            yield from _corners(writer, claim, evidence["members"], best(*values))
        else:
            yield from writer.introduction()
            for piece in pieces:
                yield from _proved(writer, piece, quantity, condition, sign)
            if _has_borders(evidence["steps"]):
                yield say("The remaining cases were checked in the same way.")
    else:
        yield say(
            "On each part of the range, stakes force the bound and a member attains it. Both depend"
            " on the parameters, and were checked as polynomials."
        )
    yield from _conclusion(writer, term, branches)


def _forced(
    writer: _Writer, pieces: Sequence[Piece], quantity: Quantity, sign: int
) -> Iterator[Block]:
    """Bounds that hold for all parameters."""
    if any(piece.stakes for piece in pieces):
        yield from writer.introduction()
    yield say("Every @ has", writer.page.members())
    left = quantity.prevision
    for piece in pieces:
        steps = writer.steps(left, piece.stakes, sign, piece.value)
        yield chain(left, steps, "." if piece is pieces[-1] else ",")


def _proved(
    writer: _Writer, piece: Piece, quantity: Quantity, condition: Inline | None, sign: int
) -> Iterator[Block]:
    """A bound on one part of the range, and the member that attains it."""
    value, where = written(piece.value), writer.where(piece)
    if not piece.stakes:
        on = "" if condition is None else [" on ", condition]
        yield say("@ we have $@ @ @$@,", where, quantity.payoff, BEYOND[sign], value, on)
    else:
        left, target = quantity.prevision, piece.value
        price: Inline = ""
        if condition is not None:
            left, target = called_off(quantity, condition, math(r"\mu")).prevision, Integer(0)
            price = words(r" let $\mu = @$. Then", value)
        yield say("@@ every @ has", where, price, writer.page.members())
        yield chain(left, writer.steps(left, piece.stakes, sign, target), ",")
    yield say("and that bound is attained by @.", writer.member(piece.masses))


def _corners(writer: _Writer, claim: Data, members: Sequence[Data], bound: Expr) -> Iterator[Block]:
    """The certificate also has members that only show that the credal set is not empty."""
    parameters = writer.parameters

    def attains(member: Data) -> bool:
        mean = sum(
            parameters.expression(polynomial) * number(sum(map(mul, member["mass"], gamble)))
            for polynomial, gamble in claim["gamble"]
        )
        return bool((mean - bound).subs(zip(parameters.symbols, map(number, member["at"]))) == 0)

    which = "The best of these bounds" if isinstance(bound, Max | Min) else "This bound"
    yield from _at_corners(writer, filter(attains, members), [which, " is attained"])


def _at_corners(writer: _Writer, members: Iterable[Data], statement: Inline) -> Iterator[Block]:
    """What is linear in the parameters between corners follows there by mixing."""
    space, symbols = writer.model["outcomes"], writer.parameters.symbols
    is_short = space.size <= MOST_COLUMNS and "length" not in writer.model
    corners = {tuple(x["at"]): tuple(x["mass"]) for x in members} if is_short else {}
    if len(set(corners.values())) == 1:
        masses = notation.listed(next(iter(corners.values())))
        yield say("@ by $<mass> = @$@.", statement, masses, writer.page.order(space))
    elif 0 < len(corners) <= MOST_COLUMNS:
        order = writer.page.in_order(space)
        yield say("@ by these mass functions@, and in between by their mixtures:", statement, order)
        point = written(symbols[0]) if len(symbols) == 1 else notation.listed(map(written, symbols))
        header = [at[0] if len(at) == 1 else notation.listed(at) for at in sorted(corners)]
        row = [notation.listed(corners[at]) for at in sorted(corners)]
        yield Table([point, *header], [[math("<mass>"), *row]])
    else:
        yield say(
            "@ at the corners by members that the certificate lists, and in between by their"
            " mixtures.",
            statement,
        )


def _members(writer: _Writer, evidence: Data, scope: str) -> Iterator[Block]:
    """Why the credal set is not empty."""
    if "members" in evidence:
        yield from _at_corners(
            writer, evidence["members"], [scope, " the assessments are satisfied"]
        )
        return
    pieces = list(writer.pieces(evidence, "value"))
    if len(pieces) == 1 and not _has_borders(evidence["steps"]):
        yield say("@ the assessments are satisfied by @.", scope, writer.member(pieces[0].masses))
    else:
        yield say(
            "@ the certificate lists a member, as a formula for each part of the range.", scope
        )


def _losses(writer: _Writer, claim: Data, evidence: Data) -> list[Piece]:
    """Stakes on unconditional assessments, each with the amount that they lose."""
    if "region" not in evidence:
        pieces = list(writer.pieces(evidence, "loss"))
        is_sure = all(
            "given" not in writer.model["assessments"][k] for x in pieces for k in x.stakes
        )
        return pieces if is_sure else []
    sides = []
    for atom in claim["where"].get("all", [claim["where"]]):
        side = writer.parameters.expression(atom["sign of"])
        sides += [side] if atom["is"] == ">=" else [side, -side]
    pieces = [Piece((), -x, _stakes(own), {}) for x, own in zip(sides, evidence["region"])]
    return [piece for piece in pieces if piece.stakes]


def _conclusion(writer: _Writer, term: Inline, branches: Sequence[Data]) -> Iterator[Block]:
    parameters, where = writer.parameters, branches[0]["where"]
    if len(branches) > 1:
        yield say("Hence the bound is the first of these values whose condition holds:")
        conditions = [parameters.condition(x["where"]) for x in branches]
        rows = (
            [parameters.value(x["value"]), "otherwise" if where == "always" else where]
            for x, where in zip(branches, conditions)
        )
        yield abridged_table([term, "Condition"], rows)
        return
    opening: Inline = "Hence, where the model avoids loss,"
    if where == {"all": []}:
        opening = "Hence"
    elif where != writer.page.region or printed_width(parameters.condition(where)) < LINE // 2:
        opening = ["Hence, if ", parameters.condition(where), ", we have"]
    yield from stated(opening, term, [(EQUALS, parameters.value(branches[0]["value"]))])


def _stakes(stakes: Sequence[Fraction]) -> dict[int, Expr]:
    return {k: number(x) for k, x in enumerate(stakes) if x}


def _summands(constant: Expr) -> list[tuple[int, Inline | None]]:
    """A polynomial term by term, the positive ones first; or a ratio as a whole."""
    parts = constant.expand().as_ordered_terms() if constant.is_polynomial() else [constant]
    return sorted((multiple(x, None) for x in parts), key=lambda term: term[0] < 0)


def _as_factor(price: Expr, coefficient: Expr) -> Inline:
    """A price after its coefficient."""
    if price.is_Add or price.could_extract_minus_sign():
        return math("(@)", written(price))
    if price.is_Symbol or coefficient in (1, -1):
        return written(price)
    return [Math("", r"\cdot"), written(price)]


def _cells(
    steps: Sequence[Data], table: Sequence[Part], key: str, conditions: Sequence[Data]
) -> Iterator[tuple[Sequence[Data], Data]]:
    """What is found under a key, with the cuts on the way there. An equation leads to a border."""
    for step in steps:
        if "solve" in step:
            return
        if key in step:
            yield conditions, step[key]
            return
        if "cut" in step:
            cut = table[step["cut"]]
            other = {"sign of": cut, "is": OPPOSITE[step["keep"]]}
            yield from _cells(step["rest"], table, key, [*conditions, other])
            conditions = [*conditions, {"sign of": cut, "is": step["keep"]}]


def _has_borders(steps: Sequence[Data]) -> bool:
    """Whether some value is found in a case that is not printed."""
    for step in steps:
        if "solve" in step or "value" in step:
            return "solve" in step or bool(step["value"]["layers"])
        if _has_borders(step.get("rest", ())):
            return True
    return False
