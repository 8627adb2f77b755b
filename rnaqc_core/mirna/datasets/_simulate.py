"""Simulated arrays with the noise of real ones. They have no biological meaning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.datasets._extraction import extract_features
from rnaqc_core.mirna.datasets._shipped import load_noise
from rnaqc_core.mirna.preprocessing._summarise import factorize_index
from rnaqc_core.typing import Float64Array


class StudyPreset(NamedTuple):
    """Group sizes, the key of the biological variance, and the distribution of true changes."""

    groups: Mapping[str, int]
    variation: str
    changed_fraction: float
    change_sd: float


#: The paper's two designs: stem cells against fibroblasts, and long against short survivors.
STUDIES: Final = {
    "dat1": StudyPreset({"MSC": 4, "Fib": 4}, "cultured cells", 0.3, 1.0),
    "dat2": StudyPreset({"long": 17, "short": 14}, "tumours", 0.1, 0.5),
}


class _Platform(NamedTuple):
    """The grid size of an array design, and its numbers of features."""

    row_count: int
    column_count: int
    mirnas_by_probe_count: Mapping[int, int]
    replicate_count: int
    negative_count: int
    positive_count: int


_PLATFORMS = {
    "8x15K": _Platform(192, 82, {1: 2, 2: 362, 3: 45, 4: 390}, 16, 672, 281),
    "8x60K": _Platform(384, 164, {1: 6, 2: 1500, 3: 500}, 30, 2100, 696),
}
_NEGATIVE_GENE_COUNT, _POSITIVE_GENE_COUNT = 7, 15
_SATURATION = 780_000
_MAX_BIOLOGICAL_SD = 1.5


@dataclass(frozen=True)
class Simulation:
    """Simulated arrays and their ground truth.

    Attributes
    ----------
    arrays
        The arrays.
    planted
        The true log2 change from the first group, miRNAs x groups.
    """

    arrays: Arrays
    planted: pd.DataFrame


def simulate_arrays(
    study: str = "dat1",
    *,
    groups: Mapping[str, int] | None = None,
    platform: str = "8x15K",
    seed: int | np.random.Generator = 0,
) -> Simulation:
    """Simulate a study; :func:`write_arrays` saves it as Feature Extraction files.

    Abundances, probe affinities, background and every kind of noise were measured on real arrays
    (``noise.json``). Only the differences between groups are arbitrary.

    Parameters
    ----------
    study
        ``"dat1"`` (4 + 4 cell cultures) or ``"dat2"`` (17 + 14 tumours), as in the paper.
    groups
        Other group names and sizes.
    platform
        ``"8x15K"`` (799 miRNAs on 13,737 features, like Human v2) or ``"8x60K"`` (62,976).
    seed
        A seed or a generator. The layout of the array does not depend on it.

    Returns
    -------
    Simulation
        The arrays and their true fold changes.
    """
    check_choice("study", study, STUDIES)
    check_choice("platform", platform, _PLATFORMS)
    preset, noise, rng = STUDIES[study], load_noise(), np.random.default_rng(seed)
    sizes = groups or preset.groups
    if min(sizes.values()) < 1:
        raise InputError(f"every size in groups must be at least 1, got {dict(sizes)}")
    names = [
        f"{group}_{replicate_index + 1}"
        for group, size in sizes.items()
        for replicate_index in range(size)
    ]
    samples = pd.Index(names, name="sample")
    labels = np.repeat(list(sizes), list(sizes.values()))

    features = _build_features(_PLATFORMS[platform])
    index = pd.MultiIndex.from_frame(features[["mirna", "probe"]])
    control_type = features.drop_duplicates("mirna").set_index("mirna")["control_type"]
    amounts, planted = _draw_amounts(control_type, labels, preset, noise, rng)
    background = _draw_background(features, len(samples), noise, rng)
    intensity = background + _draw_feature_signals(amounts, control_type, index, noise, rng)
    arrays = Arrays(
        targets=pd.DataFrame({"file": samples + ".txt", "group": labels}, samples),
        control_type=control_type,
        intensity=pd.DataFrame(intensity.clip(1, _SATURATION).round(4), index, samples),
        positions=features[["row", "col"]],
        scanner=pd.DataFrame({"Grid_Name": f"simulated_{platform}"}, samples),
        extra={"gBGUsed": pd.DataFrame(background, index, samples)},
        name=f"simulated {study}",
        is_simulated=True,
    )
    return Simulation(extract_features(arrays), planted.loc[arrays.mirnas])


def _build_features(platform: _Platform) -> pd.DataFrame:
    """Assign the replicates of every probe to random positions, with a fixed seed."""
    rng = np.random.default_rng(0)
    mirna_counts = platform.mirnas_by_probe_count
    probe_counts = rng.permutation(np.repeat(list(mirna_counts), list(mirna_counts.values())))
    records = [
        (f"sim-miR-{gene}", f"P{gene:06}_{replicate % probe_count + 1}", 0)
        for gene, probe_count in enumerate(probe_counts, 1)
        for replicate in range(platform.replicate_count)
    ]
    for prefix, feature_count, gene_count, control_type in (
        ("Negative", platform.negative_count, _NEGATIVE_GENE_COUNT, -1),
        ("Positive", platform.positive_count, _POSITIVE_GENE_COUNT, 1),
    ):
        records += [
            (f"{prefix}{feature_index % gene_count + 1}",) * 2 + (control_type,)
            for feature_index in range(feature_count)
        ]
    features = pd.DataFrame(records, columns=["mirna", "probe", "control_type"])
    grid_indices = rng.permutation(platform.row_count * platform.column_count)[: len(features)]
    features = features.assign(
        row=grid_indices // platform.column_count + 1, col=grid_indices % platform.column_count + 1
    )
    return features.sort_values(["row", "col"], ignore_index=True)


def _draw_amounts(
    control_type: pd.Series,
    labels: np.ndarray,
    preset: StudyPreset,
    noise: Mapping[str, Any],
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Draw the true signal, genes x samples, and the true log2 changes, genes x groups."""
    gene_count = len(control_type)
    is_expressed = rng.random(gene_count) < noise["expressed_share"]
    is_expressed &= control_type.to_numpy() >= 0
    quantiles = noise["log2_abundance_quantiles"]
    level = np.interp(rng.random(gene_count), np.linspace(0, 1, len(quantiles)), quantiles)

    group_indices, groups = pd.factorize(labels)
    is_changed = rng.random((gene_count, len(groups))) < preset.changed_fraction
    is_changed &= (is_expressed & (control_type.to_numpy() == 0))[:, None]
    is_changed[:, 0] = False  # the first group is the reference
    planted = np.where(is_changed, rng.normal(0, preset.change_sd, is_changed.shape), 0.0)

    prior = noise["biological_variance"][preset.variation]
    sd = np.sqrt(prior["scale"] * prior["df"] / rng.chisquare(prior["df"], gene_count))
    sd = sd.clip(max=_MAX_BIOLOGICAL_SD)
    biological_noise = sd[:, None] * rng.normal(size=(gene_count, len(labels)))
    brightness = rng.normal(0, noise["log2_brightness_sd"], len(labels))
    log2_amounts = level[:, None] + planted[:, group_indices] + biological_noise + brightness
    amounts = pd.DataFrame(is_expressed[:, None] * 2**log2_amounts, control_type.index)
    return amounts, pd.DataFrame(planted, control_type.index, groups)


def _draw_background(
    features: pd.DataFrame, sample_count: int, noise: Mapping[str, Any], rng: np.random.Generator
) -> Float64Array:
    """Draw each array's background level, with a gradient in a random direction."""
    positions = features[["row", "col"]].to_numpy(dtype=float)
    angle = rng.uniform(0, 2 * np.pi, sample_count)
    positions = (positions - positions.mean(axis=0)) / positions.std(axis=0)
    gradient = positions @ [np.cos(angle), np.sin(angle)]
    level = rng.normal(noise["background"], noise["background_sd"], sample_count)
    return np.asarray(level + noise["background_spatial_sd"] * gradient)


def _draw_feature_signals(
    amounts: pd.DataFrame,
    control_type: pd.Series,
    index: pd.MultiIndex,
    noise: Mapping[str, Any],
    rng: np.random.Generator,
) -> Float64Array:
    """Draw each feature's signal above the background, given the genes' `amounts`."""
    probe_indices, probes = factorize_index(index)
    gene_indices = amounts.index.get_indexer(probes.get_level_values("mirna"))
    sample_count = amounts.shape[1]

    def draw_noise(name: str, row_count: int, column_count: int) -> Float64Array:
        return rng.normal(0, noise[name], (row_count, column_count))

    affinity = draw_noise("log2_affinity_sd", len(probes), 1)
    affinity = affinity + draw_noise("log2_probe_noise_sd", len(probes), sample_count)
    # Non-specific binding has a component per gene, probe and array, and
    # interactions of genes and of probes with arrays.
    nonspecific_signal = (
        noise["nonspecific"]
        + draw_noise("nonspecific_gene_sd", len(amounts), 1)[gene_indices]
        + draw_noise("nonspecific_probe_sd", len(probes), 1)
        + draw_noise("nonspecific_array_sd", 1, sample_count)
        + draw_noise("nonspecific_gene_noise_sd", len(amounts), sample_count)[gene_indices]
        + draw_noise("nonspecific_probe_noise_sd", len(probes), sample_count)
    )
    is_negative = control_type.to_numpy()[gene_indices] == -1
    nonspecific_signal[is_negative] = (
        noise["negative_control"]
        + draw_noise("negative_control_gene_sd", is_negative.sum(), 1)
        + draw_noise("negative_control_array_sd", 1, sample_count)
    )
    specific_signal = (amounts.to_numpy()[gene_indices] * 2**affinity)[probe_indices]
    signal = (
        specific_signal * (1 + draw_noise("feature_cv", *specific_signal.shape))
        + nonspecific_signal[probe_indices]
    )
    return np.asarray(signal + draw_noise("feature_sd", *specific_signal.shape))
