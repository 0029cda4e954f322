"""Exact linear programs and polyhedra."""

from polyhedra.errors import ExactError, InputError, LimitError

__all__ = ["ExactError", "InputError", "LimitError"]
