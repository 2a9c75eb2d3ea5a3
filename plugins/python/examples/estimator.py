"""An estimator for hyfa."""

from dataclasses import dataclass

import numpy as np

import hyfa


@dataclass(frozen=True)
class Principal(hyfa.Estimator):
    """The leading principal components of the correlations, and a specific variance for the rest."""

    name = "principal"

    factors: int = hyfa.option(3, min=0, help="the number of components to keep")
    floor: float = hyfa.option(0.05, min=0.001, max=1, help="the least share of a variance that is specific")

    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        s = problem.moments()
        volatility = np.sqrt(s.diagonal())
        values, vectors = np.linalg.eigh(s / np.outer(volatility, volatility))
        top = np.argsort(-values)[: min(self.factors, len(s) - 1)]
        loadings = vectors[:, top] * np.sqrt(values[top].clip(min=0))
        unexplained = np.maximum(1 - (loadings**2).sum(axis=1), self.floor)
        return hyfa.FactorModel(exposures=loadings * volatility[:, None], specific=unexplained * volatility**2)


if __name__ == "__main__":
    hyfa.serve(Principal())
