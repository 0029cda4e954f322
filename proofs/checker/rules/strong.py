"""Rules for the strong extension: a split into cases, and the fold of a part into a cone.

A member is a mixture of products that take one vertex from each row. A sum that is linear in
the member is therefore at least some number for all members if it is for all such choices.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from math import prod
from operator import mul

from ..arithmetic import primitive
from ..limits import bulk, foresee, require, spend
from ..models.networks import Factor, Vertex
from ..reading import Record, item_of, place_in, sequence, show, whole
from ..tables import Scope, Variables
from .recursion import Case, Recursion

Factors = dict[Hashable, Factor]
"""By the name of their variable, or by the number of the fold that made them."""

PRECISION = 20


def require_every_case(factors: Factors, tree: object, holds: Callable[[Case], bool]) -> None:
    """Every choice of vertices lies in a case that holds.

    Premise: the tree lists each case before its parts, as 0 if it holds, or else as the factor
    and the row that splits it, into one part for each vertex.
    Conclusion: what holds of each such case holds of all choices.
    Why: a choice follows its own vertices down to a case marked 0.
    """
    pending: list[Case] = [{}]
    for entry in sequence(tree):
        require(bool(pending), "the tree has too many cases")
        case = pending.pop()
        if entry == 0:
            require(holds(case), "a case does not reach the bound")
            continue
        label, number = sequence(entry, 2)
        rows = _factor(factors, label).rows
        row, fixed = place_in(rows, number), case.get(label, {})
        require(row not in fixed, "a row is split twice")
        spend(len(rows[row]) * (10 + len(case) + len(fixed)))
        pending += [{**case, label: {**fixed, row: k}} for k in reversed(range(len(rows[row])))]
    require(not pending, "a case is missing")


def read_member(factors: Factors, data: object) -> Case:
    """A vertex for every row of every factor, in their order."""
    member = {}
    for (label, factor), choices in zip(factors.items(), sequence(data, len(factors))):
        pairs = zip(factor.rows, sequence(choices, len(factor.rows)))
        member[label] = {k: place_in(row, x) for k, (row, x) in enumerate(pairs)}
    return member


def fold(variables: Variables, factors: Factors, goal: Scope, evidence: Record) -> Factor:
    """Take some factors out, and return one row of rays that may stand for them.

    Premises: no other factor, nor the goal, mentions a variable of the order, and the factors
    leave one more. With the `listed` factors fixed in every way, each corner of the resulting box
    on that variable is a combination of the rays with no negative weight.
    Conclusion: if the whole sum is never negative with a ray in place of the factors, it is never
    negative with them.
    Why: summed over the order, the factors give a vector within one box, which is a mixture of its
    corners; and the whole sum is linear in that vector. Scaling a ray keeps the sum's sign.
    """
    part = {}
    for label in sequence(evidence["factors"]):
        part[label] = _factor(factors, label)
        del factors[label]
    order = variables.scope(evidence["order"])
    if order:
        spend(len(factors))
        shared = [*goal, *(x for factor in factors.values() for x in factor.scope())]
        require(set(order).isdisjoint(shared), "a folded variable is needed elsewhere")
    hooks = {x for factor in part.values() for x in factor.scope()} - set(order)
    require(len(hooks) == 1, "a folded part does not hang from one variable")
    (hook,) = hooks
    size = variables.sizes[hook]
    rays = [list(map(whole, sequence(ray, size))) for ray in sequence(evidence["rays"])]
    require(bool(rays) and all(min(ray) >= 0 and any(ray) for ray in rays), "a ray is not positive")
    recursion = Recursion(variables, part, None, order)
    corners = _corners(recursion, hook, _listed_cases(part, evidence["listed"]))
    _require_covered(corners, rays, evidence)
    longest = max(map(sum, rays)) << PRECISION
    spend(len(rays) * size, bulk(longest), bulk(longest))
    return Factor((), hook, [[[x * (longest // sum(ray)) for x in ray] for ray in rays]], 1)


def _listed_cases(part: Factors, labels: object) -> Iterator[Case]:
    rows = {label: _factor(part, label).rows for label in sequence(labels)}
    foresee(prod(len(row) for own in rows.values() for row in own))
    each = (product(*(range(len(row)) for row in own)) for own in rows.values())
    for choices in product(*each):
        yield {label: dict(enumerate(own)) for label, own in zip(rows, choices)}


def _corners(recursion: Recursion, hook: str, cases: Iterator[Case]) -> list[tuple[int, ...]]:
    """The distinct directions of the corners of all the boxes, as they first appear."""
    directions: dict[tuple[int, ...], None] = {}
    for case in cases:
        _, low, high = recursion.product(recursion.tables_left(case), (hook,))
        sides = [sorted({a, b}) for a, b in zip(low, high or low)]
        length = bulk(max(high or low))
        spend(prod(map(len, sides)) * len(sides), length, length)
        directions |= dict.fromkeys(map(primitive, filter(any, product(*sides))))
    return list(directions)


def _require_covered(corners: list[tuple[int, ...]], rays: list[Vertex], evidence: Record) -> None:
    simplices = [
        _coordinates([item_of(rays, k) for k in sequence(simplex)], len(rays[0]))
        for simplex in sequence(evidence["simplices"])
    ]
    length = len(rays[0]) * bulk(max(map(max, rays)))
    for corner, place in zip(corners, sequence(evidence["places"], len(corners))):
        weights, rest = item_of(simplices, place)
        spend(len(corner) ** 2 * length * bulk(max(corner)))
        is_inside = all(sum(map(mul, row, corner)) >= 0 for row in weights)
        is_spanned = not any(sum(map(mul, row, corner)) for row in rest)
        require(is_inside and is_spanned, "a vector lies outside the cone")


def _coordinates(rays: Sequence[Vertex], size: int) -> tuple[list[Vertex], list[Vertex]]:
    """Rows that give a vector's weights on independent rays, and rows that vanish on their span.

    Row operations turn [rays | identity] into [positive diagonal over zeros | the two answers].
    """
    require(len(rays) <= size, "the rays of a simplex are dependent")
    spend(size**2)
    rows = [[ray[i] for ray in rays] + [int(i == j) for j in range(size)] for i in range(size)]
    for k in range(len(rays)):
        place = next((i for i in range(k, size) if rows[i][k]), size)
        require(place < size, "the rays of a simplex are dependent")
        pivot = rows.pop(place)
        pivot = pivot if pivot[k] > 0 else [-x for x in pivot]
        length = bulk(max(abs(x) for row in [pivot, *rows] for x in row))
        spend(4 * size**2, length, length)
        rows = [[pivot[k] * x - row[k] * y for x, y in zip(row, pivot)] for row in rows]
        rows = [list(primitive(row)) for row in rows]
        rows.insert(k, pivot)
    answers = [row[len(rays) :] for row in rows]
    return answers[: len(rays)], answers[len(rays) :]


def _factor(factors: Factors, label: object) -> Factor:
    require(isinstance(label, (str, int)) and label in factors, f"unknown factor {show(label)}")
    return factors[label]
