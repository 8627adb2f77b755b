"""Read expression tables, and convert them to genes by samples on a log2 scale.

1. :func:`read_matrix` parses a file, a directory or an object in memory (``io/``).
2. :func:`split_matrix` separates the samples from the identifiers, the annotation and the summary
   rows. It classifies columns by their labels (``_column_labels.py``), then by their values
   (``_column_values.py``, ``_row_statistics.py``).
3. :func:`detect_scale` tells log values, linear signal and counts apart, and :func:`to_log2`
   converts them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
