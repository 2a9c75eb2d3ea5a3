"""The 96 characteristics of Li, Shao and Li (2019), from their definitions: python library.py FOLDER OUT.csv."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from market import Books, Market, before, save
from numpy.typing import NDArray

Array = NDArray[np.float64]
Tables = dict[str, pd.DataFrame]


def regress(y: Array, least: int, *regressors: Array) -> tuple[Array, Array]:
    """The coefficients, the intercept first, and the residuals of least squares on the complete rows."""
    x = np.column_stack([np.ones(len(y)), *regressors])
    complete = ~np.isnan(y + x.sum(axis=1))
    if complete.sum() < least:
        return np.full(x.shape[1], np.nan), np.full(3, np.nan)
    coefficients = np.linalg.lstsq(x[complete], y[complete])[0]
    return coefficients, y[complete] - x[complete] @ coefficients


def skewness(x: Array) -> float:
    n, z = len(x), (x - x.mean()) / x.std(ddof=1)
    return float(n / (n - 1) / (n - 2) * (z**3).sum())


class MonthEnds:
    """The market, seen from the last day of each month."""

    def __init__(self, market: Market) -> None:
        self.market = market
        self.ends = market.dates[~market.months.duplicated(keep="last")]
        self.listed = market.listed.loc[self.ends]
        self.size = (market.prices * market.float_shares).loc[self.ends]

    def window(self, end: pd.Timestamp, months: int) -> NDArray[np.bool_]:
        return (self.market.months > end.to_period("M") - months) & (self.market.dates <= end)

    def over(self, daily: pd.DataFrame, months: int, how: str) -> pd.DataFrame:
        least = {1: 10, 12: 120}[months]
        parts = [daily[self.window(end, months)] for end in self.ends]
        return pd.DataFrame([part.agg(how).where(part.count() >= least) for part in parts], self.ends)

    def less_industry(self, x: pd.DataFrame) -> pd.DataFrame:
        return x - x.where(self.listed).T.groupby(self.market.sector).transform("mean").T


def market_model(at: MonthEnds) -> Tables:
    returns, dates = at.market.returns, at.market.dates
    daily_market = returns.mean(axis="columns")
    m, earlier, later = (daily_market.shift(days).to_numpy() for days in (0, 1, -1))
    weeks = dates.to_period("W")
    weekly = (1 + returns).groupby(weeks).prod(min_count=1).to_numpy() - 1
    weekly_market = (1 + daily_market).groupby(weeks).prod() - 1
    lags = [weekly_market.shift(lag).to_numpy() for lag in range(5)]
    weekly[:4] = np.nan  # both fits take the weeks that have all lags
    next_opening = np.flatnonzero(~weeks.duplicated())[1:]  # a week counts in the month in which the next one opens

    r, rows = returns.to_numpy(), {}
    for end in at.ends:
        year = at.window(end, 12)
        moved = np.append(year[1:], False)  # by a day, so that the last has a day after it
        used = np.append(at.window(end, 36)[next_opening], False)
        for i, asset in enumerate(returns.columns):
            y, w = r[year, i], weekly[used, i]
            (_, beta), residuals = regress(y, 120, m[year])
            unexplained = (regress(w, 72, *(lag[used] for lag in lags[:count]))[1].var() for count in (1, 5))
            fits = [1 - left / np.nanvar(w) if left > 0 else np.nan for left in unexplained]
            rows[end, asset] = {
                "beta": beta,
                "betasq": beta**2,
                "betad": regress(r[moved, i], 120, earlier[moved], m[moved], later[moved])[0][1:].sum(),
                "idvol": residuals.std(ddof=1),
                "idskew": skewness(residuals),
                "coskew": regress(y, 120, m[year], m[year] ** 2)[0][2],
                "imom": (y - beta * m[year])[~np.isnan(y)].sum() + 0 * beta,
                "pricedelay": 1 - fits[0] / fits[1],
            }
    table = pd.DataFrame.from_dict(rows, orient="index")
    return {name: table[name].unstack() for name in table.columns}


def trading(at: MonthEnds) -> Tables:
    market = at.market
    r, value = market.returns, (market.volume * market.prices).where(market.traded)
    turnover = (market.volume / market.float_shares).where(market.traded)
    with_halts = turnover.fillna(0).where(market.listed)
    idle_days = at.over(with_halts.eq(0).astype(float).where(market.listed), 1, "sum")
    abnormal = value.rolling(3, 2).mean().shift(1) / value.rolling(25, 13).mean().shift(6) - 1
    reported = abnormal.where(market.announcements())
    shares = market.float_shares.loc[at.ends]
    days_listed = at.ends.to_numpy()[:, None] - market.listing["listing_date"].to_numpy()
    return {
        "size": at.size,
        "size_ia": at.less_industry(at.size),
        "vol": at.over(r, 1, "std"),
        "skew": at.over(r, 12, "skew"),
        "turn": at.over(turnover, 12, "mean"),
        "std_turn": at.over(turnover, 1, "std"),
        "volumed": at.over(value, 12, "mean"),
        "std_vol": at.over(value, 1, "std"),
        "illq": 1e6 * at.over(r.abs() / value, 12, "mean"),
        "LM": (idle_days + 1 / (480000 * at.over(with_halts, 1, "sum"))) * 21 / at.over(with_halts, 1, "count"),
        "retnmax": at.over(r, 1, "max"),
        "sharechg": shares / shares.shift(12) - 1,
        "age": pd.DataFrame(days_listed / np.timedelta64(1, "D") / 365.25, at.ends, r.columns),
        "aeavol": pd.DataFrame([reported[at.window(end, 12)].ffill().iloc[-1] for end in at.ends], at.ends),
    }


def momentum(at: MonthEnds) -> Tables:
    r = at.market.returns
    monthly = (1 + r).groupby(at.market.months).prod().set_axis(at.ends)
    begun = r.notna().cummax().loc[at.ends]

    def between(start: int, end: int) -> pd.DataFrame:
        """The return from the end of month t-start to the end of t-end."""
        product = pd.DataFrame(np.prod([monthly.shift(k) for k in range(end, start)], axis=0), at.ends, r.columns)
        return (product - 1).where(begun.shift(start, fill_value=False))

    return {
        "mom12": between(12, 1),
        "mom6": between(6, 1),
        "mom36": between(36, 13),
        "momchg": between(7, 1) - between(12, 7),
        "lagretn": between(1, 0),
    }


def g(x: pd.DataFrame) -> pd.DataFrame:
    return x / before(x, 4) - 1


def avg(x: pd.DataFrame) -> pd.DataFrame:
    return (x + before(x, 4)) / 2


def last_reported(x: pd.DataFrame) -> pd.DataFrame:
    return x.bfill(axis="columns", limit=3)


def accounts(b: Books) -> Tables:
    """What statements give by themselves, by quarter."""
    assets, liabilities, equity, cash = b["total_assets"], b["total_liabilities"], b["equity"], b["cash_equivalents"]
    inventory, receivables, fixed = b["inventory"], b["receivables"], b["fixed_assets"]
    revenue, profit, pretax, capex = b.ttm("revenue"), b.ttm("net_profit"), b.ttm("pretax_profit"), b.ttm("capex")
    admin, depreciation = b.ttm("admin_expense"), last_reported(b.ttm("depreciation"))
    overheads = b.ttm("selling_expense") + admin + b.ttm("financial_expense")
    net_assets = equity + b["minority_interest"]
    accruals = pretax - b.ttm("operating_cash_flow")
    acc = accruals / avg(assets)
    operating_assets = assets - cash - b["short_term_investments"]
    operating_liabilities = assets - b["short_term_debt"] - b["long_term_debt"] - net_assets
    noa = operating_assets - operating_liabilities
    working_capital = (b["current_assets"] - cash - b["short_term_investments"]) - (
        b["current_liabilities"] - b["short_term_debt"]
    )
    intensity = fixed / b.quarterly("revenue")
    margin = (revenue - b.ttm("cost_of_sales")) / revenue
    current = b["current_assets"] / b["current_liabilities"]
    quick = (b["current_assets"] - inventory) / b["current_liabilities"]
    rise = b.quarterly("net_profit") - before(b.quarterly("net_profit"), 4)
    run = rise.iloc[:, :8].gt(0).cumprod(axis="columns").sum(axis="columns").where(rise[0].notna())
    four_years = acc.iloc[:, :16]
    return {
        "AG": g(assets),
        "LG": g(liabilities),
        "BVEG": g(net_assets),
        "SG": g(revenue),
        "PMG": g(b.ttm("operating_profit")),
        "INVG": g(inventory),
        "INVchg": (inventory - before(inventory, 4)) / avg(assets),
        "SgINVg": g(revenue) - g(inventory),
        "TAXchg": g(b.ttm("income_tax")),
        "ACC": acc,
        "absacc": acc.abs(),
        "stdacc": four_years.std(axis="columns").where(four_years.count(axis="columns") >= 4).to_frame(0),
        "ACCP": accruals / profit,
        "cinvest": 3 * intensity / (before(intensity, 1) + before(intensity, 2) + before(intensity, 3)) - 1,
        "depr": depreciation / fixed,
        "pchdepr": g(depreciation),
        "egr": g(equity),
        "grCAPX": capex / before(capex, 8) - 1,
        "grltnoa": g(noa - working_capital),
        "invest": (capex - before(capex, 4) + inventory - before(inventory, 4)) / before(assets, 4),
        "pchsale_pchinvt": g(b.quarterly("revenue")) - g(inventory),
        "pchsale_pchrect": g(revenue) - g(receivables),
        "pchsale_pchxsga": g(revenue) - g(overheads),
        "realestate": fixed,
        "sgr": g(b.ttm("total_revenue")),
        "NOA": noa / before(assets, 4),
        "hire": last_reported(b["employees"]),
        "RD": admin,
        "RDsale": admin / revenue,
        "ROE": profit / equity,
        "ROA": profit / assets,
        "CT": revenue / before(assets, 4),
        "PA": pretax / before(assets, 4),
        "cash": cash / assets,
        "operprof": (revenue + b.ttm("other_income") - b.ttm("cost_of_sales") - overheads) / b["total_shares"],
        "pchgm_pchsale": margin / before(avg(margin), 4) - 1 - g(revenue),
        "ATO": revenue / noa,
        "nincr": run.to_frame(0),
        "roic": revenue / (liabilities + net_assets - cash),
        "CR": current,
        "QR": quick,
        "CFdebt": profit / avg(liabilities),
        "salecash": revenue / cash,
        "saleinv": revenue / inventory,
        "CRG": g(current),
        "QRG": g(quick),
        "pchsaleinv": g(revenue / inventory),
        "salerec": revenue / receivables,
        "tang": (cash + 0.715 * receivables + 0.547 * inventory + 0.535 * fixed) / assets,
    }


def against_the_market(at: MonthEnds, b: Books) -> Tables:
    """What sets statements against prices, forecasts or other stocks."""
    market, size = at.market, at.size
    bm = b.now(b["equity"]) * (market.float_shares.loc[at.ends] / b.now(b["total_shares"])) / size
    cfp, sales = b.now(b.ttm("net_cash_flow")) / size, b.quarterly("revenue")
    analysts = market.analysts("analysts").loc[at.ends].fillna(0)
    return {
        "BM": bm,
        "BM_ia": at.less_industry(bm),
        "AM": b.now(b["total_assets"]) / size,
        "LEV": b.now(b["total_liabilities"]) / size,
        "EP": b.now(b.ttm("net_profit")) / size,
        "CFP": cfp,
        "CFP_ia": at.less_industry(cfp),
        "OCFP": b.now(b.ttm("operating_cash_flow")) / size,
        "DP": b.now(b["dividends_payable"]) / size,
        "SP": b.now(b.ttm("revenue")) / size,
        "fgr5yr": market.analysts("forecast_growth"),
        "pchcapx_ia": at.less_industry(b.now(g(b.ttm("capex")))),
        "chempia": at.less_industry(b.now(last_reported(b["employees"]))),
        "rd_mve": b.now(b.ttm("admin_expense")) / size,
        "chnanalyst": analysts - analysts.shift(3),
        "nanalyst": analysts,
        "cashpr": (size + b.now(b["long_term_debt"] - b["total_assets"])) / b.now(b["cash_equivalents"]),
        "chfeps": b.now(b.ttm("eps")) - market.analysts("forecast_eps"),
        "rusp": b.now(sales - before(sales, 4)) / size,
        "sfe": market.analysts("forecast_profit") / market.prices,
    }


def main(folder: str, out: str) -> None:
    at = MonthEnds(Market(Path(folder)))
    books = Books(at.market, at.ends)
    tables = {name: books.now(table) for name, table in accounts(books).items()}
    save(tables | market_model(at) | trading(at) | momentum(at) | against_the_market(at, books), at.listed, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
