"""One series of forecasts from a predictor."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._arrays import Floats, read_only
from .._errors import Cancelled, ContractError
from .._predictor import MOST_LAGS, CrossSection, Predictor, Query, Trained, Training
from . import plugin_pb2 as pb
from .conversation import converse
from .library import Library
from .payload import Incoming, Outgoing
from .problems import expect, expect_texts, valid_text
from .threads import limit_threads


def predict(library: Library, requests: Iterator[pb.PredictRequest], context: Any) -> Iterator[pb.PredictResponse]:
    def start(choice: pb.Choice) -> Callable[[Any, Incoming, Outgoing], pb.Prediction]:
        predictor = library.configure(choice, Predictor)  # type: ignore[type-abstract]
        return _Session(predictor, lambda: not context.is_active()).answer

    return converse(library, requests, "round", start, pb.Prediction, lambda body: pb.PredictResponse(prediction=body))


class _Session:
    """Keeps the cross-sections that are still needed, and what was last learnt."""

    def __init__(self, predictor: Predictor, cancelled: Callable[[], bool]) -> None:
        expect("a predictor's lags", predictor.lags, Integral, "an int")
        if not 0 <= predictor.lags <= MOST_LAGS:
            raise ContractError(f"the predictor reads {predictor.lags} lags, and the most is {MOST_LAGS}")
        self._predictor = predictor
        self._cancelled = cancelled
        self._sections: list[CrossSection] = []
        self._trained: Trained | None = None
        self._use: list[int] | None = None  # what it was trained on

    def answer(self, round: pb.Round, incoming: Incoming, outgoing: Outgoing) -> pb.Prediction:
        lags, threads = self._predictor.lags, max(round.threads, 1)
        if self._sections and round.sections:
            self._sections[-1] = dataclasses.replace(self._sections[-1], returns=_numbers(round.returns))
        self._sections += [_decode_section(section, incoming) for section in round.sections]
        del self._sections[: -(1 + round.window + lags)]
        limit_threads(threads)

        prediction = pb.Prediction()
        if round.train:
            self._trained = self._train(round, threads)
            prediction.chosen.update({valid_text(name): float(value) for name, value in self._trained.chosen.items()})
            prediction.warnings.extend(map(valid_text, self._trained.warnings))
        recent = _narrowed(self._sections[-1 - lags :], self._use)
        prediction.returns.append(outgoing.matrix(self._forecast(recent, threads)))
        for feature in range(recent[-1].values.shape[1] if round.blank else 0):
            blanked = [_blanked(section, feature) for section in recent]
            prediction.returns.append(outgoing.matrix(self._forecast(blanked, threads)))
        return prediction

    def _train(self, round: pb.Round, threads: int) -> Trained:
        use = list(round.use.items) if round.HasField("use") else None
        state = self._trained.state if self._trained and use == self._use else None
        self._trained, self._use = None, use
        past = _narrowed(self._sections[:-1], use)
        first = max(len(past) - round.window, 0)
        if all(np.isnan(section.returns).all() for section in past[first:]):
            raise ContractError("the window has no returns to learn from")
        features = tuple(round.features) if use is None else tuple(round.features[j] for j in use)
        training = Training(features, past[first:], past[:first], state, round.seed, threads, self._cancelled)
        return _checked(self._predictor.train(training))

    def _forecast(self, recent: Sequence[CrossSection], threads: int) -> Floats:
        """Return one row, in memory of its own. The host checks the numbers."""
        if self._trained is None:
            raise ContractError("the first round must train")
        if self._cancelled():
            raise Cancelled
        forecasts = np.asarray(self._trained.forecaster(Query(recent[-1], recent[:-1], threads)))
        assets = len(recent[-1].assets)
        if forecasts.dtype.kind not in "fiu":
            raise ContractError(f"the forecasts must be real numbers, but are {forecasts.dtype}")
        if forecasts.shape not in ((assets,), (assets, 1)):
            raise ContractError(f"the forecasts must have shape (assets,) = ({assets},), but have {forecasts.shape}")
        return forecasts.astype(np.float64).reshape(1, assets)


def _checked(answer: Any) -> Trained:
    trained = answer if isinstance(answer, Trained) else Trained(answer)
    expect("what train returns", trained.forecaster, Callable, "a function of a hyfa.Query, or a hyfa.Trained with one")
    expect("Trained.state", trained.state, bytes | None, "bytes")
    expect("Trained.chosen", trained.chosen, Mapping, "a dict")
    for name, value in trained.chosen.items():
        expect("each key of Trained.chosen", name, str, "a str")
        expect(f"Trained.chosen[{name!r}]", value, Real, "a number")
    expect_texts("Trained.warnings", trained.warnings)
    return trained


def _numbers(items: Sequence[float]) -> Floats:
    return read_only(np.array(items, np.float64))


def _decode_section(section: pb.CrossSection, payload: Incoming) -> CrossSection:
    values = read_only(payload.matrix(section.values).copy())  # a view would keep the whole payload alive
    assets = read_only(np.array(section.assets, np.int64))
    return CrossSection(np.datetime64(section.date, "us"), assets, values, _numbers(section.returns))


def _narrowed(sections: Sequence[CrossSection], features: list[int] | None) -> tuple[CrossSection, ...]:
    if features is None:
        return tuple(sections)
    return tuple(dataclasses.replace(s, values=read_only(s.values.take(features, axis=1))) for s in sections)


def _blanked(section: CrossSection, feature: int) -> CrossSection:
    values = section.values.copy()
    values[:, feature] = 0
    return dataclasses.replace(section, values=read_only(values))
