"""Published values, experiments and claims of Reiche and Stadler (2007)."""
