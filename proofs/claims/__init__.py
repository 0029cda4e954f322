"""Prove a claim for every finite space and every model of a class, or refute it."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from proofs.claims.counterexamples import Counterexample
    from proofs.claims.papers import Lemmas, prove_file
    from proofs.claims.prover import prove
    from proofs.claims.reading import CLASSES
    from proofs.claims.results import Result

    __all__ = ["CLASSES", "Counterexample", "Lemmas", "Result", "prove", "prove_file"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".counterexamples": "Counterexample",
            ".papers": "Lemmas prove_file",
            ".prover": "prove",
            ".reading": "CLASSES",
            ".results": "Result",
        },
    )
