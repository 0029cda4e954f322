"""The generators of a cone that is given by constraints, and by duality the converse.

`engines` starts the double description method on Python's integers (`incidences`). If the cone is
not small, it lets these methods `race`:

- `degenerate` carries on with the same steps on arrays, with the test of `adjacency`;
- `perturbed` is the same idea on a stored `graph`, with the numbers in `arithmetic`;
- `orbits` finds one ray of each orbit under the group of `symmetry`;
- `primal_dual` probes for few rays behind many rows.

`cddlib` is the adapter to cdd.
"""

from polyhedra.enumeration.budget import MEMORY
from polyhedra.enumeration.engines import ENGINES, check_settings, extreme_rays, irredundant

__all__ = ["ENGINES", "MEMORY", "check_settings", "extreme_rays", "irredundant"]
