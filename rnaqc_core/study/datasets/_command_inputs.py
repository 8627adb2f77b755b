"""Example input for each method's command."""

import shutil
from pathlib import Path

from rnaqc_core import files, integrity, mirna, snr, strand, tables, validation
from rnaqc_core.study.datasets._simulate import simulate_case
from rnaqc_core.typing import PathLike


def write_examples(folder: PathLike) -> dict[str, list[str]]:
    """Write example input for each method's command.

    The bladder study and the alignments are real. The names of all other files say "simulated".

    Parameters
    ----------
    folder
        The output directory, which is created if necessary.

    Returns
    -------
    dict
        By command name, the command-line arguments that run it on its example.
    """
    directory = Path(folder)
    chip_path = directory / "simulated-chip.xml"
    integrity.write_chip(integrity.simulate_example(), chip_path)
    targets_path = mirna.write_arrays(
        mirna.simulate_example(), directory / "simulated-arrays", compress=True
    )
    bladder_path = directory / "bladder.tsv"
    tables.write_table(snr.example("bladder").values, bladder_path)
    alignments_path = directory / "alignments.sto"
    with files.writing(alignments_path) as temporary_path:
        shutil.copyfile(strand.example_file(), temporary_path)
    paths = validation.simulate_study().write(directory)
    validation_paths = [paths["expression"], paths["qpcr"], paths["design"]]
    return {
        "integrity": [str(chip_path)],
        "mirna": [str(targets_path)],
        "snr": [str(bladder_path)],
        "validation": [*map(str, validation_paths), "--reference-genes", "Reference"],
        "strand": [str(alignments_path)],
        "study": [str(simulate_case(directory / "simulated-study"))],
    }
