"""The studies and the claims of López-Romero et al. (2010)."""
