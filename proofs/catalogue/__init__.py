"""The statements of three papers and Walley's consequences of coherence, checked when asked."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from proofs.catalogue.reports import Report
    from proofs.catalogue.running import theorems

    __all__ = ["Report", "theorems"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__, {".reports": "Report", ".running": "theorems"}
    )
