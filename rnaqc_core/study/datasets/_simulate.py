"""A study of real expression values with simulated chips, batches and faults."""

from pathlib import Path

import numpy as np
import pandas as pd

from rnaqc_core import files, integrity, snr, tables
from rnaqc_core.typing import PathLike

_SAMPLES_PER_GROUP = 12
_LANES_PER_CHIP = 12
# The degradation of the failing samples, on the scale of `integrity.simulate_chip`.
_DEGRADED_SAMPLES = {"S05": 0.6, "S10": 0.7, "S14": 0.65, "S22": 0.55}
_NOISY_SAMPLE = "S17"
_RERUN_SAMPLE = "S02"
_MISTYPED_NAMES = {"S07": "S70"}
# Batch equals group, except for the samples at these indices.
_OTHER_BATCH_INDICES = [3, 20]


def simulate_case(folder: PathLike, *, seed: int = 0) -> Path:
    """Write a study of 24 real leukaemias with simulated faults.

    The expression values and the two groups are real. The chips, the batches, and the effects of
    both on the expression are simulated: four samples are degraded, batch is confounded with group,
    one array is noisy, one lane is misnamed and one sample was run twice.

    Parameters
    ----------
    folder
        The output directory, which is created if necessary.
    seed
        The seed of the simulation. The same samples are faulty for any seed.

    Returns
    -------
    pathlib.Path
        The sample sheet, which names the chips and the expression table.
    """
    generator = np.random.default_rng(seed)
    source = snr.example("leukemia")
    b_cells = source.samples[source.samples["lineage"] == "B"]
    groups = b_cells["molecular"][b_cells["molecular"].isin(["BCR/ABL", "NEG"])]
    groups = groups.groupby(groups).head(_SAMPLES_PER_GROUP).sort_values(kind="stable")
    names = [f"S{index + 1:02}" for index in range(len(groups))]
    is_first_batch = np.arange(len(names)) < _SAMPLES_PER_GROUP
    is_first_batch[_OTHER_BATCH_INDICES] ^= True
    degradation = pd.Series(generator.uniform(0.02, 0.18, len(names)), index=names)
    degradation.update(pd.Series(_DEGRADED_SAMPLES))

    values = source.values[groups.index].set_axis(names, axis="columns")
    batch_effect, decay_effect, noise = generator.normal(size=(3, len(values)))
    values += 0.35 * np.outer(batch_effect, is_first_batch) + 1.1 * np.outer(
        decay_effect, degradation
    )
    values[_NOISY_SAMPLE] += 0.5 * noise
    lanes = degradation.rename(_MISTYPED_NAMES)
    lanes_by_chip = [lanes[:_LANES_PER_CHIP], lanes[_LANES_PER_CHIP:], lanes[[_RERUN_SAMPLE]]]
    sheet = {
        "sample": names,
        "group": groups.to_numpy(),
        "batch": np.where(is_first_batch, "March", "June"),
        "integrity_file": "simulated-chips",
        "expression_file": "simulated-expression.tsv",
    }
    with files.stage_output_directory(folder) as staging_directory:
        for number, chip_lanes in enumerate(lanes_by_chip, 1):
            chip = integrity.simulate_chip(
                dict(zip(chip_lanes.index, chip_lanes, strict=True)), seed=seed + number
            )
            integrity.write_chip(chip, staging_directory / "simulated-chips" / f"chip-{number}.xml")
        tables.write_table(values, staging_directory / "simulated-expression.tsv", digits=4)
        tables.write_table(pd.DataFrame(sheet), staging_directory / "simulated-sheet.tsv")
    return Path(folder) / "simulated-sheet.tsv"
