"""The premises of an algebraic leaf: for each rule of the checker, a proof of its fact."""

from collections.abc import Callable

from proofs.checker.claims import witnesses as checked
from proofs.checker.claims.polynomials import scalar
from proofs.checker.polynomial import ONE, Fact, Polynomial
from proofs.checker.reading import Record, records, sequence

from . import formulas
from .formulas import Formula, constant
from .moments import Space
from .script import SIGNS, added, evidently, multiple, multiplied, restated, weighted
from .source import position

Rule = Callable[[Space, Record, Fact], str]


def witnesses_of(space: Space, data: Record) -> list[checked.Witness]:
    """The witnesses that a rule is about."""
    return [space.witness(item) for item in sequence(data["witnesses"])]


def place_of(space: Space, data: Record) -> tuple[checked.Witness, int]:
    """The one witness and the one cell that a rule is about."""
    return witnesses_of(space, data)[0], position(sequence(data["cells"])[0])


def _fact(space: Space, data: Record, fact: Fact) -> str:
    name = space.leaf.names[position(data["fact"])]
    return restated(name, SIGNS[fact.relation], space.written(fact.polynomial))


def _one(space: Space, data: Record, fact: Fact) -> str:
    place = space.script.number("(1 : K)").place
    plain = f"(Ratio.plain Γ {formulas.ONE} (fun _ => (1 : K)))"
    equation = multiple(f"({plain}.equals {place} rfl)", constant(-1))
    return restated(equation, "zero", space.written(fact.polynomial))


def _extreme(space: Space, data: Record, fact: Fact) -> str:
    k, witnesses = space.proof.term_number(data["term"]), space.leaf.witnesses
    witness = space.leaf.on_its_atoms(witnesses.attainer(k))
    x = space.written(fact.polynomial)
    return witnesses.within_range(k, witness, x, is_least=data["rule"] == "least")


def _identity(space: Space, data: Record, fact: Fact) -> str:
    """What holds at every outcome, once each moment is replaced by its gamble."""
    [witness] = witnesses_of(space, data)
    return space.read(witness, space.chosen(witness).start, "zero", fact.polynomial)


def _gain(space: Space, data: Record, fact: Fact) -> str:
    [witness], k = witnesses_of(space, data), space.proof.term_number(data["term"])
    if space.proof.terms[k].kind in ("lower_var", "upper_var"):
        return _variance(space, witness, k, fact)
    gain = space.leaf.witnesses.gain(space.chosen(witness), k)
    return space.read(witness, gain, SIGNS[fact.relation], fact.polynomial)


def _expected(space: Space, witness: checked.Witness, k: int, *parts: str) -> Polynomial:
    """The expectation, over all the cells, of a product of the term's `gamble` and `other`."""
    gambles = [getattr(space.proof.terms[k], part) for part in parts]
    return Polynomial.sum(
        space.expectation(witness, cell, *(space.formula(x, cell) for x in gambles))
        for cell in range(len(space.cells))
    )


def _variance(space: Space, witness: checked.Witness, k: int, fact: Fact) -> str:
    witnesses, chosen, term = space.leaf.witnesses, space.chosen(witness), space.proof.terms[k]
    gamble, place = space.terms.formula(term.gamble), space.terms.variable(k).place
    first = space.expects(witness, gamble, _expected(space, witness, k, "gamble"))
    second = space.expects(
        witness, gamble * gamble, _expected(space, witness, k, "gamble", "gamble")
    )
    variance, side = f"({first}.variance {second})", term.kind.removesuffix("_var")
    if fact.relation == ">=":
        attained = witnesses.given("variances")
        known = f"({variance}.{side}VarBound {attained} {chosen.inside} {place} rfl)"
    else:
        same = witnesses.has_variance(chosen, k)
        known = multiple(
            f"({variance}.equals {place} {same})", constant(1 if side == "lower" else -1)
        )
    return restated(known, SIGNS[fact.relation], space.written(fact.polynomial))


def _centre(space: Space, data: Record, fact: Fact) -> str:
    best, other = witnesses_of(space, data)
    [k], witnesses = best.terms, space.leaf.witnesses
    gamble = space.terms.formula(space.proof.terms[k].gamble)
    centre = _expected(space, best, k, "gamble")
    model = f"credal {witnesses.given('variances')} {witnesses.given('convex')}"
    attained = f"{space.chosen(best).inside} {witnesses.has_variance(space.chosen(best), k)}"
    rule = f"{space.expects(best, gamble, centre)}.centred (k := {space.terms.variable(k).place})"
    parts = [
        f"({rule} {model} {attained} rfl {space.chosen(other).inside})",
        space.equation(other, _expected(space, other, k, "gamble", "gamble")),
        multiple(
            space.equation(other, _expected(space, other, k, "gamble")),
            space.written(-centre - centre),
        ),
    ]
    return space.chosen(other).settled(added(parts), "nonneg", space.written(fact.polynomial))


def _condition(space: Space, data: Record, fact: Fact) -> str:
    [witness] = witnesses_of(space, data)
    return space.read(witness, str(space.chosen(witness).positive), "pos", fact.polynomial)


def _lowering(space: Space, floor: Record) -> list[str]:
    """The term less the level of its floor is not negative: by a fact, or as they are the same."""
    if "fact" not in floor:
        return []
    k, place = space.proof.term_number(floor["term"]), position(floor["fact"])
    return [weighted(space.leaf.names[place], 1 / scalar(space.fact(place)[k,]))]


def _excess(space: Space, floor: Record) -> str:
    """A gamble is nowhere below the level of its floor, within its condition."""
    terms, k = space.terms, space.proof.term_number(floor["term"])
    if space.proof.terms[k].kind == "min":
        return added([f"{terms.definition(k)}.floor", *_lowering(space, floor)])
    [([chance], x)] = space.fact(floor["fact"]).items()
    null = weighted(space.leaf.names[position(floor["fact"])], -1 / scalar(x))
    null = restated(null, "nonneg", -terms.number(int(chance)))
    return f"({terms.definition(k)}.vacuously {terms.definition(int(chance))} {null})"


def weight(space: Space, data: Record) -> tuple[str, Formula]:
    """The cell's indicator times the excess over each floor: its sign, and its formula."""
    indicator = space.event(place_of(space, data)[1]).indicator
    floors = records(data.get("floors", []))
    levels = (space.floor(floor) for floor in floors)
    excesses = (space.terms.formula(term.gamble) - space.written(level) for term, level in levels)
    formula = formulas.product([indicator, *excesses])
    fact = multiplied([evidently("nonneg", indicator), *(_excess(space, x) for x in floors)])
    return restated(fact, "nonneg", formula) if floors else fact, formula


def _pointwise(space: Space, data: Record, fact: Fact) -> str:
    [witness] = witnesses_of(space, data)
    gains = f"({weight(space, data)[0]}.expected {space.chosen(witness).mass})"
    return space.read(witness, gains, "nonneg", fact.polynomial)


def _vanishing(space: Space, data: Record, fact: Fact) -> str:
    witness, cell = place_of(space, data)
    indicator = evidently("nonneg", space.event(cell).indicator)
    first, second = (multiplied([indicator, _excess(space, x)]) for x in records(data["floors"]))
    names = checked.read_names(sequence(data["products"])[0])
    zero = multiple(f"({first}.opposed {second})", space.gambles(names))
    gains = f"({zero}.expectedZero {space.chosen(witness).mass})"
    return space.read(witness, gains, "zero", fact.polynomial)


def _mean(space: Space, data: Record, fact: Fact) -> str:
    witness, cell = place_of(space, data)
    names = checked.read_names(sequence(data["products"])[0])
    mass, moment = (space.moment_of(witness, cell, x) for x in ((), names))
    difference = space.event(cell).indicator - mass.variable.formula
    plain = f"({mass.equation}.derive {space.chosen(witness).null} zero {difference})"
    place = space.mean_of(witness, cell, names).place
    known = f"({plain}.mean {moment.equation} {place} rfl)"
    if witness.is_outcome:  # the checker has the moment as the mass times the gambles' values
        excess = space.moment(witness, cell, names) - space.unknown("moment", witness, cell, names)
        known = added([known, space.read(witness, space.chosen(witness).start, "zero", excess)])
    return restated(known, "zero", space.written(fact.polynomial))


def _pair(space: Space, data: Record, fact: Fact) -> str:
    """Take the expectation over the second outcome, and then over the first."""
    first, second = witnesses_of(space, data)
    a, b = map(position, sequence(data["cells"]))
    [floor] = records(data["floors"])
    k, (term, level) = space.proof.term_number(floor["term"]), space.floor(floor)
    f, g = space.terms.formula(term.gamble), space.terms.formula(term.other)

    def moments(witness: checked.Witness, cell: int) -> list[Polynomial]:
        x, y = space.formula(term.gamble, cell), space.formula(term.other, cell)
        return [space.expectation(witness, cell, *parts) for parts in ([], [x, y], [y], [x])]

    here, there = space.event(a).indicator, space.event(b).indicator
    inner, outer = moments(second, b), space.chosen(second)
    pairs = [(f * g - space.terms.number(k), formulas.ONE), (formulas.ONE, f * g), (-f, g), (-g, f)]
    row = f"(Row.begin Γ {outer.name} {there})"
    for (left, right), moment in reversed(list(zip(pairs, inner))):
        row = f"({row}.entry {left} {space.expects(second, there * right, moment)})"
    inside = evidently("nonneg", there)
    mass = space.read(second, f"({inside}.expected {outer.mass})", "nonneg", inner[0])
    lowered = (multiplied([x, mass]) for x in _lowering(space, floor))
    paired = added([f"({row}.paired {outer.mass} {inside} rfl)", *lowered])
    chosen = space.chosen(first)
    parts = [f"({multiplied([evidently('nonneg', here), paired])}.expected {chosen.mass})"]
    factors = [level * inner[0] - inner[1], -inner[0], inner[3], inner[2]]
    for moment, factor in zip(moments(first, a), factors):
        parts.append(multiple(space.equation(first, moment), space.written(factor)))
    return chosen.settled(added(parts), "nonneg", space.written(fact.polynomial))


def _least_pair(space: Space, data: Record, fact: Fact) -> str:
    """At one outcome, the expectation of a product is the product of the expectations."""
    pair = witnesses_of(space, data)
    [k] = pair[1].terms
    term, values, parts = space.proof.terms[k], [], []
    masses = [_expected(space, witness, k) for witness in pair]
    for i, witness in enumerate(pair):
        f, g = _expected(space, witness, k, "gamble"), _expected(space, witness, k, "other")
        values.append(space.expects(witness, space.terms.formula(term.gamble), f))
        values.append(space.expects(witness, space.terms.formula(term.other), g))
        start, other = space.chosen(witness).start, pair[1 - i]
        excess = _expected(space, witness, k, "gamble", "other") - f * g
        parts.append(
            multiple(space.read(witness, start, "zero", excess), space.written(masses[1 - i]))
        )
        total = space.read(other, space.chosen(other).start, "zero", masses[1 - i] - ONE)
        parts.append(multiple(total, space.written(f * g)))
    names = f"(Q := {space.chosen(pair[0]).name}) (R := {space.chosen(pair[1]).name}) (o := o)"
    place = space.terms.variable(k).place
    gambles = f"(x := {space.terms.formula(term.gamble)}) (y := {space.terms.formula(term.other)})"
    attained = f"(Gains.leastPair (Γ := Γ) {names} {gambles} (k := {place}) rfl rfl rfl"
    known = added([f"{attained} {' '.join(values)})", *parts])
    return restated(known, "zero", space.written(fact.polynomial))


RULES: dict[str, Rule] = {
    "fact": _fact,
    "one": _one,
    "least": _extreme,
    "greatest": _extreme,
    "total": _identity,
    "certain": _identity,
    "gain": _gain,
    "centre": _centre,
    "condition": _condition,
    "pointwise": _pointwise,
    "vanishing": _vanishing,
    "mean": _mean,
    "pair": _pair,
    "least pair": _least_pair,
}
