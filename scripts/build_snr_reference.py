"""Rebuild the human reference and the NCI-60 results."""

from dataclasses import replace

import pandas as pd

from rnaqc_core import snr, stored
from rnaqc_core.snr.datasets._shipped import DATA_DIRECTORY, NCI60_VERSION
from scripts import snr_studies

_NCI60_TITLES = {"nci60_U133A": "Affymetrix U133A", "nci60_agilent": "Agilent 4x44K"}


def compare_nci60_platforms(genes: pd.Index) -> pd.DataFrame:
    """Compare both platforms on their shared cell lines, against a reference without either."""
    other_names = [
        name for name in snr_studies.list_reference_studies() if name not in _NCI60_TITLES
    ]
    reference = snr.build_reference(
        map(snr_studies.load_study, other_names), genes=list(genes), jobs=1
    )
    studies = [
        replace(snr_studies.load_study(name), name=title) for name, title in _NCI60_TITLES.items()
    ]
    cell_lines = list(studies[0].values.columns.intersection(studies[1].values.columns))
    return snr.experiments.platform_comparison(
        [snr_studies.select_samples(study, cell_lines) for study in studies],
        "tissue",
        reference,
        noise_levels=(0, 0.5, 1, 1.5),
    )


def main() -> None:
    """Write reference.npz and nci60.tsv."""
    names = snr_studies.list_reference_studies()
    reference = snr.build_reference(map(snr_studies.load_study, names), jobs=1)
    provenance = snr_studies.load_catalogue()[["accession", "platform", "tissue"]]
    studies = reference.studies.round(4).join(provenance, on="study")
    replace(reference, studies=studies).save(DATA_DIRECTORY / "reference.npz", compact=True)
    results = compare_nci60_platforms(reference.genes)
    stored.save_table(results, DATA_DIRECTORY / "nci60.tsv", version=NCI60_VERSION, digits=4)


if __name__ == "__main__":
    main()
