"""Problems on sets of desirable gambles."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from exact.core import notation
from exact.core.certificates import Verdict
from exact.core.display import Block, Inline, Paragraph, listed
from exact.core.gambles import Gamble
from exact.core.symbols import math, words
from exact.core.terms import E
from exact.previsions.desirable_gambles import DesirableGambles
from exact.textbook import wording
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    assessments_used,
    certificates_of,
    numbers_of,
)
from exact.textbook.solutions import explain


def consistent_gambles(draft: Draft) -> Problem | None:
    """Gambles of which no two lose together, though all of them may."""
    gambles = _gambles(draft, "fgh" if draft.level.step else "fg")
    if gambles is None:
        return None
    verdict = DesirableGambles(draft.space, gambles).avoids_partial_loss()
    if bool(verdict) != draft.verdict or sum(gambles[1:], gambles[0]).min() >= 0:
        return None
    parts = combinations(gambles, len(gambles) - 1)
    if not all(DesirableGambles(draft.space, part).avoids_partial_loss() for part in parts):
        return None
    ask = Paragraph("Do these judgements avoid partial loss?")
    return _closed([*_accepts(draft, gambles), ask], verdict, gambles)


def implied_gamble(draft: Draft) -> Problem | None:
    """A gamble that is, or nearly is, a combination of those accepted."""
    gambles = _gambles(draft, "fg")
    if gambles is None:
        return None
    first, second = (gamble * draft.dice.between(1, draft.level.step + 1) for gamble in gambles)
    change = draft.dice.one_of(draft.space.singletons())
    asked = (first + second + (change if draft.verdict else -change)).named("h")
    model = DesirableGambles(draft.space, gambles)
    if not _is_open(asked, gambles) or not model.avoids_partial_loss():
        return None
    verdict = model.contains(asked)
    if bool(verdict) != draft.verdict:
        return None
    ask = words("Does coherence require that @ is desirable too?", notation.argument(asked))
    return _closed([*_accepts(draft, gambles, asked), Paragraph(ask)], verdict, [*gambles, asked])


def boundary_gamble(draft: Draft) -> Problem | None:
    """A gamble of lower prevision zero, so that the prevision cannot say if it is desirable."""
    gambles = _gambles(draft, "fg")
    if gambles is None:
        return None
    first, second = gambles
    asked = first * draft.dice.between(1, 2)
    asked += draft.dice.one_of(draft.space.singletons()) if draft.verdict else second
    asked = asked.named("h")
    model = DesirableGambles(draft.space, [first, E(second) >= 0])
    if not _is_open(asked, gambles) or not model.avoids_partial_loss() or model.lower(asked) != 0:
        return None
    verdict = model.contains(asked)
    if bool(verdict) != draft.verdict:
        return None
    f, g, h = map(notation.argument, (first, second, asked))
    accepts = words(r" finds @ desirable, and also $@ + \varepsilon$ for every ", f, g)
    ask = words("The natural extension gives @ the lower prevision $0$. Is @ desirable?", h, h)
    question: list[Block] = [
        Paragraph([draft.opening(), draft.person, accepts, math(r"\varepsilon > 0"), "."]),
        wording.payoffs(first, second, asked),
        Paragraph(ask),
    ]
    return _closed(question, verdict, [*gambles, asked])


def implied_price(draft: Draft) -> Problem | None:
    """The lower prevision that desirable gambles give to another."""
    gambles, asked = _gambles(draft, "fg"), draft.dice.gamble(draft.space).named("h")
    if gambles is None:
        return None
    model = DesirableGambles(draft.space, gambles)
    if not model.avoids_sure_loss() or not model.avoids_partial_loss():
        return None
    bound = model.certify_lower(asked)
    if assessments_used(bound) < (2 if draft.level.step else 1):
        return None
    if not draft.is_simple(bound.value, *bound.evidence["mass"]):
        return None
    price = wording.extension("lower", asked)
    ask = words("Find the supremum buying price @ that this implies.", price)
    return Problem(
        [*_accepts(draft, gambles, asked), Paragraph(ask)],
        Answer.of((price, bound.value)),
        explain(bound).blocks,
        [bound],
        numbers_of((), *gambles, asked),
    )


def _gambles(draft: Draft, names: str) -> list[Gamble] | None:
    """Gambles that can each both win and lose."""
    reach = 3 + draft.level.step
    gambles = [draft.dice.gamble(draft.space, -reach, reach).named(name) for name in names]
    return gambles if all(_is_open(x, gambles[:k]) for k, x in enumerate(gambles)) else None


def _is_open(gamble: Gamble, accepted: Sequence[Gamble]) -> bool:
    """Whether the gamble can win and lose, and is no multiple of an accepted one."""
    if gamble.min() >= 0 or gamble.max() <= 0:
        return False
    return all(gamble * other.max() != other * gamble.max() for other in accepted)


def _accepts(draft: Draft, gambles: Sequence[Gamble], *others: Gamble) -> list[Block]:
    names: Inline = listed([notation.argument(gamble) for gamble in gambles])
    text = words("@@ finds the gambles @ desirable.", draft.opening(), draft.person, names)
    return [Paragraph(text), wording.payoffs(*gambles, *others)]


def _closed(question: Sequence[Block], verdict: Verdict, gambles: Sequence[Gamble]) -> Problem:
    answer, solution = Answer.yes_or_no(verdict), explain(verdict).blocks
    return Problem(question, answer, solution, certificates_of(verdict), numbers_of((), *gambles))


FORMS = [Form(consistent_gambles), Form(implied_gamble), Form(boundary_gamble), Form(implied_price)]
