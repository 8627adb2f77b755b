"""Build a training set: sample alignments from families, label them and compute features."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import parallel
from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.strand._alignment import Alignment, Codes, encode_rows
from rnaqc_core.strand._prepare import prepare_alignment
from rnaqc_core.strand.datasets._sample import sample_alignments
from rnaqc_core.strand.datasets._simulate import shuffle, simulate_window
from rnaqc_core.strand.features._descriptors import DESCRIPTOR_COLUMNS, build_descriptor_features
from rnaqc_core.strand.features._extract import Features, concatenate_features
from rnaqc_core.strand.models._model import MODELS, compute_stage_features
from rnaqc_core.typing import Float64Array

_WINDOW_WEIGHT = 0.4
_SMALL_FAMILY_ROWS, _MAX_FAMILY_WEIGHT = 10, 10
_TRNA_WEIGHT = 8  # one Rfam family, but dozens of genes and the most frequent hit in screens
# The RNA type, and thus the expert, that each keyword of Rfam's TP line selects.
_RNA_TYPES = {
    "miRNA": "miRNA",
    "CD-box": "C/D snoRNA",
    "HACA-box": "H/ACA snoRNA",
    "scaRNA": "H/ACA snoRNA",
    "tRNA": "tRNA",
    "lncRNA": "lncRNA",
    "sRNA": "sRNA",
    "antisense": "sRNA",
    "antitoxin": "sRNA",
    "Cis-reg": "cis-regulatory",
}


class Form(StrEnum):
    """The variant of an alignment: an entire gene or a simulated window, real or shuffled."""

    WHOLE = "whole"
    WINDOW = "window"
    SHUFFLED = "shuffled"
    SHUFFLED_WINDOW = "shuffled window"


WINDOW_FORMS = (Form.WINDOW, Form.SHUFFLED_WINDOW)
SHUFFLED_FORMS = (Form.SHUFFLED, Form.SHUFFLED_WINDOW)


@dataclass(frozen=True)
class TrainingSet:
    """Labelled sense alignments, with their features for every stage of a model.

    Attributes
    ----------
    design
        One of `MODELS`.
    labels
        For each alignment: `id`, `form`, `family`, `group`, `rna_type` and `family_weight`.
    stages
        The features of each stage, in the order of `labels`.
    """

    design: str
    labels: pd.DataFrame
    stages: list[Features]

    def __getitem__(self, mask: NDArray[np.bool_]) -> TrainingSet:
        labels = self.labels[mask].reset_index(drop=True)
        return TrainingSet(self.design, labels, [stage[mask] for stage in self.stages])

    @property
    def is_real(self) -> NDArray[np.bool_]:
        """Whether each alignment is not shuffled."""
        return ~self.labels["form"].isin(SHUFFLED_FORMS).to_numpy(bool)

    def compute_weights(self) -> Float64Array:
        """Weight each family's real alignments, and its shuffled ones, to its `family_weight`."""
        weights = self.labels["form"].isin(WINDOW_FORMS).map({False: 1, True: _WINDOW_WEIGHT})
        totals = weights.groupby([self.labels["family"].to_numpy(), self.is_real]).transform("sum")
        return (self.labels["family_weight"] * weights / totals).to_numpy(float)


def build_training_set(
    families: Iterable[Alignment],
    *,
    design: str = "default",
    groups: Mapping[str, str] | None = None,
    per_family: int = 6,
    seed: int = 0,
    jobs: int | None = None,
) -> TrainingSet:
    """Sample alignments from `families` and compute their features; see :func:`train`."""
    check_choice("model", design, MODELS)
    sample_family = partial(_sample_family, design=design, count=per_family, seed=seed)
    parts = [part for part in parallel.parallel_map(sample_family, families, jobs=jobs) if part]
    if not parts:
        raise InputError(
            "no family gave an alignment of 2 or more different rows, 40 or more columns "
            "and 60% or more identity"
        )
    labels = pd.concat([part.labels for part in parts], ignore_index=True)
    clans = labels[["family", "group"]].itertuples(index=False)
    labels["group"] = [(groups or {}).get(family, clan) for family, clan in clans]
    stages = zip(*(part.stages for part in parts), strict=True)
    return TrainingSet(design, labels, [concatenate_features(stage) for stage in stages])


def convert_descriptor_table(table: pd.DataFrame) -> TrainingSet:
    """Convert rows of `Benchmark.table` to a set for the paper's model."""
    labels = table[["id", "form", "family", "group"]].assign(rna_type="", family_weight=1)
    features = build_descriptor_features(table[list(DESCRIPTOR_COLUMNS)].to_numpy(float))
    return TrainingSet("paper", labels.reset_index(drop=True), [features])


def build_paper_training_set(table: pd.DataFrame) -> TrainingSet:
    """Select each family's first gene and its shuffle from `Benchmark.table`, as published."""
    first_rows = table.drop_duplicates(["family", "form"])
    return convert_descriptor_table(first_rows[~first_rows["form"].isin(WINDOW_FORMS)])


def prepare_forms(forms: Mapping[Form, Sequence[Alignment]]) -> tuple[pd.DataFrame, list[Codes]]:
    """Return the `id`, `form` and `columns` of each scorable segment, and the segments."""
    rows, segments = [], []
    for form, alignments in forms.items():
        for alignment in alignments:
            for segment in prepare_alignment(encode_rows(alignment.rows)).segments:
                rows.append((alignment.id, form.value, segment.shape[1]))
                segments.append(segment)
    return pd.DataFrame(rows, columns=["id", "form", "columns"]), segments


def classify_rna_type(rfam_type: str) -> str:
    """Map Rfam's TP line to one of eight broad types."""
    keywords = rfam_type.replace(";", " ").split()
    return next((_RNA_TYPES[keyword] for keyword in keywords if keyword in _RNA_TYPES), "other")


def _sample_family(family: Alignment, *, design: str, count: int, seed: int) -> TrainingSet | None:
    """Build one family's part of the training set, or None if it has no usable alignment."""
    name = family.tags.get("AC", family.id)
    # A large family is more diverse, and more frequent in screens.
    relative_size = len(family.rows) / _SMALL_FAMILY_ROWS
    weight = int(np.clip(round(np.sqrt(relative_size)), 1, _MAX_FAMILY_WEIGHT))
    rna_type = classify_rna_type(family.tags.get("TP", ""))
    if rna_type == "tRNA":
        weight *= _TRNA_WEIGHT
    genes = sample_alignments(replace(family, id=name), count * weight, seed=seed)
    windows = [simulate_window(gene, seed=seed) for gene in genes]
    labels, segments = prepare_forms(
        {
            Form.WHOLE: genes,
            Form.WINDOW: windows,
            Form.SHUFFLED: [shuffle(gene, seed=seed) for gene in genes[:1]],
            Form.SHUFFLED_WINDOW: [shuffle(window, seed=seed) for window in windows[1:3]],
        }
    )
    if not segments:
        return None
    labels = labels.assign(
        family=name, group=family.tags.get("CL", name), rna_type=rna_type, family_weight=weight
    )
    return TrainingSet(design, labels, compute_stage_features(design, segments))
