"""The example alignments."""

from pathlib import Path

#: The ids of the examples that read in the RNA's direction, in file order.
SENSE_EXAMPLE_IDS = ("tRNA_sense", "Vault_sense", "snR75_sense", "Plant_SRP_sense")


def example_file() -> Path:
    """Return the path of the example alignments.

    The shipped models were trained on these families, so the examples do not test them.

    Returns
    -------
    pathlib.Path
        A Stockholm file of eight real alignments from four Rfam families, and two shuffled ones.
        Each record's ``DE`` line states whether it is sense, antisense or shuffled.
    """
    return Path(__file__).parent / "data" / "examples.sto"
