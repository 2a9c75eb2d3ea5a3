"""Components that show what they were given."""

import pickle
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import hyfa


@dataclass
class Recorder(hyfa.Estimator):
    """Appends each problem to a file, and counts its fits in its state."""

    path: str = "record.pickle"
    index: str = hyfa.option("", reads="series")
    sizes: str = hyfa.option("", reads="field")

    def fit(self, problem: hyfa.Problem) -> hyfa.Fit:
        history, count = problem.history, int(problem.start or b"0") + 1
        seen = {
            "assets": history.assets,
            "dates": history.dates,
            "returns": history.returns,
            "moments": problem.moments(),
            "exposures": problem.exposures(),
            "past_exposures": history.past_exposures,
            "series": dict(history.series),
            "fields": dict(history.fields),
        }
        with open(self.path, "ab") as file:
            pickle.dump(seen, file)
        model = hyfa.FactorModel(specific=np.full(len(history.assets), 1e-4))
        return hyfa.Fit(model, state=b"%d" % count, loglik=-count, iterations=count, converged=False, warnings=["mind"])


class KeenRecorder(Recorder):
    capabilities = hyfa.Capabilities(exposures=True, past_exposures=True, gaps=True, loglik=True)


class Fundamental(hyfa.Estimator):
    """Gives each factor a fixed variance, and reuses one array for every answer."""

    capabilities = hyfa.Capabilities(exposures=True)
    scratch = np.empty(1000)

    def plan(self, shape: hyfa.Shape) -> int:
        return 1

    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        exposures = problem.exposures()
        m, k = exposures.values.shape
        reused = self.scratch[: m * k].reshape(m, k)
        reused[:] = exposures.values
        return hyfa.FactorModel(
            exposures=reused, factor_covariance=1e-4 * np.eye(k), factors=exposures.factors, specific=np.full(m, 1e-4)
        )


class Chaser(hyfa.Selector):
    """Proposes each candidate alone, and chooses the best over all periods so far."""

    def select(self, step: hyfa.Step) -> hyfa.Selection:
        totals = np.zeros(len(step.candidates))
        if step.state:
            totals = np.frombuffer(step.state) + step.scores.sum(axis=0)
        return hyfa.Selection([hyfa.Set([c]) for c in range(len(totals))], int(totals.argmax()), totals.tobytes())


class Huge(hyfa.Estimator):
    """A full covariance of diag(d) + u·uᵀ, where d and u differ from asset to asset."""

    capabilities = hyfa.Capabilities(loglik=True)

    def fit(self, problem: hyfa.Problem) -> hyfa.Fit:
        first, second = problem.history.returns[:2]
        covariance = np.outer(first, first)
        covariance[np.diag_indices(len(first))] += 1e-4 + second**2
        return hyfa.Fit(hyfa.CovarianceModel(covariance), loglik=0)


@dataclass
class Endless(hyfa.Estimator):
    """Makes the file `started`, and then `cancelled` if it is."""

    folder: str = ""
    polls: bool = False

    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        Path(self.folder, "started").touch()
        try:
            while True:
                time.sleep(0.01)
                if self.polls:
                    problem.raise_if_cancelled()
        except hyfa.Cancelled:
            Path(self.folder, "cancelled").touch()
            raise


class Paused(hyfa.Estimator):
    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        variances = problem.moments().diagonal()
        breakpoint()  # noqa: T100
        return hyfa.FactorModel(specific=variances)


if __name__ == "__main__":
    hyfa.serve(Recorder(), KeenRecorder(), Fundamental(), Chaser(), Huge(), Endless(), Paused())
