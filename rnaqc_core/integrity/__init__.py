"""RNA integrity from electropherograms, after Schroeder et al. (2006).

:func:`score` estimates each lane's RNA integrity number (RIN) in five steps:

1. :func:`read` parses instrument files into :class:`Chip` objects (``io/``).
2. :func:`align` resamples each trace onto a standard axis and subtracts its baseline (``traces/``).
3. :func:`segment` finds the ribosomal bands and the paper's nine segments (``traces/``).
4. :func:`features` describes each lane numerically and detects anomalies (``traces/``).
5. A :class:`Model` predicts the RIN, and :func:`train` fits a new one (``models/``).

:class:`Scores` holds the result. ``datasets/`` has the public lanes and the simulator, and
``paper/`` the paper's experiments and claims.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
