"""Build a reference from many studies."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import parallel, stats
from rnaqc_core.errors import InputError, LimitError, format_items
from rnaqc_core.snr._correlations import (
    build_pair_mask,
    compute_pair_correlations,
    detect_usable_genes,
    mask_infinite_values,
)
from rnaqc_core.snr._snagee import MIN_GENES, compare_correlations, polish
from rnaqc_core.snr._study import UNMATCHED_PREFIX, Study
from rnaqc_core.snr.io._read import derive_study_names, read
from rnaqc_core.snr.models._reference import Reference
from rnaqc_core.typing import Float32Array, Float64Array

_MAX_GENES = 6000


def build_reference(
    studies: Iterable[Any],
    *,
    genes: int | Sequence[str] | Sequence[int] = 2000,
    jobs: int | None = None,
    **reading: Any,
) -> Reference:
    """Compute the median correlation of each pair of genes, over the studies that measure both.

    Parameters
    ----------
    studies
        Two or more studies of one species with the same kind of gene identifier: each a
        :class:`Study`, or anything that :func:`read` takes. A useful reference has ten or more,
        with 30 or more varied samples each.
    genes
        The number of genes to select from those that most studies measure, or their identifiers.
        The limit is 6,000.
    jobs
        The number of processes. The default is one per core.
    **reading
        Passed to :func:`read`.

    Returns
    -------
    Reference
        The reference, with the score of each study against all the others.

    Examples
    --------
    >>> from rnaqc_core import snr
    >>> values = snr.example("bladder").values[:500]
    >>> reference = snr.build_reference([values.iloc[:, ::2], values.iloc[:, 1::2]], genes=100)
    >>> reference.studies["samples"].tolist()
    [29, 28]
    """
    if (gene_count := genes if isinstance(genes, int) else len(genes)) > _MAX_GENES:
        raise LimitError(f"a reference is limited to {_MAX_GENES:,} genes, got {gene_count:,}")
    sources = list(studies)
    named_sources = zip(sources, derive_study_names(sources), strict=True)
    prepare_study = partial(_prepare_study, **reading)
    polished_studies = list(parallel.parallel_map(prepare_study, named_sources, jobs=jobs))
    species = {study.species for study in polished_studies}
    if len(polished_studies) < 2 or len(species) > 1:
        names = (f"{study.name} ({study.species or 'unknown'})" for study in polished_studies)
        raise InputError(
            f"a reference needs two or more studies of one species, got: {format_items(names)}"
        )
    identifiers = _select_genes(polished_studies, genes) if isinstance(genes, int) else genes
    gene_index = pd.Index([str(gene) for gene in identifiers], dtype="str", name="gene")

    matrices = [study.values.reindex(gene_index).to_numpy() for study in polished_studies]
    study_vectors = parallel.parallel_map(_correlate_measured_genes, matrices, jobs=jobs)
    correlations = np.stack(list(study_vectors), axis=1)  # pairs by studies
    scores = _score_left_out_studies(matrices, correlations)
    scores.insert(0, "study", [study.name for study in polished_studies])
    return Reference(gene_index, stats.compute_median(correlations, axis=1), species.pop(), scores)


def _prepare_study(named_source: tuple[Any, str | None], **reading: Any) -> Study:
    """Read and polish one ``(source, name)`` pair, and drop its unusable and unmatched rows."""
    source, name = named_source
    reading.setdefault("name", name)
    study = read(source, **reading)
    residuals = polish(study.values)
    is_usable = detect_usable_genes(mask_infinite_values(residuals.to_numpy()))
    is_matched = ~residuals.index.str.startswith(UNMATCHED_PREFIX)
    return replace(study, values=residuals[is_usable & is_matched])


def _select_genes(studies: Sequence[Study], gene_count: int) -> list[str]:
    """Return the `gene_count` genes that the most studies measure, and at least two do."""
    study_counts = pd.concat([study.values.index.to_series() for study in studies]).value_counts()
    study_counts = study_counts[study_counts > 1]
    if len(study_counts) < MIN_GENES:
        raise InputError(
            f"the studies share only {len(study_counts)} gene identifiers; expected at least "
            f"{MIN_GENES}"
        )
    # Ties go to the lower identifier, which among Entrez ids is the gene described earlier.
    sort_keys = sorted((-count, len(str(gene)), str(gene)) for gene, count in study_counts.items())
    return [gene for *_, gene in sort_keys[:gene_count]]


def _correlate_measured_genes(matrix: Float64Array) -> Float32Array:
    """Compute all pair correlations of `matrix`, with NaN for the pairs of an empty row."""
    is_measured = np.isfinite(matrix).any(axis=1)
    is_measured_pair = np.outer(is_measured, is_measured)[build_pair_mask(len(matrix))]
    pairs = np.full(len(is_measured_pair), np.nan, dtype=np.float32)
    pairs[is_measured_pair] = compute_pair_correlations(mask_infinite_values(matrix[is_measured]))
    return pairs


def _score_left_out_studies(
    matrices: Sequence[Float64Array], correlations: Float32Array
) -> pd.DataFrame:
    """Score each study against the median of the other columns of `correlations`."""
    # Sorting once serves the leave-one-out medians of all studies. NaN sorts last.
    sorted_correlations = np.sort(correlations, axis=1)
    other_counts = np.isfinite(correlations).sum(axis=1) - 1
    middle_indices = np.clip([(other_counts - 1) // 2, other_counts // 2], 0, len(matrices) - 2)
    pair_indices = np.arange(len(correlations))
    middle_values = sorted_correlations[pair_indices, middle_indices]
    next_values = sorted_correlations[pair_indices, middle_indices + 1]
    rows = []
    for matrix, observed in zip(matrices, correlations.T, strict=True):
        # Removing the study's value shifts the values at and after it down by one index.
        other_values = np.where(middle_values < observed, middle_values, next_values)
        expected = other_values.mean(axis=0, dtype=float)
        gene_count, sample_count = int(np.isfinite(matrix).any(axis=1).sum()), matrix.shape[1]
        score = compare_correlations(observed.astype(float), expected, gene_count, sample_count)
        rows.append((sample_count, score.genes, score.snr, score.plain))
    return pd.DataFrame(rows, columns=["samples", "genes", "snr", "snr_plain"])
