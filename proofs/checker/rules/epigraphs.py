"""Proofs of a formula whose bounds are unconditional and affine in the parameters.

The lower prevision is then convex in the parameters, and the region that avoids loss is convex.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import (
    Number,
    Vector,
    combination,
    constant,
    direction,
    mass_function,
    number,
    times,
    total,
)
from ..cones import units
from ..double_description import inserted
from ..formulas import Extremum, Junction, Quotient, Sign
from ..limits import Rejected, require, spend
from ..models.parametric import ParametricModel, Row
from ..polynomial import ONE, Polynomial
from ..reading import Record, records, sequence
from .partitions import Asked

Affine = list[Number]
"""A constant, and then the slope in each parameter."""
Ray = tuple[int, ...]


class Shifted(NamedTuple):
    """A gamble on the states, plus an affine function of the parameters."""

    gamble: Vector
    shift: Affine


def require_epigraph(asked: Asked, evidence: Record) -> None:
    """The formula is the greatest of affine terms, on a region with affine sides.

    Premises: nothing is conditional, and a parameter moves a gamble equally in all states. For each
    term, stakes never pay more than the gamble less the term. For each side, stakes never pay more
    than the side. At each vertex of the formula's epigraph, a member attains the formula.
    Conclusion: the formula is right at every point of the box.
    Why: the stakes lose for sure where a side is negative, and force each term elsewhere. Any point
    of the formula's graph is a mixture of vertices, or lies above one, and the same mixture of
    their members is a member there.
    """
    model = asked.model
    conditions = [asked.term.given, *(x.condition for x in model.assessments)]
    is_certain = asked.term.weights.entries(model.states) == [ONE]
    require(is_certain and all(x == model.states for x in conditions), "a bound is conditional")
    gains = [_shifted(x.gain, model) for x in model.assessments]
    objective = _shifted(asked.term.weighted.times(Polynomial.constant(asked.sign)), model)
    terms, sides = _terms_and_sides(asked)
    nothing = constant(len(model.states), 0)
    for term, stakes in zip(terms, sequence(evidence["terms"], len(terms))):
        excess = Shifted(objective.gamble, [x - y for x, y in zip(objective.shift, term)])
        _require_dominance(model, gains, stakes, excess)
    for side, stakes in zip(sides, sequence(evidence["region"], len(sides))):
        _require_dominance(model, gains, stakes, Shifted(nothing, side))
    attained = {_attained(model, gains, objective, x) for x in records(evidence["members"])}
    require(_vertices(model, terms, sides) <= attained, "no member attains a vertex of the formula")


def _terms_and_sides(asked: Asked) -> tuple[list[Affine], list[Affine]]:
    """Of the formula for the lower prevision of the signed gamble."""
    require(len(asked.formula) == 1, "this evidence is for a formula with one branch")
    (value, condition), model = asked.formula[0], asked.model
    is_extremum = isinstance(value, Extremum) and value.word == ("max" if asked.sign > 0 else "min")
    terms, sides = [], []
    for part in value.parts if isinstance(value, Extremum) and is_extremum else [value]:
        if not isinstance(part, Quotient) or part.bottom != ONE:
            raise Rejected("this evidence is for affine terms")
        terms.append([asked.sign * x for x in _affine(part.top, model)])
    is_all = isinstance(condition, Junction) and condition.word == "all"
    for atom in condition.parts if isinstance(condition, Junction) and is_all else [condition]:
        if not isinstance(atom, Sign) or atom.relation not in (">=", "=="):
            raise Rejected("this evidence is for a closed convex region")
        side = _affine(atom.polynomial, model)
        sides += [side] if atom.relation == ">=" else [side, [-x for x in side]]
    return terms, sides


def _require_dominance(
    model: ParametricModel, gains: Sequence[Shifted], data: object, ceiling: Shifted
) -> None:
    """Stakes that never pay more than a ceiling, in any state and anywhere in the box."""
    stakes = list(map(number, sequence(data, len(gains))))
    staked = [(x, gain) for x, gain in zip(stakes, gains) if x]
    is_allowed = (x >= 0 or item.is_equality for x, item in zip(stakes, model.assessments))
    require(all(is_allowed), "a stake is negative")
    slack = combination(
        len(model.states), [(1, ceiling.gamble), *((-x, y.gamble) for x, y in staked)]
    )
    shift = [
        own - _dot([x for x, _ in staked], [gain.shift[k] for _, gain in staked])
        for k, own in enumerate(ceiling.shift)
    ]
    require(
        min(slack.levels()) + slack.scale * _least(shift, model) >= 0, "the stakes pay too much"
    )


def _attained(
    model: ParametricModel, gains: Sequence[Shifted], objective: Shifted, data: Record
) -> Ray:
    """A member at some parameters, as the point (1, parameters, its expectation)."""
    point = [1, *map(number, sequence(data["at"], len(model.ranges)))]
    masses = mass_function(data["mass"], len(model.states))
    for gain, assessment in zip(gains, model.assessments):
        mean = masses.dot(gain.gamble) + _dot(gain.shift, point)
        require(mean == 0 if assessment.is_equality else mean >= 0, "a mass breaks an assessment")
    return direction([*point, masses.dot(objective.gamble) + _dot(objective.shift, point)])


def _vertices(model: ParametricModel, terms: Sequence[Affine], sides: Sequence[Affine]) -> set[Ray]:
    """Of the points (1, parameters, z) in the box and the region, with z at least each term.

    The double description method starts from an orthant, whose floor is below every such point.
    """
    size = len(model.ranges) + 2
    axes = units(range(size), size)
    corner: Affine = [1, *(low for low, _ in model.ranges), _least(terms[0], model) - 1]
    rays, tight = [direction(corner), *axes[1:]], [(1 << size) - 1 - (1 << k) for k in range(size)]
    faces = [[high, *(-x for x in axes[1 + k][1:])] for k, (_, high) in enumerate(model.ranges)]
    cuts = [*([*side, 0] for side in sides), *([*(-x for x in term), 1] for term in terms), *faces]
    for place, cut in enumerate(cuts, start=size):
        rays, tight = inserted(direction(cut), 1 << place, rays, tight, size)
    return {tuple(ray) for ray in rays if ray[0] > 0}


def _shifted(row: Row, model: ParametricModel) -> Shifted:
    fixed, shifts = [], []
    for scalar, vector in row.summands:
        if any(scalar.coefficients):
            require(set(vector.jumps) <= {0}, "a parameter moves the states by different amounts")
            shifts.append(scalar * Polynomial.constant(vector.values[0]))
        else:
            fixed.append((scalar.coefficients.get((), 0), vector))
    return Shifted(combination(len(model.states), fixed), _affine(Polynomial.sum(shifts), model))


def _affine(polynomial: Polynomial, model: ParametricModel) -> Affine:
    coefficients = polynomial.coefficients
    require(all(len(monomial) <= 1 for monomial in coefficients), "a polynomial is not affine")
    return [coefficients.get(x, 0) for x in [(), *((k,) for k in range(len(model.ranges)))]]


def _least(function: Affine, model: ParametricModel) -> Number:
    """The least value on the box."""
    ends = [low if slope > 0 else high for slope, (low, high) in zip(function[1:], model.ranges)]
    return _dot(function, [1, *ends])


def _dot(first: Sequence[Number], second: Sequence[Number]) -> Number:
    spend(len(first))
    return total(times(x, y) for x, y in zip(first, second) if x and y)
