"""Every statement in a printed proof is true in random models, with the mass functions it names."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from exact import InputError
from proofs import prove
from proofs.claims import nodes
from proofs.claims.evaluation import Evaluator
from proofs.claims.printing.explanation import sections
from proofs.claims.printing.passages import CHECKED
from proofs.claims.printing.sums import Premises
from proofs.claims.search import Batch, _random_world
from proofs.claims.worlds import allocation
from tests.proofs.claims.brute_force import Claims
from tests.proofs.claims.test_random_claims import FRAGMENTS


class Unavailable(Exception):
    """The test has no way to build a mass function that a proof speaks of."""


class WithWitnesses(Evaluator):
    """Also evaluates Q(f), for named mass functions, and primes as a second draw."""

    def __init__(self, plain, masses):
        super().__init__(dict(plain.values), plain.size, plain.model)
        self.masses = masses

    def _value(self, node):
        if not isinstance(node, nodes.Call):
            return super()._value(node)
        name = node.name.rstrip("'")
        if name in ("separator", "R", "P0", "epsilon", "centre", "mean"):
            raise Unavailable
        if node.name.endswith("''") or (name != node.name and "'" in "".join(self.values)):
            raise Unavailable
        if name != node.name:
            return tuple(self._second_draw(node, self.masses[name], k) for k in range(self.size))
        if not name.startswith("Q"):
            return super()._value(node)
        weights = self.masses[name]
        if node.given:
            weights = [x * b for x, b in zip(weights, self.row(node.given))]
        return mean(weights, self.row(node.arguments[0]))

    def _second_draw(self, node, weights, first):
        inner = WithWitnesses(self, self.masses)
        fixed = {name: [row[first]] * self.size for name, row in self.values.items()}
        inner.values = fixed | {f"{name}'": row for name, row in self.values.items()}
        outer_terms = {x: self._value(x) for x in terms_inside(node)}
        original = inner._value
        inner._value = lambda x: outer_terms[x] if x in outer_terms else original(x)
        return mean(weights, inner.row(node.arguments[0]))


def terms_inside(node):
    return [x for x in node.arguments[0].walk() if isinstance(x, nodes.Call)]


def mean(weights, gamble):
    return Fraction(sum(x * y for x, y in zip(weights, gamble))) / sum(weights)


def vertices(world):
    if not world.mobius:
        return list(world.points)
    orders = product(range(world.size), repeat=world.size)
    return list({tuple(allocation(world.mobius, order)) for order in orders})


def chosen(choice, world, plain, is_signed):
    """A mass function that is as the proof describes it, straight from the definitions."""
    if choice.kind == "P":
        return world.points[0]
    points = vertices(world)
    units = [[int(j == k) for j in range(world.size)] for k in range(world.size)]
    if choice.kind in ("mass", "second outcome"):
        raise Unavailable
    if world.systems and choice.kind == "conditioned":
        raise Unavailable
    if any(not isinstance(x, nodes.Call) or x.name == "upper_var" for x in choice.terms):
        raise Unavailable
    if choice.kind == "outcome":
        points = units
    if choice.kind == "conditioned":
        given = plain.row(choice.terms[0].given)
        points = [[x * b for x, b in zip(point, given)] for point in points]
        if not all(map(any, points)):
            points = [unit for unit, b in zip(units, given) if b]

    def attains(point, term):
        gamble, value = plain.row(term.arguments[0]), plain.number(term)
        if is_signed and term.name in ("lower", "upper"):
            gamble = [x * s for x, s in zip(gamble, plain.model.signs)]
        if term.name == "lower_var":
            return mean(point, [x * x for x in gamble]) - mean(point, gamble) ** 2 == value
        given = plain.row(term.given) if term.given else [1] * world.size
        if term.name.startswith("regular") and not mean(point, given):
            return False
        return not mean(point, [b * (x - value) for x, b in zip(gamble, given)])

    return next(point for point in points if all(attains(point, x) for x in choice.terms))


def is_true(assertion, world, models):
    """Whether it holds, or None if it says nothing in this world."""
    plain = world.evaluator(models)
    masses = dict.fromkeys("PE", world.points[0])
    try:
        for name, choice in assertion.choices.items():
            masses[name] = chosen(choice, world, plain, models.is_signed)
        evaluator = WithWitnesses(plain, masses)
        if not all(map(evaluator.number, assertion.suppositions)):
            return None
        statement = assertion.statement
        if assertion.under is None:
            return bool(evaluator.number(statement))
        holds = evaluator.row(nodes.LevelSet(statement.left, statement.right, statement.relation))
        return mean(masses[assertion.under], holds) == 1
    except (Unavailable, ZeroDivisionError):
        return None


def worlds_of(claim, wanted, tries):
    """Random worlds in which the claim is defined and its hypotheses hold."""
    random, premises = Random(1), claim.premises
    for _ in range(tries):
        size = random.choice([1, 2, 3, 3, 4, 4])
        points = 1 if claim.models.is_precise else random.randint(1, 3)
        world = _random_world(random, claim, Batch(size, points, random.choice([1, 2, 5]), True))
        evaluator = world.evaluator(claim.models)
        try:
            if all(map(evaluator.number, premises)) and evaluator.number(claim.statement):
                yield world
                wanted -= 1
        except ZeroDivisionError:
            continue
        if not wanted:
            return


def arguments_of(result):
    return [x for section in sections(result._theorem, result._effort) for x in section.arguments]


def verdicts(result, wanted=12, tries=400):
    """For each printed statement, what random worlds say of it."""
    claim = result._claim
    assertions = [x for argument in arguments_of(result) for x in argument.assertions]
    worlds = list(worlds_of(claim, wanted, tries))
    return [(x, {is_true(x, world, claim.models) for world in worlds}) for x in assertions]


CLAIMS = [
    ("lower(f + g) >= lower(f) + lower(g)", "coherent"),
    ("min(f) <= lower(f) and lower(f) <= upper(f)", "coherent"),
    ("lower(A) >= 2/3 and lower(B) >= 1/2 implies lower(A and B) >= 1/10", "coherent"),
    ("lower(A) == 1 implies lower(A*f) == lower(f)", "coherent"),
    ("lower(f + g | B) >= lower(f | B) + lower(g | B)", "coherent"),
    ("f >= 0 and A*(f - 2) >= 0 implies upper(A) <= upper(f)/2", "coherent"),
    ("for real a: f >= 0 and a > 0 implies upper(f >= a) <= upper(f)/a", "coherent"),
    ("abs(lower(f) - lower(g)) <= upper(abs(f - g))", "coherent"),
    ("lower(f) >= 0 implies lower(f^2) >= lower(f)^2", "coherent"),
    ("upper(f*g)^2 <= upper(f^2)*upper(g^2)", "coherent"),
    ("lower(A | B)*lower(B) <= lower(A and B)", "coherent"),
    ("lower(A | B) <= lower(A) or lower(A | not B) <= lower(A)", "coherent"),
    ("upper(f) <= 0 and upper(f^2) <= 1 and A*(f - 2) >= 0 implies upper(A) <= 1/5", "coherent"),
    ("regular_lower(f | B) >= lower(f | B)", "coherent"),
    ("P(A | B) == P(B | A)*P(A)/P(B)", "precise"),
    ("P(A | B) > P(A) iff P(B | A) > P(B)", "precise"),
    ("P(B and C | A) >= P(B | A) + P(C | A) - 1", "precise"),
    ("var(f) <= (max(f) - E(f))*(E(f) - min(f))", "precise"),
    ("for real a: a > 0 implies P(abs(f - E(f)) >= a) <= var(f)/a^2", "precise"),
    ("exchangeable(A, B, C) implies upper(A and not B) <= 1/3", "coherent"),
    ("f^2 + g^2 >= 2*f*g", "coherent"),
    ("A <= B and B <= C implies A <= C", "coherent"),
    ("A == (not B) and min(B) <= 0 implies min(B) - max(A) + 1 <= upper(A)", "coherent"),
    ("P(not A) <= 0 implies upper(A) >= 1", "2-monotone"),
    ("abs(cov(A, B)) <= 1/4", "precise"),
    ("lower(A or B) + lower(A and B) >= lower(A) + lower(B)", "belief"),
    ("upper(A or B) + upper(A and B) <= upper(A) + upper(B)", "2-monotone"),
    ("lower(A and B) == min(lower(A), lower(B))", "possibility"),
    ("lower(f) >= min(regular_lower(f | B), regular_lower(f | not B))", "coherent"),
    ("independent(A, B) iff P(A | B) == P(A | not B)", "precise"),
    ("lower(f | A) >= 1 and lower(f | not A) >= 2 implies lower(f) >= 1", "coherent"),
    ("A - A == 0", "coherent"),
    ("f >= 0 and min(f) <= 0 implies min(f)*lower(g) == 0", "coherent"),
    ("A <= B and max(A - B) >= 0 implies max(A - B)*lower(f) == 0", "coherent"),
    ("A <= B and B <= Actual implies lower(A) <= lower(B)", "extended"),
]


@pytest.mark.parametrize(("claim", "models"), CLAIMS)
def test_printed_statements_are_true(claim, models):
    result = prove(claim, models=models)
    found = verdicts(result)
    assert CHECKED not in result.to_markdown()
    assert found and not [x.statement for x, seen in found if False in seen]
    assert any(True in seen for _, seen in found)
    if "lower(A | not B)" in claim:  # the identity of a proof by contradiction is tested too
        assert [seen for x, seen in found if not x.suppositions] == [{True}]


def test_a_false_step_would_be_noticed():
    result = prove("lower(f + g) >= lower(f) + lower(g)")
    last, _ = verdicts(result)[-1]
    turned = last._replace(statement=nodes.Comparison(*last.statement.children, "<="))
    worlds = worlds_of(result._claim, 30, 30)
    assert False in {is_true(turned, world, result._claim.models) for world in worlds}


@pytest.mark.parametrize(
    "claim", ["lower(f + g) >= lower(f) + lower(g)", "upper(f*g)^2 <= upper(f^2)*upper(g^2)"]
)
def test_a_wrong_sum_is_never_printed(claim, monkeypatch):
    node = Premises.node
    monkeypatch.setattr(Premises, "node", lambda self, x: node(self, x * 2 if x.degree else x))
    _, proof = repr(prove(claim)).split("Proof.")
    assert CHECKED in proof and "Q(" not in proof


def test_the_argument_that_conditioning_keeps_2_monotonicity():
    """Its displayed formulas are prose to the program, so they are tried here."""
    claim, checked = prove("lower(S or T | G) >= lower(S | G)", models="2-monotone")._claim, 0
    G, S, T = (nodes.Name(name, "event") for name in "GST")
    U, V = nodes.Or((S, T)), nodes.And((S, T))
    for world in worlds_of(claim, 300, 300):
        evaluator = world.evaluator(claim.models)
        x, z, mu = {}, {}, {}
        for event in S, T, U, V:
            x[event] = evaluator.number(nodes.call("lower", nodes.And((event, G))))
            z[event] = evaluator.number(nodes.call("lower", nodes.Or((event, nodes.Not(G)))))
            mu[event] = evaluator.number(nodes.call("lower", event, G))
        if evaluator.number(nodes.call("lower", G)):
            rest = {event: 1 - z[event] + x[event] for event in x}
            a, b = x[T] - x[V], z[T] - z[V]
            assert all(mu[event] == x[event] / rest[event] for event in x) and a <= b
            assert rest[U] * (mu[U] - mu[S]) >= a + mu[S] * (b - a)
            assert a + mu[V] * (b - a) == rest[T] * (mu[T] - mu[V]) and rest[U] <= rest[T]
            checked += 1
    assert checked > 30


@pytest.mark.parametrize("fragment", ["events", "gambles", "mixed"])
def test_random_claims_print_true_statements(fragment):
    random, checked = Random(fragment), 0
    while checked < 10:
        claim, hypotheses, _ = Claims(random, **FRAGMENTS[fragment][0]).claim()
        try:
            result = prove(claim, hypotheses, random.choice(FRAGMENTS[fragment][1]))
        except InputError:
            continue
        if result:
            found = verdicts(result, 6, 60)
            assert not [x.statement for x, seen in found if False in seen], result.claim
            checked += 1
