import numpy as np
import pandas as pd
import pytest

from rnaqc_core import expression
from rnaqc_core.errors import InputError
from tests.core.expression.inputs import COUNTS, LOGS

VALUES = np.random.default_rng(0).normal(size=(60, 9))


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (8 + 2 * VALUES, "log"),
        (VALUES, "log"),
        (2.5 + 0.6 * VALUES, "log"),
        (2 ** (8 + 2 * VALUES), "linear"),
        (np.round(2 ** (8 + 2 * VALUES) - 100), "linear"),
        (2 ** (0.7 * VALUES), "linear"),
        (np.round(2 ** (3 + 3 * VALUES)), "counts"),
        (np.round(2 ** (5 + 3 * VALUES)) + 0.37 * (VALUES > 0), "counts"),
    ],
    ids=[
        "log2",
        "log ratio",
        "log10",
        "signal",
        "signal less background",
        "ratio",
        "counts",
        "Salmon",
    ],
)
def test_scales_are_recognised(values, scale):
    assert expression.detect_scale(pd.DataFrame(values)) == scale


def test_estimated_counts_are_counts(tmp_path):
    generator = np.random.default_rng(1)
    fractional = COUNTS + generator.random(COUNTS.shape).round(3)
    assert expression.detect_scale(fractional) == "linear"
    assert expression.detect_scale(fractional.clip(lower=100)) == "linear"  # an integer floor
    assert (
        expression.detect_scale(fractional.mask(generator.random(COUNTS.shape) < 0.1, COUNTS))
        == "counts"
    )
    assert expression.read_matrix(fractional.add_suffix(".NumReads")).scale == "counts"
    for name, expected in {"gene_counts": "counts", "gene_tpm": None, "counts_tpm": None}.items():
        fractional.to_csv(path := tmp_path / f"salmon.merged.{name}.csv")
        assert expression.read_matrix(path).scale == expected
    LOGS.to_csv(path := tmp_path / "log_counts.csv")
    assert expression.read_matrix(path).scale is None


@pytest.mark.parametrize(
    ("counts", "message"),
    [([10, -2], "must not be negative, got -2"), ([1, 2], "expressed in 1 or more samples")],
)
def test_invalid_counts_are_an_error(counts, message):
    with pytest.raises(InputError, match=message):
        expression.to_log2(pd.DataFrame({"a": counts, "b": counts}), "counts")
