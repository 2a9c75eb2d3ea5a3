"""The columns of operators.hcl, with pandas: python operators.py FOLDER OUT.csv."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from market import Books, Market, before, save

Tables = dict[str, pd.DataFrame]


def pointwise(market: Market, x: Tables) -> Tables:
    r, s, v, tied = x["r"], x["s"], x["v"], x["tied"]
    known = tied * 0
    days_listed = market.dates.to_numpy()[:, None] - market.listing["listing_date"].to_numpy()
    return {
        "arithmetic": (r + s) * -v / (r - 1),
        "modulo": v % 0.7,
        "comparisons": known + (tied < 0) + 2 * (tied <= 0) + 4 * (tied > 0) + 8 * (tied >= 0)
        + 16 * (tied == 2) + 32 * (tied != 0),
        "logic": known + ((r > 0) & (s > 0)) + 2 * ((r > 0) | (s > 0)) + 4 * (r <= 0),
        "conditional": v.where(r > 0),
        "by_zero": v / tied,
        "elementary": r.abs() + v**0.5 + np.e**r + v**1.5,
        "log_of_any": r.where(r > 0).apply(np.log),
        "extremes": known + r.where(r < s, s).clip(upper=0) + 10 * r.where(r > s, s),
        "coalesced": r.fillna(s).fillna(7) + r.isna(),
        "years": pd.DataFrame(days_listed / np.timedelta64(1, "D") / 365.25, r.index, r.columns),
        "is_halted": ~market.traded,
        "is_news": market.announcements(),
    }


def through_time(market: Market, x: Tables) -> Tables:
    r, s, v, prices = x["r"], x["s"], x["v"], market.prices
    weeks, months = market.dates.to_period("W"), market.months

    def at_end_of(units: pd.PeriodIndex, back: int) -> pd.DataFrame:
        return prices.groupby(units).last().shift(back).loc[units].set_axis(market.dates)

    def opening(units: pd.PeriodIndex) -> pd.DataFrame:
        return prices.shift().loc[~units.duplicated()]

    def mean_over(units: pd.PeriodIndex, length: int) -> pd.DataFrame:
        parts = [r[(units > unit - length) & (r.index <= date)] for date, unit in zip(r.index, units, strict=True)]
        return pd.DataFrame([part.mean().where(part.count() >= 4) for part in parts], r.index)

    def shape(how: str) -> pd.DataFrame:  # rolling() loses these for some time after a gap
        windows = pd.DataFrame([r.shift(days).to_numpy().ravel() for days in range(20)])
        values = getattr(windows, how)().where(windows.count() >= 10)
        return pd.DataFrame(values.to_numpy().reshape(r.shape), r.index, r.columns)

    window, up = r.rolling(20, 10), r > 0
    return {
        "lag_3": prices.shift(3),
        "lag_week": at_end_of(weeks, 2),
        "lag_month": at_end_of(months, 1),
        "lag_quarter": at_end_of(months, 3),
        "change_5": prices.diff(5),
        "growth_month": prices / at_end_of(months, 2) - 1,
        "each_week": opening(weeks),
        "each_month": opening(months).reindex(market.dates).fillna(0),
        "grown": (1 + r).cumprod().ffill(),
        "smoothed": r.ewm(halflife=7).mean(),
        "count_20": r.rolling(20, 0).count(),
        "sum_20": window.sum(),
        "mean_20": r.rolling(20, 3).mean(),
        "mean_weeks": mean_over(weeks, 3),
        "mean_months": mean_over(months, 2),
        "variance_20": window.var(),
        "std_20": v.rolling(20, 10).apply(lambda x: np.nanstd(x, ddof=1), raw=True),
        "skew_20": shape("skew"),
        "kurt_20": shape("kurt"),
        "compound_20": (1 + r).rolling(20, 10).apply(np.nanprod, raw=True) - 1,
        "highest_20": window.max(),
        "lowest_20": window.min(),
        "latest_3": r.ffill(limit=2),
        "streak_4": (up.cumsum() - up.cumsum().mask(up).ffill().fillna(0)).clip(upper=4).where(r.notna()),
        "cov_20": pd.DataFrame(window.cov(s)),
        "corr_20": pd.DataFrame(window.corr(v)),
    }


def regressions(x: Tables) -> Tables:
    r = x["r"]
    data = np.stack([r, np.ones(r.shape), x["s"], x["v"]], axis=-1)
    coefficients, variances = np.full((*r.shape, 3), np.nan), np.full(r.shape, np.nan)
    residuals = np.full((30, *r.shape), np.nan)
    for t, i in np.ndindex(r.shape):
        rows = data[max(0, t - 29) : t + 1, i]
        rows = rows[~np.isnan(rows).any(axis=1)]
        if len(rows) >= 15:
            coefficients[t, i], variances[t, i] = np.linalg.lstsq(rows[:, 1:], rows[:, 0])[0], rows[:, 0].var(ddof=1)
            residuals[: len(rows), t, i] = rows[:, 0] - rows[:, 1:] @ coefficients[t, i]
    left = pd.DataFrame(residuals.reshape(30, -1))
    columns = {
        "slope_30": coefficients[..., 1],
        "slope_sum_30": coefficients[..., 1:].sum(axis=-1),
        "intercept_30": coefficients[..., 0],
        "r2_30": 1 - left.var() / variances.ravel(),
        "residual_std_30": left.std(),
        "residual_skew_30": left.skew(),
        "residual_kurt_30": left.kurt(),
    }
    return {name: pd.DataFrame(np.asarray(c).reshape(r.shape), r.index, r.columns) for name, c in columns.items()}


def residuals_across(y: pd.DataFrame, groups: pd.DataFrame, *regressors: pd.DataFrame) -> pd.DataFrame:
    left = np.full(y.shape, np.nan)
    for t, rows in enumerate(np.stack([y, *regressors], axis=-1)):
        if (complete := ~np.isnan(rows).any(axis=1)).any():
            target, design = rows[complete, 0], np.column_stack([rows[:, 1:], groups])[complete]
            left[t, complete] = target - design @ np.linalg.lstsq(design, target)[0]
    return pd.DataFrame(left, y.index, y.columns)


def across_assets(market: Market, x: Tables) -> Tables:
    """Transposed, so that pandas works down the assets."""
    r, v, tied = x["r"].T, x["v"].where(market.listed).T, x["tied"].T
    by_sector, v_by_sector = r.groupby(market.sector), v.groupby(market.sector)
    weights = market.volume.T.where(r.notna())
    reach = 3 * 1.4826 * (r - r.median()).abs().median()
    low, high = (by_sector.quantile(share).loc[market.sector].set_axis(r.index) for share in (0.1, 0.9))
    volatility = x["r"].rolling(10, 5).std().where(market.listed).T
    everywhere = pd.DataFrame(0.0, r.index, r.columns)
    tables = {
        "mean_across": everywhere + r.mean(),
        "weighted_across": (r * weights).groupby(market.sector).transform("sum")
        / weights.groupby(market.sector).transform("sum"),
        "median_across": by_sector.transform("median"),
        "rank_across": (tied.rank() - 0.5) / tied.count(),
        "rank_in_sector": (by_sector.rank() - 0.5) / by_sector.transform("count"),
        "trim_robust": r.clip(r.median() - reach, r.median() + reach, axis="columns"),
        "trim_share": r.clip(low, high),
        "z_across": (r - r.mean()) / r.std(),
        "z_in_sector": (v - v_by_sector.transform("mean")) / v_by_sector.transform("std"),
    }
    return {name: table.T for name, table in tables.items()} | {
        "neutral": residuals_across(x["r"], pd.DataFrame({"all": 1.0}, r.index), x["v"], x["s"]),
        "neutral_in_sector": residuals_across(x["r"], pd.get_dummies(market.sector, dtype=float), x["v"]),
        "nested": ((volatility.rank() - 0.5) / volatility.count()).T.rolling(10, 5).mean(),
    }


def statements(market: Market) -> Tables:
    b = Books(market, market.dates)
    return {
        "as_reported": b.now(b["revenue"]),
        "trailing": b.now(b.ttm("revenue")),
        "single": b.now(b.quarterly("revenue")),
        "quarters_back": b.now(before(b["equity"], 2)),
        "quarters_mean": b.quarterly("net_profit").iloc[:, :6].mean(axis="columns").unstack(),
        "as_known_then": b.now(b["equity"]).shift(10),
    }


def main(folder: str, out: str) -> None:
    market = Market(Path(folder))
    r, s = market.returns, market.returns.shift()
    x = {"r": r, "s": s, "v": market.volume.apply(np.log), "tied": r.apply(np.sign) + s.apply(np.sign)}
    tables = pointwise(market, x) | through_time(market, x) | regressions(x) | across_assets(market, x)
    save(tables | statements(market), market.listed, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
