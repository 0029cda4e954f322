"""An order of the rows in which the checker can repeat the double description method."""

import numpy as np

from polyhedra.certificates.limits import bulk
from polyhedra.cones import Cone, Vector, primitive, simplex_around
from polyhedra.enumeration import MEMORY
from polyhedra.enumeration.adjacency import sharing, sizes
from polyhedra.enumeration.degenerate import Order, Rays
from polyhedra.enumeration.incidences import Incidences
from polyhedra.enumeration.matrices import matrix, product
from polyhedra.enumeration.race import finish
from polyhedra.linear.matrices import Array, largest

_PAIRS = 1 << 22  # that are looked at together


def replay(cone: Cone, order: Order, most: int) -> tuple[list[Vector], list[Vector]] | None:
    """The rows in order and the starting rays; None if the checker would need more steps."""
    cone = cone._replace(rows=sorted(cone.rows))
    start = simplex_around(cone)
    plain = Incidences(cone, start, MEMORY)
    rays, inserted = Rays(plain), [cone.rows[k] for k in start.basis]
    waiting = matrix(plain.waiting[::-1]).reshape(-1, cone.width)
    for row, left in order(waiting, rays):
        most -= _steps(rays, row, len(start.rays), len(cone.rows), most)
        if most < 0:
            return None
        finish(rays.insert(row, 0, left), MEMORY)
        inserted.append(tuple(row.tolist()))
        most -= 4 * rays.columns.size * bulk(2 * largest(rays.columns).bit_length()) ** 2
    return None if most < 0 else (inserted, [primitive(ray) for ray in start.rays])


def _steps(rays: Rays, row: Array, dimension: int, rows: int, most: int) -> int:
    """What the checker counts for finding the edges that a row crosses, or some sum past `most`."""
    values = product(row, rays.columns)
    below, above = rays.tight[:, values < 0], rays.tight[:, values > 0]
    steps = len(values) * (8 + rows // 4) + below.shape[1] * above.shape[1] * bulk(rows)
    block = _PAIRS // len(values) + 1
    for start in range(0, below.shape[1], block):
        if steps > most:
            break
        part = below[:, start : start + block]
        i, j = sharing(part, above, dimension - 2)
        shared = int(sizes(part[:, i] & above[:, j]).sum(dtype=np.int64))
        steps += 2 * (len(i) + shared) * (1 + (len(values) >> 11))
    return int(steps)
