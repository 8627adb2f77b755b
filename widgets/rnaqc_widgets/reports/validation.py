"""The prose of the `validation` report."""

from collections.abc import Mapping
from typing import Any

from rnaqc_core import validation
from rnaqc_widgets.reports._text import join_sentences, join_words

_PASS_RULES = {
    "confirmed": "qPCR found its most significant change, with the same sign, at p < 0.05",
    "amplitude": "in most comparisons qPCR found a change of the same sign, at least as large and "
    "above {min_fold:g}-fold",
    "direction": "in most comparisons qPCR found a change of the same sign",
}
_RANKING_MODELS = {
    "default": "a robust Bayesian regression of each tested gene's margin of success on its "
    "measures of noise, with the measured fold change as the prior",
    "paper": "a Bayesian network of variables cut into {bins} bins, learnt by K2 search (Cooper "
    "and Herskovits 1992, Mach Learn 9:309) with the BDeu score (Heckerman et al. 1995, Mach "
    "Learn 20:197) and a Bayes-factor threshold of {threshold:g}",
}


def describe_methods(
    experiment: validation.Experiment,
    measurements: validation.Measurements,
    ranking: validation.Ranking,
    settings: Mapping[str, Any],
) -> str:
    """Write the methods paragraph of a ranking.

    Parameters
    ----------
    experiment, measurements, ranking
        The results of ``read``, ``measure`` and ``rank``.
    settings
        The parameters of the analysis notebook.

    Returns
    -------
    str
        The paragraph, which mentions only the steps that ran.
    """
    qpcr = experiment.qpcr
    p_values = {"expression": measurements.expression.p_value, "qPCR": measurements.qpcr.p_value}
    paired_count = sum(map(len, measurements.paired.values()))
    has_unpaired = paired_count < sum(len(table.columns) for table in p_values.values())
    test_names = [
        f"the paired t-test within subjects ({join_words(list(measurements.paired))})"
        * bool(paired_count),
        "Welch's test (Welch 1947, Biometrika 34:28)" * has_unpaired,
    ]
    return join_sentences(
        "Genes were ranked for qPCR validation with rnaqc, after English et al. (2009, J Biomed "
        "Inform 42:287)",
        len(qpcr.excluded_wells) > 0
        and "qPCR wells that disagreed with their technical replicates were left out "
        f"({len(qpcr.excluded_wells)})",
        qpcr.has_replicates and "Technical qPCR replicates were averaged",
        bool(qpcr.reference_genes)
        and f"qPCR levels were normalised to {join_words(list(qpcr.reference_genes))}",
        experiment.scale == "counts" and "Read counts were scaled to a common depth",
        "Groups were compared on the log2 scale by "
        + ", and otherwise by ".join(filter(None, test_names)),
        (p_values["qPCR"] == 0).any(axis=None)
        and "A gene detected by qPCR in one group only counted as changed",
        f"Each of {len(ranking.tested)} tested genes passed if "
        + _PASS_RULES[settings["success"]].format(**settings),
        "The other genes' probability of passing came from "
        + _RANKING_MODELS[settings["model"]].format(**settings),
        bool(settings["markers"])
        and f"Only genes that correlate above {settings['min_correlation']:g} with a marker were "
        "ranked",
        ranking.tested["passed"].nunique() > 1
        and "The model was compared with ranking by fold change, by p-value and at random in "
        "five-fold cross-validation, repeated four times, by the difference in AUC (DeLong et al. "
        "1988, Biometrics 44:837)",
    )
