"""Exchangeable lower previsions, after De Cooman, Quaeghebeur and Miranda."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.exchangeability.consistency import is_time_consistent, signed_mixture
    from exact.exchangeability.families import DirichletMixture, ImpreciseDirichlet, Independent
    from exact.exchangeability.models import Exchangeable
    from exact.exchangeability.operators import (
        atom,
        count_multinomial,
        count_vector,
        cylindrical_extension,
        hypergeometric_mean,
        lift,
        marginalise,
        multinomial,
        on_sequences,
        permute,
    )
    from exact.exchangeability.symbolic import SymbolicGamble
    from exact.exchangeability.symmetry import is_exchangeable, symmetrised
    from exact.polynomials.counts import atom_size

    __all__ = [
        "DirichletMixture",
        "Exchangeable",
        "ImpreciseDirichlet",
        "Independent",
        "SymbolicGamble",
        "atom",
        "atom_size",
        "count_multinomial",
        "count_vector",
        "cylindrical_extension",
        "hypergeometric_mean",
        "is_exchangeable",
        "is_time_consistent",
        "lift",
        "marginalise",
        "multinomial",
        "on_sequences",
        "permute",
        "signed_mixture",
        "symmetrised",
    ]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".consistency": "is_time_consistent signed_mixture",
            ".families": "DirichletMixture ImpreciseDirichlet Independent",
            ".models": "Exchangeable",
            ".operators": """
                atom atom_size count_multinomial count_vector cylindrical_extension
                hypergeometric_mean lift marginalise multinomial on_sequences permute""",
            ".symbolic": "SymbolicGamble",
            ".symmetry": "is_exchangeable symmetrised",
        },
    )
