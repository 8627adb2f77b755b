"""Evaluate calls against the true strand: rates, ROC curves, and the paper's two tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.errors import check_range
from rnaqc_core.strand._calls import DEFAULT_CUTOFF
from rnaqc_core.strand.paper._published import PAPER_BINS, PAPER_CLASSES

#: The RNA classes of the benchmark: those of the paper's Table 1, and four for the rest of Rfam.
CLASSES = (*PAPER_CLASSES, "sRNA", "cis-regulatory", "lncRNA", "other")
_OUTCOMES = ["right", "wrong", "undecided"]


@dataclass(frozen=True)
class Trials:
    """One model's D for each benchmark alignment, in both reading directions.

    Attributes
    ----------
    table
        The alignment's labels, `d`, `truth` (1 as sense, -1 as the reverse complement) and
        `weight`, which by default gives every family the same total.
    model
        The name of the model.
    source
        A description of the data, for a figure's subtitle.
    """

    table: pd.DataFrame
    model: str
    source: str

    def where(self, condition: str, *, label: str = "") -> Trials:
        """Select trials with a query.

        Parameters
        ----------
        condition
            An expression for :meth:`pandas.DataFrame.query`, such as ``"positive"``.
        label
            Text to append to `source`.

        Returns
        -------
        Trials
            The matching trials.
        """
        source = f"{self.source}, {label}" if label else self.source
        return Trials(self.table.query(condition), self.model, source)

    def pooled(self) -> Trials:
        """Weight every alignment equally, as the paper does, instead of every family.

        Returns
        -------
        Trials
            The same trials with a `weight` of 1.
        """
        return Trials(self.table.assign(weight=1.0), self.model, self.source)

    def rates(self, cutoff: float = DEFAULT_CUTOFF, *, by: str | None = None) -> pd.DataFrame:
        """Compute the rates of right, wrong and undecided calls at one cutoff.

        Parameters
        ----------
        cutoff
            The cutoff c, in [0, 1].
        by
            A column of `table` to group by, such as ``"rna_class"``; None for one group.

        Returns
        -------
        pandas.DataFrame
            The weighted fractions `right`, `wrong` and `undecided` of each group.
        """
        return self.sweep([cutoff], by=by).droplevel("cutoff")

    def accuracy(self) -> float:
        """Compute the accuracy at a cutoff of 0.

        Returns
        -------
        float
            The weighted fraction with the correct sign; a D of exactly 0 counts as half correct.
        """
        rates = self.rates(0).iloc[0]
        return float(rates["right"] + rates["undecided"] / 2)

    def sweep(self, cutoffs: Sequence[float], *, by: str | None = None) -> pd.DataFrame:
        """Compute :meth:`rates` at several cutoffs.

        Parameters
        ----------
        cutoffs
            The cutoffs, each in [0, 1].
        by
            A column of `table` to group by, such as ``"rna_class"``; None for one group.

        Returns
        -------
        pandas.DataFrame
            `right`, `wrong` and `undecided`, indexed by group and cutoff.
        """
        for cutoff in cutoffs:
            check_range("cutoff", cutoff, 0, 1)
        keys = self.table[by] if by else pd.Series("all", self.table.index)
        group_indices, names = pd.factorize(keys, sort=True)
        margins = (self.table["d"] * self.table["truth"]).to_numpy()
        weights = self.table["weight"].to_numpy()
        weights = weights / np.bincount(group_indices, weights)[group_indices]
        fractions = [
            [
                np.bincount(group_indices, weights * mask)
                for mask in (margins > c, margins < -c, abs(margins) <= c)
            ]
            for c in cutoffs
        ]
        index = pd.MultiIndex.from_product([names, cutoffs], names=[by, "cutoff"])
        return pd.DataFrame(np.transpose(fractions, (2, 0, 1)).reshape(-1, 3), index, _OUTCOMES)

    def histogram(self, bins: int = 40) -> pd.DataFrame:
        """Compute the weighted histogram of D for each true strand.

        Parameters
        ----------
        bins
            The number of equal bins in [-1, 1].

        Returns
        -------
        pandas.DataFrame
            `truth`, the bin edges `low` and `high`, and the `share` of that strand's trials.
        """
        edges, parts = np.linspace(-1, 1, bins + 1).round(6), []
        for truth, trials in self.table.groupby("truth"):
            counts = np.histogram(trials["d"], edges, weights=trials["weight"])[0]
            part = {"truth": truth, "low": edges[:-1], "high": edges[1:]}
            parts.append(pd.DataFrame(part | {"share": counts / counts.sum()}))
        return pd.concat(parts, ignore_index=True)

    def roc(self, step: float = 0.05) -> pd.DataFrame:
        """Compute the true and false positive rates of calling each strand.

        Parameters
        ----------
        step
            The spacing of the cutoffs, which start at 0.

        Returns
        -------
        pandas.DataFrame
            For each `strand` and `cutoff`: `tpr` and `fpr`, whose denominators include undecided
            alignments; `tpr_decided` and `fpr_decided`, whose denominators exclude them; and
            `youden`, which is `tpr` minus `fpr`.
        """
        rates = self.sweep(np.arange(0, 1, step).round(6).tolist(), by="truth")
        decided_rates = rates.div(rates["right"] + rates["wrong"], axis=0)
        curves = {
            strand: pd.DataFrame(
                {
                    "tpr": rates["right"][truth],
                    "fpr": rates["wrong"][-truth],
                    "tpr_decided": decided_rates["right"][truth],
                    "fpr_decided": decided_rates["wrong"][-truth],
                }
            )
            for strand, truth in (("+", 1), ("-", -1))
        }
        table = pd.concat(curves, names=["strand"]).reset_index()
        return table.assign(youden=table["tpr"] - table["fpr"])

    def by_class(self, cutoffs: Sequence[float] = (0.5, 0.9)) -> pd.DataFrame:
        """Tabulate the accuracy by RNA class, as in the paper's Table 1.

        Parameters
        ----------
        cutoffs
            The cutoffs to report in addition to 0.

        Returns
        -------
        pandas.DataFrame
            One row for each class, in the paper's notation. `SD` is the standard deviation of
            `A` between the families of the class.
        """
        trials = self.where(f"rna_class in {PAPER_CLASSES}").pooled()
        sense = trials.table[trials.table["truth"] == 1]
        classes = sense.groupby("rna_class")
        table = trials._compute_accuracies("rna_class")
        table.insert(1, "families", classes["family"].nunique())
        family_accuracies = trials.rates(0, by="family")["right"]
        family_classes = sense.groupby("family")["rna_class"].first()
        table.insert(3, "SD", family_accuracies.groupby(family_classes).std())
        for cutoff in cutoffs:
            rates = trials.rates(cutoff, by="rna_class")
            table[[f"{name} at {cutoff}" for name in ("A", "1-A-u", "u")]] = rates
        rnaz_correct = (np.sign(sense["rnaz_sense"] - sense["rnaz_antisense"]) + 1) / 2
        table["A(RNAz)"] = rnaz_correct.where(sense["positive"]).groupby(sense["rna_class"]).mean()
        return table.reindex([name for name in PAPER_CLASSES if name in table.index])

    def by_feature(self) -> pd.DataFrame:
        """Tabulate the accuracy by number of rows, identity and length, as in the paper's Table 2.

        Returns
        -------
        pandas.DataFrame
            `alignments`, ``A``, ``A+`` and ``A-``, indexed by feature and range.
        """
        trials, tables = self.pooled(), {}
        for name, (edges, labels) in PAPER_BINS.items():
            bins = pd.cut(trials.table[name], edges, right=False, labels=labels)
            binned_trials = Trials(
                trials.table.assign(bin=bins)[bins.notna()], self.model, self.source
            )
            tables[name] = binned_trials._compute_accuracies("bin")
        tables["all"] = Trials(trials.table.assign(bin=""), self.model, "")._compute_accuracies(
            "bin"
        )
        return pd.concat(tables, names=["feature", "range"])

    def failures(self) -> pd.DataFrame:
        """List the families with more wrong calls than right ones.

        Returns
        -------
        pandas.DataFrame
            `name`, `rna_class`, `alignments`, `mean_d` and `A` of each family, sorted by
            descending `alignments` and then by `mean_d`.
        """
        trials = self.table.assign(margin=self.table["d"] * self.table["truth"])
        table = trials.groupby("family").agg(
            name=("name", "first"),
            rna_class=("rna_class", "first"),
            alignments=("id", "nunique"),
            mean_d=("margin", "mean"),
        )
        table["A"] = self.rates(0, by="family")["right"].round(9)
        return table[table["A"] < 0.5].sort_values(
            ["alignments", "mean_d"], ascending=[False, True]
        )

    def _compute_accuracies(self, by: str) -> pd.DataFrame:
        """Compute the accuracy on both strands (A) and on each (A+, A-), grouped by `by`."""
        subsets = {"A": self, "A+": self.where("truth == 1"), "A-": self.where("truth == -1")}
        table = pd.DataFrame(
            {name: subset.rates(0, by=by)["right"] for name, subset in subsets.items()}
        )
        table.insert(0, "alignments", self.table.groupby(by)["id"].nunique())
        return table
