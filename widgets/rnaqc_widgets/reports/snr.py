"""The prose of the `snr` report."""

from rnaqc_core import snr
from rnaqc_widgets.reports._text import VENET, join_sentences


def describe_methods(quality: snr.Quality) -> str:
    """Describe how a study and its samples were scored.

    Parameters
    ----------
    quality
        The result of :func:`rnaqc_core.snr.assess`.

    Returns
    -------
    str
        A methods paragraph that mentions only the steps that ran.
    """
    has_snr = bool(quality.scores["snr"].count())
    is_snr_threshold_used = has_snr and len(quality.scores) >= snr.MIN_ASSESSABLE_SAMPLES
    return join_sentences(
        "Log2 expression values were normalised by median polish",
        has_snr
        and "The signal-to-noise ratio (SNR) of the study was computed as the disattenuated "
        "correlation between its gene-gene correlations and their medians over a reference set of "
        "studies, and that of each sample from the change in their agreement when the sample is "
        f"left out (SNAGEE; {VENET})",
        "Each sample's noise was scored from the error of predicting it from all other samples by "
        "ridge regression",
        f"Samples were flagged by their noise{' and SNR' * is_snr_threshold_used}, at the "
        "thresholds listed below, or if over half of their values were missing",
        "All steps were run in rnaqc",
    )
