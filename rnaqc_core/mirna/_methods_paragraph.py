"""The description of an analysis for a manuscript's methods section."""

from collections.abc import Mapping
from typing import Any

import rnaqc_core
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.differential._result import DifferentialExpression

_RMA = (
    "Feature signals were {}quantile-normalised (Bolstad et al. 2003) and log2-transformed, and "
    "the medians of replicate features were summarised per miRNA by median polish (Irizarry et al. "
    "2003)"
)
_TOTAL = "Agilent's total gene signal was shifted above zero, {} and log2-transformed"
_SIGNALS = {
    "rma": _RMA.format("left without background correction, "),
    "rma-bg": _RMA.format("corrected with the normal-exponential background model{offset}, "),
    "quantile": _TOTAL.format("quantile-normalised (Bolstad et al. 2003)"),
    "p75": _TOTAL.format("divided by each array's 75th percentile"),
}
_SIGNAL_CITATIONS = {
    "rma": ("Bolstad", "Irizarry"),
    "rma-bg": ("Bolstad", "Irizarry"),
    "quantile": ("Bolstad",),
    "p75": (),
}
_TEST_CITATIONS = ("Benjamini", "Smyth")
_REFERENCES = {
    "Benjamini": "Benjamini Y, Hochberg Y (1995). J R Stat Soc B 57:289–300.",
    "Bolstad": "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). Bioinformatics 19:185–193.",
    "Irizarry": "Irizarry RA et al. (2003). Biostatistics 4:249–264.",
    "López-Romero": "López-Romero P et al. (2010). BMC Res Notes 3:18.",
    "Smyth": "Smyth GK (2004). Stat Appl Genet Mol Biol 3:3.",
}


def methods_paragraph(
    arrays: Arrays, method: str, result: DifferentialExpression | None, settings: Mapping[str, Any]
) -> str:
    """Describe an analysis for a manuscript.

    Parameters
    ----------
    arrays
        From :func:`read`, without the excluded samples.
    method
        The method of :func:`process` that was used.
    result
        From :func:`differential_expression`, or None if nothing was tested.
    settings
        The analysis notebook's parameters ``offset`` and ``exclude`` and, if there is a `result`,
        ``detection_limit``, ``negative_limit``, ``fdr`` and ``fold``.

    Returns
    -------
    str
        The paragraph, followed by one line for each work that it cites.
    """
    sentences = [
        f"{len(arrays.samples)} Agilent microRNA arrays were processed with rnaqc "
        f"{rnaqc_core.__version__}, following López-Romero et al. (2010)",
        _SIGNALS[method].format(offset=" and offset by 2" if settings["offset"] else ""),
        *arrays.substitutions,
    ]
    citations = ["López-Romero", *_SIGNAL_CITATIONS[method]]
    if settings["exclude"]:
        sentences.append(f"Left out: {', '.join(settings['exclude'])}")
    if result is not None:
        if len(ungrouped_samples := arrays.samples[arrays.groups.isna()]):
            sentences.append(f"Not tested, for lack of a group: {', '.join(ungrouped_samples)}")
        sentences += [_describe_tests(result, settings), _describe_calls(settings)]
        citations += _TEST_CITATIONS
    return "\n".join([". ".join(sentences) + ".", *(_REFERENCES[key] for key in sorted(citations))])


def _describe_tests(result: DifferentialExpression, settings: Mapping[str, Any]) -> str:
    """Describe the filters and the design."""
    text = (
        f"The {len(result.tests.overall)} miRNAs detected on at least "
        f"{settings['detection_limit']:g}% of the arrays of some group"
    )
    if settings["negative_limit"] is not None:
        text += f", and above the negative controls on {settings['negative_limit']:g}%,"
    text += (
        " were tested with empirical Bayes moderated t statistics (Smyth 2004) in the design "
        f"{result.design.formula}"
    )
    if not result.design.units.is_unique:
        text += ", after averaging each subject's arrays within a group"
    return text


def _describe_calls(settings: Mapping[str, Any]) -> str:
    """Describe the thresholds on the false discovery rate and the fold change."""
    text = (
        f"miRNAs were called at a false discovery rate of {settings['fdr']:g} in each contrast "
        "(Benjamini and Hochberg 1995)"
    )
    if settings["fold"] > 1:
        text += f" and a background-subtracted change of at least {settings['fold']:g}-fold"
    return text
