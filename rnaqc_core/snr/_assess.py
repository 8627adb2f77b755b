"""The entry point: assess a study and its samples."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import parallel, stats
from rnaqc_core.errors import InputError, RnaqcError
from rnaqc_core.snr._noise import noise_scores
from rnaqc_core.snr._result import Quality
from rnaqc_core.snr._snagee import polish, score_samples, score_study
from rnaqc_core.snr._verdicts import Verdict, check_species, classify_study
from rnaqc_core.snr.io._read import derive_study_names, read
from rnaqc_core.snr.models._reference import Reference, load_reference
from rnaqc_core.typing import PathLike

# The checks that need no reference subsample the genes of a larger table. More values change no
# verdict, and the cost of each gene is quadratic in the number of samples.
_MAX_COMPARED_VALUES = 10_000_000


def assess(
    source: Any, *, reference: Reference | PathLike | None = None, **reading: Any
) -> Quality:
    """Score a study and each of its samples.

    If the study's genes are not those of the reference, the SNR is NaN with the reason in the
    verdict's note, and the checks that need no reference still run.

    Parameters
    ----------
    source
        A :class:`Study`, or anything that :func:`read` takes.
    reference
        Anything that :func:`load_reference` takes. The default is the shipped human reference.
    **reading
        Passed to :func:`read`.

    Returns
    -------
    Quality
        The study's verdict and the scores of its samples.

    References
    ----------
    Venet D, Detours V, Bersini H (2012). A measure of the signal-to-noise ratio of microarray
    samples and studies using gene correlations. *PLoS ONE* 7(12): e51013.

    Examples
    --------
    >>> from rnaqc_core import snr
    >>> quality = snr.assess(snr.example("leukemia"))
    >>> print(f"{quality.study.snr_plain:.2f}", quality.study.verdict)
    0.37 typical
    >>> quality.table.columns[:4].tolist()
    ['snr', 'noise', 'flagged', 'note']
    """
    study, reference = read(source, **reading), load_reference(reference)
    if np.isinf(study.values).any(axis=None):  # only in a Study that `read` did not make
        study = replace(study, values=study.values.replace([np.inf, -np.inf], np.nan))
    residuals = polish(study.values)
    # Subsampling in the order of the gene names makes the result independent of the row order.
    row_indices = study.values.index.argsort()[:: 1 + residuals.size // _MAX_COMPARED_VALUES]
    subsample = residuals.iloc[row_indices]
    distances = stats.compute_sample_distances(subsample)
    rle = stats.rle(study.values.iloc[row_indices])

    sample_snr: pd.Series | float = np.nan
    try:
        check_species(study, reference)
        # Empty samples would make every gene fail the filter for missing values.
        measured_residuals = residuals.loc[:, residuals.notna().any()]
        study_score = score_study(measured_residuals, reference)
        verdict = classify_study(study, study_score, reference, distances)
        sample_snr = score_samples(measured_residuals, reference)
    except InputError as error:
        verdict = Verdict(study.name, residuals.shape[1], note=str(error))

    scores = pd.DataFrame(
        {
            "snr": sample_snr,
            "noise": noise_scores(subsample, study.samples.get("group")),
            "rle_median": rle["median"],
            "rle_iqr": rle["iqr"],
            "distance": distances.mask(np.eye(len(distances), dtype=bool)).median(),
            "missing": residuals.isna().mean(),
        },
        index=study.samples.index,
    ).join(study.samples.filter(["group"]))
    return Quality(
        study=verdict,
        scores=scores,
        rle=rle,
        distances=distances,
        gene_count=len(subsample),
        reference_studies=reference.studies,
        notes=study.notes,
        scale=study.scale,
        species=study.species,
        is_simulated=study.is_simulated,
        identifier_kind=study.identifier_kind,
    )


def assess_studies(
    sources: Iterable[Any], *, jobs: int | None = None, **options: Any
) -> Iterator[Quality | RnaqcError]:
    """Assess many studies in parallel.

    Parameters
    ----------
    sources
        The studies, each as for :func:`assess`. They are named by :func:`derive_study_names`.
    jobs
        The number of processes. The default is one per core.
    **options
        Passed to :func:`assess`.

    Returns
    -------
    Iterator
        In the order of `sources`, each study's :class:`Quality`, or its error if it cannot be read.
    """
    # An invalid reference raises once here, instead of becoming the error of every study.
    load_reference(options.get("reference"))
    sources = list(sources)
    named_sources = zip(sources, derive_study_names(sources), strict=True)
    return parallel.parallel_map(partial(_assess_named_source, **options), named_sources, jobs=jobs)


def _assess_named_source(
    named_source: tuple[Any, str | None], **options: Any
) -> Quality | RnaqcError:
    """Assess one ``(source, name)`` pair, and return an error instead of raising it."""
    source, name = named_source
    options.setdefault("name", name)
    try:
        return assess(source, **options)
    except RnaqcError as error:
        return error
