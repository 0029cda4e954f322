"""Prove a claim for every finite space and every model of a class, or refute it."""

from proofs.claims.counterexamples import Counterexample
from proofs.claims.prover import Result, prove
from proofs.claims.syntax import CLASSES

__all__ = ["CLASSES", "Counterexample", "Result", "prove"]
