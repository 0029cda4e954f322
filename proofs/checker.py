"""Check certificates of imprecise probability: python -I -S checker.py [--no-limit] FILE...

This file is the whole trusted base. It uses the standard library only, searches for nothing, and
rebuilds every inequality from the claim's own data. After the kernel comes one section for each
kind of claim; docs/certificate-format.md describes the format.
"""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations_with_replacement
from math import comb, gcd, lcm, prod
from operator import add, mul, sub
from typing import Any, NamedTuple, TextIO

FORMAT = "exact-certificate/1"
MAX_BYTES, MAX_DIGITS, MAX_STEPS, STEPS_PER_BYTE = 500_000_000, 1_000_000, 250_000_000, 200
NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")

Number = Fraction | int

# Kernel: bounded work, strict reading and vectors


class Rejected(Exception):
    """The evidence does not establish the claim, or is past a limit."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Run(threading.local):
    """The work on the file that this thread checks, and the model that it last read."""

    steps: int = 0
    limit: int | None = None
    model: Any = None


RUN = Run()


def spend(steps: int, a: int = 0, b: int = 0) -> None:
    """Count work before it is done. With the `bulk` of two factors, each step stores a product."""
    RUN.steps += steps * (1 + a * b + 4 * (a + b))
    if RUN.limit is not None and RUN.steps > RUN.limit:
        raise Rejected(f"the check takes more than {RUN.limit:,} steps; --no-limit allows that")


def bulk(whole: int) -> int:
    """Its length, in units of 512 bits."""
    return 1 + (whole.bit_length() >> 9)


class Record(dict[str, Any]):
    """A JSON object that remembers which keys were read, so that none goes unchecked."""

    def __init__(self, items: list[tuple[str, Any]]) -> None:
        super().__init__(items)
        require(len(self) == len(items), "a key appears twice")
        self.unread = set(self)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise Rejected(f"the key {show(key)} is missing")
        self.unread.discard(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def record(data: Any) -> Record:
    if not isinstance(data, Record):
        raise Rejected(f"expected an object, not {show(data)}")
    return data


def sequence(data: Any, length: int | None = None) -> list[Any]:
    if type(data) is not list or length not in (None, len(data)):
        wanted = "a list" if length is None else f"a list of length {length}"
        raise Rejected(f"expected {wanted}, not {show(data)}")
    return data


def count(data: Any, low: int, high: int) -> int:
    """A length or position, which JSON holds as an integer."""
    if type(data) is not int or not low <= data <= high:
        raise Rejected(f"the count or position {show(data)} is out of range")
    return data


def one_of(data: Any, what: str, *words: str) -> str:
    if data not in words:
        raise Rejected(f"unknown {what} {show(data)}")
    return str(data)


def integer(digits: str) -> int:
    """Convert by halves, as Python refuses long strings of digits."""
    if len(digits) <= 600:
        return int(digits)
    require(len(digits) <= MAX_DIGITS, f"a number has more than {MAX_DIGITS:,} digits")
    half, sign = len(digits) // 2, -1 if digits[0] == "-" else 1
    spend((half // 150) ** 2)
    return int(sign * (abs(integer(digits[:-half])) * 10**half + integer(digits[-half:])))


def ratio(data: Any) -> tuple[int, int]:
    """A rational, which JSON holds as text: p or p/q."""
    parts = NUMBER.fullmatch(data) if type(data) is str else None
    if parts is None:
        raise Rejected(f'expected a number as text, such as "2/5", not {show(data)}')
    return integer(parts[1]), integer(parts[2]) if parts[2] else 1


def number(data: Any) -> Number:
    top, bottom = ratio(data)
    return top if bottom == 1 else Fraction(top, bottom)


def over_one_scale(ratios: Sequence[tuple[int, int]]) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that denominator."""
    scale = 1
    for bottom in {bottom for _, bottom in ratios} - {1}:
        spend(bulk(scale) * bulk(bottom))
        scale = lcm(scale, bottom)
    spend(len(ratios), bulk(scale), 1)
    return [top * (scale // bottom) for top, bottom in ratios], scale


class Vector:
    """Integers over one `scale`, held as the jumps between neighbours: runs cost nothing."""

    def __init__(self, size: int, jumps: dict[int, int], scale: int = 1) -> None:
        self.bulk = bulk(max(scale, 0, *map(abs, jumps.values())))
        spend(20 + len(jumps) * self.bulk * (1 + bulk(scale) // 3))
        common = gcd(scale, *jumps.values())
        self.size, self.scale = size, scale // common
        self.jumps = {at: jump // common for at, jump in jumps.items() if jump}

    @staticmethod
    def of_runs(size: int, starts: Iterable[int], levels: list[int], scale: int) -> "Vector":
        return Vector(size, dict(zip(starts, map(sub, levels, [0, *levels]))), scale)

    @staticmethod
    def of(values: Sequence[Number]) -> "Vector":
        ratios = [x.as_integer_ratio() for x in values]
        return Vector.of_runs(len(values), range(len(values)), *over_one_scale(ratios))

    @staticmethod
    def read(data: Any, size: int) -> "Vector":
        """From a list whose entries are numbers, or runs [how many, number]."""
        runs = [sequence(x, 2) if type(x) is list else (1, x) for x in sequence(data)]
        *starts, end = accumulate([count(width, 1, size) for width, _ in runs], initial=0)
        require(end == size, "a vector has the wrong length")
        return Vector.of_runs(size, starts, *over_one_scale([ratio(x) for _, x in runs]))

    def levels(self, places: Sequence[int] | None = None) -> list[int]:
        """The numerators of the runs, or else at increasing places that include all the jumps."""
        places = sorted({0, *self.jumps}) if places is None else places
        spend(len(places), self.bulk)
        return list(accumulate([self.jumps.get(place, 0) for place in places]))

    @cached_property
    def numerators(self) -> list[int]:
        spend(self.size)
        return self.levels(range(self.size))

    @cached_property
    def values(self) -> Sequence[Number]:
        if self.scale == 1:
            return self.numerators
        spend(self.size, self.bulk, self.bulk)
        return [Fraction(x, self.scale) for x in self.numerators]

    @cached_property
    def tails(self) -> list[int]:
        return list(accumulate(reversed(self.numerators)))[::-1]

    def scaled_dot(self, other: "Vector") -> int:
        """The product of the numerators, which has the sign of `dot`."""
        require(self.size == other.size, "two vectors differ in length")
        spend((8 + len(other.jumps)) * self.bulk * other.bulk)
        return sum(map(mul, map(self.tails.__getitem__, other.jumps), other.jumps.values()))

    def dot(self, other: "Vector") -> Fraction:
        spend((self.bulk + other.bulk) ** 2)
        return Fraction(self.scaled_dot(other), self.scale * other.scale)

    def times(self, other: "Vector") -> "Vector":
        require(self.size == other.size, "two vectors differ in length")
        places = sorted({*self.jumps, *other.jumps})
        spend(len(places), self.bulk, other.bulk)
        products = list(map(mul, self.levels(places), other.levels(places)))
        return Vector.of_runs(self.size, places, products, self.scale * other.scale)

    def negated(self) -> "Vector":
        return Vector(self.size, {at: -jump for at, jump in self.jumps.items()}, self.scale)

    def key(self) -> object:
        return self.size, self.scale, frozenset(self.jumps.items())


def combination(size: int, terms: Iterable[tuple[Number, Vector]], divisor: int = 1) -> Vector:
    terms = [(factor, vector) for factor, vector in terms if factor]
    factors, scale = over_one_scale([(x.numerator, x.denominator * v.scale) for x, v in terms])
    jumps: dict[int, int] = {}
    for factor, (_, vector) in zip(factors, terms):
        require(vector.size == size, "two vectors differ in length")
        spend(len(vector.jumps), vector.bulk, bulk(factor))
        for at, jump in vector.jumps.items():
            jumps[at] = jumps.get(at, 0) + factor * jump
    return Vector(size, jumps, scale * divisor)


# Models given by assessments


def constant(size: int, value: int) -> Vector:
    return Vector(size, {0: value})


def non_negative(data: Any, size: int) -> Vector:
    vector = Vector.read(data, size)
    require(min(vector.levels()) >= 0, "a stake or mass is negative")
    return vector


def mass_function(data: Any, size: int) -> Vector:
    masses = non_negative(data, size)
    total = sum(jump * (size - at) for at, jump in masses.jumps.items())
    require(total == masses.scale, "the masses do not sum to 1")
    return masses


def event(data: Any, size: int) -> Vector:
    indicator = Vector.read(data, size)
    require({*indicator.levels()} <= {0, indicator.scale}, "an event is not made of 0 and 1")
    return indicator


def outcomes_of(claim: Record) -> list[str]:
    outcomes = sequence(claim["outcomes"])
    require(set(map(type, outcomes)) == {str}, "the outcomes are not a non-empty list of texts")
    return outcomes


class Pair(NamedTuple):
    """Every gamble `gain + ε·margin` with ε > 0 is accepted."""

    gain: Vector
    margin: Vector


class Question(NamedTuple):
    """About the lower prevision of f given B, as f·1_B and 1_B; for an upper one, f is negated."""

    weighted: Vector
    weights: Vector

    def gain(self, price: Number) -> Vector:
        return combination(self.weights.size, [(1, self.weighted), (-price, self.weights)])


SIGNS = {"lower": 1, "upper": -1}


def signed_gamble(data: Record, sign: int, size: int) -> Vector:
    gamble = Vector.read(data["gamble"], size)
    return gamble if sign > 0 else gamble.negated()


def condition(data: Record, size: int) -> Vector:
    given = event(data["given"], size)
    require(bool(given.jumps), "the condition is empty")
    return given


def rule_of(claim: Record) -> tuple[str, str]:
    """The rule of conditioning, which only a conditional claim has, and the words that name it."""
    if "given" not in claim and "observed" not in claim:
        return "natural", ""
    rule = one_of(claim["rule"], "rule", "natural", "regular")
    return rule, f" by {rule} extension"


class Model:
    """The gambles that are at least a positive combination of accepted ones, or positive.

    Evidence is about `size` states. Here those are the outcomes; other models have other states,
    and `lift` turns a gamble into its expectation in each.
    """

    KEYS: tuple[str, ...] = ("outcomes", "assessments")

    def __init__(self, claim: Record) -> None:
        self.stated, self.outcomes = claim, outcomes_of(claim)
        self.size = len(self.outcomes)
        self.everything = constant(self.size, 1)
        self.pairs: list[Pair] = []
        self.prices: list[tuple[Question, int, Number] | None] = []
        self.words = f"on the outcomes {show(self.outcomes)}, {self.read(claim)}"

    def read(self, claim: Record) -> str:
        assessments = sequence(claim["assessments"])
        for assessment in map(record, assessments):
            self.accept(assessment)
        words = listing(assessments, self.assessment_in_words, "; ")
        return f"assuming [{words}]" if words else "assuming nothing"

    def accept(self, assessment: Record) -> None:
        if "margin" in assessment:
            gain = self.lift(Vector.read(assessment["gamble"], len(self.outcomes)))
            margin = self.lift(event(assessment["margin"], len(self.outcomes)))
            self.pairs.append(Pair(gain, margin))
            self.prices.append(None)
        else:
            asked, _, price = bound = self.bound(assessment)
            lifted = self.lifted(asked)
            self.pairs.append(Pair(lifted.gain(price), lifted.weights))
            self.prices.append(bound)

    def bound(self, assessment: Record) -> tuple[Question, int, Number]:
        """As a lower bound: its question, its sign and its signed price."""
        side = "lower" if "lower" in assessment else "upper"
        sign = SIGNS[side]
        return self.question(assessment, sign), sign, sign * number(assessment[side])

    def question(self, data: Record, sign: int) -> Question:
        gamble = signed_gamble(data, sign, len(self.outcomes))
        if "given" not in data:
            return Question(gamble, self.everything)
        given = condition(data, gamble.size)
        return Question(gamble.times(given), given)

    def term(self, data: Record) -> str:
        return show(data["gamble"]) + (f" given {show(data['given'])}" if "given" in data else "")

    def assessment_in_words(self, data: Record) -> str:
        if "margin" in data:
            has_margin = bool(event(data["margin"], len(self.outcomes)).jumps)
            bonus = f" plus any bonus on {show(data['margin'])}" * has_margin
            return f"{show(data['gamble'])}{bonus} is desirable"
        side, relation = ("lower", ">=") if "lower" in data else ("upper", "<=")
        term = f"[{self.term(data)}]" if {"given", "on"} & data.keys() else self.term(data)
        return f"E{term} {relation} {show(data[side])}"

    def lift(self, gamble: Vector) -> Vector:
        return gamble

    def lifted(self, asked: Question) -> Question:
        return Question(self.lift(asked.weighted), self.lift(asked.weights))

    def stake(self, stakes: Any, pairs: Sequence[Pair]) -> Pair:
        """The total gain and margin at these stakes."""
        amounts = non_negative(stakes, len(pairs))
        staked = [(x, pair) for x, pair in zip(amounts.numerators, pairs) if x]
        gains, margins = ([(x, pair[k]) for x, pair in staked] for k in (0, 1))
        return Pair(*(combination(self.size, terms, amounts.scale) for terms in (gains, margins)))

    def member(self, data: Any, pairs: Sequence[Pair]) -> Vector:
        masses = mass_function(data, self.size)
        is_met = all(masses.scaled_dot(pair.gain) >= 0 for pair in pairs)
        require(is_met, "a mass function breaks an assessment")
        return masses

    def survivors(self, layers: Any, pairs: Sequence[Pair], avoid: Vector) -> Sequence[Pair]:
        """The pairs that a combination may use if it gains nothing outside `avoid`.

        Under a layer that lives there, no term of the combination has negative expectation, and
        the sum has none above zero. So a term with positive expectation has no stake.
        """
        for data in sequence(layers):
            layer = self.member(data, pairs)
            require(layer.dot(avoid) == 0, "a layer has mass inside the condition")
            pairs = [
                x for x in pairs if layer.scaled_dot(x.margin) == 0 == layer.scaled_dot(x.gain)
            ]
        return pairs

    def require_consistency(self, layers: Any, pairs: Sequence[Pair]) -> None:
        left = self.survivors(layers, pairs, constant(self.size, 0))
        require(not left, "the layers do not rule out a partial loss")

    def require_loss(self, stakes: Any, pairs: Sequence[Pair]) -> None:
        """Stakes, not all zero, that gain nothing even with a small enough bonus."""
        require(bool(non_negative(stakes, len(pairs)).jumps), "all the stakes are zero")
        total = self.stake(stakes, pairs)
        payoffs = zip(total.gain.numerators, total.margin.numerators)
        require(all(x < 0 or x == 0 == bonus for x, bonus in payoffs), "the stakes do not lose")

    def require_dominance(self, gamble: Vector, stakes: Any) -> Pair:
        """Stakes that never pay more than the gamble: its expectation is never negative."""
        total = self.stake(stakes, self.pairs)
        slack = combination(self.size, [(1, gamble), (-1, total.gain)])
        require(min(slack.levels()) >= 0, "the stakes do not force the bound")
        return total

    def require_at_least(self, asked: Question, price: Number, evidence: Record) -> None:
        """Every lower price is acceptable, by the stakes plus a little of the reserve.

        Inside the condition the discount pays for the reserve and the bonus. Outside, the two
        must gain nothing, and lose wherever a bonus is due.
        """
        total = self.require_dominance(asked.gain(price), evidence["stakes"])
        if min(asked.weights.levels()) > 0:
            return
        spare = Pair(constant(self.size, 0), constant(self.size, 0))
        if "reserve" in evidence:
            spare = self.stake(evidence["reserve"], self.pairs)
        columns = (vector.numerators for vector in (asked.weights, *total, *spare))
        for weight, x, bonus, y, more in zip(*columns):
            is_covered = y <= 0 and (min(x, y) < 0 or bonus == more == 0)
            require(weight > 0 or is_covered, "the stakes may gain outside the condition")

    def require_at_most(self, asked: Question, price: Number, mass: Any, layers: Any) -> None:
        """No higher price is acceptable: a mass function that suits every usable pair says so."""
        masses = self.member(mass, self.survivors(layers, self.pairs, asked.weights))
        require(masses.dot(asked.weights) > 0, "the mass function misses the condition")
        require(masses.dot(asked.gain(price)) <= 0, "the mass function does not attain the bound")

    def require_value(self, asked: Question, rule: str, value: Number, evidence: Record) -> None:
        asked = self.lifted(asked)
        self.require_consistency(evidence.get("consistency", [evidence["mass"]]), self.pairs)
        if rule == "regular":
            self.require_dominance(asked.gain(value), evidence["stakes"])
            self.require_at_most(asked, value, evidence["mass"], [])
        else:
            self.require_at_least(asked, value, evidence)
            self.require_at_most(asked, value, evidence["mass"], evidence.get("layers", []))


MODELS: dict[str, type[Model]] = {}
"""The other models, by the key that states each."""


def model_of(claim: Record, *allowed: type[Model]) -> Model:
    """A model that repeats the last one is not read again."""
    kind = next((kind for key, kind in MODELS.items() if key in claim), Model)
    require(not allowed or kind in allowed, "this kind of claim is not about this kind of model")
    stated = Record([(key, claim[key]) for key in kind.KEYS])
    if RUN.model is not None and RUN.model.stated == stated:
        for copy in records_in(stated):  # its keys are those of the original
            copy.unread.clear()
    else:
        RUN.model = kind(stated)
    model: Model = RUN.model
    return model


def vacuous(outcomes: list[str]) -> Model:
    return Model(Record([("outcomes", outcomes), ("assessments", [])]))


# The table of claims: each kind has a function that checks it and returns it in words

Check = Callable[[Record, Record], str]
CLAIMS: dict[str, Check] = {}


def checks(*kinds: str) -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CLAIMS.update(dict.fromkeys(kinds, function))
        return function

    return register


def verify(claim: Any, evidence: Any) -> str:
    kind = one_of(record(claim)["kind"], "kind of claim", *CLAIMS)
    return CLAIMS[kind](claim, record(evidence))


@checks("all")
def check_all(claim: Record, evidence: Record) -> str:
    claims = sequence(claim["claims"])
    require(bool(claims), "nothing is claimed")
    return "\n  and ".join(map(verify, claims, sequence(evidence["each"], len(claims))))


# Bounds


@checks("lower", "upper")
def check_bound(claim: Record, evidence: Record) -> str:
    model, side = model_of(claim), claim["kind"]
    require_bound(model, claim, side, claim["value"], evidence)
    term = model.term(claim) + rule_of(claim)[1]
    return f"{model.words}: the {side} prevision of {term} is {show(claim['value'])}"


def require_bound(model: Model, claim: Record, side: str, value: Any, evidence: Record) -> None:
    asked, price = model.question(claim, SIGNS[side]), SIGNS[side] * number(value)
    model.require_value(asked, rule_of(claim)[0], price, evidence)


# Loss


@checks("avoids sure loss")
def check_no_sure_loss(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    if type(model) is not Lexicographic:
        model.member(evidence["mass"], model.pairs)
    return f"{model.words}: the model avoids sure loss"


@checks("sure loss")
def check_sure_loss(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    payoffs = model.stake(evidence["stakes"], model.pairs).gain
    require(max(payoffs.levels()) < 0, "the stakes do not always lose")
    return f"{model.words}: the model incurs sure loss"


@checks("avoids partial loss")
def check_no_partial_loss(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    model.require_consistency(evidence.get("consistency", []), model.pairs)
    return f"{model.words}: the model avoids partial loss"


@checks("partial loss")
def check_partial_loss(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    model.require_loss(evidence["stakes"], model.pairs)
    return f"{model.words}: the model incurs partial loss"


# Coherence


def tightest_bounds(model: Model, evidence: Record) -> list[tuple[Question, int, Number]]:
    """The best price for each gamble and condition of a consistent model, in order of mention."""
    model.require_consistency(evidence["consistency"], model.pairs)
    best: dict[Any, tuple[Question, int, Number]] = {}
    for bound in model.prices:
        if bound is None:
            raise Rejected("coherence is about bounds, not about desirable gambles")
        subject = bound[0].weighted.key(), bound[0].weights.key()
        if subject not in best or bound[2] > best[subject][2]:
            best[subject] = bound
    return [(model.lifted(asked), sign, price) for asked, sign, price in best.values()]


@checks("coherent")
def check_coherent(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    bounds = tightest_bounds(model, evidence)
    for (asked, _, price), part in zip(bounds, sequence(evidence["attained"], len(bounds))):
        model.require_at_most(asked, price, record(part)["mass"], part.get("layers", []))
    return f"{model.words}: the model is coherent"


@checks("incoherent")
def check_incoherent(claim: Record, evidence: Record) -> str:
    model = model_of(claim)
    bounds, parts = tightest_bounds(model, evidence), sequence(evidence["tightened"])
    require(bool(parts), "no bound is tightened")
    for part in map(record, parts):
        asked, sign, price = bounds[count(part["bound"], 0, len(bounds) - 1)]
        require(sign * number(part["value"]) > price, "a bound is not tightened")
        model.require_at_least(asked, sign * number(part["value"]), part)
    return f"{model.words}: the model avoids loss but is not coherent"


# Credal sets given by mass functions


class Hull(Model):
    """The states are the listed mass functions, and nothing is assessed about which is right."""

    KEYS = ("outcomes", "vertices")

    def read(self, claim: Record) -> str:
        self.vertices = [mass_function(p, self.size) for p in sequence(claim["vertices"])]
        require(bool(self.vertices), "there are no vertices")
        self.size = len(self.vertices)
        return f"for the convex hull of {show(claim['vertices'])}"

    def lift(self, gamble: Vector) -> Vector:
        return Vector.of([gamble.dot(vertex) for vertex in self.vertices])

    def require_value(self, asked: Question, rule: str, value: Number, evidence: Record) -> None:
        if rule == "regular" or min(self.lift(asked.weights).levels()) > 0:
            super().require_value(asked, rule, value, evidence)
        else:  # given an event of lower probability zero, natural extension is vacuous
            vacuous(self.outcomes).require_value(asked, rule, value, evidence)


MODELS["vertices"] = Hull


@checks("included", "not included")
def check_inclusion(claim: Record, evidence: Record) -> str:
    inner, outer = model_of(claim, Model, Hull), model_of(record(claim["outer"]), Model, Hull)
    require(inner.outcomes == outer.outcomes, "the two sets differ in their outcomes")
    size = len(inner.outcomes)
    if claim["kind"] == "not included":
        gamble, value = Vector.read(evidence["gamble"], size), number(evidence["value"])
        gain = Question(gamble, constant(size, 1)).gain(value)
        outer.require_dominance(outer.lift(gain), evidence["stakes"])
        masses = inner.member(evidence["mass"], inner.pairs)
        require(masses.dot(inner.lift(gain)) < 0, "the gamble does not separate the sets")
    elif not isinstance(outer, Hull):
        for pair, stakes in zip(outer.pairs, sequence(evidence["each"], len(outer.pairs))):
            inner.require_dominance(inner.lift(pair.gain), stakes)
    elif isinstance(inner, Hull):
        for vertex, weights in zip(inner.vertices, sequence(evidence["each"], inner.size)):
            shares = non_negative(weights, outer.size)
            mixture = combination(size, zip(shares.numerators, outer.vertices), shares.scale)
            require(mixture.key() == vertex.key(), "a vertex is not that mixture")
    else:
        raise Rejected("no evidence shows that assessments keep a set inside a hull")
    return f"the credal set {inner.words}, is {claim['kind']} in the credal set {outer.words}"


# Desirability


class Lexicographic(Model):
    """The sign of a gamble is that of its first non-zero product with the vectors, and after
    those with the outcomes in order. That needs no evidence."""

    KEYS = ("outcomes", "lexicographic")

    def read(self, claim: Record) -> str:
        self.vectors = [Vector.read(v, self.size) for v in sequence(claim["lexicographic"])]
        self.vectors = [vector for vector in self.vectors if vector.jumps]
        for column in zip(*(vector.numerators for vector in self.vectors)):
            require(next(filter(None, column), 1) > 0, "the order refuses a bet on an outcome")
        return f"for the lexicographic order by {show(claim['lexicographic'])}"

    def products(self, gamble: Vector) -> list[int]:
        """Each up to a positive factor."""
        return [*map(gamble.scaled_dot, self.vectors), *gamble.numerators]

    def require_value(self, asked: Question, rule: str, value: Number, evidence: Record) -> None:
        first = next(k for k, x in enumerate(self.products(asked.weights)) if x)
        require(rule == "natural" or first == 0, "the condition has probability zero")
        require(self.products(asked.gain(value))[first] == 0, "the value is wrong")


MODELS["lexicographic"] = Lexicographic


@checks("desirable", "not desirable")
def check_desirability(claim: Record, evidence: Record) -> str:
    """Given an event, a gamble is desirable if it is positive, or desirable once called off."""
    model = model_of(claim, Model, Lexicographic, *[Hull] * ("sense" in claim))
    gamble, called_off = Vector.read(claim["gamble"], len(model.outcomes)), model.question(claim, 1)
    if "sense" in claim:
        holds = is_desirable_by_bounds(model, gamble, claim, evidence)
    elif isinstance(model, Lexicographic):
        holds = (
            is_positive(gamble) or next(filter(None, model.products(called_off.weighted)), 0) > 0
        )
    else:
        model.require_consistency(evidence["consistency"], model.pairs)
        holds = is_positive(gamble) or is_member(model, called_off.weighted, evidence)
    require(holds == (claim["kind"] == "desirable"), "the evidence shows the opposite")
    sense, how = (f"{claim['sense']} ", rule_of(claim)[1]) if "sense" in claim else ("", "")
    return f"{model.words}: {model.term(claim)}{how} is {'' if holds else 'not '}{sense}desirable"


def is_positive(gamble: Vector) -> bool:
    return bool(gamble.jumps) and min(gamble.levels()) >= 0


def is_member(model: Model, gamble: Vector, evidence: Record) -> bool:
    """A consistent model holds a non-zero gamble exactly if adding its opposite incurs loss."""
    if not gamble.jumps or is_positive(gamble):
        return is_positive(gamble)
    opposite = Pair(gamble.negated(), constant(model.size, 0))
    if "stakes" in evidence:
        model.require_loss(evidence["stakes"], [*model.pairs, opposite])
        return True
    model.require_consistency(evidence["layers"], [*model.pairs, opposite])
    return False


def is_desirable_by_bounds(model: Model, gamble: Vector, claim: Record, evidence: Record) -> bool:
    def bound(side: str) -> Number:
        part = record(evidence[side])
        require_bound(model, claim, side, part["value"], part)
        return number(part["value"])

    sense = one_of(claim["sense"], "sense", "almost", "strictly", "regularly")
    lower = bound("lower")
    if sense == "almost":
        return lower >= 0
    if sense == "strictly":
        return lower > 0 or is_positive(gamble)
    return (bound("upper") > 0 and lower >= 0) or is_positive(gamble)


# Exchangeable models of finite length

MAX_COUNT_VECTORS = 6_000_000

Counts = tuple[int, ...]
Terms = dict[Counts, Number]
"""A sum of multiples of the events that the first sum(m) draws have the counts m."""


def choose(total: int, taken: int) -> int:
    few = min(taken, total - taken)
    spend(10 * (1 + (min(total, few * total.bit_length()) >> 9)) ** 2)
    return comb(total, few)


def how_many(parts: int, total: int) -> int:
    """The number of count vectors."""
    many = choose(total + parts - 1, total)
    require(many <= MAX_COUNT_VECTORS, f"there are more than {MAX_COUNT_VECTORS:,} count vectors")
    return many


def count_vectors(parts: int, total: int) -> list[Counts]:
    """In descending lexicographic order: the gaps between the points that cut up the total."""
    spend(how_many(parts, total) * (8 + parts))
    cuts = combinations_with_replacement(range(total + 1) if parts > 1 else (), parts - 1)
    return [tuple(map(sub, (*points, total), (0, *points))) for points in cuts][::-1]


def atom_size(counts: Counts) -> int:
    return prod(map(choose, accumulate(counts), counts))


def added(first: Counts, second: Counts) -> Counts:
    return tuple(map(add, first, second))


def under_urns(terms: Terms, parts: int, length: int) -> Vector:
    """The expectation for each urn of `length` balls, drawn without replacement. These are also
    the Bernstein coefficients, of that degree, of the expectation under independent draws."""
    ways = {n: choose(length, n) for n in set(map(sum, terms))}
    shares = [(x.numerator, x.denominator * ways[sum(m)]) for m, x in terms.items()]
    wholes, scale = over_one_scale(shares)
    for counts, whole in zip(terms, wholes):
        urns, longest = how_many(parts, length - sum(counts)), bulk(ways[sum(counts)])
        spend(urns * (1 + parts // 8), bulk(whole) + 8 * (longest - 1), longest)
    rests = {n: count_vectors(parts, length - n) for n in ways}
    totals = dict.fromkeys(count_vectors(parts, length), 0)
    for counts, whole in zip(terms, wholes):
        for rest in rests[sum(counts)]:
            urn = added(counts, rest)
            totals[urn] += whole * prod(map(comb, urn, counts))
    return Vector.of_runs(len(totals), range(len(totals)), list(totals.values()), scale)


class Drawn(Vector):
    """A gamble on the sequences, or on the counts, of the first few draws."""

    def __init__(self, vector: Vector, kind: str, parts: int, length: int) -> None:
        super().__init__(vector.size, vector.jumps, vector.scale)
        self.space = self.kind, self.parts, self.length = kind, parts, length
        self.observed = (0,) * parts

    def key(self) -> object:
        return self.space, super().key()

    def terms(self) -> Terms:
        """Exchangeability gives each sequence an equal share of the probability of its counts."""
        if self.kind == "counts":
            listed = count_vectors(self.parts, self.length)
            if not any(self.observed):
                return {m: x for m, x in zip(listed, self.values) if x}
            prefixes = [(m, x * atom_size(m)) for m, x in zip(listed, self.numerators) if x]
        else:
            places = sorted({0, *self.jumps})
            runs = zip(places, [*places[1:], self.size], self.levels())
            prefixes = [(m, x) for start, end, x in runs if x for m in self.prefixes(start, end)]
        totals: dict[Counts, int] = {}
        for counts, value in prefixes:
            whole = added(counts, self.observed)
            totals[whole] = totals.get(whole, 0) + value
        return {m: Fraction(x, self.scale * atom_size(m)) for m, x in totals.items() if x}

    def prefixes(self, start: int, end: int) -> Iterator[Counts]:
        """The counts of the beginnings whose continuations fill a run of positions."""
        while start < end:
            spend(20 + self.parts + 2 * self.length * bulk(self.size) + 8 * self.bulk)
            width, depth = 1, self.length
            while depth and start % (width * self.parts) == 0 and start + width * self.parts <= end:
                width, depth = width * self.parts, depth - 1
            counts, digits = [0] * self.parts, start // width
            for _ in range(depth):
                digits, digit = divmod(digits, self.parts)
                counts[digit] += 1
            yield tuple(counts)
            start += width

    def called_off(self, given: "Drawn") -> "Drawn":
        """The product. A function of the counts passes through the average over each atom."""
        if self.space == given.space:
            return Drawn(self.times(given), *self.space)
        length = max(self.length, given.length)
        require(("counts", self.parts, length) in (self.space, given.space), "the spaces differ")
        first, second = (under_urns(x.terms(), self.parts, length) for x in (self, given))
        return Drawn(first.times(second), "counts", self.parts, length)


class Exchangeable(Model):
    """The states are the urns: the count vectors of all the draws."""

    KEYS = ("outcomes", "length", "assessments")

    def read(self, claim: Record) -> str:
        self.length = count(claim["length"], 1, MAX_COUNT_VECTORS)
        self.size = how_many(len(self.outcomes), self.length)
        foreseen = 50 * self.size * (1 + len(sequence(claim["assessments"])))
        spend(foreseen)  # to refuse at once; the steps are counted again as they are taken
        spend(-foreseen)
        return f"for {self.length} exchangeable variables, {super().read(claim)}"

    def drawn(self, space: Any, read: Callable[[int], Vector]) -> Drawn:
        (kind, length), parts = sequence(space, 2), len(self.outcomes)
        if one_of(kind, "space", "sequences", "counts") == "counts":
            size = how_many(parts, count(length, 0, self.length))
        else:
            spend((count(length, 0, self.length) * parts.bit_length() >> 9) ** 2)
            size = parts**length
        return Drawn(read(size), kind, parts, length)

    def question(self, data: Record, sign: int) -> Question:
        spend(len(self.outcomes))
        gamble = self.drawn(data["on"], lambda size: signed_gamble(data, sign, size))
        given = Drawn(constant(1, 1), "counts", gamble.parts, 0)
        if "given" in data:
            given = self.drawn(data["given on"], lambda size: condition(data, size))
            gamble = gamble.called_off(given)
        if "observed" in data:
            counts = [count(x, 0, self.length) for x in sequence(data["observed"], gamble.parts)]
            require(sum(counts) + gamble.length <= self.length, "too few variables are left")
            gamble.observed = given.observed = tuple(counts)
        return Question(gamble, given)

    def bound(self, assessment: Record) -> tuple[Question, int, Number]:
        require("observed" not in assessment, "only a query follows an observation")
        # Averaging over atoms would pass different gambles off as one, which coherence compares.
        is_plain = "given" not in assessment or assessment["given on"] == assessment["on"]
        require(is_plain, "an assessment and its condition are on different spaces")
        return super().bound(assessment)

    def term(self, data: Record) -> str:
        def spoken(values: str, space: str) -> str:
            return f"{show(data[values])} on the {data[space][0]} of {data[space][1]} draw(s)"

        words = spoken("gamble", "on")
        if "given" in data:
            words += f" given {spoken('given', 'given on')}"
        if "observed" in data:
            words += f" after draws with the counts {show(data['observed'])}"
        return words

    def lift(self, gamble: Vector) -> Vector:
        if not isinstance(gamble, Drawn):
            raise Rejected("this kind of claim is not about exchangeable models")
        if not gamble.length + sum(gamble.observed):
            return Vector(self.size, gamble.jumps, gamble.scale)
        return under_urns(gamble.terms(), gamble.parts, self.length)


MODELS["length"] = Exchangeable


# Exchangeable models of infinite length

MAX_DEGREE, MAX_COEFFICIENTS = 1_000, 50_000

Form = dict[Counts, int]
"""A positive multiple of the Bernstein coefficients of a polynomial on a simplex."""


class Urns(NamedTuple):
    """Pólya's urns with a content between the `vertices`, which have one total. A drawn ball
    returns with `step` more: 0 gives independent draws, and any other a Dirichlet prior."""

    weight: Number
    step: int
    vertices: list[list[int]]

    def chance(self, counts: Counts, degree: int) -> Vector:
        """The probability of these counts, as a polynomial in the weights of the vertices."""
        size, total = len(self.vertices), sum(self.vertices[0])
        draws = [(x, before) for x, many in enumerate(counts) for before in range(many)]
        factors = [[v[x] + before * self.step for v in self.vertices] for x, before in draws]
        longest = bulk(total + degree * self.step)
        product, bits = {(0,) * size: atom_size(counts)}, 0
        for factor in [*factors, *[[1] * size] * (degree - len(factors))]:
            bits += sum(factor).bit_length()
            spend(len(product) * size * (1 + size // 8), 1 + (bits >> 9), longest)
            earlier, product = product, {}
            for m, value in earlier.items():
                for j in range(size):
                    more = (*m[:j], m[j] + 1, *m[j + 1 :])
                    product[more] = product.get(more, 0) + value * factor[j]
        spend(((total + degree * self.step).bit_length() * len(draws) >> 9) ** 2)
        scale = prod(total + k * self.step for k in range(len(draws)))
        places = count_vectors(size, degree)
        shares, common = over_one_scale([(product[m], atom_size(m)) for m in places])
        return Vector.of_runs(len(shares), range(len(shares)), shares, scale * common)


def prior_in_words(prior: list[Record]) -> str:
    def words(urns: Record) -> str:
        kind = f"{urns['draws']} draws by"
        if len(urns["vertices"]) > 1:
            return f"{kind} any point in the hull of {show(urns['vertices'])}"
        weight = f" with weight {show(urns['weight'])}" * (len(prior) > 1)
        return f"{kind} {show(urns['vertices'][0])}{weight}"

    return listing(prior, words, ", ")


def require_mixture(weights: Sequence[Number]) -> None:
    shares, scale = over_one_scale([weight.as_integer_ratio() for weight in weights])
    require(sum(shares) == scale and min(shares) > 0, "the weights are not positive with sum 1")


def bernstein_basis(places: Sequence[Counts], point: Vector) -> Vector:
    """The probability of each count vector, under independent draws with these chances."""
    degree = sum(places[0])
    longest = 1 + (degree * point.scale.bit_length() >> 9)
    spend(len(places), longest, 1 + longest // 4)
    terms = [atom_size(m) * prod(map(pow, point.numerators, m)) for m in places]
    return Vector.of_runs(len(places), range(len(places)), terms, point.scale**degree)


class Infinite(Exchangeable):
    """The mixtures of independent draws that meet the assessments, or else those of the `priors`.
    A prior is a mixture of urns, and any point between their vertices may be the right one."""

    def read(self, claim: Record) -> str:
        require(claim["length"] == "infinite", "the length is not infinite")
        self.length, self.bounds = MAX_DEGREE, list[tuple[Question, Number]]()
        self.priors: list[list[Urns]] = [[]]
        if "priors" not in claim:
            return f"for an infinite exchangeable sequence, {Model.read(self, claim)}"
        self.priors = [list(map(self.urns, sequence(x))) for x in sequence(claim["priors"])]
        require(bool(self.priors), "there are no priors")
        for prior in self.priors:
            require_mixture([urns.weight for urns in prior])
            is_plain = len(prior) == 1 or all(len(urns.vertices) == 1 for urns in prior)
            require(is_plain, "a mixture of several urns has one vertex for each")
        return f"for an infinite sequence of [{listing(claim['priors'], prior_in_words, '; or ')}]"

    def urns(self, data: Any) -> Urns:
        draws = one_of(record(data)["draws"], "kind of draws", "independent", "Dirichlet")
        vertices = [non_negative(v, self.size) for v in sequence(data["vertices"])]
        factors, scale = over_one_scale([(1, vertex.scale) for vertex in vertices])
        spend(len(vertices) * self.size, bulk(scale), 1)
        contents = [[k * x for x in vertex.numerators] for k, vertex in zip(factors, vertices)]
        totals = set(map(sum, contents))
        require(len(totals) == 1 and 0 not in totals, "the vertices have no common total")
        return Urns(number(data["weight"]), scale if draws == "Dirichlet" else 0, contents)

    def accept(self, assessment: Record) -> None:
        asked, _, price = self.bound(assessment)
        self.bounds.append((asked, price))

    def forms(self, gambles: Sequence[Any], prior: list[Urns]) -> tuple[list[Counts], list[Vector]]:
        """The expectations of gambles on the simplex of a prior: count vectors of one degree, and
        for each gamble the Bernstein coefficients at those."""
        degree = max(x.length + sum(x.observed) for x in gambles)
        parts = len(prior[0].vertices) if prior else self.size
        size = how_many(parts, degree)
        require(degree <= MAX_DEGREE and size <= MAX_COEFFICIENTS, "a polynomial is too large")

        def form(terms: Terms) -> Vector:
            if not prior:
                return under_urns(terms, parts, degree)
            mixed = ((x.weight * y, x.chance(m, degree)) for x in prior for m, y in terms.items())
            return combination(size, mixed)

        return count_vectors(parts, degree), [form(gamble.terms()) for gamble in gambles]

    def expectations(self, mixture: Any, gambles: Sequence[Vector]) -> Sequence[Number]:
        """Under a mixture of points, each the chances or else the weights of a prior's vertices."""
        points = list(map(record, sequence(mixture)))
        weights = [number(point["weight"]) for point in points]
        require_mixture(weights)
        by_prior: dict[int, tuple[list[Counts], list[Vector]]] = {}
        tables = []
        for point in points:
            k = count(point.get("prior", 0), 0, len(self.priors) - 1)
            places, forms = by_prior[k] = by_prior.get(k) or self.forms(gambles, self.priors[k])
            basis = bernstein_basis(places, mass_function(point["chances"], len(places[0])))
            tables.append(Vector.of([form.dot(basis) for form in forms]))
        return combination(len(gambles), zip(weights, tables)).values

    def gambles(self, asked: Question) -> list[Vector]:
        """Both halves of the question, and then of each assessment."""
        return [*asked, *(half for bound, _ in self.bounds for half in bound)]

    def meeting(self, mixture: Any, asked: Question, inner: bool = False) -> Sequence[Number]:
        """Both expectations of a question, under a mixture that meets the assessments. An `inner`
        one also gives all their conditions a chance, which leaves no room for a partial loss."""
        values = self.expectations(mixture, self.gambles(asked))
        for (_, price), weighted, weight in zip(self.bounds, values[2::2], values[3::2]):
            require(weighted >= price * weight, "a mixture breaks an assessment")
            require(weight > 0 or not inner, "a mixture misses the condition of an assessment")
        return values[:2]

    def forced(self, evidence: Any, asked: Question, prior: list[Urns]) -> Number:
        """A price at which the question's gain is at least that of the stakes, at any chances."""
        price = number(record(evidence)["price"])
        stakes = non_negative(evidence["stakes"], len(self.bounds)).values
        factors = [1, -price]
        for stake, (_, assessed) in zip(stakes, self.bounds):
            factors += [-stake, stake * assessed]
        places, forms = self.forms(self.gambles(asked), prior)
        slack = combination(len(places), zip(factors, forms))
        require_nowhere_negative(dict(zip(places, slack.numerators)), evidence["subdivision"])
        return price

    def sure(self, value: int) -> Question:
        return Question(*(Drawn(constant(1, x), "counts", self.size, 0) for x in (value, 1)))


def require_nowhere_negative(form: Form, steps: Any) -> None:
    """Follow a subdivision, depth first. [] is a cell with no negative coefficient; [i, j, t]
    splits an edge; [i, j] drops the vertex j, as the polynomial never falls from i towards j;
    [point] is a convex cell whose tangent plane at that point is nowhere negative."""
    pending = [form]
    for step in map(sequence, sequence(steps)):
        require(bool(pending), "the subdivision has too many cells")
        cell = pending.pop()
        parts = len(next(iter(cell)))
        if not step:
            require(min(cell.values()) >= 0, "the stakes do not force the bound")
            continue
        if len(step) == 1:
            require_above_tangent(cell, mass_function(step[0], parts))
            continue
        require(len(step) in (2, 3), "a step of the subdivision is malformed")
        i, j = (count(x, 0, parts - 1) for x in step[:2])
        require(i != j, "an edge joins two vertices")
        if len(step) == 3:
            t = number(step[2])
            require(0 < t < 1, "a split lies outside its edge")
            pending += [cell_towards(cell, j, i, 1 - t), cell_towards(cell, i, j, t)]
        else:
            spend(len(cell) * (8 + parts))
            rises = all(cell[shifted(m, j, i, 1)] <= x for m, x in cell.items() if m[j])
            require(rises, "the polynomial may fall towards a dropped vertex")
            pending.append({(*m[:j], *m[j + 1 :]): x for m, x in cell.items() if not m[j]})
    require(not pending, "the subdivision leaves a cell out")


def require_above_tangent(cell: Form, point: Vector) -> None:
    """The Hessian is a mixture of the blocks of coefficients at m + e_i + e_j, and the gradient
    at the point is `degree` times the slopes."""
    parts, degree = point.size, sum(next(iter(cell)))
    require(degree > 1, "a tangent plane is out of place")
    units, places, rows = count_vectors(parts, 1), count_vectors(parts, degree - 2), []
    for m in places:
        spend(parts**3)
        block = [[cell[added(m, added(i, j))] for j in units] for i in units]
        rows.append(Vector.of([point.dot(Vector.of(row)) for row in block]))
        require_semidefinite(  # along the simplex
            [[x - row[0] - y + block[0][0] for x, y in zip(row, block[0])] for row in block]
        )
    basis = bernstein_basis(places, point)
    slopes = combination(parts, zip(basis.numerators, rows), basis.scale)
    value = point.dot(slopes)
    least = value + degree * (min(slopes.values) - value)
    require(least >= 0, "the stakes do not force the bound")


def require_semidefinite(matrix: list[list[int]]) -> None:
    """By Bareiss's elimination on a symmetric matrix, in which each division is exact."""
    last = 1
    while matrix:
        (pivot, *top), *rows = matrix
        require(pivot > 0 or not any([pivot, *top]), "a cell is not shown to be convex")
        longest = bulk(max(map(abs, matrix[0])))
        spend(len(matrix) ** 2, longest, longest)
        pivot = pivot or last  # a row of zeros is merely dropped
        matrix = [[(pivot * x - r[0] * y) // last for x, y in zip(r[1:], top)] for r in rows]
        last = pivot


def shifted(counts: Counts, source: int, target: int, amount: int) -> Counts:
    moved = list(counts)
    moved[source] -= amount
    moved[target] += amount
    return tuple(moved)


def cell_towards(cell: Form, i: int, j: int, t: Number) -> Form:
    """A positive multiple of the coefficients once (1 - t)·V_i + t·V_j replaces the vertex j."""
    b, whole, first = t.numerator, t.denominator, next(iter(cell))
    degree, longest = sum(first), bulk(max(map(abs, cell.values())))
    growth = 1 + (degree * whole.bit_length() >> 9)
    spend(sum(m[j] + 1 for m in cell) * (8 + len(first) + longest * growth // 3))
    spend(len(cell), longest + growth)
    spend(degree**2 // 4, growth)
    rows = [[1]]  # row n has the terms of (b + (whole - b))ⁿ
    for _ in range(degree):
        rows.append([b * x + (whole - b) * y for x, y in zip([*rows[-1], 0], [0, *rows[-1]])])
    return {
        m: whole ** (degree - m[j])
        * sum(x * cell[shifted(m, j, i, r)] for r, x in enumerate(rows[m[j]]))
        for m in cell
    }


@checks("lower bracket", "upper bracket")
def check_bracket(claim: Record, evidence: Record) -> str:
    model, side = Infinite(claim), claim["kind"].split()[0]
    ends = [claim["value"]] * 2 if "value" in claim else sequence(claim["between"], 2)
    low, high = [SIGNS[side] * number(x) for x in ends][:: SIGNS[side]]
    asked, (rule, how) = model.question(claim, SIGNS[side]), rule_of(claim)
    if any(isinstance(bound.weights, Drawn) and bound.weights.length for bound, _ in model.bounds):
        model.meeting(evidence["consistency"], asked, inner=True)
    if how and rule == "natural" and "null" in evidence:  # then no assessment can be used
        _, weight = model.meeting(evidence["null"], asked, inner=True)
        require(weight == 0, "the condition may happen")
        model.bounds, model.priors = [], [[]]
    elif how and rule == "natural":
        chance = Question(asked.weights, model.sure(1).weights)
        for prior, part in zip(model.priors, sequence(evidence["positive"], len(model.priors))):
            least = model.forced(part, chance, prior)
            require(least > 0, "the condition may have probability zero")
    possible = [x for x in model.priors if model.forms([asked.weights], x)[1][0].jumps]
    for prior, part in zip(possible, sequence(evidence["forcing"], len(possible))):
        require(model.forced(part, asked, prior) >= low, "the stakes do not force the bracket")
    weighted, weight = model.meeting(evidence["mixture"], asked)
    require(weight > 0 and weighted <= high * weight, "the mixture does not reach the bracket")
    place = show(ends[0]) if low == high else f"between {show(ends[0])} and {show(ends[1])}"
    return f"{model.words}: the {side} prevision of {model.term(claim)}{how} is {place}"


@checks("infinite avoids sure loss", "infinite avoids partial loss", "infinite sure loss")
def check_infinite_loss(claim: Record, evidence: Record) -> str:
    model, verdict = Infinite(claim), claim["kind"].removeprefix("infinite ")
    if verdict == "sure loss":  # paying a positive price for nothing
        require(model.forced(evidence, model.sure(0), []) > 0, "the stakes do not always lose")
        return f"{model.words}: the model incurs sure loss"
    model.meeting(evidence["mixture"], model.sure(0), inner="partial" in verdict)
    return f"{model.words}: the model {verdict}"


# Decisions

BY_SCORES = ("gamma-maximin", "gamma-maximax", "hurwicz", "interval-dominance")


@checks("decision")
def check_decision(claim: Record, evidence: Record) -> str:
    model, (rule, how) = model_of(claim, Model, Hull, Exchangeable), rule_of(claim)
    criterion = one_of(claim["criterion"], "criterion", *BY_SCORES, "maximality", "e-admissibility")
    shared = [item for item in claim.items() if item[0] in ("on", "given", "given on", "observed")]
    asked = [Record([*shared, ("gamble", f)]) for f in sequence(claim["options"])]
    kept, dropped = (
        [count(k, 0, len(asked) - 1) for k in sequence(claim[key])] for key in ("kept", "dropped")
    )
    require(0 < len(kept + dropped) == len({*kept, *dropped}), "an option is judged twice, or none")
    states, options = on_states(model, [model.question(data, 1) for data in asked], rule)
    if criterion not in BY_SCORES:
        for k, part in zip(dropped, map(record, sequence(evidence["beaten"], len(dropped)))):
            # If a mixture is better under every mass function, then under each some option is.
            weights = mass_function(part["by"], len(options)).values
            require(criterion != "maximality" or 1 in weights, "maximality knows no mixtures")
            require(number(part["value"]) > 0, "an option is not beaten")
            exchange = mixed([*zip(weights, options), (-1, options[k])])
            states.require_value(exchange, rule, number(part["value"]), part)
        tables = expectations(states, options, rule, evidence) if kept else []
        spend(len(kept) * len(tables) * len(options))
        for k in kept:
            better = [{j for j, x in enumerate(table) if x > table[k]} for table in tables]
            left = [set.intersection(*better)] if criterion == "maximality" else better
            require(set() in left, "the mass functions do not defend an option")
    else:
        scores, bars = decision_scores(states, options, claim, rule, evidence)
        bar = max(bars)
        require(all(scores[k] >= bar for k in kept), "an option is wrongly kept")
        require(all(scores[k] < bar for k in dropped), "an option is wrongly dropped")
    claim.unread -= asked[0].keys() - asked[0].unread - {"gamble"}  # what the options have read
    among = listing(range(len(asked)), lambda k: f"{k}: {model.term(asked[k])}", "; ")
    if criterion == "hurwicz":
        how = f" with pessimism {show(claim['pessimism'])}{how}"
    fates = [f"{verb} {x}" for verb, x in (("keeps", kept), ("drops", dropped)) if x]
    return f"{model.words}: of the options [{among}], {criterion}{how} {' and '.join(fates)}"


def on_states(model: Model, options: list[Question], rule: str) -> tuple[Model, list[Question]]:
    """A plain model with the same bounds for all combinations of the options, and those options."""
    lifted = list(map(model.lifted, options))
    if type(model) is Hull and rule == "natural" and min(lifted[0].weights.levels()) == 0:
        lifted = options  # the hull is vacuous given the condition, and has no pairs
    states = vacuous([""] * lifted[0].weights.size)
    states.pairs = model.pairs
    return states, lifted


def mixed(terms: Sequence[tuple[Number, Question]]) -> Question:
    weights = terms[0][1].weights
    return Question(combination(weights.size, ((x, f.weighted) for x, f in terms)), weights)


def decision_scores(
    model: Model, options: Sequence[Question], claim: Record, rule: str, evidence: Record
) -> tuple[list[Number], list[Number]]:
    """An option is optimal if its first score reaches every option's second."""

    def bounds(side: str) -> list[Number]:
        parts, sign = list(map(record, sequence(evidence[side], len(options)))), SIGNS[side]
        for option, part in zip(options, parts):
            model.require_value(mixed([(sign, option)]), rule, sign * number(part["value"]), part)
        return [number(part["value"]) for part in parts]

    if claim["criterion"] == "interval-dominance":
        return bounds("upper"), bounds("lower")
    if claim["criterion"] == "hurwicz":
        weight = number(claim["pessimism"])
        require(0 <= weight <= 1, "the pessimism is not between 0 and 1")
        spend(len(options), bulk(weight.denominator), bulk(weight.denominator))
        scores = [weight * x + (1 - weight) * y for x, y in zip(bounds("lower"), bounds("upper"))]
    else:
        scores = bounds("lower" if claim["criterion"] == "gamma-maximin" else "upper")
    return scores, scores


def expectations(
    model: Model, options: Sequence[Question], rule: str, evidence: Record
) -> list[list[int]]:
    """The options' expectations, up to a factor, under members of the conditional credal set."""
    weights, listed = options[0].weights, sequence(evidence["masses"])
    require(bool(listed), "there is no mass function")
    model.require_consistency(evidence.get("consistency", listed[:1]), model.pairs)
    layers = evidence.get("layers", []) if rule == "natural" else []
    usable = model.survivors(layers, model.pairs, weights)
    members = [model.member(data, usable) for data in listed]
    require(all(p.dot(weights) > 0 for p in members), "a mass function misses the condition")
    return [Vector.of([p.dot(x.weighted) for x in options]).numerators for p in members]


# Extended probabilities


def signs_of(claim: Record, size: int) -> Vector:
    """1 on the actual outcomes and -1 on the latent ones."""
    return combination(size, [(2, event(claim["actual"], size)), (-1, constant(size, 1))])


def priors_of(claim: Record) -> tuple[Model, Vector, str]:
    """A credal set, or the hull of a list; its signs; and both in words."""
    if "priors" in claim:
        stated = Record([("outcomes", claim["outcomes"]), ("vertices", claim["priors"])])
        model: Model = Hull(stated)
        words = f"on the outcomes {show(model.outcomes)}, for the priors {show(claim['priors'])}"
    else:
        model = model_of(claim, Model, Hull)
        words = model.words
    signs = signs_of(claim, len(model.outcomes))
    return model, signs, f"{words}, with the actual outcomes {show(claim['actual'])}"


@checks("extended lower", "extended upper")
def check_extended_bound(claim: Record, evidence: Record) -> str:
    model, signs, words = priors_of(claim)
    side = claim["kind"].split()[1]
    asked, how = model.question(claim, SIGNS[side]), ""
    is_unbounded = "given" in claim and claim["value"] == "unbounded"
    value = None if is_unbounded else SIGNS[side] * number(claim["value"])
    if "given" not in claim and value is not None:
        signed = Question(asked.weighted.times(signs), asked.weights)
        model.require_value(signed, "natural", value, evidence)
    else:
        signed, (rule, how) = Question(*(part.times(signs) for part in asked)), rule_of(claim)
        lifted = model.lifted(signed)
        if rule == "natural" and can_vanish(model, "priors" in claim, lifted.weights, evidence):
            require_least_ratio(vacuous(model.outcomes), signed, value, evidence)
        elif "priors" in claim:
            ratios = [Fraction(x, y) for x, y in zip(*(v.values for v in lifted)) if y]
            require(bool(ratios) and min(ratios) == value, "the value is not the least ratio")
        else:
            require_least_ratio(model, lifted, value, evidence)
    term = f"{model.term(claim)}{how}"
    return f"{words}: the {side} extended value of {term} is {show(claim['value'])}"


def can_vanish(model: Model, is_list: bool, weights: Vector, evidence: Record) -> bool:
    """Whether some member gives the condition the value zero."""
    if is_list:
        return 0 in weights.levels()
    if "null" in evidence:
        low, high = (model.member(p, model.pairs) for p in sequence(evidence["null"], 2))
        require(low.dot(weights) <= 0 <= high.dot(weights), "the condition's value is never zero")
        return True
    gap = number(evidence["gap"])
    require(gap != 0, "the gap is zero")
    sign, ones = (1 if gap > 0 else -1), constant(model.size, 1)
    beyond = combination(model.size, [(sign, weights), (-sign * gap, ones)])
    model.require_dominance(beyond, evidence["apart"])
    return False


def require_least_ratio(
    model: Model, asked: Question, value: Number | None, evidence: Record
) -> None:
    """Over the members whose divisor is not zero; None says that the ratio has no lower bound."""
    masses = model.member(evidence["mass"], model.pairs)
    divisor = masses.dot(asked.weights)
    require(divisor != 0, "the mass function gives the condition the value zero")
    ratio = masses.dot(asked.weighted) / divisor
    gain = asked.gain(ratio)
    if value is None:  # towards the other member the divisor reaches zero, and the ratio falls
        other = model.member(evidence["beyond"], model.pairs)
        diverges = divisor * other.dot(asked.weights) <= 0 and divisor * other.dot(gain) < 0
        require(diverges, "the ratio does not diverge between the two mass functions")
        return
    require(ratio == value, "the mass function does not attain the bound")
    for sign, side in zip((1, -1), map(record, sequence(evidence["sides"], 2))):
        # No member's divisor has this sign, or else none that has it has a lower ratio.
        key, term = (
            ("excluded", (-sign, asked.weights)) if "excluded" in side else ("stakes", (sign, gain))
        )
        model.require_dominance(combination(model.size, [term]), side[key])


@checks("extended avoids sure loss")
def check_extended_envelope(claim: Record, evidence: Record) -> str:
    """A prior gives each event at least its signed value, so at least its lower one."""
    model, _, words = priors_of(claim)
    model.member(evidence["mass"], model.pairs)
    return f"{words}: no Dutch book buys events at their lower extended values"


def table_of(claim: Record, most: int) -> tuple[int, Vector, str]:
    """The number of outcomes, a set function's values by bit mask, and both in words."""
    outcomes = outcomes_of(claim)
    require(len(outcomes) <= most, f"the set function has more than {most} outcomes")
    words = f"on the outcomes {show(outcomes)}, for the set function {show(claim['values'])}"
    size = len(outcomes)
    return size, Vector.read(sequence(claim["values"], 1 << size), 1 << size), words


def bit_mask(indicator: Vector) -> int:
    return sum(1 << at for at, x in enumerate(indicator.numerators) if x)


@checks("extended axioms", "extended axioms fail")
def check_extended_axioms(claim: Record, evidence: Record) -> str:
    fails, qualities = claim["kind"].endswith("fail"), ("superadditive", "subadditive")
    quality = one_of(claim["property"], "property", "an extended capacity", *qualities)
    size, table, words = table_of(claim, 22 if fails else 14)
    values, one = table.numerators, table.scale
    spend(0 if fails else 3**size * (4 + table.bulk))

    def holds(part: int, whole: int) -> bool:
        x, y, both = values[part], values[whole - part], values[whole]
        if quality != "an extended capacity":
            return x + y <= both if quality == "superadditive" else x + y >= both
        is_monotone = not (y >= 0 <= both < x or y <= 0 >= both > x)
        return values[0] == 0 and -one <= both <= one and is_monotone

    if fails:
        part, whole = (bit_mask(event(evidence[key], size)) for key in ("part", "whole"))
        require(part & ~whole == 0 and not holds(part, whole), "these events break no axiom")
    for whole in range(0 if fails else 1 << size):
        part = whole
        for _ in range(1 << whole.bit_count()):
            require(holds(part, whole), "an axiom fails")
            part = (part - 1) & whole
    return f"{words}: it is {'not ' * fails}{quality}"


READINGS = {
    "actual": "the sets of actual outcomes",
    "bettable": "the sets of bettable outcomes",
    "printed": "the algebra that the bettable outcomes generate",
    "all": "all events",
}


class Prices:
    """The prices of one extended probability, or the lower ones of a set function."""

    def __init__(self, claim: Record) -> None:
        self.is_precise = "prior" in claim
        if self.is_precise:
            outcomes = outcomes_of(claim)
            self.size = len(outcomes)
            self.masses = mass_function(claim["prior"], self.size).times(signs_of(claim, self.size))
            self.words = f"on the outcomes {show(outcomes)}, for the prior {show(claim['prior'])}"
        else:
            self.size, table, self.words = table_of(claim, 22)
            self.values = table.values

    def of(self, indicator: Vector) -> Number:
        return self.masses.dot(indicator) if self.is_precise else self.values[bit_mask(indicator)]

    def bettable(self) -> list[int]:
        """The indicator of the outcomes that lie in no event of negative price."""
        if self.is_precise:
            latent = sum(x for x in self.masses.numerators if x < 0)
            return [int(max(x, 0) + latent >= 0) for x in self.masses.numerators]
        negative = [mask for mask, x in enumerate(self.values) if x < 0]
        return [int(not any(mask >> at & 1 for mask in negative)) for at in range(self.size)]

    def atoms(self, reading: str, actual: Vector) -> list[Vector]:
        """Disjoint events, whose unions are open to bets."""
        named = {"actual": actual.numerators, "all": [1] * self.size}
        free = named[reading] if reading in named else self.bettable()
        ends = [{at: 1, at + 1: -1} if at + 1 < self.size else {at: 1} for at in range(self.size)]
        atoms = [Vector(self.size, dict(jumps)) for jumps, x in zip(ends, free) if x]
        has_rest = reading == "printed" and not all(free)
        return atoms + [Vector.of([1 - x for x in free])] * has_rest


@checks("Dutch book", "no Dutch book")
def check_dutch_book(claim: Record, evidence: Record) -> str:
    prices, is_named = Prices(claim), type(claim["events"]) is str
    size, actual = prices.size, event(claim["actual"], prices.size)
    if is_named:
        events = prices.atoms(one_of(claim["events"], "reading", *READINGS), actual)
    else:
        events = [event(data, size) for data in sequence(claim["events"])]
    if claim["kind"] == "Dutch book":
        terms: list[tuple[Number, Vector]] = []
        listed = {indicator.key() for indicator in events}
        for bet in map(record, sequence(evidence["bets"])):
            on, stake = event(bet["event"], size), number(bet["stake"])
            require(is_union(on, events) if is_named else on.key() in listed, "an event is closed")
            require(prices.is_precise or stake >= 0, "a stake on a lower price is negative")
            terms += [(stake, on), (-stake * prices.of(on), constant(size, 1))]
        require(max(combination(size, terms).levels()) < 0, "the stakes do not always lose")
    else:
        masses = mass_function(evidence["mass"], size)
        if prices.is_precise:  # both are additive, so the atoms speak for their unions
            require(all(masses.dot(x) == prices.of(x) for x in events), "a price is not matched")
        else:
            chances = [(bit_mask(x), masses.dot(x)) for x in events]
            if is_named:
                atoms, chances = chances, [(0, Fraction(0))]
                for atom, mass in atoms:
                    spend(len(chances), masses.bulk, masses.bulk)
                    chances += [(mask | atom, chance + mass) for mask, chance in chances]
            require(all(x >= prices.values[mask] for mask, x in chances), "a price is too high")
    stakes = "of either sign" if prices.is_precise else "of at least zero"
    book = "a Dutch book" if claim["kind"] == "Dutch book" else "no Dutch book"
    scope = READINGS[claim["events"]] if is_named else f"the events {show(claim['events'])}"
    words = f"{prices.words}, with the actual outcomes {show(claim['actual'])}"
    return f"{words}: there is {book} with stakes {stakes} on {scope}"


def is_union(indicator: Vector, atoms: Sequence[Vector]) -> bool:
    met = [(1, atom) for atom in atoms if indicator.scaled_dot(atom)]
    return combination(indicator.size, met).key() == indicator.key()


# Claims about every model

Polynomial = dict[tuple[int | str, ...], Vector]
"""Its unknowns are terms, by number, and gambles, by name. Coefficients vary with the outcome."""

CLASSES = ("coherent", "precise", "2-monotone", "belief", "extended")
FUNCTIONS = {"lower": 1, "upper": -1, "min": 1, "max": -1, "P": 1, "E": 1}
BINDING = ["implies", "or", "and", "not", "== <= < >= >", "+ -", "* /"]
"""The operators, from the loosest to the tightest."""


def tree_in_words(tree: Any, around: int = -1) -> str:
    """With brackets only where an operator binds no more tightly than the one `around` it."""
    if type(tree) is str:
        return f"({show(tree)})" if "/" in tree and around == len(BINDING) else show(tree)
    operator, first, *others = tree
    if operator in FUNCTIONS:
        return f"{operator}({' | '.join(map(tree_in_words, tree[1:]))})"
    level = next(k for k, group in enumerate(BINDING) if operator in group.split())
    prefix = {"not": "not ", "-": "-"}.get(operator, "")
    words = [prefix + tree_in_words(first, level - (operator in ("and", "or", "+", "*", "/")))]
    for part in others:
        if operator == "+" and part[0] == "-":  # a negated tree, or a negative number
            words += ["-", tree_in_words(part[1:] if type(part) is str else part[1], level)]
        else:  # a fraction has brackets only as a divisor
            inner = level + (operator == "/") - (operator in ("and", "or"))
            words += [operator, tree_in_words(part, inner)]
    return " ".join(words) if level > around else f"({' '.join(words)})"


def scalar(vector: Vector) -> Fraction:
    """The value of a constant that is not zero."""
    return Fraction(vector.jumps[0], vector.scale)


class Interpretation:
    """Reads a syntax tree on `size` outcomes. A subclass says what names and terms stand for."""

    def __init__(self, claim: Record, size: int) -> None:
        self.models, self.size = one_of(claim["models"], "class of models", *CLASSES), size
        self.one: Polynomial = {(): constant(size, 1)}
        self.divisors: list[Polynomial] = []
        self.indicators: dict[str, Sequence[Number]] = {}
        self.signs = self.one
        if self.models == "extended":
            self.signs = self.add((2, self.named("Actual")), (-1, self.one))

    def named(self, name: str) -> Polynomial:
        raise NotImplementedError

    def term(self, kind: str, gamble: Polynomial, given: Polynomial) -> Polynomial:
        raise NotImplementedError

    def is_non_negative(self, divisor: Polynomial) -> bool:
        return False

    def add(self, *parts: tuple[Number, Polynomial]) -> Polynomial:
        like: dict[tuple[int | str, ...], list[tuple[Number, Vector]]] = {}
        for factor, polynomial in parts:
            for monomial, vector in polynomial.items():
                spend(20 + len(monomial) + len(vector.jumps))
                like.setdefault(monomial, []).append((factor, vector))
        sums = {monomial: combination(self.size, terms) for monomial, terms in like.items()}
        return {monomial: vector for monomial, vector in sums.items() if vector.jumps}

    def times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        if p is self.one or q is self.one:
            return q if p is self.one else p
        for a, b in (p, q), (q, p):
            spend(len(a) * sum(20 + len(m) + len(y.jumps) for m, y in b.items()))
        pairs = ((m + n, x.times(y)) for m, x in p.items() for n, y in q.items())
        return self.add(*((1, {tuple(sorted(m, key=str)): vector}) for m, vector in pairs))

    def key(self, p: Polynomial) -> frozenset[Any]:
        spend(sum(20 + len(monomial) + len(x.jumps) for monomial, x in p.items()))
        return frozenset((monomial, vector.key()) for monomial, vector in p.items())

    def table(self, p: Polynomial) -> Sequence[Number]:
        """The value at each outcome of a polynomial without unknowns."""
        require(set(p) <= {()}, "an unknown is left where a number is needed")
        spend(self.size)
        return p[()].values if p else [0] * self.size

    def is_scalar(self, p: Polynomial) -> bool:
        return all(set(x.jumps) == {0} and str not in map(type, m) for m, x in p.items())

    def inside(self, tree: Any) -> Sequence[Number]:
        """The indicator of an event."""
        spend(20 + self.size)
        match tree:
            case str() if tree.isidentifier() and tree[0].isupper():
                if tree not in self.indicators:
                    self.indicators[tree] = self.table(self.named(tree))
                return self.indicators[tree]
            case ["not", part]:
                return [1 - x for x in self.inside(part)]
            case ["and" | "or" as operator, *parts] if len(parts) > 1:
                return list(map(all if operator == "and" else any, zip(*map(self.inside, parts))))
        raise Rejected(f"{show(tree)} is not an event")

    def indicator(self, tree: Any) -> Polynomial:
        return self.add((1, {(): Vector.of(self.inside(tree))}))

    def divide(self, top: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        require(bool(divisor) and self.is_scalar(divisor), "a divisor is zero, or is a gamble")
        if set(divisor) == {()}:
            return self.add((1 / scalar(divisor[()]), top)), self.one
        self.divisors.append(divisor)
        if self.is_non_negative(divisor):
            return top, divisor
        return self.times(top, divisor), self.times(divisor, divisor)

    def value(self, tree: Any) -> tuple[Polynomial, Polynomial]:
        """An expression as a numerator and a denominator, which is a positive scalar."""
        one = self.one
        match tree:
            case str() if tree.isidentifier() and tree not in ("and", "or", "not", "implies"):
                return self.named(tree), one
            case str():
                return self.add((number(tree), one)), one
            case ["not" | "and" | "or", *_]:
                return self.indicator(tree), one
            case ["-", part]:
                a, b = self.value(part)
                return self.add((-1, a)), b
            case ["+" | "*" as operator, first, *others] if others:
                a, b = self.value(first)
                for c, d in map(self.value, others):
                    if operator == "*":
                        a, b = self.times(a, c), self.times(b, d)
                    elif self.key(b) == self.key(d):
                        a = self.add((1, a), (1, c))
                    else:
                        a = self.add((1, self.times(a, d)), (1, self.times(c, b)))
                        b = self.times(b, d)
                return a, b
            case ["/", left, right]:
                (a, b), (c, d) = self.value(left), self.value(right)
                top, bottom = self.divide(self.times(a, d), c)
                return top, self.times(b, bottom)
            case ["P" | "E", part, given]:
                self.inside(given)
                return self.value(["/", ["P", ["*", part, given]], ["P", given]])
            case [str() as name, part, *given] if name in FUNCTIONS and len(given) <= 1:
                kind = {"upper": "lower", "max": "min", "E": "P"}.get(name, name)
                can_condition = kind == "lower" and self.models != "extended"
                require(can_condition or not given, "this term takes no condition")
                if kind == "lower" and self.models == "precise" and not given:
                    kind = "P"
                (a, b), sign = self.value(part), 1 if kind == "P" else FUNCTIONS[name]
                condition = self.indicator(given[0]) if given else one
                return self.add((sign, self.term(kind, self.add((sign, a)), condition))), b
        raise Rejected(f"{show(tree)} is not an expression")

    def statement(self, tree: Any) -> Any:
        """A statement as a formula of "and", "not", and polynomials that are at least zero."""
        match tree:
            case ["and", *parts] if len(parts) > 1:
                return ["and", *map(self.statement, parts)]
            case ["not", part]:
                return ["not", self.statement(part)]
            case ["or", *parts] if len(parts) > 1:
                return ["not", ["and", *(["not", self.statement(part)] for part in parts)]]
            case ["implies", premise, conclusion]:
                return self.statement(["or", ["not", premise], conclusion])
            case ["==", left, right]:
                return self.statement(["and", [">=", left, right], [">=", right, left]])
            case ["<=" | "<" as relation, left, right]:
                return self.statement([relation.replace("<", ">"), right, left])
            case [">=" | ">" as relation, left, right]:
                least = self.value(["min", ["+", left, ["-", right]]])[0]
                return least if relation == ">=" else ["not", self.add((-1, least))]
        raise Rejected(f"{show(tree)} is not a statement")

    def truth(self, formula: Any, sign: Callable[[Polynomial], int]) -> int:
        """1 is true, -1 is false and 0 is not known."""
        if isinstance(formula, dict):
            is_number = set(formula) <= {()}
            return (1 if self.table(formula)[0] >= 0 else -1) if is_number else sign(formula)
        spend(len(formula))
        parts = [self.truth(part, sign) for part in formula[1:]]
        return -parts[0] if formula[0] == "not" else min(parts)


class Term(NamedTuple):
    """P, lower or min. For extended models, the gamble of the first two has the signs in it."""

    kind: str
    gamble: Polynomial
    given: Polynomial


Bounds = dict[int, tuple[Term, Polynomial, bool]]


class Fact(NamedTuple):
    """A polynomial in the terms is at least zero, or above it."""

    polynomial: Polynomial
    is_strict: bool


class Proof(Interpretation):
    """The outcomes stand for the atoms of the Venn diagram, any of which may be empty."""

    def __init__(self, claim: Record, evidence: Record) -> None:
        self.events = sequence(evidence["events"])
        self.terms: list[Term] = []
        self.numbers: dict[Any, int] = {}
        super().__init__(claim, 2 ** count(len(self.events), 0, 14))
        formula = self.statement(claim["statement"])
        zero = [["and", divisor, self.add((-1, divisor))] for divisor in self.divisors]
        self.counterexample = ["and", ["not", formula], *(["not", part] for part in zero)]
        for item in map(sequence, sequence(evidence.get("terms", []))):
            kind, values = sequence(item[:2], 2)
            one_of(kind, "kind of term", "P", "lower")
            parts: list[tuple[Number, Polynomial]] = []
            for names, data in [[], values], *(sequence(part, 2) for part in item[2:]):
                require(all(type(name) is str for name in sequence(names)), "a name is not text")
                parts.append((1, {tuple(sorted(names)): Vector.read(data, self.size)}))
            self.unknown(kind, self.add(*parts), self.one)

    def named(self, name: str) -> Polynomial:
        if not name[0].isupper():
            return {(name,): self.one[()]}
        require(name in self.events, f"the event {show(name)} is not listed")
        width = 2 ** self.events.index(name)
        spend(self.size // width)
        jumps = {k * width: 1 if k % 2 else -1 for k in range(1, self.size // width)}
        return {(): Vector(self.size, jumps)}

    def unknown(self, kind: str, gamble: Polynomial, given: Polynomial) -> Polynomial:
        key = kind, self.key(gamble), self.key(given)
        if key not in self.numbers:
            self.numbers[key] = len(self.terms)
            signed = gamble if kind == "min" else self.times(gamble, self.signs)
            self.terms.append(
                Term(kind, signed, self.one if key[2] == self.key(self.one) else given)
            )
        return {(self.numbers[key],): self.one[()]}

    def term(self, kind: str, gamble: Polynomial, given: Polynomial) -> Polynomial:
        """Terms inside a term are numbers: they leave P as factors, and the others as summands."""
        if kind == "P":
            parts: dict[tuple[int | str, ...], Polynomial] = {}
            for m, vector in gamble.items():
                factor = tuple(x for x in m if type(x) is int)
                parts.setdefault(factor, {})[tuple(x for x in m if type(x) is str)] = vector
            inner = [(m, self.unknown(kind, parts[m], given)) for m in sorted(parts)]
            return self.add(*((1, self.times({m: self.one[()]}, term)) for m, term in inner))
        if kind == "min" and self.is_scalar(gamble):
            return gamble
        is_shiftable = kind == "min" or self.models != "extended"
        shift = {m: x for m, x in gamble.items() if m and is_shiftable and self.is_scalar({m: x})}
        rest = {m: x for m, x in gamble.items() if m not in shift}
        return self.add((1, shift), (1, self.unknown(kind, rest, given)))

    def is_non_negative(self, divisor: Polynomial) -> bool:
        gambles = [self.terms[int(k)].gamble for monomial in divisor for k in monomial]
        is_positive_sum = all(x.jumps[0] > 0 for x in divisor.values())
        return is_positive_sum and all(set(g) <= {()} and min(self.table(g)) >= 0 for g in gambles)

    def polynomial(self, data: Any) -> Polynomial:
        """From a list of monomials, each a coefficient followed by the numbers of its terms."""
        parts: list[tuple[Number, Polynomial]] = []
        for item in map(sequence, sequence(data)):
            monomial = sorted((count(k, 0, len(self.terms) - 1) for k in item[1:]), key=str)
            parts.append((number(item[0] if item else None), {tuple(monomial): self.one[()]}))
        return self.add(*parts)

    def linear(self, p: Polynomial) -> tuple[Sequence[tuple[Number, Term]], Polynomial]:
        """The coefficient of each term, and the same sum with each term's gamble in its place."""
        require(all(len(monomial) <= 1 for monomial in p), "a lemma is not linear")
        parts = [(scalar(x), self.terms[int(m[0])]) for m, x in p.items() if m]
        offset = {m: x for m, x in p.items() if not m}
        return parts, self.add((1, offset), *((c, term.gamble) for c, term in parts))

    def close(self, case: Record, facts: list[Fact], known: dict[Any, int]) -> None:
        """No counterexample has these facts."""
        if "cut" in case:
            p = self.polynomial(case["cut"])
            spend(len(facts))
            for key, sign in ("holds", 1), ("fails", -1):
                fact = Fact(self.add((sign, p)), sign < 0)
                self.close(record(case[key]), [*facts, fact], {**known, self.key(p): sign})
        elif "sum" in case:
            bounds, ceilings = self.bounds(facts, 1), self.bounds(facts, -1)
            chosen = self.chosen(case.get("member", []), facts)
            lemmas = [
                self.gain(item, chosen) if "gain" in item else self.lemma(item, bounds, ceilings)
                for item in map(record, sequence(case["lemmas"]))
            ]
            self.require_contradiction(sequence(case["sum"]), facts + lemmas)
        else:
            truth = self.truth(self.counterexample, lambda p: known.get(self.key(p), 0))
            require(truth < 0, "a case is left open")

    def require_contradiction(self, summands: list[Any], facts: list[Fact]) -> None:
        """Products of facts, none negative and one positive, cannot add up to zero."""
        keys, parts, is_strict = {self.key(fact.polynomial) for fact in facts}, [], False
        for summand in map(record, summands):
            factors = [facts[count(k, 0, len(facts) - 1)] for k in sequence(summand["facts"])]
            product = self.polynomial(summand["weight"])
            if set(product) == {()} and product[()].jumps[0] > 0:
                is_strict |= all(factor.is_strict for factor in factors)
            else:
                is_zero = any(self.key(self.add((-1, p))) in keys for p, _ in factors)
                require(is_zero, "a weight is not positive, and its facts are not zero")
            for factor in factors:
                product = self.times(product, factor.polynomial)
            parts.append((1, product))
        require(is_strict and not self.add(*parts), "the sum is no contradiction")

    def bounds(self, facts: list[Fact], sign: int) -> Bounds:
        """The facts that bound one term from below (1) or above (-1), each with its gamble."""
        spend(sum(1 + len(p) for p, _ in facts))
        found = {}
        for k, (p, is_strict) in enumerate(facts):
            if [len(monomial) for monomial in p if monomial] == [1]:
                [(coefficient, term)], gamble = self.linear(p)
                if coefficient * sign > 0:
                    found[k] = term, gamble, is_strict
        return found

    def chosen(self, data: Any, facts: list[Fact]) -> set[int]:
        """Where nothing is said of P, it may as well be a member that attains these terms."""
        numbers = {count(k, 0, len(self.terms) - 1) for k in sequence(data)}
        if numbers:
            polynomials = [*(p for p, _ in facts), *(term.gamble for term in self.terms)]
            spend(sum(1 + len(m) for p in polynomials for m in p))
            said = {k for p in polynomials for monomial in p for k in monomial if type(k) is int}
            require(all(self.terms[k].kind != "P" for k in said), "P is not free to be chosen")
        if len(numbers) > 1:
            spend(self.size * len(numbers))
            self.require_comonotone([self.terms[k] for k in numbers], list(range(self.size)))
        return numbers

    def gain(self, data: Record, chosen: set[int]) -> Fact:
        """P(B*f) - lower(f | B)*P(B) is at least zero, and is zero if P attains the term.

        If lower(B) is zero, then a member that gives B no mass attains it in this sense.
        """
        k = count(data["gain"], 0, len(self.terms) - 1)
        kind, gamble, given = self.terms[k]
        require(kind == "lower", "only a lower prevision has a gain")
        payoff = self.term("P", self.times(self.times(gamble, given), self.signs), self.one)
        chance = given if given is self.one else self.term("P", given, self.one)
        gain = self.add((1, payoff), (-1, self.times({(k,): self.one[()]}, chance)))
        inequality = self.polynomial(data["inequality"])
        signs = (1, -1) if k in chosen or self.models == "precise" else (1,)
        require(any(not self.add((x, gain), (-1, inequality)) for x in signs), "a gain is wrong")
        return Fact(inequality, False)

    def respects(self, attained: Term, term: Term) -> bool:
        """Whether the term is at most its gamble's expectation where the first is attained."""
        if term.kind == "lower":
            return attained.kind != "min" and self.key(attained.given) == self.key(term.given)
        return term.kind in ("min", attained.kind)

    def lemma(self, data: Record, bounds: Bounds, ceilings: Bounds) -> Fact:
        """A linear inequality among terms, from the same one among their gambles."""
        inequality, atoms = self.polynomial(data["inequality"]), list(range(self.size))
        parts, gamble = self.linear(inequality)
        spend(self.size + len(bounds) + len(ceilings))
        for term, accepted, is_strict in bounds.values():
            if term.kind == "min" and set(accepted) <= {()}:  # the other atoms are empty
                x = self.table(accepted)
                atoms = [a for a in atoms if x[a] > 0 or (x[a] == 0 and not is_strict)]
        if "attaining" not in data:
            self.require_on_focal_sets(parts, gamble, atoms)
            return Fact(inequality, False)

        # One mass function attains all these terms. Take expectations under it. By default it is P.
        heads = [self.terms[count(k, 0, len(self.terms) - 1)] for k in sequence(data["attaining"])]
        if len(heads) > 1:
            self.require_comonotone(heads, atoms)
        head = heads[0] if heads else Term("P", {}, self.one)
        attained, inside = set(map(id, heads)), self.table(head.given)
        for coefficient, term in parts:
            is_attained = id(term) in attained or term.kind == head.kind == "P"
            is_bounded = coefficient < 0 and self.respects(head, term)
            require(is_attained or is_bounded, "a term of a lemma has the wrong sign")
        acceptable = [x for term, x, _ in bounds.values() if self.respects(head, term)]
        acceptable += [x for term, x, _ in ceilings.values() if id(term) in attained]
        for accepted in acceptable:
            if set(accepted) <= {()}:
                x = self.table(accepted)
                if all(x[a] <= 0 for a in atoms):  # it has no mass where this gamble loses
                    atoms = [a for a in atoms if x[a] == 0]
        for k, stakes in (sequence(item, 2) for item in sequence(data.get("stakes", []))):
            require(type(k) is int and k in bounds, "a stake is not on a bound")
            require(bounds[k][0].kind == "min", "a stake is not on a pointwise fact")
            staked = self.times({(): non_negative(stakes, self.size)}, bounds[k][1])
            gamble = self.add((1, gamble), (-1, staked))
        for monomial, vector in gamble.items():
            x = self.table({(): vector})
            holds = all(x[a] == 0 if monomial else x[a] >= 0 for a in atoms if inside[a])
            require(holds, "a lemma fails at some outcome")
        return Fact(inequality, False)

    def require_comonotone(self, heads: list[Term], atoms: list[int]) -> None:
        """One member of a 2-monotone model attains any gambles that rise and fall together."""
        is_plain = all(term.kind == "lower" and term.given is self.one for term in heads)
        require(self.models in ("2-monotone", "belief") and is_plain, "too many terms are attained")
        tables = [self.table(term.gamble) for term in heads]
        rows = sorted([x[a] for x in tables] for a in atoms)
        require(all(list(x) == sorted(x) for x in zip(*rows)), "the gambles are not comonotone")

    def require_on_focal_sets(
        self, parts: Sequence[tuple[Number, Term]], gamble: Polynomial, atoms: list[int]
    ) -> None:
        """A belief function and its member mix those of one focal set and one outcome in it."""
        is_plain = all(term.kind != "min" and term.given is self.one for _, term in parts)
        require(self.models == "belief" and is_plain, "the lemma is not about a belief function")
        lowers = [(c, term.gamble) for c, term in parts if term.kind == "lower"]
        rest = self.add((1, gamble), *((-c, g) for c, g in lowers))  # is least where P is worst
        factors, tables = [1, *(c for c, _ in lowers)], [rest, *(g for _, g in lowers)]
        points = list(zip(*map(self.table, tables)))
        minima: set[tuple[Number, ...]] = set()
        for point in sorted((points[a] for a in atoms), reverse=True):
            if point not in minima:
                spend(8 * (1 + len(minima)) * len(factors))
                minima |= {point, *(tuple(map(min, point, low)) for low in minima)}
        totals = (sum(c * x for c, x in zip(factors, low)) for low in minima)
        require(all(total >= 0 for total in totals), "a lemma fails on some focal set")


class Counterexample(Interpretation):
    """A model is the hull of mass functions, of which P is the first, or has Möbius masses."""

    def __init__(self, claim: Record, evidence: Record) -> None:
        self.evidence, size = evidence, count(evidence["size"], 1, 10_000)
        super().__init__(claim, size)
        self.vertices: list[Vector] = []
        self.focal: list[tuple[list[int], Number]] = []
        if self.models not in ("2-monotone", "belief"):
            spend(size * len(sequence(evidence["vertices"])))
            self.vertices = [mass_function(data, size) for data in evidence["vertices"]]
            count(len(self.vertices), 1, 1 if self.models == "precise" else MAX_STEPS)
            self.member = self.vertices[0]
            return
        for data, mass in (sequence(item, 2) for item in sequence(evidence["mobius"])):
            inside = self.table({(): event(data, size)})
            require(any(inside), "a focal set is empty")
            self.focal.append(([a for a in range(size) if inside[a]], number(mass)))
        require(sum(mass for _, mass in self.focal) == 1, "the masses do not sum to 1")
        self.member = mass_function(evidence["member"], size)
        self.require_capacity()

    def require_capacity(self) -> None:
        spend(4 * 2**self.size * self.size**2)
        events, bits = range(2**self.size), [2**a for a in range(self.size)]
        lower: list[Number] = [0] * len(events)
        chance: list[Number] = [0]
        for outcomes, mass in self.focal:
            require(mass >= 0 or self.models == "2-monotone", "a mass is negative")
            lower[sum(bits[a] for a in outcomes)] += mass
        for bit, mass in zip(bits, self.member.values):
            lower = [lower[s] + lower[s - bit] if s & bit else lower[s] for s in events]
            chance += [x + mass for x in chance]
        require(all(0 <= x <= y for x, y in zip(lower, chance)), "P is not a member of the model")
        squares = ((s, a, b) for s in events for a in bits for b in bits if a < b and not s & a + b)
        gaps = (lower[s + a + b] - lower[s + a] - lower[s + b] + lower[s] for s, a, b in squares)
        require(all(gap >= 0 for gap in gaps), "the model is not 2-monotone")

    def named(self, name: str) -> Polynomial:
        read = event if name[0].isupper() else Vector.read
        return self.add((1, {(): read(record(self.evidence["values"])[name], self.size)}))

    def minimiser(self, gamble: Vector) -> Vector:
        spend(self.size * (1 + len(self.vertices) + len(self.focal)))
        if self.vertices:
            return min(self.vertices, key=lambda vertex: vertex.dot(gamble))
        masses: list[Number] = [0] * self.size
        for outcomes, mass in self.focal:
            masses[min(outcomes, key=gamble.values.__getitem__)] += mass
        return Vector.of(masses)

    def term(self, kind: str, gamble: Polynomial, given: Polynomial) -> Polynomial:
        require(bool(given), "a condition is empty")
        f = Vector.of(self.table(gamble if kind == "min" else self.times(gamble, self.signs)))
        inside, asked = given[()], Question(f.times(given[()]), given[()])
        if kind == "P":
            return self.add((self.member.dot(f), self.one))
        if kind == "min" or self.minimiser(inside).dot(inside) == 0:
            return self.add((min(x for x, b in zip(f.values, inside.values) if b), self.one))
        price = max(f.values)  # lower it until no member expects a loss at this price
        while (masses := self.minimiser(asked.gain(price))).dot(asked.gain(price)) < 0:
            price = masses.dot(asked.weighted) / masses.dot(inside)
        return self.add((price, self.one))


@checks("proved", "refuted")
def check_claim(claim: Record, evidence: Record) -> str:
    if claim["kind"] == "proved":
        proof = Proof(claim, evidence)
        proof.close(record(evidence["cases"]), [], {})
        where = f"for every {proof.models} model on a finite space"
        if proof.divisors or any(term.given is not proof.one for term in proof.terms):
            where += ", wherever its quotients and conditional terms are defined"
        return f"{tree_in_words(claim['statement'])} holds {where}"
    example = Counterexample(claim, evidence)
    truth = example.truth(example.statement(claim["statement"]), lambda _: 0)
    require(truth < 0, "the claim holds in this model")
    where = f"a model of the class {example.models}, with {example.size} outcome(s)"
    return f"{tree_in_words(claim['statement'])} fails for {where}"


# Words

MOST_SHOWN = 12


def listing(items: Sequence[Any], words: Callable[[Any], str], separator: str) -> str:
    more = [f"and {len(items) - MOST_SHOWN} more"] * (len(items) > MOST_SHOWN)
    return separator.join([*map(words, items[:MOST_SHOWN]), *more])


def show(data: Any) -> str:
    """JSON data for a person: abridged, and with nothing that could pose as our own words."""
    match data:
        case [int() as width, str() as value]:
            return f"{show(value)} [{show(width)} times]"
        case list():
            return f"({listing(data, show, ', ')})"
        case dict():
            return "{...}"
        case int() if data.bit_length() > 600:
            return f"[a number of {data.bit_length()} bits]"
        case str() if len(data) > 200:
            return f"{show(data[:40])}...{show(data[-40:])}"
        case str():
            return data if re.fullmatch(r"[-\w/]+", data) else repr(data)
    return json.dumps(data)


# Files and the command


def records_in(data: Any) -> Iterator[Record]:
    """Every object, however deep."""
    pending = [data]
    while pending:
        parts = pending.pop()
        if isinstance(parts, Record):
            yield parts
            parts = parts.values()
        if not (types := set(map(type, parts))) <= {str, int}:
            require(bool not in types, "true and false have no place in a certificate")
            pending += [part for part in parts if type(part) in (list, Record)]


def refuse_inexact(text: str) -> None:
    raise Rejected(f"{show(text)} is not an exact number")


def check(text: str | bytes, limited: bool = True) -> list[str]:
    """Verify a file's certificates, and return their claims in words; or raise `Rejected`.

    Text that is not JSON raises `ValueError`. Unless `limited` is false, the work has a limit.
    """
    RUN.steps, RUN.limit = 0, MAX_STEPS + STEPS_PER_BYTE * len(text) if limited else None
    try:
        data = json.loads(
            text,
            object_pairs_hook=Record,
            parse_int=integer,
            parse_float=refuse_inexact,
            parse_constant=refuse_inexact,
        )
        certificates = [record(item) for item in (data if type(data) is list else [data])]
        require(bool(certificates), "there is no certificate")
        for certificate in certificates:
            require(certificate["format"] == FORMAT, f"the format is not {FORMAT}")
        claims = [verify(item["claim"], item["evidence"]) for item in certificates]
        for part in records_in(certificates):
            if part.unread:
                raise Rejected(f"unknown key {show(min(part.unread))}")
    except RecursionError:
        raise Rejected("the data is nested too deeply") from None
    finally:
        RUN.limit = RUN.model = None
    return claims


def say(line: str, stream: TextIO) -> None:
    """Print, with escapes for what the stream cannot encode."""
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def main(arguments: Sequence[str]) -> int:
    """The exit status is 0 if all is verified, 1 if anything is rejected, 2 for bad input."""
    paths = [argument for argument in arguments if argument != "--no-limit"]
    status = 0 if paths else 2
    if not paths:
        say("usage: checker.py [--no-limit] FILE...", sys.stderr)
    for path in paths:
        try:
            with open(path, "rb") as file:
                text = file.read(MAX_BYTES + 1)
            if len(text) > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
            for claim in check(text, limited="--no-limit" not in arguments):
                say(f"{path}: verified: {claim}", sys.stdout)
        except Rejected as complaint:
            say(f"{path}: REJECTED: {complaint}", sys.stdout)
            status = max(status, 1)
        except (OSError, ValueError) as error:
            say(f"{path}: cannot be read as a certificate: {error}", sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
