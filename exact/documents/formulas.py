"""Queries in the language of claims: variances, arithmetic on bounds, and statements.

Each call that has one value in the model, such as `lower(f)`, is replaced by that value from the
inside out. What remains is a number, an ordinary query, or a statement to judge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from exact.core.certificates import if_any
from exact.core.display import Inline, Paragraph, Table, abridged, joined
from exact.core.errors import InputError, Undecided
from exact.core.gambles import Event, Gamble
from exact.core.terms import Term
from exact.documents.questions import BOTH, Bounds, Question, term_of
from exact.documents.reports import Finding
from exact.language import Scope, StatementError, reading, require_no_condition, tree, written
from exact.language.arithmetic import RELATIONS
from exact.models import REGULAR, Model
from exact.models.dependence import Members, Partition, opposed

EXPECTATIONS = "P", "E"
ONE_SIDED = {
    "lower": ("lower", "lower", None),
    "upper": ("upper", "upper", None),
    "regular_lower": ("lower", "lower", REGULAR),
    "regular_upper": ("upper", "upper", REGULAR),
    "lower_var": ("lower", "lower_variance", None),
    "upper_var": ("upper", "upper_variance", None),
}
"""For each function, its column in a report, the model's method, and the rule of conditioning."""

BY_MEMBER = *EXPECTATIONS, "var", "cov"
PREDICATES = "independent", "exchangeable", "comonotone", "desirable"
FUNCTIONS = *ONE_SIDED, *BY_MEMBER, *PREDICATES
CONNECTIVES = tree.Not, tree.And, tree.Or, tree.Implies, tree.Iff


def is_formula(node: tree.Node) -> bool:
    """Whether a query needs more than the bounds of one gamble that is known beforehand."""
    calls = _calls(node)
    if not calls:
        return _is_extreme(node)
    is_one_bound = len(calls) == 1 and calls[0] is node and calls[0].function in BOTH
    return not is_one_bound and not _is_linear(node)


@dataclass(frozen=True)
class Formula:
    """Such a query. What is left of it as an ordinary one is read by `bounds`."""

    text: str
    node: tree.Node
    scope: Scope
    bounds: Callable[[str, tree.Node], Question]

    def __post_init__(self) -> None:
        for call in _calls(self.node):  # so that a misspelt name shows before any work
            for part in call.children() if len(_calls(call)) == 1 else ():
                if not isinstance(part, tree.Number) and not self.scope.values_of(part):
                    self.scope.quantity(part)

    def __call__(self, model: Model) -> Finding:
        if model.domain.is_signed:
            raise InputError("this needs ordinary probabilities, and these are extended ones")
        evaluation = _Evaluation(self.scope, model)
        with reading(self.text):
            try:
                found = self._finding(evaluation)
            except _Undefined as error:
                words = [self.text, " is undefined: ", error.given, " has upper probability 0."]
                found = Finding([Paragraph(words)], {"undefined": True})
        proofs = [*(partial(if_any, x) for x in evaluation.members.proofs), *found.proofs]
        return Finding(found.blocks, found.data, proofs, found.status)

    def _finding(self, evaluation: _Evaluation) -> Finding:
        node = self.node
        if _is_statement(node):
            return self._verdict(evaluation.truth(node), evaluation)
        if isinstance(node, tree.Call) and node.function in FUNCTIONS:
            call = node.mapped(evaluation.substituted)
            if call.function in (*BOTH, *EXPECTATIONS) and len(_calls(call)) == 1:
                return self.bounds(self.text, call)(evaluation.model)
            sides = evaluation.sides(call)
            row = [self.text, *([sides[side]] if side in sides else "" for side in BOTH)]
            return Finding([Table(Bounds.header, [row])], sides)
        rest = evaluation.linear(node)
        if _calls(rest):
            return self.bounds(self.text, rest)(evaluation.model)
        value = self.scope.number(rest)
        return Finding([Table(("query", "value"), [[self.text, value]])], {"value": value})

    def _verdict(self, truth: bool | None, evaluation: _Evaluation) -> Finding:
        words = {True: " holds", False: " does not hold", None: " does not hold for every member"}
        reasons = joined(abridged(evaluation.reasons.values(), list), "; ")
        sentence = [self.text, words[truth], [": ", reasons] if reasons else "", "."]
        return Finding([Paragraph(sentence)], {"holds": bool(truth)})


class _Undefined(Exception):
    """No member gives a condition positive probability."""

    def __init__(self, given: Inline) -> None:
        self.given = given


class _Evaluation:
    """The values of a query's parts in one model, and the `reasons` to show for them."""

    def __init__(self, scope: Scope, model: Model) -> None:
        self.scope, self.model, self.members = scope, model, Members(model)
        self.reasons: dict[str, list[Inline]] = {}

    def substituted(self, node: tree.Node) -> tree.Node:
        """The tree with a number for each call that has one value."""
        inner = node.mapped(self.substituted)
        if not isinstance(inner, tree.Call) or inner.function not in FUNCTIONS:
            return inner
        if inner.function in PREDICATES:
            raise StatementError(f"{inner.function}(…) is a statement, not a number", node.place)
        low, *others = self.sides(inner).values()
        text = written(node)
        if others and others != [low]:
            self.reasons[text] = [text, " is from ", low, " to ", *others]
            return inner
        if not isinstance(low, Fraction):
            raise Undecided(f"{text} is not a rational number, so it cannot enter a formula")
        self.reasons[text] = [text, " is ", low]
        # A bare number might name an outcome, but a sum of one does not.
        return tree.Sum((tree.Number(low, place=node.place),), (), place=node.place)

    def linear(self, node: tree.Node) -> tree.Node:
        """The same, if what is left is linear in the members."""
        rest = self.substituted(node)
        if not _is_linear(rest):
            raise _varies(_calls(rest)[-1])
        return rest

    def sides(self, call: tree.Call) -> dict[str, Fraction]:
        """The lower value of a call, its upper value, or both."""
        if nested := _calls(call)[1:]:
            raise _varies(nested[0])
        if call.function in ("var", "lower_var", "upper_var"):
            self._require_outcomes(call)
        if call.function == "cov":
            first, second = self._pair(call)
            given = self._possible(self.scope.condition(call))
            return dict(zip(BOTH, self.members.covariance(first, second, given)))
        term = term_of(self.scope, call)
        if call.function in EXPECTATIONS:
            bounds = self.members.expectation(term.gamble, self._possible(term.given))
            return dict(zip(BOTH, bounds))
        if call.function == "var":
            return {side: self._bound(f"{side}_variance", term, REGULAR) for side in BOTH}
        side, method, rule = ONE_SIDED[call.function]
        return {side: self._bound(method, term, rule)}

    def truth(self, node: tree.Node) -> bool | None:
        """Whether a statement holds; None if it fails for some members and may hold for others."""
        if isinstance(node, tree.Comparison):
            return _conjunction(list(self._links(node)))
        if isinstance(node, tree.Call) and node.function in PREDICATES:
            return self._predicate(node)
        if not isinstance(node, CONNECTIVES):
            raise StatementError("expected a statement, such as lower(a) > 0", node.place)
        parts = list(map(self.truth, node.children()))
        if isinstance(node, tree.And):
            return _conjunction(parts)
        if isinstance(node, tree.Implies) and (parts[0] is not None or parts[1] is True):
            return True if parts[0] is False else parts[1]
        if isinstance(node, tree.Or) and (True in parts or parts.count(None) < 2):
            return True if True in parts else None if None in parts else False
        if None in parts:
            raise StatementError(
                "the parts of this statement depend on the member: ask about each on its own",
                node.place,
            )
        return not parts[0] if isinstance(node, tree.Not) else parts[0] == parts[1]

    def _links(self, node: tree.Comparison) -> Iterator[bool | None]:
        sides = list(map(self.substituted, node.operands))
        for relation, left, right in zip(node.operators, sides, sides[1:]):
            difference = tree.Sum((left, right), ("-",), place=left.place)
            if not _is_linear(difference):
                raise _varies(_calls(difference)[-1])
            gap = self.scope.quantity(difference)
            if isinstance(gap, Term):
                ends = self.members.expectation(gap.gamble + gap.constant, gap.given)
                yield _holds_between(*ends, relation)
            elif isinstance(gap, Gamble) and relation != "!=":
                yield gap.event_where(RELATIONS[relation]).is_certain()
            elif isinstance(gap, Fraction):
                yield RELATIONS[relation](gap, 0)
            else:
                raise StatementError("these values cannot be compared", node.place)

    def _predicate(self, typed: tree.Call) -> bool | None:
        call = typed.mapped(self.linear)
        if call.function in ("exchangeable", "comonotone"):
            require_no_condition(call)
        reason: list[Inline]
        if call.function == "desirable":
            return self._is_desirable(call)
        if call.function == "comonotone":
            first, second = self.model.domain.align(self._pair(call))
            if (positions := opposed(first, second)) is None:
                return True
            one, other = (first.space.mention(first.space.outcome(k)) for k in positions)
            reason = ["the gambles order ", one, " and ", other, " in opposite ways"]
            self.reasons[written(typed)] = reason
            return False
        reason = self._dependence(call) if call.function == "independent" else self._asymmetry(call)
        if not reason:
            return True
        self.reasons[written(typed)] = reason
        return False if self._is_precise(call) else None

    def _is_desirable(self, call: tree.Call) -> bool:
        """Only a set of desirable gambles settles the case of lower prevision zero."""
        term = term_of(self.scope, call)
        if not hasattr(self.model, "classify"):
            raise StatementError(
                "within a statement, desirable(…) needs a set of desirable gambles", call.place
            )
        gamble = term.gamble if term.given is None else term.gamble * term.given
        verdict = self.model.classify(gamble).desirable
        self.members.proofs.append(partial(getattr, verdict, "certificate"))
        return bool(verdict)

    def _dependence(self, call: tree.Call) -> list[Inline]:
        partitions = list(map(self._partition, call.arguments))
        for given in [None] if call.given is None else self._partition(call.given):
            if pair := self.members.dependent(partitions, given):
                where: Inline = "" if given is None else [", given ", given.formula()]
                one, other = (event.formula() for event in pair)
                return ["under some member, ", other, " depends on ", one, where]
        return []

    def _asymmetry(self, call: tree.Call) -> list[Inline]:
        values = [self.scope.values_of(node) for node in call.arguments]
        if len({labels and frozenset(labels.positions) for labels in values}) > 1:
            problem = "exchangeable(…) takes events, or variables with the same values"
            raise StatementError(problem, call.place)
        pair = self.members.asymmetric(list(map(self._partition, call.arguments)))
        if pair is None:
            return []
        one, other = (event.formula() for event in pair)
        return ["under some member, ", one, " is not as probable as ", other]

    def _is_precise(self, call: tree.Call) -> bool:
        """Whether all members agree on the joint values of a call's arguments."""
        return self.members.agree_on(list(map(self._partition, call.children())))

    def _partition(self, node: tree.Node) -> Partition:
        values = self.scope.values_of(node)
        if values is not None and isinstance(node, tree.Name):
            return [
                self.scope.takes(node.name, label).named(f"{node.name} = {label}")
                for label in sorted(values.positions)
            ]
        event = self.scope.event(node)
        name = written(node) if isinstance(node, tree.Name) else f"({written(node)})"
        return [event.named(name), (~event).named(f"not {name}")]

    def _pair(self, call: tree.Call) -> list[Gamble]:
        if len(call.arguments) != 2:
            raise StatementError(f"{call.function}(…) takes two gambles", call.place)
        self._require_outcomes(call)
        parts = (tree.Call(call.function, (x,), place=x.place) for x in call.arguments)
        return [term_of(self.scope, part).gamble for part in parts]

    def _require_outcomes(self, call: tree.Call) -> None:
        """A polynomial in the chances shares its expectation with a gamble, but not its square."""
        for node in call.arguments:
            if not isinstance(self.scope.quantity(node), Gamble | Fraction):
                problem = f"{call.function}(…) takes a gamble on the outcomes, not on their chances"
                raise StatementError(problem, node.place)

    def _possible(self, given: Event | None) -> Event | None:
        if given is not None and self.model.upper(given) == 0:
            self.members.proofs.append(partial(self.model.certify_upper, given))
            raise _Undefined(given.formula())
        return given

    def _bound(self, method: str, term: Term, rule: str | None) -> Fraction:
        query = term.gamble, self._possible(term.given) if rule == REGULAR else term.given, rule
        self.members.proofs.append(partial(getattr(self.model, f"certify_{method}"), *query))
        value: Fraction = getattr(self.model, method)(*query)
        return value


def _calls(node: tree.Node) -> list[tree.Call]:
    """The calls in a tree that are about the model."""
    return [x for x in node.walk() if isinstance(x, tree.Call) and x.function in FUNCTIONS]


def _is_extreme(node: tree.Node) -> bool:
    """Whether the least or greatest value of a gamble stands here, outside any other call."""
    if isinstance(node, tree.Call):
        return node.function in ("min", "max") and len(node.arguments) == 1
    return any(map(_is_extreme, node.children()))


def _is_statement(node: tree.Node) -> bool:
    is_predicate = isinstance(node, tree.Call) and node.function in PREDICATES
    return is_predicate or isinstance(node, (tree.Comparison, *CONNECTIVES))


def _is_linear(node: tree.Node) -> bool:
    """Whether a tree is a linear combination of expectations under one condition."""
    return len({call.given for call in _calls(node)}) <= 1 and _has_degree_one(node)


def _has_degree_one(node: tree.Node) -> bool:
    match node:
        case tree.Sum() | tree.Negative():
            return all(map(_has_degree_one, node.children()))
        case tree.Product(factors, signs):
            varying = [(sign, x) for sign, x in zip(("*", *signs), factors) if _calls(x)]
            return len(varying) <= 1 and all(s == "*" and _has_degree_one(x) for s, x in varying)
        case tree.Call(function) if function in EXPECTATIONS:
            return len(_calls(node)) == 1
    return not _calls(node)


def _holds_between(low: Fraction, high: Fraction, relation: str) -> bool | None:
    """Whether all numbers from low to high have a relation to zero, or none; None if some."""
    if not isinstance(low, Fraction) or not isinstance(high, Fraction):
        raise Undecided("this rests on a bound that is not a rational number")
    samples = {low, high, min(max(low, Fraction(0)), high)}
    truths = {RELATIONS[relation](number, 0) for number in samples}
    return truths.pop() if len(truths) == 1 else None


def _conjunction(parts: Sequence[bool | None]) -> bool | None:
    if False in parts:
        return False
    return None if None in parts else True


def _varies(call: tree.Call) -> StatementError:
    return StatementError(
        f"{written(call)} differs between the members of this model, so it cannot stand here:"
        " use a lower or an upper value, such as lower(…)",
        call.place,
    )
