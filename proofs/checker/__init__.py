"""Check certificates of imprecise probability.

This package is the whole trusted base. It uses the standard library only, searches for nothing,
and rebuilds every inequality from the claim's own data. Each layer uses only those before it:

    limits       rejection, and the count of the work
    reading      strict JSON
    arithmetic   exact numbers and vectors; the other modules at this level add to it
    words        numbers and vectors as a sentence shows them
    kinds        which module defines each kind of claim or model
    kernel       the check of a whole file
    models/      what each kind of model means
    rules/       the evidence that establishes each kind of claim about one model
    claims/      the language, the proofs and the counterexamples of claims about every model

A module in the last three is loaded only when a certificate needs it, so a referee reads only those
that the command names. docs/certificate-format.md describes the format.
"""

from .command import main
from .kernel import FORMAT, check
from .limits import Rejected

__all__ = ["FORMAT", "Rejected", "check", "main"]

Rejected.__module__ = __name__  # tracebacks show the public name
