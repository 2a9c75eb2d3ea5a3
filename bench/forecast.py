"""Score adaptive's forecasts beside ffa's and scikit-learn's, on real markets.

    python bench/forecast.py DATA [SET...]

It needs what peers.py does, and the folder of market data that the tests use. The peers are FactorAnalysis
with 10, 15 and 30 factors and LedoitWolf, each on the last 250 and 500 periods. Each column takes the best.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from peers import Array, Bench, header, row
from sklearn.covariance import LedoitWolf
from sklearn.decomposition import FactorAnalysis


@dataclass
class Market:
    name: str
    returns: pd.DataFrame
    sectors: Path
    first: int  # the first row that is scored
    refit_every: int = 10
    periods_per_year: int = 252


def complete(returns: pd.DataFrame, wildest: float) -> pd.DataFrame:
    returns = returns.dropna(axis=1)
    return returns.loc[:, ((returns == 0).mean() < 0.15) & (returns.abs().max() < wildest)]


def markets(data: Path) -> Iterator[Market]:
    def table(path: str) -> pd.DataFrame:
        return pd.read_csv(data / path, index_col=0, parse_dates=True)

    china, america, shares = (data / folder / "sectors.csv" for folder in ("csi300", "sp500", "a_shares"))
    csi300, sp500 = table("csi300/complete_log_returns.csv"), table("sp500/complete_log_returns.csv")
    decade = table("sp500/prices.csv").transform("log").diff().iloc[1:]
    a_shares = complete(table("a_shares/returns.csv.gz").transform("log1p"), 0.25)
    yield Market("csi300", csi300, china, 600)
    yield Market("sp500", sp500, america, 600)
    yield Market("sp500-2011", complete(decade.iloc[:1606], 0.7), america, 370)
    yield Market("a-shares-500", a_shares.sample(500, axis=1, random_state=11), shares, 300)
    yield Market("csi300-30", csi300.sample(30, axis=1, random_state=12), china, 600)
    yield Market("sp500-30", sp500.sample(30, axis=1, random_state=13), america, 600)
    yield Market("sp500-monthly", complete(decade, 0.7).resample("ME").sum(), america, 48, 1, 12)


def peer_scores(market: Market, estimator: Any, window: int) -> tuple[float, float]:
    """Return the log-likelihood per asset, and the minimum-variance volatility."""
    returns: Array = market.returns.to_numpy()
    assets, logliks, earned = returns.shape[1], [], []
    for start in range(market.first, len(returns), market.refit_every):
        estimator.fit(returns[max(0, start - window) : start])
        precision, ahead = estimator.get_precision(), returns[start : start + market.refit_every]
        distances = np.sum(ahead @ precision * ahead, axis=1)
        logliks.extend(-0.5 * (np.log(2 * np.pi) + (distances - np.linalg.slogdet(precision)[1]) / assets))
        earned.extend(ahead @ precision.sum(axis=1) / precision.sum())
    return float(np.mean(logliks)), float(np.std(earned, ddof=1) * np.sqrt(market.periods_per_year))


def our_scores(bench: Bench, market: Market) -> Any:
    path = bench.folder / "returns.csv"
    market.returns.to_csv(path)
    blocks = f"""
        industries "sector" {{ path = {json.dumps(str(market.sectors))} }}
        model "adaptive" {{\nestimator "adaptive" {{}}\n}}
        model "ffa" {{\nfor_each = [3, 5, 15]\nestimator "ffa" {{ factors = each.value }}\n}}
        backtest {{\nfrom = "{market.returns.index[market.first]:%Y-%m-%d}"\nrefit_every = {market.refit_every}\n}}"""
    bench.hyfa("run", "--no-cache", bench.study(path, blocks), "--out", bench.folder / "out")
    return json.loads((bench.folder / "out" / "summary.json").read_text())["models"]


def compare(bench: Bench, market: Market) -> None:
    periods, assets = market.returns.shape
    sizes = [k for k in (10, 15, 30) if k < assets]
    estimators = [LedoitWolf(assume_centered=True), *map(FactorAnalysis, sizes)]
    peers = [peer_scores(market, e, window) for e in estimators for window in ((250, 500) if periods > 250 else (250,))]
    models = our_scores(bench, market)
    ours = models.pop("adaptive")
    score, vol = ours["loglik_per_asset"], ours["minvar_vol"]
    gains = (score - max(m["loglik_per_asset"] for m in models.values()), score - max(p[0] for p in peers))
    biases = (f"{ours['portfolios'][family]['bias']:.2f}" for family in ("minvar", "equal", "optimised"))
    vols = (f"{vol:.2%}", f"{vol / min(p[1] for p in peers):.2f}×")
    row(market.name, assets, f"{score:.4f}", *(f"{g:+.3f}" for g in gains), *vols, *biases)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["go", "build", "-o", folder, "./cmd/hyfa"], cwd=Path(__file__).parent.parent, check=True)
        columns = ("ℓ per asset", "Over ffa", "Over peers", "Min-var vol", "Of peers'", "Bias", "Equal", "Optimised")
        header("adaptive", "Set", "Assets", *columns)
        for market in markets(data):
            if market.name in wanted or not wanted:
                compare(Bench(Path(folder), 1, data), market)


if __name__ == "__main__":
    main()
