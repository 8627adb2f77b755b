"""Readers of expression tables, one module per format."""
