"""The experiments, example traces and claims of Schroeder et al. (2006)."""
