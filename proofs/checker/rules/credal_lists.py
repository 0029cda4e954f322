"""The vertices or the facets of a credal set, or of its image under a map.

Up to a positive factor, the members are the vectors of a cone: that of the listed mass functions,
or that of the non-negative vectors at which no gain is negative.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import Vector, constant, mass_function, number
from ..cones import Cone, Row, Span, units
from ..kinds import checks
from ..limits import require
from ..models.assessments import Bound, Model, Term, condition, model_of
from ..models.hulls import Hull
from ..reading import Record, listing, names, place_in, record, records, sequence, show
from ..words import number_in_words, vector_in_words, vectors_in_words
from .lists import Given, require_constraints, require_generators
from .outlines import LinearImage, cone_of_gains, read_outline, require_inside, require_reached


class Subject(NamedTuple):
    """A credal set, with the words for it."""

    given: Given
    words: str


def read_subject(claim: Record, evidence: Record) -> Subject:
    """The credal set of the model; or, if the claim has an `image`, that of `read_image`."""
    require("model" in claim, "the model stands under the key model")
    model = model_of(claim, "assessments", "vertices")
    size, words = len(model.outcomes), f"the credal set {model.words},"
    if "image" in claim:
        return read_image(model, claim, record(evidence["image"]))
    if isinstance(model, Hull):
        points = Cone([vertex.numerators for vertex in model.vertices], [], size)
        return Subject(Given(points, is_generated=True), words)
    gains = [pair.gain for pair in model.accepted.pairs]
    return Subject(Given(cone_of_gains(gains, size), is_generated=False), words)


def read_image(model: Model, claim: Record, evidence: Record) -> Subject:
    """The members that allow the event `given`, conditioned on it, and then moved by the `map`.

    Premises: the image is inside an outline, and reaches each vertex of it.
    Conclusion: the image is the set that the outline's gains give.
    Why: the image is convex, and the outline is the hull of its vertices.
    """
    stated, size = record(claim["image"]), len(model.outcomes)
    outcomes = names(stated["outcomes"], "outcomes")
    places = [place_in(outcomes, x) for x in sequence(stated["map"], size)]
    given = condition(claim["given"], size) if "given" in claim else constant(size, 1)

    def lift(gamble: Vector) -> Vector:
        composed = Vector.of_numerators([gamble.numerators[k] for k in places], gamble.scale)
        return model.lift(composed.times(given))

    image = LinearImage(model.accepted, lift, len(outcomes))
    outline = read_outline(evidence, len(outcomes))
    require_inside(image, outline, evidence["inside"])
    require_reached(image, outline, evidence["reached"])
    observed = f" given {vector_in_words(given)} by Bayes' rule," if "given" in claim else ""
    targets = listing(places, lambda k: show(outcomes[k]))
    words = f"the credal set {model.words},{observed} with its outcomes sent to ({targets})"
    cone = cone_of_gains(outline.gains, len(outcomes))
    return Subject(Given(cone, is_generated=False), f"{words} among {show(outcomes)},")


@checks("vertices")
def check_vertices(claim: Record, evidence: Record) -> str:
    """Apply `require_generators`. A cone of non-negative vectors has no lines, and its extreme
    rays pass through the vertices of the credal set."""
    given, words = read_subject(claim, evidence)
    size = given.cone.width
    vertices = [mass_function(data, size) for data in sequence(claim["vertices"])]
    require(bool(vertices), "there are no vertices")
    require_generators(given, Cone([p.numerators for p in vertices], [], size), evidence)
    return f"{words} has exactly the {len(vertices)} vertices {vectors_in_words(vertices)}"


class Facet(NamedTuple):
    """An assessment that is one bound, or that is precise."""

    bound: Bound
    is_precise: bool

    def gain(self) -> Row:
        """Its expectation is not negative, or is zero, just if the assessment holds."""
        return self.bound.question().gain(self.bound.price).numerators

    def in_words(self) -> str:
        """As an assessment."""
        if not self.is_precise:
            return self.bound.in_words()
        return f"E{self.bound.term.in_words()} = {number_in_words(self.bound.value)}"


def read_facet(data: Record, size: int) -> Facet:
    """A `gamble` with a `lower` or an `upper` bound, or with one value as both."""
    values = {side: number(data[side]) for side in ("lower", "upper") if side in data}
    require(len(set(values.values())) == 1, "a facet has one bound, or one precise value")
    side, value = next(iter(values.items()))
    bound = Bound(Term(Vector.read(data["gamble"], size), None), side, value)
    return Facet(bound, is_precise=len(values) == 2)


def equations(facets: Sequence[Facet], size: int) -> list[Row]:
    """Independent equations that say what the precise assessments say of a mass function.

    Premises: the equations are the precise gains, except that a gain of one sign stands for the
    outcomes at which it is not zero. No other outcome's mass is zero by these equations.
    Conclusion: if they are also independent, no precise assessment can be left out.
    Why: take a member that meets every other bound strictly, and has every other mass positive.
    Without one assessment, it could be moved a little so as to break an equation of that one.
    """
    rows: list[Row] = []
    null: list[int] = []
    for gain in (facet.gain() for facet in facets if facet.is_precise):
        require(any(gain), "a listed row is redundant")
        if min(gain) >= 0 or max(gain) <= 0:
            null += [place for place, x in enumerate(gain) if x]
        else:
            rows.append(gain)
    rows += units(null, size)
    span = Span(rows)
    impossible = {place for place, row in enumerate(units(range(size), size)) if row in span}
    require(impossible == set(null), "an impossible outcome is not listed as such")
    require(len(impossible) < size, "no outcome is possible")
    return rows


@checks("facets")
def check_facets(claim: Record, evidence: Record) -> str:
    """Apply `require_constraints` to the listed gains and their `equations`. The bounds that go
    without saying are that no mass is negative."""
    given, words = read_subject(claim, evidence)
    size = given.cone.width
    facets = [read_facet(data, size) for data in records(claim["facets"])]
    gains = [facet.gain() for facet in facets if not facet.is_precise]
    listed = Cone(gains, equations(facets, size), size)
    require_constraints(given, listed, units(range(size), size), evidence)
    assessments = f"{len(facets)} assessments [{listing(facets, Facet.in_words, '; ')}]"
    return f"{words} is given by the {assessments}, of which none is redundant"
