"""Files of extended probabilities: a discovery, and the saving of every kind."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, ClassVar

from exact import extended
from exact.core.display import Inline, Paragraph, Table
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event
from exact.core.spaces import Space
from exact.core.terms import Term
from exact.files.answers import BOTH, HEADER
from exact.files.model_file import ModelFile
from exact.files.reports import Finding, Question, Status
from exact.files.saving import Writer
from exact.files.values import expected, read_list, read_number, read_table
from exact.language import only_argument, tree
from exact.previsions.models import Interval
from polyhedra.progress import progress

SOURCES = "prior", "priors", "masses"
POOLING = "persuader", "weights", "actual_weight", "latent_weight", "steps"


class Discovery(ModelFile):
    """The model is the state after the last observation, and the queries are about that."""

    keys: ClassVar[Sequence[str]] = ("actual", "observations", "bets", "pooling")

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(document)
        if "parameter" in document:
            raise InputError("the key 'parameter' does not go with extended probabilities")

    def start(self) -> Any:
        return extended.ExtendedCredalSet(super().build(), self.read("actual", self.event))

    @cached_property
    def trajectory(self) -> Any:
        self.scope  # noqa: B018 - its errors are not those of the first observation
        return self.start().trajectory(self.read_each("observations", "observation", self._seen))

    def build(self) -> Any:
        return self.trajectory.limit

    def verdicts(self) -> Iterable[Finding]:
        events = self.read("bets", partial(read_open_events, self), "actual")
        avoids = Finding.of(self.model.avoids_sure_loss(events), "avoids_sure_loss")
        if isinstance(self.model, extended.ExtendedProbability):
            yield replace(avoids, blocks=())  # the next verdict says more
            yield Finding.of(self.model.is_coherent(events), "coherent", Status.NEGATIVE)
        else:  # an envelope's values are attained by its members
            yield replace(avoids, data={**avoids.data, "coherent": True})

    def question(self, text: str, node: tree.Node) -> Question:
        match node:
            case tree.Call("critical", _, None):
                event = self.scope.event(only_argument(node))
                return lambda: Finding.of(self.model.is_critical(event), "critical")
            case tree.Call("independent", (first, second), None):
                return partial(self._independent, *map(self.scope.event, (first, second)))
            case tree.Call("geometric", (part,), given) if given is not None:
                events = self.scope.event(part), self.scope.event(given)
                return partial(self._geometric, text, *events)
        gamble, given, sides = read_term(self, node)
        return lambda: self._bounds(text, gamble, given, sides)

    def results(self) -> Iterable[Finding]:
        path = self.trajectory
        seen = [None, *map(partial(_labels, self.space), path.observations)]
        states = [
            {
                "time": time,
                "observed": seen[time],
                "total": _ends(path.totals[time]),
                "distance_to_limit": _ends(path.distance_or_bounds(time)),
            }
            for time in progress(range(len(path)), "states", len(path))
        ]
        yield Finding(list(path.describe()), {"trajectory": states}, explained=[path])
        if isinstance(self.model, extended.ExtendedProbability):
            yield self._limit()
        if "pooling" in self.document:
            pooled = self.read("pooling", self._pooling)
            data = [
                {"time": time, "masses": x, "extended_probability": bool(verdict)}
                for time, (x, verdict) in enumerate(zip(pooled, pooled.verdicts()))
            ]
            yield Finding([Paragraph("Pooled opinions:"), *pooled.describe()], {"pooling": data})

    def _seen(self, data: Any) -> Any:
        """An outcome, or a list of outcomes that are observed at once."""
        if isinstance(data, list):
            return [self._seen(item) for item in data]
        if not isinstance(data, str | int):
            raise expected("an outcome", data)
        try:
            return self.scope.labels.outcome(str(data))
        except InputError as error:
            raise InputError(
                f"{error} (if it is really new, restart: add it to 'outcomes' and to the priors)"
            ) from None

    def _bounds(self, text: str, gamble: Any, given: Any, sides: Iterable[str]) -> Finding:
        """By the regular rule, which gives the envelope of the members' conditional values."""
        proofs = {x: getattr(self.model, f"certify_{x}")(gamble, given, "regular") for x in sides}
        data = {side: _finite(proof.value) for side, proof in proofs.items()}
        row: list[Inline] = [text, *(data.get(side, "") for side in BOTH)]
        return Finding([Table(HEADER, [row])], data, list(proofs.values()))

    def _independent(self, first: Event, second: Event) -> Finding:
        if not isinstance(self.model, extended.ExtendedProbability):
            raise InputError("independence is asked of one extended probability, not of a set")
        return Finding.of(self.model.independent(first, second), "independent")

    def _geometric(self, text: str, event: Event, given: Event) -> Finding:
        model = extended.ExtendedCredalSet(self.model.priors, self.model.actual)
        divided = [model.certify_lower(event & given), model.certify_lower(given)]
        return replace(lower_value(text, model.geometric_rule(event, given)), certificates=divided)

    def _limit(self) -> Finding:
        if not self.model.prior(self.model.actual):
            return Finding(data={"masses": self.model.masses, "induced": None})
        induced = self.model.induced()
        shown = ["Induced probability on ", induced.space.formula(), ": ", induced.formula()]
        data = {induced.space.label(outcome): mass for outcome, mass in induced.items()}
        return Finding([Paragraph(shown)], {"masses": self.model.masses, "induced": data})

    def _pooling(self, data: Any) -> Any:
        table = read_table(data, POOLING)
        if table.keys() - {"steps", "persuader"} not in ({"weights"}, set(POOLING[2:4])):
            raise InputError("give 'weights', or else 'actual_weight' and 'latent_weight'")
        if "persuader" not in table:
            raise InputError("the key 'persuader' is missing")
        if "weights" in table:
            weights = self._weights(table["weights"])
        else:
            weights = extended.ByStatus(*(read_number(self.scope, table[x]) for x in POOLING[2:4]))
        persuader = self.gamble(table["persuader"])
        if "steps" in table:
            return extended.Pooling.repeated(self.model, persuader, weights, table["steps"])
        return extended.Pooling.during(self.trajectory, persuader, weights)

    def _weights(self, data: Any) -> Any:
        if isinstance(data, list) and data and isinstance(data[0], list | dict):
            return read_list(data, "row of weights", self._weights)
        if isinstance(data, dict) and len(data) < self.space.size:
            raise InputError("weights by outcome list every outcome")
        return self.gamble(data) if isinstance(data, list | dict) else read_number(self.scope, data)


class Layer(Discovery):
    """The key `actual` makes any model's credal set the priors of a discovery."""


class File(Discovery):
    """A discovery from listed priors, unless the key `extended` names another kind of file."""

    keys = SOURCES

    def __new__(cls, document: Mapping[str, Any]) -> Any:
        if "extended" not in document:
            return super().__new__(cls)
        from exact.files.extended_variants import VARIANTS

        if (name := document["extended"]) not in tuple(VARIANTS):
            raise unknown("value of 'extended':", name, VARIANTS)
        return VARIANTS[name](document)

    def start(self) -> Any:
        if len(given := [key for key in (*SOURCES, "then") if key in self.document]) > 1:
            raise InputError(f"the key {given[1]!r} does not go with {given[0]!r}")
        space = self.space
        if "masses" in given:
            actual = self.read("actual", self.event) if "actual" in self.document else None
            build = partial(extended.ExtendedProbability.from_masses, space, actual=actual)
            return self.read("masses", lambda data: build(self.gamble(data)))
        actual = self.read("actual", self.event)
        if "prior" in given:
            prior = self.read("prior", lambda data: space.mass_function(self.gamble(data)))
            return extended.ExtendedProbability(space, prior, actual)
        priors = self.read_each("priors", "prior", self._listed_prior)
        return extended.ExtendedCredalSet.from_priors(space, priors, actual)

    def _listed_prior(self, data: Any) -> Any:
        return self.space.mass_function(self.listed_gamble(data))


def write(model: Any, writer: Writer) -> dict[str, Any] | None:
    if isinstance(model, extended.ExtendedProbability):
        return {"prior": writer.values(model.prior), "actual": writer.outcomes(model.actual)}
    if isinstance(model, extended.ExtendedCredalSet):
        actual = {"actual": writer.outcomes(model.actual)}
        if isinstance(model.priors, extended.PriorList):
            return {"priors": list(map(writer.values, model.priors))} | actual
        return writer.keys(model.priors) | actual
    if isinstance(model, extended.ExtendedSetFunction):
        values = {_written(event): x for event, x in model.items() if x or not event.is_empty()}
        return {"extended": "set function", "values": values}
    if isinstance(model, extended.GeometricFamily) and model.actual.is_finite():
        actual = {"actual": list(model.actual.outcomes)}
        return {"extended": "species", "p": [model.low, model.high]} | actual
    return None


def _written(event: Event) -> str:
    names = [event.space.quoted(outcome) for outcome in event.outcomes]
    first = event.space.quoted(event.space.outcome(0))
    return " or ".join(names) or f"{first} and not {first}"


def read_term(file: ModelFile, node: tree.Node) -> tuple[Any, Any, Iterable[str]]:
    """The gamble, condition and sides of a query. A constant's value need not be that constant,
    so arithmetic stays inside the brackets."""
    if not isinstance(node, tree.Call) or node.function not in ("P", "E", *BOTH):
        raise InputError("expected a query such as P(a), E(f + 1 | a) or lower(f)")
    function = "E" if node.function == "E" else "P"  # where a number alone names an outcome
    term: Term = file.scope.value(tree.Call(function, node.arguments, place=node.place))
    sides = [node.function] if node.function in BOTH else BOTH
    return term.gamble, file.scope.condition(node), sides


def read_open_events(file: ModelFile, data: Any) -> Any:
    return data if isinstance(data, str) else read_list(data, "event", file.event)


def _labels(space: Space, seen: Any) -> Any:
    return [_labels(space, x) for x in seen] if isinstance(seen, list) else space.label(seen)


def _ends(value: Fraction | Interval) -> Any:
    return value._asdict() if isinstance(value, Interval) else value


def _finite(value: Fraction | float) -> Fraction | str:
    """An unbounded value is written `inf` or `-inf`."""
    return str(value) if isinstance(value, float) else value


def lower_value(text: str, value: Fraction) -> Finding:
    return Finding([Table(HEADER, [[text, value, ""]])], {"lower": value})
