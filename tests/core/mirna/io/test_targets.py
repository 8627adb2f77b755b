import pandas as pd
import pytest

from rnaqc_core import mirna, tables
from rnaqc_core.errors import InputError, RnaqcWarning


def read_with_targets(path, text, **options):
    path.write_text(text)
    return mirna.read(path, **options)


@pytest.mark.parametrize(
    "text",
    [
        "FileName\tTreatment\tGErep\nA_1.txt\tctl\t1\nB_1.txt\tdrug\t2\n",
        "My arrays\n\ncondition;File name\nctl;A_1.txt\n;\ndrug ;B_1.txt\n",
        "file,GROUP\nC:\\scans\\A_1.txt,ctl\nB_1,drug\n",
        "FileName Treatment GErep\nA_1.txt.gz ctl 1\nB_1.TXT drug 2\n",
    ],
)
def test_targets_in_common_formats(write_mirna_study, text):
    assert read_with_targets(write_mirna_study(), text).groups.to_dict() == {
        "A_1": "ctl",
        "B_1": "drug",
    }


def test_a_sample_column_names_the_arrays(write_mirna_study):
    arrays = read_with_targets(
        write_mirna_study(), "file\tgroup\tSample\nA_1.txt\tctl\t007\nB_1.txt\tCtl\t=A1\n"
    )
    assert arrays.groups.to_dict() == {"007": "ctl", "=A1": "ctl"}


def test_genotypes_that_differ_in_case_are_distinct(write_mirna_study):
    text = "file\tgroup\nA_1\tAA\nA_2\tAA\nB_1\tAa\nB_2\tAa\n"
    assert read_with_targets(write_mirna_study(), text).groups.tolist() == ["AA", "AA", "Aa", "Aa"]


def test_a_blank_subject_stays_blank(write_mirna_study):
    text = "file\tgroup\tdonor\nA_1\tx\tP1\nA_2\tx\t\nB_1\ty\tp1\nB_2\ty\t\n"
    subjects = read_with_targets(write_mirna_study(), text).targets["subject"]
    assert subjects.fillna("").tolist() == ["P1", "", "P1", ""]


def test_another_column_as_the_group(write_mirna_study):
    text = "file\tdiet\tstrain\nA_1.txt\tfat\tB6\nB_1.txt\tlean\tB6\n"
    with pytest.raises(InputError, match=r"no column named group .* diet, strain"):
        read_with_targets(write_mirna_study(), text)
    assert read_with_targets(write_mirna_study(), text, group="Diet").groups.tolist() == [
        "fat",
        "lean",
    ]


def test_a_data_frame_with_the_files_elsewhere(write_mirna_study):
    targets = pd.DataFrame({"file": ["B_2.txt", "A_1.txt"], "group": [2, 1], "donor": [5, 5]})
    arrays = mirna.read(targets, folder=write_mirna_study().parent)
    assert arrays.targets[["group", "subject"]].to_numpy().tolist() == [["2", "5"], ["1", "5"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample\tgroup\nA_1\tx\n", "no column named file"),
        ("file\tgroup\n", "lists no files"),
        ("file\tgroup\nA_1.txt\tx\nB_1.txt\t\n", "line 3: group is empty"),
        ("file\tgroup\nA_1.txt\tx\nA_1.txt\ty\n", "line 3: the file A_1.txt is listed twice"),
        ("file\tgroup\nA_1.txt\tx\na_1\ty\n", "the file A_1.txt is listed twice"),
        ("file\tgroup\tsample\nA_1.txt\tx\ts\nB_1.txt\ty\ts\n", "line 3: the sample s is listed"),
    ],
)
def test_invalid_targets_raise(write_mirna_study, text, message):
    with pytest.raises(InputError, match=f"targets.tsv.*{message}"):
        read_with_targets(write_mirna_study(), text)


def test_two_columns_that_could_hold_the_groups():
    table = pd.DataFrame({"file": list("abcd"), "Treatment": list("AABB"), "Group": list("XYXY")})
    with pytest.warns(RnaqcWarning, match="taken from Group; the group option can name Treatment"):
        assert mirna.read_targets(table)["group"].tolist() == list("XYXY")
    assert mirna.read_targets(table, group="Treatment")["group"].tolist() == list("AABB")


@pytest.mark.parametrize("marker", ["NA", "n/a", "-"])
def test_an_array_without_a_group_is_processed_and_not_tested(mirna_arrays, tmp_path, marker):
    path = mirna.write_arrays(mirna_arrays, tmp_path)
    targets = pd.read_csv(path, sep="\t")
    targets.loc[0, tables.find_column(targets, ["Treatment", "group"])] = marker
    with pytest.warns(RnaqcWarning, match="without a group are not tested: A_1"):
        ungrouped = mirna.read(targets, folder=tmp_path)
    signal = mirna.process(ungrouped)
    assert "A_1" in signal
    assert mirna.assess(ungrouped)["verdict"]["A_1"] == "pass"
    expected = mirna.differential_expression(ungrouped.drop("A_1"), signal=signal).table
    actual = mirna.differential_expression(ungrouped).table
    pd.testing.assert_frame_equal(actual[["t", "p"]], expected[["t", "p"]])
    assert mirna.compare_methods(ungrouped).summary["variance_ratio"].notna().all()


def test_a_progress_status_is_not_the_group_and_na_is_not_a_subject():
    columns = {
        "Status": ["ok", "redo"] * 2,
        "Genotype": list("WWKK"),
        "Animal": ["1", "NA", "1", "NA"],
    }
    targets = mirna.read_targets(pd.DataFrame({"file": list("abcd"), **columns}))
    assert targets["group"].tolist() == list("WWKK")
    assert targets["subject"].fillna("").tolist() == ["1", "", "1", ""]


def test_files_of_one_name_in_two_directories_are_two_arrays(write_mirna_study, tmp_path):
    first, second = (
        write_mirna_study().with_name("A_1.txt"),
        write_mirna_study().with_name("B_1.txt"),
    )
    paths = [first, second.replace(second.with_name("A_1.txt"))]
    names = [f"{path.parent.name}/A_1" for path in paths]
    assert mirna.read(paths).samples.tolist() == names
    (tmp_path / "targets.csv").write_text(f"file,group\n{names[1]},x\n{names[0]},y\n")
    assert mirna.read([tmp_path / "targets.csv", *paths]).paths == tuple(paths[::-1])


def test_the_inferred_columns_are_recorded(write_mirna_study):
    text = "file\tCondition\tDonor\nA_1\tx\t1\nB_1\ty\t1\n"
    arrays = read_with_targets(write_mirna_study(), text)
    assert (arrays.group_column, arrays.subject_column) == ("Condition", "Donor")
