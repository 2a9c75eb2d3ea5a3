import numpy as np
import pandas as pd
from harness import EXAMPLES, SERVED, Study, backtest, market, model
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

PROBES = SERVED / "probes.py"


def styles(returns: pd.DataFrame) -> pd.DataFrame:
    """Return exposures, of which only `common` drives the returns."""
    noise = np.random.default_rng(2).normal(size=(2, returns.shape[1]))
    columns = {"noise_1": noise[0], "common": 1 + noise[1] / 100, "noise_2": noise[1]}
    return pd.DataFrame(columns, returns.columns.rename("asset"))


def test_the_example_finds_the_true_factor_within_the_budget(study: Study) -> None:
    returns = market()
    plugins, selected = [PROBES, EXAMPLES / "selector.py"], 'selector "strongest" { count = 3 }'
    blocks = model("m", "fundamental", settings=selected), backtest(returns, 5, "warmup = 5")
    study.write(returns, plugins, study.exposures(styles(returns)), *blocks)
    assert study.results("run").scores["selected"].tolist() == ["common"] * 5


def test_a_selector_reads_its_scores_and_its_state(study: Study) -> None:
    returns = market()
    exposures = styles(returns)[["noise_1", "noise_2"]]
    blocks = model("m", "fundamental", settings='selector "chaser" {}'), backtest(returns, 50, "warmup = 0")
    study.write(returns, [PROBES], study.exposures(exposures), *blocks)
    scores = study.results("run").scores

    densities = [multivariate_normal(cov=1e-4 * (np.outer(b, b) + np.eye(12))) for b in exposures.to_numpy().T]
    logliks = np.array([density.logpdf(returns[30:]) for density in densities]).T
    leaders = [logliks[:t].sum(axis=0).argmax() for t in range(50)]
    assert set(leaders) == {0, 1}
    assert scores["selected"].tolist() == exposures.columns[leaders].tolist()
    assert_allclose(scores["loglik"], logliks[range(50), leaders])
