"""The one grammar of assessments, queries and claims; docs/language.md describes it."""

from exact.language.errors import MAX_NESTING, StatementError, reading
from exact.language.labels import Labels
from exact.language.parser import parse
from exact.language.scope import Scope, only_argument, require_no_condition
from exact.language.texts import Reader
from exact.language.writing import spelt_out, typeset, written

__all__ = [
    "MAX_NESTING",
    "Labels",
    "Reader",
    "Scope",
    "StatementError",
    "only_argument",
    "parse",
    "reading",
    "require_no_condition",
    "spelt_out",
    "typeset",
    "written",
]
