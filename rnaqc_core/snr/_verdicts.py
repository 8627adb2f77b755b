"""Grade a study's SNR against the studies of the reference."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.snr._snagee import StudyScore
from rnaqc_core.snr._study import HUMAN, Study
from rnaqc_core.snr.models._reference import Reference

#: The fewest samples for which the SNR is interpreted: the size of the paper's smallest studies.
MIN_ASSESSABLE_SAMPLES = 20
_MIN_ASSESSABLE_GENES = 200
# The paper's threshold for a serious problem.
_SERIOUS_SNR = 0.05
# Separates "low" from "typical" if the reference has too few studies for a percentile.
_TYPICAL_SNR = 0.2
_MIN_REFERENCE_STUDIES = 5
_LOW_PERCENTILE, _HIGH_PERCENTILE = 10, 90
# Two samples are replicates within this fraction of the 90th percentile of all distances.
_REPLICATE_DISTANCE_FRACTION = 0.35
# The standard deviation (log2) of a gene among technical replicates.
_TECHNICAL_SD = 0.12


class Grade(StrEnum):
    """The category of a study's SNR. Each member equals its text in tables.

    Attributes
    ----------
    SERIOUS_PROBLEM
        The corrected or the plain SNR is under 0.05.
    LOW, TYPICAL, HIGH
        The SNR is in the lowest tenth, the middle or the highest tenth of the reference's studies.
    NOT_ASSESSABLE
        There is no SNR, or the design gives a low one however clean the data are.
    """

    SERIOUS_PROBLEM = "serious problem"
    LOW = "low"
    TYPICAL = "typical"
    HIGH = "high"
    NOT_ASSESSABLE = "not assessable"


@dataclass(frozen=True)
class Verdict:
    """A study's row in the results.

    Attributes
    ----------
    study
        The study's name.
    samples
        The number of samples.
    genes
        The number of the reference's genes that were scored.
    snr, snr_plain
        The SNR with and without the correction for the number of samples.
    percentile
        The percentage of the reference's studies that score lower.
    verdict
        The category of the SNR.
    note
        The reason for `verdict`, in words.
    """

    study: str
    samples: int
    genes: int = 0
    snr: float = np.nan
    snr_plain: float = np.nan
    percentile: float = np.nan
    verdict: Grade = Grade.NOT_ASSESSABLE
    note: str = ""

    def __str__(self) -> str:
        snr = tables.format_number(self.snr, ".2f", [_SERIOUS_SNR, _TYPICAL_SNR])
        score = "no SNR" if np.isnan(self.snr) else f"SNR {snr} on {self.genes:,} genes"
        return (
            f"{self.study}: {self.samples} samples, {score}. Verdict: {self.verdict} ({self.note})."
        )


def check_species(study: Study, reference: Reference) -> None:
    """Raise InputError if the genes of `study` cannot be those of `reference`."""
    if reference.species == HUMAN and not study.species:
        platform = next(iter(study.samples.get("platform", ())), "FILE")
        raise InputError(
            f"identifiers such as {study.values.index[0]} are not known human genes: probes need "
            f"their annotation (--annotation {platform}), and another species its own reference"
        )
    if (reference.species == HUMAN) != (study.species == HUMAN):
        raise InputError(
            f"the study is of {study.species or 'another species'} and the reference of "
            f"{reference.species or 'another species'}: build a reference for it, or state the "
            "species if this is wrong"
        )


def classify_study(
    study: Study, score: StudyScore, reference: Reference, distances: pd.DataFrame
) -> Verdict:
    """Grade `score` against the reference's studies, if the sample `distances` allow it."""
    fields = (study.name, study.values.shape[1], score.genes, score.snr, score.plain)
    if (limitation := _describe_design_limitation(score, distances.to_numpy())) is not None:
        return Verdict(*fields, note=f"{limitation}, so a low score need not mean bad data")

    reference_snrs = reference.studies.get("snr", pd.Series(dtype=float)).dropna()
    has_percentile = len(reference_snrs) >= _MIN_REFERENCE_STUDIES
    percentile = float(100 * (reference_snrs < score.snr).mean()) if has_percentile else np.nan
    if not (score.snr >= _SERIOUS_SNR and score.plain >= _SERIOUS_SNR):
        grade = Grade.SERIOUS_PROBLEM
        note = "the genes do not correlate as they should: check gene labels and normalisation"
        if score.snr >= _SERIOUS_SNR:
            snr_text = tables.format_number(score.plain, ".2f", [_SERIOUS_SNR])
            note = f"the uncorrected SNR is {snr_text}, so {note}"
    elif has_percentile:
        is_low, is_high = percentile < _LOW_PERCENTILE, percentile > _HIGH_PERCENTILE
        grade = Grade.LOW if is_low else Grade.HIGH if is_high else Grade.TYPICAL
        percent_text = tables.format_number(percentile, ".0f", [_LOW_PERCENTILE, _HIGH_PERCENTILE])
        note = f"above {percent_text}% of the reference's {len(reference_snrs)} studies"
    else:
        grade = Grade.LOW if score.snr < _TYPICAL_SNR else Grade.TYPICAL
        note = "the reference lists no studies to compare with; 0.2 to 0.3 is ordinary"
    if study.accessions & reference.accessions:
        note += "; it is one of them, which flatters its score"
    return Verdict(*fields, percentile, grade, note)


def _describe_design_limitation(score: StudyScore, distances: np.ndarray) -> str | None:
    """Return why the design gives a low SNR regardless of quality, or None if it does not."""
    sample_count = len(distances)
    if sample_count < MIN_ASSESSABLE_SAMPLES:
        return f"the SNR needs {MIN_ASSESSABLE_SAMPLES} or more varied samples"
    if score.genes < _MIN_ASSESSABLE_GENES:
        return f"only {score.genes} genes are in the reference"
    upper_decile = np.quantile(distances, 0.9)
    if upper_decile / np.sqrt(2) < _TECHNICAL_SD:
        return "the samples differ no more than technical replicates do"
    # The lower triangle makes the first sample of each cluster count as distinct.
    is_replicate = np.tril(distances < _REPLICATE_DISTANCE_FRACTION * upper_decile, k=-1)
    distinct_count = sample_count - is_replicate.any(axis=1).sum()
    if distinct_count < MIN_ASSESSABLE_SAMPLES and distinct_count <= sample_count / 2:
        return f"the samples are replicates or batches of about {distinct_count} profiles"
    return None
