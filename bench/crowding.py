"""Run the crowding job beside pandas on real markets, compare every figure, and time both.

    python bench/crowding.py [CASE...] [--data DIR] [--hyfa PROGRAM]

It needs Go unless a program is given, pandas, and the folder of market data that the tests use. It fails if any figure
differs. "Job" is the computation alone; "whole" adds reading, and for hyfa all its output. Both use one thread.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from crowding_pandas import Market, correlations, indicators, with_composite

TOLERANCE = 1e-7


@dataclass
class Case:
    returns: str
    kind: str
    status: str
    exposures: str
    factors: list[str]

    def study(self, data: Path) -> str:
        def path(name: str) -> str:
            return "path = " + json.dumps(str(data / name))

        return "\n".join(
            [
                f'returns {{\n{path(self.returns)}\nkind = "{self.kind}"\nscreen = false\n}}',
                f"status {{ {path(self.status)} }}",
                f'exposures "styles" {{ {path(self.exposures)} }}',
                *(f'crowding "{factor}" {{ factor = "{factor}" }}' for factor in self.factors),
            ]
        )

    def read(self, data: Path) -> Market:
        returns, status = (dated(data / name) for name in (self.returns, self.status))
        if self.kind == "prices":
            returns = returns.pct_change().iloc[1:]
        exposures = pd.read_csv(data / self.exposures, parse_dates=["date"]).sort_values("date", kind="stable")
        return Market(returns, status.reindex_like(returns) == 0, exposures)


CASES = {
    "csi300": Case(
        "csi300/prices.csv", "prices", "csi300/tradestatus.csv", "csi300/styles.csv", ["bp", "size", "momentum"]
    ),
    "a-shares": Case(
        "a_shares/returns.csv.gz",
        "simple",
        "a_shares/tradestatus.csv.gz",
        "a_shares/monthly.csv.gz",
        ["float_mcap", "turnover_21d", "mom_12_1"],
    ),
}
CASES["csi300-bp"] = replace(CASES["csi300"], factors=["bp"])


def dated(path: Path) -> pd.DataFrame:
    """The copy joins the columns into one block, without which pandas is far slower."""
    return pd.read_csv(path, index_col=0, parse_dates=True).copy()


def difference(got: pd.DataFrame, want: pd.DataFrame) -> pd.Series:
    """The largest in each column. A figure that only one side has differs without bound."""
    got, want = got[want.columns].align(want)
    return (got - want).abs().mask(got.isna() != want.isna(), np.inf).max().fillna(0)


def compare(name: str, data: Path, hyfa: str, folder: Path) -> bool:
    case, study, out = CASES[name], folder / f"{name}.hcl", folder / name
    study.write_text(case.study(data) + "\n")
    began = time.perf_counter()
    subprocess.run([hyfa, "run", study, "--out", out, "--workers", "1"], check=True, stdout=subprocess.DEVNULL)
    ours = time.perf_counter()
    market = case.read(data)
    read, wanted = time.perf_counter(), {}
    for factor in case.factors:
        table, long_short = indicators(market, factor)
        table = with_composite(table)
        wanted[factor] = table, correlations(table, long_short)
    theirs, gaps = time.perf_counter(), {}
    for factor, (table, later) in wanted.items():
        got = dated(out / f"{factor}_crowding.csv").join(dated(out / f"{factor}_alarms.csv"))
        got_later = pd.read_csv(out / f"{factor}_correlations.csv", index_col=[0, 1]).rename_axis([None, None])
        gaps[factor] = pd.concat([difference(got, table), difference(got_later, later)])
    seconds = sum(json.loads((out / "summary.json").read_text())["job_seconds"].values())
    print(f"{name}: the largest differences\n{pd.DataFrame(gaps).to_string(float_format='{:.1e}'.format)}")
    print(f"job: hyfa {seconds:.3f} s, pandas {theirs - read:.2f} s", end="; ")
    print(f"whole: hyfa {ours - began:.2f} s, pandas {theirs - ours:.2f} s\n")
    return all(gap.max() < TOLERANCE for gap in gaps.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--data", type=Path, default=os.environ.get("HYFA_DATA"))
    parser.add_argument("--hyfa")
    args = parser.parse_args()
    if args.data is None or not set(args.cases) <= set(CASES):
        parser.error(f"set --data or HYFA_DATA, and choose cases among {', '.join(CASES)}")
    warnings.simplefilter("ignore", RuntimeWarning)  # of correlations with a series that never moves
    with tempfile.TemporaryDirectory() as folder:
        hyfa = args.hyfa or str(Path(folder, "hyfa"))
        if not args.hyfa:
            subprocess.run(["go", "build", "-o", hyfa, "./cmd/hyfa"], cwd=Path(__file__).parent.parent, check=True)
        agreed = [
            compare(name, args.data.resolve(), hyfa, Path(folder)) for name in args.cases or ["csi300", "a-shares"]
        ]
    if not all(agreed):
        raise SystemExit("hyfa and pandas differ")


if __name__ == "__main__":
    main()
