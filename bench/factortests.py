"""Run the factor_test job beside pandas and statsmodels on real markets, compare every figure, and time both.

    python bench/factortests.py [CASE...] [--data DIR] [--hyfa PROGRAM] [--threads N]

It needs Go unless a program is given, pandas, pyarrow, statsmodels, and the folder of market data that the tests use.
It fails if any figure differs. "Tests" is the computation alone; "whole" adds reading, and for hyfa all its output.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from factortests_pandas import Market, Test

TOLERANCE = 1e-7
COST = 0.002
MONTHLY = ["float_mcap", "turnover_21d", "vol_63d", "ret_1m", "mom_12_1", "is_st"]
FRENCH = ["Mkt-RF", "SMB", "HML"]


@dataclass
class Case:
    """Files and settings. Without a file of returns, they are the exposures' ret_1m."""

    exposures: Path
    factors: list[str]
    sectors: Path
    horizons: list[int]
    returns: Path | None = None
    kind: str = "simple"
    status: Path | None = None
    size: str | None = None  # the column of market values, which is also the control of double sorts
    french: Path | None = None
    blocks: list[str] = field(default_factory=list)

    def block(self, header: str, **settings: object) -> None:
        lines = [f"{name} = {json.dumps(value, default=str)}" for name, value in settings.items() if value is not None]
        self.blocks.append("\n".join([header + " {", *lines, "}\n"]))

    def study(self) -> str:
        column = None if self.returns else "ret_1m"
        self.block("returns", path=self.returns or self.exposures, column=column, kind=self.kind, screen=False)
        self.block('exposures "x"', path=self.exposures)
        self.block('industries "industry"', path=self.sectors, column="sector")
        if self.status:
            self.block("status", path=self.status)
        if self.size:
            self.block('field "cap"', path=self.exposures, column=self.size)
        if self.french:
            self.block('series "french"', path=self.french, kind="percent", table=1)
        self.block(
            'factor_test "all"',
            exposures=[*self.factors, "industry"],
            horizons=self.horizons,
            cost=COST,
            market_value=self.size and "cap",
            double_sort=self.size and [self.size],
            alpha_against=self.french and FRENCH,
        )
        return "".join(self.blocks)

    def read(self) -> Market:
        if self.exposures.suffix == ".parquet":
            long = pd.read_parquet(self.exposures)
        else:
            long = pd.read_csv(self.exposures, parse_dates=["date"], usecols=["date", "ticker", *self.factors])
        tables = long.assign(given=1.0).pivot(index="date", columns="ticker")
        returns = wide(self.returns) if self.returns else pd.DataFrame(tables["ret_1m"]).iloc[1:]
        if self.kind == "prices":
            returns = returns.pct_change().iloc[1:]
        dates, assets = returns.index, returns.columns
        latest = tables.index.searchsorted(dates) - 1
        dates, latest = dates[latest >= 0], latest[latest >= 0]

        def known(table: pd.DataFrame) -> pd.DataFrame:
            return table.reindex(columns=assets).iloc[latest].set_axis(dates)

        def exposure(name: str) -> pd.DataFrame:
            """An asset's last row stands until its next, and so does an empty cell in it."""
            table = pd.DataFrame(tables[name])
            return known(table.mask(table.isna() & tables["given"].notna(), np.inf).ffill().replace(np.inf, np.nan))

        status = wide(self.status) if self.status else pd.DataFrame()
        market = Market(
            returns,
            status.reindex_like(returns) == 0,
            {name: exposure(name) for name in self.factors},
            np.diff(latest, prepend=-1) > 0,
            pd.read_csv(self.sectors, index_col=0)["sector"].reindex(assets),
        )
        if self.size:
            market.values = known(pd.DataFrame(tables[self.size]).ffill())
        if self.french:
            table = pd.read_csv(self.french, skiprows=3, nrows=1080, index_col=0)
            market.benchmarks = table[FRENCH].reindex(pd.DatetimeIndex(dates).strftime("%Y%m").astype(int)) / 100
        return market


def wide(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, index_col=0, parse_dates=True).rename_axis(index="date", columns="ticker")


def price_factors(returns: pd.DataFrame, window: int, path: Path) -> list[str]:
    factors = {
        "reversal": returns.rolling(window).sum(),
        "volatility": returns.rolling(3 * window).std(),
        "highest": returns.rolling(2 * window).max(),
    }
    long = pd.DataFrame({name: table.stack() for name, table in factors.items()})
    long[returns.stack().notna()].reset_index().to_parquet(path)
    return list(factors)


def prepare(name: str, data: Path, folder: Path) -> Case:
    shares, csi300, sp500, made = data / "a_shares", data / "csi300", data / "sp500", folder / "factors.parquet"
    monthly, sectors, days = shares / "monthly.csv.gz", shares / "sectors.csv", [5, 10, 21, 63]
    daily: dict[str, Any] = {"returns": shares / "returns.csv.gz", "status": shares / "tradestatus.csv.gz"}
    match name:
        case "a-shares-monthly":
            return Case(monthly, MONTHLY, sectors, [2, 3, 6, 12], size="float_mcap")
        case "a-shares-few":
            return Case(monthly, ["float_mcap", "ret_1m", "is_st"], sectors, [3], size="float_mcap")
        case "a-shares-month-end":
            return Case(monthly, MONTHLY, sectors, days, **daily)
        case "a-shares-daily":
            return Case(made, price_factors(wide(daily["returns"]), 21, made), sectors, days, **daily)
        case "csi300":
            returns = csi300 / "prices.csv", "prices", csi300 / "tradestatus.csv"
            return Case(csi300 / "styles.csv", ["bp", "momentum"], csi300 / "sectors.csv", [21], *returns)
        case "sp500-french":
            prices = wide(sp500 / "prices.csv").resample("ME").last()
            prices.to_csv(path := folder / "prices.csv")
            factors = price_factors(prices.pct_change(), 3, made)
            french = data / "vendor" / "french_3_factors.CSV"
            return Case(made, factors, sp500 / "sectors.csv", [3], path, "prices", french=french)
    raise SystemExit(f"there is no case {name}")


def differences(want: Any, got: Any, path: str = "") -> Iterator[tuple[float, str]]:
    """Yield how far hyfa is from each of the reference's figures."""
    if isinstance(want, dict | list):
        for key in want if isinstance(want, dict) else range(len(want)):
            if want[key] != {}:
                yield from differences(want[key], got[key], f"{path}.{key}")
    elif got is None or not np.isfinite(want):
        yield (0 if got is None and not np.isfinite(want) else np.inf), f"{path}: {got} for {want}"
    else:
        yield abs(got - want) / max(abs(want), 1e-3), f"{path}: {got} for {want}"


def compare(name: str, case: Case, folder: Path, command: list[str]) -> None:
    (folder / "study.hcl").write_text(case.study())
    began = time.perf_counter()
    run = subprocess.run([*command, folder / "study.hcl"], capture_output=True, text=True, check=False)
    our_whole = time.perf_counter() - began
    if run.returncode:
        raise SystemExit(run.stderr)
    summary = json.loads((folder / "study.out" / "summary.json").read_text())

    began = time.perf_counter()
    market = case.read()
    read = time.perf_counter()
    figures = Test(market, case.horizons, COST, case.size).run()
    tests, whole, ours = time.perf_counter() - read, time.perf_counter() - began, summary["job_seconds"]["all"]

    misses = sorted(differences(figures, summary["factor_tests"]["all"]), reverse=True)
    times = (f"{a:.3f} s | {b:.2f} s | {b / a:.1f}×" for a, b in ((ours, tests), (our_whole, whole)))
    print(f"| {name} | {len(misses)} | {misses[0][0]:.0e} |", " | ".join(times), "|", flush=True)
    if misses[0][0] > TOLERANCE:
        raise SystemExit("\n".join(what for miss, what in misses[:20] if miss > TOLERANCE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=["a-shares-monthly", "a-shares-month-end", "a-shares-daily"])
    parser.add_argument("--data", type=Path, default=os.environ.get("HYFA_DATA"))
    parser.add_argument("--hyfa")
    parser.add_argument("--threads", type=int, default=1, help="for hyfa; pandas ranks on one")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)  # of dates on which a factor has no values
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not arguments.hyfa:
            subprocess.run(["go", "build", "-o", name, "./cmd/hyfa"], cwd=Path(__file__).parent.parent, check=True)
        command = [arguments.hyfa or str(folder / "hyfa"), "run", "--workers", str(arguments.threads)]
        print("| Case | Figures | Worst miss | Tests: hyfa | pandas | Ratio | Whole: hyfa | pandas | Ratio |")
        print("|" + "---|" * 9)
        for case in arguments.cases:
            compare(case, prepare(case, arguments.data.resolve(), folder), folder, command)


if __name__ == "__main__":
    main()
