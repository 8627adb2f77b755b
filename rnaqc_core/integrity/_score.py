"""The entry points: score chips, or only extract their features."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import batched

import numpy as np
import pandas as pd

from rnaqc_core import files, parallel, tables
from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.integrity._analyse import LaneRecord, analyse_chip
from rnaqc_core.integrity._assays import SAMPLE_TYPES, SampleType
from rnaqc_core.integrity._chips import BIOANALYZER, Chip
from rnaqc_core.integrity._result import Scores
from rnaqc_core.integrity._verdicts import MIN_DV200, MIN_RIN
from rnaqc_core.integrity.io._read import read_run, report_unreadable_files
from rnaqc_core.integrity.io._runs import Run, find_runs
from rnaqc_core.integrity.models._model import Model, load_model
from rnaqc_core.typing import PathLike

type ChipSource = Chip | Iterable[Chip] | PathLike | Iterable[PathLike]

_CHIPS_PER_TASK = 8


def score(
    chips: ChipSource,
    *,
    sample_type: SampleType | None = None,
    model: Model | PathLike = "default",
    min_rin: float = MIN_RIN,
    min_dv200: float = MIN_DV200,
    jobs: int | None = None,
) -> Scores:
    """Estimate the RNA integrity number of each lane, with its other measures and a verdict.

    The result is an estimate of the RIN of Schroeder et al. (2006), not Agilent's RIN. It is
    computed for Bioanalyzer total-RNA lanes without a critical anomaly. Other lanes keep their
    row, with the reason in ``note``.

    Parameters
    ----------
    chips
        Chips from `read` or `simulate_chip`, or paths as for `read`. Paths need less memory for a
        large archive, because each run is then read and scored in one step.
    sample_type
        One of `SAMPLE_TYPES`. By default it is inferred from the assay's title, and lanes with a
        single rRNA band get a note.
    model
        ``"default"``, ``"paper"``, a model from `train`, or the path of a saved one.
    min_rin
        The lowest score that passes, from 1 to 10. `Scores.flag` changes it without scoring again.
    min_dv200
        The lowest DV200 that passes, in percent.
    jobs
        The number of processes for many chips. The default is one per core.

    Returns
    -------
    Scores
        One row per sample well, in input order.

    References
    ----------
    Schroeder A, Mueller O, Stocker S, et al. (2006). The RIN: an RNA integrity number for
    assigning integrity values to RNA measurements. *BMC Molecular Biology* 7:3.
    https://doi.org/10.1186/1471-2199-7-3

    Examples
    --------
    >>> from rnaqc_core import integrity
    >>> chip = integrity.simulate_chip({"fresh": 0.0, "thawed twice": 0.7})
    >>> integrity.score(chip).table[["sample", "rin", "verdict"]]
             sample   rin verdict
    0         fresh  10.0    pass
    1  thawed twice   4.0    fail
    """
    estimator = load_model(model)
    records = _analyse_source(chips, sample_type, jobs)
    lanes = pd.DataFrame([record.row for record in records])
    is_scorable = np.array(
        [
            not record.row["withheld"] and record.row["instrument"] == BIOANALYZER
            for record in records
        ]
    )
    estimates = estimator.predict(lanes).round(1)
    estimates[~is_scorable] = np.nan
    scores = Scores(
        lanes=pd.concat([lanes, estimates], axis="columns"),
        signals=np.array([record.signal for record in records]),
        model=estimator.name,
        sources=[record.sources for record in records],
    )
    return scores.flag(min_rin=min_rin, min_dv200=min_dv200)


def features(
    chips: ChipSource, *, sample_type: SampleType | None = None, jobs: int | None = None
) -> pd.DataFrame:
    """Compute the feature table that `train` and `Model.predict` take.

    Parameters
    ----------
    chips, sample_type, jobs
        As for `score`.

    Returns
    -------
    pandas.DataFrame
        One row per lane with its identifiers, the vendor's values, the measures, the `FEATURES`
        and the segment boundaries. These columns record how the lane was analysed:

        ``withheld``
            The reason why the lane gets no estimate; empty for the other lanes.
        ``anomalies``
            Comma-separated keys of `ANOMALIES`.
        ``sample_type``
            The sample type that was specified, inferred from the assay, or assumed.
        ``sizing``
            ``ladder``, or ``typical`` or ``bad ladder`` if a typical chip's sizes were assumed.
        ``is_rejected``
            True if the lane is unreadable, blank, faulty or not total RNA, and gets no verdict.
        ``is_simulated``
            True if the lane comes from `simulate_chip`.
    """
    return pd.DataFrame([record.row for record in _analyse_source(chips, sample_type, jobs)])


def _analyse_source(
    source: ChipSource, sample_type: SampleType | None, jobs: int | None
) -> list[LaneRecord]:
    """Analyse chips, or read and analyse paths, in parallel."""
    if sample_type is not None:
        check_choice("sample_type", sample_type, SAMPLE_TYPES)
    items = list(tables.iter_inputs(source))
    chips = [item for item in items if isinstance(item, Chip)]
    paths = [files.copy_pipe(item) for item in items if isinstance(item, str | os.PathLike)]
    if len(items) not in (len(chips), len(paths)):
        type_names = ", ".join(sorted({type(item).__name__ for item in items}))
        raise InputError(
            "chips must be either chips from integrity.read or paths of instrument files, "
            f"got {type_names}"
        )
    if paths:
        analyse_run = partial(_analyse_run, sample_type=sample_type)
        run_results = list(parallel.parallel_map(analyse_run, find_runs(paths), jobs=jobs))
        report_unreadable_files([chip for run_chips, _ in run_results for chip in run_chips])
        record_batches = [records for _, records in run_results]
    else:
        batches = batched(chips, _CHIPS_PER_TASK, strict=False)
        analyse_batch = partial(_analyse_batch, sample_type=sample_type)
        record_batches = list(parallel.parallel_map(analyse_batch, batches, jobs=jobs))
    records = [record for batch in record_batches for record in batch]
    if not records:
        raise InputError("chips contains no lanes to score")
    return records


def _analyse_run(run: Run, sample_type: SampleType | None) -> tuple[list[Chip], list[LaneRecord]]:
    """Read and analyse one run. The chips are returned without lanes, for error reporting only."""
    chips = read_run(run)
    chip_headers = [replace(chip, lanes=(), ladder_lanes=()) for chip in chips]
    return chip_headers, _analyse_batch(chips, sample_type)


def _analyse_batch(chips: Iterable[Chip], sample_type: SampleType | None) -> list[LaneRecord]:
    return [record for chip in chips for record in analyse_chip(chip, sample_type)]
