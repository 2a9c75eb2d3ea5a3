"""Solve the same portfolio problems with hyfa and with cvxpy's Clarabel and OSQP, on one thread each.

    python bench/qp.py [MODEL...] [--data DIR]

It needs Go, cvxpy and what forecast.py does. With --data, or HYFA_DATA, it also fits models to real markets.
It fails if an optimum differs from Clarabel's at tight tolerances. See docs/solver.md.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cvxpy as cp
import numpy as np
import pandas as pd
from forecast import complete
from peers import Array, Bench, header, read, row
from scipy import sparse
from threadpoolctl import threadpool_limits

TIGHT = {"tol_gap_abs": 1e-13, "tol_gap_rel": 1e-13, "tol_feas": 1e-13}


@dataclass
class Model:
    name: str
    covariance: Array  # of the factors or, with no exposures, of the assets
    exposures: Array | None
    specific: Array  # zero with no exposures
    limited: list[int]  # the factors that mandates limit
    signal: Array


@dataclass
class Distance:
    origin: Array
    cost: float
    most: float


@dataclass
class Mandate:
    name: str
    center: Array
    linear: Array
    lower: Array
    upper: Array
    budget: float = 1
    band: float | None = None  # on each limited factor's exposure, around the centre's
    distances: list[Distance] = field(default_factory=list)


def simulated(assets: int) -> Model:
    """Return a model of daily returns with a market, 29 industries and 10 styles."""
    rng = np.random.default_rng(assets)
    exposures = np.column_stack([np.ones(assets), np.eye(29)[np.arange(assets) % 29], rng.normal(size=(assets, 10))])
    covariance = 2e-5 * np.cov(rng.normal(size=(40, 80)))
    covariance[0, 0] = 1e-4
    specific = 3e-4 * rng.lognormal(sigma=0.7, size=assets)
    return Model(f"random-{assets}", covariance, exposures, specific, list(range(1, 40)), rng.normal(size=assets))


def fitted(bench: Bench, name: str, returns: pd.DataFrame, sectors: Path) -> Model:
    """Return a model with industries and 10 statistical factors. The signal is the last year's return."""
    path, out = bench.folder / "returns.csv", bench.folder / "out"
    returns.to_csv(path)
    blocks = f"""
        industries "sector" {{ path = {json.dumps(str(sectors))} }}
        model "m" {{\nestimator "hfa" {{ statistical = 10 }}\n}}"""
    bench.hyfa("fit", bench.study(path, blocks), "--out", out)
    exposures = pd.read_csv(out / "exposures.csv", index_col=0)
    limited = [j for j, factor in enumerate(exposures.columns) if not factor.startswith("stat_")]
    gained = returns[exposures.index].iloc[-252:].sum().to_numpy()
    covariance, specific = read(out / "factor_covariance.csv"), read(out / "specific_variance.csv").ravel()
    return Model(name, covariance, exposures.to_numpy(), specific, limited, (gained - gained.mean()) / gained.std())


def models(bench: Bench) -> Iterator[Model]:
    yield from map(simulated, (500, 3000))
    if bench.data:
        sp500 = pd.read_csv(bench.data / "sp500/complete_log_returns.csv", index_col=0).iloc[-750:]
        model = fitted(bench, "sp500", sp500, bench.data / "sp500/sectors.csv")
        yield model
        shares = complete(pd.read_csv(bench.data / "a_shares/returns.csv.gz", index_col=0).iloc[-500:], 0.25)
        shares = shares.sample(3000, axis=1, random_state=1).transform("log1p")
        yield fitted(bench, "a-shares", shares, bench.data / "a_shares/sectors.csv")
        yield Model("sp500-full", sp500.cov().to_numpy(), None, 0 * model.specific, [], model.signal)


def mandates(model: Model) -> Iterator[Mandate]:
    n, rng = len(model.signal), np.random.default_rng(1)
    index, held, short = (weights / weights.sum() for weights in rng.lognormal(size=(3, n)))
    none, cap, linear = np.zeros(n), np.full(n, 0.05), -2e-5 * model.signal
    yield Mandate("minimum variance", none, none, none, cap)
    yield Mandate("tracking", index, none, none, cap * (rng.random(n) < 0.5))
    yield Mandate("rebalance", index, linear, none, cap, 1, 0.01, [Distance(held, 5e-6, 0.4)])
    distances = [Distance(held - short, 5e-6, 1), Distance(none, 0, 1.5)]
    yield Mandate("long-short", none, linear, -cap, cap, 0, 0.01, distances)
    yield Mandate("nearly linear", index, 500 * linear, none, cap, 1, 0.01)


def solve_ours(bench: Bench, model: Model, m: Mandate) -> Any:
    limits = [{"Coefficients": np.ones_like(m.center), "Lower": m.budget, "Upper": m.budget}]
    if m.band and model.exposures is not None:
        for column in model.exposures.T[model.limited]:
            neutral = column @ m.center
            limits.append({"Coefficients": column, "Lower": neutral - m.band, "Upper": neutral + m.band})
    request = {"Exposures": model.exposures, "Covariance": model.covariance, "Specific": model.specific}
    vectors = {"Center": m.center, "Linear": m.linear, "Lower": m.lower, "Upper": m.upper}
    distances = [{"From": d.origin, "Cost": d.cost, "Max": d.most} for d in m.distances]
    text = json.dumps({**request, **vectors, "Limits": limits, "Distances": distances}, default=np.ndarray.tolist)
    return json.loads(subprocess.check_output([bench.folder / "qp"], input=text, text=True))


def pose(model: Model, m: Mandate) -> tuple[Any, Any, float]:
    """Return the problem, its active weights, and the scale of its objective.

    The peers get the form that suits them: sparse exposures, a variable for each factor, limits as bounds on those,
    and coefficients near 1, without which their absolute tolerances would accept almost anything.
    """
    active = cp.Variable(len(m.center))
    weights = active + m.center
    rules = [weights >= m.lower, weights <= m.upper, cp.sum(weights) == m.budget]
    if model.exposures is None:
        variance = cp.quad_form(active, cp.psd_wrap(model.covariance))
    else:
        factors = cp.Variable(len(model.covariance))
        rules.append(factors == sparse.csr_array(model.exposures.T) @ active)
        if m.band:
            rules += [factors[model.limited] >= -m.band, factors[model.limited] <= m.band]
        variance = cp.quad_form(factors, cp.psd_wrap(model.covariance))
        variance += cp.quad_form(active, cp.psd_wrap(sparse.diags_array(model.specific).tocsc()))
    objective = variance / 2 + m.linear @ weights
    for d in m.distances:
        moved = cp.norm1(weights - d.origin)
        objective += d.cost * moved
        rules.append(moved <= d.most)
    scale = 1 / max(1e-4, m.linear.std())
    return cp.Problem(cp.Minimize(scale * objective), rules), active, scale


@dataclass
class Run:
    own: float  # seconds in the solver: of CPU or by its own clock, whichever is less
    whole: float  # seconds of CPU in all of cvxpy's work
    weights: Array
    objective: float


def solve_peer(model: Model, m: Mandate, solver: str, repeats: int, **settings: float) -> Run:
    """Return the best of some runs. One that is slower than half a second is not repeated."""
    own = whole = np.inf
    for _ in range(repeats):
        problem, active, scale = pose(model, m)
        began = time.process_time()
        data, chain, inverse = problem.get_problem_data(solver, solver_opts={})
        compiled = time.process_time()
        answer = chain.solve_via_data(problem, data, solver_opts=dict(settings))
        solved = time.process_time()
        problem.unpack_results(answer, chain, inverse)
        whole = min(whole, time.process_time() - began)
        if (own := min(own, solved - compiled, problem.solver_stats.solve_time)) > 0.5:
            break
    return Run(own, whole, active.value + m.center, problem.value / scale)


def compare(bench: Bench, model: Model, m: Mandate) -> bool:
    ours, exact = solve_ours(bench, model, m), solve_peer(model, m, "CLARABEL", 1, max_threads=1, **TIGHT)
    peers = solve_peer(model, m, "CLARABEL", 3, max_threads=1), solve_peer(model, m, "OSQP", 3)
    seconds, gap = ours["Seconds"], ours["Objective"] / exact.objective - 1
    times = (f"{1e3 * t:.3g}" if t < 0.1 else f"{1e3 * t:.0f}" for t in (seconds, *(p.own for p in peers)))
    ratios = (f"{min(p.own for p in peers) / seconds:.1f}×", f"{min(p.whole for p in peers) / seconds:.0f}×")
    errors = [np.abs(weights - exact.weights).max() for weights in (ours["Weights"], *(p.weights for p in peers))]
    row(model.name, m.name, ours["Iterations"], *times, *ratios, *(f"{abs(e):.0e}" for e in (gap, *errors)))
    return bool(abs(gap) < 1e-7 and errors[0] < 1e-6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", help="random-500, random-3000, sp500, a-shares or sp500-full")
    parser.add_argument("--data", type=Path, default=os.environ.get("HYFA_DATA"))
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the table shows by how much
    np.seterr(invalid="ignore")  # cvxpy subtracts infinite bounds
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        bench = Bench(Path(folder), 1, arguments.data and arguments.data.resolve())
        build = ["go", "build", "-o", folder, "./cmd/hyfa", "./bench/qp"]
        subprocess.run(build, cwd=Path(__file__).parent.parent, check=True)
        speed = ("hyfa, ms", "Clarabel", "OSQP", "Faster than both", "With cvxpy")
        errors = ("Objective off by", "Weights off by", "Clarabel's", "OSQP's")
        header("Portfolio problems", "Model", "Problem", "Steps", *speed, *errors)
        wanted = (model for model in models(bench) if model.name in arguments.models or not arguments.models)
        agreed = [compare(bench, model, mandate) for model in wanted for mandate in mandates(model)]
    if not all(agreed):
        sys.exit("an optimum differs from Clarabel's")


if __name__ == "__main__":
    main()
