"""The leaf that closes a case by polynomial steps from premises about moments."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from proofs.checker.claims import moments
from proofs.checker.claims.witnesses import read_names
from proofs.checker.polynomial import ZERO, Fact, Polynomial
from proofs.checker.reading import Record, record, records, sequence

from . import formulas, premises
from .formulas import Formula
from .lemmas import Case
from .moments import Space
from .script import SIGNS, added, evidently, multiple, multiplied, restated, weighted
from .source import NotExported, position


class Known(NamedTuple):
    """One of the checker's facts, and the name of its proof."""

    fact: Fact
    name: str


class Matrix(NamedTuple):
    """A matrix of moments of some `size`, and the `facts` that make it positive semidefinite."""

    size: int
    facts: str


def _matrix(space: Space, data: Record) -> Matrix:
    """The expectations of a weight times each pair of gambles from a basis."""
    entries, witness = moments.moments(space, data), premises.place_of(space, data)[0]
    basis = [space.gambles(read_names(names)) for names in sequence(data["products"])]
    chosen, (is_nonnegative, weight) = space.chosen(witness), premises.weight(space, data)
    rows = f"(Rows.none Γ {chosen.name} {weight} [{', '.join(map(str, basis))}])"
    for u, entries_of_u in reversed(list(zip(basis, entries))):
        row = f"(Entries.none Γ {chosen.name} {weight * u})"
        for v, entry in reversed(list(zip(basis, entries_of_u))):
            row = f"({row}.before {space.expects(witness, weight * u * v, entry)})"
        rows = f"({rows}.before {row})"
    facts = [chosen.mass, space.script.here(is_nonnegative), space.script.here(rows)]
    return Matrix(len(basis), " ".join(facts))


def contradictory_premises(case: Case, leaf: Record) -> None:
    """Prove the premises, and follow the steps from them."""
    data = record(leaf["algebra"])
    space, rules = Space(case, data), records(data["premises"])
    if unknown := {str(item["rule"]) for item in rules} - set(premises.RULES):
        raise NotExported(f"the proof uses the rule '{min(unknown)}', which is not exported")
    facts = [moments.RULES[str(item["rule"])](space, item) for item in rules]
    matrices = [_matrix(space, item) for item in records(data["matrices"])]
    known = [
        Known(fact, case.script.here(premises.RULES[str(item["rule"])](space, item, fact)))
        for item, fact in zip(rules, facts)
    ]
    Refutation(space, matrices).refute(record(data["proof"]), known)


class Refutation:
    """The steps of the checker's module `polynomial`."""

    def __init__(self, space: Space, matrices: Sequence[Matrix]) -> None:
        self.space, self.script, self.matrices = space, space.script, matrices

    def refute(self, proof: Record, earlier: Sequence[Known]) -> None:
        """End in 0 > 0, or go on in three cases."""
        known = list(earlier)
        for step in records(proof["steps"]):
            fact = Fact(Polynomial.read(step["fact"]), str(step["is"]))
            known.append(Known(fact, self.script.here(self._step(fact, step, known))))
        if "split" not in proof:
            self.script.steps.append(f"exact {known[-1].name}.impossible")
            return
        p, name = Polynomial.read(proof["split"]), self.script.fresh("h")
        cases = f"(Is.trichotomy Γ {self.space.written(p)})"
        case = f"(fun {name} => ?_)"
        self.script.steps.append(f"refine {cases}.elim {case} fun h => h.elim {case} {case}")
        self.refute(record(proof["positive"]), [*known, Known(Fact(p, ">"), name)])
        self.refute(record(proof["zero"]), [*known, Known(Fact(p, "=="), name)])
        self.refute(record(proof["negative"]), [*known, Known(Fact(-p, ">"), name)])

    def _step(self, fact: Fact, step: Record, known: Sequence[Known]) -> str:
        x = self.space.written(fact.polynomial)
        if "sum" in step:
            return self._sum(fact, step, known)
        if "square" in step:
            return self._square(step, x)
        if "opposites" in step:
            return self._opposites(fact.polynomial, step, known)
        values = "(Values.own Γ)"
        for unknown, place in map(sequence, sequence(step["substitute"])):
            k, equation = position(unknown), known[position(place)]
            slope = Fraction(equation.fact.polynomial.coefficients[k,])
            change = multiple(equation.name, formulas.constant(-1 / slope))
            values = f"({values}.solved {self.space.variable(k).place} {change})"
        return f"{known[position(step['from'])].name}.substituted {values} {x}"

    def _sum(self, fact: Fact, step: Record, known: Sequence[Known]) -> str:
        parts = []
        for summand in records(step["sum"]):
            factors = [known[position(k)] for k in sequence(summand["facts"])]
            weight, term = Polynomial.read(summand["weight"]), multiplied(x.name for x in factors)
            if weight.is_positive_number():
                parts.append(weighted(term, weight.coefficients[()]))
            else:
                parts.append(multiple(term, self.space.written(weight)))
        sign, x = SIGNS[fact.relation], self.space.written(fact.polynomial)
        times = [known[position(k)] for k in sequence(step.get("times", []))]
        if not times:
            return restated(added(parts), sign, x)
        multiplier = multiplied(item.name for item in times)
        if all(item.fact.relation == ">" for item in times):
            return f"Is.divided {restated(added(parts), sign, f'(_ ⬝ {x})')} {multiplier}"
        positive = f"(Is.factor {restated(added(parts), 'pos', f'(_ ⬝ {x})')} {multiplier})"
        return positive if sign == "pos" else f"{positive}.nonnegative"

    def _opposites(self, p: Polynomial, step: Record, known: Sequence[Known]) -> str:
        if p == ZERO:
            return evidently("zero", formulas.ZERO)
        monomial, x = next(iter(p.coefficients.items()))
        first, second = (
            weighted(name, abs(Fraction(x) / fact.polynomial.coefficients[monomial]))
            for fact, name in (known[position(k)] for k in sequence(step["opposites"]))
        )
        return restated(f"({first}.opposed {second})", "zero", self.space.written(p))

    def _square(self, step: Record, x: Formula) -> str:
        """Where the vector is not zero, a Kronecker product is a product entry by entry."""
        chosen = [self.matrices[position(k)] for k in sequence(step.get("matrices", []))]
        places = product(*(range(matrix.size) for matrix in chosen))
        vector = map(Polynomial.read, sequence(step["square"]))
        support = [(place, entry) for place, entry in zip(places, vector) if entry != ZERO]
        fact = "(Semidefinite.ones Γ)"
        for k, matrix in enumerate(chosen):
            fact = f"({fact}.schur {matrix.facts} {[place[k] for place, _ in support]})"
        entries = ", ".join(str(self.space.written(entry)) for _, entry in support)
        return restated(f"({fact}.form [{entries}])", "nonneg", x)
