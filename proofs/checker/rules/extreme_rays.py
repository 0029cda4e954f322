"""That a list has every extreme ray of a cone of constraints, and nothing else.

Read the other way round, the same rule shows that a list has every facet of a cone of generators.
A set of rows is held as the bits of an integer.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..cones import (
    Cone,
    Row,
    Span,
    are_orthogonal,
    flat_rows,
    integer_rows,
    positions,
    products,
)
from ..double_description import Holders, bits, inserted
from ..limits import require, spend
from ..reading import Record, item_of, sequence


class Incidences(NamedTuple):
    """What the rules below know of a cone and a list of vectors in it.

    The *space* is where the `equations` hold, taken modulo the listed lines; it has the given
    `dimension`. The cone is the part of the space where no `proper` row is negative. Each listed
    ray is in the cone, has these `tight` rows among the proper ones, and is positive at some other.
    """

    rows: Sequence[Row]
    equations: Sequence[Row]
    dimension: int
    proper: int
    tight: Sequence[int]


def require_extreme_rays(cone: Cone, listed: Cone, evidence: Record) -> None:
    """The listed generators give the cone of these constraints, and none can be left out.

    Premises: those of `incidences`; those of `require_cycle` or of `require_replay`, unless the
    space has at most one dimension; and those of `require_no_surplus`.
    Conclusion: the listed lines are a basis of the largest linear space in the cone. Modulo those,
    the listed rays are the extreme rays of the cone, each once.
    Why: either rule shows that the cone has no line in the space, so that its extreme rays generate
    it, and that those are listed. In one dimension a listed ray is in the cone and its negative is
    not, so it is the whole cone. In no dimension there is nothing to list.
    """
    known = incidences(cone, listed, evidence)
    if known.dimension < 2:
        require(len(known.tight) == known.dimension, "the list is not complete")
    elif "order" in evidence:
        require_replay(known, cone.width, evidence)
    else:
        require_cycle(known, evidence)
    require_no_surplus(known)


def incidences(cone: Cone, listed: Cone, evidence: Record) -> Incidences:
    """Premises: the `flat` rows act as equations. The listed lines are independent, and every
    constraint is zero at them. The listed rays obey every constraint, and some row is positive at
    each.
    Conclusion: all that `Incidences` says.
    Why: the lines lie where the equations hold, so the dimensions subtract.
    """
    flat = flat_rows(cone, evidence["flat"])
    equations = [*cone.linear, *(cone.rows[k] for k in sorted(flat))]
    require(Span(listed.linear).dimension == len(listed.linear), "the linear rows are dependent")
    is_inside = are_orthogonal([*cone.rows, *cone.linear], listed.linear)
    require(is_inside and are_orthogonal(equations, listed.rows), "a listed row does not hold")
    proper, tight = 0, [0] * len(listed.rows)
    for k, values in enumerate(products(cone.rows, listed.rows)):
        require(min(values, default=0) >= 0, "a listed row does not hold")
        if k not in flat:
            bit = 1 << k
            spend(values.count(0) * (1 + (k >> 9)))
            proper, tight = proper | bit, [t if x else t | bit for t, x in zip(tight, values)]
    require(proper not in tight, "a listed row is redundant")
    dimension = cone.width - Span(equations).dimension - len(listed.linear)
    return Incidences(cone.rows, equations, dimension, proper, tight)


def require_cycle(known: Incidences, evidence: Record) -> None:
    """No extreme ray is missing, in a space of d >= 2 dimensions.

    Premises: the `flag` names d listed rays. A proper row's *colour* is the first of them at which
    it is positive; every such row has a colour, and all d colours occur. A *cell* is a set of d - 1
    proper rows that are tight at one listed ray: those in `cells`, and the tight rows of each ray
    that has only d - 1. Every set of d - 2 rows lies in an even number of cells, and an odd number
    of cells have all the colours 2, …, d.
    Conclusion: the cone has no line, and each of its extreme rays is listed.
    Why: take a row's values at the rays of the flag as its coordinates y1, …, yd. One row of each
    colour makes a triangular matrix, so the flag is a basis of the space and the cone has no line.
    Scale each row so that its coordinates sum to 1. The hull Q of the rows is then a polytope of
    dimension d - 1, with one facet for each extreme ray: where that ray is zero. A cell is a
    simplex, perhaps a flat one, and it lies in the boundary of Q because its ray is zero on it.

    1. A line in general position meets an even number of cells. For join every cell to one further
       point. The line meets an even number of the facets of each simplex that this makes. By the
       premise on sets of d - 2 rows, the facets through the further point cancel in pairs, which
       leaves the cells.
    2. Let p have y1 = 0 and 0 < y2 ≪ y3 ≪ … ≪ yd. A cell with the colours 2, …, d is triangular,
       and solving it gives p positive weights. In a cell that lacks the colour k >= 2, the rows of
       earlier colours have weights no larger than about y(k-1), and those of later colours are zero
       in that coordinate; so they cannot make up yk. Hence p is inside the facet y1 = 0, and an odd
       number of cells hold it.
    3. Let q be inside any other facet. The line through p and q meets the boundary of Q at those
       two points alone, and they can be moved to put it in general position. By 1 and 2, a cell
       holds q. The listed ray of that cell is zero at q, so it is the extreme ray of that facet.
    """
    size, tight = known.dimension - 1, known.tight
    colours, rest = [], known.proper
    for ray in sequence(evidence["flag"], known.dimension):
        at_ray = item_of(tight, ray)
        colours.append(rest & ~at_ray)
        rest &= at_ray
    require(all(colours) and not rest, "the flag does not colour the rows")
    cells = [rows for rows in tight if rows.bit_count() == size]
    for data in sequence(evidence["cells"]):
        ray, rows = sequence(data, 2)
        spend(size * (1 + (len(known.rows) >> 9)))
        cell = sum(1 << k for k in positions(sequence(rows, size), len(known.rows)))
        require(not cell & ~item_of(tight, ray), "a cell is not tight at its ray")
        cells.append(cell)
    spend(4 * len(cells) * size * (1 + (len(known.rows) >> 9)))
    unpaired: set[int] = set()
    for cell in cells:
        unpaired ^= {cell ^ row for row in bits(cell)}
    colourful = sum(all(cell & colour for colour in colours[1:]) for cell in cells)
    require(not unpaired and colourful % 2 == 1, "the list is not shown to be complete")


def require_replay(known: Incidences, width: int, evidence: Record) -> None:
    """No extreme ray is missing, by the double description method, in a space of d dimensions.

    Premises: `order` lists proper rows. The d vectors of `start` obey the equations, and the k-th
    is positive at the k-th row and zero at the others of the first d. The remaining rows are
    `inserted`. Each ray that results has the same tight rows, of those in the order, as a listed.
    Conclusion: the cone has no line, and each of its extreme rays is listed.
    Why: `start` is a basis of the space, and has the extreme rays of the cone of the first d rows.
    So the result has those of the cone of all the rows in the order, which contains ours. Its tight
    rows fix an extreme ray, so each is listed and lies in our cone. Hence the two cones are equal.
    """
    order, dimension = positions(evidence["order"], len(known.rows)), known.dimension
    used = sum(1 << k for k in order)
    require(len(order) >= dimension and not used & ~known.proper, "the order has the wrong rows")
    rays, first = integer_rows(evidence["start"], width, dimension), order[:dimension]
    require(are_orthogonal(known.equations, rays), "the start breaks an equation")
    for k, values in enumerate(products([known.rows[k] for k in first], rays)):
        require(values[k] > 0 and values.count(0) == dimension - 1, "the start is not a simplex")
    all_first = sum(1 << k for k in first)
    tight = [all_first ^ (1 << k) for k in first]
    for k in order[dimension:]:
        rays, tight = inserted(known.rows[k], 1 << k, rays, tight, dimension)
    require(set(tight) <= {rows & used for rows in known.tight}, "the list is not complete")


def require_no_surplus(known: Incidences) -> None:
    """A complete list has nothing else.

    Premises: every extreme ray is listed. No two listed rays have the same tight rows. Each has at
    least d - 1, and they are not all tight at another listed ray that has d or more.
    Conclusion: each listed ray is extreme, and is listed once.
    Why: any other is inside a larger face. An extreme ray of that face has all of its tight rows,
    and at least one more.
    """
    tight, dimension = known.tight, known.dimension
    require(len(set(tight)) == len(tight), "a listed row is redundant")
    holders = Holders([rows for rows in tight if rows.bit_count() >= dimension])
    for rows in tight:
        itself = 1 if rows.bit_count() >= dimension else 0
        is_extreme = rows.bit_count() >= dimension - 1 and holders.count(rows) == itself
        require(is_extreme, "a listed row is redundant")
