import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        (lambda values: values.T, "looks transposed"),
        (lambda values: values[:10], "too few genes: 10"),
        (lambda values: values.iloc[:, :3], "too few samples"),
    ],
)
def test_unusable_shapes_name_the_cause(bladder_values, transform, message):
    with pytest.raises(InputError, match=message):
        snr.read(transform(bladder_values))


@pytest.mark.parametrize("kind", ["symbol", "unknown"])
def test_many_more_samples_than_genes_is_not_transposed(bladder_genes, kind):
    genes = (
        bladder_genes["symbol"][:300].to_numpy()
        if kind == "symbol"
        else [f"x{n}" for n in range(300)]
    )
    generator = np.random.default_rng(0)
    values = generator.normal(generator.normal(8, 2, (300, 1)), 1, (300, 1200))
    table = pd.DataFrame(values, genes, [f"S{number}" for number in range(1200)])
    assert snr.read(table).values.shape == (300, 1200)
    levels = generator.normal(8, 2, 1200) + generator.normal(size=(300, 1200))
    with pytest.raises(InputError, match="looks transposed"):
        snr.read(pd.DataFrame(levels).add_prefix("TRINITY_DN").add_prefix("plant", axis="index"))
