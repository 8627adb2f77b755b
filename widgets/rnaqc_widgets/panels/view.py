"""A chart widget whose parameters and data sets can be updated without rebuilding the chart."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources

import anywidget
import pandas as pd
import traitlets
import vl_convert

from rnaqc_widgets import render, theme


@cache
def _bundle_script() -> str:
    """Bundle the front end with Vega on first use, since that takes over a second."""
    source = (resources.files("rnaqc_widgets") / "js" / "chart_view.js").read_text(encoding="utf-8")
    return vl_convert.javascript_bundle(source)


class ChartView(anywidget.AnyWidget):
    """A widget that renders one Altair chart offline, and sends downloads to the browser.

    Attributes
    ----------
    spec
        The Vega-Lite specification, as JSON.
    live_values
        The current values of the chart's parameters and named data sets, as JSON.
    selection
        The field values of the marks in the chart's point selection named ``pick``.
    """

    _esm = traitlets.Unicode().tag(sync=True)
    spec = traitlets.Unicode("null").tag(sync=True)
    live_values = traitlets.Unicode('{"params": {}, "datasets": {}}').tag(sync=True)
    selection = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(_esm=_bundle_script())

    def show_chart(self, chart: theme.Chart, values: Mapping[str, object]) -> None:
        """Replace the chart, and clear the selection.

        Parameters
        ----------
        chart
            The new chart.
        values
            Its initial values, as for :meth:`update_values`.
        """
        with self.hold_sync():
            self.spec = json.dumps(chart.to_dict(validate=False))
            self.selection = {}
            self.update_values(values)

    def update_values(self, values: Mapping[str, object]) -> None:
        """Update the displayed chart in place.

        Parameters
        ----------
        values
            By name, a DataFrame for each named data set and a value for each top-level parameter.
        """
        datasets = {
            name: json.loads(value.to_json(orient="records", double_precision=6))
            for name, value in values.items()
            if isinstance(value, pd.DataFrame)
        }
        # Unlike json.dumps, pandas serialises NumPy values, and NaN as null.
        params = pd.Series(
            {name: value for name, value in values.items() if name not in datasets}, dtype=object
        )
        self.live_values = f'{{"params": {params.to_json()}, "datasets": {json.dumps(datasets)}}}'

    def get_spec(self) -> render.Spec:
        """Return the displayed chart as a self-contained specification.

        Returns
        -------
        dict
            The Vega-Lite specification, with the current values inlined.
        """
        spec: render.Spec = json.loads(self.spec)
        values = json.loads(self.live_values)
        spec["datasets"] = spec.get("datasets", {}) | values["datasets"]
        for param in spec.get("params", []):
            if param["name"] in values["params"]:
                param["value"] = values["params"][param["name"]]
        return spec

    def send_download(self, file_name: str, content: bytes) -> None:
        """Make the browser download a file.

        Parameters
        ----------
        file_name
            The name to save it under.
        content
            The file's content.
        """
        self.send({"download": file_name}, buffers=[content])
