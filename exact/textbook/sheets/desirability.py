"""Problems on sets of desirable gambles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from exact.core import notation
from exact.core.certificates import Verdict
from exact.core.display import Block, listed
from exact.core.gambles import Gamble
from exact.core.rendering import leaves
from exact.core.terms import E
from exact.previsions.desirable_gambles import DesirableGambles
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, explained, require
from exact.textbook.solutions.prose import say

LARGEST_GAIN = 30


def consistent_gambles(draft: Draft) -> Problem:
    """A gamble that nearly cancels a combination of others, which do not lose without it."""
    gambles = _gambles(draft, "fg" if draft.level.step else "f")
    combination = sum((draft.dice.between(1, 2) * x for x in gambles[1:]), gambles[0])
    change = draft.dice.gamble(draft.space, -1, 1 if draft.verdict else 0)
    last = (change - combination * draft.dice.between(1, 2)).named(
        draft.letter("fgh"[len(gambles)])
    )
    _require_undecided(last, gambles)
    gambles.append(last)
    require(sum(gambles[1:], gambles[0]).min() < 0)
    require(all(min(payoffs) < 0 for payoffs in zip(*gambles)))  # or one outcome would settle it
    verdict = DesirableGambles(draft.space, gambles).avoids_partial_loss()
    require(bool(verdict) == draft.verdict)
    for part in combinations(gambles, len(gambles) - 1):
        require(DesirableGambles(draft.space, part).avoids_partial_loss())
    question = [*_accepts(draft, gambles), say("Do these judgements avoid partial loss?")]
    is_sure = not DesirableGambles(draft.space, gambles).avoids_sure_loss()
    after = [say("A sure loss is a partial loss too.")] if is_sure else []
    return _closed(draft, question, verdict, *after)


def implied_gamble(draft: Draft) -> Problem:
    """A gamble that is, or nearly is, a combination of those accepted."""
    gambles = _gambles(draft, "fg")
    first, second = (gamble * draft.dice.between(1, draft.level.step + 1) for gamble in gambles)
    change = draft.dice.one_of(draft.space.singletons())
    asked = (first + second + (change if draft.verdict else -change)).named(draft.letter("h"))
    _require_undecided(asked, gambles)
    verdict = _membership(draft, DesirableGambles(draft.space, gambles), asked)
    ask = say("Does coherence require that @ is desirable too?", notation.gamble(asked))
    return _closed(draft, [*_accepts(draft, gambles, asked), ask], verdict)


def boundary_gamble(draft: Draft) -> Problem:
    """A gamble of lower prevision zero, so that the prevision cannot say if it is desirable."""
    first, second = gambles = _gambles(draft, "fg")
    more = draft.dice.one_of(draft.space.singletons()) if draft.verdict else second
    asked = (first * draft.dice.between(1, 2) + more).named(draft.letter("h"))
    _require_undecided(asked, gambles)
    model = DesirableGambles(draft.space, [first, E(second) >= 0])
    verdict = _membership(draft, model, asked)
    require(model.lower(asked) == 0)
    f, g, h = map(notation.gamble, (first, second, asked))
    accepts = r"@ finds @ desirable, and also $@ + \varepsilon$ for every $\varepsilon > 0$."
    question = [
        draft.opening(),
        say(accepts, draft.person, f, g),
        phrases.payoffs(first, second, asked),
        say("The natural extension gives @ the lower prevision $0$. Must @ be desirable?", h, h),
    ]
    return _closed(draft, question, verdict)


def implied_price(draft: Draft) -> Problem:
    """The lower prevision that desirable gambles give to another."""
    gambles, asked = _gambles(draft, "fg"), draft.gamble("h")
    model = DesirableGambles(draft.space, gambles)
    bound = model.certify_lower(asked)
    draft.require_simple_proof(bound, fewest_assessments=2 if draft.level.step else 1)
    require(model.avoids_partial_loss())
    ask = say("Find the supremum buying price for @ that this implies.", notation.gamble(asked))
    question = [*_accepts(draft, gambles, asked), ask]
    return explained(question, Answer.of(("Price", bound.value)), bound)


def _gambles(draft: Draft, names: str) -> list[Gamble]:
    reach = 3 + draft.level.step
    gambles = [draft.gamble(name, -reach, reach) for name in names]
    for k, gamble in enumerate(gambles):
        _require_undecided(gamble, gambles[:k])
    return gambles


def _require_undecided(gamble: Gamble, accepted: Sequence[Gamble]) -> None:
    """The gamble must be able to win and to lose, and be no multiple of an accepted one, nor
    always at least or at most what that pays."""
    require(gamble.min() < 0 < gamble.max())
    require(all(gamble * other.max() != other * gamble.max() for other in accepted))
    require(all((gamble - other).min() < 0 < (gamble - other).max() for other in accepted))


def _membership(draft: Draft, model: DesirableGambles, asked: Gamble) -> Verdict:
    require(model.avoids_partial_loss())
    verdict = model.contains(asked)
    require(bool(verdict) == draft.verdict)
    return verdict


def _closed(draft: Draft, question: Sequence[Block], verdict: Verdict, *after: Block) -> Problem:
    """The stakes or masses that settle the question must be simple too."""
    problem = explained(question, Answer.yes_or_no(verdict), verdict, after=after)
    numbers = [Fraction(x) for x in leaves(problem.solution) if isinstance(x, Fraction | int)]
    draft.require_simple(*numbers)
    require(all(abs(number) <= LARGEST_GAIN for number in numbers))
    return problem


def _accepts(draft: Draft, gambles: Sequence[Gamble], *others: Gamble) -> list[Block]:
    accepts = say(
        "@ finds the gambles @ desirable.", draft.person, listed(map(notation.gamble, gambles))
    )
    return [draft.opening(), accepts, phrases.payoffs(*gambles, *others)]


FORMS = [Form(consistent_gambles), Form(implied_gamble), Form(boundary_gamble), Form(implied_price)]
