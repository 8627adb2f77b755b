"""The methods paragraph and the input files of the ``study`` report."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rnaqc_core import integrity, study
from rnaqc_core.typing import PathLike
from rnaqc_widgets.reports._text import SCHROEDER, VENET, join_sentences, join_words


def describe_methods(overview: study.Overview) -> str:
    """Describe the methods that had input for a sample sheet.

    Parameters
    ----------
    overview
        The result of :func:`rnaqc_core.study.assess`.

    Returns
    -------
    str
        A paragraph for the methods section of a paper.
    """
    sentences = []
    if sources := _list_integrity_sources(overview):
        sentences.append(f"RNA integrity was {', or '.join(sources)}")
    if overview.quality is not None:
        measures = ["their residual noise"]
        if overview.quality.scores["snr"].count():
            measures.insert(0, f"their signal-to-noise ratio ({VENET})")
        sentences.append(f"Expression profiles were judged by {join_words(measures)}")
    if overview.arrays is not None:
        sentences.append(
            "MicroRNA arrays were processed after López-Romero et al. (2010, BMC Research Notes "
            "3:18)"
        )
    if not (drivers := overview.drivers).empty:
        sentences.append(
            f"The first {drivers['component'].nunique()} principal components were regressed on "
            f"{join_words(list(drivers['factor'].unique()))} (F-tests, Benjamini-Hochberg adjusted)"
        )
    for factor in overview.confounding["factor"]:
        is_numeric = pd.api.types.is_numeric_dtype(overview.factors[factor])
        test = "an F-test" if is_numeric else "a chi-square test"
        sentences.append(f"The groups were compared for {factor} by {test}")
    return join_sentences(*sentences, "All steps were run in rnaqc")


def list_input_files(sheet: PathLike, options: Mapping[str, Any]) -> list[PathLike]:
    """List the inputs that a report's provenance cannot find among its parameters.

    Parameters
    ----------
    sheet
        The path of the sample sheet.
    options
        The keyword arguments that :func:`rnaqc_core.study.assess` received.

    Returns
    -------
    list
        The paths that the sheet names and `options` do not override, then all instrument files.
    """
    paths_by_option = {
        name: paths
        for name, paths in study.list_named_files(sheet).items()
        if not options.get(name)
    }
    chip_paths = integrity.files_read(options.get("chips") or paths_by_option.pop("chips", []))
    return [*(path for paths in paths_by_option.values() for path in paths), *chip_paths]


def _list_integrity_sources(overview: study.Overview) -> list[str]:
    """Describe each source of the integrity scores of the sheet's samples."""
    if overview.lanes is None:
        return ["taken from the sample sheet"] if "rin" in overview.samples else []
    scores = overview.lanes.verdict_scores.reindex(overview.samples["lane"]).dropna(subset="score")
    is_estimated = scores["score_source"] == integrity.ScoreSource.ESTIMATE
    sources = []
    if is_estimated.any():
        sources.append(f"estimated from electropherograms after {SCHROEDER}")
    if not is_estimated.all():
        sources.append("taken from the instrument's software")
    return sources
