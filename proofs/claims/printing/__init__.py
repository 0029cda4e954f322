"""Proofs and counterexamples as a journal prints them. Proving a claim loads none of this."""
