"""Measure how often the default flags detect a noisy sample, and flag an unmodified one.

Run as python -m scripts.evaluate_snr. The noise score was tuned on every third study by name. This
evaluates the others, each against a reference that excludes it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import snr, stats
from rnaqc_core.typing import Float64Array
from scripts import snr_studies

DESIGN_SIZES = (0, 6, 8, 12)  # 0 means the entire study
FOLD_COUNT = 3


def list_test_studies() -> list[str]:
    """List the studies that were not used to tune the noise score."""
    return [
        name for index, name in enumerate(sorted(snr_studies.load_catalogue().index)) if index % 3
    ]


def draw_small_design(study: snr.Study, size: int, generator: np.random.Generator) -> snr.Study:
    """Draw `size` samples in two or three equal groups, or at random if no label allows that."""
    for _, labels in study.samples.items():
        for group_count in (3, 2) if size == 12 else (2,):
            classes = [
                rows.index for _, rows in labels.groupby(labels) if len(rows) >= size // group_count
            ]
            if len(classes) >= group_count:
                samples = [
                    sample
                    for index in generator.choice(len(classes), group_count, replace=False)
                    for sample in generator.choice(
                        classes[index], size // group_count, replace=False
                    )
                ]
                return snr_studies.select_samples(study, samples).assign_groups(labels)
    samples = list(generator.choice(study.samples.index, size, replace=False))
    return snr_studies.select_samples(study, samples)


def run_trials(
    study: snr.Study, reference: snr.Reference, draws: int, sizes: tuple[int, ...] = DESIGN_SIZES
) -> Iterator[dict[str, object]]:
    """Yield the flag rates of each design, without and with simulated noise in one sample."""
    generator = np.random.default_rng(0)
    residuals = stats.fit_median_polish(study.values).residuals
    noise_sds: dict[str, float | Float64Array] = {
        "caught": np.nanstd(residuals),
        "caught, per-gene noise": np.nanstd(residuals, axis=1),
    }
    for size in sizes:
        for _ in range(draws):
            subset = draw_small_design(study, size, generator) if size else study
            sample = generator.choice(subset.samples.index)
            noise = generator.normal(size=len(residuals))
            unlabelled_subset = replace(subset, samples=subset.samples[[]])
            designs = {"no": unlabelled_subset} | (
                {"yes": subset} if "group" in subset.samples else {}
            )
            for labels_used, design in designs.items():
                is_flagged = snr.assess(design, reference=reference).flag()["flagged"]
                row = {
                    "samples": size,
                    "labels": labels_used,
                    "untouched flagged": is_flagged.mean(),
                }
                for column, sd in noise_sds.items():
                    noisy_values = design.values.assign(
                        **{sample: design.values[sample] + sd * noise}
                    )
                    quality = snr.assess(replace(design, values=noisy_values), reference=reference)
                    row[column] = quality.flag().loc[sample, "flagged"]
                yield {"study": study.name, **row}


def main(draws: int = 8) -> None:
    """Print the flag rates by design, averaged over the test studies."""
    rows: list[dict[str, object]] = []
    genes = list(snr.load_reference().genes)
    for fold in range(FOLD_COUNT):
        names = list_test_studies()[fold::FOLD_COUNT]
        excluded_names = {*names, *(["nci60_U133A"] if "nci60_agilent" in names else [])}
        reference_names = [
            name for name in snr_studies.list_reference_studies() if name not in excluded_names
        ]
        reference = snr.build_reference(
            map(snr_studies.load_study, reference_names), genes=genes, jobs=1
        )
        for name in names:
            rows += run_trials(snr_studies.load_study(name), reference, draws)
    by_study = pd.DataFrame(rows).groupby(["samples", "labels", "study"]).mean()
    summary = by_study.groupby(["samples", "labels"])
    print(summary.mean().assign(studies=summary.size()).rename({0: "all"}).round(3).to_string())


if __name__ == "__main__":
    main()
