"""Problems on belief functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product

from exact.capacities import BeliefFunction
from exact.core import notation
from exact.core.display import Block, Inline, Table
from exact.core.gambles import Event
from exact.core.symbols import math
from exact.core.terms import P
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, certificates_of, require
from exact.textbook.sheets.stories import THREE_OUTCOMES
from exact.textbook.solutions.prose import equations, fraction, say


def belief_and_plausibility(draft: Draft) -> Problem:
    """Both bounds of an event, from the masses."""
    model, event = _belief(draft, 4 + draft.level.step), draft.event("A")
    inside = [mass for focal, mass in model.masses.items() if focal.issubset(event)]
    meeting = [mass for focal, mass in model.masses.items() if not (focal & event).is_empty()]
    require(2 <= len(inside) < len(meeting) < len(model.masses))
    low, high = model.certify_lower(event), model.certify_upper(event)
    ask = say("Find the belief and the plausibility of @.", phrases.defined(event))
    sums = [
        math("@ = @ = @", _belief_in(event), _added(inside), low.value),
        math("@ = @ = @", _plausibility_of(event), _added(meeting), high.value),
    ]
    reason = say(
        "Belief sums the masses inside @, and plausibility those that meet it:",
        notation.event(event),
    )
    answer = Answer.of(("Belief", low.value), ("Plausibility", high.value))
    return Problem(
        [*_evidence(draft, model), ask], answer, [reason, equations(sums, ".")], [low, high]
    )


def lower_expectation(draft: Draft) -> Problem:
    """The Choquet integral of a gamble."""
    model = _belief(draft, 3 + draft.level.step)
    gamble = draft.space.gamble(draft.dice.some_of(range(10), draft.space.size), draft.letter("f"))
    bound, term = model.certify_lower(gamble), notation.prevision(gamble, symbol="lower")
    require(bound.value > gamble.min())
    products = [math(r"@ \cdot @", mass, gamble.min(focal)) for focal, mass in model.masses.items()]
    solution = [
        say(
            "At worst, the mass of each focal set falls where @ is least on that set. So",
            notation.gamble(gamble),
        ),
        equations([math("@ = @ = @", term, _added(products), bound.value)], "."),
    ]
    ask = say("Find its lower prevision @.", term)
    question = [*_evidence(draft, model), phrases.pays(gamble), ask]
    return Problem(question, Answer.of((term, bound.value)), solution, [bound])


def combination(draft: Draft) -> Problem:
    """Dempster's rule, for two sources in partial conflict."""
    first = _belief(draft, 3 if draft.level.step == 2 else 2)
    second = _belief(draft, 3 if draft.level.step > 0 else 2)
    conflict, event = first.conflict(second), draft.event("A")
    require(0 < conflict < 1)
    bound = first.combine(second).certify_lower(event)
    require(0 < bound.value < 1)
    draft.require_simple(bound.value)
    pairs = list(product(first.masses.items(), second.masses.items()))
    meets: defaultdict[Event, Fraction] = defaultdict(Fraction)
    for (one, mass), (other, weight) in pairs:
        meets[one & other] += mass * weight
    clashes = [
        math(r"@ \cdot @", x, y) for (one, x), (other, y) in pairs if (one & other).is_empty()
    ]
    question = [
        draft.opening(),
        say("Two independent sources of evidence give these masses."),
        _table((math("m_1(F)"), first.masses), (math("m_2(F)"), second.masses)),
        say("Combine them by Dempster’s rule, and find the belief in @.", phrases.defined(event)),
    ]
    normalised = fraction(_inside(meets, event) - conflict, math("1 - @", conflict))
    solution = [
        say("Each product of two masses goes to the intersection of their focal sets."),
        _table(("Sum of products", meets), title="Intersection"),
        say("The empty set gets the conflict $@ = @$.", _added(clashes), conflict),
        say(
            "That is discarded and the rest is normalised, so the sets inside @ give",
            notation.event(event),
        ),
        equations([math("@ = @ = @", _belief_in(event), normalised, bound.value)], "."),
    ]
    return Problem(question, Answer.of((_belief_in(event), bound.value)), solution, [bound])


def dempster_conditioning(draft: Draft) -> Problem:
    """Dempster's rule of conditioning beside Bayes' rule, where the two differ."""
    event, given = draft.event("A"), draft.event("B")
    require(event.issubset(given) and event != given)
    model = _belief(draft, 4 if draft.level.step < 2 else 5)
    require(model.lower(given) > 0 and model.upper(given) < 1)
    dempster, bayes = (model.certify_upper(event, given, x) for x in ("dempster", "natural"))
    require(dempster.value < bayes.value < 1)
    a, b = notation.event(event), notation.event(given)
    most, least = model.upper(event), model.lower(given & ~event)
    by_dempster = (
        fraction(_plausibility_of(event), _plausibility_of(given)),
        fraction(most, model.upper(given)),
    )
    rest = math(r"@ + \mathrm{Bel}(@ \setminus @)", _plausibility_of(event), b, a)
    by_bayes = fraction(_plausibility_of(event), rest), fraction(most, math("@ + @", most, least))
    solution = [
        say(r"As $@ \subseteq @$, Dempster’s rule gives", a, b),
        equations([math("@ = @ = @", *by_dempster, dempster.value)], "."),
        say(
            "Bayes’ rule gives most when each focal set that meets @ puts its mass there, and"
            " each other one puts it outside @ if it can. So the generalised Bayes rule gives",
            a,
            b,
        ),
        equations([math("@ = @ = @", *by_bayes, bayes.value)], "."),
    ]
    ask = say(
        "Find the upper probability of @ given @ by Dempster’s rule of conditioning, and by"
        " the generalised Bayes rule.",
        phrases.defined(event),
        phrases.defined(given),
    )
    answer = Answer.of(("Dempster’s rule", dempster.value), ("Generalised Bayes rule", bayes.value))
    return Problem([*_evidence(draft, model), ask], answer, solution, [dempster, bayes])


def is_belief_function(draft: Draft) -> Problem:
    """A coherent lower probability on three outcomes, where only the mass of Ω can be negative."""
    space, unit = draft.space, Fraction(1, 2 * draft.denominator)
    singles = space.singletons()
    masses = {x: unit * draft.dice.between(0, draft.denominator // 3) for x in singles}
    masses |= {~x: unit * draft.dice.between(0, draft.denominator) for x in reversed(singles)}
    rest = 1 - sum(masses.values(), Fraction(0))
    require((rest >= 0) == draft.verdict and abs(rest) <= 3 * unit)
    require(list(masses.values()).count(Fraction(0)) <= 1)
    lower = {event: _inside(masses, event) for event in masses}
    model = LowerPrevision(space, [P(event) >= value for event, value in lower.items()])
    coherent = model.is_coherent()
    require(coherent)
    question = [
        draft.opening(),
        say("@ has this coherent lower probability.", draft.person),
        _table((math("<lower>(F)"), lower), title="Event"),
        say("Is it a belief function?"),
    ]
    pair = ~singles[-1]
    steps = lower[pair], masses[singles[0]], masses[singles[1]], masses[pair]
    verdict = (
        "None is negative, so this is" if rest >= 0 else "The last is negative, so this is not"
    )
    solution: list[Block] = [
        say(
            "By Möbius inversion, the mass of a set is its lower probability less the masses of its"
            " proper subsets. For instance, $m(@) = @ - @ - @ = @$.",
            notation.event(pair),
            *steps,
        ),
        _table((math("m(F)"), {**masses, space.everything(): rest}), title="Event"),
        say("@ a belief function.", verdict),
    ]
    answer = Answer.yes_or_no(model.lower_probability().is_completely_monotone())
    return Problem(question, answer, solution, certificates_of(coherent))


def _belief(draft: Draft, count: int) -> BeliefFunction:
    """So many focal sets. Each is small or the whole space, so that its name is short."""
    space, focal = draft.space, list[Event]()
    while len(focal) < count:
        size = draft.dice.one_of([1, 1, 2, 2, 2 if space.size > 4 else 3, space.size])
        event = space.event(draft.dice.some_of(space.outcomes, size))
        if event not in focal:
            focal.append(event)
    return BeliefFunction(space, dict(zip(sorted(focal, key=_order), draft.shares(count))))


def _order(event: Event) -> tuple[int, list[Fraction]]:
    return event.support_size(), list(~event)


def _evidence(draft: Draft, model: BeliefFunction) -> list[Block]:
    lead = say("The evidence gives a belief function with these masses.")
    return [draft.opening(), lead, _table((math("m(F)"), model.masses))]


def _table(*rows: tuple[Inline, Mapping[Event, Fraction]], title: str = "Focal set") -> Table:
    """A column for each set."""
    events = sorted({event for _, values in rows for event in values}, key=_order)
    header: list[Inline] = [[title, " ", math("F")], *map(notation.event, events)]
    return phrases.table(
        header, *([name, *(values.get(x, 0) for x in events)] for name, values in rows)
    )


def _inside(masses: Mapping[Event, Fraction], event: Event) -> Fraction:
    return sum((mass for focal, mass in masses.items() if focal.issubset(event)), Fraction(0))


def _belief_in(event: Event) -> Inline:
    return math(r"\mathrm{Bel}(@)", notation.event(event))


def _plausibility_of(event: Event) -> Inline:
    return math(r"\mathrm{Pl}(@)", notation.event(event))


def _added(terms: Sequence[Inline]) -> Inline:
    return notation.combination((1, term) for term in terms)


FORMS = [
    Form(belief_and_plausibility),
    Form(lower_expectation),
    Form(combination),
    Form(dempster_conditioning),
    Form(is_belief_function, THREE_OUTCOMES),
]
