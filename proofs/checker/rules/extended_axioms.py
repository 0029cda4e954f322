"""The axioms of an extended set function. Each is about an event that is cut into two parts."""

from collections.abc import Callable

from ..arithmetic import event
from ..kinds import checks
from ..limits import require
from ..models.prices import SetFunction
from ..reading import Record, one_of
from ..subsets import bit_mask, nested_events

MOST_SEARCHED = 14
"""The most outcomes on which all pairs of events are tried."""

Axiom = Callable[[int, int, int], bool]
"""It takes the numerators of the values of a part, of the rest, and of the whole."""


def axiom_of(function: SetFunction, quality: str) -> Axiom:
    """The definition of each property."""
    empty, one = function.table.numerators[0], function.table.scale

    def is_capacity(part: int, rest: int, whole: int) -> bool:
        falls_though_positive = rest >= 0 and 0 <= whole < part
        rises_though_negative = rest <= 0 and part < whole <= 0
        is_monotone = not falls_though_positive and not rises_though_negative
        return empty == 0 and -one <= whole <= one and is_monotone

    if quality == "superadditive":
        return lambda part, rest, whole: part + rest <= whole
    if quality == "subadditive":
        return lambda part, rest, whole: part + rest >= whole
    return is_capacity


def property_of(claim: Record) -> str:
    """Read the name of a property."""
    qualities = "an extended capacity", "superadditive", "subadditive"
    return one_of(claim["property"], "property", *qualities)


@checks("extended axioms")
def check_axioms(claim: Record, evidence: Record) -> str:
    """Premises: the axiom holds for every event and every part of it.
    Conclusion: the set function has the property.
    Why: that is its definition.
    """
    function, quality = SetFunction(claim, MOST_SEARCHED), property_of(claim)
    holds, values = axiom_of(function, quality), function.table.numerators
    for part, whole in nested_events(len(function.outcomes), function.table.bulk):
        require(holds(values[part], values[whole - part], values[whole]), "an axiom fails")
    return f"{function.in_words()}: it is {quality}"


@checks("extended axioms fail")
def check_failure(claim: Record, evidence: Record) -> str:
    """Premises: the event `part` lies in the event `whole`, and the axiom fails for them.
    Conclusion: the set function lacks the property.
    Why: the property asks it of all such events.
    """
    function, quality = SetFunction(claim), property_of(claim)
    holds, values = axiom_of(function, quality), function.table.numerators
    part = bit_mask(event(evidence["part"], len(function.outcomes)))
    whole = bit_mask(event(evidence["whole"], len(function.outcomes)))
    fails = part & ~whole == 0 and not holds(values[part], values[whole - part], values[whole])
    require(fails, "these events break no axiom")
    return f"{function.in_words()}: it is not {quality}"
