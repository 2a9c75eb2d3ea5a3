"""Time hyfa's characteristics beside pandas on the A-shares, and check that both give the same numbers.

    python bench/characteristics.py [--data DIR] [--workers N] [--cpu]

It needs Go, pandas and pyarrow, and the data that HYFA_DATA names. Both sides start from data in memory: hyfa's time is
that of `hyfa validate`, which computes the characteristics, less that of the same study with the least there can be.
--cpu counts CPU time, for a machine that is not idle.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

Tables = dict[str, pd.DataFrame]
SAMPLES = 3


def trailing(x: pd.DataFrame, window: int) -> pd.DataFrame:
    """Rolling sums, several times as quick on a wide table as rolling(), which goes column by column."""
    total = x.fillna(0).cumsum()
    return total - total.shift(window, fill_value=0)


def regression(y: pd.DataFrame, xs: list[pd.Series], total: Callable[[pd.DataFrame], pd.DataFrame]) -> Tables:
    """Each stock's slopes on common regressors, and its R2, from the sums over windows that total gives."""
    y = y.add(0 * sum(xs[1:], xs[0]), axis="index")
    present = y.notna().astype(float)
    n, sum_y = total(present), total(y)
    sums = [total(present.mul(x, axis="index")) for x in xs]
    xy = np.stack([total(y.mul(x, axis="index")) - s * sum_y / n for x, s in zip(xs, sums, strict=True)], axis=-1)
    xx = np.empty((*xy.shape, len(xs)))
    for i, j in zip(*np.triu_indices(len(xs)), strict=True):
        xx[..., i, j] = xx[..., j, i] = total(present.mul(xs[i] * xs[j], axis="index")) - sums[i] * sums[j] / n
    enough, slopes = n.to_numpy() >= 72, np.full(xy.shape, np.nan)
    slopes[enough] = np.linalg.solve(xx[enough], xy[enough][..., None])[..., 0]
    return {
        "n": n,
        "first": 0 * n + slopes[..., 0],
        "sum": 0 * n + slopes.sum(axis=-1),
        "r2": (slopes * xy).sum(axis=-1) / (total(y * y) - sum_y * sum_y / n),
    }


def library(r: pd.DataFrame, _: pd.Series) -> Tables:
    """What the library makes of returns alone. Each day is summed once, by month, and only the months roll."""
    months, weeks = pd.DatetimeIndex(r.index).to_period("M"), pd.DatetimeIndex(r.index).to_period("W")
    market, by_month = r.mean(axis="columns"), r.groupby(months)

    def year(x: pd.DataFrame) -> pd.DataFrame:
        return trailing(x.groupby(months).sum(), 12)

    present, r2 = r.notna().astype(float), r * r
    n = year(present).where(lambda count: count >= 120)
    x1, x2, x3, x4 = (year(present.mul(market**power, axis="index")) / n for power in (1, 2, 3, 4))
    y1, y2, y3 = year(r) / n, year(r2) / n, year(r2 * r) / n
    xy, xxy, xyy = (year(a.mul(b, axis="index")) / n for a, b in ((r, market), (r, market**2), (r2, market)))
    var_x, var_y, cov = x2 - x1 * x1, y2 - y1 * y1, xy - x1 * y1
    beta = cov / var_x
    alpha, var_e = y1 - beta * x1, var_y - beta * cov
    cubes_e = y3 - 3 * beta * xyy + 3 * beta**2 * xxy - beta**3 * x3
    unbias = (n * (n - 1)) ** 0.5 / (n - 2)
    var_q, cov_qx, cov_qy = x4 - x2 * x2, x3 - x2 * x1, xxy - x2 * y1
    dimson = regression(r.shift(), [market.shift(2), market.shift(), market], year)

    opening = months[~weeks.duplicated()]  # a week counts in the month in which the next one opens
    weekly = ((1 + r).groupby(weeks).prod(min_count=1) - 1).shift()
    lags = [((1 + market).groupby(weeks).prod() - 1).shift(1 + lag) for lag in range(5)]
    weekly.iloc[:5] = np.nan
    alone, lagged = (
        regression(weekly, xs, lambda x: trailing(x.groupby(opening).sum(), 36))["r2"] for xs in (lags[:1], lags)
    )
    days, wealth = by_month.count(), (1 + r).groupby(months).prod(min_count=1).cumprod().ffill()
    return {
        "beta": beta,
        "betasq": beta * beta,
        "betad": dimson["sum"].where(dimson["n"] >= 120),
        "idvol": (var_e * n / (n - 1)) ** 0.5,
        "vol": by_month.std().where(days >= 10),
        "idskew": unbias * (cubes_e - 3 * alpha * var_e - alpha**3) / var_e**1.5,
        "skew": unbias * (y3 - 3 * y1 * var_y - y1**3) / var_y**1.5,
        "coskew": (cov_qy * var_x - cov * cov_qx) / (var_q * var_x - cov_qx * cov_qx),
        "retnmax": by_month.max().where(days >= 10),
        "pricedelay": 1 - alone / lagged,
        "mom12": wealth.shift(1) / wealth.shift(12) - 1,
        "mom6": wealth.shift(1) / wealth.shift(6) - 1,
        "mom36": wealth.shift(13) / wealth.shift(36) - 1,
        "momchg": wealth.shift(1) / wealth.shift(7) - wealth.shift(7) / wealth.shift(12),
        "imom": alpha * n,
        "lagretn": wealth / wealth.shift(1) - 1,
    }


DAILY = """every = "period"
formulas {
  mean_20   = mean(returns, 20)
  std_60    = std(returns, 60)
  top_20    = highest(returns, 20)
  gain_120  = compound(returns, 120)
  beta_250  = slope(returns, market, 250)
  corr_60   = correlation(returns, market, 60)
  ranked    = rank(returns)
  in_sector = neutralize(returns, industry)
}"""


def daily(r: pd.DataFrame, sectors: pd.Series) -> Tables:
    market = (0 * r).add(r.mean(axis="columns"), axis="index")  # on each stock's own days
    products = r * market

    def covariance(window: int) -> pd.DataFrame:  # quicker than rolling().cov(), which goes stock by stock
        xy, x, y = (table.rolling(window, window // 2).mean() for table in (products, market, r))
        return xy - x * y

    variance_60 = r.rolling(60, 30).var()
    days_60 = r.notna().rolling(60, 1).sum()
    return {
        "mean_20": r.rolling(20, 10).mean(),
        "std_60": variance_60**0.5,
        "top_20": r.rolling(20, 10).max(),
        "gain_120": pd.DataFrame(np.expm1(pd.DataFrame(np.log1p(r)).rolling(120, 60).sum())),
        "beta_250": covariance(250) / market.rolling(250, 125).var(ddof=0),
        "corr_60": covariance(60) / (variance_60 * market.rolling(60, 30).var()) ** 0.5 * days_60 / (days_60 - 1),
        "ranked": (r.rank(axis="columns") - 0.5).div(r.count(axis="columns"), axis="index"),
        "in_sector": r - r.T.groupby(sectors).transform("mean").T,
    }


@dataclass
class Bench:
    folder: Path
    data: Path
    workers: int
    cpu: bool

    def seconds(self, work: Callable[[], object]) -> float:
        def clock() -> float:
            return sum(os.times()[:4]) if self.cpu else time.perf_counter()

        taken = []
        for _ in range(SAMPLES):
            began = clock()
            work()
            taken.append(clock() - began)
        return min(taken)

    def hyfa(self, block: str, *command: str) -> None:
        study = self.folder / "study.hcl"
        study.write_text(
            'returns {\npath = "returns.parquet"\nkind = "simple"\nscreen = false\n}\n'
            f'industries "sector" {{ path = "{self.data / "sectors.csv"}" }}\ncharacteristics "c" {{\n{block}\n}}\n'
        )
        arguments = [str(self.folder / "hyfa"), *command, str(study), f"--workers={self.workers}"]
        subprocess.run(arguments, check=True, capture_output=True)

    def differing(self, block: str, theirs: Tables) -> float:
        """The largest share of a column's values in the last 300,000 rows that differ by more than rounding."""
        self.hyfa(block, "factors", "export", "--format=parquet")
        ours = pd.read_parquet(self.folder / "study.out" / "c_characteristics.parquet").iloc[-300_000:]
        first, shares = next(iter(theirs.values())), []
        dates = ours["date"].dt.to_period("M") if isinstance(first.index, pd.PeriodIndex) else ours["date"]
        rows, columns = first.index.get_indexer(pd.Index(dates)), first.columns.get_indexer(pd.Index(ours["asset"]))
        for name, table in theirs.items():
            same = np.isclose(ours[name], table.reindex_like(first).to_numpy()[rows, columns], 1e-6, 1e-9, True)
            shares.append(1 - same[ours.iloc[:, 2:].notna().any(axis="columns")].mean())
        return float(max(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    data = os.environ.get("HYFA_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.data.resolve() / "a_shares", options.workers, options.cpu)
        subprocess.run(["go", "build", "-o", folder, "./cmd/hyfa"], cwd=Path(__file__).parents[1], check=True)
        returns = pd.read_csv(bench.data / "returns.csv.gz", index_col="date", parse_dates=True)
        returns = returns.mask(pd.read_csv(bench.data / "tradestatus.csv.gz", index_col="date", parse_dates=True) == 0)
        returns = pd.DataFrame(returns.to_numpy(), returns.index, returns.columns)  # one block of memory
        returns.to_parquet(bench.folder / "returns.parquet")
        sectors = pd.read_csv(bench.data / "sectors.csv", index_col="ticker")["sector"]

        reading = bench.seconds(partial(bench.hyfa, 'every = "year"\nformulas { one = 1 }', "validate"))

        def ours(block: str) -> float:
            return bench.seconds(partial(bench.hyfa, block, "validate")) - reading

        print(f"{returns.shape[1]} stocks, {len(returns)} days; pandas {pd.__version__}; hyfa reads in {reading:.2f} s")
        for title, block, peer in (("16 of the library, monthly", 'library = ["available"]', library),
                                   ("8 operators, daily", DAILY, daily)):
            theirs, mine = bench.seconds(partial(peer, returns, sectors)), ours(block)
            print(f"{title}: pandas {theirs:.2f} s, hyfa {mine:.2f} s, {theirs / mine:.1f}x", flush=True)
            if differing := bench.differing(block, peer(returns, sectors)):
                raise SystemExit(f"{differing:.4%} of one column's values differ")
        for window in (5, 50, 500):
            formulas = "\n".join(f"{f} = {f}(returns, periods({window}, 3))" for f in ("std", "skew", "highest"))
            block = f'every = "period"\nformulas {{\n{formulas}\n}}'
            print(f"std, skew and highest over {window} days, daily: hyfa {ours(block):.2f} s")


if __name__ == "__main__":
    main()
