"""Studies on made-up returns, run by the real binary."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import hyfa

ROOT = Path(__file__).parent.parent
EXAMPLES, SERVED = ROOT / "examples", ROOT / "tests" / "served"


def market(periods: int = 80, assets: int | Sequence[str] = 12) -> pd.DataFrame:
    """Return returns with one common factor, and a mean that is not zero."""
    names = [f"A{i:04}" for i in range(assets)] if isinstance(assets, int) else list(assets)
    random = np.random.default_rng(0)
    rows = 0.01 * (0.3 + random.normal(size=(periods, 1)) + random.normal(size=(periods, len(names))))
    return pd.DataFrame(rows, pd.bdate_range("2024-01-01", periods=periods, name="date"), names)


def decayed(periods: int, half_life: float) -> hyfa.Floats:
    weights = np.array([0.5 ** (age / half_life) for age in reversed(range(periods))])
    return weights / weights.sum()


def model(name: str, estimator: str, options: str = "", settings: str = "") -> str:
    return f'model "{name}" {{\n{settings}\nestimator "{estimator}" {{\n{options}\n}}\n}}\n'


def backtest(returns: pd.DataFrame, days: int, settings: str = "") -> str:
    return f'backtest {{\nfrom = "{returns.index[-days]:%Y-%m-%d}"\n{settings}\n}}\n'


@dataclass
class Study:
    binary: str
    folder: Path

    def write(self, returns: pd.DataFrame, plugins: Sequence[Path], *blocks: str) -> None:
        returns.to_csv(self.folder / "returns.csv", float_format="%.17g")
        text = 'returns {\npath = "returns.csv"\nkind = "log"\nscreen = false\n}\n'
        for path in plugins:
            text += f'plugin "{path.stem}" {{ command = {json.dumps([sys.executable, str(path)])} }}\n'
        (self.folder / "study.hcl").write_text(text + "".join(blocks))

    def exposures(self, table: pd.DataFrame) -> str:
        """Write exposures, and return their block."""
        table.to_csv(self.folder / "styles.csv", float_format="%.17g")
        return 'exposures "styles" {\npath = "styles.csv"\nstandardize = false\n}\n'

    def command(self, job: str, *flags: str) -> list[str]:
        return [self.binary, job, str(self.folder / "study.hcl"), "--out", str(self.folder / "out"), *flags]

    def attempt(self, job: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(job, *flags), capture_output=True, text=True, timeout=120, check=False)

    def results(self, job: str, *flags: str) -> hyfa.Results:
        done = self.attempt(job, *flags)
        assert done.returncode == 0, done.stderr
        return hyfa.load(self.folder / "out")
