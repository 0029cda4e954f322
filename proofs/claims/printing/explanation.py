"""A proof in words: forwards, and by cases or by contradiction only where it has to be."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from exact.core.display import Aligned, Block, Equation, Inline, Math, Paragraph, listed
from exact.core.errors import InputError, Undecided
from exact.core.rendering import TEXT
from polyhedra.time_limits import time_limit
from proofs.claims.certificates import Theorem, certify_proof
from proofs.claims.claim import Claim
from proofs.claims.exploration import Exploration
from proofs.claims.hints import Hint
from proofs.claims.nodes import Node
from proofs.claims.printing.arguments import Argument
from proofs.claims.printing.parts import parts_of
from proofs.claims.printing.passages import arguments_for
from proofs.claims.printing.propositions import failures
from proofs.claims.printing.typesetting import formula

PROOF = [Math("Proof.", r"\textit{Proof.}\enspace"), " "]
END = Math("", r"\quad\rule{0.45em}{0.65em}")
"""The mark at the end of a proof, which plain text does without."""

MANY_CASES = 12

MOST_PARTS, SECONDS_A_PART = 12, 10


class Section(NamedTuple):
    """The passages that prove a part of the claim, after the words that say which."""

    opening: Inline
    statement: Node
    arguments: list[Argument]


def proof_in_words(proved_claim: Theorem, hints: Sequence[Hint], effort: int) -> list[Block]:
    """The passages that prove the hints, and then those that prove the claim."""
    found: list[Block] = []
    proved = [(hint.statement, hint.theorem) for hint in hints if hint.theorem]
    for statement, lemma in proved:
        opening = [
            "Next we show the hint " if found else "First we show the hint ",
            formula(statement),
            ". ",
        ]
        found += _after(opening, _blocks(sections(lemma, effort)))
    opening = ["Now for the claim itself. " if proved else ""]
    found += _after(opening, _blocks(sections(proved_claim, effort)))
    *blocks, last = _after(PROOF, found)
    if isinstance(last, Paragraph | Equation):
        last = last._replace(content=[last.content, END])
    elif isinstance(last, Aligned):
        *steps, (left, relation, right, reason) = last.steps
        if reason:
            last = Aligned([*steps, (left, relation, right, [reason, END])])
        else:
            last = Aligned([*steps, (left, relation, [right, END], reason)])
    return [*failures(hints), *blocks, last]


def sections(theorem: Theorem, effort: int) -> list[Section]:
    """The passages of a proof, in the order in which to read them."""
    whole = [Section("", theorem.statement, arguments_for(theorem))]
    if len(whole[0].arguments) > 1 and not theorem.translation.hints:
        with suppress(Undecided, InputError):
            return _in_parts(theorem.translation.claim, effort) or whole
    return whole


def _in_parts(claim: Claim, effort: int) -> list[Section]:
    """Prove each part of the conclusion anew, unless the parts are only those of an `and`."""
    parts = list(islice(parts_of(claim.consequence), MOST_PARTS + 1))
    if len(parts) > MOST_PARTS or not any(part.opening for part in parts):
        return []
    found = []
    for opening, suppositions, statement, case in parts:
        hypotheses = (*claim.premises, *suppositions)
        exploration = Exploration(replace(claim, hypotheses=hypotheses, conclusion=statement))
        with time_limit(SECONDS_A_PART):
            proof = exploration.proof(effort)
        if proof is None:
            return []
        theorem = Theorem(exploration.translation, proof)
        certify_proof(theorem)
        found.append(Section(opening, statement, arguments_for(theorem, suppositions, case)))
    return found


def _blocks(found: Sequence[Section]) -> list[Block]:
    """What differs from an earlier part or passage only in its names is left to the reader."""
    blocks: list[Block] = []
    shapes: set[str] = set()
    for opening, statement, arguments in found:
        whole = " ".join(sorted(map(_shape, arguments)))
        is_repeated = whole in shapes and sum(len(x.blocks()) for x in arguments) > 1
        blocks += _after(opening, [_likewise([statement])] if is_repeated else _joined(arguments))
        shapes.add(whole)
    return blocks


def _joined(arguments: Sequence[Argument]) -> list[Block]:
    blocks: list[Block] = []
    alike: list[Node] = []
    shapes: set[str] = set()
    if (cases := sum(x.has_cases for x in arguments)) > MANY_CASES:
        warning = f"No short argument was found. These are the {cases} cases that were checked."
        blocks.append(Paragraph(warning))
    for previous, argument in zip([None, *arguments], arguments):
        shape, own = _shape(argument), argument.blocks()
        if shape in shapes and len(own) > 1 and argument.conclusion and not argument.has_cases:
            if alike:
                blocks.pop()
            alike.append(argument.conclusion)
            blocks.append(_likewise(alike))
            continue
        is_after_cases = previous and previous.has_cases and not argument.has_cases
        blocks += _after("Now drop that supposition. " if is_after_cases else "", own)
        alike = []
        shapes.add(shape)
    return blocks


def _likewise(statements: Sequence[Node]) -> Block:
    return Paragraph(["In the same way, ", listed(map(formula, statements)), "."])


def _shape(argument: Argument) -> str:
    """The words of a passage in alphabetical order, without its names and their complements."""
    names = {"not", *(x.name for x in argument.translation.claim.names)}
    pieces = re.findall(r"\w+", TEXT.document(argument.blocks()))
    return " ".join(sorted(x for x in pieces if x not in names))


def _after(opening: Inline, blocks: list[Block]) -> list[Block]:
    first, *others = blocks
    if isinstance(first, Paragraph):
        return [Paragraph([opening, first.content]), *others]
    return [Paragraph(opening), *blocks] if opening else blocks
