"""Check certificates of imprecise probability: python -I -S checker.py FILE...

This file is the whole trusted base. It uses the standard library only, searches for nothing, and
rebuilds every inequality from the claim's own data. After the kernel comes one section for each
kind of claim; docs/certificates.md describes the format.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import lcm
from typing import Any, NamedTuple

FORMAT = "exact-certificate/1"
MAX_BYTES, MAX_DIGITS = 500_000_000, 1_000_000

Number = Fraction | int

# Kernel: strict reading and vectors


class Rejected(Exception):
    """The evidence does not establish the claim."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Record(dict[str, Any]):
    """A JSON object that remembers which keys were read, so that none goes unchecked."""

    def __init__(self, items: list[tuple[str, Any]]) -> None:
        super().__init__(items)
        require(len(self) == len(items), "a key appears twice")
        self.unread = set(self)

    def __getitem__(self, key: str) -> Any:
        require(key in self, f"the key {key!r} is missing")
        self.unread.discard(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def require_all_read(data: Any) -> None:
    if isinstance(data, Record):
        require(not data.unread, f"unknown key {show(min(data.unread, default=''))}")
    for part in data.values() if isinstance(data, Record) else data:
        if isinstance(part, Record | list):
            require_all_read(part)


def record(data: Any) -> Record:
    if not isinstance(data, Record):
        raise Rejected(f"expected an object, not {show(data)}")
    return data


def sequence(data: Any, length: int | None = None) -> list[Any]:
    if type(data) is not list:
        raise Rejected(f"expected a list, not {show(data)}")
    require(length in (None, len(data)), f"expected a list of length {length}, not {len(data)}")
    return data


def count(data: Any, low: int, high: int) -> int:
    """A length or position, which JSON holds as an integer."""
    if type(data) is not int or not low <= data <= high:
        raise Rejected(f"the count or position {show(data)} is out of range")
    return data


def number(data: Any) -> Number:
    """A rational, which JSON holds as text: p or p/q."""
    parts = re.fullmatch(r"(-?)([0-9]+)(?:/([1-9][0-9]*))?", data) if type(data) is str else None
    if parts is None:
        raise Rejected(f'expected a number as text, such as "2/5", not {show(data)}')
    top = -integer(parts[2]) if parts[1] else integer(parts[2])
    return Fraction(top, integer(parts[3])) if parts[3] else top


def integer(digits: str) -> int:
    """Convert by halves, as Python refuses long strings of digits."""
    if len(digits) <= 600:
        return int(digits)
    require(len(digits) <= MAX_DIGITS, f"a number has more than {MAX_DIGITS:,} digits")
    half = len(digits) // 2
    return int(integer(digits[:-half]) * 10**half + integer(digits[-half:]))


def show(data: Any, most: int = 12) -> str:
    """JSON data for a person: abridged, and with nothing that could pose as our own words."""
    if isinstance(data, list):
        return "(" + ", ".join([show(x) for x in data[:most]] + ["…"] * (len(data) > most)) + ")"
    text = data if isinstance(data, str) else json.dumps(data)
    text = text if len(text) <= 200 else f"{text[:40]}…{text[-40:]}"
    return text if re.fullmatch(r"[-\w/…]+", text) else repr(text)


class Vector:
    """Rationals by position, held as the jumps between neighbours, so that runs cost nothing."""

    def __init__(self, size: int, jumps: dict[int, Number]) -> None:
        self.size, self.jumps = size, {at: jump for at, jump in jumps.items() if jump}

    @staticmethod
    def of(values: Sequence[Number]) -> "Vector":
        jumps = {at: x - before for at, (x, before) in enumerate(zip(values, [0, *values]))}
        return Vector(len(values), jumps)

    @staticmethod
    def read(data: Any, size: int) -> "Vector":
        """From a list whose entries are numbers, or runs [how many, number]."""
        jumps: dict[int, Number] = {}
        at, before = 0, number("0")
        for entry in sequence(data):
            width, text = sequence(entry, 2) if type(entry) is list else (1, entry)
            value = number(text)
            jumps[at], at, before = value - before, at + count(width, 1, size), value
        require(at == size, "a vector has the wrong length")
        return Vector(size, jumps)

    def at(self, places: Iterable[int]) -> list[Number]:
        """The values at increasing places, among which are all the jumps."""
        return list(accumulate(self.jumps.get(place, 0) for place in places))

    @cached_property
    def values(self) -> list[Number]:
        return self.at(range(self.size))

    @cached_property
    def scaled_tails(self) -> tuple[list[int], int]:
        """The sums from each position on, as integers over one denominator."""
        scale = lcm(*{jump.denominator for jump in self.jumps.values()})
        scaled = (x.numerator * (scale // x.denominator) for x in reversed(self.values))
        return list(accumulate(scaled))[::-1], scale

    def levels(self) -> set[Number]:
        """The values that occur."""
        return set(self.at(sorted({0, *self.jumps}) if self.size else []))

    def dot(self, other: "Vector") -> Fraction:
        require(self.size == other.size, "two vectors differ in length")
        tails, scale = self.scaled_tails
        return Fraction(sum(jump * tails[at] for at, jump in other.jumps.items()), scale)

    def times(self, other: "Vector") -> "Vector":
        require(self.size == other.size, "two vectors differ in length")
        places = sorted({*self.jumps, *other.jumps})
        products = [x * y for x, y in zip(self.at(places), other.at(places))]
        return Vector(self.size, {at: x - y for at, x, y in zip(places, products, [0, *products])})

    def key(self) -> tuple[int, frozenset[tuple[int, Number]]]:
        return self.size, frozenset(self.jumps.items())


def constant(size: int, value: Number) -> Vector:
    return Vector(size, {0: value})


def combination(size: int, terms: Iterable[tuple[Number, Vector]]) -> Vector:
    """A linear combination; the factors share one denominator, which keeps the sums in integers."""
    terms = [(factor, vector) for factor, vector in terms if factor]
    require(all(vector.size == size for _, vector in terms), "two vectors differ in length")
    scale = lcm(*{factor.denominator for factor, _ in terms})
    jumps: dict[int, Number] = {}
    for factor, vector in terms:
        whole = factor.numerator * (scale // factor.denominator)
        for at, jump in vector.jumps.items():
            jumps[at] = jumps.get(at, 0) + whole * jump
    return Vector(
        size, jumps if scale == 1 else {at: Fraction(x, scale) for at, x in jumps.items()}
    )


def non_negative(data: Any, size: int) -> Vector:
    vector = Vector.read(data, size)
    require(all(x >= 0 for x in vector.levels()), "a stake or mass is negative")
    return vector


def mass_function(data: Any, size: int) -> Vector:
    masses = non_negative(data, size)
    require(masses.dot(constant(size, 1)) == 1, "the masses do not sum to 1")
    return masses


def event(data: Any, size: int) -> Vector:
    indicator = Vector.read(data, size)
    require(indicator.levels() <= {0, 1}, "an event has a value other than 0 and 1")
    return indicator


# Each kind of claim has a function that checks it and returns it in words.
Check = Callable[[Record, Record], str]
CLAIMS: dict[str, Check] = {}


def checks(*kinds: str) -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CLAIMS.update(dict.fromkeys(kinds, function))
        return function

    return register


def verify(claim: Any, evidence: Any) -> str:
    kind = record(claim)["kind"]
    require(type(kind) is str and kind in CLAIMS, f"unknown kind of claim {show(kind)}")
    return CLAIMS[kind](claim, record(evidence))


@checks("all")
def check_all(claim: Record, evidence: Record) -> str:
    claims = sequence(claim["claims"])
    require(bool(claims), "nothing is claimed")
    return "\n  and ".join(map(verify, claims, sequence(evidence["each"], len(claims))))


# Models given by assessments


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


class Model:
    """The gambles that are at least a positive combination of accepted ones, or positive.

    Evidence is about `size` states. Here those are the outcomes; other models have other states,
    and `lift` turns a gamble into its expectation in each.
    """

    def __init__(self, claim: Record) -> None:
        self.outcomes = sequence(claim["outcomes"])
        require(bool(self.outcomes), "there are no outcomes")
        require(all(type(name) is str for name in self.outcomes), "an outcome is not text")
        self.size = len(self.outcomes)
        self.pairs: list[Pair] = []
        self.prices: list[tuple[Question, int, Number] | None] = []
        self.words = f"on the outcomes {show(self.outcomes)}, {self.read(claim)}"

    def read(self, claim: Record) -> str:
        assessments = [record(item) for item in sequence(claim["assessments"])]
        words = [self.accept(assessment) for assessment in assessments]
        listed = "; ".join(words[:12] + [f"and {len(words) - 12} more"] * (len(words) > 12))
        return f"assuming [{listed}]" if words else "assuming nothing"

    def accept(self, assessment: Record) -> str:
        if "margin" in assessment:
            gain = self.lift(Vector.read(assessment["gamble"], len(self.outcomes)))
            margin = self.lift(event(assessment["margin"], len(self.outcomes)))
            self.pairs.append(Pair(gain, margin))
            self.prices.append(None)
            bonus = f" plus any bonus on {show(assessment['margin'])}" * bool(margin.jumps)
            return f"{show(assessment['gamble'])}{bonus} is desirable"
        side = "lower" if "lower" in assessment else "upper"
        sign = SIGNS[side]
        asked, price = self.question(assessment, sign), sign * number(assessment[side])
        lifted = self.lifted(asked)
        self.pairs.append(Pair(lifted.gain(price), lifted.weights))
        self.prices.append((asked, sign, price))
        return f"E{self.term(assessment)} {'>=' if sign > 0 else '<='} {show(assessment[side])}"

    def question(self, data: Record, sign: int) -> Question:
        size = len(self.outcomes)
        gamble = combination(size, [(sign, Vector.read(data["gamble"], size))])
        if "given" not in data:
            return Question(gamble, constant(size, 1))
        given = event(data["given"], size)
        require(bool(given.jumps), "the condition is empty")
        return Question(gamble.times(given), given)

    def term(self, data: Record) -> str:
        return show(data["gamble"]) + (f" given {show(data['given'])}" if "given" in data else "")

    def lift(self, gamble: Vector) -> Vector:
        return gamble

    def lifted(self, asked: Question) -> Question:
        return Question(self.lift(asked.weighted), self.lift(asked.weights))

    def stake(self, stakes: Any, pairs: Sequence[Pair]) -> Pair:
        """The total gain and margin at these stakes."""
        amounts = non_negative(stakes, len(pairs)).values
        gain = combination(self.size, zip(amounts, (pair.gain for pair in pairs)))
        return Pair(gain, combination(self.size, zip(amounts, (pair.margin for pair in pairs))))

    def member(self, data: Any, pairs: Sequence[Pair]) -> Vector:
        masses = mass_function(data, self.size)
        require(all(masses.dot(x.gain) >= 0 for x in pairs), "a mass function breaks an assessment")
        return masses

    def survivors(self, layers: Any, pairs: Sequence[Pair], avoid: Vector) -> Sequence[Pair]:
        """The pairs that a combination may use if it gains nothing outside `avoid`.

        Under a layer that lives there, no term of the combination has negative expectation, and
        the sum has none above zero. So a term with positive expectation has no stake.
        """
        for data in sequence(layers):
            layer = self.member(data, pairs)
            require(layer.dot(avoid) == 0, "a layer has mass inside the condition")
            pairs = [pair for pair in pairs if layer.dot(pair.gain) + layer.dot(pair.margin) == 0]
        return pairs

    def require_consistency(self, layers: Any, pairs: Sequence[Pair]) -> None:
        left = self.survivors(layers, pairs, constant(self.size, 0))
        require(not left, "the layers do not rule out a partial loss")

    def require_loss(self, stakes: Any, pairs: Sequence[Pair]) -> None:
        """Stakes, not all zero, that gain nothing even with a small enough bonus."""
        require(bool(non_negative(stakes, len(pairs)).jumps), "all the stakes are zero")
        total = self.stake(stakes, pairs)
        payoffs = zip(total.gain.values, total.margin.values)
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
        zero = constant(self.size, 0)
        spare = (
            self.stake(evidence["reserve"], self.pairs) if "reserve" in evidence else (zero,) * 2
        )
        for weight, x, bonus, y, more in zip(*(v.values for v in (asked.weights, *total, *spare))):
            is_covered = y <= 0 and (x + y < 0 or bonus + more == 0)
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
    model = next((kind for key, kind in MODELS.items() if key in claim), Model)
    require(not allowed or model in allowed, "this kind of claim is not about this kind of model")
    return model(claim)


# Bounds


@checks("lower", "upper")
def check_bound(claim: Record, evidence: Record) -> str:
    model, side = model_of(claim), claim["kind"]
    rule = require_bound(model, claim, side, claim["value"], evidence)
    how = f" by {rule} extension" if "given" in claim else ""
    return (
        f"{model.words}: the {side} prevision of {model.term(claim)}{how} is {show(claim['value'])}"
    )


def require_bound(model: Model, claim: Record, side: str, value: Any, evidence: Record) -> str:
    rule = claim["rule"] if "given" in claim else "natural"
    require(rule in ("natural", "regular"), f"unknown rule {show(rule)}")
    sign = SIGNS[side]
    model.require_value(model.question(claim, sign), rule, sign * number(value), evidence)
    return str(rule)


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

    def read(self, claim: Record) -> str:
        self.vertices = [mass_function(p, self.size) for p in sequence(claim["vertices"])]
        require(bool(self.vertices), "there are no vertices")
        self.size = len(self.vertices)
        return f"for the convex hull of {show(claim['vertices'])}"

    def lift(self, gamble: Vector) -> Vector:
        return Vector.of([vertex.dot(gamble) for vertex in self.vertices])

    def require_value(self, asked: Question, rule: str, value: Number, evidence: Record) -> None:
        if rule == "regular" or min(self.lift(asked.weights).levels()) > 0:
            super().require_value(asked, rule, value, evidence)
        else:  # given an event of lower probability zero, natural extension is vacuous
            vacuous = Model(Record([("outcomes", self.outcomes), ("assessments", [])]))
            vacuous.require_value(asked, rule, value, evidence)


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
            mixture = combination(
                size, zip(non_negative(weights, outer.size).values, outer.vertices)
            )
            require(mixture.key() == vertex.key(), "a vertex is not that mixture")
    else:
        raise Rejected("no evidence shows that assessments keep a set inside a hull")
    return f"the credal set {inner.words} is {claim['kind']} in that {outer.words}"


# Desirability


class Lexicographic(Model):
    """The sign of a gamble is that of its first non-zero product with the vectors, and after
    those with the outcomes in order. That needs no evidence."""

    def read(self, claim: Record) -> str:
        self.vectors = [Vector.read(v, self.size) for v in sequence(claim["lexicographic"])]
        self.vectors = [vector for vector in self.vectors if vector.jumps]
        for column in zip(*(vector.values for vector in self.vectors)):
            require(next(filter(None, column), 1) > 0, "the order refuses a bet on an outcome")
        return f"for the lexicographic order by {show(claim['lexicographic'])}"

    def products(self, gamble: Vector) -> list[Number]:
        return [*(vector.dot(gamble) for vector in self.vectors), *gamble.values]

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
    sense = f"{claim['sense']} " if "sense" in claim else ""
    return f"{model.words}: {model.term(claim)} is {'' if holds else 'not '}{sense}desirable"


def is_positive(gamble: Vector) -> bool:
    return bool(gamble.jumps) and min(gamble.levels()) >= 0


def is_member(model: Model, gamble: Vector, evidence: Record) -> bool:
    """A consistent model holds a non-zero gamble exactly if adding its opposite incurs loss."""
    if not gamble.jumps or is_positive(gamble):
        return is_positive(gamble)
    opposite = Pair(combination(model.size, [(-1, gamble)]), constant(model.size, 0))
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

    sense, lower = claim["sense"], bound("lower")
    if sense == "almost":
        return lower >= 0
    if sense == "strictly":
        return lower > 0 or is_positive(gamble)
    require(sense == "regularly", f"unknown sense {show(sense)}")
    return (bound("upper") > 0 and lower >= 0) or is_positive(gamble)


# Files and the command


def refuse_inexact(text: str) -> None:
    raise Rejected(f"{show(text)} is not an exact number")


def check(text: str | bytes) -> list[str]:
    """Verify a file's certificates, and return their claims in words; or raise `Rejected`.

    Text that is not JSON raises `ValueError`.
    """
    try:
        data = json.loads(
            text,
            object_pairs_hook=Record,
            parse_float=refuse_inexact,
            parse_constant=refuse_inexact,
        )
        certificates = [record(item) for item in (data if type(data) is list else [data])]
        require(bool(certificates), "there is no certificate")
        for certificate in certificates:
            require(certificate["format"] == FORMAT, f"the format is not {FORMAT}")
        claims = [verify(item["claim"], item["evidence"]) for item in certificates]
        require_all_read(certificates)
    except RecursionError:
        raise Rejected("the data is nested too deeply") from None
    return claims


def main(paths: Sequence[str]) -> int:
    """The exit status is 0 if all is verified, 1 if anything is rejected, 2 for bad input."""
    status = 0 if paths else 2
    if not paths:
        print("usage: checker.py FILE...", file=sys.stderr)
    for path in paths:
        try:
            with open(path, "rb") as file:
                text = file.read(MAX_BYTES + 1)
            if len(text) > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
            for claim in check(text):
                print(f"{path}: verified: {claim}")
        except Rejected as complaint:
            print(f"{path}: REJECTED: {complaint}")
            status = max(status, 1)
        except (OSError, ValueError) as error:
            print(f"{path}: cannot be read as a certificate: {error}", file=sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
