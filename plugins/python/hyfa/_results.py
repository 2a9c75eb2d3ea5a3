"""The files of `hyfa run`, `hyfa fit` and `hyfa risk`, in pandas."""

from __future__ import annotations

import csv
import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

_SUMMARY, _MODEL, _RISK = "summary.json", "model.json", "risk.json"
_LABELS = ("asset", "factor", "group", "chosen", "top_features")


def load(folder: str | os.PathLike[str]) -> Results:
    """Open the folder that was given to `--out`. Each file is read when it is first wanted."""
    path = Path(folder)
    if not any((path / name).exists() for name in (_SUMMARY, _MODEL, _RISK)):
        hint = f"; a failed run left what finished in {path / 'partial'}" if (path / "partial").is_dir() else ""
        raise FileNotFoundError(f"{path} has no {_SUMMARY}, {_MODEL} or {_RISK}{hint}")
    return Results(path)


class Results:
    """A folder of results, as CSV or Parquet. Identifiers are text, and numbers are exact."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __repr__(self) -> str:
        return f"hyfa.load({str(self.folder)!r})"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Of a run: summary.json."""
        return self._json(_SUMMARY, "run")

    @cached_property
    def models(self) -> pd.DataFrame:
        """Of a run: a row for each model that finished, best first."""
        import pandas as pd

        ranking = self.summary["ranking"]
        return pd.DataFrame([self.summary["models"][name] for name in ranking], pd.Index(ranking, name="model"))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Of a run: a row for each model and scored period."""
        return self._table("scores", text=("model", "selected"), dates=("date",))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """What was dropped or changed in the data."""
        return self._table("changes", text=("kind", "asset", "detail"), dates=("from", "to"))

    @cached_property
    def model(self) -> dict[str, Any]:
        """Of a fit: model.json."""
        return self._json(_MODEL, "fit")

    @cached_property
    def exposures(self) -> pd.DataFrame:
        """Of a fit: B, by asset and factor."""
        return self._factor_matrix("exposures")

    @cached_property
    def factor_covariance(self) -> pd.DataFrame:
        """Of a fit: X."""
        return self._factor_matrix("factor_covariance")

    @cached_property
    def specific_variance(self) -> pd.Series[float]:
        """Of a fit: by asset."""
        return self._factor_matrix("specific_variance")["specific_variance"]

    @cached_property
    def covariance(self) -> pd.DataFrame:
        """Of a fit in either form: the covariance of one period's returns, by asset and asset."""
        import pandas as pd

        if self.model["form"] == "covariance":
            return self._matrix("covariance")
        exposures, assets = self.exposures.to_numpy(), self.exposures.index
        covariance = exposures @ self.factor_covariance.to_numpy() @ exposures.T
        covariance = (covariance + covariance.T) / 2
        covariance[np.diag_indices(len(assets))] += self.specific_variance.to_numpy()
        return pd.DataFrame(covariance, assets, assets.rename(None))

    @cached_property
    def risk(self) -> dict[str, Any]:
        """Of `hyfa risk`: risk.json."""
        return self._json(_RISK, "risk")

    def table(self, name: str) -> pd.DataFrame:
        """Read a table of `hyfa risk` or of a job, such as "risk_assets" or "trees_forecasts"."""
        return self._table(name, text=_LABELS, dates=("date",))

    def _json(self, name: str, command: str) -> dict[str, Any]:
        if not (self.folder / name).exists():
            raise FileNotFoundError(f"{self.folder} has no {name}, which `hyfa {command}` writes")
        return dict(json.loads((self.folder / name).read_bytes()))

    def _factor_matrix(self, name: str) -> pd.DataFrame:
        if self.model["form"] == "covariance":
            raise FileNotFoundError(f"the model in {self.folder} has no factor form, so no {name}; read its covariance")
        return self._matrix(name)

    def _matrix(self, name: str) -> pd.DataFrame:
        import pandas as pd

        # By position, since a label may repeat the corner's.
        table = self._table(name)
        labels = pd.Index(table.iloc[:, 0])
        return pd.DataFrame(table.iloc[:, 1:].to_numpy(np.float64), labels, table.columns[1:])

    def _table(self, name: str, text: tuple[str, ...] = (), dates: tuple[str, ...] = ()) -> pd.DataFrame:
        """Read a table. Its first column, and those named, are not numbers."""
        import pandas as pd

        path = self.folder / f"{name}.parquet"
        if path.exists():
            return pd.read_parquet(path)
        path = path.with_suffix(".csv")
        with path.open(encoding="utf-8", newline="") as file:
            header = next(csv.reader(file))
        places = [str(i) for i in range(len(header))]  # pandas would rename a label that comes twice
        verbatim = {places[0]} | {place for place, label in zip(places, header, strict=True) if label in text + dates}
        table = _read_with_arrow(path, places, verbatim)
        if table is None:
            table = pd.read_csv(
                path,
                header=0,
                names=places,
                dtype=dict.fromkeys(verbatim, str),
                keep_default_na=False,
                na_values={place: [""] for place in places if place not in verbatim},
                float_precision="round_trip",
            )
        table = table.set_axis(header, axis="columns")
        for column in set(dates) & set(header):
            table[column] = np.array(table[column].tolist(), "datetime64[us]")
        return table


def _read_with_arrow(path: Path, places: list[str], verbatim: set[str]) -> pd.DataFrame | None:
    """Read exact numbers several times as fast as pandas does. Give up on any table where the two might differ."""
    try:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv
    except ImportError:
        return None
    try:
        table = arrow_csv.read_csv(
            path,
            arrow_csv.ReadOptions(column_names=places, skip_rows_after_names=1, block_size=1 << 26),
            arrow_csv.ParseOptions(newlines_in_values=True),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(verbatim, pa.string()), null_values=[""]),
        )
    except pa.ArrowInvalid:
        return None
    for place, column in zip(places, table.columns, strict=True):
        if place in verbatim or column.type in (pa.float64(), pa.int64()):
            continue
        if column.type == pa.null():
            table = table.set_column(int(place), place, column.cast(pa.float64()))
        elif column.type != pa.bool_() or column.null_count:
            return None
    frame: pd.DataFrame = table.to_pandas()
    return frame
