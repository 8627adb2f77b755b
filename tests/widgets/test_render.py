import pandas as pd

from rnaqc_core import snr, study
from rnaqc_widgets import render

SVG = '<svg width="400" height="100" viewBox="0 0 400 100"><rect width="400" height="100"/></svg>'


def test_a_figure_wider_than_the_page_shrinks_in_proportion():
    assert render.shrink_to_width(SVG, 200) == SVG.replace(
        'width="400" height="100"', 'width="200.00" height="50.00"', 1
    )


def test_a_narrower_figure_is_not_stretched():
    assert render.shrink_to_width(SVG, 600) == SVG


def test_a_rounded_rin_stays_on_its_side_of_the_threshold():
    table = study.assess(pd.DataFrame({"sample": list("abc"), "rin": [6.96, 7.04, 9.04]})).table()
    cells = render.format_table_cells(table.sort_values("action"), digits=2).set_index("sample")
    assert cells["rin"].to_dict() == {"a": "6.96", "b": "7.04", "c": "9"}


def test_rounded_noise_agrees_with_its_flag():
    quality = snr.assess(snr.example("bladder"))
    noise = quality.scores["noise"].max()
    for limit in (noise - 1e-4, noise + 1e-4, round(noise, 1)):
        cells = render.format_table_cells(quality.flag(max_noise=limit, min_snr=-99), digits=2)
        assert ((cells["noise"].astype(float) > limit) == (cells["flagged"] == "True")).all()
