"""Decisions: which options a criterion keeps as optimal, and which it drops."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import Number, Vector, combination, mass_function, number, times, total
from ..kinds import checks
from ..limits import require
from ..models.assessments import (
    SIGNS,
    Accepted,
    Model,
    Question,
    Term,
    model_of,
    rule_in_words,
    rule_of,
)
from ..reading import Record, listing, one_of, place_in, records, sequence
from ..words import number_in_words
from .linear import member, require_consistency, require_value, usable

BY_SCORES = ("gamma-maximin", "gamma-maximax", "hurwicz", "interval-dominance")
BY_MEMBERS = ("maximality", "e-admissibility")


class Decision(NamedTuple):
    """The claim. The options share their condition, and `kept` and `dropped` are positions."""

    model: Model
    options: list[Term]
    rule: str | None
    criterion: str
    pessimism: Number | None
    kept: list[int]
    dropped: list[int]


def read_criterion(claim: Record) -> tuple[str, Number | None]:
    """Its name, and for Hurwicz's the pessimism."""
    criterion = one_of(claim["criterion"], "criterion", *BY_SCORES, *BY_MEMBERS)
    pessimism = number(claim["pessimism"]) if criterion == "hurwicz" else None
    require(pessimism is None or 0 <= pessimism <= 1, "the pessimism is not between 0 and 1")
    return criterion, pessimism


def read_decision(claim: Record) -> Decision:
    """It need not judge every option."""
    model = model_of(claim, "assessments", "vertices", "exchangeable")
    criterion, pessimism = read_criterion(claim)
    options = [model.term(gamble, claim) for gamble in sequence(claim["options"])]
    kept = [place_in(options, k) for k in sequence(claim["kept"])]
    dropped = [place_in(options, k) for k in sequence(claim["dropped"])]
    judged = kept + dropped
    require(bool(judged) and len(set(judged)) == len(judged), "an option is judged twice, or none")
    return Decision(model, options, rule_of(claim), criterion, pessimism, kept, dropped)


class Options:
    """The options on the states of the model that answers for their condition."""

    def __init__(self, decision: Decision) -> None:
        asked = [option.question("lower") for option in decision.options]
        model = decision.model.given(asked[0].weights, decision.rule)
        self.model: Accepted = model.accepted
        self.rule = decision.rule
        self.weights = model.lift(asked[0].weights)
        self.gambles = [model.lift(question.weighted) for question in asked]

    def require_lower(
        self, terms: Sequence[tuple[Number, Vector]], price: Number, evidence: Record
    ) -> None:
        """Apply `require_value` to a sum of multiples of the gambles."""
        asked = Question(combination(self.weights.size, terms), self.weights)
        require_value(self.model, asked, self.rule, price, evidence)

    def previsions(self, side: str, evidence: Record) -> list[Number]:
        """The lower or upper prevision of each option, as the evidence establishes it."""
        parts, sign = records(evidence[side], len(self.gambles)), SIGNS[side]
        values = [number(part["value"]) for part in parts]
        for gamble, value, part in zip(self.gambles, values, parts):
            self.require_lower([(sign, gamble)], sign * value, part)
        return values


def scores(
    decision: Decision, options: Options, evidence: Record
) -> tuple[Sequence[Number], Number]:
    """The score of each option under the criterion, and the score that an optimal one reaches."""
    if decision.criterion == "interval-dominance":
        return options.previsions("upper", evidence), max(options.previsions("lower", evidence))
    found: Sequence[Number]
    if decision.pessimism is not None:
        weight = decision.pessimism
        bounds = zip(options.previsions("lower", evidence), options.previsions("upper", evidence))
        found = [total([times(weight, x), times(1 - weight, y)]) for x, y in bounds]
    elif decision.criterion == "gamma-maximin":
        found = options.previsions("lower", evidence)
    else:
        found = options.previsions("upper", evidence)
    return found, max(found)


def require_scores(decision: Decision, options: Options, evidence: Record) -> None:
    """The verdicts of a criterion that compares bounds.

    Premises: `lower` and `upper`, as the criterion needs them, establish that prevision for every
    option. Each kept option reaches the score that is needed, and no dropped one does.
    Conclusion: the kept options are optimal, and the dropped ones are not.
    Why: `scores` is the definition of each criterion.
    """
    found, needed = scores(decision, options, evidence)
    require(all(found[k] >= needed for k in decision.kept), "an option is wrongly kept")
    require(all(found[k] < needed for k in decision.dropped), "an option is wrongly dropped")


def require_beaten(options: Options, option: int, criterion: str, evidence: Record) -> None:
    """An option is not maximal, or not E-admissible.

    Premises: the mixture of options with the weights `by`, minus this option, has the positive
    lower prevision `value`. For maximality the mixture is a single option.
    Conclusion: the criterion drops the option.
    Why: for maximality that is the definition. And if a mixture is better under every member,
    then under each member some option is.
    """
    weights, value = mass_function(evidence["by"], len(options.gambles)), number(evidence["value"])
    require(criterion != "maximality" or 1 in weights.values, "maximality knows no mixtures")
    require(value > 0, "an option is not beaten")
    exchange = [*zip(weights.values, options.gambles), (-1, options.gambles[option])]
    options.require_lower(exchange, value, evidence)


def expectations(options: Options, evidence: Record) -> list[Vector]:
    """For each of the `masses`, a positive multiple of the options' conditional expectations.

    Premises: the model avoids partial loss. Each mass gives the condition a positive probability,
    and is a member for the pairs that the `layers` leave; regular extension has no layers.
    Conclusion: once conditioned, each lies in the conditional credal set.
    Why: by `require_at_most`, its expectation of any gamble is at least the lower prevision.
    """
    listed = sequence(evidence["masses"])
    require(bool(listed), "there is no mass function")
    require_consistency(options.model, evidence.get("consistency", listed[:1]))
    layers = [] if options.rule == "regular" else evidence.get("layers", [])
    left = usable(options.model, layers, options.weights)
    members = [member(left, data) for data in listed]
    for masses in members:
        require(masses.scaled_dot(options.weights) > 0, "a mass function misses the condition")
    return [Vector.of([masses.dot(gamble) for gamble in options.gambles]) for masses in members]


def require_maximal(option: int, tables: Sequence[Vector]) -> None:
    """An option is maximal.

    Premises: no rival is better under all of these members of the conditional credal set.
    Conclusion: no rival, minus the option, has a positive lower prevision.
    Why: the lower prevision is at most the expectation under any one member.
    """
    always_better = set.intersection(*(table.places_above(option) for table in tables))
    require(not always_better, "the mass functions do not defend an option")


def require_e_admissible(option: int, tables: Sequence[Vector]) -> None:
    """An option is E-admissible.

    Premises: under one of these members of the conditional credal set, no rival is better.
    Conclusion: the option is E-admissible.
    Why: that is the definition.
    """
    is_best = any(not table.places_above(option) for table in tables)
    require(is_best, "the mass functions do not defend an option")


def require_decision(decision: Decision, evidence: Record) -> None:
    """Apply the rules for the decision's criterion."""
    options = Options(decision)
    if decision.criterion in BY_SCORES:
        require_scores(decision, options, evidence)
        return
    for option, part in zip(decision.dropped, records(evidence["beaten"], len(decision.dropped))):
        require_beaten(options, option, decision.criterion, part)
    tables = expectations(options, evidence) if decision.kept else []
    for option in decision.kept:
        if decision.criterion == "maximality":
            require_maximal(option, tables)
        else:
            require_e_admissible(option, tables)


@checks("decision")
def check_decision(claim: Record, evidence: Record) -> str:
    """Read a decision, and apply `require_decision`."""
    decision = read_decision(claim)
    require_decision(decision, evidence)
    return sentence(decision)


def criterion_in_words(decision: Decision) -> str:
    """With its pessimism and its rule of conditioning, if it has those."""
    criterion = decision.criterion
    if decision.pessimism is not None:
        criterion += f" with pessimism {number_in_words(decision.pessimism)}"
    return criterion + rule_in_words(decision.rule)


def sentence(decision: Decision) -> str:
    """The claim in words, which say so if some options are not judged."""
    options, kept, dropped = decision.options, decision.kept, decision.dropped
    among = listing(range(len(options)), lambda k: f"{k}: {options[k].in_words()}", "; ")
    criterion = criterion_in_words(decision)
    verdicts = [
        f"{verb} {places}" for verb, places in (("keeps", kept), ("drops", dropped)) if places
    ]
    words = (
        f"{decision.model.words}: of the options [{among}], {criterion} {' and '.join(verdicts)}"
    )
    others = sorted(set(range(len(options))) - {*kept, *dropped})
    if others:
        words += f"; only those are judged, and nothing is claimed about [{listing(others, str)}]"
    return words
