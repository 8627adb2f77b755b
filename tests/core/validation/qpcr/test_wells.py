import zipfile

import pytest

from rnaqc_core import validation
from rnaqc_core.errors import RnaqcWarning
from tests.fixtures.validation import (
    PLATES,
    build_rdml_archive,
    format_rdml,
)


@pytest.mark.parametrize(
    ("name", "well_count", "undetected_count", "first_cq", "target"),
    [
        ("abi_cyrillic_ct.xlsx", 8, 0, 25.5, "GeneA"),
        ("abi_sds23_rq.txt", 384, 31, 11.463166, "Gene1"),
        ("biorad_cfx.rdml", 60, 34, 27.751454, "EvaGreen"),
        ("cfx_maestro_cq.csv", 48, 0, 21.187753, "FAM"),
        ("cfx_manager_cq.txt", 330, 10, 37.42, "GLP1"),
        ("lightcycler480_cp.txt", 384, 307, 16.13, ""),
        ("quantstudio7_standard_curve.txt", 95, 4, 27.102, "RNase P"),
        ("quantstudio_384_relative.csv", 60, 0, 26.258, "PAX6"),
        ("quantstudio_ddct.xls", 282, 15, 29.701349, "GENE1"),
        ("quantstudio_design_analysis.xlsx", 96, 12, 17.97, "FAM"),
        ("stepone_std.rdml", 24, 0, 40.0, "RNase P"),
    ],
)
def test_real_exports(data_directory, name, well_count, undetected_count, first_cq, target):
    table = validation.read_wells(data_directory / "validation/data/formats" / name)
    assert (len(table), table["value"].isna().sum()) == (well_count, undetected_count)
    assert table["value"][0] == pytest.approx(first_cq)
    assert table["target"].fillna("")[0] == target


@pytest.mark.parametrize("form", ["rdml", "text"])
def test_negative_calls_are_not_detected_and_invalid_ones_not_measured(form, write_file):
    plate = PLATES[0].assign(Call=["Positive"] * 6 + ["Negative", "Invalid"])
    path = write_file(plate.to_csv(index=False))
    if form == "rdml":
        calls = "".join(
            f'<react id="{row.well}"><factGraph targetId="{row.gene}"><call>{row.Call}</call>'
            "</factGraph></react>"
            for row in plate.itertuples()
        )
        path = write_file(build_rdml_archive(format_rdml([plate])), "plate.rdml")
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("calculated_data.xml", f'<data><run id="r0">{calls}</run></data>')
    with pytest.warns(RnaqcWarning, match="calls invalid are left out: A8"):
        qpcr = validation.read_qpcr(path, reference_genes="ACTB")
    assert qpcr.undetected.loc["JUN"].to_dict() == {"s1": False, "s2": False, "s3": True}


def test_real_calls_and_repeated_sheets(data_directory):
    formats = data_directory / "validation/additional/formats"
    wells = validation.read_wells(formats / "lightcycler96.rdml")
    assert (len(wells), wells["value"].count(), wells["invalid"].sum()) == (384, 81, 45)
    assert len(validation.read_wells(formats / "diomni.xlsx")) == 8
