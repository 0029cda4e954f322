"""The generators of a cone that is given by constraints, and by duality the converse.

`engines` chooses the method. `incidences` is the double description method with the combinatorial
adjacency test of `adjacency`; `perturbed` is the same idea on a stored `graph`, with the numbers
in `arithmetic`; `primal_dual` probes for few rays behind many rows; `cddlib`
is the adapter to cdd.
"""

from polyhedra.enumeration.budget import MEMORY
from polyhedra.enumeration.engines import ENGINES, check_settings, extreme_rays

__all__ = ["ENGINES", "MEMORY", "check_settings", "extreme_rays"]
