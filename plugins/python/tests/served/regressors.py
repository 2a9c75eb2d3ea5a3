"""Least squares by scikit-learn, under the name of a built-in estimator."""

from sklearn.linear_model import LinearRegression

import hyfa

hyfa.serve(hyfa.from_sklearn(LinearRegression(), name="pca"))
