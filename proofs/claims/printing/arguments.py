"""One passage of a printed proof: its sentences and displays, and a record of what they assert."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from exact.core.display import Aligned, Block, Equation, Inline, Math, Paragraph
from proofs.claims import nodes
from proofs.claims.definitions import Axiom
from proofs.claims.nodes import Comparison, Name, Node
from proofs.claims.notation import CONVERSE, SEPARATOR, source
from proofs.claims.polynomials import Polynomial
from proofs.claims.printing.outline import Ground
from proofs.claims.printing.typesetting import RELATIONS, formula, is_statement
from proofs.claims.printing.wording import Wording
from proofs.claims.steps import Fact
from proofs.claims.translation import Known

Words: TypeAlias = "str | Math | Node | Sequence[Words]"

T = TypeVar("T")

LINE = 100
"""So many characters of a formula's plain text fit on a line of a page."""

_THEOREMS = {
    **dict.fromkeys(["level set", "strict level set"], "the definition of the event"),
    "least": "the definition of a minimum",
    "greatest": "the definition of a maximum",
    "nested level sets": "comonotonicity",
    "Choquet integral": "Choquet integration",
    "comonotone additivity": "the comonotone additivity of the Choquet integral",
    "Bayes' rule": "the generalised Bayes rule",
    "vacuity": "the vacuity of natural extension on an event of lower probability zero",
    "regular Bayes rule": "Bayes' rule for regular extension",
    "regular price": "the definition of regular extension",
    "regular extension": "the definitions of natural and regular extension",
    "variance envelope": "Walley's variance envelope theorem",
    "exchange": "the 2-monotonicity of the Choquet integral",
    "2-monotonicity": "the 2-monotonicity of the Choquet integral",
    "complete monotonicity": "the complete monotonicity of the Choquet integral",
    "conditional 2-monotonicity": "Walley's theorem that conditioning preserves 2-monotonicity",
    "conditional complete monotonicity": (
        "Fagin and Halpern's theorem that a conditioned belief function is a belief function"
    ),
    "minitivity": "the minitivity of necessity",
    "additivity": "additivity on the events that are not certain",
    "capped additivity": "the additivity of upper probabilities below 1",
    "contamination": "the definition of the model",
    "partial gain": "the coherence of desirability",
    "price": "the definition of lower previsions",
    "separation": f"separation with a mass function {SEPARATOR}",
}
"""The axioms whose names do not serve in a sentence."""


class Choice(NamedTuple):
    """A mass function that attains some terms. Its kind is that of a nonlinear `Witness`."""

    kind: str
    terms: tuple[Node, ...] = ()


class Assertion(NamedTuple):
    """A printed statement. It holds everywhere, or wherever the named mass function has mass."""

    statement: Node
    suppositions: tuple[Node, ...]
    choices: Mapping[str, Choice]
    under: str | None = None


class Link(NamedTuple):
    """A step in a chain of inequalities."""

    relation: str
    value: Node
    reason: Inline = ""


class Goal(NamedTuple):
    """The negation of the fact `refuted`, as the claim writes it if it is a part of the claim.

    The greater side of the `statement` exceeds the lesser by a polynomial over `divisor`.
    """

    refuted: Fact
    statement: Node
    divisor: Polynomial

    @property
    def sides(self) -> tuple[Node, Node] | None:
        """The greater side and the lesser, if the statement compares two numbers."""
        node = self.statement
        if not isinstance(node, Comparison) or not nodes.is_number(node.left - node.right):
            return None
        return (node.left, node.right) if node.relation[0] == ">" else (node.right, node.left)

    @property
    def ascends(self) -> bool:
        """Whether the lesser side is written first."""
        return isinstance(self.statement, Comparison) and self.statement.relation[0] == "<"


class Argument:
    """Gathers a passage. A statement that is passed as a node is asserted."""

    def __init__(self, notation: Wording, grounds: Mapping[Fact, Ground]) -> None:
        self.notation, self.translation, self.grounds = notation, notation.translation, grounds
        self.assertions: list[Assertion] = []
        self.suppositions: list[Node] = []
        self.choices: dict[str, Choice] = {}
        self.is_equation = False
        """Whether the passage turned out to show that the goal's sides are equal."""
        self._blocks: list[Block] = []
        self._line: list[Inline] = []

    def blocks(self) -> list[Block]:
        """All that has been written."""
        self.display()
        return self._blocks

    def say(self, *words: Words) -> None:
        """Add a sentence, or the part of one that comes before or after a display."""
        self.say_plainly(self._inline(words))

    def say_plainly(self, content: Inline) -> None:
        """The same, for words that assert no statement."""
        self._line += [" " if self._line else "", content]

    @property
    def has_begun(self) -> bool:
        """Whether anything has been written."""
        return bool(self._line or self._blocks)

    def display(self, *blocks: Block) -> None:
        """End the running text, and add these blocks."""
        if self._line:
            self._blocks.append(Paragraph(self._line))
        self._blocks += blocks
        self._line = []

    def suppose(self, statements: Sequence[Node], opening: str = "Suppose that ") -> None:
        """What follows is asserted only where these hold."""
        self.suppositions += statements
        if statements:
            self.say(opening, listed([*map(formula, statements)]), ".")

    def asserted(self, statement: Node, under: str | None = None) -> Math:
        """The formula of a statement, which goes on record."""
        record = Assertion(statement, tuple(self.suppositions), dict(self.choices), under)
        self.assertions.append(record)
        return formula(statement)

    def chain(self, start: Node, links: Sequence[Link], end: str = ".") -> None:
        """Display a chain: on one line if it is short, or else with a reason for each step."""
        links = _without_repeats(start, links)
        values = [start, *(link.value for link in links)]
        for (left, right), link in zip(pairwise(values), links):
            self.asserted(Comparison(left, right, link.relation))
        if sum(len(source(x)) + 4 for x in values) <= LINE:
            steps = [[" ", sign_of(x.relation), " ", formula(x.value)] for x in links]
            self.display(Equation([formula(start), steps, Math(end, end)]))
            return
        rows: list[tuple[Inline, Inline, Inline, Inline]] = []
        for relation, value, reason in links:
            first, *others = _lines(value)
            rows += [("", sign_of(relation), first, "" if others else reason)]
            rows += [("", "", line, reason if line is others[-1] else "") for line in others]
        if len(source(start)) > LINE // 3:
            rows = [*(("", "", line, "") for line in _lines(start)), *rows]
        else:
            rows[0] = (formula(start), *rows[0][1:])
        left_side, sign, right_side, why = rows[-1]
        self.display(Aligned([*rows[:-1], (left_side, sign, [right_side, Math(end, end)], why)]))

    def identity(self, value: Node, end: str) -> None:
        """Display that something is zero, whatever has been supposed."""
        suppositions, self.suppositions = self.suppositions, []
        self.chain(value, [Link("==", nodes.number(0))], end)
        self.suppositions = suppositions

    def choose(self, name: str, choice: Choice) -> None:
        """Introduce a mass function."""
        self.choices[name] = choice
        symbol, terms = formula(Name(name, "real")), listed([*map(formula, choice.terms)])
        is_signed = self.translation.models.is_signed
        member = "the prior of a member" if is_signed else "a member"
        if choice.kind == "P":
            self.say("Let ", symbol, " be the prior of ", formula(Name("P", "real")), ".")
        elif choice.kind == "mass":
            self.say("Let ", symbol, " be the mass function of ", terms, ".")
        elif choice.kind == "conditioned":
            self.say("Let ", symbol, " attain ", terms, " in the conditioned model.")
        elif choice.kind == "member" and len(choice.terms) > 1:
            opening = "By 2-monotonicity one member "
            self.say(opening, symbol, " attains ", terms, ", as their arguments are comonotone.")
        elif choice.kind == "member" and choice.terms:
            if choice.terms[0].operator.startswith("regular"):
                self.say(
                    "We may take the credal set to be a polytope, as there are finitely many terms."
                )
            self.say("Choose ", member, " ", symbol, " that attains ", terms, ".")
        elif choice.kind == "member":
            self.say("Let ", symbol, " be ", member, " of the model.")
        elif isinstance(choice.terms[0], nodes.Call):
            self.say("Let ", symbol, " put all mass on an outcome that attains ", terms, ".")
        else:
            place = "second" if choice.kind == "second outcome" else "first"
            pair = f" put all mass on the {place} outcome of the pair that is worst for "
            self.say("Let ", symbol, pair, terms, ".")

    def statement(self, fact: Fact, is_equation: bool = False) -> Node:
        """A fact, in the claim's own words if it has them."""
        return self.notation.statement(fact, is_equation)

    def statements(
        self, facts: Iterable[Fact], halves: Collection[Fact] | None = None
    ) -> list[Node]:
        """Some facts, with two halves as one equation: any two, or only those in `halves`."""
        found: dict[frozenset[Fact], Node] = {}
        listed_facts = list(facts)
        for fact in listed_facts:
            pair = frozenset([fact, fact.opposite()])
            is_equation = not fact.is_strict and pair <= set(
                listed_facts if halves is None else halves
            )
            found.setdefault(
                pair if is_equation else frozenset([fact]), self.statement(fact, is_equation)
            )
        return list(found.values())

    def recall(
        self, facts: Iterable[Fact], halves: Collection[Fact] = (), with_hypotheses: bool = False
    ) -> None:
        """State the facts that come from theorems, and the hypotheses that have changed form."""
        groups: dict[str, list[Fact]] = {}
        for fact in self._with_premises(facts):
            ground = self.grounds[fact]
            if ground.known and not self.translation.is_definition(fact.comparison):
                groups.setdefault(f"By {theorem(ground.known)}, ", []).append(fact)
            elif ground.kind == "hypothesis" and (
                with_hypotheses or not self.notation.is_as_written(fact)
            ):
                groups.setdefault("By hypothesis, ", []).append(fact)
        for reason, group in groups.items():
            self.say(reason, listed(self.statements(group, halves or None)), ".")

    def _with_premises(self, facts: Iterable[Fact]) -> list[Fact]:
        needed = set(facts)
        for fact, ground in reversed([*self.grounds.items()]):
            if fact in needed and ground.known:
                needed.update(x.fact for x in ground.premises)
        return [fact for fact in self.grounds if fact in needed]

    def reason(self, facts: Iterable[Fact]) -> str:
        """A few words on why these facts hold."""
        kinds = {self.grounds[fact].kind for fact in facts}
        return "by hypothesis" if kinds == {"hypothesis"} else "by the above"

    def _inline(self, words: Words) -> Inline:
        if isinstance(words, Node):
            return self.asserted(words) if is_statement(words) else formula(words)
        return words if isinstance(words, str | Math) else [*map(self._inline, words)]


def theorem(known: Known) -> str:
    """What to call an axiom or a hint."""
    return _THEOREMS.get(known.name, known.name) if isinstance(known, Axiom) else "a hint"


def listed(items: Sequence[T]) -> list[T | str]:
    """With commas, and "and" before the last."""
    words: list[T | str] = [word for item in items for word in (", ", item)][1:]
    if len(items) > 1:
        words[-2] = " and "
    return words


def reverse(start: Node, links: Sequence[Link]) -> tuple[Node, list[Link]]:
    """The same chain, read from its other end."""
    *values, last = start, *(link.value for link in links)
    turned = [Link(CONVERSE[x.relation], value, x.reason) for x, value in zip(links, values)]
    return last, turned[::-1]


def _without_repeats(start: Node, links: Sequence[Link]) -> Sequence[Link]:
    before = [start, *(link.value for link in links)]
    return [link for link, value in zip(links, before) if link.value != value] or links[:1]


def sign_of(relation: str) -> Math:
    """The sign of a relation."""
    return Math(relation, RELATIONS[relation])


def _lines(value: Node) -> list[Math]:
    """A long sum is broken between its summands."""
    rows: list[list[Node]] = [[]]
    for summand in value.operands if isinstance(value, nodes.Sum) else [value]:
        if rows[-1] and len(source(nodes.Sum((*rows[-1], summand)))) > LINE * 3 // 4:
            rows.append([])
        rows[-1].append(summand)
    # A line that continues a sum is written after a zero, which is then left out.
    later = (formula(nodes.Sum((nodes.number(0), *row))) for row in rows[1:])
    return [
        formula(nodes.Sum.of(rows[0])),
        *(Math(x.text[2:], rf"\quad{{}}{x.latex[1:]}") for x in later),
    ]
