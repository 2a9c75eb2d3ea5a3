import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, Study


@pytest.fixture(scope="session", autouse=True)
def importable() -> None:
    """Let plugins import the package under test."""
    os.environ["PYTHONPATH"] = str(ROOT)


@pytest.fixture(autouse=True)
def away_from_home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """Give each test an empty cache and no plugin folder, in place of the user's own."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HYFA_CACHE", str(home / "cache"))
    monkeypatch.setenv("HYFA_PLUGINS", str(home / "plugins"))


@pytest.fixture
def study(tmp_path: Path) -> Study:
    binary = shutil.which(os.environ.get("HYFA_BINARY", "hyfa"))
    if binary is None:
        pytest.fail("put hyfa in PATH or in HYFA_BINARY, or run these tests with `go test`")
    return Study(os.path.abspath(binary), tmp_path)
