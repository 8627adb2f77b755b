import pytest

from rnaqc_core import integrity
from rnaqc_widgets import DegradationPanel


@pytest.mark.parametrize("fault", integrity.FAULTS)
def test_the_panel_handles_each_fault(fault):
    panel = DegradationPanel(damage=0.2, fault=fault)
    assert panel.error == ""
    assert panel.table()["note"][0] != "simulated"


def test_the_panel_in_a_browser(lab):
    panel = lab.open_panel("from rnaqc_widgets import DegradationPanel; DegradationPanel()")
    with panel.wait_for_chart_change():
        panel.set_slider("Damage", 0.95)
    panel.wait_for_text("estimated RIN 2.")
    panel.select_option("Fault in the run", "blank")
    panel.wait_for_text("No number: too little RNA")
