"""The reference of gene-gene correlations, and how it is built from studies."""
