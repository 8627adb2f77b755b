"""Measure how well the array verdict works, and how close the simulator comes to real arrays."""

import warnings
from dataclasses import replace
from itertools import combinations

import pandas as pd

from rnaqc_core import mirna
from rnaqc_core.errors import RnaqcWarning

SEEDS = range(5)
# The tumours' replicate features vary by 21% at every intensity, on all 384 arrays alike.
REPLICATE_CHECKS = ("replicate_cv_percent", "negative_sd")


def evaluate_real_arrays() -> pd.DataFrame:
    """Count the verdicts on real arrays as they were published."""
    other_checks = tuple(check for check in mirna.CHECKS if check.measure not in REPLICATE_CHECKS)
    studies = [
        mirna.fetch_ddmicro(),
        mirna.fetch_t_cells(),
        replace(mirna.read(mirna.fetch_compact_file()), name="caArray"),
    ]
    verdicts = {arrays.name: mirna.assess(arrays) for arrays in studies}
    for tumours in (mirna.fetch_tumours(), mirna.fetch_tumours(uniform=False)):
        verdicts[tumours.name] = mirna.assess(tumours)
        verdicts[f"{tumours.name}, other checks"] = mirna.assess(tumours, checks=other_checks)
    counts = {name: table["verdict"].value_counts() for name, table in verdicts.items()}
    return pd.DataFrame(counts).T.reindex(columns=["pass", "warn", "fail"]).fillna(0).astype(int)


def evaluate_simulated_faults() -> pd.DataFrame:
    """Simulate each fault on each array of dd.micro; count the flags on it and on the others."""
    arrays, rows = mirna.fetch_ddmicro(), []
    for fault in mirna.FAULTS:
        for sample_index, sample in enumerate(arrays.samples):
            for seed in SEEDS:
                faulty_arrays = mirna.simulate_fault(
                    arrays, sample, fault, seed=100 * seed + sample_index
                )
                is_flagged = mirna.assess(faulty_arrays)["verdict"] != "pass"
                rows.append(
                    (
                        fault,
                        1,
                        is_flagged[sample],
                        len(is_flagged) - 1,
                        is_flagged.drop(sample).sum(),
                    )
                )
    table = pd.DataFrame(
        rows, columns=["fault", "injected", "detected", "unmodified", "falsely flagged"]
    )
    return table.groupby("fault", sort=False).sum()


def evaluate_swapped_labels() -> pd.DataFrame:
    """Swap the labels of every two arrays from different groups; count the detected swaps."""
    misfit_check = next(check for check in mirna.CHECKS if check.measure == "misfit")
    rows = []
    for arrays in (mirna.fetch_ddmicro(), mirna.fetch_t_cells()):
        for pair in map(list, combinations(arrays.samples, 2)):
            if arrays.groups[pair].nunique() == 2:
                targets = arrays.targets.copy()
                targets.loc[pair, "group"] = arrays.groups[pair[::-1]].to_numpy()
                misfit = mirna.assess(replace(arrays, targets=targets))["misfit"]
                rows.append((arrays.name, 1, (misfit > misfit_check.warn).any()))
    return (
        pd.DataFrame(rows, columns=["study", "swaps", "detected"])
        .groupby("study", sort=False)
        .sum()
    )


def compare_simulated_sd() -> pd.DataFrame:
    """Compare the mean SD between replicates in dd.micro and in simulations of its design."""
    simulations = [
        mirna.simulate_arrays(groups={"A": 2, "B": 2, "C": 2}, seed=seed) for seed in range(20)
    ]
    simulated_sd = pd.DataFrame(
        [mirna.compare_methods(simulation.arrays).summary["sd_all"] for simulation in simulations]
    )
    real_sd = mirna.compare_methods(mirna.fetch_ddmicro()).summary["sd_all"]
    return simulated_sd.agg(["median", "min", "max"]).T.assign(real=real_sd).round(3)


def count_false_discoveries() -> pd.DataFrame:
    """Count the calls at 5% FDR, and the false ones, in simulations of the paper's first design."""
    rows = []
    for seed in range(20):
        simulation = mirna.simulate_arrays(seed=seed)
        for method in mirna.METHODS:
            calls = (
                mirna.differential_expression(simulation.arrays, method)
                .call()
                .droplevel("contrast")
            )
            true_changes = simulation.planted.loc[calls.index[calls["call"] != "none"], "Fib"]
            rows.append((method, len(true_changes), (true_changes == 0).sum()))
    totals = (
        pd.DataFrame(rows, columns=["method", "calls", "false"]).groupby("method", sort=False).sum()
    )
    return totals.assign(false_share=(totals["false"] / totals["calls"]).round(3))


if __name__ == "__main__":
    warnings.simplefilter("ignore", RnaqcWarning)
    for evaluate in (
        evaluate_real_arrays,
        evaluate_simulated_faults,
        evaluate_swapped_labels,
        compare_simulated_sd,
        count_false_discoveries,
    ):
        print(evaluate.__doc__, evaluate().to_string(), sep="\n", end="\n\n", flush=True)
