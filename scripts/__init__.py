"""Rebuild and evaluate the shipped data and models. Run each as ``python -m scripts.NAME``."""
