"""Write the files in `data/` with release 0.1.0, and compute results from them.

The files were written by running this module with the release's `rnaqc_core` on `PYTHONPATH`:

    git worktree add ../release e92b608
    PYTHONPATH=../release python tests/project/release/stored_results.py

They stand for what users have stored, so they are never rewritten with a later version. The lanes
and the screen are simulated; the SNR reference is made from the two shipped example studies.
"""

from pathlib import Path

import pandas as pd

from rnaqc_core import integrity, snr, strand

DATA_DIRECTORY = Path(__file__).with_name("data")
INTEGRITY_MODELS = ("default", "paper")
STRAND_MODELS = ("default", "fast", "paper")


def compute_snr_results(file_name):
    reference = snr.load_reference(DATA_DIRECTORY / file_name)
    values = snr.polish(snr.example("bladder").values)
    return pd.DataFrame(
        {
            "sample_snr": snr.score_samples(values, reference),
            "study_snr": snr.score_study(values, reference).snr,
            "gene_count": len(reference.genes),
            "study_count": len(reference.studies),
        }
    ).head(12)


def compute_integrity_results(file_name):
    features = pd.read_csv(DATA_DIRECTORY / "simulated-lanes.tsv", sep="\t")
    return integrity.load_model(DATA_DIRECTORY / file_name).predict(features)


def compute_strand_results(file_name):
    alignments = strand.read(DATA_DIRECTORY / "simulated-alignments.sto")
    scores = strand.score(alignments, model=DATA_DIRECTORY / file_name, jobs=1)
    return scores.call(0.5)[["id", "d", "strand"]]


def load_strand_calls(file_name):
    return strand.load_scores(DATA_DIRECTORY / file_name).call(0.5)


def load_strand_loci(file_name):
    return strand.load_scores(DATA_DIRECTORY / file_name).loci(0.5)


#: Each expected table's name, the function that computes it, and the stored file that it opens.
CASES = [
    ("snr-reference", compute_snr_results, "snr-reference.npz"),
    ("snr-reference-compact", compute_snr_results, "snr-reference-compact.npz"),
    *(
        (f"integrity-{name}", compute_integrity_results, f"integrity-{name}.npz")
        for name in INTEGRITY_MODELS
    ),
    *((f"strand-{name}", compute_strand_results, f"strand-{name}.npz") for name in STRAND_MODELS),
    ("strand-calls", load_strand_calls, "strand-scores.npz"),
    ("strand-loci", load_strand_loci, "strand-scores.npz"),
]


def write_stored_files():
    reference = snr.build_reference(map(snr.example, ["bladder", "leukemia"]), genes=120, jobs=1)
    reference.save(DATA_DIRECTORY / "snr-reference.npz")
    reference.save(DATA_DIRECTORY / "snr-reference-compact.npz", compact=True)

    features = integrity.features(integrity.simulate_chip([0.0, 0.2, 0.4, 0.6, 0.8], seed=0))
    features[list(integrity.FEATURES)].to_csv(
        DATA_DIRECTORY / "simulated-lanes.tsv", sep="\t", index=False, float_format="%.6g"
    )
    for name in INTEGRITY_MODELS:
        integrity.load_model(name).save(DATA_DIRECTORY / f"integrity-{name}.npz")

    blocks = list(strand.simulate_screen(6, every=2, seed=0))
    strand.write(blocks, DATA_DIRECTORY / "simulated-alignments.sto")
    for name in STRAND_MODELS:
        strand.load_model(name).save(DATA_DIRECTORY / f"strand-{name}.npz")
    strand.score(blocks, model="fast", windows=True, jobs=1).save(
        DATA_DIRECTORY / "strand-scores.npz"
    )


if __name__ == "__main__":
    write_stored_files()
    for case, compute_results, stored_file in CASES:
        compute_results(stored_file).to_csv(
            DATA_DIRECTORY / f"{case}.expected.tsv", sep="\t", float_format="%.9g"
        )
