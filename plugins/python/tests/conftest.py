import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, Study


@pytest.fixture(scope="session", autouse=True)
def importable() -> None:
    """Let plugins import the package under test."""
    os.environ["PYTHONPATH"] = str(ROOT)


@pytest.fixture
def study(tmp_path: Path) -> Study:
    binary = shutil.which(os.environ.get("HYFA_BINARY", "hyfa"))
    if binary is None:
        pytest.fail("put hyfa in PATH or in HYFA_BINARY, or run these tests with `go test`")
    return Study(os.path.abspath(binary), tmp_path)
