"""Benchmarks of `validation`, on simulated studies of the paper's design with 40 tested genes."""

import warnings
from functools import partial
from itertools import product
from math import lgamma, log, prod
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from benchmarks.harness import Bench, Timing, time_call, time_command
from rnaqc_core import validation

PAPER_GENE_COUNT = 22_690
GENE_COUNTS = (2_000, PAPER_GENE_COUNT, 10 * PAPER_GENE_COUNT)


def predict_with_pandas(states: pd.DataFrame, evidence: pd.DataFrame) -> pd.Series:
    """Run K2 on pandas group counts, then sum over the hidden states for each input pattern."""
    state_counts = states.max().clip(lower=1) + 1

    def count_cells(node: str, parents: list[str]) -> tuple[pd.Series, float]:
        cells = states.assign(all=0).value_counts(["all", *parents, node])
        return cells, 1 / prod(state_counts[[*parents, node]])

    def score_family(node: str, parents: list[str]) -> float:
        cells, prior = count_cells(node, parents)
        rows, row_prior = cells.groupby(["all", *parents]).sum(), prior * state_counts[node]
        cell_terms = sum(lgamma(prior + n) - lgamma(prior) for n in cells)
        return cell_terms - sum(lgamma(row_prior + n) - lgamma(row_prior) for n in rows)

    names, families = list(states.columns), {}
    for index, node in enumerate(names):
        parents: list[str] = []
        while candidates := [name for name in names[:index] if name not in parents]:
            best_parent = max(
                candidates, key=lambda name: round(score_family(node, [*parents, name]), 9)
            )
            if score_family(node, [*parents, best_parent]) - score_family(node, parents) <= log(3):
                break
            parents.append(best_parent)
        cells, prior = count_cells(node, parents)
        families[node] = parents, cells.to_dict(), prior

    def compute_probability(row: dict[str, int], node: str) -> float:
        parents, cells, prior = families[node]
        parent_states = (0, *(row[name] for name in parents))
        weights = [
            cells.get((*parent_states, state), 0) + prior for state in range(state_counts[node])
        ]
        return float(weights[row[node]] / sum(weights))

    hidden_names = [name for name in names if name not in evidence]
    patterns, probabilities = evidence.drop_duplicates(), []
    for pattern in patterns.to_numpy():
        mass = [0.0, 0.0]
        for values in product(*(range(state_counts[name]) for name in hidden_names)):
            row = dict(zip([*evidence.columns, *hidden_names], [*pattern, *values], strict=True))
            mass[values[-1]] += prod(compute_probability(row, node) for node in names)
        probabilities.append(mass[1] / sum(mass))
    return evidence.merge(patterns.assign(probability=probabilities), how="left")["probability"]


def rank_by_p_value(paths: dict[str, Path]) -> pd.Series:
    """Read the arrays, run SciPy's Welch tests and sort by p-value: a small part of the method."""
    values = pd.read_csv(paths["expression"], sep="\t", index_col=0)
    design = validation.read_design(paths["design"])
    groups = {
        name: values[samples.intersection(values.columns)]
        for name, samples in design.groupby("group").groups.items()
    }
    pairs = validation.list_comparisons(design)[["reference", "treated"]].to_numpy()
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # equal replicates
        tests = [
            scipy.stats.ttest_ind(groups[a], groups[b], axis=1, equal_var=False) for a, b in pairs
        ]
    return pd.Series(
        np.min([test.pvalue for test in tests], axis=0), index=values.index
    ).sort_values()


def run_ranking(paths: dict[str, Path]) -> str:
    """Run the whole method, with the cross-validation that its summary needs."""
    tables = (paths["expression"], paths["qpcr"], paths["design"])
    return validation.rank(validation.read(*tables, reference_genes="Reference")).summary()


def time_network(bench: Bench, study: validation.SimulatedStudy) -> None:
    """Time the paper's network against the pandas implementation, and check that they agree."""
    genes = validation.tabulate(validation.measure(study.read()), success="amplitude")
    training = genes.dropna(subset="passed")
    model = validation.NetworkModel("amplitude").fit(training)
    evidence = model.discretise_variables(genes).iloc[:, :6]
    baseline = partial(predict_with_pandas, model.discretise_variables(training), evidence)
    np.testing.assert_allclose(baseline(), model.predict(genes)["probability"], atol=1e-9)
    bench.add_row(
        "API",
        f"learn the network and score {len(genes):,} genes",
        time_call(lambda: model.fit(training).predict(genes), repeats=9),
        baseline=("plain pandas", time_call(baseline, repeats=1)),
        target="0.05 s (bnlearn 1.7 s, pgmpy 0.6 s, in another run)",
    )


def run_benchmarks(bench: Bench) -> None:
    """Time the API, the command, the report and the panel at each size."""
    for gene_count in GENE_COUNTS:
        study = validation.simulate_study(genes=gene_count)
        paths = study.write(bench.directory / str(gene_count))
        if gene_count == PAPER_GENE_COUNT:
            time_network(bench, study)
        task = f"three tables to the ranked list, {gene_count:,} genes × 24 arrays"
        bench.add_row(
            "API",
            task,
            time_call(partial(run_ranking, paths), repeats=7),
            baseline=("pandas and SciPy, tests alone", time_call(partial(rank_by_p_value, paths))),
            target="1 s" if gene_count == PAPER_GENE_COUNT else "",
        )
        tables = [str(paths[name]) for name in ("expression", "qpcr", "design")]
        command = ["validation", *tables, "--reference-genes", "Reference"]
        target = "2 s" if gene_count == GENE_COUNTS[0] else ""
        bench.add_row("command", task, time_command(*command, repeats=3), target=target)
        report = time_command(*command, "--report", bench.directory / "report")
        bench.add_row("notebook", f"command with report, {gene_count:,} genes", report)

        panel = bench.lab.open_panel(
            "from rnaqc_widgets import ValidationPanel\n"
            f"ValidationPanel(*{tables}, reference_genes='Reference', success='amplitude')"
        )
        for label, values in (("Bayes factor", [30, 1, 30]), ("Fold threshold", [2, 1.2, 2.5])):
            timing = Timing(panel.measure_repaint(label, values))
            bench.add_row("panel", f"move {label}, {gene_count:,} genes", timing, target="0.2 s")
        bench.lab.close_notebook()
