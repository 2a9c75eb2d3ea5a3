"""Walk hyfa's predictors and their peers through real markets, and compare rank IC and time.

    python bench/predict.py [PATTERN...] [--panels NAME...] [--months N] [--threads N] [--clock cpu | --job]

A pattern picks the rows whose names contain it. It needs Go, what peers.py does, and the folder of market data that the
tests use; the rows for LightGBM need that too. Both sides train each month on the last twelve and forecast the next.
The time covers stacking the window, tuning, training and forecasting. With --job, hyfa's is the wall time of a whole
predict job in `hyfa run`, with standardising, RPC, importance and portfolios.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import predict_panels
from peers import Array, header, row
from predict_panels import Panel
from scipy import stats
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVR
from threadpoolctl import threadpool_limits

CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
MONTHS = pd.date_range("2000-01-31", periods=240, freq="ME")  # stand for the dates of any panel


@dataclass(frozen=True)
class Peer:
    name: str
    regressor: Callable[[int], Any]  # given the threads
    ranked: bool = False  # it learns each date's ranks, and not the returns


@dataclass
class Row:
    name: str
    predictor: str
    peers: list[Peer]
    options: dict[str, object] = field(default_factory=dict)


def lightgbm(**settings: Any) -> Callable[[int], Any]:
    return lambda threads: __import__("lightgbm").LGBMRegressor(n_jobs=threads, verbose=-1, **settings)


def histogram(**settings: Any) -> Callable[[int], Any]:
    return lambda _: HistGradientBoostingRegressor(random_state=1, **settings)


class Combination:
    """The mean of scikit-learn's regressions on one feature each."""

    def fit(self, x: Array, y: Array) -> "Combination":
        self.lines = [LinearRegression().fit(column[:, None], y) for column in x.T]
        return self

    def predict(self, x: Array) -> Array:
        return np.asarray(np.mean([line.predict(x[:, [j]]) for j, line in enumerate(self.lines)], axis=0), np.float64)


def linear(predictor: str, peer: str, regressor: Callable[[], Any], **given: object) -> list[Row]:
    """Return a row with the peer's hyper-parameters, and one that also spends the time to choose its own."""
    peers = [Peer(peer, lambda _: regressor())]
    kept = {option: value for option, value in given.items() if option == "kernel"}
    name = ", ".join([f"linear: {predictor}", *map(str, kept.values())])
    tuned = [Row(f"{name}, validated", predictor, peers, kept)] if given else []
    return [Row(name, predictor, peers, given), *tuned]


def fourier_svr() -> Any:
    return make_pipeline(RBFSampler(gamma=1e-3, n_components=256, random_state=1), LinearSVR(C=0.01, random_state=1))


HISTOGRAM = Peer("HistGradientBoosting", histogram())
SHALLOW = lightgbm(n_estimators=200, learning_rate=0.03, num_leaves=8, min_child_samples=200, colsample_bytree=0.6)
LIGHTGBM = [
    Peer("LightGBM", lightgbm()),
    Peer("LightGBM, on ranks", lightgbm(), ranked=True),
    Peer("LightGBM, tuned", SHALLOW),
    Peer("LightGBM, tuned, on ranks", SHALLOW, ranked=True),
]

# Equal settings: HistGradientBoosting's, and then ours. It cannot draw rows, so neither side draws anything.
UNDRAWN: dict[str, object] = {"row_share": 1, "feature_share": 1, "trees": 100}
DEEP = UNDRAWN | {"target": "raw", "learning_rate": 0.1, "depth": 31, "leaves": 31, "min_leaf": 20, "bins": 255}
DEEP_PEER = Peer("HistGradientBoosting, the same", histogram(early_stopping=False))
STUBBY = histogram(early_stopping=False, learning_rate=0.05, max_depth=3, min_samples_leaf=2500, max_bins=32)
STUBBY_PEER = Peer("HistGradientBoosting, the same", STUBBY, ranked=True)


def perceptron(**settings: Any) -> Callable[[int], Any]:
    return lambda _: MLPRegressor(random_state=1, **settings)


PENALISED = perceptron(hidden_layer_sizes=[32], alpha=3, batch_size=512, max_iter=10)
PERCEPTRONS = [
    Peer("MLP, default", perceptron()),
    Peer("MLP, on ranks", perceptron(), ranked=True),
    Peer("MLP, tuned, on ranks", PENALISED, ranked=True),
]


def same_network(layers: int, units: int, batch: int) -> Row:
    """Return a row in which both sides train one architecture in the same way."""
    peer = perceptron(hidden_layer_sizes=[units] * layers, batch_size=batch, max_iter=5)
    options: dict[str, object] = {"layers": layers, "units": units, "batch": batch, "epochs": 5}
    options |= {"rate": 0.001, "penalty": 0.0001 / batch}
    return Row(f"dfn, {layers} × {units}", "dfn", [Peer("MLP, the same", peer, ranked=True)], options)


ROWS = [
    Row("gbdt", "gbdt", [HISTOGRAM, *LIGHTGBM, *PERCEPTRONS]),
    Row("xgboost", "xgboost", [HISTOGRAM, *LIGHTGBM, *PERCEPTRONS]),
    Row("gbdt, 31 leaves", "gbdt", [DEEP_PEER], DEEP),
    Row("gbdt, depth 3", "gbdt", [STUBBY_PEER], UNDRAWN | {"min_leaf": 2500}),
    *[Row(name, name, [*PERCEPTRONS, *LIGHTGBM]) for name in ["ann", "dfn", "rnn", "lstm"]],
    same_network(layers=1, units=100, batch=200),  # the MLP's default
    same_network(layers=3, units=32, batch=256),  # ours
    *linear("ols", "LinearRegression", LinearRegression),
    *linear("combination", "LinearRegression on each", Combination),
    *linear("ridge", "Ridge", lambda: Ridge(0.005), alpha=0.005),
    *linear("lasso", "Lasso", lambda: Lasso(5e-4), alpha=5e-4),
    *linear("elastic_net", "ElasticNet", lambda: ElasticNet(1e-3, l1_ratio=0.3), alpha=1e-3, l1_ratio=0.3),
    *linear("pls", "PLSRegression", lambda: PLSRegression(2), components=2),
    *linear("svr", "LinearSVR", lambda: LinearSVR(C=1e-3, random_state=1), c=1e-3, epsilon=0),
    *linear("svr", "RBFSampler, LinearSVR", fourier_svr, kernel="rbf", c=0.01, epsilon=0, gamma=1e-3),
]


@dataclass
class Walk:
    ics: Array  # by date
    seconds: float


@dataclass
class Course:
    """A panel, and the terms on which both sides walk through it."""

    panel: Panel
    folder: Path
    window: int
    threads: int
    clock: str
    job: bool
    walked: dict[Peer, Walk] = field(default_factory=dict)

    def score(self, forecasts: list[Array], seconds: float) -> Walk:
        dates = zip(forecasts, self.panel.sections[self.panel.first :], strict=False)
        ics = [stats.spearmanr(forecast, rows[:, 1], nan_policy="omit").statistic for forecast, rows in dates]
        return Walk(np.nan_to_num(ics), seconds)  # a constant forecast earns nothing

    def prepare(self) -> None:
        """Write the panel as hyfa's side reads it."""
        rows = np.vstack(self.panel.sections)
        if not self.job:
            np.save(self.folder / "panel.npy", rows.ravel())
            return
        months = np.repeat(np.arange(len(self.panel.sections)), [len(section) for section in self.panel.sections])
        assets = [f"a{asset:.0f}" for asset in rows[:, 0]]
        features = pd.DataFrame(rows[:, 2:], columns=self.panel.features).assign(date=MONTHS[months], asset=assets)
        features.to_parquet(self.folder / "features.parquet")
        returns = pd.DataFrame({"date": MONTHS[months + 1], "asset": assets, "return": rows[:, 1]})
        returns.dropna().to_parquet(self.folder / "returns.parquet")

    def whole_job(self, case: Row) -> Walk:
        options = "".join(f"{name} = {json.dumps(value)}\n" for name, value in case.options.items())
        (self.folder / "study.hcl").write_text(
            'returns {\npath = "returns.parquet"\nkind = "simple"\n}\nexposures "x" { path = "features.parquet" }\n'
            f'predict "p" {{\npredictor "{case.predictor}" {{\n{options}}}\nwindow = {self.window}\n'
            f'from = "{MONTHS[self.panel.first + 1]:%Y-%m-%d}"\nto = "{MONTHS[self.panel.last + 1]:%Y-%m-%d}"\n}}\n'
        )
        command = ["./hyfa", "run", "study.hcl", "--no-cache", "--out=out", f"--workers={self.threads}"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        seconds = json.loads((self.folder / "out" / "summary.json").read_text())["job_seconds"]["p"]
        return Walk(pd.read_csv(self.folder / "out" / "p_scores.csv")["rank_ic"].to_numpy(), seconds)

    def ours(self, case: Row) -> Walk:
        request = {
            "predictor": {"name": case.predictor, "options": case.options},
            "panel": str(self.folder / "panel.npy"),
            "features": self.panel.features,
            "sizes": [len(rows) for rows in self.panel.sections],
            "first": self.panel.first,
            "last": self.panel.last,
            "window": self.window,
            "threads": self.threads,
        }
        reply = json.loads(subprocess.check_output([self.folder / "predict"], input=json.dumps(request), text=True))
        return self.score(reply["Forecasts"], reply["Seconds"][self.clock])

    def theirs(self, peer: Peer) -> Walk:
        if peer not in self.walked:
            sections = [rows[~np.isnan(rows[:, 1])] for rows in self.panel.sections]
            xs, ys = [np.ascontiguousarray(rows[:, 2:]) for rows in sections], [rows[:, 1] for rows in sections]
            if peer.ranked:
                ys = [stats.zscore(stats.rankdata(y)) for y in ys]
            peer.regressor(self.threads)  # its imports are not timed
            forecasts, began = [], CLOCKS[self.clock]()
            for k in range(self.panel.first, self.panel.last + 1):
                past = slice(max(0, k - self.window), k)
                model = peer.regressor(self.threads).fit(np.vstack(xs[past]), np.concatenate(ys[past]))
                forecasts.append(model.predict(self.panel.sections[k][:, 2:]).ravel())
            self.walked[peer] = self.score(forecasts, CLOCKS[self.clock]() - began)
        return self.walked[peer]

    def compare(self, case: Row, against: str) -> None:
        ours = self.whole_job(case) if self.job else self.ours(case)
        cells = [case.name, f"{ours.ics.mean():.4f}", f"{ours.seconds:.2f} s"]
        peers = [peer for peer in case.peers if against in peer.name]
        if not peers:
            row(*cells, *[""] * 5)
        for peer in peers:
            try:
                theirs = self.theirs(peer)
            except ModuleNotFoundError as missing:
                row(*cells, f"{peer.name} needs {missing.name}", *[""] * 4)
                continue
            lead = ours.ics - theirs.ics
            figures = (
                f"{theirs.ics.mean():.4f}",
                f"{theirs.seconds:.2f} s",
                f"{lead.mean():+.4f} ± {stats.sem(lead):.4f}",
            )
            row(*cells, peer.name, *figures, f"{theirs.seconds / ours.seconds:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=[""])
    parser.add_argument("--panels", nargs="+", choices=predict_panels.NAMES, default=["a-shares"])
    parser.add_argument("--against", default="", help="only the peers whose names contain this")
    parser.add_argument("--months", type=int, help="forecast only so many, the last")
    parser.add_argument("--ranks", action="store_true", help="rank the features, in place of trimming them")
    parser.add_argument("--window", type=int, default=12)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--clock", choices=list(CLOCKS), default="wall")
    parser.add_argument("--job", action="store_true", help="time a whole job through the program")
    parser.add_argument("--data", type=Path, default=os.environ.get("HYFA_DATA"))
    arguments = parser.parse_args()
    if not arguments.data:
        parser.error("set --data or HYFA_DATA")
    if arguments.job and arguments.clock != "wall":
        parser.error("--job has only the wall clock")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name, threadpool_limits(arguments.threads):
        program = "./cmd/hyfa" if arguments.job else "./bench/predict"
        subprocess.run(["go", "build", "-o", name, program], cwd=Path(__file__).parent.parent, check=True)
        for market in arguments.panels:
            panel = predict_panels.read(market, arguments.data, arguments.ranks)
            panel.first = max(panel.first, panel.last + 1 - (arguments.months or len(panel.sections)))
            course = Course(panel, Path(name), arguments.window, arguments.threads, arguments.clock, arguments.job)
            course.prepare()
            title = f"{market}: {len(panel.features)} features, {panel.last + 1 - panel.first} months"
            header(title, "hyfa", "Rank IC", "Time", "Peer", "Rank IC", "Time", "Lead in IC", "Speed")
            for case in ROWS:
                if any(pattern in case.name for pattern in arguments.patterns):
                    course.compare(case, arguments.against)


if __name__ == "__main__":
    main()
