"""The panel of :mod:`rnaqc_core.validation`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import altair as alt
import ipywidgets
import pandas as pd

from rnaqc_core import validation
from rnaqc_core.expression import SCALES
from rnaqc_core.typing import PathLike
from rnaqc_widgets import theme
from rnaqc_widgets.charts import validation as charts
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

_READ_PARAMETERS = (
    "expression",
    "qpcr",
    "design",
    "reference_genes",
    "control",
    "scale",
    "qpcr_scale",
)
_OPTIONAL_FILES = ("comparisons", "annotation", "calls", "layout")
_NETWORK_WIDTH, _PICKS_WIDTH, _HEIGHT = 380, 230, 325


class ValidationPanel(Panel):
    """Tune the paper's network and the choice of genes, and see both change.

    Parameters
    ----------
    expression, qpcr, design
        The paths of the three tables. If all are empty, the panel shows `data`, or else a
        simulated study.
    data
        The result of :func:`rnaqc_core.validation.measure`.
    reference_genes, control, scale, qpcr_scale, comparisons, annotation, calls, layout
        As in :func:`rnaqc_core.validation.read`; an empty string means the default.
    success, model, markers, min_correlation, threshold, bins, min_fold, picks
        As in :func:`rnaqc_core.validation.rank`.
    """

    name = "validation"
    children: tuple[ipywidgets.Widget, ...]

    def __init__(
        self,
        expression: PathLike = "",
        qpcr: PathLike | Sequence[PathLike] = "",
        design: PathLike = "",
        *,
        data: validation.Measurements | None = None,
        reference_genes: str = "",
        control: str = "",
        scale: str = "",
        qpcr_scale: str = "",
        comparisons: PathLike = "",
        annotation: PathLike = "",
        calls: PathLike = "",
        layout: PathLike = "",
        success: str = "confirmed",
        model: str = "default",
        markers: str = "",
        min_correlation: float = 0.8,
        threshold: float = 3.0,
        bins: int = 2,
        min_fold: float = 1.4,
        picks: int = 12,
    ) -> None:
        self._data = data
        self._ranking_settings: dict[str, Any] = {}
        scales = [("recognise", ""), *((name, name) for name in SCALES)]
        qpcr_scales = [("recognise Cq or ΔCq", ""), *((n, n) for n in ("cq", "log2", "linear"))]
        models = [("default model", "default"), ("the paper's network", "paper")]
        super().__init__(
            inputs={
                "expression": controls.FileInput(
                    "Expression", expression, placeholder="empty for the example"
                ),
                "qpcr": controls.FileInput("qPCR", qpcr, multiple=True),
                "design": controls.FileInput("Design", design),
                "reference_genes": controls.create_text_box(
                    "Reference genes", reference_genes, placeholder="ACTB, GAPDH"
                ),
                "markers": controls.create_text_box(
                    "Marker genes", markers, placeholder="optional filter"
                ),
                "success": controls.create_dropdown(
                    "Success", success, get_args(validation.Success)
                ),
                "model": controls.create_dropdown("Rank by", model, models),
                "comparisons": controls.FileInput("Comparisons", comparisons),
                "annotation": controls.FileInput("Annotation", annotation),
                "calls": controls.FileInput("Detection calls", calls),
                "layout": controls.FileInput("Plate layout", layout),
                "scale": controls.create_dropdown("Expression scale", scale, scales),
                "qpcr_scale": controls.create_dropdown("qPCR scale", qpcr_scale, qpcr_scales),
                "control": controls.create_text_box(
                    "Control condition", control, placeholder="recognised, or the first"
                ),
                "min_correlation": controls.create_slider(
                    "Marker correlation", min_correlation, 0, 0.99, 0.01
                ),
            },
            thresholds={
                "threshold": controls.create_slider("Bayes factor", threshold, 1, 30, 0.5),
                "bins": controls.create_slider("Bins", bins, 2, 5, 1),
                "min_fold": controls.create_slider("Fold threshold", min_fold, 1, 3, 0.05),
                "picks": controls.create_slider("Picks", picks, 1, 48, 1),
            },
        )
        self._collapse_inputs(start_index=list(self.controls).index("comparisons"))

    def _collapse_inputs(self, start_index: int) -> None:
        """Move the inputs from `start_index` on, which few studies need, into an accordion."""
        inputs, *other_children = self.children
        optional_inputs = ipywidgets.Box(inputs.children[start_index:], layout=inputs.layout)
        inputs.children = inputs.children[:start_index]
        accordion = ipywidgets.Accordion(
            [optional_inputs], titles=["More inputs"], layout={"max_width": "752px"}
        )
        self.children = (inputs, accordion, *other_children)

    @property
    def ranking(self) -> validation.Ranking:
        """The result at the current settings; the model is refitted only if it depends on them."""
        names = ["success", "model", "markers", "min_correlation"]
        names += ["threshold", "bins"] * (self["model"] == "paper")
        names += ["min_fold"] * (self["model"] == "paper" or self["success"] == "amplitude")
        settings = {name: self[name] for name in names}
        if settings != self._ranking_settings:
            self._ranking, self._ranking_settings = (
                validation.rank(self.measurements, **settings),
                settings,
            )
        if self._ranking.picks != self["picks"]:
            self._ranking = replace(self._ranking, picks=self["picks"])
        return self._ranking

    def compute_results(self) -> None:
        """Read the inputs and run the tests of both assays."""
        options = {name: self[name] for name in (*_READ_PARAMETERS, *_OPTIONAL_FILES)}
        if self._data is not None and self.has_object_input():
            self.measurements = self._data
        else:
            self.measurements = validation.measure(validation.read_or_simulate(**options))
        self._tested_measurements = self.measurements.select_genes(
            self.measurements.qpcr.p_value.index
        )
        self._ranking_settings = {}

    def has_object_input(self) -> bool:
        """Test whether the panel shows `data` and not files.

        Returns
        -------
        bool
            True if `data` was given and no table has a path.
        """
        return self._data is not None and not any(self[name] for name in _READ_PARAMETERS[:3])

    def build_chart(self) -> theme.Chart:
        """Build the charts of the network and of the picks.

        Returns
        -------
        altair.HConcatChart
            The chart, with a named data set for each live value.
        """
        shapes = {name: alt.NamedData(name) for name in ("nodes", "arcs")}
        network = charts.network_view(shapes, _NETWORK_WIDTH)
        picks = charts.picks_view(alt.NamedData("best"), _PICKS_WIDTH, _HEIGHT)
        legend = "Dots: the ranking. Diamonds: the network."
        return alt.HConcatChart(
            hconcat=[
                network.properties(
                    title=alt.TitleParams(
                        "The paper's network", subtitle="Numbers are Bayes factors."
                    )
                ),
                picks.properties(title=alt.TitleParams("The genes to test next", subtitle=legend)),
            ],
            title=theme.title(f"Success: {self['success']}", self.measurements.source),
        )

    def get_live_values(self) -> Mapping[str, object]:
        """Refit the network, and compute the data sets that depend on the sliders.

        Returns
        -------
        dict of str to pandas.DataFrame
            The ``best`` genes, and the network's ``nodes`` and ``arcs``.
        """
        ranking = self.ranking
        genes = validation.tabulate(
            self._tested_measurements, success=self["success"], min_fold=self["min_fold"]
        )
        model = validation.NetworkModel(
            self["success"], threshold=self["threshold"], bins=self["bins"]
        )
        self.network = model.fit(genes.loc[ranking.training.index]).network_
        rows = charts.pick_rows(ranking)
        rows["network"] = model.probability(self.measurements.variables.loc[rows["gene"]])
        return {"best": rows, **charts.network_shapes(self.network, _NETWORK_WIDTH)}

    def table(self) -> pd.DataFrame:
        """Return the ranking at the current settings.

        Returns
        -------
        pandas.DataFrame
            The untested genes, best first.
        """
        return self.ranking.table

    def summary(self) -> str:
        """Describe the ranking, the network and how the input was read.

        Returns
        -------
        str
            A few lines of plain text.
        """
        network_text = f"Edges in the network: {len(self.network.edges)}."
        if left_out := self.measurements.left_out:
            network_text += f" Variables that this data cannot supply: {', '.join(left_out)}."
        input_text = f"Input: {'; '.join(self.measurements.notes)}." * bool(self.measurements.notes)
        return f"{self.ranking.summary()}\n{network_text}\n{input_text}".strip()
