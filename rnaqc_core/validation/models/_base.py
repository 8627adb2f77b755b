"""The scikit-learn base class of both models."""

from typing import ClassVar

from sklearn.base import BaseEstimator
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted


class GeneEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose methods take one table of genes, with both features and labels."""

    # scikit-learn treats any parameter not named X or y as metadata to route.
    __metadata_request__fit: ClassVar = {"genes": UNUSED}
    __metadata_request__predict: ClassVar = {"genes": UNUSED}

    def _check_fitted(self) -> None:
        check_is_fitted(self)
