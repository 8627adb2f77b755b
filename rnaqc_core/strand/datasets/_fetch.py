"""Download the Rfam seeds, and recompute the benchmark from them."""

from pathlib import Path

import numpy as np
import pandas as pd

from rnaqc_core import datasets, parallel
from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import Alignment
from rnaqc_core.strand.datasets._sample import sample_alignments
from rnaqc_core.strand.datasets._shipped import load_benchmark
from rnaqc_core.strand.datasets._simulate import shuffle
from rnaqc_core.strand.features._descriptors import DESCRIPTOR_COLUMNS, compute_descriptors
from rnaqc_core.strand.io._read import read
from rnaqc_core.strand.models._benchmark import Benchmark
from rnaqc_core.strand.models._train import cross_validate
from rnaqc_core.strand.models._training_set import (
    Form,
    build_paper_training_set,
    convert_descriptor_table,
    prepare_forms,
)
from rnaqc_core.typing import PathLike

_SEEDS_URL = "https://ftp.ebi.ac.uk/pub/databases/Rfam/14.2/Rfam.seed.gz"
_FAMILY_COLUMNS = ["name", "group", "rna_class"]
_MIN_FAMILY_COUNT = 30
_MAX_SMALL_CLASS_SIZE = 3  # families
_SMALL_CLASS_SAMPLE_COUNT = 8  # alignments from each family


def fetch_seeds() -> Path:
    """Download the seed alignments of Rfam 14.2 (CC0) from the EBI, unless they are cached.

    Returns
    -------
    pathlib.Path
        A gzipped Stockholm file.
    """
    subset_path = datasets.find_local_path("strand/data/rfam14.2_seed_subset.sto.gz")
    return subset_path or datasets.fetch_file("strand/data/rfam14.2_seed.sto.gz", _SEEDS_URL)


def fetch_benchmark(
    *, seeds: PathLike | None = None, families: int | None = 400, jobs: int | None = None
) -> Benchmark:
    """Sample new alignments from the Rfam seeds, fold them, and cross-validate the paper's model.

    Parameters
    ----------
    seeds
        The seeds of another Rfam release, such as the paper's 7.0, instead of 14.2. Families are
        matched to the benchmark's classes and groups by their ``#=GF AC``.
    families
        The approximate number of families to use, at 0.2 s each: at least 30, or None for all.
    jobs
        The number of processes; all cores by default.

    Returns
    -------
    Benchmark
        The scores of the ``paper`` model only. RNAz is not run, so an alignment is `positive` if
        its `structured` probability exceeds 0.5.
    """
    if families is not None and families < _MIN_FAMILY_COUNT:
        raise InputError(f"families must be at least {_MIN_FAMILY_COUNT}, got {families}")
    family_table = load_benchmark().table.groupby("family")[_FAMILY_COLUMNS].first()
    sample_counts = _assign_sample_counts(family_table, families or len(family_table))
    path = seeds or fetch_seeds()
    tasks = (
        (Alignment(accession, seed.rows), sample_counts[accession])
        for seed in read(path)
        if (accession := seed.tags.get("AC", "")) in sample_counts
    )
    results = parallel.parallel_map(_measure_family, tasks, jobs=jobs)
    parts = [part for part in results if part is not None]
    if not parts:
        raise InputError(
            f"{path}: no record with the accession of an Rfam family gave an alignment"
        )

    table = pd.concat(parts, ignore_index=True).join(family_table, on="family")
    scores = cross_validate(build_paper_training_set(table), convert_descriptor_table(table))
    positive_ids = table["id"][(table["form"] == Form.WHOLE) & (scores["structured"] > 0.5)]
    label_columns = ["id", "form", "family", *_FAMILY_COLUMNS, "rows", "columns", "identity"]
    labels = table[label_columns].assign(
        positive=table["id"].isin(positive_ids),
        rnaz_sense=np.nan,
        rnaz_antisense=np.nan,
        rnaz_call=np.nan,
    )
    descriptors = table.drop(columns=label_columns)
    table = pd.concat([labels, descriptors, scores.add_suffix("_paper")], axis=1)
    release = Path(seeds).name if seeds else "Rfam 14.2"
    source = f"New Kalign alignments of {table['family'].nunique():,} families of {release}"
    return Benchmark(table, source, "structured")


def _assign_sample_counts(family_table: pd.DataFrame, family_count: int) -> dict[str, int]:
    """Return the number of alignments to sample, by accession.

    `family_count` evenly spaced families give one each. The families of a small class, such as
    tRNA, are always included and give several.
    """
    indices = np.linspace(0, len(family_table) - 1, family_count).astype(int)
    class_sizes = family_table.groupby("rna_class")["name"].transform("size")
    small_class_families = family_table.index[class_sizes <= _MAX_SMALL_CLASS_SIZE]
    counts = dict.fromkeys(family_table.index[indices], 1)
    return counts | dict.fromkeys(small_class_families, _SMALL_CLASS_SAMPLE_COUNT)


def _measure_family(task: tuple[Alignment, int]) -> pd.DataFrame | None:
    """Compute the descriptors of a family's samples, and of a shuffle of the first one."""
    family, sample_count = task
    genes = sample_alignments(family, sample_count)
    labels, segments = prepare_forms(
        {Form.WHOLE: genes, Form.SHUFFLED: [shuffle(gene) for gene in genes[:1]]}
    )
    if not segments:
        return None
    descriptors = pd.DataFrame(compute_descriptors(segments), columns=DESCRIPTOR_COLUMNS)
    return labels.join(descriptors).assign(family=family.id)
