"""Measure real arrays for the simulator, and write the shipped noise.json.

Every figure is a direct summary of dd.micro, or of the tumours for their biological variation.
None is adjusted to how the methods then compare.
"""

import json

import numpy as np
import pandas as pd

from rnaqc_core import files, mirna
from rnaqc_core.mirna.datasets._shipped import NOISE_FORMAT, NOISE_PATH

BRIGHT_SIGNAL = 100  # counts above the background, from which additive noise is negligible


def measure_noise() -> dict[str, object]:
    """Estimate every parameter of the simulator."""
    arrays = mirna.fetch_ddmicro()
    background = arrays.extra["gBGUsed"]
    net_signal = arrays.require_intensity("measuring") - background.to_numpy()
    negatives = (
        net_signal.loc[arrays.get_negative_features().index.unique()].groupby("mirna").median()
    )
    net_signal = net_signal.loc[net_signal.index.isin(arrays.mirnas, level="mirna")]
    by_probe = net_signal.groupby(["mirna", "probe"])
    probes, replicate_sd = by_probe.median(), by_probe.std()

    is_expressed = mirna.is_detected(arrays, limit=50)
    is_absent = ~mirna.is_detected(arrays, limit=0)
    nonspecific_signal = probes.loc[probes.index.isin(is_absent.index[is_absent], level="mirna")]
    feature_sd = float(
        np.sqrt(np.mean(replicate_sd.loc[nonspecific_signal.index].clip(upper=5) ** 2))
    )
    probe_means = nonspecific_signal.mean(axis="columns")
    probe_deviations = nonspecific_signal.sub(probe_means, axis="index")
    array_effects = probe_deviations.mean()
    gene_var, probe_var = split_variance(probe_means.to_frame() - probe_means.mean())
    # Taking out each probe's mean over the arrays costs one degree of freedom.
    correction = len(arrays.samples) / (len(arrays.samples) - 1)
    gene_noise, probe_noise = correction * np.array(
        split_variance(probe_deviations - array_effects)
    )
    # The median of n normal values has about 1.3 / n of their variance, for n from 4 to 8.
    median_variance = (
        1.3 * feature_sd**2 * float((1 / by_probe.size().loc[nonspecific_signal.index]).mean())
    )

    bright_probes = probes.loc[
        probes.min(axis="columns").groupby("mirna").transform("min") > BRIGHT_SIGNAL / 4
    ]
    log_probes = bright_probes.apply(np.log2)
    genes = log_probes.groupby("mirna").mean()
    brightness = genes.sub(genes.mean(axis="columns"), axis="index").median()
    log_deviations = log_probes.sub(log_probes.mean(axis="columns"), axis="index")
    feature_cv = np.nanmedian((replicate_sd / probes)[probes > BRIGHT_SIGNAL])
    probe_log_var = correction * np.nanmedian(log_deviations.groupby("mirna").var())
    level = (probes - probe_means.mean()).mean(axis="columns").clip(lower=0.5).apply(np.log2)
    abundance = level.groupby("mirna").mean().loc[is_expressed.index[is_expressed]]

    tumours = mirna.fetch_tumours()
    tumour_signal = mirna.process(tumours, "rma")
    is_bright = tumour_signal.mean(axis="columns") > np.log2(BRIGHT_SIGNAL)
    return {
        "format": NOISE_FORMAT,
        "background": background.mean().mean(),
        "background_sd": background.mean().std(),
        "background_spatial_sd": background.std().mean(),
        "feature_sd": feature_sd,
        "feature_cv": feature_cv,
        "nonspecific": probe_means.mean(),
        "nonspecific_gene_sd": np.sqrt(gene_var),
        "nonspecific_probe_sd": np.sqrt(probe_var),
        "nonspecific_array_sd": array_effects.std(),
        "nonspecific_gene_noise_sd": np.sqrt(gene_noise),
        "nonspecific_probe_noise_sd": np.sqrt(max(probe_noise - median_variance, 0)),
        "negative_control": negatives.mean().mean(),
        "negative_control_gene_sd": negatives.mean(axis="columns").std(),
        "negative_control_array_sd": negatives.mean().std(),
        "expressed_share": is_expressed.mean(),
        "log2_abundance_quantiles": abundance.quantile(np.linspace(0, 1, 41)).tolist(),
        "log2_affinity_sd": np.sqrt(log_probes.mean(axis="columns").groupby("mirna").var().mean()),
        "log2_probe_noise_sd": np.sqrt(probe_log_var),
        "log2_brightness_sd": brightness.std(),
        "biological_variance": {
            "cultured cells": fit_variance_prior(genes - brightness, arrays),
            "tumours": fit_variance_prior(tumour_signal.loc[is_bright], tumours),
        },
    }


def split_variance(residuals: pd.DataFrame) -> tuple[float, float]:
    """Split the variance of `residuals` into a component per miRNA and one per probe."""
    probe_variance = float(np.nanmean(residuals.groupby("mirna").var()))
    return max(float(np.mean(residuals**2)) - probe_variance, 0), probe_variance


def fit_variance_prior(signal: pd.DataFrame, arrays: mirna.Arrays) -> dict[str, float]:
    """Fit the distribution, over miRNAs, of the variance between a group's replicates."""
    tests = mirna.moderated_tests(signal, mirna.make_design(arrays.targets, formula="~ group"))
    return {"df": tests.prior_df, "scale": tests.prior_variance}


def format_json(values: dict[str, object]) -> str:
    """Serialize `values` as JSON, with floats rounded to four significant digits."""
    rounded_values = json.loads(
        json.dumps(values), parse_float=lambda text: float(f"{float(text):.4g}")
    )
    return json.dumps(rounded_values, indent=1) + "\n"


if __name__ == "__main__":
    files.write_text(format_json(measure_noise()), NOISE_PATH)
