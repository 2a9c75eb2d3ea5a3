import csv
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import Study, backtest, market, model
from numpy.testing import assert_allclose, assert_array_equal

import hyfa

AWKWARD = ["000001", "NA", "1e5", "a,b", "nan", "True", "株"]


@pytest.fixture(params=["csv", "parquet"])
def form(request: pytest.FixtureRequest) -> str:
    if request.param == "parquet":
        pytest.importorskip("pyarrow")
    return str(request.param)


@pytest.mark.parametrize("assets", [AWKWARD, ["000001", "000002", "010", "600000"]])
def test_a_fit_keeps_identifiers_and_every_bit(study: Study, form: str, assets: list[str]) -> None:
    study.write(market(assets=assets), [], model("m", "fa", "factors = 2"))
    study.results("fit")
    with (study.folder / "out" / "exposures.csv").open(encoding="utf-8") as file:
        exposures = np.array([[float(cell) for cell in row[1:]] for row in list(csv.reader(file))[1:]])

    fitted = study.results("fit", "--format", form)
    assert fitted.exposures.index.tolist() == fitted.covariance.columns.tolist() == assets
    assert fitted.exposures.columns.tolist() == ["stat_1", "stat_2"]
    assert_array_equal(fitted.exposures, exposures)
    assert_allclose(fitted.covariance, exposures @ exposures.T + np.diag(fitted.specific_variance))
    with pytest.raises(FileNotFoundError, match="which `hyfa run` writes"):
        _ = fitted.summary


def test_a_model_with_no_factors_is_diagonal(study: Study, form: str) -> None:
    returns = market(assets=AWKWARD)
    study.write(returns, [], model("m", "fa", "factors = 0", "window = 80"))
    assert_allclose(study.results("fit", "--format", form).covariance, np.diag((returns**2).mean()))


def test_a_run_has_dates_and_text(study: Study, form: str) -> None:
    returns = market()
    returns.iloc[5, 0] = np.nan
    models = model("007", "fa", "factors = 0"), model("NA", "fa", "factors = 1")
    study.write(returns, [], *models, backtest(returns, 10))
    run = study.results("run", "--format", form)
    assert run.models.index.tolist() == ["NA", "007"]
    scores = run.scores[run.scores["model"] == "007"]
    assert_array_equal(scores["date"], returns.index[-10:])
    assert scores["selected"].tolist() == [""] * 10
    assert scores["refitted"].dtype == bool
    assert_allclose(scores["loglik"].mean(), run.models.loc["007", "mean_loglik"])
    assert run.changes.columns.tolist() == ["kind", "asset", "from", "to", "value", "detail"]


def test_risk_is_that_of_the_dense_covariance(study: Study, form: str) -> None:
    returns = market(assets=AWKWARD)
    study.write(returns, [], model("m", "fa", "factors = 2"))
    covariance = study.results("fit", "--format", form).covariance
    weights = pd.Series(np.linspace(-0.1, 1, 7), pd.Index(AWKWARD, name="asset"), name="weight")
    weights /= weights.sum()
    dated = weights.reset_index().assign(date=returns.index[-10])
    dated[["date", "asset", "weight"]].to_csv(study.folder / "held.csv", index=False)
    command = [study.binary, "risk", "out", "held.csv", "--out", "risk", "--format", form]
    subprocess.run(command, cwd=study.folder, capture_output=True, check=True)

    found = hyfa.load(study.folder / "risk")
    volatility = np.sqrt(252 * weights.to_numpy() @ covariance.to_numpy() @ weights.to_numpy())
    assert_allclose(found.risk["total_risk"], volatility)
    assets = found.table("risk_assets")
    assert assets["asset"].tolist() == AWKWARD
    assert_allclose(assets["portfolio_risk"], 252 * weights * (covariance @ weights) / volatility)
    path = found.table("attribution_path").groupby("date")["portfolio_return"].sum()
    assert_array_equal(path.index, returns.index[-9:])
    assert_allclose(path, np.exp(returns.iloc[-9:].cumsum()) @ weights - 1)


def test_tables_are_the_same_without_pyarrow(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    rows = 'date,asset,n,x,none,flag\n2024-01-02,007,1,0.1234567890123456789,,true\n2024-01-03,"N\nA",2,,,false\n'
    (tmp_path / "numbers.csv").write_text(rows + "2024-01-04,,3,1e-300,,true\n")
    (tmp_path / "words.csv").write_text("asset,since\nA,2024-01-02\n")
    results = hyfa.Results(tmp_path)
    quick = [results.table(name) for name in ("numbers", "words")]
    monkeypatch.setattr("hyfa._results._read_with_arrow", lambda *_: None)
    for name, table in zip(("numbers", "words"), quick, strict=True):
        pd.testing.assert_frame_equal(table, results.table(name), check_exact=True)
