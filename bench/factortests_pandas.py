"""The factor_test job in pandas, NumPy and statsmodels, as a reference for its figures and its speed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.typing import NDArray

Array = NDArray[Any]
Figures = dict[str, Any]
QUANTILES = 5
GONE = 10  # periods without a price after which an asset has left


@dataclass
class Market:
    """Tables of dates × assets. An exposure's row holds what was known at the close before that row's returns."""

    returns: pd.DataFrame  # simple; these and the halts may start before the rest
    halted: pd.DataFrame
    exposures: dict[str, pd.DataFrame]
    fresh: Array  # for each date, whether the exposures have new rows
    sectors: pd.Series
    values: pd.DataFrame | None = None
    benchmarks: pd.DataFrame | None = None


def ranks(values: Array, method: Any = "average") -> Array:
    return pd.DataFrame(values).rank(axis=1, method=method).to_numpy()


def centred(values: Array) -> Array:
    deviations: Array = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    return deviations


def moments(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """Return each row's sums of xy, xx and yy about their means. Both must be missing in the same places."""
    x, y = centred(x), centred(y)
    return np.einsum("ij,ij->i", x, y), np.einsum("ij,ij->i", x, x), np.einsum("ij,ij->i", y, y)


def paired(x: Array, y: Array) -> tuple[Array, Array]:
    missing = np.isnan(x) | np.isnan(y)
    return np.where(missing, np.nan, x), np.where(missing, np.nan, y)


def spearman(x: Array, y: Array) -> Array:
    xy, xx, yy = moments(*map(ranks, paired(x, y)))
    return np.asarray(xy / np.sqrt(xx * yy))


def pearson_and_slope(x: Array, y: Array) -> tuple[Array, Array]:
    x, y = paired(x, y)
    xy, xx, yy = moments(x, y)
    xy[(np.isfinite(x).sum(axis=1) < 3) | ~(np.nanmax(x, axis=1) > np.nanmin(x, axis=1))] = np.nan
    return xy / np.sqrt(xx * yy), xy / xx


def newey_west(y: Array, x: Array | None = None, cover: int = 1) -> Any:
    design = np.ones((len(y), 1)) if x is None else sm.add_constant(x)
    known = np.isfinite(y) & np.isfinite(design).all(axis=1)
    n = known.sum()
    lags = max(0, min(int(4 * (n / 100) ** (2 / 9)) + 2 * (cover - 1), n // 2 - 1))
    return sm.OLS(y[known], design[known]).fit(cov_type="HAC", cov_kwds={"maxlags": lags})


def estimate(y: Array, name: str = "", cover: int = 1) -> Figures:
    if np.isfinite(y).sum() < 2:
        return {}
    fit = newey_west(y, cover=cover)
    return {name or "mean": fit.params[0], f"{name}_t" if name else "t": fit.tvalues[0]}


def standardized(x: Array) -> Array:
    centre = np.nanmedian(x, axis=1, keepdims=True)
    reach = 3 * 1.4826 * np.nanmedian(np.abs(x - centre), axis=1, keepdims=True)
    reach[reach == 0] = np.inf
    trimmed = np.clip(x - centre, -reach, reach)
    return np.asarray(centred(trimmed) / np.nanstd(trimmed, axis=1, ddof=1, keepdims=True))


def shares(x: Array) -> Array:
    """Return dates × quantiles × assets: pd.qcut of the ranks, with ties shared in proportion."""
    low, high = ranks(x, "min")[:, None] - 1, ranks(x, "max")[:, None]
    count = np.isfinite(x).sum(axis=1)[:, None, None]
    ends = (count - 1) * np.arange(QUANTILES + 1)[None, :, None] // QUANTILES + 1
    ends[:, 0] = 0
    overlap = np.minimum(high, ends[:, 1:]) - np.maximum(low, ends[:, :-1])
    return np.asarray(np.fmax(overlap, 0) / np.fmax(high - low, 1))


class Test:
    def __init__(self, market: Market, horizons: list[int], cost: float, control: str | None) -> None:
        self.market, self.horizons, self.cost, self.control = market, horizons, cost, control
        priced = market.returns.notna()
        alive = (priced | (market.halted & priced.cummax())).astype(float)
        listed = alive.rolling(GONE, min_periods=1).max() > 0
        trading = priced & ~market.halted
        tested = slice(-len(market.fresh), None)
        self.eligible = trading.shift(fill_value=False).to_numpy()[tested]
        self.frozen = (listed & ~trading).shift(fill_value=False).to_numpy()[tested]
        resumes = market.halted.astype(float).where(alive > 0).ffill().shift() > 0
        self.returns = market.returns.where(trading & ~resumes).to_numpy()[tested]
        self.return_ranks = ranks(self.returns)
        self.earned = market.returns.fillna(0).to_numpy()[tested]
        self.growth = np.vstack([np.ones(self.earned.shape[1]), np.cumprod(1 + self.earned, axis=0)])
        self.latest = np.cumsum(market.fresh) - 1  # which of the fresh rows each date has
        self.exposures = {name: x.to_numpy() for name, x in market.exposures.items()}
        self.scores = {name: standardized(x[market.fresh])[self.latest] for name, x in self.exposures.items()}
        self.weightings = {"equal": np.ones_like(self.earned)}
        if market.values is not None:
            self.weightings["value"] = market.values.fillna(0).to_numpy()

    def run(self) -> Figures:
        slopes = zip(self.exposures, self.joint_slopes().T, strict=True)
        return {name: self.factor(name) | estimate(slope, "joint_slope") for name, slope in slopes}

    def joint_slopes(self) -> Array:
        sectors = pd.get_dummies(self.market.sectors.fillna(""), dtype=float).to_numpy()
        sample = np.isfinite(self.returns) & np.any([np.isfinite(x) for x in self.exposures.values()], axis=0)
        slopes = np.full((len(sample), len(self.scores)), np.nan)
        for t, assets in enumerate(sample):
            columns = np.array([x[t, assets] for x in (*self.scores.values(), self.returns)])
            known, members = np.isfinite(columns[:-1]).all(axis=1), sectors[assets]
            columns -= columns @ members / np.maximum(members.sum(axis=0), 1) @ members.T
            known &= (columns[:-1] ** 2).sum(axis=1) > 1e-9
            x = columns[:-1][known]
            slopes[t, known] = np.linalg.solve(x @ x.T, x @ columns[-1])
        return slopes

    def factor(self, name: str) -> Figures:
        x, periods = self.exposures[name], len(self.returns)
        sortable = np.where(self.eligible, x, np.nan)
        ready = (np.isfinite(sortable).sum(axis=1) >= QUANTILES) & (np.nanmax(sortable, 1) > np.nanmin(sortable, 1))
        rows = np.flatnonzero(ready)
        rows = rows[np.diff(self.latest[rows], prepend=-1) > 0]
        ic, slope = pearson_and_slope(np.where(np.isnan(x), np.nan, self.scores[name]), self.returns)
        rank_ic = spearman(x, self.returns)
        figures = estimate(rank_ic, "rank_ic") | estimate(ic, "ic") | estimate(slope, "slope")
        figures["autocorrelation"] = np.nanmean(spearman(sortable[rows[1:]], sortable[rows[:-1]]))

        figures["horizons"] = {}
        for h in self.horizons:
            starts = rows[rows + h <= periods]
            growth = np.where(np.isnan(self.returns[starts]), np.nan, self.growth[starts + h] / self.growth[starts])
            cover = max(1, int(h * len(rows) / (periods - rows[0]) + 0.5))
            figures["horizons"][str(h)] = {
                "last": estimate(spearman(x[: 1 - h], self.returns[h - 1 :])),
                "whole": estimate(spearman(x[starts], growth), cover=cover),
            }
        x_ranks = ranks(x[self.market.fresh])[self.latest]
        figures["industries"] = {
            label: estimate(pearson_and_slope(x_ranks[:, assets], self.return_ranks[:, assets])[0])
            for label, assets in self.market.sectors.groupby(self.market.sectors).indices.items()
        }

        groups = shares(sortable[rows])
        for weighting, weights in self.weightings.items():
            figures[weighting] = self.sort(groups * weights[rows, None], rows)
        if self.control not in (None, name):
            control = shares(np.where(self.eligible, self.exposures[str(self.control)], np.nan)[rows])
            cells = (control[:, :, None] * groups[:, None]).reshape(len(rows), QUANTILES**2, -1)
            sorts = {key: self.double_sort(cells * w[rows, None], rows) for key, w in self.weightings.items()}
            figures["double_sorts"] = {self.control: sorts}
        return figures

    def simulate(self, targets: Array, rows: Array) -> tuple[Array, Array]:
        """Return the gross returns and the value traded, by date and portfolio, from the first rebalancing on."""
        gross, traded = np.zeros((2, len(self.earned), targets.shape[1]))
        held, due = np.zeros(targets.shape[1:]), dict(zip(rows, targets, strict=True))
        for t in range(rows[0], len(gross)):
            if t in due:
                wanted = held * self.frozen[t]
                wanted += due[t] * np.nan_to_num((1 - wanted.sum(axis=1)) / due[t].sum(axis=1), posinf=0)[:, None]
                traded[t], held = np.abs(wanted - held) @ self.eligible[t], wanted
            gross[t] = held @ self.earned[t]
            held *= 1 + self.earned[t]
            held /= 1 + gross[t, :, None]
        return gross[rows[0] :], traded[rows[0] :]

    def sort(self, targets: Array, rows: Array) -> Figures:
        gross, traded = self.simulate(targets, rows)
        costs, market = self.cost * traded * (1 + gross), gross.mean(axis=1)
        per_year = 12 if pd.Series(self.market.returns.index).diff().dt.days.median() > 20 else 252

        def portfolio(gross: Array, costs: Array, traded: Array) -> Figures:
            net = gross - costs
            values = np.cumprod(np.r_[1, 1 + net])
            return estimate(gross, "mean") | estimate(net, "net_mean") | {
                "turnover": traded[1:].sum() / 2 / len(traded) * per_year,
                "sharpe": net.mean() / net.std(ddof=1) * np.sqrt(per_year),
                "max_drawdown": np.max(1 - values / np.maximum.accumulate(values)),
            }  # fmt: skip

        quantiles = [
            portfolio(gross[:, q], costs[:, q], traded[:, q]) | estimate(gross[:, q] - market, "excess")
            for q in range(QUANTILES)
        ]
        spread, benchmarks = gross[:, -1] - gross[:, 0], self.market.benchmarks
        benchmarks = pd.DataFrame({"market": market}) if benchmarks is None else benchmarks.iloc[rows[0] :]
        fit = newey_west(spread, benchmarks.to_numpy())
        betas = {name: {"mean": fit.params[i], "t": fit.tvalues[i]} for i, name in enumerate(benchmarks.columns, 1)}
        long_short = portfolio(spread, costs[:, -1] + costs[:, 0], traded[:, -1] + traded[:, 0])
        long_short |= {"alpha": fit.params[0], "alpha_t": fit.tvalues[0], "betas": betas}
        return {"quantiles": quantiles, "long_short": long_short}

    def double_sort(self, targets: Array, rows: Array) -> Figures:
        gross, _ = self.simulate(targets, rows)
        last = np.searchsorted(rows, np.arange(rows[0], len(self.earned)), side="right") - 1
        gross = np.where(targets.sum(axis=2)[last] > 0, gross, np.nan).reshape(-1, QUANTILES, QUANTILES)
        spreads = gross[:, :, -1] - gross[:, :, 0]
        return {
            "means": np.nanmean(gross, axis=0).tolist(),
            "spreads": [estimate(spread) for spread in spreads.T],
            "spread": estimate(np.nanmean(spreads, axis=1)),
        }
