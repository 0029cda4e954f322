"""The questions that every model answers, with one signature."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, product
from typing import TYPE_CHECKING, Any, NamedTuple

from exact.core.assessments import LOWER, SIDES, UPPER, expectation_formula, query_data
from exact.core.batches import in_order
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.display import Block, Displayable, Inline, Paragraph, abridged, joined, plain
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.spaces import MAX_OUTCOMES, Space, several
from polyhedra.numbers import rational
from polyhedra.progress import progress

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exact.core.set_functions import SetFunction

NATURAL, REGULAR = RULES = ("natural", "regular")
BATCHES = 64
"""An executor gets many queries in this many batches, each of which starts a solver afresh."""


class Query(NamedTuple):
    """A lower (`sign` 1) or upper (-1) prevision that is asked for, with its input checked."""

    sign: int
    gamble: Gamble
    given: Event | None = None
    rule: str = NATURAL

    def objective(self) -> Gamble:
        """The gamble whose lower prevision is `sign` times the answer."""
        return self.gamble if self.sign == LOWER else -self.gamble


class _Ends(NamedTuple):
    lower: Fraction
    upper: Fraction


class Interval(Displayable, _Ends):
    """A lower and an upper prevision."""

    __slots__ = ()

    def __contains__(self, number: object) -> bool:
        """Whether a number lies between the ends, where a tuple would look for it among them."""
        return bool(self.lower <= rational(number) <= self.upper)

    def formula(self) -> Inline:
        return ["[", self.lower, ", ", self.upper, "]"]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


class Model(Immutable, Displayable):
    """An uncertainty model on a finite space.

    A kind of model says what it is (`statement`) and how it proves a bound (`_certify`).

    >>> from exact import CredalSet, Space
    >>> model = CredalSet.from_vertices(Space(["a", "b"]), [["1/4", "3/4"], ["1/2", "1/2"]])
    >>> isinstance(model, Model), model.upper([4, 0])
    (True, Fraction(2, 1))
    """

    space: Space

    def lower(self, gamble: Any, given: Any = None, rule: str = NATURAL) -> Fraction:
        """The lower prevision of a gamble, given any non-empty event.

        The rules differ only if that event has lower probability zero: `"natural"` extension
        draws just the conclusions that the model forces, and `"regular"` extension applies Bayes'
        rule to every mass function that allows it (Walley, Statistical Reasoning with Imprecise
        Probabilities).

        >>> from exact import LowerPrevision, P, Space
        >>> red, blue, white = Space(["red", "blue", "white"]).singletons()
        >>> urn = LowerPrevision(red.space, [P(blue) == P(white)])
        >>> urn.lower(blue, given=~red), urn.lower(blue, given=~red, rule="regular")
        (Fraction(0, 1), Fraction(1, 2))
        """
        return self._value(self._query(LOWER, gamble, given, rule))

    def upper(self, gamble: Any, given: Any = None, rule: str = NATURAL) -> Fraction:
        """The upper prevision: minus the lower prevision of minus the gamble."""
        return self._value(self._query(UPPER, gamble, given, rule))

    def interval(self, gamble: Any, given: Any = None, rule: str = NATURAL) -> Interval:
        """The lower and the upper prevision."""
        gamble, given = rereadable(gamble), rereadable(given)
        return Interval(self.lower(gamble, given, rule), self.upper(gamble, given, rule))

    def certify_lower(self, gamble: Any, given: Any = None, rule: str = NATURAL) -> Certificate:
        """The lower prevision as the `value` of a certificate."""
        return self._certify(self._query(LOWER, gamble, given, rule))

    def certify_upper(self, gamble: Any, given: Any = None, rule: str = NATURAL) -> Certificate:
        """The upper prevision as the `value` of a certificate."""
        return self._certify(self._query(UPPER, gamble, given, rule))

    def lower_each(
        self,
        gambles: Iterable[Any],
        given: Any = None,
        rule: str = NATURAL,
        executor: Executor | None = None,
    ) -> list[Fraction]:
        """The lower previsions of many gambles, which share their work, on any executor."""
        return self._each(self._queries(LOWER, gambles, given, rule), executor)

    def upper_each(
        self,
        gambles: Iterable[Any],
        given: Any = None,
        rule: str = NATURAL,
        executor: Executor | None = None,
    ) -> list[Fraction]:
        """The upper previsions of many gambles."""
        return self._each(self._queries(UPPER, gambles, given, rule), executor)

    def lower_probability(self) -> SetFunction:
        """The lower probability of every event; its `conjugate()` is the upper probability.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "1/4"]).lower_probability().mobius()[a.union(b)]
        Fraction(3, 4)
        """
        from exact.core.set_functions import SetFunction, event_count

        count = event_count(self.space)
        indicators = (bits[::-1] for bits in product((0, 1), repeat=self.space.size))
        return SetFunction(self.space, list(progress(self._lowest(indicators), "events", count)))

    def dilates(self, gamble: Any, partition: Iterable[Any], rule: str = NATURAL) -> Verdict:
        """Whether every event of the partition widens the gamble's interval at both ends.

        This is strict dilation (Seidenfeld and Wasserman, Dilation for sets of probabilities). The
        witness maps None, for no condition, and each event to its interval.

        >>> from exact import LowerPrevision, P, Space
        >>> coins = Space(["H", "T"]) ** 2
        >>> first, second = coins.where(X1="H"), coins.where(X2="H")
        >>> fair = LowerPrevision(coins, [P(first) == "1/2", P(second) == "1/2"])
        >>> fair.dilates(second, [first, ~first]).witness[first]
        [0, 1]
        """
        gamble, partition = rereadable(gamble), several(partition, "events")
        cells = _partition([self._query(LOWER, gamble, c, rule).given for c in partition])
        proofs = {
            cell: (self.certify_lower(gamble, cell, rule), self.certify_upper(gamble, cell, rule))
            for cell in (None, *cells)
        }
        found = {cell: Interval(low.value, high.value) for cell, (low, high) in proofs.items()}
        low, high = found[None]
        holds = bool(cells) and all(found[c].lower < low and high < found[c].upper for c in cells)
        asked = self._query(LOWER, gamble, None, rule).gamble
        lines = abridged(
            found, lambda c: [expectation_formula(asked, c), " in ", found[c].formula()]
        )
        reason = ["Dilation: " if holds else "No dilation: ", joined(lines, "; "), "."]
        return Verdict(holds, reason, conjunction(c for two in proofs.values() for c in two), found)

    def require_no_loss(self) -> None:
        """Raise `LossError`, with its certificate, if the model incurs sure or partial loss."""

    def statement(self) -> dict[str, Any]:
        """The keys by which a certificate's claim states this model."""
        raise NotImplementedError

    def _query(self, sign: int, gamble: Any, given: Any, rule: str) -> Query:
        checked_rule(rule)
        if given is None or (event := self.space.condition(given)).is_certain():
            return Query(sign, self.space.gamble(gamble))
        return Query(sign, self.space.gamble(gamble), event, rule)

    def _queries(self, sign: int, gambles: Iterable[Any], given: Any, rule: str) -> list[Query]:
        given = rereadable(given)
        return [self._query(sign, x, given, rule) for x in several(gambles, "gambles")]

    def _certify(self, query: Query) -> Certificate:
        raise NotImplementedError

    def _value(self, query: Query) -> Fraction:
        value: Fraction = self._certify(query).value
        return value

    def _values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        """The answers to queries that share their condition and rule."""
        return map(self._value, queries)

    def _lowest(self, rows: Iterable[tuple[int, ...]]) -> Iterator[Fraction]:
        """The lower previsions of many gambles, given by their integer values."""
        return self._values([self._query(LOWER, row, None, NATURAL) for row in rows])

    def _each(self, queries: Sequence[Query], executor: Executor | None) -> list[Fraction]:
        if executor is None:
            values = self._values(queries)
        else:
            size = -(-len(queries) // BATCHES) or 1
            batches = (queries[start : start + size] for start in range(0, len(queries), size))
            values = chain.from_iterable(in_order(self._batch, batches, executor))
        return list(progress(values, "previsions", len(queries)))

    def _batch(self, queries: Sequence[Query]) -> list[Fraction]:
        return list(self._values(queries))

    def _certificate(self, kind: str, evidence: dict[str, Any], **claim: Any) -> Certificate:
        return Certificate({"kind": kind, **self.statement(), **claim}, evidence)

    def _bound_certificate(
        self, query: Query, lowest: Fraction, evidence: dict[str, Any]
    ) -> Certificate:
        """The certificate for a query whose objective has this lower prevision."""
        asked = query_data(query.gamble, query.given)
        if query.given is not None:
            asked["rule"] = query.rule
        return self._certificate(SIDES[query.sign], evidence, **asked, value=query.sign * lowest)


def rereadable(argument: Any) -> Any:
    """A generator's items as a list, for an argument that is read more than once."""
    return list(islice(argument, MAX_OUTCOMES + 1)) if isinstance(argument, Iterator) else argument


def checked_rule(rule: str) -> str:
    if rule in RULES:
        return rule
    if rule in ("dempster", "geometric"):
        raise InputError(f"the rule {rule!r} is for standard models; for others, use compare_rules")
    raise unknown("rule", rule, RULES)


def no_regular_extension(given: Event) -> InputError:
    return InputError(
        f"regular extension is undefined, because the condition {plain(given.formula())} has"
        " upper probability zero; natural extension is defined"
    )


def _partition(cells: Sequence[Event | None]) -> list[Event]:
    """The cells, checked to be a partition; the whole space, written None, is left out."""
    events = [cell for cell in cells if cell is not None]
    if list(cells) != [None]:
        cover = sum(events[1:], events[0] - 1) if events and None not in cells else None
        if cover is None or not cover.is_zero():
            raise InputError("the events of a partition hold each outcome exactly once")
    return events
