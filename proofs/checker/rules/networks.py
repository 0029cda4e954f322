"""Bounds on a credal network, under strong independence or epistemic irrelevance."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from math import prod

from ..arithmetic import Number, quotient, times
from ..kinds import checks
from ..limits import bulk, require, spend
from ..models.assessments import SIGNS, bracket_in_words, bracket_of, rule_in_words, rule_of
from ..models.networks import LocalGamble, Network, restricted
from ..reading import Record, record, records
from ..tables import Table
from .recursion import Recursion
from .strong import Factors, fold, read_member, require_every_case


class Question:
    """A lower prevision as a ratio: the sum for `gains` over `scale` times that for `weights`.

    Both sums are over the outcomes that agree with what is `known`. Without a condition the
    second is 1, and `weights` is None. An upper prevision is minus the lower of minus the gamble.
    """

    def __init__(self, network: Network, claim: Record, sign: int) -> None:
        variables = network.variables
        self.network, self.rule = network, rule_of(claim)
        self.gamble = LocalGamble(variables, claim["gamble"])
        self.given = LocalGamble(variables, claim["given"]) if "given" in claim else None
        require((self.rule is None) == (self.given is None), "a rule goes with a condition")
        self.known, self.scale = (self.given or self.gamble).where, self.gamble.scale
        table = restricted(variables, self.gamble.table, self.known)
        self.scope, self.gains = table.scope, [sign * x for x in table.numbers]
        self.weights: list[int] | None = None
        values = [*self.gains, 0] if self.known else self.gains
        if self.given is not None:
            inside = self.given.table
            require(not self.gamble.where, "a gamble with a condition has no `where`")
            require(set(inside.numbers) in ({1}, {0, 1}) and self.given.scale == 1, "bad event")
            self.scope = tuple(dict.fromkeys([*table.scope, *inside.scope]))
            self.weights = variables.spread(inside, self.scope)
            spread = variables.spread(Table(table.scope, self.gains), self.scope)
            self.gains = [x * weight for x, weight in zip(spread, self.weights)]
            values = [x for x, weight in zip(spread, self.weights) if weight]
        self.least = quotient(min(values), self.scale)
        self.needed = network.ancestral([*self.scope, *self.known])

    def factors(self, names: Iterable[str], known: Mapping[str, int]) -> Factors:
        """Those of these variables that the sums need, with known values put in."""
        return {x: self.network.factor(x, known) for x in names if x in self.needed}

    def goal(self, level: Number) -> list[int]:
        """A table whose sum has the sign of the ratio minus the level."""
        top, bottom = times(level, self.scale).as_integer_ratio()
        spend(len(self.gains), bulk(max(map(abs, self.gains)) + abs(top)), bulk(bottom))
        return [x * bottom - top * weight for x, weight in zip(self.gains, self.weights or ())]

    def in_words(self) -> str:
        """The gamble, with its condition and rule."""
        given = "" if self.given is None else f" given {self.given.in_words()}"
        return self.gamble.in_words() + given + rule_in_words(self.rule)


def require_strong(question: Question, low: Number, high: Number, evidence: Record) -> None:
    """The lower prevision in the strong extension is between two numbers.

    Premises: the `member` gives the condition a positive probability, and has a conditional
    expectation of at most `high`; and `require_at_least` holds. For natural extension,
    `require_positive` holds too. Or else, for natural extension, the member gives the condition
    probability zero, and the gamble's least value on it is between the numbers.
    Why: regular extension is the least conditional expectation of a member. Natural extension is
    the same if every member allows the condition, and otherwise it is vacuous.
    """
    variables = question.network.variables
    factors = question.factors(variables.sizes, question.known)
    member, order = read_member(factors, evidence["member"]), variables.scope(evidence["order"])

    def total(numbers: list[int]) -> int:
        return Recursion(variables, factors, Table(question.scope, numbers), order).lowest(member)

    weight = _scale(factors) if question.weights is None else total(question.weights)
    if weight == 0:
        require(question.rule == "natural", "the member does not allow the condition")
        require(low <= question.least <= high, "the value is wrong")
        return
    attained = quotient(total(question.gains), weight * question.scale)
    require(low <= attained <= high, "the member does not attain the bound")
    if question.rule == "natural":
        require_positive(question, factors, evidence)
    if low > question.least:
        require_at_least(question, factors, low, record(evidence["cases"]))


def require_positive(question: Question, factors: Factors, evidence: Record) -> None:
    """Every member gives the condition a positive probability.

    Premise: no vertex has a zero, or the `Recursion` is positive in every case of a tree.
    """
    if all(min(map(min, row)) > 0 for factor in factors.values() for row in factor.rows):
        return
    proof, variables = record(evidence["positive"]), question.network.variables
    goal = Table(question.scope, question.weights or [])
    recursion = Recursion(variables, factors, goal, variables.scope(proof["order"]))
    require_every_case(factors, proof["tree"], lambda case: recursion.lowest(case) > 0)


def require_at_least(question: Question, factors: Factors, level: Number, proof: Record) -> None:
    """No member has an expectation below the level, given the condition if it allows that.

    Premise: in every case of a tree, the `Recursion` shows that the sum reaches the level; or,
    with a condition and after any folds, that the sum for the level's `goal` is not negative.
    """
    variables, folds = question.network.variables, records(proof["folds"])
    order = variables.scope(proof["order"])
    if question.weights is None:
        require(not folds, "a fold keeps only signs, so it needs a condition")
        least = times(level, _scale(factors) * question.scale)
        recursion = Recursion(variables, factors, Table(question.scope, question.gains), order)
        require_every_case(factors, proof["tree"], lambda case: recursion.lowest(case) >= least)
        return
    folded = dict(factors)
    for label, evidence in enumerate(folds):
        folded[label] = fold(variables, folded, question.scope, evidence)
    recursion = Recursion(variables, folded, Table(question.scope, question.goal(level)), order)
    require_every_case(folded, proof["tree"], recursion.is_never_negative)


class Branch:
    """Lower expectations under epistemic irrelevance, on a part of the forest, given some values.

    Premise: the open variables of the question lie on one path from a root.
    Conclusion: the `Recursion`, children first and with no row fixed, is the lower expectation.
    Why: it iterates the local models along the path, and evidence on a side branch enters by its
    least or greatest likelihood (de Cooman, Hermans, Antonucci and Zaffalon, Epistemic
    irrelevance in credal nets: the case of imprecise Markov trees). A known variable stays in the
    tree, with one value, since the rows below it may still depend on the variables above it.
    """

    def __init__(self, question: Question, names: list[str], known: Mapping[str, int]) -> None:
        self.question, self.known = question, known
        self.variables = question.network.variables.narrowed(known)
        factors, parents = question.factors(names, known), question.network.parents
        self.order = [name for name in reversed(names) if name in factors]
        self.factors: Factors = {
            name: factors[name]._replace(
                parents=tuple(x for x in parents[name] if x in factors), subject=name
            )
            for name in self.order
        }

    def lowest(self, numbers: list[int]) -> int:
        """Of a table on the question's scope, called off outside what is known; scaled."""
        table = Table(self.question.scope, numbers)
        goal = restricted(self.question.network.variables, table, self.known)
        return Recursion(self.variables, self.factors, goal, self.order).lowest({})

    def least_ratio(self) -> Number:
        """The least conditional expectation of a member that allows the condition.

        Newton's method lowers the level to a member's ratio until no member is below it. Weights
        are less than `large`, so the remainder is the weight of a member whose sum is least.
        """
        question, large = self.question, _scale(self.factors) + 1
        level = quotient(max(question.gains) + 1, question.scale)
        while True:
            pairs = zip(question.goal(level), question.weights or ())
            loss, weight = divmod(-self.lowest([x * large - w for x, w in pairs]), large)
            require(weight > 0, "the condition has upper probability zero")
            if loss == 0:
                return level
            unit = times(level, question.scale).denominator * question.scale
            level -= quotient(loss, weight * unit)


def epistemic_value(question: Question) -> Number:
    """The lower prevision under epistemic irrelevance.

    If the condition has lower probability zero, no bet on the top of the path helps natural
    extension. It is then the least of the answers given each value of that variable, to which
    all but the branch with the rest of the path is irrelevant.
    """
    network, weights = question.network, question.weights
    ancestors = network.ancestral(question.scope)
    path = [name for name in network.order if name in ancestors]
    is_path = all(network.parents[child] == (parent,) for parent, child in pairwise(path))
    require(is_path, "the gamble is about several branches")
    whole = Branch(question, network.order, question.known)
    if weights is None:
        return quotient(whole.lowest(question.gains), _scale(whole.factors) * question.scale)
    if question.rule == "regular" or whole.lowest(weights) > 0:
        return whole.least_ratio()
    answers: list[Number] = []
    cases = [dict(question.known)]
    for name in path:
        below = _descendants(network, name)
        following: dict[Hashable, dict[str, int]] = {}
        for known in cases:
            branch = Branch(question, below, known)
            if branch.lowest(weights) > 0:
                answers.append(branch.least_ratio())
                continue
            for value in [known[name]] if name in known else range(network.variables.sizes[name]):
                spend(len(known))
                further = {**known, name: value}
                inside = restricted(network.variables, Table(question.scope, weights), further)
                if any(inside.numbers):
                    following[value, *map(further.get, question.scope)] = further
        cases = list(following.values())
    gains = Table(question.scope, question.gains)
    return min(
        [*answers, *(quotient(network.variables.at(gains, x), question.scale) for x in cases)]
    )


def _descendants(network: Network, top: str) -> list[str]:
    """A variable and those below it, each after its parent."""
    spend(len(network.order))
    found = {top: None}
    for name in network.order:
        if not found.keys().isdisjoint(network.parents[name]):
            found[name] = None
    return list(found)


def _scale(factors: Factors) -> int:
    spend(sum(bulk(factor.scale) for factor in factors.values()) ** 2 // 64)
    return prod(factor.scale for factor in factors.values())


@checks("network lower", "network upper")
def check_bound(claim: Record, evidence: Record) -> str:
    """Read a `value`, or two numbers that it is `between`, and apply the rules."""
    network, side = Network(claim["model"]), str(claim["kind"]).removeprefix("network ")
    sign = SIGNS[side]
    question = Question(network, claim, sign)
    first, last = bracket_of(claim)
    low, high = (first, last) if sign == 1 else (-last, -first)
    if network.independence == "strong":
        require_strong(question, low, high, evidence)
    else:
        require(low <= epistemic_value(question) <= high, "the value is wrong")
    value = bracket_in_words(first, last)
    return f"{network.in_words()}: the {side} prevision of {question.in_words()} is {value}"


@checks("network coherent")
def check_coherence(claim: Record, evidence: Record) -> str:
    """A network avoids loss, and is coherent.

    Premises: the graph has no cycle, and each row has a mass function.
    Why: the products of the rows' members then are joint mass functions, under which each local
    model holds given its non-descendants, and every member of every row is in one.
    """
    return f"{Network(claim['model']).in_words()}: the network avoids loss and is coherent"
