"""One model's session with an estimator."""

from collections.abc import Callable, Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._arrays import read_only
from .._errors import ContractError
from .._estimator import Estimator, Fit, Problem
from .._exposures import Exposures
from .._history import History, Span, Update
from .._memory import Memory
from .._model import Model
from .._moments import RunningMoments
from . import plugin_pb2 as pb
from .conversation import converse
from .library import Library
from .messages import decode_candidates, decode_set, optional
from .models import CheckedModel, check_model
from .payload import Incoming, Outgoing
from .problems import expect, expect_texts, valid_text
from .threads import limit_threads


def estimate(library: Library, requests: Iterator[pb.EstimateRequest], context: Any) -> Iterator[pb.EstimateResponse]:
    def start(choice: pb.Choice) -> Callable[[Any, Incoming, Outgoing], pb.Answers]:
        estimator = library.configure(choice, Estimator)  # type: ignore[type-abstract]
        return _Session(estimator, lambda: not context.is_active()).answer

    return converse(library, requests, "batch", start, pb.Answers, lambda body: pb.EstimateResponse(answers=body))


class _Session:
    """Keeps one model's history, and its fits by handle."""

    def __init__(self, estimator: Estimator, cancelled: Callable[[], bool]) -> None:
        self._estimator = estimator
        self._cancelled = cancelled
        self._history = History()
        self._states: dict[int, bytes | None] = {}
        self._models: dict[int, CheckedModel] = {}  # until they are fetched

    def answer(self, batch: pb.Batch, incoming: Incoming, outgoing: Outgoing) -> pb.Answers:
        for handle in batch.release:
            self._states.pop(handle, None)
            self._models.pop(handle, None)
        for update in batch.updates:
            self._history._apply(_decode_update(update, incoming))
        if not self._estimator.capabilities.past_exposures:
            self._history._forget_past_exposures()
        limit_threads(max(batch.threads, 1))
        answers = pb.Answers(fits=[self._fit(batch, request) for request in batch.requests])
        for handle in batch.fetch:
            if handle not in self._models:
                raise ContractError(f"no model has the handle {handle}")
            answers.models.append(self._models.pop(handle).encode(outgoing))
        if batch.export_moments:
            answers.moments.extend(_encode_moments(moments, outgoing) for moments in self._history._moments.values())
        return answers

    def _fit(self, batch: pb.Batch, request: pb.FitRequest) -> pb.Fit:
        if request.from_handle and request.from_handle not in self._states:
            raise ContractError(f"no fit has the handle {request.from_handle}")
        problem = Problem(
            self._history,
            Memory(batch.half_life or None, batch.window or None),
            decode_set(request.set),
            start=self._states[request.from_handle] if request.from_handle else optional(request, "start"),
            seed=batch.seed,
            recurring=batch.recurring,
            threads=max(batch.threads, 1),
            cancelled=self._cancelled,
        )
        problem.raise_if_cancelled()
        fit = self._check(self._estimator.fit(problem))
        model = check_model(fit.model, len(self._history.assets))

        # An estimator may reuse its arrays, so only a model that leaves before the next fit goes uncopied.
        leaves_at_once = request.to_handle == batch.requests[-1].to_handle and request.to_handle in batch.fetch
        self._models[request.to_handle] = model if leaves_at_once else model.copy()
        self._states[request.to_handle] = fit.state
        return pb.Fit(
            loglik=float(fit.loglik or 0),
            iterations=int(fit.iterations),
            unconverged=not fit.converged,
            warnings=map(valid_text, fit.warnings),
            state=fit.state if request.export_state else None,
        )

    def _check(self, answer: Model | Fit) -> Fit:
        expect("what fit returns", answer, Model | Fit, "a hyfa.FactorModel, a hyfa.CovarianceModel or a hyfa.Fit")
        fit = answer if isinstance(answer, Fit) else Fit(answer)
        expect("Fit.model", fit.model, Model, "a hyfa.FactorModel or a hyfa.CovarianceModel")
        expect("Fit.state", fit.state, bytes | None, "bytes")
        expect("Fit.iterations", fit.iterations, Integral, "an int")
        expect_texts("Fit.warnings", fit.warnings)
        if self._estimator.capabilities.loglik or fit.loglik is not None:
            expect("Fit.loglik", fit.loglik, Real, "a number, with the capability loglik")
        return fit


def _decode_update(update: pb.Update, payload: Incoming) -> Update:
    return Update(
        assets=update.assets,
        dates=np.array(update.dates, np.int64).astype("datetime64[us]"),
        returns=payload.matrix(update.returns),
        fields={name: payload.matrix(matrix) for name, matrix in update.fields.items()},
        series={name: np.array(numbers.items, np.float64) for name, numbers in update.series.items()},
        cells=[Span(cell.period, cell.asset, cell.value, cell.span) for cell in update.cells],
        exposures=[_decode_exposures(exposures, payload) for exposures in update.exposures],
        universe=np.array(update.universe.items, np.int64) if update.HasField("universe") else None,
        moments=[_decode_moments(moments, payload) for moments in update.moments],
    )


def _encode_moments(moments: RunningMoments, payload: Outgoing) -> pb.Moments:
    return pb.Moments(
        half_life=moments.memory.half_life,
        window=moments.memory.window,
        periods=moments.periods,
        weight=moments.weight,
        removed=moments.removed,
        s=payload.matrix(moments.s),
    )


def _decode_moments(moments: pb.Moments, payload: Incoming) -> RunningMoments:
    memory = Memory(moments.half_life or None, moments.window or None)
    return RunningMoments(memory, moments.periods, moments.weight, moments.removed, payload.matrix(moments.s).copy())


def _decode_exposures(exposures: pb.Exposures, payload: Incoming) -> Exposures:
    values = read_only(payload.matrix(exposures.values).T.copy())  # a view would keep the whole payload alive
    date = np.datetime64(exposures.date, "us") if exposures.HasField("date") else None
    return Exposures(decode_candidates(exposures.candidates), values, date)
