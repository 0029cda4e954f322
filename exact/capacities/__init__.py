"""Set functions, the standard models, products of models, and extreme models."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.capacities.beliefs import BeliefFunction as BeliefFunction
    from exact.capacities.chains import PBox as PBox
    from exact.capacities.chains import Possibility as Possibility
    from exact.capacities.extremes import extreme_lower_previsions as extreme_lower_previsions
    from exact.capacities.extremes import extreme_lower_probabilities as extreme_lower_probabilities
    from exact.capacities.intervals import LinearVacuous as LinearVacuous
    from exact.capacities.intervals import PariMutuel as PariMutuel
    from exact.capacities.intervals import Precise as Precise
    from exact.capacities.intervals import ProbabilityIntervals as ProbabilityIntervals
    from exact.capacities.intervals import Vacuous as Vacuous
    from exact.capacities.lower_probabilities import TwoMonotone as TwoMonotone
    from exact.capacities.lower_probabilities import (
        from_lower_probability as from_lower_probability,
    )
    from exact.capacities.lower_probabilities import outer_belief_function as outer_belief_function
    from exact.capacities.lower_probabilities import outer_linear_vacuous as outer_linear_vacuous
    from exact.capacities.products import (
        independent_natural_extension as independent_natural_extension,
    )
    from exact.capacities.products import marginal_extension as marginal_extension
    from exact.capacities.products import strong_product as strong_product
    from exact.capacities.products import unknown_dependence as unknown_dependence
    from exact.capacities.rules import compare_rules as compare_rules
    from exact.capacities.rules import (
        conditional_lower_probability as conditional_lower_probability,
    )
    from exact.core.set_functions import SetFunction as SetFunction
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".beliefs": "BeliefFunction",
            ".chains": "PBox Possibility",
            ".extremes": "extreme_lower_previsions extreme_lower_probabilities",
            ".intervals": "LinearVacuous PariMutuel Precise ProbabilityIntervals Vacuous",
            ".lower_probabilities": """
                TwoMonotone from_lower_probability outer_belief_function outer_linear_vacuous""",
            ".products": """
                independent_natural_extension marginal_extension strong_product
                unknown_dependence""",
            ".rules": "compare_rules conditional_lower_probability",
            "exact.core.set_functions": "SetFunction",
        },
    )
