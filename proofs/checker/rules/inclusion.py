"""Whether one credal set lies inside another. Each is given by assessments or by vertices."""

from ..arithmetic import Vector, combination, constant, non_negative, number
from ..kinds import checks
from ..limits import require
from ..models.assessments import Model, Question, model_of
from ..models.hulls import Hull
from ..reading import Record, record, sequence
from .linear import member, require_dominance
from .outlines import vertices_under


def require_assessments_met(inner: Model, outer: Model, evidence: Record) -> None:
    """A set lies inside one that assessments give.

    Premises: for each outer pair, `each` has stakes that make its gain almost desirable in the
    inner model.
    Conclusion: every inner member is an outer member.
    Why: it gives no outer gain a negative expectation, which is all that membership asks.
    """
    pairs = outer.accepted.pairs
    for pair, stakes in zip(pairs, sequence(evidence["each"], len(pairs))):
        require_dominance(inner.accepted, inner.lift(pair.gain), stakes)


def require_mixtures(inner: Model, outer: Hull, evidence: Record) -> None:
    """A set lies inside a hull.

    Premises: the inner set is the hull of its own vertices, or of those of `vertices_under`. For
    each of them, `each` has non-negative weights with which the outer vertices add up to it.
    Conclusion: every inner member is an outer member.
    Why: every vertex has the total 1, and so have the weights; and a hull is convex.
    """
    if isinstance(inner, Hull):
        vertices = inner.vertices
    else:
        gains = [pair.gain for pair in inner.accepted.pairs]
        vertices = vertices_under(gains, len(inner.outcomes), evidence)
    for vertex, data in zip(vertices, sequence(evidence["each"], len(vertices))):
        weights = non_negative(data, len(outer.vertices))
        mixture = combination(vertex.size, zip(weights.numerators, outer.vertices), weights.scale)
        require(mixture.key() == vertex.key(), "a vertex is not that mixture")


def require_separation(inner: Model, outer: Model, evidence: Record) -> None:
    """A set does not lie inside another.

    Premises: the `stakes` make `gamble` minus `value` almost desirable in the outer model, and the
    inner member `mass` gives it a negative expectation.
    Conclusion: that inner member is no outer member.
    Why: no outer member gives it a negative expectation.
    """
    size = len(inner.outcomes)
    asked = Question(Vector.read(evidence["gamble"], size), constant(size, 1))
    gain = asked.gain(number(evidence["value"]))
    require_dominance(outer.accepted, outer.lift(gain), evidence["stakes"])
    masses = member(inner.accepted, evidence["mass"])
    require(masses.scaled_dot(inner.lift(gain)) < 0, "the gamble does not separate the sets")


@checks("included", "not included")
def check_inclusion(claim: Record, evidence: Record) -> str:
    """Read both sets, and apply the rule for their kinds."""
    inner = model_of(claim, "assessments", "vertices")
    outer = model_of(record(claim["outer"]), "assessments", "vertices")
    require(inner.outcomes == outer.outcomes, "the two sets differ in their outcomes")
    if claim["kind"] == "not included":
        require_separation(inner, outer, evidence)
    elif not isinstance(outer, Hull):
        require_assessments_met(inner, outer, evidence)
    else:
        require_mixtures(inner, outer, evidence)
    return f"the credal set {inner.words}, is {claim['kind']} in the credal set {outer.words}"
