"""Components that print and fail."""
# ruff: noqa: E402

print("printed before the import")

import logging
import os
import sys
from dataclasses import dataclass
from typing import Literal

import hyfa

os.write(1, b"1|1|unix|printed before serving")


def divide(by: int) -> float:
    return 1 / by


@dataclass
class Faulty(hyfa.Estimator):
    fault: Literal["none", "raise", "exit", "abort", "nan"] = "none"
    factors: int = hyfa.option(0, min=0)

    def plan(self, shape: hyfa.Shape) -> None:
        if self.factors >= shape.assets:
            raise hyfa.OptionError("factors", f"must be fewer than the {shape.assets} assets")

    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        print("printed in fit")
        logging.getLogger(__name__).info("logged in fit")
        if self.fault == "raise":
            divide(0)
        if self.fault == "exit":
            sys.exit("had enough")
        if self.fault == "abort":
            os.abort()
        if self.fault == "nan":
            covariance = problem.moments().copy()
            covariance[1, 0] = float("nan")  # in the triangle that the host does not read
            return hyfa.CovarianceModel(covariance)
        return hyfa.FactorModel(specific=problem.moments().diagonal())


class Indecisive(hyfa.Selector):
    def select(self, step: hyfa.Step) -> hyfa.Selection:
        raise LookupError("cannot decide")


class Choosy(hyfa.Predictor):
    def plan(self, shape: hyfa.Shape) -> None:
        raise hyfa.OptionError("size", f"{shape.periods} dates of {[each.name for each in shape.candidates]}")

    def train(self, training: hyfa.Training) -> hyfa.Forecaster:
        raise NotImplementedError


hyfa.serve(Faulty(), Indecisive(), Choosy())
