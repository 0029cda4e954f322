"""Choosing among options under a model of uncertainty."""

from exact.decisions.criteria import CRITERIA
from exact.decisions.decision import Decision, decide, optimal

__all__ = ["CRITERIA", "Decision", "decide", "optimal"]
