"""Loaders of the data that ships with the package; data/CREDITS.md gives its sources."""

from functools import cache
from pathlib import Path

import pandas as pd

from rnaqc_core import stored
from rnaqc_core.errors import check_choice
from rnaqc_core.snr._study import Study

#: The names that :func:`example` takes, and the title of each study.
EXAMPLES = {"leukemia": "ALL (Chiaretti 2004)", "bladder": "Bladder (Dyrskjøt 2004)"}

DATA_DIRECTORY = Path(__file__).parent / "data"
EXAMPLE_KIND, EXAMPLE_VERSION = "example study", 1
NCI60_VERSION = 1
# The examples are stored as integers, in hundredths of a log2 unit.
STEPS_PER_LOG2 = 100


def example(name: str = "leukemia") -> Study:
    """Load a real Affymetrix study, as log2 RMA values of genes.

    Parameters
    ----------
    name
        ``"leukemia"``: 128 acute lymphoblastic leukaemias, labelled by ``lineage``, ``sex`` and
        ``molecular`` type. ``"bladder"``: 57 bladder samples, labelled ``tumour`` or not, by
        ``outcome`` and by processing ``batch``.

    Returns
    -------
    Study
        The study. Neither example is part of the shipped reference.

    Examples
    --------
    >>> example("bladder").samples.columns.tolist()
    ['tumour', 'outcome', 'batch']
    """
    check_choice("the example", name, EXAMPLES)
    path = DATA_DIRECTORY / f"{name}.npz"
    arrays = stored.load_arrays(path, kind=EXAMPLE_KIND, version=EXAMPLE_VERSION)
    samples = pd.DataFrame(arrays["samples"], dtype="str").set_index("sample")
    steps = arrays["deviations"] + arrays["medians"][:, None]
    genes = pd.Index(arrays["genes"], dtype="str", name="gene")
    values = pd.DataFrame(steps / STEPS_PER_LOG2, index=genes, columns=samples.index.rename(None))
    return Study(EXAMPLES[name], values, samples)


def nci60_results() -> pd.DataFrame:
    """Load the results for the NCI-60 cell lines on two platforms.

    Returns
    -------
    pandas.DataFrame
        The table of :func:`rnaqc_core.snr.experiments.platform_comparison`, by tissue. Rows with
        ``noise`` above 0 are copies with simulated noise.
    """
    return stored.load_table(DATA_DIRECTORY / "nci60.tsv", version=NCI60_VERSION)


@cache
def load_gene_table() -> pd.DataFrame:
    """Load the ``entrez`` id, ``symbol``, ``ensembl`` ids and ``aliases`` of human genes."""
    path = DATA_DIRECTORY / "genes.tsv.gz"
    return pd.read_csv(path, sep="\t", dtype="str", keep_default_na=False)
