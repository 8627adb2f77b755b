"""The result of an assessment, and the thresholds that flag samples."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from rnaqc_core import stats, tables
from rnaqc_core.errors import check_range
from rnaqc_core.results import Result
from rnaqc_core.snr._study import IdentifierKind
from rnaqc_core.snr._verdicts import MIN_ASSESSABLE_SAMPLES, Verdict

#: The default sample SNR below which a sample is flagged.
MIN_SNR = -5.0
#: The default noise score above which a sample is flagged.
MAX_NOISE = 3.0
_MAX_MISSING_FRACTION = 0.5


@dataclass(frozen=True, eq=False)
class Quality(Result):
    """The scores of a study and of its samples, as :func:`assess` returns them.

    Attributes
    ----------
    study
        The study's scores and verdict.
    scores
        Per sample: ``snr``, ``noise``, ``rle_median``, ``rle_iqr``, its median ``distance`` to the
        other samples, the fraction of values ``missing``, and its ``group`` if it has one.
    rle
        Per sample, the box statistics of the relative log expression.
    distances
        The root mean square difference (log2) between the polished values of every two samples.
    gene_count
        The number of genes that `distances`, `rle` and the noise scores were computed on.
    reference_studies
        The reference's studies and their scores.
    notes, scale, species, identifier_kind, is_simulated
        How the input was interpreted, and whether it has a simulated fault; see :class:`Study`.
    """

    study: Verdict
    scores: pd.DataFrame = field(repr=False)
    rle: pd.DataFrame = field(repr=False)
    distances: pd.DataFrame = field(repr=False)
    gene_count: int = field(repr=False)
    reference_studies: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]
    scale: str = field(repr=False)
    species: str = field(repr=False)
    identifier_kind: IdentifierKind | None = field(repr=False)
    is_simulated: bool = field(repr=False)

    @property
    def table(self) -> pd.DataFrame:
        """The table of :meth:`flag` at the default thresholds."""
        return self.flag()

    @property
    def reading(self) -> str:
        """The `notes` as one sentence, or "" if there are none."""
        return f"Input: {'; '.join(self.notes)}." if self.notes else ""

    @cached_property
    def components(self) -> stats.Components:
        """The principal components of the polished samples, computed on first use."""
        return stats.compute_principal_coordinates(self.distances, gene_count=self.gene_count)

    def flag(self, *, min_snr: float = MIN_SNR, max_noise: float = MAX_NOISE) -> pd.DataFrame:
        """Apply thresholds to the sample scores, without recomputing them.

        A sample with over half of its values missing is always flagged.

        Parameters
        ----------
        min_snr
            Flag samples whose SNR is lower. It is ignored in a study of fewer than 20 samples,
            where the scale of the SNR is mostly chance.
        max_noise
            Flag samples whose noise score is higher.

        Returns
        -------
        pandas.DataFrame
            `scores`, with the Boolean column ``flagged`` and the reasons in ``note``.
        """
        check_range("min_snr", min_snr)
        check_range("max_noise", max_noise)
        scores = self.scores
        criteria = {
            "low SNR": (scores["snr"] < min_snr) & (len(scores) >= MIN_ASSESSABLE_SAMPLES),
            "noisy": scores["noise"] > max_noise,
            "mostly missing": scores["missing"] > _MAX_MISSING_FRACTION,
        }
        is_met = np.column_stack(list(criteria.values()))
        default_note = f"no SNR: {self.study.note}" if scores["snr"].isna().all() else ""
        notes = [", ".join(compress(criteria, row)) or default_note for row in is_met]
        table = scores.assign(flagged=is_met.any(axis=1), note=notes)
        table = table[list(dict.fromkeys(["snr", "noise", "flagged", "note", *scores]))]
        return tables.attach_thresholds(
            table, snr=[min_snr], noise=[max_noise], missing=[_MAX_MISSING_FRACTION]
        )

    def summary(self, *, min_snr: float = MIN_SNR, max_noise: float = MAX_NOISE) -> str:
        """Describe the verdict, the number of flagged samples and how the input was interpreted.

        Parameters
        ----------
        min_snr, max_noise
            The thresholds of :meth:`flag`.

        Returns
        -------
        str
            Two or three lines of plain text.
        """
        is_flagged = self.flag(min_snr=min_snr, max_noise=max_noise)["flagged"]
        flag_sentence = f"{is_flagged.sum()} of {len(is_flagged)} samples flagged."
        return "\n".join(filter(None, [str(self.study), flag_sentence, self.reading]))
