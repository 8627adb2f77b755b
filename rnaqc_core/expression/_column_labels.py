"""Classify a table's numeric columns as samples or annotation by their labels."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import tables
from rnaqc_core.errors import InputError, NoSamplesError, format_items
from rnaqc_core.expression._ids import names_features

# A pattern named *_KEY matches the `tables.column_key` of a label; the others match the label.
_ANNOTATION_KEY = re.compile(
    r"(gene|transcript|exon)?(len|length|width|start|end|stop|chr|chrom|strand)(position|bp)?"
    r"|seqnames?|taxid|gweight|(row)?(mean|sum|median)s?|average|avg|stdev|variance|aveexpr|logcpm"
    r"|classcode|nearestrefid|coverage|(n|num|number)(of)?(samples|detected|expressed|present)+"
    r"|.*(log2?fc|foldchange|lfcse|basemean|gc(content|percent)|nbeads|beadstd|narrays|arraystd).*"
)
# Abbreviations of a statistic that also name a tissue or a cell fraction.
_AMBIGUOUS_KEY = re.compile(r"gc|fc|sd|se|total|stat|t|b|f|p|lr")
# The columns of a quantifier's output for a single sample.
_QUANTIFIER_OUTPUT_KEY = re.compile(
    r"((un)?stranded|first|second|tpm|[fr]pkm|cpm|uq|est|expected|raw|counts?|numreads|conf(lo|hi)"
    r"|isopct|pme|posterior|mean|standarddeviationof|from|ci(lower|upper)bound|cov)+"
)
# Words that indicate annotation, but can also be part of a sample name.
_ANNOTATION_WORD = re.compile(
    r"(?i)([pq][\W_]?val(ue)?s?|padj(ust(ed)?)?|fdr)(?![a-z])|entrez|chromosome|detection"
    r"|length([\W_]*(bp|kb|nt))?\W*$|^length"
)
_GROUP_MEAN = r"(?i)(?:^|[\W_])(?:mean|average|median|avg)(?:[\W_]|$)"
_MEASURE_AFFIX = re.compile(r"(?i)[\W_]*(counts?|numreads|tpm|[fr]pkm|cpm)(?![a-z])[\W_]*")
_ILLUMINA_SIGNAL = "avgsignal"
# In order of preference, for tables with several measures of each sample.
_MEASURES = (_ILLUMINA_SIGNAL, "count", "numreads", "tpm", "fpkm", "rpkm", "cpm")
# A gene identifier, or a summary row of STAR or HTSeq.
_ROW_IDENTIFIER = re.compile(r"\d|^[A-Z-]+$|^N_|^__")


def detect_samples_by_label(
    labels: pd.Index, name: str, *, has_listed_samples: bool
) -> NDArray[np.bool_]:
    """Mark the `labels` of numeric columns that can be sample names.

    Raises
    ------
    InputError
        If the labels are a quantifier's measures of one sample, unless `has_listed_samples`.
    """
    keys = pd.Index([tables.column_key(label) for label in labels], dtype="str")
    is_candidate = np.array([not _is_annotation_label(label) for label in labels], dtype=bool)
    if not has_listed_samples and _is_quantifier_output(keys[is_candidate]):
        raise InputError(
            f"{name}: holds the measures of one sample ({format_items(labels[is_candidate])}); "
            "expected one column for each sample. For Salmon, give the directory of all samples"
        )

    masks = (is_candidate & keys.str.contains(measure) for measure in _MEASURES)
    measure_masks: list[NDArray[np.bool_]] = [mask for mask in masks if mask.sum() > 1]
    if len(measure_masks) > 1 or keys.str.contains(_ILLUMINA_SIGNAL).any():
        return measure_masks[0] if measure_masks else is_candidate
    if measure_masks:
        (is_measure,) = measure_masks
        if _has_companion_columns(labels[is_measure], labels[is_candidate & ~is_measure]):
            return is_measure
    is_sample: NDArray[np.bool_] = is_candidate & ~labels.astype("str").str.contains(_GROUP_MEAN)
    return is_sample if is_sample.sum() > 1 else is_candidate


def check_sample_labels(labels: pd.Index, id_label: str, name: str) -> None:
    """Raise InputError if the samples' `labels` are absent, are a row of data, or repeat."""
    if labels.empty:
        raise NoSamplesError(f"{name}: no column of numbers; expected one column for each sample")
    # Samples may be numbered, so the header is a data row only if `id_label` is a gene too.
    is_gene = not names_features(id_label) and bool(_ROW_IDENTIFIER.search(id_label))
    if is_gene and labels.str.fullmatch(r"-?[\d.,]+").mean() > 0.5:
        raise InputError(f"{name}: the first row holds numbers; add a header of sample names")
    if labels.has_duplicates:
        duplicates = format_items(labels[labels.duplicated()].unique())
        raise InputError(f"{name}: sample names occur more than once: {duplicates}")


def is_ambiguous_label(label: object) -> bool:
    """Return whether `label`, such as ``GC`` or ``Total``, can name a sample or a statistic."""
    return bool(_AMBIGUOUS_KEY.fullmatch(tables.column_key(label)))


def is_partial_annotation_label(label: str) -> bool:
    """Return whether `label`, such as ``FDR_1``, resembles annotation only by one of its words."""
    is_full_match = _ANNOTATION_KEY.fullmatch(tables.column_key(label))
    return bool(_ANNOTATION_WORD.search(label)) and not is_full_match


def strip_measure_affix(label: str) -> str:
    """Remove the name of the measure from a column label: ``S1_FPKM`` becomes ``S1``."""
    return _MEASURE_AFFIX.sub("", label)


def _is_annotation_label(label: str) -> bool:
    key = tables.column_key(label)
    return bool(
        _ANNOTATION_KEY.fullmatch(key) or names_features(key) or _ANNOTATION_WORD.search(label)
    )


def _is_quantifier_output(keys: pd.Index) -> bool:
    """Return whether the column `keys` name only measures, and no sample."""
    has_measure = keys.str.contains("|".join([*_MEASURES, "stranded"])).any()
    return bool(has_measure) and all(map(_QUANTIFIER_OUTPUT_KEY.fullmatch, keys))


def _has_companion_columns(measure_labels: pd.Index, other_labels: pd.Index) -> bool:
    """Return whether each measure's sample has another column, as s1_FPKM has s1_conf_lo."""
    prefixes = {
        label[: separator.start()]
        for label in other_labels
        for separator in re.finditer(r"[\W_]", label)
    }
    return all(strip_measure_affix(label) in prefixes for label in measure_labels)
