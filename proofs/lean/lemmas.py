"""The facts of a case, and the leaf that closes it by a sum of those facts and of linear lemmas."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.checker.arithmetic import Vector
from proofs.checker.claims import lemmas
from proofs.checker.claims.polynomials import Polynomial, is_table, scalar
from proofs.checker.reading import Record, records, sequence

from .formulas import constant
from .script import added, evidently, multiple, multiplied, weighted
from .source import NotExported, position
from .witnesses import Witness, Witnesses


class Case:
    """The checker's `facts` on the way to a leaf, and the `names` of their proofs."""

    def __init__(
        self, witnesses: Witnesses, facts: Sequence[lemmas.Fact], names: Sequence[str]
    ) -> None:
        self.witnesses, self.facts, self.names = witnesses, facts, names
        self.terms, self.proof, self.script = witnesses.terms, witnesses.proof, witnesses.script
        self.checked = lemmas.Case(self.proof, facts)

    @property
    def bounds(self) -> list[lemmas.Bound]:
        """The facts that bound one term on events."""
        return [bound for bound in self.checked.bounds if is_table(bound.gamble)]

    def pointwise(self, place: int) -> str:
        """A fact, with the gamble in the place of each minimum that has a positive coefficient."""
        parts = [self.names[place]]
        for monomial, x in self.facts[place].polynomial.items():
            is_minimum = len(monomial) == 1 and self.proof.terms[int(monomial[0])].kind == "min"
            if is_minimum and scalar(x) > 0:
                floor = f"{self.terms.definition(int(monomial[0]))}.floor"
                parts.append(weighted(floor, scalar(x)))
        return added(parts)

    def on_its_atoms(self, witness: Witness) -> Witness:
        """The witness has no mass on the atoms that the facts make empty."""
        nulls = []
        for place, _, slope, term, gamble, is_strict in self.bounds:
            empty = [x < 0 or (is_strict and x == 0) for x in self.proof.table(gamble)]
            if slope > 0 and term.kind == "min" and any(empty):
                event, slack = self.terms.tables.event(empty), "nonneg" if is_strict else "pos"
                nulls.append(f"({self.pointwise(place)}.empty {witness.name} {event} {slack})")
        if not nulls:
            return witness
        return witness.without([self.script.here(null) for null in nulls])


def contradictory_sum(case: Case, leaf: Record) -> None:
    """Close a case by weighted products of facts and lemmas, which add up to 0 > 0."""
    proof = case.proof
    if leaf.get("member"):
        raise NotExported("the proof chooses its member, as the release did; prove the claim again")
    stated = records(leaf["lemmas"])
    known = [fact.polynomial for fact in case.facts]
    known += [proof.polynomial(data["inequality"]) for data in stated]
    names = [*case.names, *(case.script.here(_lemma(case, data)) for data in stated)]
    name_of = {proof.key(p): name for p, name in zip(known, names)}

    def factor(place: int) -> str:
        opposite = name_of.get(proof.key(proof.negated(known[place])))
        return f"({names[place]}.opposed {opposite})" if opposite else names[place]

    parts = []
    for summand in records(leaf["sum"]):
        places = [position(k) for k in sequence(summand["facts"])]
        weight = proof.polynomial(summand["weight"])
        if set(weight) == {()} and scalar(weight[()]) > 0:
            parts.append(weighted(multiplied(names[k] for k in places), scalar(weight[()])))
        else:
            parts.append(multiple(multiplied(map(factor, places)), case.terms.formula(weight)))
    case.script.steps.append(f"exact {added(parts)}.impossible")


def _lemma(case: Case, data: Record) -> str:
    """Take expectations under the witness that attains the listed term."""
    proof, witnesses = case.proof, case.witnesses
    inequality = proof.polynomial(data["inequality"])
    if "gain" in data:
        return _gain(case, proof.term_number(data["gain"]), inequality)
    heads = [proof.term_number(k) for k in sequence(data["attaining"])]
    witness = case.on_its_atoms(witnesses.attainer(heads[0]) if heads else witnesses.member)
    witness = _on_its_support(case, witness, heads)
    parts = [witness.start]
    in_terms = proof.add((1, inequality), (-1, proof.polynomial(data.get("numbers", []))))
    for monomial, x in in_terms.items():
        if monomial:
            parts.append(_scaled_gain(case, witness, int(monomial[0]), -scalar(x)))
    for place, stakes in map(sequence, sequence(data.get("stakes", []))):
        table = case.terms.formula({(): Vector.read(stakes, proof.size)})
        staked = multiplied([evidently("nonneg", table), case.pointwise(position(place))])
        parts.append(f"({staked}.expected {witness.mass})")
    return witness.settled(added(parts), "nonneg", case.terms.formula(inequality))


def _gain(case: Case, k: int, inequality: Polynomial) -> str:
    """The generalised Bayes rule, as an inequality between the term and expectations under P."""
    proof, member = case.proof, case.witnesses.member
    gain = case.witnesses.gain(member, k)
    sign = -1 if proof.add((1, lemmas.expected_gain(proof, k)), (-1, inequality)) else 1
    parts = [multiple(gain, constant(sign))]
    for monomial, x in inequality.items():
        means = [j for j in map(int, monomial) if proof.terms[j].kind == "P"]
        if len(means) > 1:
            raise NotExported("the proof is of the release's kind; prove the claim again")
        for j in means:
            factor = case.terms.formula({tuple(i for i in monomial if i != j): x})
            parts.append(multiple(case.witnesses.gain(member, j), -factor))
    return member.settled(added(parts), "nonneg", case.terms.formula(inequality))


def _scaled_gain(case: Case, witness: Witness, k: int, factor: Fraction) -> str:
    gain = case.witnesses.gain(witness, k)
    return weighted(gain, factor) if factor > 0 else multiple(gain, constant(factor))


def _on_its_support(case: Case, witness: Witness, heads: Sequence[int]) -> Witness:
    """If a gamble never gains and is not expected to lose, there is no mass where it loses."""
    proof, atoms = case.proof, case.checked.atoms
    attainer = lemmas.Attainer(proof, [proof.terms[k] for k in heads])
    for place, k, factor, term, gamble, _ in case.bounds:
        table = proof.table(gamble)
        losses = [table[a] for a in atoms if table[a]]
        if attainer.knows(term, factor) and losses and max(losses) < 0:
            fact = f"({case.names[place]}.expected {witness.mass})"
            gains = added([fact, _scaled_gain(case, witness, k, factor)])
            losing = case.terms.tables.event([x < 0 for x in table])
            scaled = weighted(gains, -1 / Fraction(max(losses)))
            null = f"({scaled}.derive {witness.null} nonneg {-losing.indicator}).null"
            witness = witness.without([case.script.here(null)])
            atoms = [a for a in atoms if table[a] == 0]
    return witness
