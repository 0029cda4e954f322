"""The passages that prove one theorem: one for each leaf of its tree that needs words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from exact.core.display import Paragraph, listed
from exact.core.errors import LimitError, OutOfTime
from proofs.claims import nodes
from proofs.claims.certificates import Theorem
from proofs.claims.nodes import Call, Comparison, Node
from proofs.claims.notation import source
from proofs.claims.polynomials import ONE
from proofs.claims.printing.arguments import Argument, Goal, Link
from proofs.claims.printing.lemmas import write_linear
from proofs.claims.printing.meanings import Unverified
from proofs.claims.printing.outline import Ground, Passage, passages, suppositions_of
from proofs.claims.printing.products import product_of_equations
from proofs.claims.printing.theorems import argument_for, name_of_theorem
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.unfolding import cancelled, unfolded
from proofs.claims.printing.wording import Wording
from proofs.claims.steps import ByLogic, Closed, Fact, Leaf
from proofs.claims.translation import Known

_CONSTANT_ADDITIVITY = "As a number that is added to a gamble is added to each of its expectations"

_FAILURES = Unverified, LimitError, OutOfTime
"""Why a step may get no words. The verdict stands all the same."""

CHECKED = "No short argument was found for this step, but the checker has verified"


def arguments_for(
    theorem: Theorem, supposed: Sequence[Node] = (), case: tuple[int, ...] = ()
) -> list[Argument]:
    """In the order in which to read them. Those hypotheses that are only `supposed` are listed."""
    notation = Wording(theorem.translation)
    with suppress(*_FAILURES):
        if direct := product_of_equations(notation, supposed):
            return [direct]
    writer = _Passages(notation, supposed, case)
    arguments: list[Argument] = []
    with suppress(*_FAILURES):
        arguments += _identities(notation, supposed)
    equations: set[tuple[Fact, frozenset[Fact]]] = set()
    for passage in passages(theorem.translation, theorem.proof):
        refuted = passage.refuted
        cases = frozenset(x.fact for x in passage.suppositions if x is not refuted)
        if refuted and (refuted.fact.opposite(), cases) in equations:
            continue
        is_logic = isinstance(passage.leaf, ByLogic) and not passage.leaf.known
        argument = writer.citation(passage) if is_logic else writer.argument(passage)
        if argument.conclusion in theorem.translation.claim.premises:
            continue
        if refuted and argument.is_equation:
            equations.add((refuted.fact, cases))
        if argument.has_begun and all(argument.blocks() != x.blocks() for x in arguments):
            arguments.append(argument)
    return arguments or [_by_logic(notation, supposed)]


class _Passages:
    def __init__(self, notation: Wording, supposed: Sequence[Node], case: tuple[int, ...]) -> None:
        self.notation, self.supposed, self.case = notation, supposed, case
        self.cited: set[Fact] = set()
        self.argued: set[str] = set()
        """The names of the theorems whose arguments have been given."""

    def argument(self, passage: Passage) -> Argument:
        """Forwards if that can be done, and otherwise by contradiction."""
        refuted = passage.refuted
        try:
            if refuted and self.notation.is_evident(refuted.fact.negation()):
                argument = Argument(self.notation, passage.grounds, self.supposed)
                argument.say("Clearly ", argument.goal(refuted.fact).statement, ".")
                return argument
            return self._forwards(passage) or self._by_contradiction(passage)
        except _FAILURES:
            argument = self._begun(passage)
            if refuted:
                argument.say(CHECKED, " that ", argument.goal(refuted.fact).statement, ".")
            else:
                argument.say(CHECKED, " that this case is impossible.")
            return argument

    def citation(self, passage: Passage) -> Argument:
        """State what theorems give, where logic does the rest."""
        cited = [x for x in passage.used if x.known and x.fact not in self.cited]
        cited = [x for x in cited if not self.notation.translation.is_definition(x.fact.comparison)]
        argument = Argument(self.notation, passage.grounds, self.supposed)
        if cited:
            self.cited.update(x.fact for x in cited if not x.suppositions())
            supposed = suppositions_of(cited)
            argument.separate(passage.theorems)
            argument.suppose(
                argument.statements(x.fact for x in passage.suppositions if x in supposed)
            )
            argument.has_cases = bool(supposed)
            self._argue(argument, cited[0].known)
            argument.recall(x.fact for x in cited)
        return argument

    def _begun(self, passage: Passage) -> Argument:
        argument = Argument(self.notation, passage.grounds, self.supposed)
        argument.case = self.case
        argument.separate(passage.theorems)
        cases = [x.fact for x in passage.suppositions if x is not passage.refuted]
        argument.suppose(argument.statements(cases))
        argument.has_cases = bool(cases)
        return argument

    def _forwards(self, passage: Passage) -> Argument | None:
        """This needs the refuted fact to enter in one place only."""
        entries = [x for x in passage.used if passage.refuted in x.suppositions()]
        if not passage.refuted or len(entries) != 1:
            return None
        steps = _steps_back(entries[0], passage.refuted)
        argument = self._begun(passage)
        if steps is None or not self._write(argument, passage, argument.goal(entries[0].fact)):
            return None
        for failed, premise in steps:  # a fact has failed, and so must the premise that led to it
            argument.recall(x.fact for x in failed.premises if x is not premise)
            reason = name_of_theorem(failed.known) if failed.known else "hypothesis"
            argument.conclusion = self.notation.statement(premise.fact.negation())
            argument.say("So, by ", reason, ", ", argument.conclusion, ".")
            argument.is_equation = False
        return argument

    def _write(self, argument: Argument, passage: Passage, goal: Goal) -> bool:
        leaf = passage.leaf
        if isinstance(leaf, ByLogic):
            argument.recall(leaf.uses - {goal.refuted})
            if not self._argue(argument, leaf.known):
                argument.say(f"By {_reason(leaf)}, ", goal.statement, ".")
            elif goal.statement == self.notation.translation.claim.consequence:
                argument.asserted(goal.statement)
                argument.say("The claim follows.")
            else:
                argument.say("Hence ", goal.statement, ".")
            return True
        if not isinstance(leaf, Closed):
            _write_algebra(argument, leaf, goal)
            return True
        theorems = {x.known for x in passage.used if x.known}
        is_restated = len(leaf.summands) == 2 and all(isinstance(x, Fact) for _, x in leaf.summands)
        if len(theorems) == 1 and is_restated and not argument.has_cases:
            self._argue(argument, theorems.pop())
        return write_linear(argument, leaf, goal)

    def _argue(self, argument: Argument, known: Known | None) -> bool:
        """Say why a theorem holds, if it alone gives the goal and that has not been said."""
        blocks = list(argument_for(known))
        if known is None or not blocks or name_of_theorem(known) in self.argued:
            return False
        self.argued.add(name_of_theorem(known))
        for block in blocks:
            if isinstance(block, Paragraph):
                argument.say(block.content)
            else:
                argument.display(block)
        return True

    def _by_contradiction(self, passage: Passage) -> Argument:
        argument, refuted, leaf = self._begun(passage), passage.refuted, passage.leaf
        if refuted:
            argument.suppose(
                argument.statements([refuted.fact]), "Assume, for a contradiction, that "
            )
        if isinstance(leaf, ByLogic):
            argument.recall(leaf.uses)
            self._argue(argument, leaf.known)
            argument.say("By ", _reason(leaf), ", that is impossible.")
        elif isinstance(leaf, Closed):
            entries = [x for x in passage.used if refuted in x.suppositions()]
            _contradict(argument, leaf, [*passage.used, *entries])
        else:
            _write_algebra(argument, leaf, None)
        argument.conclusion, argument.is_equation = None, False
        return argument


def _reason(leaf: ByLogic) -> str:
    return name_of_theorem(leaf.known) if leaf.known else "logic"


def _write_algebra(argument: Argument, leaf: Leaf, goal: Goal | None) -> None:
    """A linear proof does without the libraries that this loads."""
    from proofs.claims.nonlinear.leaves import ByAlgebra
    from proofs.claims.printing.algebra import write_algebra

    if not isinstance(leaf, ByAlgebra):
        raise Unverified
    write_algebra(argument, leaf, goal)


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


def _contradict(argument: Argument, case: Closed, used: list[Ground]) -> None:
    """Derive the negation of a fact that holds: the last of these that the sum has."""
    summands = [x for _, x in case.summands]
    facts = [x.fact for x in used if x.fact in summands]
    if not facts:
        argument.recall(case.uses)
        statements = argument.statements(x.fact for x in used)
        argument.say("As ", argument.all_of(statements), ", no outcome is left to carry any mass.")
        return
    write_linear(argument, case, argument.goal(facts[-1]), is_supposed=True)
    ground = argument.grounds[facts[-1]]
    if ground.kind in ("case", "denial"):
        argument.say("This is a contradiction.")
    else:
        reason = f", which holds by {name_of_theorem(ground.known)}" if ground.known else ""
        argument.say("This contradicts ", argument.notation.statement(ground.fact), reason, ".")


def _identities(notation: Wording, supposed: Sequence[Node]) -> Iterator[Argument]:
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
        argument = Argument(notation, {}, supposed)
        argument.say(_definitions(node), ",")
        values = [node.left, unfolded(node.left), _simplified(notation, node.left)]
        links = [Link("==", x) for x in dict.fromkeys(values) if x != node.left]
        later = [_simplified(notation, node.right), unfolded(node.right), node.right]
        rest = [*dict.fromkeys(x for x in later if difference or x not in values)]
        links += [Link("==", x) for x in rest]
        if difference:
            slack = nodes.number(abs(difference.constant))
            links[-len(rest)] = Link(node.relation, rest[0], slack=slack)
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
        return "By linearity" if names <= {"P", "E"} else _CONSTANT_ADDITIVITY
    return "By " + " and ".join(reasons) if reasons else "As both sides are written out"


def _has_real(node: Node) -> bool:
    return any(isinstance(x, nodes.Name) and x.kind == "real" for x in node.walk())


def _by_logic(notation: Wording, supposed: Sequence[Node]) -> Argument:
    """Logic is enough, once it is seen which comparisons say the same."""
    argument = Argument(notation, {}, supposed)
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
