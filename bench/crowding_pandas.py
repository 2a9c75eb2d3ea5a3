"""The crowding job in pandas and NumPy, as a reference for its figures and its speed."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pandas as pd

Array = npt.NDArray[np.float64]

WINDOW, LISTED, QUANTILES, HISTORY, LEAST = 63, 100, 10, 36, 12
VALUATIONS = ["ep", "bp", "sp"]
INDICATORS = [
    *(f"spread_{name}" for name in VALUATIONS),
    *("pairwise_correlation", "volatility_to_market", "volatility_to_short", "reversal_3y", "reversal_4y"),
]


@dataclass
class Market:
    returns: pd.DataFrame  # simple; NaN where there is no price
    halted: pd.DataFrame
    exposures: pd.DataFrame  # date, ticker and a column for each


def decile(values: pd.Series, top: bool) -> pd.Series:
    """Equal weights on qcut's decile. Assets that are tied across its boundary share the places that are left."""
    label = QUANTILES - 1 if top else 0
    inside = pd.qcut(values.rank(method="first"), QUANTILES, labels=False) == label
    shares = inside.groupby(values).transform("mean")
    return pd.Series(shares[shares > 0] / shares.sum())


def median(values: pd.Series, weights: pd.Series) -> float:
    values = values[weights.index].dropna().sort_values()
    if weights.nunique() == 1 or values.empty:
        return float(values.median())
    reached = weights[values.index].cumsum() / weights[values.index].sum()
    return float(values[reached > 0.5 - 1e-12].iloc[0] + values[reached > 0.5 + 1e-12].iloc[0]) / 2


def look_back(window: pd.DataFrame, weights: pd.Series) -> tuple[float, float]:
    """A leg's volatility, and its members' mean correlation with it."""
    members = window[weights.index]
    leg = members.fillna(0) @ weights / (members.notna() @ weights)
    members = members.loc[:, 2 * members.count() >= WINDOW]
    correlations = members.corrwith((0 * members).add(leg, axis=0)).dropna()  # with a Series, pandas would loop
    return float(leg.std()), float(np.average(correlations, weights=weights[correlations.index]))


def rebalanced(held: pd.Series, target: pd.Series, halted: pd.Series) -> pd.Series:
    frozen = held[halted[held.index]]
    return pd.Series(pd.concat([frozen, target * (1 - frozen.sum())]))


def drifted(held: pd.Series, returns: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The weights after the returns, and the portfolio's own returns."""
    positions = (1 + returns[held.index].fillna(0)).cumprod() * held
    value = positions.sum(axis=1)
    return positions.iloc[-1] / value.iloc[-1], value / value.shift(fill_value=1.0) - 1


def indicators(market: Market, factor: str) -> tuple[pd.DataFrame, pd.Series]:
    """The indicators at each month end, and the factor's daily return."""
    returns, dates = market.returns, pd.DatetimeIndex(market.returns.index)
    following = pd.DatetimeIndex([*dates[1:], dates[-1] + pd.offsets.BDay()])
    ends: list[int] = np.flatnonzero(dates.month != following.month).tolist()
    halted, first = market.halted | returns.isna(), returns.notna().to_numpy().argmax(axis=0)
    clean = returns.mask(halted | market.halted.shift(fill_value=False))  # a return across a halt is no day's return
    rows, daily, held = {}, [], [pd.Series(dtype=float)] * 2
    for end, next_end in zip(ends, [*ends[1:], len(dates) - 1], strict=True):
        eligible = returns.columns[~halted.iloc[end] & ((first == 0) | (end + 1 - first >= LISTED))]
        known = market.exposures[market.exposures["date"] <= dates[end]]
        latest = known.drop_duplicates("ticker", keep="last").set_index("ticker").reindex(eligible)
        if "is_st" in latest:
            latest = latest[latest["is_st"] != 1]
        values = latest[factor].dropna()
        if len(values) < 2 * QUANTILES:
            continue
        long, short = decile(values, top=True), decile(values, top=False)
        row = {f"spread_{v}": median(latest[v], short) - median(latest[v], long) for v in VALUATIONS if v in latest}
        if end + 1 >= WINDOW:
            window = clean.iloc[end + 1 - WINDOW : end + 1]
            long_vol, long_correlation = look_back(window, long)
            short_vol, short_correlation = look_back(window, short)
            row["pairwise_correlation"] = long_correlation + short_correlation
            row["volatility_to_market"] = long_vol / window[latest.index].mean(axis=1).std()
            row["volatility_to_short"] = long_vol / short_vol
        rows[dates[end]] = row
        if next_end > end:
            month = returns.iloc[end + 1 : next_end + 1]
            legs = [
                drifted(rebalanced(h, t, halted.iloc[end]), month) for h, t in zip(held, [long, short], strict=True)
            ]
            held = [leg[0] for leg in legs]
            daily.append(legs[0][1] - legs[1][1])
    table, long_short = pd.DataFrame(list(rows.values()), list(rows)).reindex(columns=INDICATORS), pd.concat(daily)
    for years in 3, 4:
        table[f"reversal_{years}y"] = (1 + long_short).cumprod().reindex(table.index).fillna(1).pct_change(12 * years)
    return table, long_short


def varimax(loadings: Array) -> Array:
    """The rotation, by the usual iteration on singular vectors, from several starts. hyfa rotates pairs instead."""
    size, rng = loadings.shape[1], np.random.default_rng(0)
    rotations = np.linalg.qr(rng.normal(size=(8, size, size)))[0]
    for _ in range(5000):
        rotated, last = loadings @ rotations, rotations
        slope = loadings.T @ (rotated**3 - rotated * (rotated**2).mean(axis=1, keepdims=True))
        u, _, vt = np.linalg.svd(slope + rotations)  # the shift keeps it from swinging between two answers
        rotations = u @ vt
        if np.abs(rotations - last).max() < 1e-12:
            break
    return np.asarray(rotations[((loadings @ rotations) ** 2).var(axis=1).sum(axis=1).argmax()])


def composite(past: pd.DataFrame) -> tuple[float, float]:
    """That of the last row, and its percentile."""
    past = past.loc[:, past.iloc[-1].notna() & (past.count() >= LEAST)]
    if past.empty:
        return np.nan, np.nan
    scores = ((past - past.mean()) / past.std(ddof=0)).fillna(0)
    variances, vectors = np.linalg.eigh(scores.corr().to_numpy())
    deviations, vectors = np.sqrt(variances[-3:]), vectors[:, -3:]
    rotation = varimax(vectors * deviations)
    components = vectors @ rotation
    values = scores @ (components * np.sign(components.sum(axis=0))).mean(axis=1).clip(min=0)
    recent = values.where(past.notna().any(axis=1)).iloc[-HISTORY:]
    return values.iloc[-1], recent.rank().iloc[-1] / (recent.count() + 1)


def with_composite(table: pd.DataFrame) -> pd.DataFrame:
    rows = [composite(table.iloc[: k + 1]) for k in range(len(table))]
    return table.join(pd.DataFrame(rows, table.index, ["composite", "composite_percentile"]))


def correlations(table: pd.DataFrame, long_short: pd.Series) -> pd.DataFrame:
    """Those with the factor's later return and volatility, by indicator and horizon."""
    totals = pd.DataFrame({"log": np.log1p(long_short), "squares": long_short**2, "days": 1.0}).cumsum()
    totals, found = totals.reindex(table.index).fillna(0), {}
    for months in 1, 3, 6, 12:
        later = totals.shift(-months) - totals
        outcomes = {"return": np.expm1(later["log"]), "volatility": np.sqrt(later["squares"] / later["days"])}
        for name in [*INDICATORS, "composite"]:
            found[name, months] = {k: table[name].corr(pd.Series(v), min_periods=LEAST) for k, v in outcomes.items()}
    return pd.DataFrame(list(found.values()), pd.MultiIndex.from_tuples(list(found)))
