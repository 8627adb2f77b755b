"""Benchmarks of each method's time and memory, against baselines from the same run."""
