"""Time the Python package by itself, in CPU milliseconds on one thread: its running moments, and loading a table.

    python bench/python_package.py

It needs NumPy, pandas, pyarrow and threadpoolctl.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "plugins" / "python"))

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from threadpoolctl import threadpool_limits

import hyfa
from hyfa._history import Update

DAYS = 5


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1e3 * (time.process_time() - began)


def moments(returns: hyfa.Floats) -> tuple[float, float]:
    """Return the times to form S, and to add a day to it."""
    history, memory = hyfa.History.of(returns), hyfa.Memory(half_life=200)

    def walk() -> None:
        for day in range(DAYS):
            history._apply(Update((), history.dates[-1:] + np.timedelta64(1, "D"), returns[day : day + 1]))
            history.moments(memory)

    return milliseconds(lambda: history.moments(memory)), milliseconds(walk) / DAYS


def loading(returns: hyfa.Floats, folder: Path) -> tuple[float, float, float]:
    """Return the times to load the returns as a table from CSV and Parquet, and for pandas to read the CSV."""
    table = pd.DataFrame(returns).add_prefix("a")
    table.insert(0, "date", np.arange(len(table)).astype("datetime64[D]").astype(str))
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table), folder / "text.csv")
    table.to_parquet(folder / "binary.parquet")
    results = hyfa.Results(folder)
    return (
        milliseconds(lambda: results.table("text")),
        milliseconds(lambda: results.table("binary")),
        milliseconds(lambda: pd.read_csv(folder / "text.csv")),
    )


def main() -> None:
    print("| Periods × assets | S, first | S, a day | Load CSV | Load Parquet | `pandas.read_csv` |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        loading(np.ones((2, 2)), Path(folder))  # pandas imports its readers at their first use
        for size in (750, 40), (750, 400), (750, 4000), (7500, 400):
            returns = np.random.default_rng(0).normal(scale=0.02, size=size)
            times = " | ".join(f"{each:.1f}" for each in (*moments(returns), *loading(returns, Path(folder))))
            print(f"| {size[0]} × {size[1]} | {times} |", flush=True)


if __name__ == "__main__":
    main()
