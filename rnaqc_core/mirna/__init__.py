"""Agilent microRNA arrays, from scanner files to differential expression.

After López-Romero et al. (2010), BMC Research Notes 3:18. The steps, and their directories:

1. :func:`read` aligns scanner files and a targets table as :class:`Arrays` (``io/``).
2. :func:`assess` gives each array a verdict from its quality measures.
3. :func:`process` corrects, normalises and summarises the signal, and :func:`is_detected`
   filters it (``preprocessing/``).
4. :func:`differential_expression` tests contrasts in a linear model (``differential/``).
5. :func:`compare_methods` measures the noise and the signal of the four processing methods.

``datasets/`` has public and simulated arrays, and ``paper/`` the paper's studies and claims.
The numerics are in :mod:`rnaqc_core.stats`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
