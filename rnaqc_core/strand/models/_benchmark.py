"""Out-of-fold scores of Rfam alignments, the data behind the figures and the cutoff panel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.errors import check_choice
from rnaqc_core.strand._calls import DEFAULT_CUTOFF
from rnaqc_core.strand.models._model import MODELS
from rnaqc_core.strand.models._training_set import Form
from rnaqc_core.strand.models._trials import Trials
from rnaqc_core.strand.paper._experiments import compute_descriptor_curves


@dataclass(frozen=True)
class Benchmark:
    """Measurements of alignments of Rfam families, each in the RNA's direction.

    Attributes
    ----------
    table
        One row for each alignment and `form`: its family and class, the paper's descriptors,
        RNAz's scores, and each model's `d`, `structured` and `level` from a fit that excluded the
        family's group.
    source
        A description of the data, for a figure's subtitle.
    positive
        The criterion by which an alignment is `positive`, that is, a structured RNA.
    """

    table: pd.DataFrame
    source: str
    positive: str = "RNAz-positive"

    @property
    def has_rnaz_scores(self) -> bool:
        """Whether RNAz was run on the alignments; :func:`fetch_benchmark` does not run it."""
        return bool(self.table["rnaz_call"].notna().any())

    def trials(self, model: str = "default", *, form: str = "whole") -> Trials:
        """Pair one model's D with the true strand, in both reading directions.

        Parameters
        ----------
        model
            ``"default"``, ``"fast"`` or ``"paper"``.
        form
            ``"whole"`` genes, a simulated ``"window"`` of each, or their shuffles
            (``"shuffled"``, ``"shuffled window"``).

        Returns
        -------
        Trials
            Two trials for each alignment, with every family weighted equally.
        """
        check_choice("model", model, [name for name in MODELS if f"d_{name}" in self.table])
        check_choice("form", form, list(Form))
        rows = self._select_rows(model, form)
        labels = rows.loc[:, :"rnaz_call"].assign(weight=rows["weight"])
        d = rows[f"d_{model}"]
        d_by_truth = {1: d, -1: rows.get(f"d_mirror_{model}", -d)}
        parts = [labels.assign(truth=truth, d=values) for truth, values in d_by_truth.items()]
        return Trials(pd.concat(parts, ignore_index=True), model, self.source)

    def compare(self, cutoff: float = DEFAULT_CUTOFF) -> pd.DataFrame:
        """Compare the three models, with every family weighted equally.

        Parameters
        ----------
        cutoff
            The cutoff c at which call rates are reported, in addition to 0.9.

        Returns
        -------
        pandas.DataFrame
            Measures by models.
        """
        columns = {
            model: self._evaluate_direction(model, cutoff) | self._evaluate_structure(model)
            for model in MODELS
        }
        return pd.DataFrame(columns).rename_axis("measure")

    def rnaz_accuracy(self) -> float:
        """Compute the accuracy of RNAz's strand call, with every family weighted equally.

        Returns
        -------
        float
            The fraction of correct calls; a missing call counts as half correct.
        """
        rows = self._select_rows("paper", Form.WHOLE)
        return float(np.average((rows["rnaz_call"] + 1) / 2, weights=rows["weight"]))

    def descriptor_curves(self) -> pd.DataFrame:
        """Compute the ROC curve of an SVM on each subset of the descriptors (Figure 4).

        Three folds of real alignments train it; the other two, real and shuffled, test it.

        Returns
        -------
        pandas.DataFrame
            For each `descriptors` and `form`: `tpr` on a grid of `fpr`, and the `auc`.
        """
        return compute_descriptor_curves(self.table)

    def _select_rows(self, model: str, form: str) -> pd.DataFrame:
        """Select the rows of `form` that `model` scored, with a `weight` of 1 for each family."""
        rows = self.table[(self.table["form"] == form) & self.table[f"d_{model}"].notna()]
        return rows.assign(weight=1 / rows.groupby("family")["family"].transform("size"))

    def _evaluate_direction(self, model: str, cutoff: float) -> dict[str, float]:
        """Compute the accuracies and call rates of D."""
        trials = self.trials(model)
        measures = {
            "accuracy": trials.accuracy(),
            "accuracy, RNAz-positive": trials.where("positive").accuracy(),
            "accuracy, simulated window ends": self.trials(model, form=Form.WINDOW).accuracy(),
            "accuracy, shuffled": self.trials(model, form=Form.SHUFFLED).accuracy(),
        }
        for c in sorted({cutoff, 0.9}):
            right, wrong, _ = trials.rates(c).iloc[0]
            measures[f"called at {c}"] = right + wrong
            measures[f"right among those at {c}"] = right / (right + wrong) if right else np.nan
        return measures

    def _evaluate_structure(self, model: str) -> dict[str, float]:
        """Compute the AUCs of `structured`, and the pass rates at its two thresholds."""
        from sklearn.metrics import roc_auc_score

        structured, level = f"structured_{model}", f"level_{model}"
        real, windows, shuffled, shuffled_windows = (self._select_rows(model, f) for f in Form)
        genes = pd.concat([real, shuffled])
        conditions = {
            "agreement with RNAz": (real, (real[structured] > 0.5) == real["positive"]),
            "real ones that may get a call": (real, real[level] >= 1),
            "shuffled ones that may get a call": (shuffled, shuffled[level] >= 1),
            "real windows that make a locus": (windows, windows[level] == 2),
            "shuffled windows that make a locus": (shuffled_windows, shuffled_windows[level] == 2),
        }
        return {
            "AUC, real against shuffled": roc_auc_score(
                genes["form"] == Form.WHOLE, genes[structured], sample_weight=genes["weight"]
            ),
            "AUC, RNAz-positive against not": roc_auc_score(
                real["positive"], real[structured], sample_weight=real["weight"]
            ),
            **{
                name: float(np.average(mask, weights=rows["weight"]))
                for name, (rows, mask) in conditions.items()
            },
        }
