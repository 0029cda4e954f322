"""A claim in words: on one line as it is typed, and on a page as a proposition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exact.core.display import (
    Block,
    Formula,
    Inline,
    Items,
    Math,
    Paragraph,
    abridged,
    joined,
    listed,
)
from exact.core.symbols import math
from proofs.claims import nodes
from proofs.claims.claim import Claim, provisos
from proofs.claims.hints import Hint
from proofs.claims.nodes import Comparison, Node
from proofs.claims.notation import quantified, source
from proofs.claims.printing.layout import are_long, chain_block, stacked, summands_of
from proofs.claims.printing.typesetting import LINE, formula, width
from proofs.claims.sharpening import BestBound
from proofs.claims.worlds import World

_TITLES = {"proved": "Proposition.", "refuted": "False claim.", "undecided": "Undecided claim."}
_MODELS = {
    "belief": "every belief function",
    "possibility": "every possibility measure",
    "desirability": "every coherent set of desirable gambles",
}


def verdict_line(claim: Claim, status: str, is_vacuous: bool) -> Block:
    """The verdict, with the claim as it was understood and as it can be typed again."""
    caveat = ", but vacuously, as none meets the hypotheses" if is_vacuous else ""
    title = f"{status.capitalize()} for {claim.models.name} models{caveat}"
    return Paragraph(f"{title}: {quantified(claim)}")


def proposition(claim: Claim, status: str, is_vacuous: bool) -> Iterator[Block]:
    """The same for a page. A long conclusion is displayed."""
    title = Math(_TITLES[status], rf"\textbf{{{_TITLES[status]}}}")
    premises = [part for x in claim.premises for part in _conjuncts(x)]
    opening: Inline = [title, " ", _scope(claim), ":"]
    if are_long(premises):
        yield Paragraph([opening, " if"])
        yield stacked(premises, ",")
        opening = "then"
    elif premises:
        opening = [opening, " if ", listed(map(formula, premises)), ", then"]
    conclusion = claim.consequence
    if isinstance(conclusion, Comparison) and _is_displayed(conclusion):
        yield Paragraph(opening)
        yield chain_block(conclusion.left, [(conclusion.relation, conclusion.right, "")])
    else:
        yield Paragraph([opening, " ", listed(map(formula, _conjuncts(conclusion))), "."])
    if is_vacuous:
        yield Paragraph("This holds vacuously, as no model meets the hypotheses.")


def _is_displayed(conclusion: Comparison) -> bool:
    return nodes.is_number(conclusion.left - conclusion.right) and width(conclusion) > LINE * 0.6


def _scope(claim: Claim) -> Inline:
    models = _MODELS.get(claim.models.name, f"every {claim.models.name} model")
    groups = []
    for kind in ("event", "gamble", "real"):
        if names := [formula(x) for x in claim.names if x.kind == kind]:
            groups.append([f"{kind}s ", Formula(joined(names, Math(", ", ", ")))])
    return ["For ", models, [" and all ", listed(groups)] if groups else ""]


def _conjuncts(statement: Node) -> Iterator[Node]:
    if isinstance(statement, nodes.And):
        for part in statement.operands:
            yield from _conjuncts(part)
    else:
        yield statement


def provisos_in_words(claim: Claim) -> Iterator[Block]:
    """Where the claim is defined, unless it always is or its hypotheses say so."""
    stated = [x for premise in claim.premises for x in _conjuncts(premise)]
    strict = [x for x in stated if isinstance(x, Comparison) and x.relation == ">"]
    positive = [x.left for x in strict if x.right == nodes.number(0)]
    positive += [x.children[0] for x in positive if x.operator in ("lower", "upper", "P")]
    bases = (x.left if isinstance(x, nodes.Power) else x for x in provisos(claim.statement))
    if needed := [x for x in dict.fromkeys(bases) if x not in positive]:
        events = [_set_apart(x) for x in needed if not nodes.is_number(x)]
        conditions = [_nonzero(x, claim.models.is_signed) for x in needed if nodes.is_number(x)]
        if events:
            conditions.append([listed(events), " are" if events[1:] else " is", " not empty"])
        yield Paragraph(["Here it is understood that ", listed(conditions), "."])


def _set_apart(event: Node) -> Math:
    """In plain text, brackets keep the `and` of an event from that of the sentence."""
    text, latex = formula(event)
    return Math(f"({text})" if " " in text else text, latex)


def _nonzero(number: Node, is_signed: bool) -> Inline:
    """A probability that is not zero is positive."""
    is_of_event = isinstance(number, nodes.Call) and nodes.is_event(number.arguments[0])
    if is_of_event and not is_signed and number.operator != "cov":
        return formula(Comparison(number, nodes.number(0), ">"))
    return math(r"@ \neq 0", formula(number))


def failures(hints: Sequence[Hint]) -> Iterator[Block]:
    """A sentence for each hint that could not be used."""
    for statement, theorem, is_refuted in hints:
        if theorem is None:
            reason = "it does not follow from the hypotheses" if is_refuted else "it was not proved"
            yield Paragraph(["The hint ", formula(statement), " was not used: ", reason, "."])


def sharpness(claim: Claim, best: BestBound | None, attaining: World | None) -> Iterator[Block]:
    """How far the constant of the conclusion can be moved, and where it is attained."""
    is_sharp = not best or _unordered(best.conclusion) == _unordered(claim.consequence)
    sentences: list[Inline] = []
    if best and not is_sharp:
        sentences.append(
            ["The best constant is ", best.constant, ": ", formula(best.conclusion), "."]
        )
    elif attaining or (best and best.constant):
        sentences.append("The bound is sharp.")
    if attaining:
        from proofs.claims.printing.refutations import example

        sentences.append(["Equality holds for ", example(claim, attaining), "."])
    if sentences:
        yield Paragraph(joined(sentences, " "))


def _unordered(bound: Node) -> tuple[str, list[list[str]]]:
    return bound.operator, [sorted(map(source, summands_of(side))) for side in bound.children]


def spared(hypotheses: Sequence[Node]) -> Block:
    """The hypotheses that a claim does not need."""
    return Paragraph(["The claim also holds without ", listed([*map(formula, hypotheses)]), "."])


def advice(open_case: Sequence[Node], would_help: Sequence[Node]) -> Iterator[Block]:
    """What a user can do about an undecided claim."""
    if open_case:
        yield Paragraph("This case stayed open. A counterexample, if there is one, may have:")
        yield Items(abridged(open_case, formula))
    if would_help:
        further = listed([*map(formula, would_help)])
        yield Paragraph(["It is proved if you also assume ", further, "."])
    else:
        yield Paragraph("More time may help, or a step of the proof as a hint, with `using`.")
