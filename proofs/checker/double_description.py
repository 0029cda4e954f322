"""One step of the double description method. A set of rows is held as the bits of an integer."""

from collections.abc import Iterator, Sequence

from .cones import Row, added, products
from .limits import spend


def inserted(
    row: Row, bit: int, rays: Sequence[Row], tight: Sequence[int], dimension: int
) -> tuple[list[Row], list[int]]:
    """The extreme rays of a cone without lines, and their tight rows, under one more constraint.

    They are the rays that obey it, and the points where it crosses an edge. Two rays span an edge
    just if no third has all the tight rows that they share; they then share at least d - 2 (Fukuda
    and Prodon, "Double description method revisited").
    """
    values = next(products([row], rays))
    above = [k for k, value in enumerate(values) if value > 0]
    new_rays = [ray for ray, value in zip(rays, values) if value >= 0]
    new_tight = [rows if value else rows | bit for rows, value in zip(tight, values) if value >= 0]
    holders, length = Holders(tight), 1 + (max(tight, default=0).bit_length() >> 9)
    for cut in (k for k, value in enumerate(values) if value < 0):
        spend(len(above) * length)
        own = tight[cut]
        for kept in [k for k in above if (own & tight[k]).bit_count() >= dimension - 2]:
            if holders.count(own & tight[kept]) == 2:
                new_rays.append(added(values[kept], rays[cut], -values[cut], rays[kept]))
                new_tight.append(own & tight[kept] | bit)
    return new_rays, new_tight


class Holders:
    """Some sets of rows, arranged for counting those that contain a given one."""

    def __init__(self, sets: Sequence[int]) -> None:
        self._all, self._length = (1 << len(sets)) - 1, 1 + (len(sets) >> 11)
        width = max(sets, default=0).bit_length()
        spend(len(sets) * (8 + width // 4))
        digits = [f"{rows:0{width}b}" for rows in sets]
        self._with_row = [int("".join(column), 2) for column in zip(*digits)][::-1]

    def count(self, rows: int) -> int:
        """How many of the sets have all these rows."""
        spend(2 * (1 + rows.bit_count()) * self._length)
        if rows.bit_length() > len(self._with_row):
            return 0
        holders = self._all
        for row in bits(rows):
            holders &= self._with_row[row.bit_length() - 1]
        return holders.bit_count()


def bits(rows: int) -> Iterator[int]:
    """The sets of one row each."""
    while rows:
        yield rows & -rows
        rows &= rows - 1
