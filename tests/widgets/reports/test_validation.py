from rnaqc_core import validation
from rnaqc_widgets import reports


def test_the_methods_describe_the_model_and_the_marker_filter(validation_study):
    settings = {"success": "direction", "model": "paper", "threshold": 5, "bins": 3}
    settings |= {"markers": "Gene00001", "min_correlation": 0.7}
    experiment = validation_study.read()
    ranking = validation.rank(experiment, **settings)
    text = reports.validation.describe_methods(experiment, ranking.measurements, ranking, settings)
    assert "cut into 3 bins" in text
    assert "Bayes-factor threshold of 5" in text
    assert "correlate above 0.7 with a marker" in text
