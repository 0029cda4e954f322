"""Problems on drawing credal sets, with three outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from exact.capacities import LinearVacuous
from exact.core import notation
from exact.core.assessments import SIDES, Assessment
from exact.core.display import Block, Inline, Paragraph, Table, joined, listed
from exact.core.gambles import MassFunction
from exact.core.symbols import math, words
from exact.previsions.credal_sets import CredalSet
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook import wording
from exact.textbook.figures import plot
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    certificates_of,
    certified,
    numbers_of,
)
from exact.textbook.sheets.stories import THREE_OUTCOMES
from exact.textbook.solutions import explain

DRAW = "Draw the credal set in the probability triangle"
ORDINALS = "first", "second", "third", "fourth"


def vertices(draft: Draft) -> Problem | None:
    """The vertices of a credal set, to which every assessment gives a side."""
    assessments = _assessments(draft, 2 + draft.level.step)
    credal = _polygon(draft, assessments)
    if credal is None or len(_sides(credal, assessments)) < len(assessments):
        return None
    rows = [[notation.listed(x), _equalities(x, assessments)] for x in credal.vertices()]
    text = "Each assessment cuts the triangle along a line. A vertex is a point where two of these"
    text += " lines or sides meet, and which satisfies all the assessments."
    return Problem(
        [*draft.assesses(assessments), Paragraph(f"{DRAW}, and find its vertices.")],
        Answer(joined(map(notation.listed, credal.vertices()))),
        [Paragraph(text), Table(["Vertex", "Lies on"], rows)],
        [credal.certify_vertices()],
        numbers_of(assessments),
        partial(plot, credal),
    )


def redundant_assessment(draft: Draft) -> Problem | None:
    """Assessments of which one follows from two others."""
    assessments = _assessments(draft, 3 if draft.level.step < 2 else 4)
    credal = _polygon(draft, assessments)
    if credal is None:
        return None
    sides = _sides(credal, assessments)
    if len(sides) != len(assessments) - 1:
        return None
    (spare,) = (assessment for assessment in assessments if assessment not in sides)
    (bound,), others = spare.bounds(), CredalSet(draft.space, sides)
    implied = certified(others, SIDES[bound.sign], bound.gamble)
    if bound.price in (0, implied.value):
        return None
    ordinal = ORDINALS[assessments.index(spare)]
    conclusion = words("That is tighter than @, so leaving it out changes nothing.", bound.price)
    solution = [
        Paragraph(f"The line of the {ordinal} assessment misses the set. Keep only the others."),
        *explain(implied).blocks,
        Paragraph(conclusion),
    ]
    ask = Paragraph(f"{DRAW}. Which assessment can be left out without changing it?")
    return Problem(
        [*draft.assesses(assessments), ask],
        Answer(wording.bound(bound)),
        solution,
        [implied],
        numbers_of(assessments),
        partial(plot, credal),
    )


def member_of_hull(draft: Draft) -> Problem | None:
    """A mass function just inside, or just outside, the hull of three others."""
    points = [draft.masses() for _ in range(3)]
    hull = CredalSet.from_vertices(draft.space, points)
    parts = draft.dice.between(3, 4 + draft.level.step)
    first = Fraction(1 if draft.verdict else -1, parts)
    second = Fraction(draft.dice.between(1, parts - 2), parts)
    weights = draft.dice.shuffled([first, second, 1 - first - second])
    mixture = [sum(w * x for w, x in zip(weights, column)) for column in zip(*points)]
    if min(mixture) <= 0 or 12 * _area(points) < 1 or not draft.is_simple(*map(Fraction, mixture)):
        return None
    asked = draft.space.mass_function(mixture)
    verdict = hull.contains(asked)
    names = [math(f"p_{k}") for k in (1, 2, 3)]
    stated = [math("@ = @", name, notation.listed(x)) for name, x in zip(names, points)]
    question: list[Block] = [
        Paragraph(
            words(
                "@A credal set consists of the mixtures of @.",
                draft.opening(),
                listed(stated),
            )
        ),
        Paragraph(words("@. Does it contain $q = @$?", DRAW, notation.listed(asked))),
    ]
    combination = notation.combination(zip(weights, names))
    negative, place = ("No", "in") if verdict else ("One", "outside")
    solution: list[Block] = [
        Paragraph(
            words(
                "The three points are not on one line, so $q$ is a combination of them in only one"
                " way:"
            )
        ),
        wording.display(math("q = @.", combination)),
        Paragraph(words("@ weight is negative, so $q$ lies @ the set.", negative, place)),
    ]
    drawn = {"the credal set": hull, "q": CredalSet.from_vertices(draft.space, [asked])}
    return Problem(
        question,
        Answer.yes_or_no(verdict),
        solution,
        certificates_of(verdict),
        numbers_of((), *points, asked),
        partial(plot, drawn),
    )


def contamination(draft: Draft) -> Problem | None:
    """The vertices of a linear-vacuous model."""
    masses, share = draft.masses(), draft.dice.chance(draft.dice.one_of([2, 3, 4, 5]))
    credal = LinearVacuous(draft.space, masses, share).credal_set()
    if not all(draft.is_simple(*vertex) for vertex in credal.vertices()):
        return None
    text = words(
        r"@@ starts from $p = @$, but allows every mixture $(1 - \varepsilon)p + \varepsilon"
        r" q$ with $\varepsilon = @$ and any mass function $q$. @, and find its vertices.",
        draft.opening(),
        draft.person,
        notation.listed(masses),
        share,
        DRAW,
    )
    kept = notation.listed(masses.as_gamble() * (1 - share))
    reason = words(
        "The set is the whole triangle, shrunk towards $p$. At a vertex, $q$ puts all its"
        r" mass on one outcome. So add @ to each entry of $(1 - \varepsilon)p = @$ in turn.",
        share,
        kept,
    )
    return Problem(
        [Paragraph(text)],
        Answer(joined(map(notation.listed, credal.vertices()))),
        [Paragraph(reason)],
        [credal.certify_vertices()],
        numbers_of((), masses, [share]),
        partial(plot, credal),
    )


def _assessments(draft: Draft, count: int) -> list[Assessment]:
    """Bounds on single outcomes, and above the easiest level at times a comparison."""
    singletons = draft.dice.shuffled(draft.space.singletons())
    assessments = draft.bounds(singletons[:count])
    if count > 3 or (draft.level.step > 0 and draft.dice.one_of([True, False])):
        assessments = [*assessments[: count - 1], draft.dice.comparison(draft.space)]
    return assessments


def _polygon(draft: Draft, assessments: Sequence[Assessment]) -> CredalSet | None:
    """The credal set, if it is large enough to draw and has simple vertices."""
    if not LowerPrevision(draft.space, assessments).avoids_sure_loss():
        return None
    credal = CredalSet(draft.space, assessments)
    corners = credal.vertices()
    if len(corners) < 3 or 20 * _area(corners[:3]) < 1:
        return None
    return credal if all(draft.is_simple(*corner) for corner in corners) else None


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
    lines = [wording.equality(x) for x in assessments if _is_tight(x, vertex)]
    null = [outcome for outcome in vertex.space.singletons() if vertex(outcome) == 0]
    return listed([*lines, *(math("@ = 0", notation.prevision(x)) for x in null)])


FORMS = [
    Form(make, THREE_OUTCOMES)
    for make in (vertices, redundant_assessment, member_of_hull, contamination)
]
