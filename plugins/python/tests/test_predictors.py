from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from harness import SERVED, Study, market
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.covariance import EllipticEnvelope, LedoitWolf
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor, StackingRegressor
from sklearn.linear_model import Lasso, LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneGroupOut
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hyfa
from hyfa._regressor import _share_threads
from hyfa._wire import plugin_pb2 as pb
from hyfa._wire.library import Library
from hyfa._wire.predict import predict


@dataclass
class Canned(hyfa.Predictor):
    _train: Callable[[hyfa.Training], object]
    lags: int = 1

    def train(self, training: hyfa.Training) -> object:
        return self._train(training)


def months(first: int, present: int, **settings: object) -> pb.PredictRequest:
    """Return a round of one asset, whose features in month m are m and 100·m, and whose return is -m."""
    span = range(first, present + 1)
    round = pb.Round(features=["a", "b"], window=2, returns=[1 - first], **settings)
    for place, m in enumerate(span):
        matrix = pb.Matrix(rows=1, cols=2, stride=2, offset=2 * place)
        round.sections.add(assets=[7], values=matrix, returns=[-m] if m < present else [])
    chunk = np.outer(span, [1.0, 100.0]).tobytes()
    return pb.PredictRequest(round=round, payload=pb.Payload(chunk=chunk, size=len(chunk)))


def converse(predictor: hyfa.Predictor, *rounds: pb.PredictRequest) -> list[pb.PredictResponse]:
    requests = [pb.PredictRequest(open=pb.Choice(name="canned", kind="predictor")), *rounds]
    return list(predict(Library([predictor]), iter(requests), SimpleNamespace(is_active=lambda: True)))[1:]


def test_a_predictor_sees_its_window_its_lags_and_its_state() -> None:
    seen = []

    def train(t: hyfa.Training) -> hyfa.Trained:
        x, y = t.stack(lags=1)
        seen.append((t.features, x[0].tolist(), y.tolist(), t.state))
        return hyfa.Trained(lambda query: query.rows(lags=1).sum(axis=1), b"kept", {"size": np.int64(3)}, ["beware"])

    responses = converse(
        Canned(train),
        months(1, 3, train=True),
        months(4, 4, blank=True),
        months(5, 6, train=True),
        months(7, 7, train=True, blank=True, use={"items": [1]}),
    )
    assert seen == [
        (("a", "b"), [1, 100, 0, 0], [-1, -2], None),
        (("a", "b"), [4, 400, 3, 300], [-4, -5], b"kept"),
        (("b",), [500, 400], [-5, -6], None),
    ]
    forecasts = [np.frombuffer(each.payload.chunk).tolist() for each in responses]
    assert forecasts == [[505], [707, 700, 7], [1111], [1300, 0]]
    assert [dict(each.prediction.chosen) for each in responses[:2]] == [{"size": 3}, {}]
    assert responses[0].prediction.warnings == ["beware"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Ridge(), "what train returns must be a function of a hyfa.Query"),
        (lambda query: 0.1, "must have shape (assets,) = (1,), but have ()"),
        (lambda query: None, "must be real numbers, but are object"),
        (lambda query: query.present.values.fill(0), "read-only"),
        (hyfa.Trained(len, chosen={"kernel": "rbf"}), "Trained.chosen['kernel'] must be a number, but is 'rbf'"),
    ],
)
def test_a_wrong_answer_is_explained(answer: object, message: str) -> None:
    [response] = converse(Canned(lambda _: answer), months(1, 3, train=True))
    assert message in response.prediction.problems[0].message


def test_lags_follow_an_asset_and_not_its_row() -> None:
    def section(*assets: int) -> hyfa.CrossSection:
        return hyfa.CrossSection(np.datetime64("2024"), np.array(assets), np.array(assets, float)[:, None])

    query = hyfa.Query(section(2, 3, 5), [section(1, 5), section(3, 4, 5)])
    assert query.rows(lags=3).tolist() == [[2, 0, 0, 0], [3, 3, 0, 0], [5, 5, 5, 0]]


X = np.random.default_rng(0).normal(size=(4, 30, 3))
Y = X[..., 0] + np.random.default_rng(1).normal(size=(4, 30))
SECTIONS = [hyfa.CrossSection(np.datetime64("2024"), np.arange(30), x, y) for x, y in zip(X, Y, strict=True)]
ROWS = X[:3].reshape(90, 3), Y[:3].ravel()


def trained(regressor: object, seed: int = 0) -> tuple[hyfa.Trained, hyfa.Floats]:
    learnt = hyfa.from_sklearn(regressor).train(hyfa.Training(["a", "b", "c"], SECTIONS[:3], seed=seed))
    return learnt, learnt.forecaster(hyfa.Query(SECTIONS[3]))


def test_a_search_holds_out_dates_and_reports_its_choice() -> None:
    pipeline, grid = make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [1e4, 1, 1e3]}
    learnt, forecasts = trained(GridSearchCV(pipeline, grid, cv=LeaveOneGroupOut()))
    expected = GridSearchCV(pipeline, grid, cv=KFold(3)).fit(*ROWS)
    assert learnt.chosen == expected.best_params_ == {"ridge__alpha": 1}
    assert_array_equal(forecasts, expected.predict(X[3]))
    assert trained(make_pipeline(RidgeCV([1, 1e4])))[0].chosen == {"ridgecv__alpha": 1}


def test_a_regressor_within_a_pipeline_is_seeded_and_has_options() -> None:
    pipeline = make_pipeline(RandomForestRegressor(2))
    assert_array_equal(trained(pipeline, seed=7)[1], RandomForestRegressor(2, random_state=7).fit(*ROWS).predict(X[3]))
    options = {"randomforestregressor__max_depth": pb.Value(whole=2), "lags": pb.Value(whole=1)}
    library = Library([hyfa.from_sklearn(pipeline)])
    assert set(options) < {each.name for each in library.describe(pb.DescribeRequest()).components[0].options}
    configured = library.configure(pb.Choice(name="pipeline", kind="predictor", options=options), hyfa.Predictor)
    assert (configured.lags, configured.prototype[0].max_depth, pipeline[0].max_depth) == (1, 2, None)


@pytest.mark.parametrize(("given", "expected"), [((-1, -1), (4, 1)), ((2, 9), (2, 2)), ((None, -1), (1, 4))])
def test_nested_jobs_share_the_threads(given: tuple[int, int], expected: tuple[int, int]) -> None:
    bag = BaggingRegressor(RandomForestRegressor(n_jobs=given[1]), n_jobs=given[0])
    _share_threads(bag, 4)
    assert (bag.n_jobs, bag.estimator.n_jobs) == expected


def test_a_regressors_warnings_reach_the_user() -> None:
    [warning] = trained(Lasso(1e-6, max_iter=1, tol=1e-12))[0].warnings
    assert "did not converge" in warning


def test_only_a_regressor_becomes_a_predictor() -> None:
    assert isinstance(hyfa.from_sklearn(EllipticEnvelope()), hyfa.Estimator)
    assert isinstance(hyfa.from_sklearn(StackingRegressor([("a", Ridge())])), hyfa.Predictor)
    with pytest.raises(TypeError, match="needs a regressor"):
        hyfa.from_sklearn(LogisticRegression())
    with pytest.raises(TypeError, match="are for a regressor"):
        hyfa.from_sklearn(LedoitWolf(), lags=1)


def write_predictions(study: Study, plugin: str, **predictors: str) -> None:
    returns = market(6, [f"{i:06}" for i in range(120)]).round(3)  # with ties
    index = pd.MultiIndex.from_product([returns.index, returns.columns], names=["date", "asset"])
    styles = pd.DataFrame(np.random.default_rng(1).normal(size=(len(index), 2)), index, ["size", "value"])
    blocks = [f'predict "{name}" {{\nwindow = 2\npredictor {each}\n}}\n' for name, each in predictors.items()]
    study.write(returns, [SERVED / plugin], study.exposures(styles), *blocks)


def test_least_squares_through_the_plugin_equals_the_built_in(study: Study) -> None:
    targets, names = ["trimmed", "rank"], {"theirs": "pca", "ours": "ols"}
    blocks = {f"{side}_{t}": f'"{name}" {{ target = "{t}" }}' for side, name in names.items() for t in targets}
    write_predictions(study, "regressors.py", **blocks)
    results = study.results("run")
    for target in targets:
        theirs, ours = (results.table(f"{side}_{target}_forecasts") for side in names)
        assert (len(theirs), theirs["asset"][1], theirs["date"][0]) == (3 * 120, "000001", pd.Timestamp("2024-01-04"))
        assert_allclose(theirs["forecast"], ours["forecast"], atol=1e-12)
    assert results.table("theirs_rank_scores")["chosen"].tolist() == [""] * 3


def test_a_predictor_can_refuse_a_job(study: Study) -> None:
    write_predictions(study, "faulty.py", p='"choosy" {}')
    assert "2 dates of ['size', 'value']" in study.attempt("run").stderr
