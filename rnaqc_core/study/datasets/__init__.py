"""A study with simulated faults, and example input for each command."""
