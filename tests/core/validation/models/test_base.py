import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from rnaqc_core import validation


@pytest.mark.parametrize(
    "template",
    [
        validation.MarginModel("amplitude"),
        validation.NetworkModel("amplitude", threshold=2, bins=3),
    ],
    ids=repr,
)
def test_models_follow_the_scikit_learn_conventions(validation_measurements, template):
    genes = validation.tabulate(validation_measurements, success="amplitude")
    training = genes.dropna(subset="passed")
    model = clone(template)
    assert model.fit(training) is model
    assert all(name.endswith("_") for name in vars(model).keys() - template.get_params().keys())
    assert type(model).__name__ in model._repr_html_()

    model_clone = clone(model)
    assert vars(model_clone) == template.get_params()
    with pytest.raises(NotFittedError):
        model_clone.predict(genes)
    pd.testing.assert_frame_equal(model_clone.fit(training).predict(genes), model.predict(genes))
