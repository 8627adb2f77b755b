"""The collection of public studies in RNAQC_DATA, for the scripts and tests that use it."""

from dataclasses import replace

import pandas as pd

from rnaqc_core import datasets, snr

EXAMPLES = ("leukemia_ALL", "bladder_GSE3167")


def load_catalogue() -> pd.DataFrame:
    """Load the table of studies, with the origin, licence and labels of each."""
    return pd.read_csv(
        datasets.require_local_path("snr/data/studies.tsv"), sep="\t", index_col="name"
    )


def list_reference_studies() -> list[str]:
    """List the studies of the shipped reference, which excludes the examples to avoid bias."""
    studies = load_catalogue()
    return [
        name for name in studies.index[studies["use_in_reference"] == "yes"] if name not in EXAMPLES
    ]


def load_study(name: str) -> snr.Study:
    """Load a study with its sample labels. Its values are already log2, by Entrez id."""
    directory = datasets.require_local_path("snr/data/studies")
    values = pd.read_csv(
        directory / f"{name}.tsv.gz", sep="\t", index_col=0, dtype={"entrez": "str"}
    )
    labels = pd.read_csv(directory / f"{name}.pheno.tsv", sep="\t", dtype="str")
    samples = labels.drop(columns="sample").set_axis(values.columns.rename("sample"))
    return snr.Study(name, values.rename_axis("gene"), samples)


def select_samples(study: snr.Study, samples: list[str]) -> snr.Study:
    """Return a copy of `study` with only `samples`."""
    return replace(study, values=study.values[samples], samples=study.samples.loc[samples])
