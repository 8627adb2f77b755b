import pytest

from rnaqc_core import study
from rnaqc_widgets import charts


@pytest.mark.parametrize(
    ("omitted_columns", "expected_fields", "layer_count"),
    [
        ([], ("rin", "noise"), 2),
        (["noise"], ("rin", "group"), 1),
        (["rin", "group"], ("noise", "action"), 1),
        (["rin", "noise"], (None, "group"), 1),
    ],
)
def test_action_axes_follow_the_available_columns(
    study_case_overview, omitted_columns, expected_fields, layer_count
):
    table = study_case_overview.table().drop(columns=omitted_columns)
    layers = charts.study.actions(table.reset_index(), table.columns, data="x").to_dict()["layer"]
    encoding = layers[0]["encoding"]
    assert (encoding["x"].get("field"), encoding["y"]["field"]) == expected_fields
    assert encoding["color"]["scale"]["domain"] == list(study.Action)
    assert len(layers) == layer_count


def test_components_are_drawn_once_per_factor(study_case_overview):
    plots = charts.study.components(study_case_overview, data="x").to_dict()["concat"]
    fields = [plot["encoding"]["color"]["field"] for plot in plots]
    assert fields == ["RNA integrity", "batch", "group"]
