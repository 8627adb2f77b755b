"""A simulated study of the paper's design."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import files, stats, tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.typing import Float64Array, PathLike
from rnaqc_core.validation.io._read import Experiment, read

_REFERENCE_GENE = "Reference"

_GROUPS = [(oxygen, f"P{age}") for oxygen in ("normoxia", "hyperoxia") for age in (7, 8, 10, 12)]
_NO_QPCR_GROUP_INDEX = 4  # the first hyperoxia point
_BACKGROUND = 40.0
_REFERENCE_CQ = 18.0
_MAX_CQ = 37.0
_MARKER_COUNT = 5


@dataclass(frozen=True)
class SimulatedStudy:
    """Simulated tables in the form of a laboratory's own. They carry no biological information.

    Attributes
    ----------
    expression
        log2 signal by probe set, with a ``symbol`` column.
    qpcr
        Raw Cq, one row per well, with technical duplicates and the gene ``Reference``.
    design, calls
        The samples of both assays, and the arrays' detection calls.
    markers
        Five genes of a rare cell type that the treatment depletes.
    """

    expression: pd.DataFrame
    qpcr: pd.DataFrame
    design: pd.DataFrame
    calls: pd.DataFrame
    markers: tuple[str, ...]

    def read(self, **options: Any) -> Experiment:
        """Read the tables as :func:`read` would read their files.

        Parameters
        ----------
        **options
            Passed to :func:`read`. By default ``reference_genes`` and ``calls`` are this study's.

        Returns
        -------
        Experiment
            The experiment, marked as simulated.
        """
        options = {"reference_genes": _REFERENCE_GENE, "calls": self.calls} | options
        experiment = read(self.expression, self.qpcr, self.design, **options)
        return replace(
            experiment, source="Simulated study of the paper's design", is_simulated=True
        )

    def write(self, folder: PathLike) -> dict[str, Path]:
        """Write the four tables as TSV files.

        Parameters
        ----------
        folder
            The output directory, which is created if necessary.

        Returns
        -------
        dict of str to pathlib.Path
            The paths of ``expression``, ``qpcr``, ``design`` and ``calls``.
        """
        names = ("expression", "qpcr", "design", "calls")
        with files.stage_output_directory(folder) as temporary_directory:
            for name in names:
                tables.write_table(
                    getattr(self, name), temporary_directory / f"simulated-{name}.tsv"
                )
        return {name: Path(folder) / f"simulated-{name}.tsv" for name in names}


def simulate_study(*, genes: int = 2000, tested: int = 40, seed: int = 0) -> SimulatedStudy:
    """Simulate a study of two oxygen levels at four ages, with three arrays and two qPCR samples.

    As in the paper, qPCR is on other animals and lacks the first hyperoxia point, and 45% of the
    tested genes are hits while the others are chosen at random. The arrays have a background that
    compresses weak genes' changes, and some shared probe sets report another transcript.

    Parameters
    ----------
    genes
        The number of genes on the arrays.
    tested
        The number of genes that have qPCR; at most ``genes - 5``.
    seed
        The random seed.

    Returns
    -------
    SimulatedStudy
        The tables.

    Examples
    --------
    >>> simulate_study(genes=100, tested=10).read().qpcr.levels.shape
    (10, 14)
    """
    if not 0 < tested <= genes - _MARKER_COUNT:
        raise InputError(
            f"tested must be in [1, {genes - _MARKER_COUNT}] for genes={genes}, because "
            f"{_MARKER_COUNT} genes are markers; got {tested}"
        )
    generator = np.random.default_rng(seed)
    true_levels = _simulate_levels(generator, genes)
    noise_sd = generator.lognormal(np.log(0.1), 0.4, (genes, 1, 1))
    suffixes = generator.choice(["_at", "_a_at", "_s_at", "_x_at"], genes, p=[0.6, 0.2, 0.1, 0.1])
    is_off_target = (suffixes != "_at") & (generator.random(genes) < 0.3)
    probe_levels = np.where(is_off_target[:, None], generator.permutation(true_levels), true_levels)
    signal = np.exp2(
        probe_levels[:, :, None] + noise_sd * generator.normal(size=(genes, len(_GROUPS), 3))
    )
    arrays = np.log2(signal + _BACKGROUND * generator.lognormal(0, 0.15, signal.shape))

    p_values = np.min(
        [stats.run_welch_test(arrays[:, age + 4], arrays[:, age]).p for age in (1, 2, 3)], axis=0
    )
    gene_order = generator.permutation(np.arange(_MARKER_COUNT, genes))
    hit_indices = gene_order[p_values[gene_order] < 0.01][: round(0.45 * tested)]
    tested_indices = np.sort(
        np.r_[hit_indices, gene_order[~np.isin(gene_order, hit_indices)]][:tested]
    )

    symbols = np.array([f"Gene{number + 1:05d}" for number in range(genes)])
    probes = pd.Index(
        [f"{9_000_001 + n}{suffix}" for n, suffix in enumerate(suffixes)], name="probe"
    )
    design = pd.DataFrame(
        [
            (f"{assay}_{oxygen[0].upper()}{age[1:]}_{replicate + 1}", oxygen, age)
            for assay, replicate_count in (("array", 3), ("pcr", 2))
            for group_index, (oxygen, age) in enumerate(_GROUPS)
            for replicate in range(replicate_count)
            if (assay, group_index) != ("pcr", _NO_QPCR_GROUP_INDEX)
        ],
        columns=["sample", "condition", "time"],
    )
    array_samples, qpcr_samples = np.split(design["sample"].to_numpy(), [arrays[0].size])
    expression = pd.DataFrame(arrays.reshape(genes, -1).round(3), probes, array_samples)
    expression.insert(0, "symbol", symbols)
    calls = np.where(signal.reshape(genes, -1) > _BACKGROUND, "P", "A")
    qpcr_levels = np.delete(true_levels[tested_indices], _NO_QPCR_GROUP_INDEX, axis=1).repeat(
        2, axis=1
    )
    qpcr_levels += noise_sd[tested_indices, 0] * generator.normal(size=qpcr_levels.shape)
    qpcr = _simulate_wells(
        generator, pd.DataFrame(qpcr_levels, symbols[tested_indices], qpcr_samples)
    )
    markers = tuple(symbols[:_MARKER_COUNT].tolist())
    return SimulatedStudy(
        expression, qpcr, design, pd.DataFrame(calls, probes, array_samples), markers
    )


def read_or_simulate(
    expression: Any = "", qpcr: Any = "", design: Any = "", **options: Any
) -> Experiment:
    """Call :func:`read` with the fields of a form, in which an empty value means the default.

    Parameters
    ----------
    expression, qpcr, design
        The paths of the three tables. If all are empty, the simulated study is read instead.
    **options
        Passed to :func:`read`, unless empty.

    Returns
    -------
    Experiment
        The experiment; its ``is_simulated`` attribute tells the two cases apart.
    """
    paths = {"expression": expression, "qpcr": qpcr, "design": design}
    missing_names = [name for name, path in paths.items() if not path]
    read_options = {name: value for name, value in options.items() if value}
    if len(missing_names) == len(paths):
        return simulate_study().read(**read_options)
    if missing_names:
        raise InputError(f"three tables are needed; still missing: {format_items(missing_names)}")
    return read(expression, qpcr, design, **read_options)


def _simulate_levels(generator: np.random.Generator, gene_count: int) -> Float64Array:
    """Simulate the true log2 levels, as genes by groups."""
    ageing = generator.normal(0, 0.25, (gene_count, 4)).cumsum(axis=1)
    response = generator.laplace(0, 0.7, gene_count) * (generator.random(gene_count) < 0.3)
    levels = generator.normal(7.5, 2, gene_count)
    is_cell_type_gene = np.arange(gene_count) < max(_MARKER_COUNT, gene_count // 25)
    ageing[is_cell_type_gene] = 0.3 * ageing[is_cell_type_gene] + [0, 0.2, 0.5, 0.7]
    response[is_cell_type_gene] = generator.uniform(-1.3, -0.4, is_cell_type_gene.sum())
    levels[:_MARKER_COUNT], response[:_MARKER_COUNT] = 9, -1.2
    treated_changes = ageing + response[:, None] * [0.3, 0.8, 1.0, 1.1]
    return np.asarray(levels[:, None] + np.hstack([ageing, treated_changes]))


def _simulate_wells(generator: np.random.Generator, levels: pd.DataFrame) -> pd.DataFrame:
    """Convert log2 `levels` to a table of raw Cq in duplicate wells, with a reference gene."""
    cq = 34 - levels
    cq.loc[_REFERENCE_GENE] = _REFERENCE_CQ
    cq += generator.normal(0, 0.4, cq.shape[1])  # each sample's RNA input
    wells = cq.rename_axis("Target").melt(var_name="Sample", value_name="Cq", ignore_index=False)
    wells = wells.reset_index().iloc[np.arange(cq.size).repeat(2)].reset_index(drop=True)
    values = (wells["Cq"] + generator.normal(0, 0.08, len(wells))).round(2)
    return pd.DataFrame(
        {
            "Well": [f"{chr(ord('A') + n % 384 // 24)}{n % 24 + 1}" for n in wells.index],
            "Sample": wells["Sample"],
            "Target": wells["Target"],
            "Cq": values.astype("str").mask(values > _MAX_CQ, "Undetermined"),
        }
    )
