"""The panel for Agilent microRNA arrays."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import altair as alt
import pandas as pd

from rnaqc_core import mirna, stats
from rnaqc_core.errors import warn
from rnaqc_core.typing import PathLike
from rnaqc_widgets import reports, theme
from rnaqc_widgets.charts import mirna as charts
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

_TESTS_VIEW = "differential expression"
_CHECKS_VIEW = "checks on each array"
_RLE_VIEW = "RLE and components"
_SURFACES_VIEW = "surfaces"
_PROBES_VIEW = "one miRNA's probes"
_METHODS_VIEW = "methods compared"
_VIEWS = (_TESTS_VIEW, _CHECKS_VIEW, _RLE_VIEW, _SURFACES_VIEW, _PROBES_VIEW, _METHODS_VIEW)
_MAX_SURFACES = 48


class MirnaPanel(Panel):
    """Choose a method and thresholds for a study of Agilent microRNA arrays.

    Parameters
    ----------
    targets
        Paths as for ``mirna.read``, or an ``Arrays`` object, with which ``parameters`` is
        unavailable. The default is a simulated example.
    method, detection_limit, fdr, fold
        As in ``mirna.differential_expression`` and its ``call``.
    exclude
        Samples to exclude.
    folder, group, offset, formula, contrasts, negative_limit
        As in the analysis notebook. They have no control, and are passed on in ``parameters``.
    show
        The initial view.
    """

    name = "mirna"

    def __init__(
        self,
        targets: mirna.Arrays | PathLike | Sequence[PathLike] = (),
        *,
        method: str = "",
        detection_limit: float = 75,
        fdr: float = 0.05,
        fold: float = 1.0,
        exclude: Sequence[str] = (),
        folder: str = "",
        group: str = "",
        offset: bool = True,
        formula: str = "",
        contrasts: Sequence[str] = (),
        negative_limit: float | None = None,
        show: str = _TESTS_VIEW,
    ) -> None:
        self._input_arrays = targets if isinstance(targets, mirna.Arrays) else None
        self._read_cache: tuple[list[object], mirna.Arrays] | None = None
        self._settings: dict[str, Any] = {
            "folder": folder,
            "group": group,
            "offset": offset,
            "formula": formula,
            "contrasts": [contrasts] if isinstance(contrasts, str) else list(contrasts),
            "negative_limit": negative_limit,
        }
        paths = () if isinstance(targets, mirna.Arrays) else targets
        placeholder = "targets table, directory or GSE number; or upload the table with its arrays"
        targets_input = controls.FileInput("Arrays", paths, placeholder=placeholder, multiple=True)
        self._initial_targets = targets_input.value
        super().__init__(
            inputs={
                "targets": targets_input,
                "method": controls.create_dropdown(
                    "Method", method, [("default", ""), *((name, name) for name in mirna.METHODS)]
                ),
                "exclude": controls.create_text_box(
                    "Leave out", "; ".join(exclude), placeholder="sample; sample"
                ),
            },
            views={
                "show": controls.create_dropdown("Show", show, list(_VIEWS)),
                "contrast": controls.create_dropdown("Contrast", None, []),
                "mirna": controls.create_text_box(
                    "Probes of", placeholder="a miRNA, or the top hit"
                ),
            },
            thresholds={
                "detection_limit": controls.create_slider(
                    "Detected on (%)", detection_limit, 0, 100, 5
                ),
                "fdr": controls.create_slider("FDR", fdr, 0.001, 0.25, 0.001),
                "fold": controls.create_slider("Fold change", fold, 1, 8, 0.1),
            },
        )

    @property
    def parameters(self) -> dict[str, Any]:
        """The settings, as papermill parameters for ``analyses/mirna.ipynb``."""
        return super().parameters | self._settings | {"exclude": self._get_excluded_samples()}

    def has_object_input(self) -> bool:
        """Test whether the arrays were passed as an object, and so have no path.

        Returns
        -------
        bool
            False once the file input has a value.
        """
        return self._input_arrays is not None and not self["targets"]

    def compute_results(self) -> None:
        """Read, assess and process the arrays, and fit the design if it can be tested."""
        arrays = self.arrays = self._load_arrays().drop(self._get_excluded_samples())
        settings = self._settings
        offset = 2.0 if settings["offset"] else None
        self.verdicts = mirna.assess(arrays)
        self.signal = mirna.process(arrays, self["method"], offset=offset)
        self._untestable_reason = "" if settings["formula"] else mirna.why_untestable(arrays)
        self._compare_methods = cache(
            lambda limit: mirna.compare_methods(arrays, detection_limit=limit, offset=offset)
        )
        if self._untestable_reason:
            self.controls["contrast"].options = []
            return
        unfiltered_result = mirna.differential_expression(
            arrays,
            self["method"],
            formula=settings["formula"],
            contrasts=settings["contrasts"],
            detection_limit=0,
            signal=self.signal,
        )
        limit = settings["negative_limit"]
        is_eligible = True if limit is None else mirna.is_above_negatives(arrays, limit=limit)
        self._run_tests = cache(
            lambda limit: unfiltered_result.retest(
                mirna.is_detected(arrays, limit=limit) & is_eligible
            )
        )
        selected_contrast = self["contrast"]
        self.controls["contrast"].options = unfiltered_result.contrasts
        self.controls["contrast"].value = (
            selected_contrast
            if selected_contrast in unfiltered_result.contrasts
            else unfiltered_result.contrasts[0]
        )

    @property
    def result(self) -> mirna.DifferentialExpression:
        """The tests at the current detection limit."""
        return self._run_tests(self["detection_limit"])

    def build_chart(self) -> theme.Chart:
        """Build the chart of the selected view.

        Returns
        -------
        Chart
            The chart; that of the tests reads its rows from :meth:`get_live_values`.
        """
        arrays, view = self.arrays, self._get_view()
        if view == _TESTS_VIEW:
            data = f"{arrays.name}, {self.result.method}"
            return charts.live_tests("calls", self["contrast"], data)
        if view == _RLE_VIEW:
            signal = mirna.detected_signal(self.signal, arrays, limit=self["detection_limit"])
            boxes = charts.boxes(
                stats.rle(signal),
                arrays.groups,
                "Relative log expression",
                arrays.name,
                y_title="RLE (log2)",
            )
            if len(arrays.samples) == 1:
                return boxes
            return alt.vconcat(
                boxes, charts.components(stats.pca(signal), arrays.groups, arrays.name)
            )
        if view == _SURFACES_VIEW:
            samples = mirna.worst_arrays(self.verdicts, _MAX_SURFACES)
            return charts.surfaces(mirna.spatial_residuals(arrays), samples, arrays.name)
        if view == _PROBES_VIEW:
            scores = (
                self.signal.var(axis="columns").fillna(0)
                if self._untestable_reason
                else -self._get_calls()["p"].droplevel(0)
            )
            name = self["mirna"] or str(scores.idxmax())
            return charts.probes(
                mirna.probe_signals(arrays, name), arrays.groups, name, arrays.name
            )
        if view == _METHODS_VIEW:
            return charts.sd_curves(self._compare_methods(self["detection_limit"]))
        return charts.verdicts(self.verdicts, arrays.name)

    def get_live_values(self) -> Mapping[str, object]:
        """Return the data that the thresholds change without a redraw.

        Returns
        -------
        Mapping
            The selected contrast's calls under ``"calls"``; empty in the other views.
        """
        if self._get_view() != _TESTS_VIEW:
            return {}
        return {"calls": charts.call_rows(self._get_calls(), fdr=self["fdr"], fold=self["fold"])}

    def apply_thresholds(self) -> None:
        """Update the chart, with a redraw for the views that depend on the detection limit."""
        if self._has_results and self._get_view() in (_RLE_VIEW, _METHODS_VIEW):
            self.redraw_chart()
        else:
            super().apply_thresholds()

    def table(self) -> pd.DataFrame:
        """Return the table of the selected view.

        Returns
        -------
        pandas.DataFrame
            The selected contrast's tests, the methods' measures or the verdicts.
        """
        if self._get_view() == _METHODS_VIEW:
            return self._compare_methods(self["detection_limit"]).summary
        if self._get_view() in (_TESTS_VIEW, _PROBES_VIEW) and not self._untestable_reason:
            return self._get_calls().droplevel("contrast")
        return self.verdicts.dropna(axis="columns", how="all")

    def summary(self) -> str:
        """Count the arrays that pass and the miRNAs that are called.

        Returns
        -------
        str
            Two sentences of plain text.
        """
        if self._untestable_reason:
            tests = reports.mirna.describe_untestable(self._untestable_reason)
        else:
            tests = reports.mirna.describe_calls(
                self._get_calls(), self["contrast"], self.result.method
            )
        return f"{reports.mirna.describe_verdicts(self.verdicts)} {tests}"

    def _load_arrays(self) -> mirna.Arrays:
        """Read the arrays, or reuse them if no input file has changed."""
        if self["targets"] != self._initial_targets:
            self._settings["folder"] = (
                ""  # it has no control, and applies to the initial table only
            )
        if self._read_cache is None or self._read_cache[0] != self._get_input_state(
            self._read_cache[1]
        ):
            self._read_cache = None
            if self["targets"]:
                arrays = mirna.read(
                    self["targets"], folder=self._settings["folder"], group=self._settings["group"]
                )
            else:
                arrays = self._input_arrays or mirna.simulate_example()
            self._read_cache = self._get_input_state(arrays), arrays
        else:
            for note in self._read_cache[1].notes:
                warn(note)
        return self._read_cache[1]

    def _get_input_state(self, arrays: mirna.Arrays) -> list[object]:
        """Return the input paths, and the modification time and size of each file of `arrays`."""
        paths = [Path(path).expanduser() for path in (*self["targets"], *arrays.paths)]
        paths += [file for path in paths if path.is_dir() for file in sorted(path.iterdir())]
        states = [(path, path.stat()) for path in paths if path.is_file()]
        return [
            self["targets"],
            *((path, state.st_mtime_ns, state.st_size) for path, state in states),
        ]

    def _get_excluded_samples(self) -> list[str]:
        """Split the text of the ``exclude`` control into sample names."""
        return [name.strip() for name in self["exclude"].split(";") if name.strip()]

    def _get_view(self) -> str:
        """Return the selected view, or the checks if that view needs tests and there are none."""
        view: str = self["show"]
        return (
            _CHECKS_VIEW
            if self._untestable_reason and view in (_TESTS_VIEW, _METHODS_VIEW)
            else view
        )

    def _get_calls(self) -> pd.DataFrame:
        """Return the selected contrast's calls at the current thresholds."""
        return self.result.call(fdr=self["fdr"], fold=self["fold"]).loc[[self["contrast"]]]
