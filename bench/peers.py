"""Time hyfa beside its peers in one run: OpenBLAS through NumPy, scikit-learn and pandas.

    python bench/peers.py [kernel] [sweep] [cold] [walk] [read] [memory] [--data DIR]

It needs Go, NumPy, pandas, scikit-learn, threadpoolctl and psutil, and an idle machine. With --data, or HYFA_DATA,
the cold fits also cover real markets; see docs/performance.md. OpenBLAS picks its own best kernel unless
OPENBLAS_CORETYPE is set; the first lines of output name the one in use.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import FactorAnalysis
from threadpoolctl import threadpool_info, threadpool_limits

Array = NDArray[np.float64]
SAMPLES = 7
# OpenBLAS's threads spin for a while after their work, and would take the CPUs from whatever is timed next.
SETTLE_SECONDS = 0.3


@dataclass
class Bench:
    """A built hyfa, a folder for its files, and the threads that both sides get."""

    folder: Path
    threads: int
    data: Path | None

    def command(self, *arguments: object) -> list[str]:
        return [str(self.folder / "hyfa"), *map(str, arguments)]

    def hyfa(self, *arguments: object) -> str:
        time.sleep(SETTLE_SECONDS)
        return subprocess.run(self.command(*arguments), check=True, capture_output=True, text=True).stdout

    def measure(self, *arguments: object) -> Any:
        return json.loads(self.hyfa("bench", *arguments, "--json"))

    def study(self, returns: Path, model: str) -> Path:
        path = self.folder / "study.hcl"
        source = f'path = {json.dumps(str(returns))}\nkind = "log"\nscreen = false'
        path.write_text(f"returns {{\n{source}\n}}\n{model}\n")
        return path

    def save(self, returns: Array) -> Path:
        path = self.folder / "returns.csv"
        dates = pd.bdate_range(end="2024-12-31", periods=len(returns), name="date")
        pd.DataFrame(returns, dates).add_prefix("a").to_csv(path, float_format="%.8f")
        return path

    def fit(self, returns: Path, periods: int, factors: int, iterations: int = 5000) -> Any:
        """Return the model.json of a cold ffa fit with equal weights."""
        options = f"factors = {factors}\nmax_iterations = {iterations}"
        study = self.study(returns, f'model "m" {{\nwindow = {periods}\nestimator "ffa" {{\n{options}\n}}\n}}')
        self.hyfa("fit", study, "--out", self.folder / "out", "--workers", self.threads)
        return json.loads((self.folder / "out" / "model.json").read_text())

    def simulate(self, periods: int, assets: int, experiment: int, seed: int = 0) -> Path:
        sizes = ("--periods", periods, "--assets", assets, "--experiment", experiment, "--seed", seed)
        self.hyfa("simulate", "paper", *sizes, "--out", self.folder / "paper", "--force")
        return self.folder / "paper" / "returns.csv"


def seconds(work: Callable[[], object], samples: int = SAMPLES) -> float:
    """Return the median time of a call, from samples that last at least 20 ms each."""
    work()
    times = []
    for _ in range(samples):
        calls, began = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - began) < 0.02:
            work()
            calls += 1
        times.append(elapsed / calls)
    return statistics.median(times)


def read(path: Path) -> Array:
    return np.ascontiguousarray(pd.read_csv(path, index_col=0).to_numpy(), dtype=np.float64)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    row(*["---"] * len(cells))


def openblas_gflops(m: int, k: int, threads: int) -> float:
    """Return the speed of the fastest of three spellings of the product."""
    random = np.random.default_rng(1)
    s, b = random.random((m, m)), random.random((k, m))
    spellings = [(s, b.T), (s, np.ascontiguousarray(b.T)), (b, s)]
    with threadpool_limits(threads):
        best = min(seconds(partial(np.matmul, x, y, out=x @ y), 3) for x, y in spellings)
    return 2 * m * m * k / best / 1e9


def kernel(bench: Bench, shapes: list[tuple[int, int]] | None = None) -> None:
    header("S·Bᵀ, GFLOP/s", "m × k", "Threads", "hyfa", "OpenBLAS", "Ratio", "gonum", "Ratio", "Of peak", "Error")
    for threads in sorted({1, bench.threads}):
        for m, k in shapes or [(500, 10), (500, 13), (1000, 13)]:
            # The two sides take turns, and each keeps its best, since a shared server's speed comes and goes.
            measure = partial(bench.measure, "kernel", "--shape", f"{m}x{k}", "--threads", threads, "--samples", 3)
            turns = [(measure()[0], openblas_gflops(m, k, threads)) for _ in range(2 if shapes else 4)]
            r, theirs = max((turn[0] for turn in turns), key=lambda r: r["gflops"]), max(turn[1] for turn in turns)
            ours, gonum = r["gflops"], max(turn[0]["gonum_gflops"] for turn in turns)
            ratios = (f"{theirs:.1f}", f"{ours / theirs:.2f}×", f"{gonum:.1f}", f"{ours / gonum:.1f}×")
            row(
                f"{m} × {k}", threads, f"{ours:.1f}", *ratios, f"{ours / r['peak_gflops']:.0%}", f"{r['max_error']:.0e}"
            )


def sweep(bench: Bench) -> None:
    kernel(bench, [(m, k) for m in (50, 97, 257, 777, 1024, 2049, 5000) for k in (1, 2, 4, 7, 17, 33, 64)])


def cold_cases(bench: Bench) -> Iterator[tuple[str, Array, int]]:
    yield "synthetic", read(bench.simulate(1000, 1000, 2)), 13
    yield "synthetic", read(bench.simulate(4200, 1000, 2)), 13
    if bench.data:
        sp500 = read(bench.data / "sp500" / "complete_log_returns.csv")
        yield "CSI 300", read(bench.data / "csi300" / "complete_log_returns.csv"), 15
        yield "S&P 500", sp500, 20
        shares = read(bench.data / "a_shares" / "returns.csv.gz")
        late, early = (x[:, x.std(axis=0) > 0] for x in (shares[-500:], shares[:250]))
        yield "A-shares", late, 30
        yield "other: A-shares, 2020", early[:, ::3], 8
        yield "other: S&P 500, first half", sp500[:800, 1::2], 40
    yield "other: synthetic", read(bench.simulate(2000, 2000, 3, seed=7)), 25
    yield "other: synthetic", read(bench.simulate(250, 100, 3, seed=8)), 5


def cold(bench: Bench) -> None:
    header("Cold fit, ms", "Data", "n × m, k", "scikit-learn", "hyfa", "Ratio", "ℓ gained", "To its ℓ", "Ratio")
    ratios = []
    for name, raw, k in cold_cases(bench):
        (n, m), path = raw.shape, bench.save(raw - raw.mean(axis=0))
        returns, peer = read(path), FactorAnalysis(k)
        theirs, their_loglik = seconds(partial(peer.fit, returns), 5), peer.score(returns)
        fit = partial(bench.fit, path, n, k)
        whole = fit()
        # The fewest iterations that reach the peer's ℓ, to the accuracy at which either side stops.
        enough = next((i for i in range(1, whole["iterations"]) if fit(i)["loglik"] >= their_loglik - 0.005), 5000)
        ours, stopped = (statistics.median(fit(i)["seconds"] for _ in range(SAMPLES)) for i in (5000, enough))
        if not name.startswith("other"):
            ratios.append((theirs / ours, theirs / stopped))
        gained = f"{whole['loglik'] - their_loglik:+.3f}"
        times = (f"{1e3 * theirs:.1f}", f"{1e3 * ours:.1f}", f"{theirs / ours:.1f}×")
        row(name, f"{n} × {m}, {k}", *times, gained, f"{1e3 * stopped:.1f}", f"{theirs / stopped:.1f}×")
    full, short = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    row("Geometric mean, without the others", "", "", "", f"{full:.1f}×", "", "", f"{short:.1f}×")


def walk(bench: Bench) -> None:
    header("One day, ms", "Job", "m, k", "hyfa", "Days to a scikit-learn fit", "As a library", "RPC adds", "ℓ")
    for m, k in ((1000, 13), (300, 15), (2000, 20)):
        theirs = seconds(partial(FactorAnalysis(k).fit, read(bench.simulate(1000, m, 3))), 5)
        for r in bench.measure("fit", "--job", "day,greedy", "--shape", f"1000x{m}x{k}", "--threads", bench.threads):
            ours, library = r["seconds"], r["library_seconds"]
            added = f"{1e3 * (ours - library):.2f} ({ours / library - 1:.0%})"
            share = f"{theirs / ours:.1f} ({1e3 * theirs:.0f} ms)"
            row(r["job"], f"{m}, {k}", f"{1e3 * ours:.2f}", share, f"{1e3 * library:.2f}", added, f"{r['loglik']:.2f}")


def reading(bench: Bench) -> None:
    def validate(path: Path) -> float:
        command = bench.command("validate", bench.study(path, 'model "m" {\nestimator "ffa" {}\n}'))
        return seconds(partial(subprocess.run, command, check=True, capture_output=True))

    # pandas is timed without starting Python, so hyfa's start, timed on a tiny file, is shown apart.
    header("Reading a CSV, ms", "n × m", "MB", "pandas.read_csv", "hyfa validate", "Less its start", "Ratio")
    for n, m in ((1250, 300), (1600, 500), (2500, 1000), (2500, 5000)):
        start, path = validate(bench.simulate(60, 50, 2)), bench.simulate(n, m, 2)
        theirs, ours = seconds(partial(pd.read_csv, path, index_col=0), 5), validate(path)
        times = (f"{1e3 * t:.0f}" for t in (theirs, ours, ours - start))
        row(f"{n} × {m}", f"{path.stat().st_size / 1e6:.0f}", *times, f"{theirs / (ours - start):.1f}×")


def peak_memory(command: list[str]) -> int:
    """Return the most resident memory that a command and its children held together, in bytes."""
    import psutil  # here, so that the other benchmarks can do without it

    peak, process = 0, psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def memory(bench: Bench) -> None:
    header("5,000 assets, 40 factors", "Days of data", "Days walked", "Seconds", "Peak MB, all processes", "ℓ")
    for n, walked in ((250, 1), (2500, 1), (2500, 5), (2500, 50)):
        path = bench.simulate(n, 5000, 2)
        first = pd.read_csv(path, usecols=[0]).iloc[-walked, 0]
        study = bench.study(
            path, f'model "m" {{\nestimator "ffa" {{ factors = 40 }}\n}}\nbacktest {{ from = "{first}" }}'
        )
        flags = "--no-cache", "--out", bench.folder / "out", "--workers", bench.threads
        peak = peak_memory(bench.command("run", study, *flags))
        model = json.loads((bench.folder / "out" / "summary.json").read_text())["models"]["m"]
        row(n, walked, f"{model['seconds']:.2f}", f"{peak / 1e6:.0f}", f"{model['mean_loglik']:.1f}")


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        "kernel": kernel,
        "sweep": sweep,
        "cold": cold,
        "walk": walk,
        "read": reading,
        "memory": memory,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; the default is all")
    parser.add_argument("--data", type=Path, default=os.environ.get("HYFA_DATA"))
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(arguments.threads):
        bench = Bench(Path(folder), arguments.threads, arguments.data)
        subprocess.run(["go", "build", "-o", folder, "./cmd/hyfa"], cwd=Path(__file__).parent.parent, check=True)
        print(bench.measure("kernel", "--shape", "8x1", "--samples", 1)[0]["cpu"], f"with {bench.threads} threads")
        for pool in threadpool_info():
            if pool["user_api"] == "blas":
                print(pool["internal_api"], pool["version"], pool.get("architecture"))
        for part in arguments.parts or parts:
            parts[part](bench)


if __name__ == "__main__":
    main()
