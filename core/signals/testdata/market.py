"""The files of `hyfa simulate --statements --gaps`, read with pandas alone."""

from pathlib import Path

import numpy as np
import pandas as pd

QUARTERS_BACK = 28


class Market:
    """Daily tables of dates by assets, and statements as they stood on given dates."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        prices = self.wide("prices.csv")
        returns = (prices / prices.ffill().shift() - 1).iloc[1:]
        self.dates = pd.DatetimeIndex(returns.index)
        self.months = self.dates.to_period("M")
        self.prices = prices.iloc[1:].ffill()

        # A stock is listed from its first return, until 10 days have passed with neither a return nor a stated halt.
        self.traded = returns.notna()
        so_far = self.traded.cumsum()
        alive = self.traded | (self.wide("status.csv").iloc[1:].eq(0) & so_far.gt(0))
        self.listed = alive.rolling(10, min_periods=1).max().eq(1)
        self.returns = returns.mask(so_far.le(5) & so_far.iloc[4].eq(0))  # a new listing's first five do not count

        self.volume = self.wide("volume.csv").iloc[1:]
        self.float_shares = self.wide("float_shares.csv").ffill().iloc[1:]
        self.sector = pd.read_csv(folder / "sectors.csv", index_col="asset")["sector"]
        self.listing = pd.read_csv(folder / "listings.csv", index_col="asset", parse_dates=["listing_date"])
        filings = pd.read_csv(folder / "statements.csv", parse_dates=["period_end", "announced"])
        filings["quarter"] = 4 * filings["period_end"].dt.year + filings["period_end"].dt.quarter - 1
        self.filings = filings.sort_values(["announced", "quarter"])

    def wide(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / name, index_col="date", parse_dates=True).rename_axis(columns="asset")

    def analysts(self, column: str) -> pd.DataFrame:
        rows = pd.read_csv(self.folder / "analysts.csv", parse_dates=["date"])
        table = rows.pivot(index="date", columns="asset", values=column)
        return table.reindex(columns=self.returns.columns).ffill().reindex(self.dates, method="ffill")

    def announcements(self) -> pd.DataFrame:
        """True on the first trading day on which a stock has a statement for a new quarter."""
        newest = self.filings.groupby("asset")["quarter"].cummax()
        news = self.filings[newest.groupby(self.filings["asset"]).diff().ne(0)]
        days = self.dates.searchsorted(news["announced"].to_numpy())
        inside = (days > 0) & (days < len(self.dates))
        marks = np.zeros(self.returns.shape, dtype=bool)
        marks[days[inside], self.returns.columns.get_indexer(pd.Index(news["asset"]))[inside]] = True
        return pd.DataFrame(marks, self.dates, self.returns.columns)


class Books:
    """Each item as a table with a row for each date and asset, and a column for each quarter before the latest."""

    def __init__(self, market: Market, dates: pd.DatetimeIndex) -> None:
        rows = pd.DataFrame({"date": dates}).merge(market.filings, how="cross")
        rows = rows[rows["announced"] <= rows["date"]].drop_duplicates(["date", "asset", "quarter"], keep="last")
        rows["back"] = rows.groupby(["date", "asset"])["quarter"].transform("max") - rows["quarter"]
        self.index = pd.MultiIndex.from_product([dates, market.returns.columns], names=["date", "asset"])
        self.table = rows.drop(columns=["period_end", "announced"]).set_index(["date", "asset", "back"]).unstack()
        latest = self["quarter"][0].to_numpy()
        self.of_year = (latest[:, None] - np.arange(QUARTERS_BACK)) % 4 + 1

    def __getitem__(self, item: str) -> pd.DataFrame:
        return pd.DataFrame(self.table[item]).reindex(index=self.index, columns=range(QUARTERS_BACK))

    def quarterly(self, item: str) -> pd.DataFrame:
        so_far = self[item]
        return so_far.where(self.of_year == 1, so_far - before(so_far, 1))

    def ttm(self, item: str) -> pd.DataFrame:
        """The year so far, and the rest of the last one."""
        so_far = self[item]
        year = so_far
        for quarter in (1, 2, 3):
            year = year.mask(self.of_year == quarter, so_far + before(so_far, quarter) - before(so_far, 4))
        return year

    def now(self, table: pd.DataFrame) -> pd.DataFrame:
        """The latest quarter's column, as dates by assets."""
        return table[0].unstack()


def before(table: pd.DataFrame, quarters: int) -> pd.DataFrame:
    return table.shift(-quarters, axis="columns")


def save(tables: dict[str, pd.DataFrame], listed: pd.DataFrame, path: Path) -> None:
    """Write a row for each date and listed asset."""
    columns = {name: t.reindex_like(listed).to_numpy(dtype=float)[listed.to_numpy()] for name, t in tables.items()}
    index = pd.MultiIndex.from_product([listed.index, listed.columns], names=["date", "asset"])
    pd.DataFrame(columns, index[listed.to_numpy().ravel()]).replace([np.inf, -np.inf], np.nan).to_csv(path)
