"""Time a day's RPC to a Python plugin, beside scikit-learn's LedoitWolf fit, on one thread.

    python bench/python_rpc.py [ASSETS...]

It needs Go, grpcio, protobuf, NumPy and scikit-learn, and an idle machine. The columns, in milliseconds:

    fit       LedoitWolf called directly on a window of 250 periods; the median
    RPC       a new row sent to a plugin that fits nothing, and a full covariance received; the median. The client is
              this script, since hyfa's own times include its scoring
    hyfa run  the mean day of a walk-forward with LedoitWolf as a plugin: fit, RPC, checks and scoring
"""

import argparse
import os
import queue
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "plugins" / "python"))

import grpc
import numpy as np
from sklearn.covariance import LedoitWolf
from threadpoolctl import threadpool_limits

import hyfa
from hyfa._wire import plugin_pb2 as pb

WINDOW, DAYS = 250, 20
PACKAGE = Path(sys.path[0])

IDLE_PLUGIN = """
import functools, numpy, hyfa
identity = functools.cache(numpy.eye)
class Idle(hyfa.Estimator):
    def fit(self, problem):
        return hyfa.CovarianceModel(identity(len(problem.history.assets)))
hyfa.serve(Idle())
"""

STUDY = """
plugin "wrapper" {{ command = ["{python}", "{wrapper}"] }}
returns {{
  path   = "returns.csv"
  kind   = "log"
  screen = false
}}
model "m" {{
  window = {window}
  estimator "sklearn_lw" {{}}
}}
backtest {{ from = "{first}" }}
"""


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(DAYS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def fit_seconds(returns: hyfa.Floats) -> float:
    with threadpool_limits(1):
        return median_seconds(lambda: LedoitWolf(assume_centered=True, store_precision=False).fit(returns[:WINDOW]))


def rpc_seconds(returns: hyfa.Floats) -> float:
    requests: queue.SimpleQueue[pb.EstimateRequest | None] = queue.SimpleQueue()
    requests.put(pb.EstimateRequest(open=pb.Choice(name="idle")))
    size, days = returns.shape[1], iter(range(DAYS))

    def day() -> None:
        t = next(days)
        row = pb.Matrix(rows=1, cols=size, stride=size)
        update = pb.Update(assets=[] if t else map(str, range(size)), dates=[t], returns=row)
        batch = pb.Batch(release=[1], updates=[update], requests=[pb.FitRequest(to_handle=1)], fetch=[1], threads=1)
        requests.put(pb.EstimateRequest(payload=pb.Payload(chunk=returns[t].tobytes(), size=8 * size), batch=batch))
        answers = next(response.answers for response in responses if response.HasField("answers"))
        if answers.problems:
            raise RuntimeError(answers.problems[0].message)

    with subprocess.Popen([sys.executable, "-c", IDLE_PLUGIN, "--debug"], stdout=subprocess.PIPE, text=True) as plugin:
        try:
            assert plugin.stdout
            with grpc.insecure_channel("unix:" + plugin.stdout.readline().strip().partition("=")[2]) as channel:
                method = "/hyfa.plugin.v1.PluginService/Estimate"
                call = channel.stream_stream(
                    method, pb.EstimateRequest.SerializeToString, pb.EstimateResponse.FromString
                )
                responses = call(iter(requests.get, None))
                next(responses)
                return median_seconds(day)
        finally:
            requests.put(None)
            plugin.terminate()


def walk_seconds(returns: hyfa.Floats, binary: Path) -> float:
    folder = binary.parent
    dates = np.busday_offset(np.datetime64("2024-01-01"), np.arange(len(returns))).astype(str)
    header = ",".join(["date", *(f"A{i}" for i in range(returns.shape[1]))])
    np.savetxt(folder / "returns.csv", np.column_stack([dates, returns]), "%s", ",", header=header, comments="")
    wrapper = PACKAGE / "examples" / "wrapper.py"
    study = STUDY.format(python=sys.executable, wrapper=wrapper, window=WINDOW, first=dates[WINDOW])
    (folder / "study.hcl").write_text(study)
    command = [str(binary), "run", "study.hcl", "--no-cache", "--out", "out", "--workers", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return float(hyfa.load(folder / "out").summary["models"]["m"]["seconds"]) / DAYS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=int, nargs="*", default=[100, 500, 1000, 2000])
    sizes = parser.parse_args().assets
    os.environ["PYTHONPATH"] = str(PACKAGE)
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "hyfa")
        subprocess.run(["go", "build", "-o", binary, "hyfa.dev/hyfa/cmd/hyfa"], cwd=PACKAGE, check=True)
        print("| Assets | Covariance, MB | fit, ms | RPC, ms | RPC / fit | hyfa run, ms |\n" + "|---" * 6 + "|")
        for size in sizes:
            returns = 0.01 * (random.normal(size=(WINDOW + DAYS, 1)) + random.normal(size=(WINDOW + DAYS, size)))
            fit, rpc, walk = fit_seconds(returns), rpc_seconds(returns), walk_seconds(returns, binary)
            cells = [8e-6 * size**2, 1000 * fit, 1000 * rpc, rpc / fit, 1000 * walk]
            print(f"| {size} | " + " | ".join(f"{cell:.2f}" for cell in cells) + " |", flush=True)


if __name__ == "__main__":
    main()
