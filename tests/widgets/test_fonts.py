import pytest

from rnaqc_core import snr
from rnaqc_core.errors import RnaqcWarning
from rnaqc_widgets import charts, render, theme


@pytest.mark.parametrize("has_fontconfig", [True, False])
def test_a_missing_font_is_replaced_with_a_warning(monkeypatch, has_fontconfig):
    # Restore the font after the test.
    monkeypatch.setattr(theme._page_settings, "font", theme._page_settings.font)
    if not has_fontconfig:
        monkeypatch.setenv("PATH", "")
    with pytest.warns(RnaqcWarning, match=r"No Such Font is not installed, so the figures use \w"):
        theme.use(font="No Such Font")
    svg = render.to_svg(charts.snr.study(snr.assess(snr.example("bladder"))).to_dict())
    assert b"/FontFile" in render.convert_svg(svg, "pdf")
