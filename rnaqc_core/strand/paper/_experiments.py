"""The paper's experiment on subsets of its descriptors (Figure 4)."""

from itertools import combinations

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.strand.features._descriptors import (
    DESCRIPTOR_COLUMNS,
    STRAND_DESCRIPTORS,
    build_descriptor_features,
)
from rnaqc_core.strand.models._fit import fit_svm
from rnaqc_core.strand.models._train import FOLD_COUNT
from rnaqc_core.strand.models._training_set import WINDOW_FORMS, Form

_TRAINING_FOLD_COUNT = 3
_FPR_GRID = np.linspace(0, 1, 41).round(6)


def compute_descriptor_curves(table: pd.DataFrame) -> pd.DataFrame:
    """Compute `Benchmark.descriptor_curves` from each family's first alignment in `table`."""
    from sklearn.metrics import roc_auc_score, roc_curve

    columns = list(DESCRIPTOR_COLUMNS)
    rows = table.drop_duplicates(["family", "form"])
    is_test = stats.assign_folds_by_hash(rows["group"], FOLD_COUNT) >= _TRAINING_FOLD_COUNT
    training = rows[~is_test & (rows["form"] == Form.WHOLE)][columns].to_numpy()
    test = rows[is_test & rows["positive"] & ~rows["form"].isin(WINDOW_FORMS)]
    subsets = [names for size in (1, 2, 3, 4) for names in combinations(STRAND_DESCRIPTORS, size)]
    curves = []
    for names in subsets:
        features = build_descriptor_features(training, names=names)
        svm = fit_svm(features, np.ones(len(training)), seed=0)
        for form, form_rows in test.groupby("form"):
            strands = build_descriptor_features(form_rows[columns].to_numpy(), names=names).strands
            decisions = svm.compute_decisions(np.concatenate([strands, strands[:, ::-1]]))
            truth = np.repeat([1, 0], len(form_rows))
            fpr, tpr, _ = roc_curve(truth, decisions)
            curve = {
                "descriptors": " + ".join(names),
                "form": form,
                "fpr": _FPR_GRID,
                "tpr": np.interp(_FPR_GRID, fpr, tpr),
                "auc": roc_auc_score(truth, decisions),
            }
            curves.append(pd.DataFrame(curve))
    return pd.concat(curves, ignore_index=True)
