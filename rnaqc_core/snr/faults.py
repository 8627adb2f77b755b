"""Simulate faults in a real study, to see how the scores respond.

Each fault returns a new study with ``is_simulated`` set and the fault appended to its name.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.snr._study import Study


def compute_residual_sd(study: Study) -> float:
    """Compute the standard deviation of a study's polished values, the unit of simulated noise.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    float
        The standard deviation over all genes and samples, in log2.
    """
    return float(np.nanstd(stats.fit_median_polish(study.values).residuals))


def add_noise(
    study: Study, level: float, *, samples: Sequence[str] | None = None, seed: int = 0
) -> Study:
    """Add Gaussian noise to samples.

    Parameters
    ----------
    study
        The study.
    level
        The standard deviation of the noise, as a multiple of :func:`compute_residual_sd`.
    samples
        The names of the affected samples. The default is all.
    seed
        The random seed.

    Returns
    -------
    Study
        A copy of `study` with the fault.
    """
    sd = level * compute_residual_sd(study)
    noise = np.random.default_rng(seed).normal(0, sd, study.values.shape)
    is_affected = True if samples is None else study.values.columns.isin(samples)
    return _replace_values(study, study.values + noise * is_affected, "noise")


def scramble(study: Study, *, samples: Sequence[str] | None = None, seed: int = 0) -> Study:
    """Permute the values of samples among the genes, independently in each sample.

    Parameters
    ----------
    study
        The study.
    samples
        The names of the affected samples. The default is all.
    seed
        The random seed.

    Returns
    -------
    Study
        A copy of `study` with the fault.
    """
    values = study.values.copy()
    columns = list(values.columns if samples is None else samples)
    values[columns] = np.random.default_rng(seed).permuted(values[columns].to_numpy(), axis=0)
    return _replace_values(study, values, "scrambled values")


def set_zeros(study: Study, fraction: float = 0.81, *, seed: int = 0) -> Study:
    """Replace randomly selected values by zero.

    Parameters
    ----------
    study
        The study.
    fraction
        The probability that a value is replaced. The default is the paper's figure for GSE8833.
    seed
        The random seed.

    Returns
    -------
    Study
        A copy of `study` with the fault.
    """
    is_replaced = np.random.default_rng(seed).random(study.values.shape) < fraction
    return _replace_values(study, study.values.mask(is_replaced, 0.0), "zeros")


def normalise_in_batches(
    study: Study, batch_count: int = 3, *, level: float = 1.0, seed: int = 0
) -> Study:
    """Split the samples into random batches, and shift each gene by a random amount in each.

    Separate runs of RMA have this effect, because each run estimates the probe effects again.

    Parameters
    ----------
    study
        The study.
    batch_count
        The number of batches.
    level
        The standard deviation of the shifts, as a multiple of :func:`compute_residual_sd`.
    seed
        The random seed.

    Returns
    -------
    Study
        A copy of `study` with the fault.
    """
    generator = np.random.default_rng(seed)
    gene_count, sample_count = study.values.shape
    shifts = generator.normal(0, level * compute_residual_sd(study), (gene_count, batch_count))
    batch_indices = generator.permutation(sample_count) % batch_count
    return _replace_values(study, study.values + shifts[:, batch_indices], "batch shifts")


def _replace_values(study: Study, values: pd.DataFrame, fault: str) -> Study:
    """Return a copy of `study` with `values`, marked as simulated and named after `fault`."""
    name = f"{study.name} with simulated {fault}"
    return replace(study, name=name, values=values, is_simulated=True)
