import numpy as np
import pytest
from harness import EXAMPLES, Study, backtest, decayed, market, model
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.covariance import EmpiricalCovariance, GraphicalLasso, LedoitWolf, MinCovDet, ShrunkCovariance
from sklearn.decomposition import PCA

import hyfa

WRAPPER = EXAMPLES / "wrapper.py"


def fit(estimator: object, memory: hyfa.Memory, seed: int = 0) -> hyfa.Fit:
    return hyfa.from_sklearn(estimator).fit(hyfa.Problem(hyfa.History.of(market()), memory, seed=seed))


def test_ledoit_wolf_through_the_plugin_equals_calling_it(study: Study) -> None:
    returns = market(300, 40)  # enough to travel by pipe
    study.write(returns, [WRAPPER], model("lw", "sklearn_lw", "assume_centered = false", "window = 250"))
    expected = LedoitWolf().fit(np.ascontiguousarray(returns)[-250:]).covariance_
    assert_array_equal(study.results("fit").covariance, expected)


def test_ledoit_wolf_scores_the_same_in_a_walk_forward(study: Study) -> None:
    returns = market()
    study.write(returns, [WRAPPER], model("lw", "sklearn_lw", settings="window = 30"), backtest(returns, 40))
    rows = returns.to_numpy()
    forecasts = {t: LedoitWolf(assume_centered=True).fit(rows[t - 30 : t]).covariance_ for t in range(40, 80)}
    expected = [multivariate_normal(cov=forecast).logpdf(rows[t]) for t, forecast in forecasts.items()]
    assert_allclose(study.results("run").scores["loglik"], expected, rtol=1e-12)


def test_a_half_life_weights_the_rows() -> None:
    rows, weights = market().to_numpy(), decayed(80, 10)
    around_zero = fit(EmpiricalCovariance(assume_centered=True), hyfa.Memory(half_life=10))
    assert_allclose(around_zero.model.covariance, np.einsum("t,ti,tj->ij", weights, rows, rows), atol=1e-18)
    around_mean = fit(EmpiricalCovariance(), hyfa.Memory(half_life=10))
    assert_allclose(around_mean.model.covariance, np.cov(rows.T, aweights=weights, ddof=0), atol=1e-18)
    assert not around_mean.warnings


def test_a_robust_estimator_is_seeded_and_warns_of_a_half_life() -> None:
    expected = MinCovDet(random_state=7).fit(market().to_numpy()).covariance_
    assert_allclose(fit(MinCovDet(), hyfa.Memory(window=80), seed=7).model.covariance, expected)
    assert "give the model a window" in fit(MinCovDet(), hyfa.Memory()).warnings[0]


def test_get_covariance_serves_too() -> None:
    expected = PCA(2).fit(market().to_numpy()).get_covariance()
    assert_allclose(fit(PCA(2), hyfa.Memory(window=80)).model.covariance, expected)


@pytest.mark.parametrize(
    ("estimator", "name", "expected"),
    [
        (ShrunkCovariance(shrinkage=0), "shrinkage", ("float", 0, 0, 1, ())),
        (LedoitWolf(), "block_size", ("int", 1000, 1, None, ())),
        (LedoitWolf(), "assume_centered", ("bool", False, None, None, ())),
        (GraphicalLasso(), "mode", ("string", "cd", None, None, ("cd", "lars"))),
        (MinCovDet(), "support_fraction", ("float", None, 0, 1, ())),
        (MinCovDet(), "random_state", ("int", None, None, None, ())),
    ],
)
def test_parameters_become_options(estimator: object, name: str, expected: tuple[object, ...]) -> None:
    [found] = [each for each in hyfa.from_sklearn(estimator)._options() if each.name == name]
    assert (found.type, found.default, found.min, found.max, found.choices) == expected


def test_a_class_is_refused() -> None:
    with pytest.raises(TypeError, match="takes an instance"):
        hyfa.from_sklearn(LedoitWolf)
