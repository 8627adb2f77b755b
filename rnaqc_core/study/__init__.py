"""Join the results of all methods on one sample sheet.

1. :func:`read_sheet` parses the sheet, and resolves the files that it names (``io/``).
2. :func:`assess` runs each method that has input, and matches its results with the sheet's
   samples (``_join.py``).
3. :meth:`Overview.table` applies the thresholds, and derives an :class:`Action` from each sample's
   verdicts (``_verdicts.py``).
4. :func:`drivers` and :func:`confounding` test RNA integrity, batch and group against the
   principal components and against each other (``_factors.py``).

``datasets/`` has :func:`simulate_case` and :func:`write_examples`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
