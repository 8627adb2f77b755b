"""Shipped data, downloads, and sampled or simulated alignments."""
