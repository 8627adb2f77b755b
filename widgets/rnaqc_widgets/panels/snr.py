"""The panel of study and sample quality."""

from collections.abc import Mapping

import pandas as pd

from rnaqc_core import expression, snr
from rnaqc_core.typing import PathLike
from rnaqc_widgets import charts, theme
from rnaqc_widgets.panels import controls
from rnaqc_widgets.panels.base import Panel

SCALES = [("recognise them", ""), *((name, name) for name in expression.SCALES)]


class SnrPanel(Panel):
    """Flag samples by their SNR and noise, and locate them in the PCA and the RLE.

    Parameters
    ----------
    study
        A path, a GEO accession, a :class:`rnaqc_core.snr.Study`, or "" for the leukaemia example.
    annotation, groups, scale, species
        As for :func:`rnaqc_core.snr.read`; "" selects the default.
    reference
        As for :func:`rnaqc_core.snr.assess`; "" selects the shipped human reference.
    min_snr, max_noise
        The initial thresholds of :meth:`rnaqc_core.snr.Quality.flag`.

    Attributes
    ----------
    quality
        The displayed result.
    """

    name = "snr"

    def __init__(
        self,
        study: PathLike | snr.Study = "",
        *,
        annotation: PathLike = "",
        groups: PathLike = "",
        reference: PathLike = "",
        scale: str = "",
        species: str = "",
        min_snr: float = snr.MIN_SNR,
        max_noise: float = snr.MAX_NOISE,
    ) -> None:
        self._study_object = study if isinstance(study, snr.Study) else None
        path = "" if isinstance(study, snr.Study) else study
        file_input = controls.FileInput
        super().__init__(
            inputs={
                "study": file_input(
                    "Study", path, placeholder="a table or GEO accession; empty for the example"
                ),
                "annotation": file_input(
                    "Annotation", annotation, placeholder="for probes: a file or GPL number"
                ),
                "groups": file_input(
                    "Groups", groups, placeholder="optional: a table of sample and group"
                ),
                "reference": file_input(
                    "Reference", reference, placeholder="empty for the human one"
                ),
                "scale": controls.create_dropdown("Values", scale, SCALES),
                "species": controls.create_text_box("Species", species, placeholder="recognise it"),
            },
            thresholds={
                "min_snr": controls.create_slider("Flag SNR below", min_snr, -15, 0, 0.25),
                "max_noise": controls.create_slider("Flag noise above", max_noise, 0, 10, 0.25),
            },
        )

    def compute_results(self) -> None:
        """Assess the study with the current inputs, and store the result as `quality`."""
        options = {
            name: self[name] for name in ("annotation", "groups", "reference", "scale", "species")
        }
        self.quality = snr.assess(self["study"] or self._study_object or snr.example(), **options)

    def build_chart(self) -> theme.Chart:
        """Build the linked views of the samples.

        Returns
        -------
        altair.ConcatChart
            The chart of :func:`rnaqc_widgets.charts.snr.samples`.
        """
        return charts.snr.samples(self.quality)

    def get_live_values(self) -> Mapping[str, object]:
        """Return the chart parameters that depend on the thresholds.

        Returns
        -------
        Mapping
            ``min_snr``, ``max_noise``, and ``flagged`` with one value per sample.
        """
        return self._get_thresholds() | {"flagged": self._flag_samples()["flagged"].tolist()}

    def table(self) -> pd.DataFrame:
        """Flag the samples at the current thresholds.

        Returns
        -------
        pandas.DataFrame
            One row per sample: the flagged ones first, then by decreasing noise.
        """
        return self._flag_samples().sort_values(["flagged", "noise"], ascending=False)

    def summary(self) -> str:
        """Describe the result at the current thresholds.

        Returns
        -------
        str
            The text of :meth:`rnaqc_core.snr.Quality.summary`.
        """
        return self.quality.summary(**self._get_thresholds())

    def has_object_input(self) -> bool:
        """Report whether the displayed study was passed as an object.

        Returns
        -------
        bool
            True if the study has no path.
        """
        return self._study_object is not None and not self["study"]

    def _get_thresholds(self) -> dict[str, float]:
        return {name: self[name] for name in ("min_snr", "max_noise")}

    def _flag_samples(self) -> pd.DataFrame:
        return self.quality.flag(**self._get_thresholds())
