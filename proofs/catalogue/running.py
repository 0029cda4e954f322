"""Choose statements by their ids, and run them."""

from __future__ import annotations

from concurrent.futures import Executor
from functools import cache, partial
from importlib import import_module

from exact.core.batches import in_order
from exact.core.errors import InputError, unknown
from polyhedra.progress import with_bar
from proofs.catalogue.checks import Findings
from proofs.catalogue.reports import Report
from proofs.catalogue.statements import Statement

MODULES = {
    "exch": ("exchangeable_variables", "exchangeable_sequences"),
    "desir": ("desirable_gambles", "desirable_algorithms", "desirable_maximal"),
    "ext": ("extended_measures", "extended_discovery", "extended_envelopes", "extended_betting"),
    "walley": ("coherence",),
}


def theorems(*ids: str, executor: Executor | None = None) -> list[Report]:
    """Run statements of the catalogue, by default all, and report how much was shown of each.

    An id such as "ext.thm8" names one statement, and "exch", "desir", "ext" or "walley" those of
    one source. An `executor` shares out the statements and does not change the reports.

    >>> [report.status for report in theorems("ext.prop5", "exch.thm2", "ext.thm8")]
    ['proved', 'verified', 'refuted']
    """
    chosen = list(dict.fromkeys(id for name in ids or MODULES for id in _ids(name)))
    reports = in_order(partial(_report, Findings()), chosen, executor)
    return list(with_bar(reports, "statements", len(chosen)))


@cache
def statements(key: str) -> dict[str, Statement]:
    """The declarations of one source, by id."""
    modules = (import_module(f"proofs.catalogue.sources.{name}") for name in MODULES[key])
    return {statement.id: statement for module in modules for statement in module.STATEMENTS}


def _ids(name: str) -> list[str]:
    if not isinstance(name, str):
        raise InputError('each id is a text of its own, as in theorems("ext.thm8", "exch.thm2")')
    key = name.partition(".")[0]
    if key in MODULES and (name == key or name in statements(key)):
        return list(statements(key)) if name == key else [name]
    raise unknown("id", name, [*MODULES, *(id for key in MODULES for id in statements(key))])


def _report(findings: Findings, id: str) -> Report:
    return statements(id.partition(".")[0])[id].report(findings.__getitem__)
