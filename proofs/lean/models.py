"""Bounds, loss and coherence of one model, in the words of `ModelDefinitions.lean`.

Every statement is about the model's members: the mass functions that meet its assessments, or the
mixtures of its vertices.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from proofs.checker.arithmetic import Number, Vector, combination, number
from proofs.checker.kernel import certificates_in
from proofs.checker.models.assessments import (
    Bound,
    Model,
    Pair,
    Term,
    model_of,
    rule_of,
    stated_model,
)
from proofs.checker.models.hulls import Hull
from proofs.checker.reading import Record, record, records, sequence, show
from proofs.checker.rules.coherence import tightest_bounds
from proofs.checker.rules.linear import staked

from .source import NotExported, Theorem, library, numeral, position, string

KINDS = (
    *("lower", "upper", "coherent", "incoherent"),
    *("sure loss", "partial loss", "avoids sure loss", "avoids partial loss"),
)
COMPUTE = "(by decide +kernel)"
SHORT = 12
NULL = "a condition has lower probability zero"

Part = tuple[str, str]
"""A proposition, and its proof."""


def _vector(values: Iterable[Number]) -> str:
    """Long lists have the brackets of `Numerals.lean`."""
    entries = list(map(numeral, values))
    return f"[{', '.join(entries)}]" if len(entries) <= SHORT else f"⟦{', '.join(entries)}⟧"


def _number(x: Number) -> str:
    return numeral(x) if x.denominator == 1 and x >= 0 else f"({numeral(x)})"


def _assessment(item: Bound | Pair) -> str:
    """A desirable gamble has an expectation of at least zero."""
    if isinstance(item, Pair):
        return f"atLeast {_vector(item.gain.values)} 0"
    name, given = "atLeast" if item.side == "lower" else "atMost", item.term.given
    text = f"{name} {_vector(item.term.gamble.values)} {_number(item.value)}"
    return text if given is None else f"{text} (given := some {_vector(given.values)})"


class Models:
    """Names each model of a file once."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}

    def theorem(self, claim: Record, evidence: Record) -> Theorem:
        """For a claim of one of the `KINDS`."""
        stated = stated_model(claim)
        if stated["kind"] not in ("assessments", "vertices"):
            raise NotExported(f"models of the kind {show(stated['kind'])} are not exported")
        label = self._labels.setdefault(repr(stated), f"_{len(self._labels) + 1}")
        model = model_of(claim)
        members = Mixtures(model, label) if isinstance(model, Hull) else Members(model, label)
        propositions, proofs = zip(*_parts(members, claim, evidence))
        statement = "∀ (K : Type) [OrderedField K],\n  " + " ∧\n  ".join(propositions)
        proof = proofs[0] if len(proofs) == 1 else f"⟨{', '.join(proofs)}⟩"
        is_long = max(members.size, model.accepted.size, len(model.assessments)) > SHORT
        data = [library("Numerals"), *members.data()] if is_long else members.data()
        return Theorem("Models", data, statement, ["intro K _", f"exact {proof}"])


class Members:
    """A model given by assessments: how it is written, and the proofs about its members."""

    def __init__(self, model: Model, label: str) -> None:
        self.model, self.label, self.size = model, label, len(model.outcomes)
        self.name = f"model{label} K"
        self.listed = f"assessments{label}"

    def data(self) -> list[str]:
        """The definitions of the outcomes and the model."""
        rows = [_assessment(item) for item in self.model.assessments]
        return self._definitions("Assessment", rows, "credalSet")

    def _definitions(self, kind: str, rows: Sequence[str], build: str) -> list[str]:
        outcomes = ", ".join(map(string, self.model.outcomes))
        listed = ",".join(f"\n  {row}" for row in rows)
        return [
            f"def outcomes{self.label} : List String := [{outcomes}]",
            f"noncomputable def {self.listed} : List {kind} := [{listed}]",
            f"abbrev model{self.label} (K : Type) [OrderedField K] : List K → Prop :=\n"
            f"  {build} {self.size} {self.listed}",
        ]

    def read(self, data: object) -> Vector:
        """A mass function on the model's states."""
        return Vector.read(data, self.model.accepted.size)

    def is_member(self, masses: Vector) -> bool:
        """Whether it meets every assessment."""
        return all(masses.dot(pair.gain) >= 0 for pair in self.model.accepted.pairs)

    def member(self, masses: Vector) -> str:
        """A proof that it is a member."""
        if not self.is_member(masses):
            raise NotExported(NULL)
        return f"(assessed_member (as := {self.listed}) {_vector(masses.values)} {COMPUTE})"

    def forces(self, bound: Bound, stakes: object) -> str:
        """A proof that every member meets a bound."""
        amounts = Vector.read(stakes, len(self.model.accepted.pairs))
        return self.forces_at(f"({_assessment(bound)})", amounts.values)

    def forces_at(self, assessment: str, stakes: Iterable[Number]) -> str:
        """The same for a bound as it is written, at these stakes."""
        model = f"(K := K) (n := {self.size}) (as := {self.listed})"
        return f"(assessed_bound {model} {assessment} {_vector(stakes)} {COMPUTE})"

    def least_probability(self, event: Vector) -> tuple[Number, object]:
        """The lower probability of an event, and the stakes that force it."""
        from exact import LowerPrevision, P, Space

        space = Space(range(self.size))
        gains = (space.gamble(pair.gain.values) for pair in self.model.accepted.pairs)
        model = LowerPrevision(space, [P(gain) >= 0 for gain in gains])
        [data] = certificates_in(model.certify_lower(space.gamble(event.values)).to_json())
        return number(record(data["claim"])["value"]), record(data["evidence"])["stakes"]

    def positive(self, event: Vector) -> Part:
        """Every member gives the event a positive probability. Certificates do not say that."""
        value, stakes = self.least_probability(event)
        if value == 0:
            raise NotExported(NULL)
        forced = self.forces(Bound(Term(event, None), "lower", value), stakes)
        proposition = f"(∀ p, {self.name} p → 0 < E p {_vector(event.values)})"
        return proposition, f"always_positive {forced} {COMPUTE}"

    def exists(self, masses: Vector) -> Part:
        """There is a member."""
        return f"(∃ p, {self.name} p)", f"⟨_, {self.member(masses)}⟩"

    def consistent(self, layers: Sequence[object]) -> Part:
        """One member gives every condition a positive probability, which rules out partial loss."""
        states, pairs = self.model.accepted
        if not pairs:
            return self.exists(Vector.of([1, *(0 for _ in range(1, states))]))
        if any(isinstance(item, Pair) for item in self.model.assessments):
            raise NotExported("the partial loss of desirable gambles is not exported")
        members = [masses for masses in map(self.read, layers) if self.is_member(masses)]
        mixture = combination(states, [(Fraction(1, len(members)), x) for x in members])
        if not all(mixture.dot(pair.margin) > 0 for pair in pairs):
            raise NotExported(NULL)
        allows = f"∀ a ∈ {self.listed}, 0 < E p (condition {self.size} a)"
        proof = f"allows_conditions {self.member(mixture)} {COMPUTE}"
        return f"(∃ p, {self.name} p ∧ {allows})", proof

    def coherent(self, evidence: Record) -> list[Part]:
        """Each tightest bound has a member that attains it, and supersedes the others."""
        tightest = tightest_bounds(self.model)
        masses = [self.read(part["mass"]) for part in records(evidence["attained"])]
        if not all(map(self.is_member, masses)):
            raise NotExported(NULL)
        rows = list(dict.fromkeys(_vector(x.values) for x in masses))
        subjects = {(x.weighted.key(), x.weights.key()): k for k, (x, _) in enumerate(tightest)}
        places = []
        for item in self.model.assessments:
            if isinstance(item, Bound):
                k = subjects[item.question().weighted.key(), item.question().weights.key()]
                best = tightest[k][1]
                attained = f".inl {rows.index(_vector(masses[k].values))}"
                superseded = f".inr {self.model.assessments.index(best)}"
                places.append(attained if item.price == best.price else superseded)
        first = masses[0] if masses else Vector.of([1, *(0 for _ in range(1, self.size))])
        members = f"[{', '.join(rows)}]"
        proof = f"coherent_by {self.member(first)} _ (assessed_members {members} {COMPUTE})"
        proposition = f"IsCoherent K {self.size} {self.listed}"
        return [(proposition, f"{proof} [{', '.join(places)}] {COMPUTE}")]


class Mixtures(Members):
    """A model given by vertices. Its states are the vertices, and it needs no stakes."""

    def __init__(self, model: Hull, label: str) -> None:
        super().__init__(model, label)
        self.vertices, self.listed = model.vertices, f"vertices{label}"

    def data(self) -> list[str]:
        return self._definitions("(List Rat)", [_vector(x.values) for x in self.vertices], "hull")

    def member(self, masses: Vector) -> str:
        mixture = combination(self.size, list(zip(masses.values, self.vertices)))
        vectors = f"{_vector(masses.values)} {_vector(mixture.values)}"
        return f"(hull_member (n := {self.size}) (vertices := {self.listed}) {vectors} {COMPUTE})"

    def forces(self, bound: Bound, stakes: object) -> str:
        model = f"(K := K) (n := {self.size}) (vertices := {self.listed})"
        return f"(hull_bound {model} ({_assessment(bound)}) {COMPUTE})"

    def least_probability(self, event: Vector) -> tuple[Number, object]:
        return min(vertex.dot(event) for vertex in self.vertices), None

    def coherent(self, evidence: Record) -> list[Part]:
        """The lower envelope of a set of mass functions is coherent, unless the set is empty."""
        proposition = f"(∀ p, {self.name} p → IsMass {self.size} p)"
        return [self.consistent([]), (proposition, f"fun _ => hull_mass {COMPUTE}")]


def _parts(members: Members, claim: Record, evidence: Record) -> list[Part]:
    match claim["kind"]:
        case "avoids sure loss":
            return [members.exists(members.read(evidence["mass"]))]
        case "avoids partial loss":
            return [members.consistent(sequence(evidence.get("consistency", [])))]
        case "sure loss" | "partial loss":
            return [_sure_loss(members, evidence["stakes"])]
        case "coherent":
            return members.coherent(evidence)
        case "incoherent":
            return _incoherent(members, evidence)
    return _bound(members, claim, evidence)


def _sure_loss(members: Members, stakes: object) -> Part:
    """Stakes that lose at least 1 everywhere would make the expectation of 1 at most 0."""
    accepted = members.model.accepted
    loss = -max(staked(accepted, stakes).gain.values)
    if loss <= 0:
        raise NotExported("the stakes show a partial loss, and no sure loss")
    scaled = (Fraction(x) / loss for x in Vector.read(stakes, len(accepted.pairs)).values)
    forced = members.forces_at(f"(atMost (certain {members.size}) 0)", scaled)
    return f"¬∃ p, {members.name} p", f"no_member {forced} {COMPUTE}"


def _bound(members: Members, claim: Record, evidence: Record) -> list[Part]:
    """If every member gives the condition some mass, natural and regular extension agree."""
    term = members.model.term(claim["gamble"], claim)
    bound = Bound(term, str(claim["kind"]), number(claim["value"]))
    extreme, gamble = "Least" if bound.side == "lower" else "Greatest", _vector(term.gamble.values)
    model, value, rule, parts = f"({members.name})", f"E p {gamble}", "value", []
    if term.given is not None:
        given = _vector(term.given.values)
        model = f"(fun p => {members.name} p ∧ 0 < E p {given})"
        value, rule = f"EGiven p {gamble} {given}", "ratio"
        if rule_of(claim) == "natural":
            parts.append(members.positive(term.given))
    forced = members.forces(bound, evidence["stakes"])
    proof = f"{extreme.lower()}_{rule} {forced} {members.member(members.read(evidence['mass']))}"
    proposition = f"{extreme} {model} (fun p => {value}) {_number(bound.value)}"
    return [*parts, (proposition, f"{proof} {COMPUTE}")]


def _incoherent(members: Members, evidence: Record) -> list[Part]:
    """The model avoids loss, but its members all meet bounds that are tighter than it assesses."""
    tightest = tightest_bounds(members.model)
    parts = [members.consistent(sequence(evidence["consistency"]))]
    for k, part in enumerate(records(evidence["tightened"])):
        assessed = tightest[position(part["bound"])][1]
        tighter = Bound(assessed.term, assessed.side, number(part["value"]))
        forced = members.forces(tighter, part["stakes"])
        if k == 0:
            proof = f"incoherent_by {members.model.assessments.index(assessed)} {forced} {COMPUTE}"
            parts.append((f"¬IsCoherent K {members.size} {members.listed}", proof))
        if tighter.term.given is not None:
            parts.append(members.positive(tighter.term.given))
        parts.append(
            (f"(∀ p, {members.name} p → Meets p ({_assessment(tighter)}))", f"implied {forced}")
        )
    return parts
