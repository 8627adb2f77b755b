"""Predict which strand a structured RNA lies on (RNAstrand; Reiche and Stadler 2007).

:func:`score` and its streaming form :func:`screen` run these steps:

1. ``io/`` reads Clustal, Stockholm, aligned FASTA and MAF files as :class:`Alignment` objects.
2. ``_windows`` optionally cuts each alignment into sliding windows.
3. ``_prepare`` selects the rows and columns that the models were trained for.
4. ``features/`` measures both strands, and ``models/`` turns the features into the score D.
5. ``_calls`` applies a cutoff to D, and ``_loci`` merges structured windows into loci.

``_consensus`` folds both strands for display. ``datasets/`` holds the shipped data, the downloads
and the simulators, and ``paper/`` what only the paper's notebook needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
