"""A predictor for hyfa."""

from dataclasses import dataclass

import numpy as np

import hyfa


@dataclass(frozen=True)
class Slopes(hyfa.Predictor):
    """Weighs each feature by its own slope against returns, as if the features were uncorrelated."""

    name = "slopes"

    shrinkage: float = hyfa.option(0.5, min=0, max=1, help="the share of each slope to remove")

    def train(self, training: hyfa.Training) -> hyfa.Forecaster:
        x, y = training.stack()  # a row for each date and asset that has a return
        centre, mean, variances = x.mean(axis=0), y.mean(), x.var(axis=0)
        covariances = ((x - centre) * (y - mean)[:, None]).mean(axis=0)
        slopes = (1 - self.shrinkage) * covariances / np.maximum(variances, 1e-12)
        return lambda query: mean + ((query.present.values - centre) * slopes).sum(axis=1)


if __name__ == "__main__":
    hyfa.serve(Slopes())
