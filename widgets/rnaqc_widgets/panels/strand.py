"""The cutoff panel: the effect of the cutoff c on the benchmark and on the user's alignments."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rnaqc_core import strand
from rnaqc_core.typing import PathLike
from rnaqc_widgets import theme
from rnaqc_widgets.charts import strand as charts
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

_MAX_LISTED_ROWS = 16
_MAX_MENU_OPTIONS = 300


class StrandPanel(Panel):
    """Explore how the cutoff c changes the benchmark's rates and the calls on your alignments.

    Parameters
    ----------
    files
        Alignments in any format that :func:`rnaqc_core.strand.read` takes; by default the examples.
    model, windows, size, step
        As for :func:`rnaqc_core.strand.score`.
    cutoff
        The initial cutoff c, in [0, 1].
    scores
        The result of `score` for the same arguments, if it is already computed.
    """

    name = "strand"

    def __init__(
        self,
        files: PathLike | Sequence[PathLike] = (),
        *,
        model: PathLike = "default",
        windows: bool = False,
        size: int = strand.WINDOW,
        step: int = strand.STEP,
        cutoff: float = strand.DEFAULT_CUTOFF,
        scores: strand.Scores | None = None,
    ) -> None:
        self._window_options, self._initial_scores = {"size": size, "step": step}, scores
        self._benchmark = strand.load_benchmark()
        model_choices = [
            (Path(name).name, name) for name in dict.fromkeys([*strand.MODELS, str(model)])
        ]
        window_choices = [("whole alignments", False), (f"windows of {size} columns", True)]
        placeholder = "Clustal, Stockholm, FASTA or MAF; empty for the examples"
        super().__init__(
            inputs={
                "files": controls.FileInput(
                    "Alignments", files, placeholder=placeholder, multiple=True
                ),
                "model": controls.create_dropdown("Model", str(model), model_choices),
                "windows": controls.create_dropdown("Score", windows, window_choices),
            },
            thresholds={"cutoff": controls.create_slider("Cutoff c", float(cutoff), 0, 1, 0.01)},
            views={"shown": controls.create_dropdown("Structures of", None, [])},
        )
        self.view.observe(self._handle_click, "selection")

    @property
    def parameters(self) -> dict[str, Any]:
        """The inputs and the cutoff, as papermill parameters of ``analyses/strand.ipynb``."""
        return super().parameters | self._window_options

    def compute_results(self) -> None:
        """Score the files, and offer the most structured alignments for folding."""
        paths = self["files"] or [strand.example_file()]
        initial_scores, self._initial_scores = self._initial_scores, None
        self.scores = initial_scores or strand.score(
            paths, model=self["model"], windows=self["windows"], **self._window_options
        )
        self._trials = self._benchmark.trials(self.scores.model.name)
        self._alignments = self.scores.most_structured(paths, _MAX_MENU_OPTIONS)
        self._listed_rows = sorted(list(self._alignments)[:_MAX_LISTED_ROWS])
        menu = self.controls["shown"]
        menu.options = [(self._alignments[row].id, row) for row in sorted(self._alignments)]
        menu.value = next(iter(self._listed_rows), None)

    def build_chart(self) -> theme.Chart:
        """Build the chart of the benchmark, the listed calls and the selected structures.

        Returns
        -------
        Chart
            The chart, without the values of :meth:`get_live_values`.
        """
        row = self["shown"]
        consensus = None if row is None else strand.consensus(self._alignments[row])
        data = "Your alignments" if self["files"] else "Example alignments"
        if self.scores.table["d"].count() > _MAX_LISTED_ROWS:
            data = f"The {_MAX_LISTED_ROWS} most structured"
        return charts.explorer(self._trials, consensus, data=data, picked=row)

    def get_live_values(self) -> Mapping[str, object]:
        """Compute the chart's values at the current cutoff.

        Returns
        -------
        Mapping
            The cutoff, the benchmark's rates and the listed calls.
        """
        listed_scores = strand.Scores(self.scores.table.loc[self._listed_rows], self.scores.model)
        return charts.explorer_data(
            self._trials, listed_scores.call(self["cutoff"]), self["cutoff"]
        )

    def table(self) -> pd.DataFrame:
        """Call the strands at the current cutoff.

        Returns
        -------
        pandas.DataFrame
            The result of ``Scores.call``.
        """
        return self.scores.call(self["cutoff"])

    def summary(self) -> str:
        """Summarise the benchmark's rates and the calls at the current cutoff.

        Returns
        -------
        str
            Two lines of text.
        """
        right, wrong, undecided = self._trials.rates(self["cutoff"]).iloc[0]
        rates_text = (
            f"{right:.0%} of known RNAs are right, {wrong:.0%} wrong, {undecided:.0%} undecided"
        )
        if not self.scores.model.is_shipped:
            rates_text += f" (by the shipped {self.scores.model.name} model, not yours)"
        return f"At c = {self['cutoff']:.2f}, {rates_text}.\n{self.scores.summary(self['cutoff'])}"

    def _handle_click(self, change: Mapping[str, Any]) -> None:
        for row in change["new"].get("row", [])[:1]:
            self.controls["shown"].value = row
