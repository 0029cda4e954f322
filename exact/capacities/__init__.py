"""Set functions, the standard models, products of models, and extreme models."""

from exact.capacities.beliefs import BeliefFunction
from exact.capacities.chains import PBox, Possibility
from exact.capacities.extremes import extreme_lower_previsions, extreme_lower_probabilities
from exact.capacities.intervals import (
    LinearVacuous,
    PariMutuel,
    Precise,
    ProbabilityIntervals,
    Vacuous,
)
from exact.capacities.lower_probabilities import (
    TwoMonotone,
    from_lower_probability,
    outer_belief_function,
    outer_linear_vacuous,
)
from exact.capacities.products import (
    independent_natural_extension,
    marginal_extension,
    strong_product,
    unknown_dependence,
)
from exact.capacities.rules import compare_rules, conditional_lower_probability
from exact.core.set_functions import SetFunction

__all__ = [
    "BeliefFunction",
    "LinearVacuous",
    "PBox",
    "PariMutuel",
    "Possibility",
    "Precise",
    "ProbabilityIntervals",
    "SetFunction",
    "TwoMonotone",
    "Vacuous",
    "compare_rules",
    "conditional_lower_probability",
    "extreme_lower_previsions",
    "extreme_lower_probabilities",
    "from_lower_probability",
    "independent_natural_extension",
    "marginal_extension",
    "outer_belief_function",
    "outer_linear_vacuous",
    "strong_product",
    "unknown_dependence",
]
