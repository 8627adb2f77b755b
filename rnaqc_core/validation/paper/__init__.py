"""The experiments, published values and claims of English et al. (2009)."""
