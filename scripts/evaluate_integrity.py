"""Print every accuracy figure of docs/evaluation/integrity.md.

The leave-one-laboratory-out tables need only the package. The others need RNAQC_DATA.
"""

import base64
from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import datasets, files, integrity
from rnaqc_core.integrity._chips import BIOANALYZER
from rnaqc_core.integrity.traces._segments import EDGE_COLUMNS

MAMMALIAN_LABORATORIES = ("jwfoley", "raynamharris", "brianfleharty")
INPUT_DIRECTORY = "integrity/data"
VENDOR_EDGES = "Chips/Chip/Files/File/Samples/Sample//DARFragment/Channel[@key='1']/RegionEndPoints"


def estimate_rin(chips: list[integrity.Chip]) -> pd.Series:
    """Return unrounded estimates, including for instruments that `score` does not estimate."""
    lanes = integrity.features(chips)
    rin = integrity.load_model().predict(lanes[lanes["withheld"] == ""])["rin"]
    return rin.reindex(lanes.index)


def distort_chip(chip: integrity.Chip, *, gain: float = 1, stretch: float = 1) -> integrity.Chip:
    """Scale the sample traces' signal by `gain` and time by `stretch`; keep the ladder."""
    lanes = []
    for lane in chip.lanes:
        if trace := lane.trace:
            signal = gain * np.interp(trace.time, trace.time * stretch, trace.signal)
            lanes.append(replace(lane, trace=replace(trace, signal=signal)))
    return replace(chip, lanes=tuple(lanes))


def measure_robustness(chips: list[integrity.Chip]) -> pd.DataFrame:
    """Tabulate how far the estimates shift when the traces are distorted."""
    original_rin = estimate_rin(chips)
    distortions = {
        "10 times": (10, 1),
        "a tenth": (0.1, 1),
        "5% slower": (1, 1.05),
        "5% faster": (1, 0.95),
    }
    rows = {}
    for name, (gain, stretch) in distortions.items():
        distorted_rin = estimate_rin(
            [distort_chip(chip, gain=gain, stretch=stretch) for chip in chips]
        )
        shifts = (distorted_rin - original_rin).abs()
        lost_count = (original_rin.notna() & distorted_rin.isna()).sum()
        rows[name] = {
            "lanes": original_rin.count(),
            "lost": lost_count,
            "median": shifts.median(),
            "max": shifts.max(),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def compute_boundary_errors(chip: integrity.Chip) -> pd.DataFrame:
    """Return the eight inner segment boundaries minus the vendor's, in seconds, for an XML file."""
    root = files.parse_xml(files.read_bytes(chip.file), chip.file)
    vendor_edges = [
        np.frombuffer(base64.b64decode(element.text or ""), "<f4")
        for element in root.findall(VENDOR_EDGES)
    ]
    lane_edges = integrity.features(chip)[list(EDGE_COLUMNS)].to_numpy()
    rows = [
        np.interp(edges, integrity.AXIS, aligned.time) - expected_edges
        for aligned, edges, expected_edges in zip(
            integrity.align(chip), lane_edges, vendor_edges, strict=False
        )
        if not isinstance(aligned, integrity.AlignmentFailure)
        and (np.diff(expected_edges) > 0).all()
    ]
    return pd.DataFrame(rows, columns=EDGE_COLUMNS).iloc[:, 1:-1]


def compare_vendor_measures(chips: list[integrity.Chip]) -> pd.DataFrame:
    """Compare the ratio and the ladder-based concentration with the vendor's, by instrument."""
    lanes = integrity.features(chips)
    uncalibrated_chips = [
        replace(chip, lanes=tuple(replace(lane, concentration=np.nan) for lane in chip.lanes))
        for chip in chips
    ]
    vendor_ratio = lanes["vendor_ratio_28s_18s"].where(lanes["vendor_ratio_28s_18s"] > 0)
    ladder_concentration = integrity.features(uncalibrated_chips)["concentration"]
    errors = {
        "ratio": (lanes["ratio_28s_18s"] - vendor_ratio).abs(),
        "concentration_percent": 100 * (ladder_concentration / lanes["concentration"] - 1).abs(),
    }
    is_comparable = lanes["concentration_source"].eq("vendor") & lanes["withheld"].eq("")
    return pd.DataFrame(errors)[is_comparable].groupby(lanes["instrument"]).agg(["count", "median"])


def print_table(title: str, table: pd.DataFrame) -> None:
    """Print `table` to three decimals under `title`."""
    print(f"\n{title}\n{table.round(3).to_string()}")


def main() -> None:
    """Run all evaluations."""
    public_lanes = integrity.public_lanes()
    is_eukaryote = public_lanes["assay"].str.startswith("Eukaryote")
    default_estimates = integrity.cross_validate(public_lanes)
    print_table("Each laboratory left out", integrity.accuracy(default_estimates[is_eukaryote]))
    print_table(
        "By kind of trace", integrity.accuracy(default_estimates[is_eukaryote], by="approximate")
    )
    mammals = default_estimates[
        is_eukaryote & default_estimates["laboratory"].isin(MAMMALIAN_LABORATORIES)
    ]
    print_table("Mammalian RNA", integrity.accuracy(mammals).tail(1))
    other_assays = default_estimates[~is_eukaryote].assign(
        assay=default_estimates["assay"].str.split().str[0]
    )
    print_table("Other assays", integrity.accuracy(other_assays, by="assay"))
    is_plant = public_lanes["assay"].str.startswith("Plant")
    plant_estimates = [
        lanes.join(
            integrity.train(public_lanes[public_lanes["file"] != file], group="laboratory").predict(
                lanes
            )
        )
        for file, lanes in public_lanes[is_plant].groupby("file")
    ]
    print_table(
        "Each plant chip left out", integrity.accuracy(pd.concat(plant_estimates), by="assay")
    )
    for method in ("paper", "search"):
        method_estimates = integrity.cross_validate(public_lanes, method=method)
        print_table(
            f"method={method!r}", integrity.accuracy(method_estimates[is_eukaryote]).tail(1)
        )
    excluded_lanes = integrity.public_lanes(excluded=True).query("excluded != ''")
    withheld = excluded_lanes["withheld"].ne("").groupby(excluded_lanes["excluded"])
    print_table("Withheld", withheld.agg(["sum", "size"]))

    chips = [
        chip for chip in integrity.read(datasets.require_local_path(INPUT_DIRECTORY)) if chip.lanes
    ]
    bioanalyzer_chips = [
        candidate
        for candidate in chips
        if candidate.instrument == BIOANALYZER and candidate.lanes[0].trace
    ]
    print_table("Distorted traces", measure_robustness(bioanalyzer_chips))
    exports = [chip for chip in bioanalyzer_chips if "Demo Eukaryote" in chip.file]
    errors = pd.concat(map(compute_boundary_errors, exports)).abs()
    print_table(
        "Segment boundaries against the vendor's, s", errors.describe().loc[["count", "50%", "max"]]
    )
    print_table("Measures against the vendor's", compare_vendor_measures(chips))
    heated_chips = [chip for chip in chips if "Degradation" in chip.file or "Tubes-16" in chip.file]
    heated_lanes = integrity.features(heated_chips).assign(estimate=estimate_rin(heated_chips))
    heated_lanes["minutes"] = heated_lanes["sample"].str.extract(r"(\d+) ?min").astype(float)
    scores = heated_lanes.groupby(["assay", "minutes"])[["estimate", "vendor_rine", "vendor_rqn"]]
    print_table("Heated RNA", scores.mean())


if __name__ == "__main__":
    main()
