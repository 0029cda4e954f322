"""The files of a discovery: priors, the actual outcomes, and what is observed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from exact.core.display import Block, Paragraph
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space
from exact.documents.document import Document
from exact.documents.errors import expected, located
from exact.documents.fields import EVENT, GAMBLE, LISTED_MASSES, MASSES, Field, Fields, list_of
from exact.documents.kinds import Kind, Step
from exact.documents.questions import FileModel, Question, QuestionReader
from exact.documents.reports import Finding, Status
from exact.documents.subjects import Subject
from exact.extended import ExtendedCredalSet, ExtendedProbability, PriorList
from exact.extended.files.pooling import POOLING, Pool, pooled_opinions
from exact.extended.files.questions import BETS, Bets, SignedBounds, lower_value, read_signed_term
from exact.extended.trajectories import Trajectory
from exact.language import Scope, only_argument, require_no_condition, tree, written
from exact.models import Interval
from polyhedra.progress import progress


@dataclass(eq=False)
class Discovery(Subject):
    """The model is the state after the last observation, and the queries are about that."""

    start: Callable[[], FileModel]
    observations: Sequence[object]
    bets: Bets
    pooling: Pool | None

    @cached_property
    def trajectory(self) -> Trajectory[FileModel]:
        """The state before the observations, and after each."""
        path: Trajectory[FileModel] = self.start().trajectory(self.observations)
        return path

    def build(self) -> FileModel:
        return self.trajectory.limit

    def description(self) -> Iterable[Block]:
        yield from self.trajectory[0].describe()
        if self.observations:
            yield Paragraph("The verdicts and queries are about its state after the observations.")

    def verdicts(self) -> Iterable[Finding]:
        with located("bets"):
            avoids = Finding.of(self.model.avoids_sure_loss(self.bets), "avoids_sure_loss")
        if isinstance(self.model, ExtendedProbability):
            yield replace(avoids, blocks=())  # the next verdict says more
            yield Finding.of(self.model.is_coherent(self.bets), "coherent", Status.NEGATIVE)
        else:  # an envelope's values are attained by its members
            yield replace(avoids, data={**avoids.data, "coherent": True})

    def readers(self) -> Mapping[str, QuestionReader]:
        return {"critical": _critical, "independent": _independent, "geometric": _geometric}

    def bounds(self, text: str, node: tree.Node) -> Question:
        term = read_signed_term(self.document.scope, node)
        return SignedBounds(text, *term, self.document.context.certifies)

    def results(self) -> Iterable[Finding]:
        yield _states(self.document.space, self.trajectory)
        if isinstance(self.model, ExtendedProbability):
            yield _limit(self.model)
        if self.pooling is not None:
            with located("pooling"):
                pooled = self.pooling(self.trajectory)
            yield pooled_opinions(pooled)

    def history(self) -> Trajectory[FileModel]:
        return self.trajectory


def _critical(scope: Scope, call: tree.Call) -> Question:
    require_no_condition(call)
    event = scope.event(only_argument(call))
    return lambda model: Finding.of(model.is_critical(event), "critical")


def _independent(scope: Scope, call: tree.Call) -> Question:
    if len(call.arguments) != 2 or call.given is not None:
        raise InputError("independent takes two events, as in independent(a, b)")
    first, second = map(scope.event, call.arguments)

    def answer(model: FileModel) -> Finding:
        if not isinstance(model, ExtendedProbability):
            raise InputError("independence is asked of one extended probability, not of a set")
        return Finding.of(model.independent(first, second), "independent")

    return answer


def _geometric(scope: Scope, call: tree.Call) -> Question:
    if call.given is None:
        raise InputError("geometric needs a condition, as in geometric(a | a or b)")
    event, given = scope.event(only_argument(call)), scope.event(call.given)

    def answer(model: FileModel) -> Finding:
        envelope = ExtendedCredalSet(model.priors, model.actual)
        divided = [envelope.certify_lower(event & given), envelope.certify_lower(given)]
        value = envelope.geometric_rule(event, given)
        return replace(lower_value(written(call), value), proofs=divided)

    return answer


def _states(space: Space, path: Trajectory[FileModel]) -> Finding:
    seen = [None, *map(partial(_labels, space), path.observations)]
    states = [
        {
            "time": time,
            "observed": seen[time],
            "total": _ends(path.totals[time]),
            "distance_to_limit": _ends(path.distance_or_bounds(time)),
        }
        for time in progress(range(len(path)), "states", len(path))
    ]
    return Finding(list(path.describe()), {"trajectory": states}, explained=[path])


def _limit(model: ExtendedProbability) -> Finding:
    if not model.prior(model.actual):
        return Finding(data={"masses": model.masses, "induced": None})
    induced = model.induced()
    shown = ["Induced probability on ", induced.space.formula(), ": ", induced.formula()]
    data = {induced.space.label(outcome): mass for outcome, mass in induced.items()}
    return Finding([Paragraph(shown)], {"masses": model.masses, "induced": data})


def _labels(space: Space, seen: object) -> object:
    return [_labels(space, x) for x in seen] if isinstance(seen, list) else space.label(seen)


def _ends(value: Fraction | Interval) -> object:
    return value._asdict() if isinstance(value, Interval) else value


def _read_observation(document: Document, data: object) -> object:
    """An outcome, or a list of outcomes that are observed at once."""
    if isinstance(data, list):
        return [_read_observation(document, item) for item in data]
    if not isinstance(data, str | int):
        raise expected("an outcome", data)
    try:
        return document.scope.labels.outcome(str(data))
    except InputError as error:
        raise InputError(
            f"{error} (if it is really new, restart: add it to 'outcomes' and to the priors)"
        ) from None


# Four ways to give the first state. `course` holds the values of the keys of `COURSE`.


def _from_prior(
    document: Document, prior: MassFunction, actual: Event, **course: FileModel
) -> Discovery:
    start = partial(ExtendedProbability, document.space, prior, actual)
    return Discovery(document, start, **course)


def _from_priors(
    document: Document, priors: Sequence[MassFunction], actual: Event, **course: FileModel
) -> Discovery:
    start = partial(ExtendedCredalSet.from_priors, document.space, priors, actual)
    return Discovery(document, start, **course)


def _from_masses(
    document: Document, masses: Gamble, actual: Event | None, **course: FileModel
) -> Discovery:
    with located("masses"):
        state = ExtendedProbability.from_masses(document.space, masses, actual=actual)
    return Discovery(document, lambda: state, **course)


def _from_model(
    document: Document, source: Subject, actual: Event, **course: FileModel
) -> Discovery:
    return Discovery(document, lambda: ExtendedCredalSet(source.model, actual), **course)


def _before_actual(model: ExtendedCredalSet) -> tuple[FileModel, Mapping[str, object]] | None:
    """Listed priors have a key of their own."""
    is_listed = isinstance(model.priors, PriorList)
    return None if is_listed else (model.priors, {"actual": model.actual})


COURSE: Fields = {
    "observations": list_of(Field(_read_observation), "observation").optional(()),
    "bets": BETS,
    "pooling": POOLING,
}
EXCLUDED = "then", "parameter", "parameters"

PRIOR = Kind(
    {"prior": MASSES, "actual": EVENT, **COURSE},
    _from_prior,
    excludes=EXCLUDED,
)
PRIORS = Kind(
    {"priors": list_of(LISTED_MASSES, "prior"), "actual": EVENT, **COURSE},
    _from_priors,
    excludes=EXCLUDED,
)
SIGNED_MASSES = Kind(
    {"masses": GAMBLE, "actual": EVENT.optional(), **COURSE}, _from_masses, excludes=EXCLUDED
)
ACTUAL = Step(
    {"actual": EVENT, **COURSE},
    _from_model,
    _before_actual,
    excludes=("parameter", "parameters"),
)
"""The credal set of any model becomes the priors."""
