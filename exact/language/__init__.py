"""The one grammar of assessments, queries and claims; docs/language.md describes it."""

from exact.language.errors import StatementError, reading
from exact.language.parser import MAX_NESTING, parse

__all__ = ["MAX_NESTING", "StatementError", "parse", "reading"]
