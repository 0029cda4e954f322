"""Random programs, and a check of witnesses in fractions that shares nothing with the solver."""

import random
from fractions import Fraction

from benchmarks.peers import Program
from polyhedra.linear import Infeasible, LinearProgram, Optimal


def built(program, rows=None):
    return LinearProgram(
        program.rows if rows is None else rows,
        program.bounds,
        program.columns,
        equalities=program.equalities,
        free=program.free,
        upper=program.upper,
    )


def random_program(seed, most_rows=7, most_columns=7):
    """A program with every kind of row and variable, often degenerate, and an objective."""
    rng = random.Random(seed)
    m, n, size = rng.randint(0, most_rows), rng.randint(0, most_columns), rng.choice([1, 2, 9])
    *rows, objective = ([rng.randint(-size, size) for _ in range(n)] for _ in range(m + 1))
    for row in rows:
        if n and rng.random() < 0.25:
            row[:] = [x * (j == rng.randrange(n)) for j, x in enumerate(row)]
    program = Program(
        rows,
        [Fraction(rng.randint(-size, size // 2), rng.randint(1, 3)) for _ in rows],
        n,
        equalities={i for i in range(m) if rng.random() < 0.2},
        free={j for j in range(n) if rng.random() < 0.2},
        upper={j: Fraction(rng.randint(0, 5), 2) for j in range(n) if rng.random() < 0.3},
    )
    return program, objective


def solved(program, objective):
    return verified(program, objective, built(program).minimise(objective))


def verified(program, objective, outcome):
    """The outcome, once its witnesses have proved it."""
    for vector in outcome:
        if hasattr(vector, "entries"):
            assert vector.denominator > 0 and all(vector.entries.values())
            assert {type(x) for x in (vector.denominator, *vector.entries.values())} == {int}
    if isinstance(outcome, Infeasible):
        assert implied_bound(program, [0] * program.columns, outcome.multipliers) > 0
        return outcome
    assert_feasible(program, outcome.point, 1)
    if isinstance(outcome, Optimal):
        assert dot(objective, outcome.point) == outcome.value
        assert implied_bound(program, objective, outcome.multipliers) == outcome.value
        columns, tight, at_upper = outcome.basis
        assert len(columns) == len(tight)
        assert all(dot(program.rows[i], outcome.point) == program.bounds[i] for i in tight)
        assert set(outcome.point.entries) <= {*columns, *at_upper}
    else:
        assert_feasible(program, outcome.ray, 0)
        assert dot(objective, outcome.ray) < 0
    return outcome


def pairs(row):
    return row.items() if isinstance(row, dict) else enumerate(map(int, row))


def dot(row, vector):
    return Fraction(sum(x * vector.entries.get(j, 0) for j, x in pairs(row)), vector.denominator)


def assert_feasible(program, x, weight):
    """With weight 0, that x is a direction of the feasible set."""
    assert len(x) == program.columns
    for i, (row, bound) in enumerate(zip(program.rows, program.bounds)):
        slack = dot(row, x) - weight * bound
        assert slack == 0 if i in program.equalities else slack >= 0
    assert all(entry > 0 or j in program.free for j, entry in x.entries.items())
    assert all(x[j] <= weight * limit for j, limit in program.upper.items())


def implied_bound(program, objective, y):
    """The lower bound on the objective that weak duality gives."""
    assert len(y) == len(program.bounds)
    reduced = [int(cost) * y.denominator for cost in objective]
    for i, weight in y.entries.items():
        assert weight > 0 or i in program.equalities
        for j, x in pairs(program.rows[i]):
            reduced[j] -= weight * x
    assert all(reduced[j] <= 0 for j in program.free)
    total = sum(weight * program.bounds[i] for i, weight in y.entries.items())
    total += sum(cost * program.upper[j] for j, cost in enumerate(reduced) if cost < 0)
    return Fraction(total) / y.denominator
