"""Read a list of cases as JSON, and write scikit-learn's forecasts for each."""

import json
import sys
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.svm import SVR, LinearSVR

NAMES = {"c": "C", "components": "n_components"}
TIGHT = {"tol": 1e-13, "max_iter": 1_000_000}


def regressor(name: str, options: dict[str, Any]) -> Any:
    options = {NAMES.get(option, option): value for option, value in options.items()}
    if options.pop("random_features", None):
        return SVR(**options)
    if name == "svr":
        return LinearSVR(**options, tol=1e-9, max_iter=1_000_000, random_state=1)
    if name in ("lasso", "elastic_net"):
        return {"lasso": Lasso, "elastic_net": ElasticNet}[name](**options, **TIGHT)
    return {"ols": LinearRegression, "ridge": Ridge, "pls": PLSRegression}[name](**options)


def forecasts(case: dict[str, Any]) -> Any:
    x, y, present = (np.array(case[key]) for key in ("X", "Y", "Present"))
    if case["Name"] == "combination":
        return np.mean([LinearRegression().fit(x[:, [j]], y).predict(present[:, [j]]) for j in range(x.shape[1])], 0)
    return regressor(case["Name"], case["Options"] or {}).fit(x, y).predict(present).ravel()


json.dump([forecasts(case).tolist() for case in json.load(sys.stdin)], sys.stdout)
