import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import importlib, os, sys, threading
import numpy as np
import hyfa
from hyfa._wire import library, plugin_pb2

class Mine(hyfa.Estimator):
    def __init__(self, weights):
        self._weights, self._lock, self._names = weights, threading.Lock(), {"a", "b", "c"}
        self._home, self._self = os.getcwd(), self

    def fit(self, problem):
        import json, lazy as helper
        from vendor import solve
        return open("config.json"), os.environ.get("ALPHA")

served = library.Library([Mine(np.array([float(sys.argv[1])]))])
print(served.describe(plugin_pb2.DescribeRequest(fingerprint=True)).components[0].fingerprint)
exec(sys.argv[2])
served.check_imports()
"""
FILES = {
    "mine.py": SCRIPT,
    "lazy.py": "import package.inner",
    "package/__init__.py": "",
    "package/inner.py": "from . import deep",
    "package/deep.py": "",
    "config.json": "{}",
    "unrelated.py": "",
    "site-packages/vendor.py": "",
    "site-packages/vendor-1.dist-info/METADATA": "Name: vendor\nVersion: 1\nRequires-Dist: below>=1\n",
    "site-packages/vendor-1.dist-info/RECORD": "vendor.py,sha256=a,0\n",
    "site-packages/below-1.dist-info/METADATA": "Name: below\nVersion: 1",
}


def run(folder: Path, edited: str = "", weight: str = "1", then: str = "", **env: str) -> str:
    """Return the fingerprint of a copy of the plugin, in which a file may be edited, and any error."""
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "0" * (name == edited))
    env["PYTHONPATH"] = os.environ["PYTHONPATH"] + os.pathsep + str(folder / "site-packages")
    command = [sys.executable, "mine.py", weight, then]
    done = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def usual(tmp_path_factory: pytest.TempPathFactory) -> str:
    return run(tmp_path_factory.mktemp("usual"))


def test_the_place_and_unrelated_files_do_not_count(usual: str, tmp_path: Path) -> None:
    assert len(usual.strip()) == 64, usual
    assert run(tmp_path, "unrelated.py", then="import lazy") == usual


@pytest.mark.parametrize(
    "change",
    [
        {"edited": "package/deep.py"},
        {"edited": "config.json"},
        {"edited": "site-packages/below-1.dist-info/METADATA"},
        {"weight": "2"},
        {"ALPHA": "2"},
    ],
)
def test_all_that_shapes_a_fit_counts(usual: str, tmp_path: Path, change: dict[str, str]) -> None:
    changed = run(tmp_path, **change)
    assert len(changed) == len(usual) and changed != usual


def test_code_that_the_fingerprint_lacks_is_refused(tmp_path: Path) -> None:
    assert "would not notice an edit" in run(tmp_path, then="import unrelated")
    assert "has changed since" in run(tmp_path, then="open('lazy.py', 'w').close(); import lazy")
