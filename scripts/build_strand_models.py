"""Rebuild the three strand models and the table of their out-of-fold benchmark scores.

Needs RNAQC_DATA with the Rfam 14.2 seeds, the benchmark and the table of families. Takes about
half an hour of CPU time, most of it for the paper's descriptors.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched

import numpy as np
import pandas as pd

from rnaqc_core import datasets, files, parallel, strand
from rnaqc_core.strand._alignment import Codes
from rnaqc_core.strand.datasets._shipped import BENCHMARK_PATH
from rnaqc_core.strand.features._descriptors import DESCRIPTOR_COLUMNS, compute_descriptors
from rnaqc_core.strand.features._extract import concatenate_features
from rnaqc_core.strand.models._model import MODEL_DIRECTORY, compute_stage_features
from rnaqc_core.strand.models._train import cross_validate, fit_model
from rnaqc_core.strand.models._training_set import (
    WINDOW_FORMS,
    Form,
    TrainingSet,
    build_paper_training_set,
    build_training_set,
    classify_rna_type,
    convert_descriptor_table,
    prepare_forms,
)

BATCH_SIZE = 32
# The class of the few families of these types that are in no class of the paper's Table 1.
FALLBACK_CLASSES = {"C/D snoRNA": "other", "H/ACA snoRNA": "other", "tRNA": "other"}


def read_table(name: str) -> pd.DataFrame:
    """Read a TSV file of the strand data in RNAQC_DATA."""
    return pd.read_csv(datasets.require_local_path(f"strand/data/{name}"), sep="\t", index_col=0)


def build_benchmark_forms(truth: pd.DataFrame) -> dict[Form, list[strand.Alignment]]:
    """Orient every alignment as sense; derive a window and shuffles from each family's first."""
    genes = [
        alignment if truth.at[alignment.id, "true_strand"] == "+" else alignment.mirror()
        for alignment in strand.read(datasets.require_local_path("strand/data/benchmark.sto.gz"))
    ]
    is_first = ~truth["accession"].duplicated()
    first_genes = [gene for gene in genes if is_first[gene.id]]
    windows = [strand.simulate_window(gene) for gene in first_genes]
    return {
        Form.WHOLE: genes,
        Form.WINDOW: windows,
        Form.SHUFFLED: [strand.shuffle(gene) for gene in first_genes],
        Form.SHUFFLED_WINDOW: [strand.shuffle(window) for window in windows],
    }


def label_rows(forms: pd.DataFrame, truth: pd.DataFrame, families: pd.DataFrame) -> pd.DataFrame:
    """Add each row's family, and RNAz's scores of the gene that it derives from."""
    truth = truth.loc[forms["id"]].reset_index(drop=True)
    family = families.loc[truth["accession"]].reset_index(drop=True)
    is_plus = truth["true_strand"] == "+"
    sense = truth["rnaz_p_plus"].where(is_plus, truth["rnaz_p_minus"])
    antisense = truth["rnaz_p_minus"].where(is_plus, truth["rnaz_p_plus"])
    call = np.where(truth["rnaz_strand"] == truth["true_strand"], 1, -1)
    fallback_classes = family["type"].map(classify_rna_type).replace(FALLBACK_CLASSES)
    return forms.assign(
        family=truth["accession"],
        name=family["id"],
        group=family["cv_group"],
        rna_class=family["paper_class"].fillna(fallback_classes),
        positive=np.maximum(sense, antisense) > 0.5,
        rnaz_sense=sense,
        rnaz_antisense=antisense,
        rnaz_call=call * truth["rnaz_strand"].notna(),
    )


def map_batches[Result](
    function: Callable[[Sequence[Codes]], Result], segments: list[Codes]
) -> list[Result]:
    """Apply `function` to batches of `segments` in parallel."""
    return list(parallel.parallel_map(function, batched(segments, BATCH_SIZE, strict=False)))


def tabulate_descriptors(table: pd.DataFrame, segments: list[Codes]) -> pd.DataFrame:
    """Compute the paper's descriptors; they are slow, so windows only for every fourth family."""
    is_sampled = pd.factorize(table["family"])[0] % 4 == 0
    rows = np.flatnonzero(is_sampled | ~table["form"].isin(WINDOW_FORMS))
    values = np.concatenate(map_batches(compute_descriptors, [segments[row] for row in rows]))
    return pd.DataFrame(values.round(3), rows, list(DESCRIPTOR_COLUMNS))


def drop_fold_stage(training_set: TrainingSet) -> TrainingSet:
    """Convert a set for the default model to one for the fast model, its first stage."""
    return replace(training_set, design="fast", stages=training_set.stages[:1])


def main() -> None:
    """Write the three models and the benchmark table into the package."""
    truth, families = read_table("benchmark.tsv.gz"), read_table("families.tsv")
    forms, segments = prepare_forms(build_benchmark_forms(truth))
    table = label_rows(forms, truth, families)
    table = table.join(descriptors := tabulate_descriptors(table, segments))
    for name in ("identity", "rows"):
        table.insert(2, name, table.pop(name))

    groups = {str(name): group for name, group in families["cv_group"].items()}
    default_training_set = build_training_set(strand.read(strand.fetch_seeds()), groups=groups)
    features = map_batches(partial(compute_stage_features, "default"), segments)
    stages = [concatenate_features(stage) for stage in zip(*features, strict=True)]
    default_test_set = TrainingSet("default", table, stages)
    for training_set, test_set in [
        (default_training_set, default_test_set),
        (drop_fold_stage(default_training_set), drop_fold_stage(default_test_set)),
        (build_paper_training_set(table), convert_descriptor_table(table.loc[descriptors.index])),
    ]:
        scores = cross_validate(training_set, test_set).round(4)
        if training_set.design == "paper":
            scores.index = descriptors.index
        else:
            del scores["d_mirror"]
        table = table.join(scores.add_suffix(f"_{training_set.design}"))
        fit_model(training_set).save(MODEL_DIRECTORY / f"{training_set.design}.npz")

    with files.writing(BENCHMARK_PATH) as temporary_path:
        compression = {"method": "gzip", "mtime": 0}
        table.to_csv(
            temporary_path, sep="\t", index=False, float_format="%.6g", compression=compression
        )


if __name__ == "__main__":
    main()
