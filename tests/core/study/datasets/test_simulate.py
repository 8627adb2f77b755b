def test_exactly_the_simulated_faults_are_detected(study_case_overview):
    table = study_case_overview.table()
    assert {
        action: list(rows.index) for action, rows in table.groupby("action") if action != "keep"
    } == {
        "drop or re-extract": ["S05", "S10", "S14", "S22"],
        "repeat the assay": ["S17"],
        "check": ["S02", "S07"],
    }
    assert study_case_overview.problems.to_numpy().tolist() == [
        ["integrity", "S02", "occurs 2 times"],
        ["integrity", "S07", "is missing"],
        ["integrity", "S70", "is not in the sheet"],
    ]
    assert study_case_overview.confounding.set_index("factor")["confounded"].to_dict() == {
        "RNA integrity": False,
        "batch": True,
    }
    component_by_factor = study_case_overview.drivers.query("drives").set_index("factor")[
        "component"
    ]
    assert (
        component_by_factor["RNA integrity"]
        != component_by_factor["batch"]
        == component_by_factor["group"]
    )
