import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import validation
from rnaqc_core.errors import InputError
from tests.fixtures.validation import (
    LONG_TABLE,
    QUANTSTUDIO_EXPORT,
    RDML_DOCUMENT,
    WIDE_TABLE,
    build_rdml_archive,
)

PLATE_FILES = {
    # Thousands commas and unknown sections: allotropy pull request 16.
    "export.txt": QUANTSTUDIO_EXPORT,
    "carriage_returns.txt": QUANTSTUDIO_EXPORT.replace("\n", "\r"),
    # Greek and Cyrillic letters in the header: allotropy pull request 1203.
    "cyrillic.txt": QUANTSTUDIO_EXPORT.replace("CT\tCt Mean", "Cт\tΔΔCт - Fsigma"),
    "european.csv": QUANTSTUDIO_EXPORT.replace(",", "").replace(".", ",").replace("\t", ";"),
    "footer.txt": QUANTSTUDIO_EXPORT.split("[Something")[0] + "Endogenous Control\tACTB\n",
    "plate.rdml": build_rdml_archive(RDML_DOCUMENT),
    # The XML under another name: rdmlpython issue 3.
    "maestro.rdml": build_rdml_archive(RDML_DOCUMENT, "admin_2024.xml"),
    "unzipped.xml": RDML_DOCUMENT,
    "long.csv": LONG_TABLE,
    "long_typed.csv": "My plate\n\n"
    + LONG_TABLE.upper().replace("S1,MYC,26", " s1 ,Myc,26").lower(),
    "long_zero.csv": LONG_TABLE.replace("MYC,\n", "MYC,0\n"),
    "long_forty.csv": LONG_TABLE.replace("MYC,\n", "MYC,40.0\n"),
    "total.txt": QUANTSTUDIO_EXPORT.replace("\n\n[Some", "\n\t\t\t\t\t\t133\t147\t11,330\n\n[Some"),
    "side_by_side.csv": "sample,gene,Ct 1,Ct 2\ns1,MYC,25,26\ns1,ACTB,18,\ns2,MYC,,\ns2,ACTB,19,19",
    "same_header.csv": "sample,gene,Ct,Ct\ns1,MYC,25,26\ns1,ACTB,18,\ns2,MYC,,\ns2,ACTB,19,19",
    "wide.csv": WIDE_TABLE,
    "wide_999.csv": WIDE_TABLE.replace("Undetermined", "999"),
    "wide_nd.csv": WIDE_TABLE.replace("Undetermined", "n.d."),
    "by_sample.csv": "sample,MYC,ACTB\ns1,25,18\ns1,26,18\ns2,No Cq,19\n",
}


@pytest.mark.parametrize("name", PLATE_FILES)
def test_every_form_of_one_plate_gives_the_same_levels(name, write_file):
    qpcr = validation.read_qpcr(
        write_file(PLATE_FILES[name], name), reference_genes="actb", samples=["s1", "s2"]
    )
    assert qpcr.levels.shape == (1, 2)
    np.testing.assert_array_equal(qpcr.levels, [[-7.5, np.nan]])
    assert qpcr.undetected.to_numpy().tolist() == [[False, True]]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        # An RDML file saved before analysis: RDML issue 28.
        (
            build_rdml_archive(RDML_DOCUMENT.replace("cq>", "note>")),
            "raw.rdml",
            "raw.rdml: holds no Cq values",
        ),
        (build_rdml_archive("<plate/>"), "other.rdml", "holds no RDML"),
        (QUANTSTUDIO_EXPORT.split("[Results]")[0], "setup.txt", "line 4: no column of Cq values"),
        ("Well,Task,Threshold\nA1,UNKNOWN,0.2\n", "chosen.csv", "line 1: no column of Cq values"),
        (QUANTSTUDIO_EXPORT.replace("26.000", "2b.1"), "typo.txt", "line 10, column CT: '2b.1'"),
        (
            QUANTSTUDIO_EXPORT[: QUANTSTUDIO_EXPORT.index("9.000")],
            "cut.txt",
            "line 14: the file ends in the middle",
        ),
        (
            LONG_TABLE.replace("s1,MYC,26", ",MYC,26"),
            "merged.csv",
            "line 3: the sample has no name",
        ),
        (
            LONG_TABLE.replace("ACTB", "B2M"),
            "plate.csv",
            "no reference gene ACTB among .* B2M, MYC",
        ),
        ("gene,a,b\nMYC,0.4,2\nACTB,1,1\nJUN,0.2,3\n", "rq.csv", "--qpcr-scale"),
        ("gene,a,b\nMYC,4000,2\nACTB,1,1\n", "copies.csv", "--qpcr-scale"),
    ],
)
def test_invalid_files_get_a_message_that_names_the_cause(write_file, text, name, message):
    with pytest.raises(InputError, match=message):
        validation.read_qpcr(write_file(text, name), reference_genes="ACTB")


def test_plates_are_joined(write_file):
    plates = [
        write_file(LONG_TABLE),
        write_file("sample,gene,Ct\ns1,JUN,20\ns2,JUN,22\n", "second.csv"),
    ]
    levels = validation.read_qpcr(plates, reference_genes="ACTB").levels
    assert levels.loc["JUN"].tolist() == [-2, -3]


@pytest.mark.parametrize(
    "name", ["export.txt", "plate.rdml", "unzipped.xml", "long.csv", "wide.csv"]
)
@given(data=st.data())
def test_corrupt_files_give_a_result_or_an_input_error(name, tmp_path_factory, corrupt_bytes, data):
    content = PLATE_FILES[name]
    path = tmp_path_factory.mktemp("corrupt") / name
    path.write_bytes(
        data.draw(corrupt_bytes(content.encode() if isinstance(content, str) else content))
    )
    with contextlib.suppress(InputError):
        levels = validation.read_qpcr(path, reference_genes="ACTB").levels
        assert not np.isinf(levels).any(axis=None)
