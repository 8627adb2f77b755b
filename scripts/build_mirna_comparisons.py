"""Compare the methods on three public studies, and write the shipped comparisons.tsv."""

import pandas as pd

from rnaqc_core import mirna, stored
from rnaqc_core.mirna.datasets._shipped import COMPARISONS_FORMAT, COMPARISONS_PATH
from rnaqc_core.mirna.paper._claims import stack_comparisons


def compare_studies() -> pd.DataFrame:
    """Summarise the methods on dd.micro, the T cells and the tumours."""
    studies = (mirna.fetch_ddmicro(), mirna.fetch_t_cells(), mirna.fetch_tumours())
    return stack_comparisons(map(mirna.compare_methods, studies))


if __name__ == "__main__":
    stored.save_table(compare_studies(), COMPARISONS_PATH, version=COMPARISONS_FORMAT)
