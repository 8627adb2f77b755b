"""Degrade a simulated sample with a slider."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from rnaqc_core import integrity
from rnaqc_widgets import charts, theme
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

_MEASURES = {"rin": "Estimated RIN", "ratio_28s_18s": "28S/18S ratio", "dv200": "DV200 (%)"}
_DAMAGE_LEVELS = np.linspace(0, 1, 41).round(3)
_ORGANISMS = {
    "mammal": "eukaryote",
    "plant": "plant",
    "bacterium": "prokaryote",
    "insect": "insect",
}


class DegradationPanel(Panel):
    """A teaching panel: degrade a simulated sample, and see its trace and measures change.

    Parameters
    ----------
    damage, concentration, sample_type
        As for `integrity.simulate_chip`.
    fault
        One of `integrity.FAULTS`, or empty for a clean run.

    Attributes
    ----------
    result
        The scores of the displayed lane.
    """

    name = "degradation"

    def __init__(
        self,
        *,
        damage: float = 0.0,
        concentration: float = 100,
        sample_type: integrity.SampleType = "eukaryote",
        fault: str = "",
    ) -> None:
        faults = [("none", ""), *((name, name) for name in integrity.FAULTS)]
        super().__init__(
            inputs={
                "sample_type": controls.create_dropdown(
                    "Organism", sample_type, list(_ORGANISMS.items())
                ),
                "fault": controls.create_dropdown("Fault in the run", fault, faults),
            },
            thresholds={
                "damage": controls.create_slider("Damage", damage, 0, 1, 0.01),
                "concentration": controls.create_slider("RNA (ng/µl)", concentration, 1, 300, 1),
            },
        )

    def compute_results(self) -> None:
        """Score a fault-free series over all damage levels, for the reference curves."""
        series = integrity.simulate_chip(_DAMAGE_LEVELS.tolist(), sample_type=self["sample_type"])
        self._reference_series = (
            integrity.score(series).table[list(_MEASURES)].assign(damage=_DAMAGE_LEVELS)
        )

    def build_chart(self) -> theme.Chart:
        """Build the trace, and each measure's curve against damage.

        Returns
        -------
        theme.Chart
            A chart whose named data sets come from `get_live_values`.
        """
        trace = charts.integrity.segmented_trace(
            alt.Chart(alt.NamedData("trace")),
            alt.NamedData("segments"),
            y_title="Fluorescence (FU)",
        )
        x = alt.X("damage:Q", title="Damage").scale(domain=[0, 1])
        measure_charts = [
            alt.layer(
                alt.Chart(self._reference_series).mark_line(color=theme.GREY),
                alt.Chart(alt.NamedData("now")).mark_point(color=theme.RED, size=70, opacity=1),
            )
            .encode(x, alt.Y(f"{measure}:Q", title=title))
            .properties(width=theme.get_plot_width(3), height=110)
            for measure, title in _MEASURES.items()
        ]
        title = theme.title("RNA cut at random", "Simulated. Grey: a clean run at 100 ng/µl.")
        # The trace's data is set after the first layout, so resize to fit its captions.
        autosize = alt.AutoSizeParams(type="pad", resize=True)
        return alt.vconcat(trace, alt.hconcat(*measure_charts), title=title, autosize=autosize)

    def get_live_values(self) -> Mapping[str, object]:
        """Simulate and score one lane at the sliders' settings.

        Returns
        -------
        mapping
            The chart's data sets ``trace``, ``segments`` and ``now``.
        """
        chip = integrity.simulate_chip(
            {"sample": self["damage"]},
            sample_type=self["sample_type"],
            faults={"sample": self["fault"]} if self["fault"] else None,
            concentration=self["concentration"],
        )
        self.result = integrity.score(chip)
        return {
            "trace": self.result.trace(0)[["time", "signal"]].dropna(),
            "segments": self.result.segments(0).dropna(),
            "now": self.result.table[list(_MEASURES)].assign(damage=self["damage"]),
        }

    def table(self) -> pd.DataFrame:
        """Tabulate the lane.

        Returns
        -------
        pandas.DataFrame
            One row with the estimate, the measures and the note.
        """
        columns = ["rin", "rin_low", "rin_high", "ratio_28s_18s", "degradation_factor", "dv200"]
        return self.result.table[[*columns, "median_size", "note"]]

    def summary(self) -> str:
        """Describe the lane in one sentence.

        Returns
        -------
        str
            The fragmentation rate, and the estimate or the reason why there is none.
        """
        lane = self.result.table.iloc[0]
        cut_rate = f"{integrity.cuts_per_kilobase(self['damage']):.2f} cuts per 1,000 nt"
        if pd.isna(lane["rin"]):
            return f"{cut_rate}. No number: {self.result.lanes['withheld'][0]}."
        return f"{cut_rate}: estimated RIN {lane['rin']:.1f}, DV200 {lane['dv200']:.0f}%."
