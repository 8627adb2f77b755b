import numpy as np
import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import RnaqcWarning
from tests.fixtures.validation import (
    EXPECTED_LEVELS,
    LONG_TABLE,
    PLATES,
    assert_levels,
    build_plate,
    build_rdml_archive,
    format_rdml,
    read_levels,
)


@pytest.mark.parametrize(
    ("name", "references", "gene", "sample", "delta_ct"),
    [
        ("quantstudio_384_relative.csv", "ACTB, GAPDH", "PAX6", "AiW002-2-D0", 5.497),
        ("quantstudio_ddct.xls", ["GAPDH"], "GENE1", "RD1", 7.8036),
    ],
)
def test_normalised_levels_equal_the_instrument_software(
    data_directory, name, references, gene, sample, delta_ct
):
    path = data_directory / "validation/data/formats" / name
    levels = validation.read_qpcr(path, reference_genes=references).levels
    assert levels.loc[gene, sample] == pytest.approx(-delta_ct, abs=1e-3)


@pytest.mark.parametrize(
    "form",
    [
        "files",
        "column",
        "merged cells",
        "pasted",
        "wide column",
        "sections",
        "sheets",
        "wide sheets",
        "runs",
    ],
)
def test_each_well_is_normalised_on_its_own_plate(form, write_file, tmp_path):
    if form == "files":
        source = PLATES
    elif form == "column":
        source = pd.concat(plate.assign(Plate=number) for number, plate in enumerate(PLATES))
    elif form == "merged cells":
        labelled_plates = (
            plate.assign(**{"Plate No.": [n] + [None] * 7}) for n, plate in enumerate(PLATES)
        )
        source = pd.concat(labelled_plates).drop(columns="well")
    elif form == "pasted":
        source = pd.concat(PLATES)
    elif form == "wide column":
        wide = (plate.pivot_table("Cq", "gene", "sample").reset_index() for plate in PLATES)
        source = pd.concat((rows.assign(Run=n) for n, rows in enumerate(wide)), ignore_index=True)
    elif form == "sections":
        source = write_file("\n".join(plate.to_csv(index=False) for plate in PLATES))
    elif form == "runs":
        source = write_file(build_rdml_archive(format_rdml(PLATES)), "plates.rdml")
    else:
        with pd.ExcelWriter(source := tmp_path / "plates.xlsx") as book:
            for name, plate in zip(["Results", "Results (2)"], PLATES, strict=True):
                wide = plate.pivot_table("Cq", "gene", "sample").reset_index()
                (plate if form == "sheets" else wide).to_excel(book, sheet_name=name, index=False)
    assert_levels(read_levels(source))


def test_a_plate_without_the_reference_takes_it_from_the_others():
    genes_only = build_plate("MYC", [0, 0, 1, 1]).query("gene == 'MYC'")
    assert_levels(read_levels([PLATES[0], genes_only]))


def test_a_reference_in_another_run_of_the_file_comes_before_other_files(write_file):
    by_dye = [format_rdml([wells for _, wells in plate.groupby("gene")]) for plate in PLATES]
    assert_levels(read_levels([write_file(text, f"{n}.xml") for n, text in enumerate(by_dye)]))


def test_a_reference_that_failed_on_a_plate_is_not_taken_from_another():
    failed_plate = PLATES[1].assign(Cq=PLATES[1]["Cq"].mask(PLATES[1]["well"] == "A1"))
    with pytest.warns(
        RnaqcWarning, match="on the plates where their sample lacks a Cq for ACTB: s1"
    ):
        qpcr = validation.read_qpcr([PLATES[0], failed_plate], reference_genes="ACTB")
    assert_levels(qpcr.levels, EXPECTED_LEVELS.assign(s1=[-2, np.nan]))
    assert not qpcr.undetected.any(axis=None)


def test_real_plates_with_the_reference_on_plates_of_its_own(data_directory):
    paths = sorted((data_directory / "validation/additional/oyster_cfx").glob("*.csv"))
    wells = pd.concat(map(pd.read_csv, paths)).query("Sample == 316 or Sample == '316'")
    means = wells[wells["Cq"] != wells["Cq"].max()].groupby("Target")["Cq"].mean()
    (reference,) = means.filter(like="GAPDH").index
    qpcr = validation.read_qpcr(paths, reference_genes=[reference])
    assert qpcr.excluded_wells.query("sample == '316'")["well"].tolist() == ["F6"]
    np.testing.assert_allclose(qpcr.levels["316"], (means[reference] - means).drop(reference))


def test_a_plate_with_some_of_the_references_uses_those():
    second_reference = PLATES[0].query("gene == 'ACTB'").assign(gene="B2M", well=list("WXYZ"))
    plates = [pd.concat([PLATES[0], second_reference]), PLATES[1]]
    with pytest.warns(RnaqcWarning, match="on their plate only: MYC"):
        assert_levels(read_levels(plates, "ACTB, B2M"))


def test_a_sample_without_its_reference_is_named_and_left_out(write_file):
    with pytest.warns(RnaqcWarning, match="left out: s2"):
        qpcr = validation.read_qpcr(
            write_file(LONG_TABLE.replace(",19", ",ND")), reference_genes="ACTB"
        )
    assert list(qpcr.levels) == ["s1"]
