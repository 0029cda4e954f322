"""Proofs about imprecise probability, and their checker."""
