"""Extended probabilities: signed beliefs about a space that is still being discovered.

The theory is that of Caprio and Mukherjee, Extended Probabilities and their Application to
Statistical Inference.
"""

from exact.extended.credal_sets import ExtendedCredalSet
from exact.extended.probabilities import ExtendedProbability

__all__ = ["ExtendedCredalSet", "ExtendedProbability"]
