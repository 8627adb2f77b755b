import pandas as pd

from rnaqc_core import integrity, snr, study


def test_no_sample_passes_in_a_study_with_a_serious_problem():
    scrambled = snr.faults.scramble(snr.example("bladder")).values
    sheet = pd.DataFrame({"sample": scrambled.columns})
    overview = study.assess(
        sheet, expression=scrambled.add_prefix("bam/", 1).add_suffix(".sorted.bam", 1)
    )
    assert overview.problems.empty
    assert "keep" not in set(overview.table()["action"])
    assert "serious problem" in overview.findings()[0]


def test_each_action_except_keep_has_a_note(study_case_overview):
    table = study_case_overview.table()
    assert ((table["action"] == "keep") == (table["note"] == "")).all()
    assert table["note"]["S05"].startswith(f"integrity: estimated RIN {table['rin']['S05']} < 7")
    assert table["note"]["S17"] == "expression: noisy"
    rin_table = study.assess(pd.DataFrame({"sample": list("abc"), "rin": [6.996, None, 7]})).table()
    assert rin_table["note"].tolist() == [
        "integrity: RIN 6.996 < 7",
        "integrity: no RIN is given",
        "",
    ]
    scrambled = snr.faults.scramble(snr.example("bladder"))
    scrambled_overview = study.assess(
        pd.DataFrame({"sample": scrambled.values.columns}), expression=scrambled
    )
    assert (
        scrambled_overview.table()
        .query("action == 'check'")["note"]
        .str.contains("serious problem")
        .all()
    )


def test_table_holds_the_enum_values_as_plain_strings(study_case_overview):
    table = study_case_overview.table()
    assert set(table["action"]) == set(study.Action)
    assert {*table["integrity"], *table["expression"]} <= set(study.Verdict)
    assert {type(value) for value in [*table["action"], *table["integrity"]]} == {str}


def test_verdicts_include_those_of_integrity():
    assert set(integrity.Verdict) <= set(study.Verdict)


def test_sort_by_action_is_stable():
    sheet = pd.DataFrame({"sample": list("abcd"), "rin": [9, None, 8, 3]})
    assert study.sort_by_action(study.assess(sheet).table()).index.tolist() == list("bdac")
