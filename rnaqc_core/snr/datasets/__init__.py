"""The example studies, gene names and results that ship with the package."""
