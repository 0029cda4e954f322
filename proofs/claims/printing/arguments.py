"""One passage of a printed proof: its sentences and displays, and a record of what they assert."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from exact.core.display import Block, Inline, Math, Paragraph, listed
from proofs.claims import nodes
from proofs.claims.nodes import Comparison, Name, Node
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.printing.layout import Abbreviations, are_long, chain_block, stacked
from proofs.claims.printing.meanings import Choice, Meaning, Unverified, leaves_of
from proofs.claims.printing.outline import Ground
from proofs.claims.printing.separators import Separators
from proofs.claims.printing.sums import Kind, Premise, Premises
from proofs.claims.printing.theorems import name_of_theorem
from proofs.claims.printing.typesetting import LINE, formula, is_statement, width
from proofs.claims.printing.unfolding import cancelled, factors
from proofs.claims.printing.wording import NOUGHT, Wording
from proofs.claims.steps import Fact
from proofs.claims.terms import Term
from proofs.claims.translation import Known

Words: TypeAlias = "Node | Inline"

MOST_ENTRIES = 150_000


class Assertion(NamedTuple):
    """A printed statement. It holds everywhere, or wherever the named mass function has mass."""

    statement: Node
    suppositions: tuple[Node, ...]
    choices: Mapping[str, Choice]
    under: str | None = None


class Link(NamedTuple):
    """A step in a chain. Its greater side exceeds its lesser by the `slack`."""

    relation: str
    value: Node
    reason: Inline = ""
    slack: Node = NOUGHT


class Goal(NamedTuple):
    """The negation of the fact `refuted`, as the claim writes it if it is a part of the claim.

    The greater side of the `statement` exceeds the lesser by `excess` over `divisor`.
    """

    refuted: Fact
    statement: Node
    excess: Polynomial
    divisor: Polynomial = ONE

    @property
    def sides(self) -> tuple[Node, Node] | None:
        """The greater side and the lesser, if the statement compares two numbers."""
        node = self.statement
        if not isinstance(node, Comparison) or not nodes.is_number(node.left - node.right):
            return None
        return (node.right, node.left) if self.ascends else (node.left, node.right)

    @property
    def ascends(self) -> bool:
        """Whether the lesser side is written first."""
        return isinstance(self.statement, Comparison) and self.statement.relation[0] == "<"

    @property
    def equation(self) -> Node:
        """That the sides are equal, if they are numbers."""
        node = self.statement
        return replace(node, relation="==") if self.sides and isinstance(node, Comparison) else node


class Argument:
    """Gathers a passage. A statement that is passed as a node is asserted."""

    def __init__(
        self, notation: Wording, grounds: Mapping[Fact, Ground], suppositions: Iterable[Node] = ()
    ) -> None:
        self.notation, self.translation, self.grounds = notation, notation.translation, grounds
        self.assertions: list[Assertion] = []
        self.suppositions = list(suppositions)
        self.choices: dict[str, Choice] = {}
        self.meaning = Meaning(self.translation, self.choices, range(self.translation.size))
        self.attained: list[tuple[Node, Node, str]] = []
        """Terms, each with the expectation that equals it and the name of that mass function."""
        self.equations: list[Node] = []
        """Numbers that have been said to be zero, which a step may use without showing how."""
        self.conclusion: Node | None = None
        self.has_cases = False
        self.case: tuple[int, ...] = ()
        """The numbers of the case within which the passage stands. Its own continue these."""
        self.entries_left = MOST_ENTRIES
        """How large the linear programs that seek a shorter identity may still be, in all."""
        self.is_equation = False
        """Whether the passage turned out to show that the goal's sides are equal."""
        self._abbreviations = Abbreviations(x.name for x in self.translation.claim.names)
        self._separators = Separators(self.translation)
        self._blocks: list[Block] = []
        self._line: list[Inline] = []

    def blocks(self) -> list[Block]:
        """All that has been written."""
        self.display()
        return self._blocks

    @property
    def has_begun(self) -> bool:
        """Whether anything has been written."""
        return bool(self._line or self._blocks)

    def say(self, *words: Words) -> None:
        """Add a sentence, or the part of one that comes before or after a display."""
        self._line += [" " if self._line else "", self._inline(list(words))]

    def display(self, *blocks: Block) -> None:
        """End the running text, and add these blocks."""
        if self._line:
            self._blocks.append(Paragraph(self._line))
        self._blocks += blocks
        self._line = []

    def suppose(self, statements: Sequence[Node], opening: Inline = "Suppose that ") -> None:
        """What follows is asserted only where these hold."""
        self.suppositions += statements
        if statements:
            self.say(opening, listed(map(self._formula, statements)), ".")

    def asserted(self, statement: Node, under: str | None = None) -> Math:
        """The formula of a statement, which goes on record."""
        record = Assertion(statement, tuple(self.suppositions), dict(self.choices), under)
        self.assertions.append(record)
        return self._formula(statement)

    def all_of(self, statements: Iterable[Node]) -> Inline:
        """Some statements in a sentence."""
        return listed(map(self.asserted, dict.fromkeys(statements)))

    def state(self, opening: Inline, statements: Sequence[Node]) -> None:
        """Some statements after their reason: in the text, or displayed if they are long."""
        inline = self.all_of(statements)
        if are_long(statements):
            self.say(opening)
            self.display(stacked(self._named(statements)))
        else:
            self.say(opening, " ", inline, ".")

    def are_equal(self, left: Node, right: Node) -> bool:
        """Whether two values are the same, by algebra and the equations that have been stated."""
        if any(map(_varies, leaves_of(left - right))):
            return not self.translation.value(left - right)[0]
        attained = [term - expectation for term, expectation, _ in self.attained]
        return self.is_zero(left - right, [*attained, *self.equations])

    def is_zero(self, number: Node, equations: Sequence[Node] = ()) -> bool:
        """Whether a number is a sum of multiples of some others. Linear ones need no FLINT."""
        if all(map(self.meaning.is_linear, [number, *equations])):
            return self.meaning.is_spanned(number, equations)
        from proofs.claims.printing.ideals import is_in_ideal

        return is_in_ideal(self.meaning, number, equations)

    def chain(self, start: Node, links: Sequence[Link], end: str = ".") -> None:
        """Verify a chain and display it: on one line, or else with a reason for each step."""
        values = [start, *(link.value for link in links)]
        for left, (relation, right, _, slack) in zip(values, links):
            greater, lesser = (right, left) if relation.startswith("<") else (left, right)
            if not relation or not self.are_equal(greater, lesser + slack):
                raise Unverified
            self.asserted(Comparison(left, right, relation))
        if definitions := self._abbreviations.shorten(values):
            lead, self._line = self._line[-1:], self._line[:-2]  # these words lead to the chain
            self.say("Put")
            self.display(stacked(self._named(definitions)))
            self._line = lead
        start, *values = map(self._as_shown, values)
        self.show(start, [x._replace(value=value) for x, value in zip(links, values)], end)

    def show(self, start: Node, links: Sequence[Link], end: str = ".") -> None:
        """Print a chain without verifying it. One short step stays in the text."""
        comparison = Comparison(start, links[0].value, links[0].relation)
        if len(links) == 1 and width(comparison) < LINE / 2:
            self.say(formula(comparison), end)
        else:
            self.display(chain_block(start, [link[:3] for link in links], end))

    def _formula(self, node: Node) -> Math:
        return formula(self._as_shown(node))

    def _as_shown(self, node: Node) -> Node:
        return self._separators.named(self._abbreviations.applied(node))

    def _named(self, comparisons: Iterable[Comparison]) -> list[Comparison]:
        named = self._separators.named
        return [Comparison(named(x.left), named(x.right), x.relation) for x in comparisons]

    def _inline(self, words: Words) -> Inline:
        if isinstance(words, Node):
            return self.asserted(words) if is_statement(words) else self._formula(words)
        return [*map(self._inline, words)] if isinstance(words, list) else words

    def choose(self, name: str, choice: Choice) -> None:
        """Introduce a mass function."""
        self.choices[name] = choice
        symbol, terms = Name(name, "real"), listed(map(formula, choice.terms))
        is_signed = self.translation.models.is_signed
        place = " among the priors" if is_signed else " in the credal set"
        if choice.kind == "P":
            self.say("Let ", symbol, " be the prior of ", Name("P", "real"), ".")
        elif choice.kind == "conditioned":
            self.say("Choose ", symbol, " in the conditioned credal set that attains ", terms, ".")
        elif choice.kind == "member" and len(choice.terms) > 1:
            if self.translation.models.name == "pari-mutuel":
                self.say("The upper probability is a concave function of a probability.")
            opening = "As the model is 2-monotone, one "
            self.say(opening, symbol, place, " attains ", terms, ", whose level sets are nested.")
        elif choice.kind == "member" and choice.terms:
            is_regular = choice.terms[0].operator.startswith("regular")
            remark = ", which we may take to be a polytope," if is_regular else ""
            self.say("Choose ", symbol, place, remark, " that attains ", terms, ".")
        elif choice.kind == "member":
            self.say("Take any ", symbol, place, ".")
        elif isinstance(choice.terms[0], nodes.Call):
            self.say("Let ", symbol, " put all mass on an outcome that attains ", terms, ".")
        else:
            which = "second" if choice.kind == "second outcome" else "first"
            pair = f" put all mass on the {which} outcome of the pair that is worst for "
            self.say("Let ", symbol, pair, terms, ".")

    def separate(self, known: Iterable[Known | None]) -> None:
        """Introduce the mass functions that the separation theorem gives, where it is cited."""
        self._separators = Separators(self.translation, known)
        for sentence in self._separators.introductions():
            self.say(sentence)

    def measure_of(self, term: Term) -> str:
        """The name of the mass function of which a term is an expectation, introduced if new."""
        if not isinstance(term.label, tuple):
            return "P"
        if not term.label:
            return "P0"
        name = self._separators.name_of(term.label[0])
        if name is None:
            name = self._separators.add(term.label[0])
            self.say("Let ", Name(name, "real"), " be any mass function.")
        return name

    @staticmethod
    def by_choice(names: Collection[str]) -> Inline:
        """The reason why attained terms are expectations."""
        return ["by the choice of ", listed(formula(Name(x, "real")) for x in sorted(names))]

    def goal(self, refuted: Fact) -> Goal:
        """That a fact fails."""
        shown = refuted.negation()
        statement, divisor = self.notation.as_written(shown) or (
            self.notation.statement(shown),
            ONE,
        )
        excess, _ = self.cancelled(shown)
        if excess != shown.polynomial:
            divisor, _ = cancelled(divisor, cancelled(shown.polynomial, excess)[0])
        return Goal(refuted, statement, excess, divisor)

    def cancelled(self, fact: Fact) -> tuple[Polynomial, list[Polynomial]]:
        """A fact without the positive factors that it shares with its divisor, and those."""
        rest, found = fact.polynomial, list[Polynomial]()
        _, divisor = self.notation.as_written(fact) or (None, ONE)
        for factor, n in factors(divisor)[1] if divisor.degree and rest.degree > 1 else ():
            for x in [x for x in (factor, -factor) if self.is_nonnegative(x)][:1] * n:
                quotient, remainder = cancelled(rest, x)
                if remainder == ONE and quotient.degree:
                    rest, found = quotient, [*found, x]
        return rest, found

    def is_nonnegative(self, polynomial: Polynomial) -> bool:
        """Whether that is evident, or has been given or shown whatever the case."""
        grounds = (self.grounds.get(Fact(polynomial, strict)) for strict in (False, True))
        is_known = any(x and not x.suppositions() for x in grounds)
        return is_known or self.notation.is_evident(Fact(polynomial))

    def premise(self, premises: Premises, fact: Fact, is_equation: bool = False) -> Polynomial:
        """A fact of the case, as a product of premises."""
        rest, positives = self.cancelled(fact)
        is_given = fact in self.grounds and self.grounds[fact].kind == "hypothesis"
        is_equation = is_equation or (is_given and self.notation.is_given_as_equation(fact))
        relation = "==" if is_equation else ">" if fact.is_strict else ">="
        reason = "by hypothesis" if is_given else "by the above"
        sides = self.notation.sides(rest)
        found = premises.unknown(Premise(*sides, relation, Kind.FACT, reason, (fact,)))
        for x in positives:
            found *= premises.unknown(Premise(*self.notation.sides(x), ">"))
        return found

    def statements(self, facts: Iterable[Fact], halves: Collection[Fact] = ()) -> list[Node]:
        """Some facts, as equations where they have their other halves: here, or in `halves`."""
        found: dict[frozenset[Fact], Node] = {}
        some = list(facts)
        for fact in some:
            pair = frozenset([fact, fact.opposite()])
            is_equation = not fact.is_strict and pair <= {*some, *halves}
            statement = self.notation.statement(fact, is_equation, self.cancelled(fact)[0])
            written = self.notation.as_written(fact)
            if written and not is_equation and width(statement) > 2 * LINE:
                statement, _ = written
            found.setdefault(pair if is_equation else frozenset([fact]), statement)
        return list(found.values())

    def recall(
        self, facts: Iterable[Fact], halves: Collection[Fact] = (), with_hypotheses: bool = False
    ) -> None:
        """State the facts that come from theorems, and the hypotheses that have changed form."""
        needed = set(facts)
        for fact, ground in reversed([*self.grounds.items()]):
            if fact in needed and ground.known:
                needed.update(x.fact for x in ground.premises)
        groups: dict[str, list[Fact]] = {}
        for fact, ground in self.grounds.items():
            if fact not in needed or self.translation.is_definition(fact.comparison):
                continue
            if ground.known:
                is_conjugacy = self.notation.is_conjugacy(fact.polynomial)
                reason = "conjugacy" if is_conjugacy else name_of_theorem(ground.known)
                groups.setdefault(reason, []).append(fact)
            elif ground.kind == "hypothesis" and (
                with_hypotheses or not self.notation.is_as_written(fact)
            ):
                groups.setdefault("hypothesis", []).append(fact)
        for reason, group in groups.items():
            if new := [x for x in self.statements(group, halves) if x not in self.suppositions]:
                self.state(f"By {reason},", new)


def _varies(leaf: Node) -> bool:
    """Whether it is an event or a gamble."""
    return not nodes.is_number(leaf) and not isinstance(leaf, nodes.Predicate)
