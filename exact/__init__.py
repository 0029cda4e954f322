"""An exact engine for imprecise probability.

Each name is imported when it is first used, so a program pays only for the theories it needs.
"""

from typing import TYPE_CHECKING

from polyhedra import __version__ as __version__
from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.core import *  # noqa: F403
    from exact.core.rounding import rounded as rounded
    from exact.core.symbols import set_symbols as set_symbols
    from exact.models import Model as Model
    from exact.previsions import *  # noqa: F403
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".core": """
                Assessment Certificate E Event ExactError Gamble InputError LimitError LossError
                MassFunction NotationError P Space Undecided Verdict time_limit""",
            ".core.rounding": "rounded",
            ".core.symbols": "set_symbols",
            ".models": "Model",
            ".previsions": """
                CredalSet DesirableGambles Lexicographic LowerPrevision RegularGambles""",
            ".capacities": """
                BeliefFunction LinearVacuous PBox PariMutuel Possibility Precise
                ProbabilityIntervals SetFunction TwoMonotone Vacuous compare_rules
                conditional_lower_probability extreme_lower_previsions extreme_lower_probabilities
                from_lower_probability independent_natural_extension marginal_extension
                outer_belief_function outer_linear_vacuous strong_product unknown_dependence""",
            ".chains": "MarkovChain",
            ".decisions": "Chance Choice Decision decide optimal optimal_strategies",
            ".parametric": "Parameter ParametricPrevision where_optimal",
            ".polynomials": "Polynomial",
            ".exchangeability": "DirichletMixture Exchangeable ImpreciseDirichlet Independent",
            ".extended": """
                ExtendedCredalSet ExtendedProbability ExtendedSetFunction GeometricFamily
                Pooling""",
            ".networks": "CredalNetwork",
            ".files": "load save",
            ".textbook": "exercises explain find_example plot",
        },
    )
