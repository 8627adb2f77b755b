"""Seeded expression tables of 300 genes by 6 samples."""

import numpy as np
import pandas as pd

_generator = np.random.default_rng(0)
GENES = pd.Index([f"G{number}x" for number in range(300)], name="gene")
LOGS = pd.DataFrame(
    _generator.normal(7, 2, (300, 1)) + _generator.normal(0, 0.4, (300, 6)),
    index=GENES,
    columns=[f"S{number}" for number in range(1, 7)],
).round(3)
COUNTS = (2**LOGS).round()
