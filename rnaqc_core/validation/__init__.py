"""Choose the hits that qPCR will confirm (English et al. 2009).

:func:`rank` runs the whole method. Each of its steps is public too:

1. :func:`read` matches the expression table, the qPCR results and the design (``io/``).
   :func:`read_qpcr` turns wells into normalised levels (``qpcr/``).
2. :func:`measure` tests each comparison in both assays and computes the paper's variables.
3. :func:`tabulate` labels each tested gene as a success or a failure.
4. :class:`MarginModel` or :class:`NetworkModel` learns from those genes (``models/``).
5. :class:`Ranking` holds the predictions and their cross-validated performance.

``datasets/`` has a simulated study and measurements of MAQC. ``paper/`` reproduces the paper.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
