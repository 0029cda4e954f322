"""Problems on drawing credal sets, with three outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations

from exact.capacities import LinearVacuous
from exact.core import notation
from exact.core.assessments import LOWER, Assessment
from exact.core.display import Block, Inline, Table, joined, listed
from exact.core.gambles import MassFunction
from exact.core.symbols import math
from exact.core.terms import P
from exact.previsions.credal_sets import CredalSet
from exact.textbook import wording
from exact.textbook.figures import plot
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    certificates_of,
    explained,
    picture,
    require,
)
from exact.textbook.sheets.stories import THREE_OUTCOMES
from exact.textbook.solutions.prose import equations, say

DRAW = "Draw the credal set in the probability triangle"
ORDINALS = "first", "second", "third", "fourth"


def vertices(draft: Draft) -> Problem:
    """The vertices of a credal set, to which every assessment gives a side."""
    assessments = _assessments(draft, 2 + draft.level.step)
    credal = _polygon(draft, assessments)
    require(_sides(credal, assessments) == assessments)
    rows = [[notation.listed(x), _equalities(x, assessments)] for x in credal.vertices()]
    solution: list[Block] = [
        say(
            "Each assessment cuts the triangle along a line. The vertices are the points where two"
            " lines or sides meet, and which satisfy all the assessments:"
        ),
        Table(["Vertex", "Lies on"], rows),
        picture(partial(plot, credal)),
    ]
    question = [*draft.assesses(assessments), say("@, and find its vertices.", DRAW)]
    answer = Answer(joined(vertex for vertex, _ in rows))
    return Problem(question, answer, solution, [credal.certify_vertices()])


def redundant_assessment(draft: Draft) -> Problem:
    """Assessments of which one follows from the others."""
    assessments = _assessments(draft, 3 if draft.level.step < 2 else 4)
    credal = _polygon(draft, assessments)
    sides = _sides(credal, assessments)
    require(len(sides) == len(assessments) - 1)
    (spare,) = (assessment for assessment in assessments if assessment not in sides)
    (bound,), others = spare.bounds(), CredalSet(draft.space, sides)
    implied = (others.certify_lower if bound.sign == LOWER else others.certify_upper)(bound.gamble)
    require(bound.price not in (0, implied.value))
    ask = say("@. Which assessment can be left out without changing it?", DRAW)
    place = assessments.index(spare)
    ordinal = ORDINALS[place]
    before = [say("The line of the @ assessment misses the set, so keep only the others.", ordinal)]
    after: list[Block] = [
        say("That is tighter than @, so the @ assessment can be left out.", bound.price, ordinal),
        picture(partial(plot, credal)),
    ]
    stated = [phrases.bound(assessment.bounds()[0]) for assessment in assessments]
    question, answer = [*draft.assesses(assessments), ask], Answer.among(stated, [stated[place]])
    return explained(question, answer, implied, before=before, after=after)


def member_of_hull(draft: Draft) -> Problem:
    """A mass function just inside, or just outside, the hull of three others."""
    points = [draft.masses() for _ in range(3)]
    require(_area(points) >= Fraction(1, 12))
    parts = draft.dice.between(3, 4 + draft.level.step)
    first = Fraction(1 if draft.verdict else -1, parts)
    second = Fraction(draft.dice.between(1, parts - 2), parts)
    weights = draft.dice.shuffled([first, second, 1 - first - second])
    mixture = [sum(w * x for w, x in zip(weights, column)) for column in zip(*points)]
    require(min(mixture) > 0)
    hull, asked = CredalSet.from_vertices(draft.space, points), draft.space.mass_function(mixture)
    draft.require_simple(*asked)
    verdict = hull.contains(asked)
    names = [math(f"<mass>_{k}") for k in (1, 2, 3)]
    stated = [math("@ = @", name, notation.listed(x)) for name, x in zip(names, points)]
    question = [
        draft.opening(),
        say("A credal set consists of the mixtures of"),
        equations(stated, "."),
        say("@. Does it contain $q = @$?", DRAW, notation.listed(asked)),
    ]
    drawn = {"the credal set": hull, "q": CredalSet.from_vertices(draft.space, [asked])}
    negative, place = ("No", "in") if verdict else ("One", "outside")
    solution: list[Block] = [
        say(
            "The three points are not on one line, so $q$ is a combination of them in only one way:"
        ),
        equations([math("q = @", notation.combination(zip(weights, names)))], "."),
        say("@ weight is negative, so $q$ lies @ the set.", negative, place),
        picture(partial(plot, drawn)),
    ]
    return Problem(question, Answer.yes_or_no(verdict), solution, certificates_of(verdict))


def contamination(draft: Draft) -> Problem:
    """The vertices of a linear-vacuous model."""
    masses, share = draft.masses(), draft.dice.chance(draft.dice.one_of([2, 3, 4, 5]))
    credal = LinearVacuous(draft.space, masses, share).credal_set()
    draft.require_simple(*(mass for vertex in credal.vertices() for mass in vertex))
    question = [
        draft.opening(),
        say("@ starts from $<mass> = @$,", draft.person, notation.listed(masses)),
        say(r"but allows every mixture $(1 - \varepsilon)<mass> + \varepsilon q$"),
        say(r"with $\varepsilon = @$ and any mass function $q$.", share),
        say("@, and find its vertices.", DRAW),
    ]
    kept = notation.listed(masses.as_gamble() * (1 - share))
    corners = [notation.listed(vertex) for vertex in credal.vertices()]
    solution: list[Block] = [
        say("The set is the whole triangle, shrunk towards $<mass>$."),
        say("At a vertex, $q$ puts all its mass on one outcome."),
        say(r"Adding @ to each entry of $(1 - \varepsilon)<mass> = @$ in turn", share, kept),
        say("gives the vertices @.", listed(corners)),
        picture(partial(plot, CredalSet.from_vertices(draft.space, credal.vertices()))),
    ]
    return Problem(question, Answer(joined(corners)), solution, [credal.certify_vertices()])


def _assessments(draft: Draft, count: int) -> list[Assessment]:
    """Bounds on single outcomes, and above the easiest level at times a comparison.

    A low price is a lower bound and a high one an upper bound, which leaves a set to draw.
    """
    singletons = draft.dice.shuffled(draft.space.singletons())[:count]
    prices = (draft.dice.chance(draft.denominator) for _ in singletons)
    assessments = [P(x) >= a if 2 * a < 1 else P(x) <= a for x, a in zip(singletons, prices)]
    if count > 3 or (draft.level.step > 0 and draft.dice.one_of([True, False])):
        assessments = [*assessments[: count - 1], draft.dice.comparison(draft.space)]
    return assessments


def _polygon(draft: Draft, assessments: Sequence[Assessment]) -> CredalSet:
    """The credal set, which must be large enough to draw and have simple vertices."""
    credal = CredalSet(draft.space, assessments)
    corners = credal.vertices()
    require(any(_area(three) >= Fraction(1, 20) for three in combinations(corners, 3)))
    draft.require_simple(*(mass for corner in corners for mass in corner))
    return credal


def _area(points: Sequence[MassFunction]) -> Fraction:
    """That of a triangle, as a share of the probability triangle."""
    (a, b, _), (c, d, _), (e, f, _) = points
    return abs((c - a) * (f - b) - (d - b) * (e - a))


def _is_tight(assessment: Assessment, masses: MassFunction) -> bool:
    return masses(assessment.gamble) in (assessment.lower, assessment.upper)


def _sides(credal: CredalSet, assessments: Iterable[Assessment]) -> list[Assessment]:
    corners = credal.vertices()
    return [x for x in assessments if sum(_is_tight(x, corner) for corner in corners) == 2]


def _equalities(vertex: MassFunction, assessments: Iterable[Assessment]) -> Inline:
    tight = (x.bounds()[0] for x in assessments if _is_tight(x, vertex))
    lines = [wording.constraint(Assessment(x.gamble, None, x.price, x.price)) for x in tight]
    null = [outcome for outcome in vertex.space.singletons() if vertex(outcome) == 0]
    return listed([*lines, *(math("@ = 0", notation.prevision(x)) for x in null)])


FORMS = [
    Form(make, THREE_OUTCOMES)
    for make in (vertices, redundant_assessment, member_of_hull, contamination)
]
