"""A leaf with an `algebra`: what holds of the terms and their witnesses cannot all hold.

Each rule here gives one premise, which is true in every counterexample that has the facts of the
case. The module `polynomial` then checks that no real numbers satisfy the premises.
"""

from collections.abc import Callable, Sequence

from ..limits import Rejected, require, spend
from ..polynomial import ONE, ZERO, Fact, Matrix, Polynomial, refute
from ..reading import Record, item_of, one_of, record, records, sequence
from . import lemmas
from .translation import Term, Translation
from .witnesses import OF_MEMBERS, Formula, Space, Witness, read_names

Rule = Callable[[Space, Record], Fact]


def contradictory_premises(proof: Translation, leaf: Record, facts: list[lemmas.Fact]) -> None:
    """Premises: polynomial facts and matrices by the rules below, and a refutation of them.
    Conclusion: no counterexample has the facts of this case.
    Why: its terms, and the moments of its witnesses, would satisfy them all.
    """
    data = record(leaf["algebra"])
    space = Space(lemmas.Case(proof, facts), data)
    premises = [
        RULES[one_of(item["rule"], "rule", *RULES)](space, item)
        for item in records(data["premises"])
    ]
    refute(data["proof"], premises, [moments(space, item) for item in records(data["matrices"])])


def fact(space: Space, data: Record) -> Fact:
    """A fact of the case."""
    p, is_strict = item_of(space.case.facts, data["fact"])
    return Fact(space.number(p), ">" if is_strict else ">=")


def one(space: Space, data: Record) -> Fact:
    """The unknown that stands for 1, with which polynomials are made homogeneous, is 1."""
    return Fact(space.unknown("one") - ONE, "==")


def extreme(space: Space, data: Record) -> Fact:
    """A term on events lies between the "least" and the "greatest" value in its condition.

    Each of these kinds is an expectation on the condition, or a limit of such.
    """
    k = space.proof.term_number(data["term"])
    term = space.proof.terms[k]
    require(term.kind in ("lower", "regular", "P", "mass", "min"), "a term is no expectation")
    table = space.proof.table(term.gamble)
    values = [table[a] for cell in space.inside(term) for a in space.cells[cell]]
    require(bool(values), "a condition has no cell")
    if data["rule"] == "least":
        return Fact(space.unknown("term", k) - Polynomial.constant(min(values)), ">=")
    return Fact(Polynomial.constant(max(values)) - space.unknown("term", k), ">=")


def total(space: Space, data: Record) -> Fact:
    """The masses of a witness add up to 1."""
    [witness] = _witnesses(space, data, 1)
    return Fact(space.mass(witness, space.support(witness)) - ONE, "==")


def gain(space: Space, data: Record) -> Fact:
    """For a term t of a gamble f given B, a witness Q expects B*(f - t) to be 0 if it attains t.

    If t is only a lower bound for Q, then that is at least 0. For a lower variance the gain is the
    variance under Q less t, and for an upper variance it is the opposite.
    """
    [witness], k = _witnesses(space, data, 1), space.proof.term_number(data["term"])
    term, t = space.proof.terms[k], space.unknown("term", k)
    relation, inside = _bearing(space, witness, k), space.inside(term)
    value = _power(space, witness, k, 1)
    if term.kind in ("lower_var", "upper_var"):
        excess = _power(space, witness, k, 2) - value * value - t
        return Fact(excess if term.kind == "lower_var" else -excess, relation)
    chance = ONE if inside == space.support(witness) else space.mass(witness, inside)
    return Fact(value - t * chance, relation)


def _bearing(space: Space, witness: Witness, k: int) -> str:
    """Whether a witness attains a term ("=="), or is bounded by it (">=").

    Members are bounded by the lower and upper terms, and the one member of a precise model attains
    them. What dominates lower(. | B) is bounded by lower(g | C) = t for every C within B, because
    lower(C*(g - t) | B) is 0 by the generalised Bayes rule.
    """
    terms = space.proof.terms
    term = terms[k]
    if witness.kind == "mass":
        if term.kind == "mass" and term.label == terms[witness.terms[0]].label:
            return "=="
    elif k in witness.terms:
        if term.kind != "comonotone":
            return "=="
    elif witness.kind == "P" and term.kind == "P":
        return "=="
    elif witness.kind in ("P", "member") and term.kind in OF_MEMBERS:
        return "==" if space.proof.models == "precise" else ">="
    elif witness.kind == "conditioned" and term.kind == "lower":
        is_within = set(space.inside(term)) <= set(space.support(witness))
        if is_within:
            return ">="
    raise Rejected("a term says nothing of a witness")


def centre(space: Space, data: Record) -> Fact:
    """If W attains upper_var(f) = t and has the mean m, every member Q has Q((f - m)^2) <= t.

    Mixtures of W and Q are members, and from W towards Q the variance rises at the rate
    Q((f - m)^2) - t, which cannot be positive at a maximum.
    """
    best, other = _witnesses(space, data, 2)
    is_best = [space.proof.terms[k].kind for k in best.terms] == ["upper_var"]
    require(is_best and other.kind in ("P", "member"), "two witnesses have no centre")
    [k] = best.terms
    m, mean = _power(space, best, k, 1), _power(space, other, k, 1)
    deviation = _power(space, other, k, 2) - Polynomial.constant(2) * m * mean + m * m
    return Fact(space.unknown("term", k) - deviation, ">=")


def _power(space: Space, witness: Witness, k: int, exponent: int) -> Polynomial:
    """The expectation of a power of a term's gamble, called off outside its condition."""
    term = space.proof.terms[k]
    return Polynomial.sum(
        space.expectation(witness, cell, *[space.formula(term.gamble, cell)] * exponent)
        for cell in space.inside(term)
    )


def condition(space: Space, data: Record) -> Fact:
    """The member that attains regular_lower(f | B) gives B some mass."""
    [witness] = _witnesses(space, data, 1)
    terms = [space.proof.terms[k] for k in witness.terms]
    require([term.kind for term in terms] == ["regular"], "a witness may rule out its condition")
    return Fact(space.mass(witness, space.inside(terms[0])), ">")


def pointwise(space: Space, data: Record) -> Fact:
    """A product of gambles that are not negative on a cell has no negative expectation there."""
    witness, cell = _place(space, data)
    return Fact(space.expectation(witness, cell, *_excesses(space, data, cell)), ">=")


def moments(space: Space, data: Record) -> Matrix:
    """The expectations of w*u*v on a cell, over all pairs u, v of some products of gambles, are a
    positive semidefinite matrix, if w is a product of gambles that are not negative there.

    Its quadratic form is the expectation of w times a square.
    """
    witness, cell = _place(space, data)
    weights = _excesses(space, data, cell)
    basis = [{read_names(names): ONE} for names in sequence(data["products"])]
    return [[space.expectation(witness, cell, *weights, u, v) for v in basis] for u in basis]


def vanishing(space: Space, data: Record) -> Fact:
    """If neither a gamble nor its opposite is negative on a cell, its multiples are zero there."""
    witness, cell = _place(space, data)
    [names] = map(read_names, sequence(data["products"], 1))
    excesses = _excesses(space, data, cell)
    require(len(excesses) == 2, "two bounds are needed")
    f, g = excesses
    require(all(f.get(m, ZERO) == -g.get(m, ZERO) for m in f | g), "two bounds are not opposite")
    return Fact(space.expectation(witness, cell, f, {names: ONE}), "==")


def mean(space: Space, data: Record) -> Fact:
    """A moment is the cell's mass times the mean there, which is any number if the mass is 0."""
    witness, cell = _place(space, data)
    [names] = map(read_names, sequence(data["products"], 1))
    product = space.unknown("mean", witness, cell, names) * space.moment(witness, cell)
    return Fact(space.moment(witness, cell, names) - product, "==")


def certain(space: Space, data: Record) -> Fact:
    """An outcome is in a cell or not, so its mass there is 1 or 0."""
    witness, cell = _place(space, data)
    require(witness.is_outcome, "a witness is not one outcome")
    mass = space.moment(witness, cell)
    return Fact(mass * mass - mass, "==")


def pair(space: Space, data: Record) -> Fact:
    """If (f - f')(g - g') is at least a level at all pairs of outcomes, it is so in expectation,
    for two independent draws from two witnesses, on any two cells."""
    first, second = _witnesses(space, data, 2)
    a, b = map(space.cell, sequence(data["cells"], 2))
    [(term, level)] = map(space.floor, sequence(data["floors"], 1))
    require(term.kind == "comonotone", "a term is not about pairs")
    masses = space.moment(first, a) * space.moment(second, b)
    return Fact(_changes(space, term, (first, a), (second, b)) - level * masses, ">=")


def least_pair(space: Space, data: Record) -> Fact:
    """The two outcomes that are witnesses of the least (f - f')(g - g') attain it."""
    first, second = _witnesses(space, data, 2)
    is_pair = second.kind == "second outcome" and first == Witness("outcome", second.terms)
    require(is_pair, "two witnesses are no pair")
    [k], cells = second.terms, range(len(space.cells))
    term = space.proof.terms[k]
    parts = (_changes(space, term, (first, a), (second, b)) for a in cells for b in cells)
    return Fact(Polynomial.sum(parts) - space.unknown("term", k), "==")


def _changes(
    space: Space, term: Term, here: tuple[Witness, int], there: tuple[Witness, int]
) -> Polynomial:
    """The expectation of (f - f')(g - g'), for two witnesses, each on a cell."""

    def expectations(witness: Witness, cell: int) -> list[Polynomial]:
        f, g = space.formula(term.gamble, cell), space.formula(term.other, cell)
        return [space.expectation(witness, cell, *x) for x in ([], [f], [g], [f, g])]

    (mass, f, g, fg), (other_mass, u, v, uv) = expectations(*here), expectations(*there)
    return fg * other_mass + mass * uv - f * v - g * u


def _witnesses(space: Space, data: Record, number: int) -> Sequence[Witness]:
    return [space.witness(item) for item in sequence(data["witnesses"], number)]


def _place(space: Space, data: Record) -> tuple[Witness, int]:
    [witness], [cell] = _witnesses(space, data, 1), sequence(data["cells"], 1)
    return witness, space.cell(cell)


def _excesses(space: Space, data: Record, cell: int) -> list[Formula]:
    """Each floor's gamble less its level, which is not negative on the cell."""
    excesses = []
    for term, level in map(space.floor, sequence(data.get("floors", []))):
        spend(20)
        is_bound = term.kind != "comonotone" and bool(space.formula(term.given, cell))
        require(is_bound, "a floor does not hold on a cell")
        formula = space.formula(term.gamble, cell)
        excesses.append(formula | {(): formula.get((), ZERO) - level})
    return excesses


RULES: dict[str, Rule] = {
    "fact": fact,
    "one": one,
    "least": extreme,
    "greatest": extreme,
    "total": total,
    "gain": gain,
    "centre": centre,
    "condition": condition,
    "pointwise": pointwise,
    "vanishing": vanishing,
    "mean": mean,
    "certain": certain,
    "pair": pair,
    "least pair": least_pair,
}
