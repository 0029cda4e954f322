"""Why a model does or does not avoid loss, is coherent, or holds a gamble."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from exact.core.assessments import Bound, tightest
from exact.core.display import Block, Heading, Paragraph, abridged_table, joined
from exact.core.gambles import Gamble
from exact.previsions.desirability import is_positive
from exact.previsions.inference import Inference
from exact.previsions.programs import Stakes, SureLoss
from exact.previsions.reduction import opposite, per_unit, reduce_against
from exact.textbook.solutions.bounds import Goal, explain_forcing, explain_layers
from exact.textbook.solutions.simplest import in_integers, simplest
from exact.textbook.solutions.worksheet import Worksheet, bet, combination, multiple

Data = Mapping[str, Any]


def sure_loss(sheet: Worksheet, evidence: Data) -> Iterator[Block]:
    def prove(inference: Inference) -> Stakes | None:
        return inference.member.stakes if isinstance(inference.member, SureLoss) else None

    wager = simplest(sheet, evidence["stakes"], prove)
    yield Paragraph(["Accepting the bets means accepting ", combination(wager), ":"])
    yield from sheet.payoffs(wager)
    yield Paragraph(["That loses at least ", -sheet.total(wager).max(), " whatever happens."])


def partial_loss(sheet: Worksheet, evidence: Data) -> Iterator[Block]:
    def prove(inference: Inference) -> Stakes | None:
        return inference.reduction.stakes if inference.reduction.stakes.entries else None

    wager = simplest(sheet, evidence["stakes"], prove)
    yield Paragraph(["Accepting the bets means accepting ", combination(wager), ":"])
    yield from sheet.payoffs(wager)
    if all(sheet.pairs[i].margin.is_zero() for i in wager):
        yield Paragraph("That never gains, yet a sum of desirable gambles is desirable.")
        return
    yield sheet.bonuses()
    yield Paragraph("That never gains, and it loses wherever one of the bets is owed a bonus.")


def avoids_sure_loss(sheet: Worksheet, evidence: Data) -> Iterator[Block]:
    if sheet.pairs:
        masses = evidence["mass"]
        worth = sheet.expectations(masses, range(len(sheet.pairs)))
        yield Paragraph(
            [
                ["Under the mass function ", masses.formula(), " no bet has an expected loss ("],
                [worth, "). Nor then has any sum of them, so none loses at every outcome."],
            ]
        )


def avoids_partial_loss(sheet: Worksheet, evidence: Data) -> Iterator[Block]:
    if sheet.pairs:
        yield sheet.bonuses()
        yield Paragraph(
            "Suppose that a sum of bets, each with its small bonus, never gains. Under each of the"
            " following layers no remaining bet has an expected loss, so a bet with an expected"
            " gain, or whose bonus the layer sees, is not in the sum."
        )
        yield from explain_layers(sheet, evidence["consistency"])
        yield Paragraph("No bet is left, so there is no such sum.")


def coherent(bounds: Sequence[Bound], evidence: Data) -> Iterator[Block]:
    def row(bound: Bound, part: Data) -> list[Any]:
        layers = [layer.formula() for layer in part.get("layers", ())]
        return [bound.formula(), joined([*layers, part["mass"].formula()], " then ")]

    if bounds:
        yield Paragraph(
            "No bound can be tightened, as a mass function that the bets allow attains it:"
        )
        rows = map(row, tightest(bounds).values(), evidence["attained"])
        yield abridged_table(["bound", "attained by"], rows)
        if any("layers" in part for part in evidence["attained"]):
            yield Paragraph(
                "Of several mass functions, the last attains the bound. Those before it are layers"
                " outside the condition, and it need not respect the bets that they rule out."
            )


def incoherent(
    sheet: Worksheet, bounds: Sequence[Bound], evidence: Data, goal_of: Callable[[Bound], Goal]
) -> Iterator[Block]:
    counted, program = list(tightest(bounds).values()), Inference(sheet.space, sheet.pairs).program
    for part in evidence["tightened"]:
        bound = counted[part["bound"]]
        goal = goal_of(bound._replace(price=part["value"]))
        yield Heading([bound.formula(), " tightens to ", goal.value])
        yield from explain_forcing(sheet, goal, part, not program.lowest(goal.weights))


def desirability(sheet: Worksheet, claim: Data, evidence: Data) -> Iterator[Block]:
    gamble: Gamble = claim["gamble"]
    if "given" in claim and not is_positive(gamble):
        yield Paragraph("After the observation, a gamble counts as called off outside it.")
        gamble = gamble * claim["given"]
    if "stakes" in evidence:
        yield from _member(sheet, gamble, evidence["stakes"])
    elif "layers" in evidence:
        yield from [sheet.bonuses()] * bool(sheet.pairs)
        yield Paragraph(
            [
                "If it were desirable, then also accepting its opposite, as one more bet ",
                [bet(len(sheet.pairs)), " without a bonus, would give a sum of bets that never"],
                " gains. Under each of these layers no remaining bet has an expected loss, so",
                " a bet with an expected gain, or whose bonus the layer sees, is in no such sum.",
            ]
        )
        pairs = [*sheet.pairs, opposite(gamble)]
        yield from explain_layers(Worksheet(sheet.space, pairs, ()), evidence["layers"])
    else:
        yield Paragraph("It can gain and cannot lose." if is_positive(gamble) else "It never pays.")


def _member(sheet: Worksheet, gamble: Gamble, stakes: Stakes) -> Iterator[Block]:
    def prove(inference: Inference) -> Stakes | None:
        found = reduce_against(inference.pairs, gamble).stakes
        return per_unit(found) if found.entries else None

    wager, factor = in_integers(simplest(sheet, per_unit(stakes), prove))
    is_owed = not all(sheet.pairs[i].margin.is_zero() for i in wager)
    yield from [sheet.bonuses()] * is_owed
    yield from sheet.payoffs(wager, (multiple(factor, "the gamble"), gamble * factor))
    yield Paragraph(
        [
            "The gamble" if factor == 1 else ["The gamble, taken ", factor, " times,"],
            [" pays at least as much as the accepted ", combination(wager)],
            ", and more wherever one of those bets is owed a bonus" * is_owed,
            ". So it is desirable too.",
        ]
    )
