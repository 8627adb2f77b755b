"""The panel of the results of all methods on one sample sheet."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import altair as alt
import pandas as pd

from rnaqc_core import files, integrity, snr, study
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.typing import PathLike
from rnaqc_widgets import charts, theme
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel
from rnaqc_widgets.panels.snr import SCALES

_THRESHOLDS = ("min_rin", "min_snr", "max_noise")


class StudyPanel(Panel):
    """Show which samples to drop or redo, with a slider for each threshold.

    Parameters
    ----------
    sheet
        The path of the sample sheet. If it is empty, the panel shows a simulated case.
    chips, expression, arrays, annotation, reference, sample_type, scale, species
        As for :func:`rnaqc_core.study.assess`. An empty value selects the default.
    min_rin, min_snr, max_noise
        The initial thresholds, as for :meth:`rnaqc_core.study.Overview.table`.

    Attributes
    ----------
    overview
        The current result.
    """

    name = "study"

    def __init__(
        self,
        sheet: PathLike = "",
        *,
        chips: Sequence[PathLike] = (),
        expression: PathLike = "",
        arrays: PathLike = "",
        annotation: PathLike = "",
        reference: PathLike = "",
        sample_type: str = "",
        scale: str = "",
        species: str = "",
        min_rin: float = integrity.MIN_RIN,
        min_snr: float = snr.MIN_SNR,
        max_noise: float = snr.MAX_NOISE,
    ) -> None:
        self._previous_sheet = str(sheet)
        self._previous_entries: dict[str, set[str]] = {}
        file_input, sheet_placeholder = controls.FileInput, "unless the sheet names it"
        sample_types = [("from the assay", ""), *((name, name) for name in integrity.SAMPLE_TYPES)]
        super().__init__(
            inputs={
                "sheet": file_input(
                    "Sample sheet", sheet, placeholder="empty for a simulated case"
                ),
                "chips": file_input(
                    "Instrument files",
                    chips,
                    placeholder="unless the sheet names them",
                    multiple=True,
                ),
                "expression": file_input("Expression", expression, placeholder=sheet_placeholder),
                "arrays": file_input(
                    "microRNA arrays", arrays, placeholder="optional: targets, directory or archive"
                ),
                "annotation": file_input(
                    "Annotation", annotation, placeholder="for probes: a file or GPL number"
                ),
                "reference": file_input(
                    "Reference", reference, placeholder="empty for the human one"
                ),
                "sample_type": controls.create_dropdown("Sample type", sample_type, sample_types),
                "scale": controls.create_dropdown("Values", scale, SCALES),
                "species": controls.create_text_box("Species", species, placeholder="recognise it"),
            },
            thresholds={
                "min_rin": controls.create_slider("Lowest RIN", min_rin, 1, 10, 0.1),
                "min_snr": controls.create_slider("Flag SNR below", min_snr, -15, 0, 0.25),
                "max_noise": controls.create_slider("Flag noise above", max_noise, 0, 10, 0.25),
            },
        )

    def compute_results(self) -> None:
        """Assess the sheet, or the simulated case if there is none."""
        self._clear_overriding_inputs()
        options = {
            name: value
            for name, value in self.parameters.items()
            if value and name not in ("sheet", *_THRESHOLDS)
        }
        if options and not self["sheet"]:
            raise InputError("give a sample sheet too: a table with a column named sample")
        with tempfile.TemporaryDirectory() as temporary_directory:
            sheet = self["sheet"] or study.simulate_case(temporary_directory)
            self.overview = study.assess(sheet, **options)
        self._data_label = (
            Path(self["sheet"]).name or "24 real leukaemias with simulated chips and faults"
        )

    def build_chart(self) -> theme.Chart:
        """Build the chart of actions.

        Returns
        -------
        altair.LayerChart
            The chart, which reads the named data set ``samples``.
        """
        columns = self.table().columns
        return charts.study.actions(alt.NamedData("samples"), columns, data=self._data_label)

    def get_live_values(self) -> Mapping[str, object]:
        """Return the chart's data at the current thresholds.

        Returns
        -------
        dict
            :meth:`table`, under the name ``samples``.
        """
        return {"samples": self.table().reset_index()}

    def table(self) -> pd.DataFrame:
        """Tabulate the verdicts at the current thresholds.

        Returns
        -------
        pandas.DataFrame
            :meth:`rnaqc_core.study.Overview.table`, with the samples that need an action first.
        """
        return study.sort_by_action(self.overview.table(**self._get_thresholds()))

    def summary(self) -> str:
        """Describe the result at the current thresholds.

        Returns
        -------
        str
            :meth:`rnaqc_core.study.Overview.summary`.
        """
        return self.overview.summary(**self._get_thresholds())

    def _get_thresholds(self) -> dict[str, float]:
        return {name: self[name] for name in _THRESHOLDS}

    def _clear_overriding_inputs(self) -> None:
        """Clear the file inputs that would override the files or the RINs of a new sheet."""
        sheet = self["sheet"]
        if not sheet:
            return
        paths_by_input = study.list_named_files(sheet)
        directory = str(Path(sheet).expanduser().parent)
        entries = {
            name: {path.removeprefix(directory) for path in paths}
            for name, paths in paths_by_input.items()
        }
        previous_sheet, previous_entries = self._previous_sheet, self._previous_entries
        self._previous_sheet, self._previous_entries = sheet, entries
        if sheet == previous_sheet:
            return
        for name, paths in paths_by_input.items():
            # The paths in an uploaded sheet do not exist, so the inputs must supply those files.
            # Keep the inputs for the first sheet, and for a new sheet with the same entries.
            is_complete = bool(paths) and all(Path(path).exists() for path in paths)
            is_unchanged = bool(paths) and entries[name] == previous_entries.get(name)
            if self[name] and (is_complete or (previous_sheet and not is_unchanged)):
                labels = format_items(
                    files.label_paths(self[name] if name == "chips" else [self[name]])
                )
                self.controls[name].value = ""
                warn(f"{labels} is no longer used, because the new sheet supplies that input")
