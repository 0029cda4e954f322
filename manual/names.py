"""Which names the reference lists, and which members of their classes."""

import inspect
from functools import cache, cached_property
from importlib import import_module
from pkgutil import resolve_name
from types import FunctionType

from manual import source

PACKAGES = ("exact", "polyhedra", "proofs")
SUBPACKAGES = (
    "exact.exchangeability",
    "exact.extended",
    "exact.files",
    "exact.polynomials",
    "exact.textbook",
    "proofs.identities.exchangeability",
)
"""Users import from these too, so all that they export is listed."""

SINGLE_NAMES = (
    "exact.language.parse",
    "exact.language.typeset",
    "exact.language.written",
    "proofs.checker.check",
    "proofs.checker.Rejected",
    "proofs.lean.export.export",
)
"""What users import from modules that otherwise serve the library."""

RESULTS = (
    "exact.core.display.Displayable",
    "exact.core.products.ProductSpace",
    "exact.core.set_functions.MobiusMasses",
    "exact.models.queries.Interval",
    "exact.previsions.desirability.Classification",
    "exact.capacities.extremes.Extremes",
    "exact.capacities.rules.Comparison",
    "exact.chains.results.ByState",
    "exact.decisions.strategies.Strategies",
    "exact.decisions.strategies.Strategy",
    "exact.exchangeability.frequencies.Frequencies",
    "polyhedra.rows.Rows",
)
"""Classes that users are handed, and need not import."""

INTERNAL = frozenset(
    """
    actual_in actual_space admitted aligned as_masses assessed assignment at_mask bit_length blank
    blocks captions cell certificate_of_dropped checked_position conditioned cone contains_given
    credal_set_given cuts cylinder describe digits discovered distance_or_bounds domain dot_each
    ends engine event_where expectation explicit form formula gamble_at has
    has_conditional_assessments has_many_propositions has_values_among hash_of hashing_weights
    homogeneous identity inference is_fixed is_introduced is_large is_listable knowing knowing_total
    layout levels mention multiples numbers numerator_at of parts projection proportional_to quoted
    rational_form require_listable require_same rewards row runs scene shows_solutions sizes_of
    solved_by sparse still_latent subspace support_size total_numerator under unfitted updated
    values_at written_out
    Algebraic.enclosure Algebraic.field Algebraic.ratio Algebraic.value_of ByState.get ByState.title
    Certificate.about Certificate.origin Exchangeable.after Family.priors MarkovChain.statement
    Model.statement Parameter.condition Parameter.mapped ParametricPrevision.bounds
    ParametricPrevision.dilates Polynomial.at ProductSpace.number ProductSpace.position
    SetFunction.statement Space.condition SparseVector.reduced StandardModel.name
    Strategies.decision Strategies.title SymbolicGamble.entries Vector.entries
    """.split()
)
"""Members that other modules of the library call, and that are not meant for users. With the name
of a class, the entry holds for that class and its subclasses alone."""


@cache
def public_names() -> dict[str, object]:
    """All that the reference lists, by its full name. Each thing has only its shortest name."""
    paths = [f"{module}.{name}" for module in PACKAGES + SUBPACKAGES for name in _exports(module)]
    found: dict[str, object] = {}
    for path in [*paths, *SINGLE_NAMES, *RESULTS]:
        thing = resolve_name(path)
        if not any(thing is other for other in found.values()):
            found[path] = thing
    return found


def _exports(path: str) -> list[str]:
    module = import_module(path)
    if hasattr(module, "__all__"):
        return list(module.__all__)
    functions = inspect.getmembers(module, inspect.isfunction)
    return [name for name, thing in functions if thing.__module__ == path and name[0] != "_"]


def listed_bases(kind: type) -> dict[str, type]:
    """The bases of a class that have entries of their own, the nearest first."""
    return {
        path: base
        for base in kind.__mro__[1:]
        for path, thing in public_names().items()
        if thing is base
    }


def methods(kind: type) -> list[str]:
    """The public methods and properties of a class, but those that a listed base explains."""
    routines = (FunctionType, classmethod, staticmethod, property, cached_property)
    names = dict.fromkeys(  # in the order of the source, which puts the main questions first
        name
        for owner in _own_classes(kind)
        for name, member in vars(owner).items()
        if isinstance(member, routines) and _is_for_users(kind, name)
    )
    return [name for name in names if not _only_overrides(kind, name)]


def attributes(kind: type) -> list[source.Attribute]:
    """The public attributes that a class adds to those of its listed bases."""
    shown = set(methods(kind))
    for base in listed_bases(kind).values():
        shown.update(methods(base), (attribute.name for attribute in attributes(base)))
    found: dict[str, source.Attribute] = {}
    for owner in _own_classes(kind):
        for attribute in source.attributes(owner):
            if attribute.name not in shown and _is_for_users(kind, attribute.name):
                found.setdefault(attribute.name, attribute)
    return list(found.values())


def _own_classes(kind: type) -> list[type]:
    """The class, and those of our bases whose members no other entry shows."""
    bases = listed_bases(kind).values()
    return [
        owner
        for owner in kind.__mro__
        if owner.__module__.partition(".")[0] in PACKAGES
        and not any(owner in base.__mro__ for base in bases)
    ]


def _is_for_users(kind: type, name: str) -> bool:
    spellings = [name, *(f"{owner.__name__}.{name}" for owner in kind.__mro__)]
    return not name.startswith("_") and INTERNAL.isdisjoint(spellings)


def _only_overrides(kind: type, name: str) -> bool:
    """Whether a listed base has the member too, and the class says nothing new of it."""
    own = getattr(kind, name).__doc__
    return any(
        hasattr(base, name) and own in (None, getattr(base, name).__doc__)
        for base in listed_bases(kind).values()
    )
