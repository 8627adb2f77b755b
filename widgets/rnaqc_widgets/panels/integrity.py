"""Inspect chips and set pass thresholds."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from rnaqc_core import integrity
from rnaqc_core.typing import PathLike
from rnaqc_widgets import charts, theme
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

_LANES_PER_GEL = 24


class IntegrityPanel(Panel):
    """A gel image, one lane's segmented trace, and RIN and DV200 thresholds.

    Parameters
    ----------
    files
        Instrument files or directories, or a result of `integrity.score` to display. The
        default is a simulated chip.
    sample_type, model, min_rin, min_dv200
        As for `integrity.score`. An empty `sample_type` is inferred from the assay.

    Attributes
    ----------
    result
        The scores at the current thresholds.
    """

    name = "integrity"

    def __init__(
        self,
        files: PathLike | Sequence[PathLike] | integrity.Scores | None = None,
        *,
        sample_type: str = "",
        model: str = "default",
        min_rin: float = integrity.MIN_RIN,
        min_dv200: float = integrity.MIN_DV200,
    ) -> None:
        self._input_scores = None
        if isinstance(files, integrity.Scores):
            self._input_scores, files = files, None
        sample_types = [("from the assay", ""), *((name, name) for name in integrity.SAMPLE_TYPES)]
        placeholder = "a .xad, XML, CSV or PDF file, or a directory"
        super().__init__(
            inputs={
                "files": controls.FileInput("Chips", files, placeholder=placeholder, multiple=True),
                "sample_type": controls.create_dropdown("Sample type", sample_type, sample_types),
                "model": controls.create_text_box(
                    "Model", model, placeholder="default, paper, or a saved model's path"
                ),
            },
            views={"lane": controls.create_dropdown("Lane", 0, [0])},
            thresholds={
                "min_rin": controls.create_slider(
                    "Minimum RIN", min_rin, 1, 10, 0.1, readout_format=".1f"
                ),
                "min_dv200": controls.create_slider("Minimum DV200", min_dv200, 0, 100, 1),
            },
        )
        self.view.observe(self._on_lane_click, "selection")

    def has_object_input(self) -> bool:
        """Check whether the panel displays a `Scores` object instead of files.

        Returns
        -------
        bool
            True if one was passed and no file has been selected since.
        """
        return self._input_scores is not None and not self["files"]

    def compute_results(self) -> None:
        """Score the selected files, and list their lanes in the dropdown."""
        input_scores = self._input_scores if self.has_object_input() else None
        self.controls["sample_type"].disabled = self.controls["model"].disabled = bool(input_scores)
        self.result = input_scores or integrity.score(
            self["files"] or integrity.simulate_example(),
            sample_type=self["sample_type"] or None,
            model=self["model"] or "default",
        )
        labels = charts.integrity.label_lanes(self.result)
        lane_control = self.controls["lane"]
        lane_control.options = [(label, index) for index, label in enumerate(labels)]
        lane_control.value = 0

    def build_chart(self) -> theme.Chart:
        """Build the threshold plot, the gel and the selected lane's trace.

        Returns
        -------
        theme.Chart
            The three charts, stacked.
        """
        lane, lane_count = self["lane"], len(self.result.lanes)
        page_start = lane - lane % _LANES_PER_GEL
        page = range(page_start, min(page_start + _LANES_PER_GEL, lane_count))
        chart: theme.Chart = alt.vconcat(
            charts.integrity.thresholds(self.result).properties(height=120),
            charts.integrity.gel(self.result, page)
            .add_params(alt.selection_point("pick", fields=["label"]))
            .properties(title="Click a lane to see its trace", height=150),
            charts.integrity.electropherogram(self.result, lane).properties(height=140),
        ).resolve_scale(color="independent", shape="independent")
        return chart

    def get_live_values(self) -> Mapping[str, object]:
        """Apply the sliders' thresholds to `result`.

        Returns
        -------
        mapping
            The chart parameters ``min_rin`` and ``min_dv200``.
        """
        thresholds = {name: self[name] for name in ("min_rin", "min_dv200")}
        self.result = self.result.flag(**thresholds)
        return thresholds

    def table(self) -> pd.DataFrame:
        """Tabulate the lanes.

        Returns
        -------
        pandas.DataFrame
            `Scores.brief` at the current thresholds.
        """
        return self.result.brief

    def summary(self) -> str:
        """Describe the verdicts.

        Returns
        -------
        str
            `Scores.summary` at the current thresholds.
        """
        return self.result.summary()

    def _on_lane_click(self, _: object) -> None:
        for label in self.view.selection.get("label", [])[:1]:
            self.controls["lane"].label = label
