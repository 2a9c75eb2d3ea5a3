import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import EXAMPLES, SERVED, Study, backtest, decayed, market, model
from numpy.testing import assert_allclose, assert_array_equal

PROBES = SERVED / "probes.py"


def recorded(path: Path) -> list[dict[str, Any]]:
    problems = []
    with path.open("rb") as file:
        while file.peek():
            problems.append(pickle.load(file))
    return problems


def test_the_example_keeps_the_leading_component(study: Study) -> None:
    returns = market()
    study.write(returns, [EXAMPLES / "estimator.py"], model("m", "principal", "factors = 1", "window = 80"))
    fitted = study.results("fit")
    size = np.sqrt((returns**2).mean()).to_numpy()
    _, singular, axes = np.linalg.svd(returns / size / np.sqrt(80))
    assert_allclose(fitted.exposures["stat_1"].abs(), np.abs(axes[0]) * singular[0] * size)
    assert_allclose(np.diag(fitted.covariance), size**2)


def test_each_fit_sees_its_past_and_starts_from_the_last(study: Study) -> None:
    returns = market()
    study.write(returns, [PROBES], model("m", "recorder", settings="half_life = 15"), backtest(returns, 30))
    run = study.results("run")
    assert run.scores["iterations"].tolist() == list(range(1, 31))
    assert not run.scores["converged"].any()
    assert "mind" in run.summary["models"]["m"]["warnings"]
    for periods, seen in zip(range(50, 80), recorded(study.folder / "record.pickle"), strict=True):
        past = returns[:periods]
        assert seen["assets"] == tuple(returns.columns)
        assert_array_equal(seen["dates"], past.index)
        assert_array_equal(seen["returns"], past)
        assert_allclose(seen["moments"], np.einsum("t,ti,tj->ij", decayed(periods, 15), past, past), atol=1e-18)


def test_gaps_reach_only_an_estimator_that_takes_them(study: Study) -> None:
    returns = market()
    returns.iloc[[10, 72], 3] = np.nan
    returns.iloc[:65, -1] = np.nan  # listed during the walk
    models = model("keen", "keen_recorder", 'path = "keen"'), model("plain", "recorder", 'path = "plain"')
    study.write(returns, [PROBES], *models, backtest(returns, 20))
    scores = study.results("run").scores
    assert scores.loc[scores["model"] == "keen", "fit_loglik"].tolist() == [-count for count in range(1, 21)]

    keen, plain, past = recorded(study.folder / "keen"), recorded(study.folder / "plain"), returns.to_numpy()[:-1]
    assert_array_equal(keen[0]["returns"], past[:60, :-1])
    assert_array_equal(keen[-1]["returns"], past)
    drawn = plain[-1]["returns"]
    assert all(np.isfinite(seen["returns"]).all() for seen in plain)
    assert_array_equal(drawn[np.isfinite(past)], past[np.isfinite(past)])
    assert_allclose(plain[-1]["moments"], np.einsum("t,ti,tj->ij", decayed(79, 200), drawn, drawn), atol=1e-18)


def test_dated_exposures_arrive_by_asset_and_factor(study: Study) -> None:
    returns = market()
    dates = returns.index[[0, 75]]
    index = pd.MultiIndex.from_product([dates, returns.columns], names=["date", "asset"])
    styles = pd.DataFrame(np.random.default_rng(1).normal(size=(24, 2)), index, ["size", "value"])
    study.write(returns, [PROBES], study.exposures(styles), model("m", "keen_recorder"), backtest(returns, 10))
    study.results("run")
    first, *_, last = recorded(study.folder / "record.pickle")
    for seen, date in zip((first, last), dates, strict=True):
        assert (seen["exposures"].factors, seen["exposures"].date) == (["size", "value"], date)
        assert_array_equal(seen["exposures"].values, styles.loc[date])
    assert [each.date for each in last["past_exposures"]] == list(dates)


def test_a_full_covariance_of_5000_assets_crosses(study: Study) -> None:
    returns = market(31, 5000)
    study.write(returns, [PROBES], model("m", "huge"), backtest(returns, 1))
    u, second, *_, y = returns.to_numpy()
    d = 1e-4 + second**2
    gain = 1 + u @ (u / d)  # Sherman–Morrison
    expected = (
        -(5000 * np.log(2 * np.pi) + np.log(d).sum() + np.log(gain) + y @ (y / d) - (u @ (y / d)) ** 2 / gain) / 2
    )
    assert_allclose(study.results("run").scores["loglik"], [expected], rtol=1e-10)


def test_options_name_the_series_and_fields_that_arrive(study: Study) -> None:
    returns, record = market(), study.folder / "record.pickle"
    blocks = 'series "s" {\npath = "returns.csv"\nkind = "log"\n}\nfield "f" { path = "returns.csv" }\n'
    options = f'path = "{record.as_posix()}"\nindex = "A0001"\nsizes = "f"'
    study.write(returns, [PROBES], blocks, model("m", "recorder", options), backtest(returns, 2))
    study.results("run")
    last = recorded(record)[-1]
    assert list(last["series"]) == ["A0001"]
    assert_array_equal(last["series"]["A0001"], returns["A0001"][:-1])
    assert_array_equal(last["fields"]["f"], returns[:-1])
