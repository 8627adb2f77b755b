import numpy as np
from sklearn.svm import SVC

from rnaqc_core.strand.models._fit import fit_svm
from rnaqc_core.strand.models._training_set import build_paper_training_set


def test_the_papers_svm_predicts_as_scikit_learns(strand_benchmark, monkeypatch):
    estimators, fit = [], SVC.fit
    monkeypatch.setattr(SVC, "fit", lambda svm, *a, **k: estimators.append(fit(svm, *a, **k)))
    features = build_paper_training_set(strand_benchmark.table).stages[0][np.arange(200)]
    svm = fit_svm(features, np.ones(200), seed=0)
    inputs = 2 * (features.strands[:, 0] - svm.low) / (svm.high - svm.low) - 1
    (estimator,) = estimators
    assert (estimator.C, estimator.gamma, estimator.kernel) == (128, 0.5, "rbf")
    np.testing.assert_allclose(
        svm.compute_decisions(features.strands), estimator.decision_function(inputs), atol=1e-3
    )
