import numpy as np
import pytest
from scipy.stats import multivariate_normal

from rnaqc_core.integrity.models import _network


@pytest.mark.parametrize("hidden", [0, 3])
def test_the_gradient_and_jacobian_match_finite_differences(hidden):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(1, 9, 3)), rng.normal(size=(1, 9))
    weights = rng.normal(size=(1, 4 * hidden + 1 if hidden else 3))
    output = _network._run_forward_pass(weights, x, hidden)[0]
    perturbed_outputs = [
        _network._run_forward_pass(weights + 1e-7 * step, x, hidden)[0]
        for step in np.eye(weights.size)
    ]
    jacobian = (np.stack(perturbed_outputs, axis=-1) - output[..., None]) / 1e-7
    assert np.allclose(_network._compute_jacobian(weights, x, hidden), jacobian, atol=1e-5)
    gradient = _network._compute_gradient(weights, x, y, np.ones_like(y), hidden)
    assert np.allclose(gradient, (output - y) @ jacobian[0], atol=1e-4)


def test_the_evidence_of_a_linear_model_is_its_marginal_likelihood():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(120, 3))
    y = x @ [1, -0.5, 0.3] + rng.normal(0, 0.4, 120)
    fits = _network.fit_networks(x, y, hidden_count=0, training_masks=np.ones((1, 120), bool))
    assert fits.beta[0] ** -0.5 == pytest.approx(0.4, rel=0.15)
    design = np.column_stack([(x - x.mean(axis=0)) / x.std(axis=0), np.ones(120)])
    covariance = y.var() * design @ design.T / fits.alpha[0] + np.eye(120) / fits.beta[0]
    marginal_likelihood = multivariate_normal(np.full(120, y.mean()), covariance).logpdf(y)
    hyperparameter_term = 0.5 * np.log(4 / (4 * 116))
    assert fits.log_evidence[0] == pytest.approx(
        marginal_likelihood + hyperparameter_term, abs=0.05
    )
