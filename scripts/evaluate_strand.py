"""Print the accuracy of the strand models. Needs RNAQC_DATA; takes about three minutes.

The benchmark's figures come from the out-of-fold scores that build_strand_models.py stores. The
later families and the genome alignment are scored here, with the shipped models.
"""

import numpy as np
import pandas as pd

from rnaqc_core import datasets, strand

SHUFFLE_COUNT = 10
RESAMPLE_COUNT = 2000


def estimate_margin(trials: strand.Trials) -> float:
    """Estimate the half-width of the accuracy's 95% interval by bootstrapping family groups."""
    table = trials.table
    correct_weights = table["weight"] * (table["d"] * table["truth"] > 0)
    groups = (
        pd.concat([correct_weights, table["weight"]], axis=1)
        .groupby(table["group"])
        .sum()
        .to_numpy()
    )
    indices = np.random.default_rng(0).integers(len(groups), size=(RESAMPLE_COUNT, len(groups)))
    totals = groups[indices].sum(axis=1)
    return float(1.96 * np.std(totals[:, 0] / totals[:, 1]))


def evaluate_later_families() -> pd.DataFrame:
    """Score one alignment of each family that Rfam added after 14.2 and has no relative in it."""
    families = pd.read_csv(
        datasets.require_local_path("strand/data/families.tsv"), sep="\t", index_col=0
    )
    training_groups = families.loc[families["release"] == 14.2, "cv_group"]
    new_families = families[~families["cv_group"].isin(training_groups)]
    samples, is_mirna = [], []
    for seed in strand.read(
        datasets.require_local_path("strand/data/rfam15_added_seed_subset.sto.gz")
    ):
        if (accession := seed.tags["AC"]) in new_families.index:
            for sample in strand.sample_alignments(strand.Alignment(accession, seed.rows), 1):
                samples.append(sample)
                is_mirna.append("miRNA" in seed.tags["TP"])
    print(f"\nLater families: {len(samples)}, of which {sum(is_mirna)} are microRNAs")

    measures = {}
    for model in strand.MODELS:
        d = strand.score(samples, model=model).table["d"]
        measures[model] = {
            "accuracy": (d > 0).mean(),
            "accuracy, microRNAs": (d[is_mirna] > 0).mean(),
            "accuracy, others": (d[~np.array(is_mirna)] > 0).mean(),
            "called at 0.9": (d.abs() > 0.9).mean(),
            "right among those": (d[d.abs() > 0.9] > 0).mean(),
        }
    return pd.DataFrame(measures)


def count_genome_hits() -> pd.DataFrame:
    """Count the windows of a mouse multiz alignment, real and shuffled, that would form loci."""
    blocks = strand.read(datasets.require_local_path("strand/data/inputs/ucsc_mm9_chr10.maf"))
    windows = [window for block in blocks for window in strand.slide(block)]
    shuffled = [
        strand.shuffle(window, seed=seed) for window in windows for seed in range(SHUFFLE_COUNT)
    ]
    measures: dict[str, dict[str, str]] = {"default": {}, "fast": {}}
    for model, column in measures.items():
        for name, alignments in (("real", windows), ("shuffled", shuffled)):
            scores = strand.score(alignments, model=model, windows=True)
            column[name] = f"{len(scores.select_hits().table)} of {scores.table['d'].count()}"
    return pd.DataFrame(measures)


def main() -> None:
    """Print all tables."""
    benchmark = strand.load_benchmark()
    trials = {model: benchmark.trials(model) for model in strand.MODELS}
    print(f"Benchmark, out of fold (RNAz: {benchmark.rnaz_accuracy():.3f})")
    print(benchmark.compare().round(3))
    margins = {name: round(estimate_margin(value), 3) for name, value in trials.items()}
    print("95% interval of the accuracy: ±", margins)
    by_class = {name: value.rates(0, by="rna_class")["right"] for name, value in trials.items()}
    print(pd.DataFrame(by_class).reindex(strand.CLASSES).round(2))
    print(evaluate_later_families().round(3))
    print("\nWindows of a mouse genome alignment that make a locus")
    print(count_genome_hits())


if __name__ == "__main__":
    main()
