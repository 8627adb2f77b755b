"""Measure the public lanes, and train the shipped integrity models on them.

Needs RNAQC_DATA. Writes lanes.tsv, sources.tsv, default.npz and paper.npz in
rnaqc_core/integrity/datasets/data.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rnaqc_core import datasets, integrity, stored
from rnaqc_core.integrity._chips import BIOANALYZER
from rnaqc_core.integrity.datasets._shipped import DATA_DIRECTORY, TABLE_VERSION
from rnaqc_core.integrity.traces._features import MEASURES
from rnaqc_core.integrity.traces._segments import EDGE_COLUMNS

LABEL_COLUMNS = ["laboratory", "file", "well", "instrument", "assay", "approximate", "vendor_rin"]
COLUMNS = [
    *LABEL_COLUMNS,
    "excluded",
    "withheld",
    "anomalies",
    *MEASURES,
    *integrity.FEATURES,
    *EDGE_COLUMNS,
]
SCREENSHOT_FORMATS = ("png", "jpg")


def load_catalogue() -> pd.DataFrame:
    """Load the list of Bioanalyzer lanes that have both a trace and a vendor's RIN."""
    lanes = pd.read_csv(
        datasets.require_local_path("integrity/lanes.tsv"), sep="\t", dtype={"lane": str}
    )
    return lanes.query("score == 'RIN' and has_trace != 'no'").dropna(subset="vendor_rin")


def load_screenshot_chips(lanes: pd.DataFrame) -> Iterator[integrity.Chip]:
    """Yield chips from the pre-digitised traces of screenshots, which rnaqc cannot read."""
    for file, rows in lanes.groupby("file"):
        repository = str(file).split("/")[0]
        traces = pd.read_csv(
            datasets.require_local_path(f"integrity/derived/{repository}.tsv.gz"), sep="\t"
        )
        traces = traces[traces["file"] == file].set_index("lane")
        time = traces.columns[3:].to_numpy(float)
        wells = tuple(
            integrity.Lane(
                str(well),
                trace=integrity.Trace(time, np.array(row.iloc[3:], float), approximate=True),
                vendor_score=row["vendor_rin"],
            )
            for well, row in traces.iterrows()
        )
        yield integrity.Chip(str(file), BIOANALYZER, rows["assay"].iloc[0], wells)


def measure_lanes(lanes: pd.DataFrame) -> pd.DataFrame:
    """Compute the feature table for `lanes`, which are rows of the catalogue."""
    data_directory = datasets.require_local_path("integrity/data")
    is_screenshot = lanes["format"].str.lower().isin(SCREENSHOT_FORMATS)
    chips = integrity.read([data_directory / file for file in lanes.loc[~is_screenshot, "file"]])
    table = integrity.features([*chips, *load_screenshot_chips(lanes[is_screenshot])])
    table["file"] = table["file"].str.removeprefix(f"{data_directory}/")
    catalogue_rows = lanes.rename(columns={"lane": "well", "repo": "laboratory"})
    table = table.merge(
        catalogue_rows[["file", "well", "laboratory", "flags"]], on=["file", "well"]
    )
    table["laboratory"] = table["laboratory"].str.split("/").str[0]
    # Every public lane of RIN 1 is a blank or nearly one. The failed runs are model-labelled.
    exclusion_masks = [
        table["flags"].str.contains("failed run", na=False),
        table["vendor_rin"] == 1,
    ]
    table["excluded"] = np.select(exclusion_masks, ["failed run", "near-empty"], "")
    return table[COLUMNS].sort_values("file", kind="stable", ignore_index=True)


def select_sources(lanes: pd.DataFrame) -> pd.DataFrame:
    """Return the download location of each chip in `lanes` that is a single file."""
    all_sources = pd.read_csv(datasets.require_local_path("integrity/data/SOURCES.tsv"), sep="\t")
    single_file_chips = lanes.loc[lanes["format"].isin(["xml", "xad", "pdf"]), "file"]
    return all_sources.loc[
        all_sources["file"].isin(single_file_chips),
        ["file", "repo", "commit", "upstream_path", "sha256"],
    ]


def main() -> None:
    """Rebuild the shipped tables and models."""
    catalogue = load_catalogue()
    for name, rows in {
        "lanes": measure_lanes(catalogue),
        "sources": select_sources(catalogue),
    }.items():
        stored.save_table(rows, DATA_DIRECTORY / f"{name}.tsv", version=TABLE_VERSION, digits=4)
    training_lanes = integrity.public_lanes()
    integrity.train(training_lanes, group="laboratory").save(DATA_DIRECTORY / "default.npz")
    integrity.train(training_lanes, method="paper", group="laboratory").save(
        DATA_DIRECTORY / "paper.npz"
    )


if __name__ == "__main__":
    main()
