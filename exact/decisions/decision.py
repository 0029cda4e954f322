"""Decisions: the options that are optimal, and for each option the reason."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate, Verdict
from exact.core.display import (
    Block,
    Displayable,
    Inline,
    Items,
    Paragraph,
    abridged,
    enumerated,
    joined,
)
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event, Symbolic
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike, GambleLike, named_rows, several
from exact.core.spaces import Space
from exact.core.vectors import Vector
from exact.decisions.criteria import (
    E_ADMISSIBILITY,
    HURWICZ,
    INTERVAL_DOMINANCE,
    MAXIMALITY,
    MAXIMAX,
    MAXIMIN,
    Beaten,
    Criterion,
    Defended,
    Scored,
)
from exact.decisions.evidence import Evidence
from exact.decisions.oracles import PolytopeOracle, oracle_for
from exact.models import Definition, Model
from exact.models.model import rereadable
from polyhedra.arrays import is_frame, is_keyed, is_numbering, keyed_items
from polyhedra.numbers import NumberLike, excerpt

Options: TypeAlias = "Iterable[GambleLike | Symbolic] | Mapping[Any, GambleLike | Symbolic]"
"""A list of gambles, or a mapping from their names."""

SCORE_NAMES = {
    MAXIMIN: ("lower prevision", "lower prevision"),
    MAXIMAX: ("upper prevision", "upper prevision"),
    HURWICZ: ("Hurwicz value", "Hurwicz value"),
    INTERVAL_DOMINANCE: ("upper prevision", "lower prevision"),
}


def optimal(
    model: Model,
    options: Options,
    criterion: str = MAXIMALITY,
    given: EventLike | None = None,
    rule: str | None = None,
    pessimism: NumberLike | None = None,
) -> list[Hashable]:
    """The positions of the optimal gambles, or their keys if the options are a mapping.

    The criteria are `"gamma-maximin"`, `"gamma-maximax"`, `"hurwicz"`, `"interval-dominance"`,
    `"maximality"` and `"e-admissibility"` (Troffaes, Decision making under uncertainty using
    imprecise probabilities). Hurwicz's gives the lower prevision the weight `pessimism`, by
    default 1/2, and the upper the rest. `given` and `rule` are those of `Model.lower`.

    >>> from exact import LowerPrevision, Space
    >>> ignorance = LowerPrevision(Space(["rain", "sun"]))
    >>> options = {"umbrella": [10, 0], "stay in": [4, 4], "hat": [0, 10]}
    >>> optimal(ignorance, options, "gamma-maximin"), optimal(ignorance, options, "e-admissibility")
    (['stay in'], ['umbrella', 'hat'])
    """
    return decide(model, options, criterion, given, rule, pessimism).optimal


def decide(
    model: Model,
    options: Options,
    criterion: str = MAXIMALITY,
    given: EventLike | None = None,
    rule: str | None = None,
    pessimism: NumberLike | None = None,
) -> Decision:
    """As `optimal`, with the reason why each option is kept or dropped.

    >>> from exact import LowerPrevision, Space
    >>> ignorance = LowerPrevision(Space(["rain", "sun"]))
    >>> options = {"umbrella": [10, 0], "stay in": [4, 4], "hat": [0, 10]}
    >>> decide(ignorance, options, "e-admissibility")
    Optimal by e-admissibility: umbrella, hat.
      umbrella is kept: it is best under (1, 0).
      stay in is dropped: the mixture of ... umbrella and ... hat beats it by at least ....
      hat is kept: it is best under (0, 1).
    """
    return Decision(model, options, Criterion.named(criterion, pessimism), given, rule)


class Decision(Immutable, Displayable):
    """What `decide` found. `decision[key]` is the `Verdict` on whether that option is optimal.

    The witness of a dropped option maps the keys of the options that beat it to their weights. That
    of an option kept by maximality or E-admissibility is a tuple of mass functions, and by another
    criterion its score.

    >>> from exact import LowerPrevision, P, Space
    >>> rain, sun = Space(["rain", "sun"]).singletons()
    >>> decision = decide(LowerPrevision(rain.space, [P(rain) >= "3/5"]), [rain, sun])
    >>> decision.optimal, decision[1], decision[1].witness
    ([0], option 1 is dropped: option 0 beats it by at least 1/5., {0: Fraction(1, 1)})
    """

    def __init__(
        self,
        model: Model,
        options: Options,
        criterion: Criterion,
        given: EventLike | None,
        rule: str | None,
    ) -> None:
        if isinstance(model, Symbolic):
            raise InputError("the model has a parameter: ask where_optimal, or use model.at(value)")
        if not isinstance(model, Model):
            raise InputError(f"expected a model of uncertainty, but got {excerpt(model)}")
        keyed = keyed_options(options, model.space)
        gambles = []
        for key, option in keyed.items():
            with naming_option(key):
                if _has_parameter(option):
                    raise InputError("it has a parameter, so ask where_optimal")
                gambles.append(model.domain.gamble(option))
        given = rereadable(given)
        queries = [model.domain.query(LOWER, f, given, rule) for f in model.domain.align(gambles)]
        self.model, self.space = model, model.space
        self.criterion = criterion
        self.given = queries[0].given
        self.keys = tuple(keyed)
        is_named = isinstance(options, Mapping) or not is_numbering(self.keys)
        self._labels = [_label(key, gamble.name, is_named) for key, gamble in zip(keyed, gambles)]
        self._queries = tuple(queries)
        self._oracle = oracle_for(model.engine, queries)
        self._findings = criterion.judge(self._oracle)

    def definition(self) -> Definition:
        """What was asked, which is what `save` writes. The options are pairs with their labels."""
        options = [(label, query.gamble) for label, query in zip(self._labels, self._queries)]
        asked = {"criterion": self.criterion, "given": self.given, "rule": self._queries[0].rule}
        return Definition("decision", {"model": self.model, "options": options, **asked})

    @property
    def optimal(self) -> list[Hashable]:
        """The keys of the options that the criterion keeps, in the order in which they came."""
        return [key for key, finding in zip(self.keys, self._findings) if finding.is_kept]

    @cached_property
    def certificate(self) -> Certificate | None:
        """One certificate for the verdicts on all the options."""
        return self._certify(range(len(self.keys)))

    def certificate_of_dropped(self) -> Certificate | None:
        """One certificate that the dropped options are not optimal, if there are any."""
        dropped = [k for k, finding in enumerate(self._findings) if not finding.is_kept]
        return self._certify(dropped) if dropped else None

    def __getitem__(self, key: Hashable) -> Verdict:
        if not isinstance(key, Hashable) or key not in self._positions:
            raise unknown("option", key, self.keys)
        option = self._positions[key]
        reason, witness = self._reason(option)
        certificate = self._certify([option])
        return Verdict(self._findings[option].is_kept, reason, certificate, witness)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.keys)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Decision):
            return NotImplemented
        return self._problem() == other._problem() and self.model == other.model

    def __hash__(self) -> int:
        return hash(self._problem())

    def reasons(self) -> Iterator[Inline]:
        """For each option in turn, a sentence that says why it is kept or dropped."""
        return (self._reason(option)[0] for option in range(len(self.keys)))

    def describe(self) -> Iterable[Block]:
        kept = [label for label, x in zip(self._labels, self._findings) if x.is_kept]
        title = heading(self.criterion, self.given)
        yield Paragraph([title, ": ", joined(abridged(kept, str)), "."])
        yield Items(abridged(self.reasons(), lambda reason: reason))

    def _problem(self) -> Hashable:
        return self.criterion, self.keys, self._queries

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {key: position for position, key in enumerate(self.keys)}

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._oracle, self.criterion, self._findings)

    def _certify(self, options: Sequence[int]) -> Certificate | None:
        """With the names of the options and the condition as asked, for a worked solution."""
        found = self._evidence.certificate(options)
        if found is None or found.claim["kind"] != "decision":
            return found
        certificate = Certificate(found.claim, found.evidence, self._labels)
        return certificate.about(given=self.given, rule=self._queries[0].rule)

    def _reason(self, option: int) -> tuple[Inline, object]:
        match finding := self._findings[option]:
            case Scored():
                why, witness = self._scored(finding)
            case Beaten():
                why, witness = self._beaten(option, finding)
            case Defended():
                why, witness = self._defended(option, finding)
        fate = " is kept: " if finding.is_kept else " is dropped: "
        return [self._labels[option], fate, why, "."], witness

    def _scored(self, finding: Scored) -> tuple[Inline, object]:
        own, rival = SCORE_NAMES[self.criterion.name]
        score: Inline = [f"its {own} is ", finding.score]
        if finding.is_kept:
            return [score, f", and no option has a higher {rival}"], finding.score
        leader = [self._labels[finding.leader], f" has the {rival} ", finding.bar]
        return [score, ", and ", leader], {self.keys[finding.leader]: Fraction(1)}

    def _beaten(self, option: int, finding: Beaten) -> tuple[Inline, object]:
        mixture, oracle = finding.mixture, self._oracle
        if not mixture:
            return "under each listed member some other option is better", {}
        margin = oracle.margin(option, mixture)
        shares = [[mixture[k], " ", self._labels[k]] for k in mixture]
        winner: Inline = ["the mixture of ", enumerated(shares, list, " and ")]
        if len(mixture) == 1:
            winner = self._labels[next(iter(mixture))]
        witness = {self.keys[k]: weight for k, weight in mixture.items()}
        return [winner, " beats it by at least ", margin], witness

    def _defended(self, option: int, finding: Defended) -> tuple[Inline, object]:
        oracle = self._oracle
        if not isinstance(oracle, PolytopeOracle):
            if self.criterion.name == E_ADMISSIBILITY:
                return "it is best under some member of the credal set", ()
            return "no option beats it", ()
        members = self._evidence.defence(option)
        masses = tuple(oracle.shown(m.mass) for m in members if m.mass is not None)
        shown = enumerated([[mass.formula()] for mass in masses], list)
        if len(masses) == 1:
            return ["it is best under ", shown], masses
        return ["it is at least as good as each other option under one of ", shown], masses


def keyed_options(options: Options, space: Space | None = None) -> dict[Hashable, Any]:
    """The options by key, label or position. A data frame needs the space of its outcomes."""
    if isinstance(options, str | Set | Vector) or not isinstance(options, Iterable):
        raise InputError("the options are a list of gambles, or a mapping from names to gambles")
    keyed: dict[Hashable, Any]
    if is_frame(options) and space is not None:
        keyed = dict(named_rows(space, options))
    elif is_keyed(options):
        keyed = dict(keyed_items(options))
    else:
        keyed = dict(enumerate(several(options, "gambles")))
    if not keyed:
        raise InputError("a decision needs at least one option")
    return keyed


@contextmanager
def naming_option(key: Hashable) -> Iterator[None]:
    """Put an option's key before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise error.at(f"option {excerpt(key)}") from None


def heading(criterion: Criterion, given: Event | None) -> Inline:
    """The words that stand before a list of optimal options."""
    weight = criterion.pessimism
    return [
        f"Optimal by {criterion.name}",
        "" if weight is None else [" with pessimism ", weight],
        "" if given is None else [", given ", given.formula()],
    ]


def _label(key: Hashable, name: str, is_named: bool) -> str:
    return str(key) if is_named else name or f"option {key}"


def _has_parameter(option: object) -> bool:
    values = list(option.values()) if isinstance(option, Mapping) else option
    parts = values if isinstance(values, list | tuple) else [values]
    return any(issubclass(kind, Symbolic) for kind in set(map(type, parts)))
