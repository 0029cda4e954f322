"""What every exchangeable model answers, whatever its length and however it is given."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from exact.core.assessments import Assessment, AssessmentsLike, Bound
from exact.core.certificates import Verdict
from exact.core.display import Block, Inline, Paragraph, joined
from exact.core.errors import InputError
from exact.core.gambles import Event, MassFunction
from exact.core.inputs import GambleLike, natural_number
from exact.core.products import CountSpace, names_in
from exact.core.spaces import Space, SpaceLike, as_space
from exact.exchangeability.assessed import engine_for, precise_assessments
from exact.exchangeability.derived import FirstDraws, LaterDraws
from exact.exchangeability.domain import Observation, Sequences
from exact.exchangeability.draws import Length, is_infinite, length_in_words
from exact.exchangeability.extendability import MARGINAL, extension, longest_length
from exact.exchangeability.finite import Counting
from exact.exchangeability.frequencies import Frequencies
from exact.exchangeability.symmetry import spread
from exact.models import NATURAL, RULES, Definition, Engine, Model
from exact.models.maps import Variables
from exact.polynomials.counts import Counts, count_space
from exact.previsions.assessed import described, prices
from exact.previsions.coherence import corrected, implied_prices
from exact.previsions.credal_sets import CredalSet, unconditional
from exact.previsions.images import probed
from polyhedra.numbers import excerpt

if TYPE_CHECKING:
    from exact.exchangeability.infinite import Moments
    from exact.language import Scope
    from exact.polynomials.polynomial import Polynomial


class Exchangeable(Model):
    """The least committal exchangeable model of a length that meets some assessments.

    The length is a whole number or `math.inf`. A gamble on `space ** n` or on `space.counts(n)` is
    about the first n variables, and a `Polynomial` is about their chances (De Cooman, Quaeghebeur
    and Miranda, Representing and assessing exchangeable lower previsions, Theorems 3 and 5).

    >>> import math
    >>> from exact import P
    >>> coin = Space(["H", "T"])
    >>> differ = (coin**2).gamble({("H", "T"): 1, ("T", "H"): 1})
    >>> fair = [P((coin**1).event([("H",)])) == "1/2"]
    >>> [Exchangeable(coin, length, fair).upper(differ) for length in (100, math.inf)]
    [Fraction(50, 99), Fraction(1, 2)]
    """

    length: Length
    default_rule = NATURAL
    """The rule of conditioning and observing, unless another is asked for."""

    def __new__(cls, *_: object, **__: object) -> Exchangeable:
        return super().__new__(Assessed if cls is Exchangeable else cls)

    def __init__(self, space: SpaceLike, length: Length, assessments: AssessmentsLike = ()) -> None:
        self.space = space = as_space(space)
        self.length = _checked_length(self.space, length)
        self.assessments = self.domain.assessments(assessments)

    @cached_property
    def domain(self) -> Sequences:
        scope = partial(_scope, self.space, self.length)
        return Sequences(self.space, RULES, self.default_rule, length=self.length, make_scope=scope)

    @staticmethod
    def from_counts(distribution: Model | MassFunction) -> Exchangeable:
        """The model with this count distribution: a credal set or mass function (Theorem 2).

        >>> coin = Space(["H", "T"])
        >>> urn = Exchangeable.from_counts(coin.counts(4).mass_function({(2, 2): 1}))
        >>> urn.lower((coin**2).event([("H", "H")]))
        Fraction(1, 6)
        """
        space = getattr(distribution, "space", None)
        if not isinstance(space, CountSpace) or not isinstance(distribution, Model | MassFunction):
            raise InputError("expected a credal set or a mass function on space.counts(n)")
        if isinstance(distribution, Model):
            assessments = distribution.credal_set().assessments
        else:
            assessments = precise_assessments(space, distribution)
        return Exchangeable(space.categories, space.length, assessments)

    def natural_extension(self) -> Exchangeable:
        """The coherent model with the same consequences; one without assessments is its own."""
        self.require_no_loss()
        return self

    def has_conditional_assessments(self) -> bool:
        """Whether the model may say something given an event of lower probability zero."""
        return False

    def polynomial(self, gamble: GambleLike) -> Polynomial:
        """Mn(f|·), the polynomial in the chances that an infinite sequence values as the gamble."""
        from exact.polynomials.moments.problems import require_tractable
        from exact.polynomials.polynomial import Polynomial

        polynomial = Polynomial(self.domain.draws.counts(self.domain.gamble(gamble)))
        require_tractable(self.space.size, polynomial.degree)
        return polynomial.reduced()

    def observe(self, *observations: Observation, rule: str | None = None) -> Exchangeable:
        """The model of the remaining variables, given the values, or the counts, of the first few.

        If the observation has lower probability zero, the natural rule is vacuous over the count
        vectors that allow it. The rule may also be given last, without its keyword.

        >>> coin = Space(["H", "T"])
        >>> urn = Exchangeable.from_counts(coin.counts(4).mass_function({(2, 2): 1}))
        >>> urn.observe(["H"]).lower(coin.event(["H"]))
        Fraction(1, 3)
        """
        last = observations[-1] if observations else None
        if rule is None and isinstance(last, str) and last in RULES and last not in self.space:
            observations, rule = observations[:-1], last
        return self.after(self.domain.observed(observations), self.domain.rule(rule))

    def after(self, counts: Counts, rule: str) -> Exchangeable:
        """What `observe` returns, once it has checked the counts and the rule."""
        return Posterior(self, counts, rule)

    def marginal(self, variables: Variables) -> Exchangeable:
        """The model of the first few variables. Any others, named as in "X3", have the same.

        >>> coin = Space(["H", "T"])
        >>> Exchangeable(coin, 3).marginal(2).count_distribution().upper([0, 1, 0])
        Fraction(2, 3)
        """
        if isinstance(variables, Iterable):
            names = names_in(variables)
            self.domain.require_room(max(map(_variable_number, names), default=0))
            variables = len(names)
        self.domain.require_room(natural_number(variables, "the length"))
        return self if variables == self.length else Marginal(self, variables)

    def credal_set_given(self, event: Event) -> CredalSet:
        raise InputError(
            "an exchangeable model has no credal set on its categories:"
            " ask for its count_distribution() or its on_sequences()"
        )

    def count_distribution(self) -> CredalSet:
        """The distributions of the count vector, which determine the model (Theorem 2)."""
        if is_infinite(self.length):
            raise InputError("a count distribution needs a finite length: take a marginal first")
        counts = count_space(self.space, int(self.length))
        return CredalSet.from_vertices(counts, probed(counts, self.engine))

    def on_sequences(self) -> CredalSet:
        """The credal set on all the sequences of this length, for small sizes."""
        return spread(self.count_distribution())

    def frequencies(self, length: int) -> Frequencies:
        """The distribution of the relative frequencies in the first few draws (Theorem 4)."""
        self.domain.require_room(natural_number(length, "the length"))
        return Frequencies(self, length)

    def extends_to(self, length: Length, sense: str = MARGINAL) -> Verdict:
        """Whether the model is the `"marginal"` of an exchangeable model of a greater length, or
        only `"dominated"` by the marginal of one. For a precise model the two are the same.

        If not, the witness is a gamble on counts that no longer model could value as this one does.

        >>> coin = Space(["H", "T"])
        >>> model = Exchangeable.from_counts(coin.counts(2).mass_function(["1/5", "3/5", "1/5"]))
        >>> bool(model.extends_to(6)), bool(model.extends_to(7)), model.longest_length()
        (True, False, 6)
        """
        return extension(self, length, sense)

    def longest_length(self, sense: str = MARGINAL) -> Length:
        """The greatest length that the model extends to, which may be `math.inf`."""
        return longest_length(self, sense)

    def _heading(self, title: str) -> Inline:
        length = length_in_words(self.length)
        return [title, " of ", length, " on ", self.space.formula()]


class Assessed(Exchangeable):
    """The exchangeable natural extension of some assessments; `Exchangeable` makes one."""

    def __init__(self, space: SpaceLike, length: Length, assessments: AssessmentsLike = ()) -> None:
        super().__init__(space, length, assessments)
        self.items: Sequence[Bound] = self.domain.bounds(self.assessments)
        if is_infinite(length):  # the engine refuses an assessment past its limits
            self.engine = engine_for(self.space, length, self.items)

    def definition(self) -> Definition:
        fields = {"space": self.space, "length": self.length, "assessments": self.assessments}
        return Definition("exchangeable", fields)

    def identity(self) -> Hashable:
        return "exchangeable", self.space, self.length, prices(self.items)

    @cached_property
    def engine(self) -> Counting | Moments:
        return engine_for(self.space, self.length, self.items)

    def natural_extension(self) -> Exchangeable:
        """The coherent model with the same consequences: each bound at its implied price. At
        infinite length a loose bound is left out if that price is not known to be rational."""
        if isinstance(self.engine, Counting):
            tightened = corrected(implied_prices(self.engine), self.assessments)
            return Exchangeable(self.space, self.length, tightened)
        return Exchangeable(self.space, self.length, self.engine.corrected(self.assessments))

    def count_distribution(self) -> CredalSet:
        if not isinstance(self.engine, Counting):
            return super().count_distribution()
        self.require_no_loss()
        lifted = (
            Assessment(self.engine.lift(a.gamble), None, a.lower, a.upper, a.name)
            for a in unconditional(self.assessments)
        )
        return CredalSet(self.engine.inference.space, lifted)

    def has_conditional_assessments(self) -> bool:
        return any(bound.given is not None for bound in self.items)

    def describe(self) -> Iterable[Block]:
        return described(self._heading("Exchangeable lower prevision"), self.assessments)


class Marginal(Exchangeable):
    """The first `length` variables of a model."""

    def __init__(self, model: Exchangeable, length: int) -> None:
        if not length:
            raise InputError("the length is at least 1")
        self.model = model
        self.space = model.space
        self.length = length
        self.default_rule = model.default_rule

    def definition(self) -> Definition:
        return Definition("exchangeable marginal", {"model": self.model, "length": self.length})

    @cached_property
    def engine(self) -> Engine:
        return FirstDraws(self.model)

    def has_conditional_assessments(self) -> bool:
        return self.model.has_conditional_assessments()

    def describe(self) -> Iterable[Block]:
        yield Paragraph([self._heading("Marginal"), ", derived from:"])
        yield from self.model.describe()


class Posterior(Exchangeable):
    """The variables that follow a sequence with the `observed` counts."""

    def __init__(self, model: Exchangeable, observed: Counts, rule: str) -> None:
        self.model = model
        self.space = model.space
        self.observed = observed
        self.rule = rule
        self.length = model.length if is_infinite(model.length) else model.length - sum(observed)
        self.default_rule = model.default_rule

    def definition(self) -> Definition:
        fields = {"model": self.model, "observed": self.observed, "rule": self.rule}
        return Definition("posterior", fields)

    @cached_property
    def engine(self) -> Engine:
        return LaterDraws(self.model, self.observed, self.rule)

    def has_conditional_assessments(self) -> bool:
        return self.model.has_conditional_assessments()

    def describe(self) -> Iterable[Block]:
        seen: Iterable[tuple[Hashable, int]] = zip(self.space, self.observed)
        counts = joined([count, " × ", self.space.quoted(x)] for x, count in seen if count)
        yield Paragraph(["After ", counts or "no observations", f", by {self.rule} extension:"])
        yield from self.model.describe()


def _scope(categories: Space, length: Length) -> Scope:
    from exact.exchangeability.notation import DrawScope

    return DrawScope(categories, length)


def _checked_length(space: Space, length: Length) -> Length:
    if is_infinite(length):
        return float(length)
    if not hasattr(length, "__index__"):
        raise InputError(f"the length is a whole number or math.inf, not {excerpt(length)}")
    whole = count_space(space, cast(int, length)).length
    if not whole:
        raise InputError("the length is at least 1")
    return whole


def _variable_number(name: str) -> int:
    if not re.fullmatch("X[1-9][0-9]{0,17}", name):
        raise InputError(f"the variables are named X1, X2, …, and not {excerpt(name)}")
    return int(name[1:])
