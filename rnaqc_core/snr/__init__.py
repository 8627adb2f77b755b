"""Signal-to-noise ratios of an expression study and of its samples.

SNAGEE (Venet, Detours and Bersini 2012) scores a study by how well its gene-gene correlations agree
with a reference, and a sample by its effect on that agreement. :func:`assess` runs every step:

1. :func:`read` converts a table or a GEO record to a :class:`Study` of log2 values by gene.
2. :func:`polish` normalises the values.
3. :func:`score_study` and :func:`score_samples` compute the signal-to-noise ratios (SNR).
4. :func:`noise_scores` finds the noisy samples that the SNR misses.
5. The :class:`Quality` result holds the study's :class:`Verdict`, and flags samples.

:func:`mdqc` and :func:`nuse` are two measures that the paper compares with, and ``faults``
simulates faults in real studies. In the source, ``io/`` holds the readers, ``models/`` the
:class:`Reference` and :func:`build_reference`, ``datasets/`` the shipped data, and ``paper/`` the
functions of ``experiments`` and :func:`paper_claims`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
