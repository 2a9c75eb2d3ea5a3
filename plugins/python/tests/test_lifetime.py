import contextlib
import os
import signal
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import grpc
import pytest
from harness import SERVED, Study, market, model
from numpy.testing import assert_allclose

from hyfa._wire import plugin_pb2 as pb

PROBES = SERVED / "probes.py"
SERVICE = "/hyfa.plugin.v1.PluginService/"


@contextlib.contextmanager
def running(*command: str | Path, **variables: str) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_started_by_hand_it_says_how_to_use_it() -> None:
    done = subprocess.run([sys.executable, PROBES], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert 'plugin "probes" { command = [' in done.stderr
    assert "--debug" in done.stderr


def test_importing_loads_no_heavy_package() -> None:
    code = "import sys, hyfa; print({'grpc', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("ending", ["shutdown", "broken stream"])
def test_it_exits_with_its_host_even_in_a_fit(ending: str, tmp_path: Path) -> None:
    folder = tempfile.mkdtemp()
    with running(sys.executable, PROBES, HYFA_PLUGIN="factor-models", PLUGIN_UNIX_SOCKET_DIR=folder) as plugin:
        *versions, network, socket, protocol = plugin.stdout.readline().strip().split("|")
        assert (versions, network, os.path.dirname(socket), protocol) == (["1", "1"], "unix", folder, "grpc")
        assert stat.S_IMODE(os.stat(socket).st_mode) == 0o600
        with grpc.insecure_channel(f"unix:{socket}") as channel:
            lifeline = channel.unary_stream(SERVICE + "Attend")(b"")
            next(lifeline)
            choice = pb.Choice(name="endless", options={"folder": pb.Value(text=str(tmp_path))})
            requests = [pb.EstimateRequest(open=choice), pb.EstimateRequest(batch=pb.Batch(requests=[pb.FitRequest()]))]
            session = channel.stream_stream(SERVICE + "Estimate")(each.SerializeToString() for each in requests)
            next(session)
            wait_until((tmp_path / "started").exists)
            if ending == "shutdown":
                channel.unary_unary("/plugin.GRPCController/Shutdown")(b"")
            else:
                lifeline.cancel()
            assert plugin.wait(10) == 0
    assert not os.path.exists(folder)


def test_debugging_outlasts_hosts_and_stops_at_breakpoints(study: Study) -> None:
    returns = market()
    endless = model("endless", "endless", f'folder = "{study.folder}"\npolls = true')
    study.write(returns, [PROBES], endless, model("paused", "paused", settings="window = 80"))
    with running(sys.executable, PROBES, "--debug") as plugin:
        advice, _, socket = plugin.stdout.readline().strip().partition("=")
        assert advice == "Serving. Attach with: hyfa run STUDY.hcl --attach PLUGIN"
        assert stat.S_IMODE(Path(socket).parent.stat().st_mode) == 0o700

        with running(*study.command("fit", "--model", "endless", "--attach", f"probes={socket}")):
            wait_until((study.folder / "started").exists)
        wait_until((study.folder / "cancelled").exists)

        plugin.stdin.write("p ('variances', len(variances))\ncontinue\n")
        plugin.stdin.flush()
        fitted = study.results("fit", "--model", "paused", "--attach", f"probes={socket}")
        assert_allclose(fitted.specific_variance, (returns**2).mean())

        plugin.send_signal(signal.SIGINT)
        assert plugin.wait(10) == 0
        assert "('variances', 12)" in plugin.stdout.read()
    assert not Path(socket).parent.exists()
