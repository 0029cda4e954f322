"""When an open-ended search ends: at the width that was asked for, or when its time is up."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from time import thread_time

from exact.core.errors import InputError, Undecided
from polyhedra.numbers import Number, rational
from polyhedra.progress import progress

SECONDS = 20
WIDTH = "1e-9"


class OutOfTime(Undecided):
    """A faster machine might have answered, so nothing may answer otherwise on account of this."""


class Budget:
    """Some seconds of this thread's CPU time. Running out never changes an answer: it ends the
    whole question in `Undecided`."""

    def __init__(self) -> None:
        self.deadline = thread_time() + SECONDS

    def check(self) -> None:
        if thread_time() > self.deadline:
            raise OutOfTime(f"no answer within {SECONDS} seconds")

    def steps(self, description: str) -> Iterator[int]:
        """Count without end, until the time is up."""
        for step in progress(count(), description):
            self.check()
            yield step


def bracket_width(width: Number) -> Fraction:
    if (number := rational(width)) <= 0:
        raise InputError("the width of a bracket is positive")
    return number


def mirrored(error: Undecided) -> Undecided:
    """The same failure, for the opposite quantity."""
    return type(error)(str(error), error.bracket and (-error.bracket[1], -error.bracket[0]))
