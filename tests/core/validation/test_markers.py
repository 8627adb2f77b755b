import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError


def test_markers_select_the_genes_that_correlate_with_them(
    validation_study, validation_measurements
):
    table = validation.rank(validation_measurements, markers=validation_study.markers).table
    profiles = validation_measurements.expression.profile.T
    max_correlations = profiles.corr()[list(validation_study.markers)].max(axis="columns")
    assert set(table.index) == set(
        max_correlations.index[(max_correlations > 0.8) & ~validation_measurements.genes["assayed"]]
    )
    assert table["marker_correlation"].tolist() == pytest.approx(
        max_correlations[table.index].tolist()
    )
    with pytest.raises(InputError, match="lacks: Tie2"):
        validation.rank(validation_measurements, markers="Gene00001,Tie2")
