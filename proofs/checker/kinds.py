"""Which module defines each kind of claim and each kind of model.

A new theory adds its module, and one line to `MODULES`.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from .limits import RUN, Rejected
from .reading import Record, record, show


class Module(NamedTuple):
    """A module of this package, with the kinds of claim and of model that it defines."""

    name: str
    claims: Sequence[str] = ()
    models: Sequence[str] = ()


MODULES = [
    Module("models.assessments", models=["assessments"]),
    Module("models.hulls", models=["vertices"]),
    Module("models.lexicographic", models=["lexicographic"]),
    Module("models.exchangeable", models=["exchangeable"]),
    Module("rules.conjunctions", ["all"]),
    Module("rules.bounds", ["lower", "upper"]),
    Module("rules.loss", ["avoids sure loss", "sure loss", "avoids partial loss", "partial loss"]),
    Module("rules.coherence", ["coherent", "incoherent"]),
    Module("rules.variances", ["lower variance", "upper variance"]),
    Module("rules.inclusion", ["included", "not included"]),
    Module("rules.desirability", ["desirable", "not desirable"]),
    Module("rules.decisions", ["decision"]),
    Module("rules.infinite", ["lower bracket", "upper bracket", "infinite sure loss"]),
    Module("rules.infinite", ["infinite avoids sure loss", "infinite avoids partial loss"]),
    Module("rules.extended", ["extended lower", "extended upper", "extended avoids sure loss"]),
    Module("rules.extended_axioms", ["extended axioms", "extended axioms fail"]),
    Module("rules.dutch_books", ["Dutch book", "no Dutch book"]),
    Module("claims.proofs", ["proved"]),
    Module("claims.counterexamples", ["refuted"]),
    Module("rules.credal_lists", ["vertices", "facets"]),
    Module("rules.marginals", ["time consistent", "extendable"]),
    Module("rules.polyhedra", ["polyhedron vertices", "polyhedron facets"]),
    Module("rules.networks", ["network lower", "network upper", "network coherent"]),
    Module("rules.local", ["local lower", "local upper", "local coherent", "local incoherent"]),
    Module("rules.local", ["local avoids sure loss", "local sure loss"]),
    Module("rules.local", ["local avoids partial loss", "local partial loss"]),
    Module("rules.chains", ["after steps", "hitting probability", "hitting time"]),
    Module("rules.trees", ["decision tree"]),
    Module("rules.formulas", ["lower formula", "upper formula", "region"]),
]
CLAIMS = {kind: module.name for module in MODULES for kind in module.claims}
MODELS = {kind: module.name for module in MODULES for kind in module.models}

Check = Callable[[Record, Record], str]
"""It takes a claim and its evidence, and returns the claim in words or raises `Rejected`."""

_checks: dict[str, Check] = {}


def checks(*kinds: str) -> Callable[[Check], Check]:
    """Make a function the check of these kinds of claim."""

    def register(function: Check) -> Check:
        _checks.update(dict.fromkeys(kinds, function))
        return function

    return register


def load(name: str) -> None:
    """Import a module of this package, and note that the check relies on it."""
    if name not in RUN.modules:
        import_module(f".{name}", __package__)
        RUN.modules.add(name)


def load_kind(kind: object, what: str, modules: dict[str, str]) -> str:
    """Read a kind of claim or of model, and load the module that defines it."""
    if type(kind) is not str or kind not in modules:
        raise Rejected(f"unknown kind of {what} {show(kind)}")
    load(modules[kind])
    return kind


def verify(claim: object, evidence: object) -> str:
    """Check one claim by the rules of its kind, and return it in words."""
    stated = record(claim)
    return _checks[load_kind(stated["kind"], "claim", CLAIMS)](stated, record(evidence))
