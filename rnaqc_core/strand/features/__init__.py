"""Numeric features of an alignment's two strands, which the models classify."""
