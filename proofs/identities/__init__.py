"""Identities in indeterminates: at given sizes with FLINT, and at symbolic sizes with SymPy."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from proofs.identities.results import Identity
    from proofs.identities.sized import Chances, verify
    from proofs.identities.symbolic import verify_for_all

    __all__ = ["Chances", "Identity", "verify", "verify_for_all"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {".results": "Identity", ".sized": "Chances verify", ".symbolic": "verify_for_all"},
    )
