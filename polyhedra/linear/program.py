"""Linear programs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from polyhedra.linear.outcomes import Basis, Infeasible, Optimal, Outcome, SparseVector, Unbounded
from polyhedra.linear.system import Matrix, Row, dense
from polyhedra.numbers import over_one_denominator


class LinearProgram:
    """The set of x >= 0 with rows[i]·x >= bounds[i], over which objectives are minimised."""

    def __init__(
        self,
        rows: Matrix,
        bounds: Sequence[int | Fraction],
        columns: int | None = None,
        *,
        equalities: Collection[int] = (),
        free: Collection[int] = (),
        upper: Mapping[int, int | Fraction] | None = None,
    ) -> None:
        if columns is None:
            columns = rows.shape[1] if hasattr(rows, "shape") else len(rows[0]) if rows else 0
        self.columns = n = columns
        self._rows = [dense(row, n) for row in rows]
        upper = upper or {}
        numbers, self._scale = over_one_denominator([*bounds, *upper.values()])
        self._bounds = numbers[: len(bounds)]
        self._upper = dict(zip(upper, numbers[len(bounds) :])) | {n + i: 0 for i in equalities}
        self._free = set(free)

    def minimum(self, objective: Row) -> Outcome:
        return self.minimise(objective)

    def minimise_each(self, objectives: Iterable[Row]) -> Iterator[Outcome]:
        return map(self.minimise, objectives)

    def minimise(self, objective: Row) -> Outcome:
        n, m, upper, free = self.columns, len(self._rows), self._upper, self._free
        table = [[*row, -b] for row, b in zip(self._rows, self._bounds)]
        table.append([*dense(objective, n), 0])
        basic, other, d = list(range(n, n + m)), list(range(n)), 1
        flipped: set[int] = set()

        def flip_column(k: int) -> None:
            for row in table:
                row[-1] += row[k] * upper.get(other[k], 0)
                row[k] = -row[k]
            flipped.symmetric_difference_update([other[k]])

        def flip_row(r: int) -> None:
            table[r] = [-x for x in table[r]]
            table[r][-1] += d * upper[basic[r]]
            flipped.symmetric_difference_update([basic[r]])

        def pivot(r: int, k: int) -> None:
            nonlocal d
            top = table[r]
            s = 1 if top[k] > 0 else -1
            p = s * top[k]
            for i, row in enumerate(table):
                if i != r:
                    f = s * row[k]
                    table[i] = [(p * x - f * y) // d for x, y in zip(row, top)]
                    table[i][k] = f
            table[r] = [-s * x for x in top]
            table[r][k] = s * d
            basic[r], other[k], d = other[k], basic[r], p

        def sign(v: int) -> int:
            return -1 if v in flipped else 1

        def multipliers(row: list[int], s: int) -> dict[int, int]:
            return {v - n: s * sign(v) * x for v, x in zip(other, row) if v >= n}

        def point() -> SparseVector:
            x = dict.fromkeys(other, 0) | {v: row[-1] for v, row in zip(basic, table)}
            x |= {v: d * upper.get(v, 0) - x[v] for v in flipped}
            return SparseVector.reduced(((j, x[j]) for j in range(n)), d * self._scale, n)

        for k in range(n):
            if k in free and k in upper:
                flip_column(k)
        both = free & set(upper)
        loose, capped = free - both, set(upper) - both
        if any(upper[v] < 0 for v in capped):
            return Infeasible(SparseVector({}, 1, m))

        def entering(row: list[int], s: int) -> int | None:
            ks = [
                k
                for k, v in enumerate(other)
                if (s * row[k] > 0 and not (v in capped and upper[v] == 0))
                or (row[k] and v in loose)
            ]
            return min(ks, key=other.__getitem__, default=None)

        while bad := [
            r
            for r, v in enumerate(basic)
            if (table[r][-1] < 0 and v not in loose)
            or (v in capped and table[r][-1] > d * upper[v])
        ]:
            r = min(bad, key=basic.__getitem__)
            if table[r][-1] > 0:
                flip_row(r)
            e = entering(table[r], 1)
            if e is None:
                y = multipliers(table[r], -1)
                if basic[r] >= n:
                    y[basic[r] - n] = d * sign(basic[r])
                return Infeasible(SparseVector.reduced(y.items(), d, m))
            pivot(r, e)
        while (e := entering(table[-1], -1)) is not None:
            if table[-1][e] > 0:
                flip_column(e)
            steps = [(Fraction(upper[other[e]]), -1, -1)] if other[e] in capped else []
            for r, v in enumerate(basic):
                if table[r][e] < 0 and v not in loose:
                    steps.append((Fraction(table[r][-1], -table[r][e]), v, r))
                elif table[r][e] > 0 and v in capped:
                    steps.append((Fraction(d * upper[v] - table[r][-1], table[r][e]), v, r))
            if not steps:
                ray = [(v, sign(v) * row[e]) for v, row in zip(basic, table)]
                ray.append((other[e], sign(other[e]) * d))
                return Unbounded(point(), SparseVector.reduced([t for t in ray if t[0] < n], d, n))
            r = min(steps)[2]
            if r < 0:
                flip_column(e)
                continue
            if table[r][e] > 0:
                flip_row(r)
            pivot(r, e)
        basis = Basis(
            tuple(sorted(v for v in basic if v < n)),
            tuple(sorted(v - n for v in other if v >= n)),
            tuple(sorted(v for v in other if v < n and v in flipped and v in upper)),
        )
        duals = SparseVector.reduced(multipliers(table[-1], 1).items(), d, m)
        return Optimal(Fraction(table[-1][-1], d * self._scale), point(), duals, basis)
