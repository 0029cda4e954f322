"""Whether a certificate is about a claim that a reader has typed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction

from proofs.checker import Rejected
from proofs.checker.arithmetic import number
from proofs.checker.claims.sentences import tree_in_words
from proofs.checker.claims.trees import STATEMENT, Language
from proofs.checker.reading import show
from proofs.comparison.meaning import Data, fields_of, is_number, items_of

ASSOCIATIVE = ("and", "or", "+", "*")
SYMMETRIC = (*ASSOCIATIVE, "==", "iff", "min", "max", "independent", "exchangeable", "comonotone")
MIRRORED = {">=": "<=", ">": "<"}


class GivenClaim:
    """A claim about every model of a class, with its hypotheses."""

    def __init__(self, text: str, assuming: Iterable[str], models: str) -> None:
        self.stated = _stated(text, list(assuming), models)

    def relation_to(self, claim: Data) -> str:
        """Whether a valid claim proves or refutes this one; or else raise `Rejected`."""
        difference = self._difference(claim)
        if difference is not None:
            raise Rejected(f"it is not about the given claim: {difference}")
        return f"in which the given claim is {claim['kind']}"

    def _difference(self, claim: Data) -> str | None:
        if "statement" not in claim:
            return f"it is of the kind {show(claim['kind'])}, about one model"
        if claim["models"] != self.stated["models"]:
            return f"it is about {claim['models']} models, and not {self.stated['models']} ones"
        own, given = _kinds(claim), _kinds(self.stated)
        for name in sorted(own.keys() & given.keys()):
            if own[name] != given[name]:
                return f"it takes {show(name)} to be any {own[name]}, and not any {given[name]}"
        (own_hypotheses, found), (hypotheses, wanted) = _parts(claim), _parts(self.stated)
        if _meaning(found) != _meaning(wanted):
            return f"it concludes {_words(found, claim)}, and not {_words(wanted, self.stated)}"
        for key, hypothesis in own_hypotheses.items():
            if key not in hypotheses:
                return f"it also assumes {_words(hypothesis, claim)}"
        for key, hypothesis in hypotheses.items():
            if key not in own_hypotheses:
                return f"it does not assume {_words(hypothesis, self.stated)}"
        return None


def _stated(text: str, assuming: list[str], models: str) -> Data:
    """The claim as a certificate would state it."""
    from proofs.claims.certificates import claim_data
    from proofs.claims.reading import read_claim

    return claim_data(read_claim(text, assuming, models))


def _words(statement: object, claim: Data) -> str:
    language = Language(str(claim["models"]), dict(fields_of(claim.get("kinds"))))
    return tree_in_words(language.read(statement, STATEMENT))


def _kinds(claim: Data) -> dict[str, object]:
    """The kind of each name. Unless the claim says otherwise, a capital begins that of an event."""
    found: dict[str, object] = {}
    pending = [claim["statement"]]
    while pending:
        tree = pending.pop()
        pending += items_of(tree)[1:]
        if isinstance(tree, str) and not is_number(tree):
            found[tree] = "event" if tree[0].isupper() else "gamble"
    return found | dict(fields_of(claim.get("kinds")))


def _parts(claim: Data) -> tuple[dict[Hashable, object], object]:
    """The hypotheses, by their meaning, and the conclusion."""
    hypotheses, conclusion = [], claim["statement"]
    while items_of(conclusion)[:1] == ["implies"]:
        _, premise, conclusion = items_of(conclusion)
        hypotheses += _operands(premise, "and")
    return {_meaning(hypothesis): hypothesis for hypothesis in hypotheses}, conclusion


def _operands(tree: object, operator: object) -> list[object]:
    """Those of an associative operator, however they are bracketed."""
    if items_of(tree)[:1] != [operator]:
        return [tree]
    return [operand for part in items_of(tree)[1:] for operand in _operands(part, operator)]


def _meaning(tree: object) -> Hashable:
    """The same for all spellings of a number, and all orders of the sides or terms of a formula."""
    if isinstance(tree, str):
        return Fraction(number(tree)) if is_number(tree) else tree
    first, *others = items_of(tree)
    if first == "^":  # which certificates of the first release write as a product
        base, exponent = others[0], int(str(others[1]))
        return _meaning(base if exponent == 1 else ["*", *[base] * exponent])
    operator = "P" if first == "E" else str(first)
    operands = [*map(_meaning, _operands(tree, operator) if operator in ASSOCIATIVE else others)]
    match operator, operands:
        case "-", [Fraction() as value]:
            return -value
        case "/", [Fraction() as top, Fraction() as bottom] if bottom != 0:
            return top / bottom
    if operator in MIRRORED:
        return MIRRORED[operator], *reversed(operands)
    if operator in SYMMETRIC:
        return operator, frozenset(Counter(operands).items())
    return operator, *operands
