"""Worked solutions, derived from certificates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Displayable, Heading, Paragraph, most_shown, showing
from exact.core.errors import InputError, LossError
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.documents.reports import Report
from exact.models.dilation import DilationCertificate
from exact.textbook.solutions.page import MOST_ROWS, Page
from exact.textbook.solutions.prose import paragraphs
from exact.textbook.solutions.teacher import BY_KIND, Teacher


@dataclass(frozen=True, repr=False)
class Solution(Displayable):
    """A worked solution, which prints, renders in Jupyter and has `to_latex` and `to_markdown`."""

    results: Sequence[object]
    is_introduced: bool = False
    """Whether the reader has been told the order of the outcomes, and what the credal set is."""
    _written: dict[int | None, list[Block]] = field(default_factory=dict, compare=False)

    @property
    def blocks(self) -> Sequence[Block]:
        """Its paragraphs, formulas and tables, unabridged."""
        with showing(None):
            return self.describe()

    def describe(self) -> Sequence[Block]:
        if most_shown() not in self._written:
            teacher = Teacher(Page(_names(self.results), self.is_introduced))
            blocks = [block for result in self.results for block in _explained(teacher, result)]
            self._written[most_shown()] = blocks or [Paragraph("Nothing here needs a solution.")]
        return self._written[most_shown()]

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self.results, self.is_introduced)


def explain(*results: object) -> Solution:
    """A solution that a student can follow by hand, for certificates, verdicts, errors of loss,
    decisions, trajectories or the report on a model file.

    >>> from exact import LowerPrevision, P, Space
    >>> a, b = Space(["a", "b"]).singletons()
    >>> explain(LowerPrevision(a.space, [P(a) >= "3/5", P(b) >= "1/2"]).avoids_sure_loss())
    We accept each of these transactions, at any price better than the one shown.
    Transaction        Stake    Gain         a      b
    -----------------  -------  -----------  -----  -----
    buy I_{a} for 3/5  1        I_{a} - 3/5  2/5    -3/5
    buy I_{b} for 1/2  1        I_{b} - 1/2  -1/2   1/2
    Total                                    -1/10  -1/10
    The total loses 1/10 whatever happens, so the assessments incur sure loss.
    """
    return Solution([_subject(result) for result in results])


def answering(*results: object) -> Sequence[Block]:
    """The solution to follow a question that lists the outcomes, on a sheet that defines the
    credal set."""
    return Solution([_subject(result) for result in results], is_introduced=True).blocks


def _subject(result: object) -> object:
    """The certificate of a result, or the result itself if it explains itself best."""
    if isinstance(result, Certificate | Report) or _is_trajectory(result):
        return result
    if hasattr(result, "claim") and hasattr(result, "evidence"):  # a polyhedron's certificate
        return Certificate(result.claim, result.evidence)
    if isinstance(result, LossError):
        return result.certificate or Verdict(False, str(result))
    if isinstance(result, Displayable) and hasattr(result, "certificate"):
        certificate = result.certificate
        is_whole = isinstance(certificate, DilationCertificate) or (
            isinstance(certificate, Certificate) and certificate.claim["kind"] in BY_KIND
        )
        return certificate if is_whole else result
    raise InputError(
        "expected something to explain, such as model.certify_lower(gamble),"
        " model.is_coherent() or a trajectory"
    )


def _is_trajectory(result: object) -> bool:
    return (
        isinstance(result, Displayable)
        and hasattr(result, "observations")
        and hasattr(result, "limit")
    )


def _explained(teacher: Teacher, result: object, is_headed: bool = False) -> Iterator[Block]:
    if isinstance(result, Certificate):
        yield from teacher.solution(result, "" if is_headed else None)
        if "conclusion" in result.origin:
            yield Paragraph(result.origin["conclusion"])
    elif isinstance(result, Report):
        for finding in result.findings:
            for part in finding.explained or finding.certificates:
                yield from _explained(teacher, part, is_headed=True)
    elif _is_trajectory(result):
        from exact.textbook.solutions.discoveries import discovery

        if is_headed:
            yield Heading("The discovery")
        yield from paragraphs(discovery(teacher.page, result))  # type: ignore[arg-type]
    elif hasattr(result, "family") and hasattr(result, "query"):
        from exact.textbook.solutions.species import species

        yield from species(teacher.page, result.family, result.query)
    elif isinstance(result, Displayable):
        if isinstance(result, Verdict) and result.certificate:  # its parts, and then what follows
            yield from teacher.solution(result.certificate)
        yield from result.describe()


def _names(part: object) -> Iterable[str]:
    """The user's names in a result, which a solution must not use for anything else."""
    match part:
        case Gamble():
            yield part.name
        case Space() if part.size <= MOST_ROWS:
            yield from map(part.label, part)
        case Certificate():
            yield from _names([part.claim, part.origin])
        case Verdict():
            yield from _names(part.certificate)
        case Report():
            yield from _names(part.certificates)
        case Mapping():
            for key in "outcomes", "gamble", "given", "assessments", "options", "claims":
                yield from _names(part.get(key))
        case list() | tuple():
            for item in part:
                yield from _names(item)
