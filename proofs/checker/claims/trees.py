"""The language of claims: syntax trees with sorts, and how they are read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from ..arithmetic import number
from ..limits import Rejected, require, spend
from ..reading import Record, one_of, record, sequence, show

TWO_MONOTONE_CLASSES = ("2-monotone", "belief", "possibility", "linear-vacuous", "pari-mutuel")
BELIEF_CLASSES = ("belief", "possibility", "linear-vacuous")
CLASSES = ("coherent", "precise", "extended", "desirability", *TWO_MONOTONE_CLASSES)

NUMBER, EVENT, GAMBLE, STATEMENT = "number", "event", "gamble", "statement"
"""The sorts. A number or an event may stand wherever a gamble may."""

KINDS = {"event": EVENT, "gamble": GAMBLE, "real": NUMBER}
RELATIONS = ("<=", "<", ">=", ">", "==")
PLAIN = ("not", "and", "or", "+", "-", "*", "/", ">=", "lower", "upper")
MAX_SYMBOLS, MAX_EXPONENT, MANY = 500_000, 16, 100_000


class Tree:
    """An operator and its operands. A leaf has the operator "name", "constant" or "True".

    A tree `is_fixed` if its value at an outcome depends only on the named events that hold there.
    It `is_plain` if it is made of names and of operators that no definition rewrites.
    """

    __slots__ = ("_hash", "is_fixed", "is_plain", "operands", "operator", "size", "sort", "text")

    def __init__(self, operator: str, operands: Iterable[Tree], sort: str, text: str = "") -> None:
        self.operator, self.operands, self.sort, self.text = operator, tuple(operands), sort, text
        self.size: int = 1
        self.is_fixed: bool = sort == EVENT if operator == "name" else not is_term(self)
        self.is_plain: bool = not self.operands or operator in PLAIN
        self._hash: int = hash((operator, text))
        for part in self.operands:
            self.size += part.size
            self.is_fixed &= part.is_fixed
            self.is_plain &= part.is_plain
            self._hash = hash((self._hash, part._hash))
        require(self.size <= MAX_SYMBOLS, "a statement has too many symbols")
        spend(20 + self.size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._hash == other._hash and self._all() == other._all()

    def __hash__(self) -> int:
        return self._hash

    def _all(self) -> tuple[object, ...]:
        return self.operator, self.operands, self.sort, self.text

    def __add__(self, other: Tree) -> Tree:
        return apply("+", self, other)

    def __neg__(self) -> Tree:
        return apply("-", self)

    def __sub__(self, other: Tree) -> Tree:
        return self + -other

    def __mul__(self, other: Tree) -> Tree:
        return apply("*", self, other)

    def walk(self) -> Iterator[Tree]:
        """This tree and all those inside it, from left to right."""
        pending = [self]
        while pending:
            tree = pending.pop()
            yield tree
            pending += reversed(tree.operands)


class Signature(NamedTuple):
    """The sorts of the operands, of which the last may repeat, and how many there may be."""

    sorts: tuple[str, ...]
    least: int
    most: int


CONNECTIVES = {"not": (1, 1), "and": (2, MANY), "or": (2, MANY), "implies": (2, 2), "iff": (2, 2)}
ARITHMETIC = {
    **dict.fromkeys(["+", "*"], Signature((GAMBLE,), 2, MANY)),
    **dict.fromkeys(["-", "abs"], Signature((GAMBLE,), 1, 1)),
    **dict.fromkeys(["/", "^"], Signature((GAMBLE, NUMBER), 2, 2)),
    **dict.fromkeys(["min", "max"], Signature((GAMBLE,), 1, MANY)),
}
TERMS = {
    **dict.fromkeys(["lower", "upper", "P", "E", "var"], Signature((GAMBLE, EVENT), 1, 2)),
    **dict.fromkeys(["regular_lower", "regular_upper"], Signature((GAMBLE, EVENT), 2, 2)),
    **dict.fromkeys(["lower_var", "upper_var"], Signature((GAMBLE,), 1, 1)),
    "cov": Signature((GAMBLE, GAMBLE, EVENT), 2, 3),
}
AUXILIARY_TERMS = {
    "epsilon": Signature((), 0, 0),
    **dict.fromkeys(["P0", "centre"], Signature((GAMBLE,), 1, 1)),
    "separator": Signature((GAMBLE,), 2, MANY),
}
"""Only a proof may use these. Each stands for something that one axiom says to exist."""
PREDICATES = {
    **dict.fromkeys(["independent", "exchangeable"], Signature((EVENT,), 2, 12)),
    "independent given": Signature((EVENT,), 3, 13),
    "comonotone": Signature((GAMBLE,), 2, 2),
    "desirable": Signature((GAMBLE,), 1, 1),
}
NORMALISED = ("var", "cov", "independent", "independent given")
"""Their usual definitions agree only if E(1) is 1."""
ABOUT_P = ("P", "E", *NORMALISED)
REGULAR = ("regular_lower", "regular_upper")


def is_term(tree: Tree) -> bool:
    """Whether a tree makes one number of a whole gamble."""
    is_extreme = tree.operator in ("min", "max") and len(tree.operands) == 1
    return is_extreme or tree.operator in TERMS or tree.operator in AUXILIARY_TERMS


def apply(operator: str, *operands: Tree) -> Tree:
    """The tree with this operator. A comparison made so is a statement."""
    if operator in CONNECTIVES:
        return Tree(operator, operands, operands[0].sort)
    if operator in RELATIONS or operator in PREDICATES:
        return Tree(operator, operands, STATEMENT)
    is_pointwise = operator in ARITHMETIC and (operator not in ("min", "max") or len(operands) > 1)
    varies = is_pointwise and any(x.sort != NUMBER for x in operands)
    return Tree(operator, operands, GAMBLE if varies else NUMBER)


def joined(operator: str, operands: Iterable[Tree]) -> Tree:
    """A sum, product, conjunction, disjunction, minimum or maximum of one or more trees."""
    first, *others = operands
    return apply(operator, first, *others) if others else first


def where(left: Tree, right: Tree) -> Tree:
    """The event that left >= right."""
    return Tree(">=", (left, right), EVENT)


def whole(value: int) -> Tree:
    """A small integer."""
    return Tree("constant", (), NUMBER, str(value))


ZERO, ONE, CERTAIN = whole(0), whole(1), Tree("True", (), EVENT)


class Language:
    """Reads trees for one class of models.

    A name is an event if it begins with a capital and else a gamble, unless `kinds` says otherwise.
    """

    def __init__(self, models: str, kinds: dict[str, object], is_evidence: bool = False) -> None:
        self.models, self.kinds, self.is_evidence = models, kinds, is_evidence
        self.terms = TERMS | AUXILIARY_TERMS if is_evidence else TERMS
        self._leaves: dict[str, Tree] = {}

    @staticmethod
    def of(claim: Record) -> Language:
        """The language in which a claim is stated."""
        models = one_of(claim["models"], "class of models", *CLASSES)
        return Language(models, record(claim["kinds"]) if "kinds" in claim else {})

    def read(self, data: object, sort: str) -> Tree:
        """A tree of this sort."""
        if type(data) is str:
            tree = self._leaves.get(data) or self._leaves.setdefault(data, self._leaf(data))
        else:
            operator, *operands = sequence(data) or [None]
            tree = self._branch(operator if type(operator) is str else "", operands, sort)
        is_fit = tree.sort == sort or (sort == GAMBLE and tree.sort != STATEMENT)
        if not is_fit:
            raise Rejected(f"{show(data)} is not {'an' if sort == EVENT else 'a'} {sort}")
        return tree

    def operands(self, data: list[object], signature: Signature) -> list[Tree]:
        """The operands of an operator or an axiom."""
        sorts, least, most = signature
        require(least <= len(data) <= most, "an operator has the wrong number of operands")
        return list(map(self.read, data, chain(sorts, repeat(sorts[-1] if sorts else GAMBLE))))

    def _leaf(self, text: str) -> Tree:
        if not text.isidentifier() or text in CONNECTIVES:
            number(text)
            return Tree("constant", (), NUMBER, text)
        sort = EVENT if text[0].isupper() else GAMBLE
        if text in self.kinds:
            sort = KINDS[one_of(self.kinds[text], "kind of name", *KINDS)]
        return Tree("name", (), sort, text)

    def _branch(self, operator: str, data: list[object], sort: str) -> Tree:
        """Connectives and comparisons make an event, unless a statement is wanted."""
        logical = STATEMENT if sort == STATEMENT else EVENT
        if operator == "True" and not data:
            return CERTAIN
        if operator in CONNECTIVES:
            signature = Signature((logical,), *CONNECTIVES[operator])
            return Tree(operator, self.operands(data, signature), logical)
        if operator in RELATIONS:
            return Tree(operator, self.operands(data, Signature((GAMBLE,), 2, 2)), logical)
        for signatures in ARITHMETIC, self.terms, PREDICATES:
            if operator in signatures:
                tree = apply(operator, *self.operands(data, signatures[operator]))
                self._require_meaning(tree)
                return tree
        raise Rejected(f"unknown operator {show(operator)}")

    def _require_meaning(self, tree: Tree) -> None:
        operator = tree.operator
        if operator == "^":
            exponents = [whole(k) for k in range(1, MAX_EXPONENT + 1)]
            require(tree.operands[1] in exponents, "an exponent is not a small whole number")
        if self.models == "desirability":
            # In a proof, P is any mass function under which no desirable gamble loses.
            has_meaning = operator not in REGULAR and (self.is_evidence or operator not in ABOUT_P)
        elif self.models == "extended":
            is_conditional = operator in ("lower", "upper", *REGULAR) and len(tree.operands) > 1
            is_foreign = operator in ("desirable", "lower_var", "upper_var", *NORMALISED)
            has_meaning = not is_conditional and not is_foreign
        else:
            has_meaning = operator != "desirable"
        require(has_meaning, f"this {operator} has no meaning for {self.models} models")
