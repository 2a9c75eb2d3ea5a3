"""What an author declares and returns, checked without a host."""

import re
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Literal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import hyfa
from hyfa._wire import plugin_pb2 as pb
from hyfa._wire.estimate import estimate
from hyfa._wire.library import Library

ONES = np.ones(3)


@dataclass
class Canned(hyfa.Estimator):
    _answer: object = None

    def fit(self, problem: hyfa.Problem) -> object:
        return self._answer(problem) if callable(self._answer) else self._answer


def converse(answer: object, *batches: pb.Batch, assets: int = 3) -> list[pb.EstimateResponse]:
    """Return the responses to batches, by default to one that fits and fetches."""
    batches = batches or (pb.Batch(requests=[pb.FitRequest(to_handle=1)], fetch=[1]),)
    batches[0].updates.add(assets=map(str, range(assets)))
    requests = [pb.EstimateRequest(open=pb.Choice(name="canned")), *(pb.EstimateRequest(batch=b) for b in batches)]
    return list(estimate(Library([Canned(answer)]), iter(requests), SimpleNamespace(is_active=lambda: True)))[1:]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "what fit returns must be a hyfa.FactorModel, a hyfa.CovarianceModel or a hyfa.Fit, but is None"),
        (np.eye(3), "but is of type ndarray"),
        (hyfa.CovarianceModel(np.eye(2)), "covariance must have shape (assets, assets) = (3, 3), but has (2, 2)"),
        (hyfa.CovarianceModel(np.tri(3)), "covariance is not symmetric"),
        (hyfa.CovarianceModel(np.eye(3, dtype=complex)), "must hold real numbers, but holds complex128"),
        (hyfa.FactorModel(specific=np.eye(3)), "specific must have shape (assets,) = (3,), but has (3, 3)"),
        (hyfa.FactorModel(specific=ONES, exposures=np.ones((2, 3))), "(assets, factors) = (3, k), but has (2, 3)"),
        (hyfa.FactorModel(specific=ONES, exposures=np.ones((3, 2)), factor_covariance=np.eye(3)), "= (2, 2), but"),
        (hyfa.FactorModel(specific=ONES, factors=["size"]), "names 1 factors, but its exposures have 0 columns"),
        (hyfa.FactorModel(specific=ONES, factors="size"), "factors must be a list of str, but is 'size'"),
        (hyfa.FactorModel(specific=ONES, assets=ONES > 0), "np.flatnonzero turns a mask into one"),
        (hyfa.FactorModel(specific=ONES, assets=[2, 1, 0]), "must be ascending column numbers below 3"),
        (hyfa.Fit(hyfa.FactorModel(specific=ONES), state=ONES), "Fit.state must be bytes, but is of type ndarray"),
    ],
)
def test_a_wrong_answer_is_explained(answer: object, message: str) -> None:
    [problem] = converse(answer)[-1].answers.problems
    assert message in problem.message
    assert "Traceback" not in problem.message


def test_a_model_travels_in_chunks_whatever_its_layout() -> None:
    exposures = np.arange(400 * 399, dtype=np.float32).reshape(399, 400).T
    model = hyfa.FactorModel(specific=np.arange(400), exposures=exposures, factors=["size"], assets=range(1, 401))
    responses = converse(model, assets=401)
    assert [len(each.payload.chunk) for each in responses[:-1]] == [1 << 20] * 2
    numbers = np.frombuffer(b"".join(each.payload.chunk for each in responses), "<f8")
    [sent] = responses[-1].answers.models
    assert_array_equal(numbers[sent.exposures.offset :][: exposures.size].reshape(400, 399), exposures)
    assert (sent.factors[:2], sent.assets.items[0]) == (["size", "stat_1"], 1)


def test_a_state_can_be_exported_restored_and_released() -> None:
    def extend(problem: hyfa.Problem) -> hyfa.Fit:
        return hyfa.Fit(hyfa.FactorModel(specific=ONES), state=problem.start + b"+")

    _, warm, released = converse(
        extend,
        pb.Batch(requests=[pb.FitRequest(start=b"saved", to_handle=1)]),
        pb.Batch(requests=[pb.FitRequest(from_handle=1, to_handle=2, export_state=True)]),
        pb.Batch(release=[1], requests=[pb.FitRequest(from_handle=1, to_handle=3)]),
    )
    assert warm.answers.fits[0].state == b"saved++"
    assert released.answers.problems[0].message == "no fit has the handle 1"


@dataclass(frozen=True)
class PCAWithOptions(hyfa.Estimator):
    """Two
    lines.

    More."""

    share: float = hyfa.option(1, min=0, max=1, help="of it")
    count: int | None = None
    solver: Literal["em", "newton"] = "em"
    blocks: list[str] = hyfa.option(["a"])  # noqa: RUF009
    labels: tuple[Literal["x", "y"], ...] = ()
    robust: bool = False

    def fit(self, problem: hyfa.Problem) -> hyfa.Model:
        return hyfa.FactorModel(specific=ONES)


def test_fields_become_options() -> None:
    library = Library([PCAWithOptions(robust=True)])
    [described] = library.describe(pb.DescribeRequest(fingerprint=True)).components
    assert (described.name, described.help, len(described.fingerprint)) == ("pca_with_options", "Two lines.", 64)
    assert list(described.options) == [
        pb.Option(name="share", type="float", default_value={"number": 1}, min=0, max=1, help="of it"),
        pb.Option(name="count", type="int"),
        pb.Option(name="solver", type="string", default_value={"text": "em"}, choices=["em", "newton"]),
        pb.Option(name="blocks", type="strings", default_value={"texts": {"items": ["a"]}}),
        pb.Option(name="labels", type="strings", default_value={"texts": {}}, choices=["x", "y"]),
        pb.Option(name="robust", type="bool", default_value={"flag": True}),
    ]
    options = {"count": pb.Value(whole=0), "labels": pb.Value(texts={"items": ["y"]})}
    configured = library.configure(pb.Choice(name=described.name, options=options), hyfa.Estimator)
    assert configured == PCAWithOptions(count=0, labels=("y",), robust=True)


class Undecorated(Canned):
    share: float = hyfa.option(0.5)


@dataclass
class WithArray(Canned):
    target: hyfa.Floats | None = None


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ([Canned], "serve an instance, Canned()"),
        ([Canned(), Canned()], "two components are named 'canned'"),
        ([Undecorated()], "needs the decorator @dataclass"),
        ([WithArray()], "WithArray.target cannot be an option"),
        ([PCAWithOptions(count=0.5)], "option count must be of type int, but is 0.5"),
    ],
)
def test_a_wrong_declaration_is_explained(components: list[hyfa.Component], message: str) -> None:
    with pytest.raises(SystemExit, match=re.escape(message)):
        hyfa.serve(*components)
