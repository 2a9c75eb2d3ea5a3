"""Write reference.json: a small seeded market, and what scikit-learn and NumPy make of it under equal weights."""

import json
from pathlib import Path

import numpy as np
from sklearn.covariance import EmpiricalCovariance, LedoitWolf
from sklearn.decomposition import TruncatedSVD
from sklearn.linear_model import LinearRegression

PERIODS, ASSETS = 40, 8
random = np.random.default_rng(6)
factors = random.normal(0.003, 0.02, (PERIODS, 2)).round(5)
risk_free = random.uniform(0.001, 0.002, PERIODS).round(5)
returns = (factors @ random.normal(0.7, 0.5, (2, ASSETS)) + random.normal(0.002, 0.01, (PERIODS, ASSETS))).round(5)
values = random.uniform(1, 50, (PERIODS, ASSETS)).round(1)
industries = np.eye(3)[[0, 0, 0, 1, 1, 1, 2, 2]]
exposures = np.column_stack([np.ones(ASSETS), industries, random.normal(size=ASSETS).round(2)])


def covariance(loadings, factor_returns, residuals):
    moments = factor_returns.T @ factor_returns / len(factor_returns)
    return loadings @ moments @ loadings.T + np.diag((residuals**2).mean(axis=0))


def pca(k):
    svd = TruncatedSVD(k, algorithm="arpack").fit(returns)
    scores = svd.transform(returns)
    return {"covariance": covariance(svd.components_.T, scores, returns - svd.inverse_transform(scores))}


def time_series(x):
    excess = returns - risk_free[:, None]
    line = LinearRegression().fit(x, excess)
    residuals = excess - line.predict(x)
    design = np.column_stack([np.ones(PERIODS), x])
    variances = (residuals**2).sum(axis=0) / (PERIODS - design.shape[1]) * np.linalg.inv(design.T @ design)[0, 0]
    return {
        "covariance": covariance(line.coef_, x, residuals),
        "alphas": np.array([line.intercept_, line.intercept_ / np.sqrt(variances)]),
        "last_residuals": residuals[-1:],
    }


def cross_section():
    """Solve each period with a Lagrange multiplier for the constraint."""
    slopes = []
    for y, value in zip(returns[1:], values[:-1], strict=True):
        weighted = exposures.T * np.sqrt(value)
        constraint = np.r_[0, value @ industries, 0][None]
        system = np.block([[weighted @ exposures, constraint.T], [constraint, 0]])
        slopes.append(np.linalg.solve(system, np.r_[weighted @ y, 0])[:-1])
    residuals = returns[1:] - np.array(slopes) @ exposures.T
    return {"covariance": covariance(exposures, np.array(slopes), residuals), "last_residuals": residuals[-1:]}


series = np.array([*factors.T, risk_free])
tables = {
    "data": {"returns": returns, "series": series, "values": values, "exposures": exposures},
    "sample": {"covariance": EmpiricalCovariance(assume_centered=True).fit(returns).covariance_},
    "ledoit_wolf": {"covariance": LedoitWolf(assume_centered=True).fit(returns).covariance_},
    "pca": pca(2),
    "capm": time_series(factors[:, :1] - risk_free[:, None]),
    "timeseries": time_series(factors),
    "crosssection": cross_section(),
}
lines = (f'"{name}": {json.dumps(table, default=np.ndarray.tolist)}' for name, table in tables.items())
Path(__file__).with_name("reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
