"""Measure how often the picks of `rnaqc_core.validation` pass, on MAQC.

    RNAQC_DATA=/path/to/data python -m scripts.evaluate_validation

Prints every table of accuracy in the manual, in about three minutes.
"""

import warnings
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import validation
from rnaqc_core.errors import RnaqcWarning
from rnaqc_core.validation import PLATFORMS, Measurements, Success
from rnaqc_core.validation.datasets._shipped import Platform
from rnaqc_core.validation.paper._experiments import SCENARIOS
from scripts.build_validation_maqc import load_maqc_tables, measure_tested_genes, read_source_table

LABELS: tuple[Success, ...] = ("amplitude", "confirmed")
MIN_HIT_COUNT = 64


def measure_with_noise(
    tables: dict[str, Any], platform: Platform, sd: float, seed: int
) -> Measurements:
    """Add noise to both assays, as if replicates were different animals; `sd` is in log2.

    Some genes vary more than others, and do so in both assays.
    """
    generator = np.random.default_rng(seed)
    values, qpcr = tables["expression"], tables["qpcr"]
    gene_sd = pd.Series(generator.lognormal(np.log(sd), 0.4, len(values)), index=values.index)
    noise = generator.normal(size=values.shape) * gene_sd.to_numpy()[:, None]
    qpcr_noise = generator.normal(size=qpcr.shape) * gene_sd[qpcr.index].to_numpy()[:, None]
    noisy_values = (values * 2**noise).round() if platform == "rnaseq" else values + noise
    return measure_tested_genes(tables | {"expression": noisy_values, "qpcr": qpcr * 2**qpcr_noise})


def evaluate_hits(
    measurements: Measurements, *, max_fold: float = np.inf, draws: int = 200
) -> pd.DataFrame:
    """Compute the success rates of the default model and the baselines on one set of hits."""
    hits = validation.select_hits(measurements, max_fold=max_fold)
    if len(hits.variables) < MIN_HIT_COUNT:
        return pd.DataFrame()
    rates = {
        success: validation.compare_methods(
            validation.tabulate(hits, success=success),
            {"default": validation.MarginModel(success)},
            draws=draws,
        )
        for success in LABELS
    }
    return pd.concat(rates, names=["success"]).reset_index()


def iter_noisy_rates() -> Iterator[pd.DataFrame]:
    """Yield the success rates for each platform, noise level and seed."""
    for platform in PLATFORMS:
        tables = load_maqc_tables(platform)
        for sd, seed in product((0.25, 0.5, 1.0), range(10)):
            rates = evaluate_hits(measure_with_noise(tables, platform, sd, seed), draws=20)
            yield rates.assign(platform=platform, noise=sd)


def iter_other_site_rates() -> Iterator[pd.DataFrame]:
    """Yield the success rates on Agilent's sites 2 and 3, which informed no setting."""
    for site in "23":
        measurements = measure_tested_genes(load_maqc_tables("agilent", site=site))
        for fold in (np.inf, 2):
            yield evaluate_hits(measurements, max_fold=fold).assign(site=site, max_fold=fold)


def measure_without_proxies(platform: Platform) -> Measurements:
    """Measure without the two proxy variables, and with TaqMan's absent calls as not detected."""
    tables = load_maqc_tables(platform)
    symbols = read_source_table("genes.tsv.gz", index_col=0).query("first_assay_of_gene == 1")[
        "symbol"
    ]
    calls = read_source_table("qpcr_taqman_detection.tsv.gz", index_col=0).loc[symbols.index]
    is_absent = (calls == "A").set_axis(symbols).loc[tables["qpcr"].index]
    qpcr = tables["qpcr"].astype("str").mask(is_absent, "Undetermined")
    return measure_tested_genes(tables | {"qpcr": qpcr, "calls": None, "annotation": None})


def iter_predictions(tested_count: int, draw_count: int = 40) -> Iterator[pd.DataFrame]:
    """Yield held-out predictions, with those of the same model trained on every hit."""
    generator = np.random.default_rng(0)
    for (platform, max_fold), success in product(SCENARIOS, LABELS):
        hits = validation.select_hits(validation.load_maqc(platform), max_fold=max_fold)
        genes = validation.tabulate(hits, success=success)
        genes["full_probability"] = (
            validation.MarginModel(success).fit(genes).predict(genes)["probability"]
        )
        for _ in range(draw_count):
            training = genes.sample(tested_count, random_state=generator)
            candidates = genes.drop(training.index)
            predictions = validation.MarginModel(success).fit(training).predict(candidates)
            yield predictions.join(candidates[["passed", "full_probability"]]).assign(
                success=success
            )


def print_rates(title: str, rates: pd.DataFrame, *group_columns: str) -> None:
    """Print the mean success rates in percent, by label and `group_columns`."""
    table = rates.pivot_table("success_rate", ["success", *group_columns], "ranking", sort=False)
    table = table.sort_index(level=0, sort_remaining=False)
    print(f"\n{title}\n{(100 * table).round(1).to_string()}")


def main() -> None:
    """Run every evaluation and print its table."""
    warnings.simplefilter("ignore", RnaqcWarning)
    rates = validation.compare_on_maqc()
    print_rates("Forty tested genes", rates, "platform", "hits", "genes")
    print_rates("By platform", rates, "platform")
    print_rates("Mean", rates)
    print("Flat networks:", rates.query("ranking == 'paper'")["flat"].mean().round(2))
    print("Largest standard error:", rates["standard_error"].max().round(3))
    print_rates("Direction", validation.compare_on_maqc(labels=["direction"]))
    print_rates("Ten tested genes", validation.compare_on_maqc(tested=10))
    platforms = {platform: measure_without_proxies(platform) for platform in PLATFORMS}
    print_rates("No substitutes, with non-detects", validation.compare_on_maqc(platforms=platforms))
    print_rates("Agilent, other sites", pd.concat(iter_other_site_rates()), "site", "max_fold")
    noisy_rates = pd.concat(iter_noisy_rates())
    print_rates("With noise", noisy_rates, "noise")
    print_rates("With noise, by platform", noisy_rates, "platform")
    for tested_count in (40, 10):
        predictions = pd.concat(iter_predictions(tested_count))
        bands = pd.cut(predictions["probability"], [0, 0.2, 0.4, 0.6, 0.8, 0.95, 1]).rename("band")
        means = predictions.groupby(["success", bands])[["probability", "passed"]].mean()
        is_covered = predictions["full_probability"].between(
            predictions["lower"], predictions["upper"]
        )
        print(f"\nCalibration with {tested_count} tested genes\n{means.round(2)}")
        print("Coverage:", is_covered.groupby(predictions["success"]).mean().round(2).to_dict())


if __name__ == "__main__":
    main()
