from rnaqc_core import strand
from rnaqc_widgets import render
from rnaqc_widgets.charts import strand as charts


def test_a_long_hairpin_is_drawn_large_enough_for_its_letters():
    arm = "GCAUGGCUAGCAUCGGAUCCGAUAGCGCUAGGCAUCGAUGCCGUAGC"
    hairpin = arm + "UUCG" + strand.Alignment("arm", [arm]).mirror().rows[0]
    chart = charts.structures(strand.consensus(strand.Alignment("hairpin", [hairpin] * 2)))
    assert render.to_svg(chart.to_dict()).count(">G</text>") >= 2 * arm.count("G")


def test_the_bars_label_a_small_error_rate():
    trials = strand.load_benchmark().trials("default")
    svg = render.to_svg(charts.class_rates(trials, 0.9).to_dict())
    assert f">{trials.rates(0.9)['wrong'].item():.0%}</text>" in svg
