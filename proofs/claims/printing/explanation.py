"""A proof in words: forwards, and by cases or by contradiction only where it has to be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exact.core.display import Aligned, Block, Equation, Inline, Math, Paragraph
from proofs.claims import nodes
from proofs.claims.certificates import Theorem
from proofs.claims.hints import Hint
from proofs.claims.nodes import Call, Comparison, Node
from proofs.claims.notation import source
from proofs.claims.polynomials import ONE
from proofs.claims.printing.arguments import Argument, Goal, Link, listed, theorem
from proofs.claims.printing.chains import write_chain
from proofs.claims.printing.outline import (
    Ground,
    Passage,
    is_out_of_range,
    passages,
    suppositions_of,
)
from proofs.claims.printing.propositions import failures
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.unfolding import cancelled, unfolded
from proofs.claims.printing.wording import Wording
from proofs.claims.steps import ByLogic, Closed, Fact, Leaf, Proof
from proofs.claims.translation import Translation

PROOF = [Math("Proof.", r"\textit{Proof.}"), " "]
END = Math("", r"\quad\rule{0.45em}{0.65em}")
"""The mark at the end of a proof, which plain text does without."""


def proof_in_words(proved_claim: Theorem, hints: Sequence[Hint]) -> list[Block]:
    """The passages that prove the hints, and then those that prove the claim."""
    found: list[Block] = []
    proved = [(hint.statement, hint.theorem) for hint in hints if hint.theorem]
    for statement, lemma in proved:
        opening = ["First we show the hint ", formula(statement), ". "]
        found += _after(opening, _blocks(lemma))
    found += _after("Now for the claim itself. " if proved else "", _blocks(proved_claim))
    *blocks, last = _after(PROOF, found)
    if isinstance(last, Paragraph):
        last = Paragraph([last.content, END])
    elif isinstance(last, Equation):
        last = Equation([last.content, END])
    elif isinstance(last, Aligned):
        *steps, (left, relation, right, reason) = last.steps
        if reason:
            last = Aligned([*steps, (left, relation, right, [reason, END])])
        else:
            last = Aligned([*steps, (left, relation, [right, END], reason)])
    return [*failures(hints), *blocks, last]


def _blocks(proved: Theorem) -> list[Block]:
    return [block for argument in explanation(*proved) for block in argument.blocks()]


def _after(opening: Inline, blocks: list[Block]) -> list[Block]:
    first, *others = blocks
    if isinstance(first, Paragraph):
        return [Paragraph([opening, first.content]), *others]
    return [Paragraph(opening), *blocks]


def explanation(translation: Translation, proof: Proof) -> list[Argument]:
    """The passages of a proof, in the order in which to read them."""
    notation = Wording(translation)
    arguments = [*_identities(notation)]
    equations: set[tuple[Fact, frozenset[Fact]]] = set()
    written = []
    for passage in passages(translation, proof):
        refuted = passage.refuted
        supposed = frozenset(x.fact for x in passage.suppositions if x is not refuted)
        if refuted and (refuted.fact.opposite(), supposed) in equations:
            continue
        if isinstance(passage.leaf, ByLogic) and not passage.leaf.known:
            continue
        argument = _argument(notation, passage)
        if refuted and argument.is_equation:
            equations.add((refuted.fact, supposed))
        if argument.blocks() not in written:
            written.append(argument.blocks())
            arguments.append(argument)
    return arguments or [_by_logic(notation)]


def _argument(notation: Wording, passage: Passage) -> Argument:
    """Forwards if the refuted fact enters in one place only, and otherwise by contradiction."""
    refuted, leaf = passage.refuted, passage.leaf
    others = [x for x in passage.suppositions if x is not refuted]
    entries = [x for x in passage.used if refuted in x.suppositions()]
    if refuted and len(entries) == 1:
        argument = Argument(notation, passage.grounds)
        argument.suppose(argument.statements(x.fact for x in others))
        [entry] = entries
        steps = _steps_back(entry, refuted)
        if steps is not None and _write(argument, passage, _goal(notation, entry.fact)):
            for ground, premise in steps:
                _conclude(argument, ground, premise)
            return argument
    argument = Argument(notation, passage.grounds)
    if refuted and is_out_of_range(notation.translation, refuted.fact):
        argument.say("Clearly ", argument.statement(refuted.fact.negation()), ".")
        return argument
    argument.suppose(argument.statements(x.fact for x in others))
    if refuted:
        argument.suppose([notation.statement(refuted.fact)], "Assume, for a contradiction, that ")
    if isinstance(leaf, ByLogic):
        argument.recall(leaf.uses)
        argument.say("By ", theorem(leaf.known) if leaf.known else "logic", ", that is impossible.")
    elif isinstance(leaf, Closed):
        _contradict(argument, leaf, [*passage.used, *entries])
    else:
        _write_algebra(argument, leaf, None)
    return argument


def _goal(notation: Wording, refuted: Fact) -> Goal:
    shown = refuted.negation()
    written = notation.as_written(shown)
    return Goal(refuted, *written) if written else Goal(refuted, notation.statement(shown), ONE)


def _write(argument: Argument, passage: Passage, goal: Goal) -> bool:
    leaf = passage.leaf
    if isinstance(leaf, Closed):
        return write_chain(argument, leaf, goal)
    if not isinstance(leaf, ByLogic):
        _write_algebra(argument, leaf, goal)
        return True
    argument.recall(leaf.uses - {goal.refuted})
    argument.say("By ", theorem(leaf.known) if leaf.known else "logic", ", ", goal.statement, ".")
    return True


def _write_algebra(argument: Argument, leaf: Leaf, goal: Goal | None) -> None:
    from proofs.claims.nonlinear.leaves import ByAlgebra
    from proofs.claims.printing.algebra import write_identities

    if not isinstance(leaf, ByAlgebra):
        raise TypeError(f"there are no words for {leaf}")
    write_identities(argument, leaf.relaxation, leaf.proof, goal)


def _steps_back(entry: Ground, refuted: Ground) -> list[tuple[Ground, Ground]] | None:
    """Each fact on the one way from the refuted fact to `entry`, with its premise on that way."""
    steps = []
    while entry is not refuted:
        ways = [x for x in entry.premises if refuted in suppositions_of([x])]
        if len(ways) != 1 or entry.kind == "shown":
            return None
        steps.append((entry, ways[0]))
        entry = ways[0]
    return steps


def _conclude(argument: Argument, failed: Ground, premise: Ground) -> None:
    """A fact has failed, and so must the premise that led to it."""
    argument.recall(x.fact for x in failed.premises if x is not premise)
    reason = theorem(failed.known) if failed.known else "hypothesis"
    argument.say("So, by ", reason, ", ", argument.statement(premise.fact.negation()), ".")
    argument.is_equation = False


def _contradict(argument: Argument, case: Closed, used: list[Ground]) -> None:
    """Derive the negation of a fact that holds: the last of these that the sum has."""
    summands = [x for _, x in case.summands]
    facts = [x.fact for x in used if x.fact in summands]
    if not facts:
        argument.recall(case.uses)
        statements = [argument.statement(x.fact) for x in dict.fromkeys(used)]
        argument.say("As ", listed(statements), ", no outcome is left to carry any mass.")
        return
    write_chain(argument, case, _goal(argument.notation, facts[-1]), is_supposed=True)
    argument.is_equation, ground = False, argument.grounds[facts[-1]]
    if ground.kind in ("case", "denial"):
        argument.say("This is a contradiction.")
    else:
        reason = f", which holds by {theorem(ground.known)}" if ground.known else ""
        argument.say("This contradicts ", argument.statement(ground.fact), reason, ".")


def _identities(notation: Wording) -> Iterator[Argument]:
    """The parts of the conclusion whose sides differ by a constant, once they are unfolded."""
    translation = notation.translation
    for node in _parts(translation.claim.consequence):
        if not isinstance(node, Comparison) or node.left == node.right:
            continue
        difference, divisor = translation.value(node.left - node.right)
        if difference.degree or not difference.is_scalar() or (difference and divisor != ONE):
            continue
        if not _holds(difference.constant, node.relation):
            continue
        argument = Argument(notation, {})
        argument.say(_definitions(node), ",")
        values = [node.left, unfolded(node.left), _simplified(notation, node.left)]
        links = [Link("==", x) for x in dict.fromkeys(values) if x != node.left]
        later = [_simplified(notation, node.right), unfolded(node.right), node.right]
        rest = [*dict.fromkeys(x for x in later if difference or x not in values)]
        links += [Link(node.relation if difference and x is rest[0] else "==", x) for x in rest]
        if not difference and node.right in values:
            links = [x for x in links if x.value != node.right] + [Link("==", node.right)]
        argument.chain(node.left, links)
        yield argument


def _parts(statement: Node) -> Iterator[Node]:
    """The statements of which a conclusion needs all, or one."""
    if isinstance(statement, nodes.And | nodes.Or):
        for part in statement.operands:
            yield from _parts(part)
    else:
        yield statement


def _holds(difference: Fraction, relation: str) -> bool:
    sign = "=" if not difference else ">" if difference > 0 else "<"
    return sign in relation


def _simplified(notation: Wording, node: Node) -> Node:
    top, bottom = notation.translation.value(node)
    if not top.is_scalar():
        return notation.gamble(top) if bottom == ONE else node
    top, bottom = cancelled(top, bottom) if bottom != ONE else (top, bottom)
    numerator = notation.polynomial(top)
    result = numerator if bottom == ONE else nodes.Quotient(numerator, notation.factorised(bottom))
    # Events that are written in another order make no step of their own.
    return unfolded(node) if sorted(source(result)) == sorted(source(unfolded(node))) else result


def _definitions(node: Node) -> str:
    """What makes two sides agree."""
    terms = [x for x in node.walk() if isinstance(x, Call)]
    names = {x.name for x in terms}
    reasons = []
    if any(x.given and x.name in ("P", "E") for x in terms):
        reasons.append("the definition of conditioning")
    if names & {"var", "cov"}:
        reasons.append(
            "the definition of covariance" if "cov" in names else "the definition of variance"
        )
    if {"lower", "upper"} <= names or {"min", "max"} <= names:
        reasons.append("conjugacy")
    if not reasons and any(
        nodes.Call in map(type, x.children[0].walk()) or _has_real(x) for x in terms
    ):
        reasons.append("linearity" if names <= {"P", "E"} else "constant additivity")
    return "By " + " and ".join(reasons) if reasons else "As both sides are written out"


def _has_real(node: Node) -> bool:
    return any(isinstance(x, nodes.Name) and x.kind == "real" for x in node.walk())


def _by_logic(notation: Wording) -> Argument:
    """Logic is enough, once it is seen which comparisons say the same."""
    argument = Argument(notation, {})
    for fact, comparisons in notation.synonyms().items():
        plain = notation.comparison(fact.polynomial, ">" if fact.is_strict else ">=")
        for node in comparisons:
            argument.asserted(nodes.Iff(node, plain))
        if others := [formula(x) for x in comparisons if x != plain]:
            verb = " says that " if len(others) == 1 else " each say that "
            argument.say(
                "Written out and without denominators, ", listed(others), verb, formula(plain), "."
            )
    if argument.has_begun:
        argument.say("The claim follows.")
    else:
        argument.say("With its definitions written out, the claim is a tautology.")
    return argument
