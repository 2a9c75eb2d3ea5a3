"""The panels that predict.py walks through: real characteristics, standardised on each date, and the next returns."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from peers import Array

NAMES = ["a-shares", "a-shares-96", "a-shares-2018", "csi300"]
MONTHLY = ["float_mcap", "turnover_21d", "vol_63d", "ret_1m", "mom_12_1"]


@dataclass
class Panel:
    features: list[str]
    sections: list[Array]  # by date, a row for each asset: its number, its next return, and the features
    first: int  # the first date that is forecast
    last: int


def trimmed(table: pd.DataFrame) -> pd.DataFrame:
    """Pull values in to three robust standard deviations from the median, where most are not equal."""
    centred = table - table.median()
    reach = (3 * 1.4826 * centred.abs().median()).replace(0, np.inf).fillna(np.inf)
    return centred.clip(-reach, reach, axis=1)


def standardized(table: pd.DataFrame, ranks: bool) -> pd.DataFrame:
    table = table.rank() if ranks else trimmed(table)
    return ((table - table.mean()) / table.std()).fillna(0)


def widened(long: pd.DataFrame, width: int) -> pd.DataFrame:
    """Return the characteristics, five lags of each, and noisy blends of those: alike and weak, as real ones are."""
    ranks = long.groupby("date")[MONTHLY].rank(pct=True) - 0.5
    lags = [ranks.groupby(long["ticker"]).shift(lag).add_suffix(f"_{lag}") for lag in range(1, 6)]
    real = pd.concat([ranks, *lags], axis=1).fillna(0).to_numpy()
    random, count = np.random.default_rng(1), width - real.shape[1]
    blends = real @ random.normal(size=(real.shape[1], count)) + 2 * random.normal(size=(len(long), count))
    return pd.concat([long[MONTHLY], *lags, pd.DataFrame(blends, long.index).add_prefix("blend_")], axis=1)


def read(name: str, data: Path, ranks: bool) -> Panel:
    if name == "csi300":
        long = pd.read_csv(data / "csi300" / "styles.csv").sort_values(["date", "ticker"])
        values, span = long.drop(columns=["date", "ticker"]), ("2021-01", "2026")
        prices = pd.read_csv(data / "csi300" / "prices.csv", index_col=0).loc[long["date"].unique()]
        following = (prices.shift(-1) / prices - 1).unstack().swaplevel()
        long["fwd_ret_1m"] = following.reindex(pd.MultiIndex.from_frame(long[["date", "ticker"]])).to_numpy()
    else:
        long = pd.read_csv(data / "a_shares" / "monthly.csv.gz").sort_values(["date", "ticker"])
        values = widened(long, 96) if name == "a-shares-96" else long[MONTHLY]
        span = ("2017-07", "2018-12") if name == "a-shares-2018" else ("2019-01", "2026")
    long["asset"] = pd.factorize(long["ticker"], sort=True)[0]
    sections, scored = [], []
    for k, (date, rows) in enumerate(long.groupby("date")):
        sections.append(np.hstack([rows[["asset", "fwd_ret_1m"]], standardized(values.loc[rows.index], ranks)]))
        if span[0] <= str(date) < span[1] and rows["fwd_ret_1m"].notna().any():
            scored.append(k)
    return Panel(list(values.columns), sections, scored[0], scored[-1])
