"""The components that a plugin serves: describing, configuring and planning."""

import dataclasses
import operator
import sys
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

from .._component import Capabilities, Component, Shape
from .._errors import ContractError
from .._estimator import Estimator
from .._options import Option, Value
from .._predictor import Predictor
from .._selector import Selector
from . import plugin_pb2 as pb
from .messages import decode_candidates, optional
from .problems import encode_problems, expect, expect_texts

_Kind = TypeVar("_Kind", bound=Component)


class Library:
    def __init__(self, components: Sequence[Component]) -> None:
        if not components:
            raise ContractError("there is nothing to serve")
        self._components: dict[tuple[str, bool], Component] = {}  # by name, and whether it is a predictor
        self._loaded = list(sys.modules)  # before a plan or a fit adds to them
        self.check_imports: Callable[[], None] = lambda: None  # raises if code has run that no fingerprint covers
        self._descriptions = [_describe(component) for component in components]
        for component, description in zip(components, self._descriptions, strict=True):
            key = description.name, isinstance(component, Predictor)
            if key in self._components:
                raise ContractError(f"two components are named {description.name!r}; give one a `name` of its own")
            self._components[key] = component

    def describe(self, request: pb.DescribeRequest) -> pb.DescribeResponse:
        response = pb.DescribeResponse(components=self._descriptions)
        if request.fingerprint:
            from .fingerprint import Fingerprints  # which is slow to import

            fingerprints = Fingerprints(list(self._components.values()), self._loaded)
            self.check_imports = fingerprints.sources.check
            for description, digest in zip(response.components, fingerprints.digests, strict=True):
                description.fingerprint = digest
        return response

    def plan(self, request: pb.PlanRequest) -> pb.PlanResponse:
        candidates, budget = decode_candidates(request.candidates), optional(request, "budget")
        shape = Shape(request.assets, request.periods, candidates, request.selected, budget)
        try:
            component = self.configure(request.choice, Component)
            budget = component.plan(shape)
            expect("what plan returns", budget, Integral | None, "a budget of factors, or None")
            lags = component.lags if isinstance(component, Predictor) and isinstance(component.lags, int) else None
            return pb.PlanResponse(budget=None if budget is None else operator.index(budget), lags=lags)
        except BaseException as error:
            return pb.PlanResponse(problems=encode_problems(error))

    def configure(self, choice: pb.Choice, kind: type[_Kind]) -> _Kind:
        """Return the chosen component, with the chosen options."""
        options = {name: _decode_value(value) for name, value in choice.options.items()}
        component = self._components.get((choice.name, choice.kind == "predictor"))
        component = component and component._configured(options)
        if not isinstance(component, kind):
            raise ContractError(f"no {kind.__name__.lower()} is named {choice.name!r}")
        return component


def _describe(component: Component) -> pb.Component:
    if isinstance(component, type):
        raise ContractError(f"serve an instance, {component.__name__}(), and not its class")
    expect("a component", component, Estimator | Selector | Predictor, "a hyfa.Estimator, Selector or Predictor")
    name, kind = component._name(), "predictor" if isinstance(component, Predictor) else "selector"
    description = pb.Component(name=name, kind=kind, help=component._help())
    description.options.extend(_encode_option(name, option) for option in component._options())
    if isinstance(component, Estimator):
        can = component.capabilities
        expect(f"{name}'s capabilities", can, Capabilities, "a hyfa.Capabilities")
        expect_texts(f"{name}'s fields", can.fields)
        expect_texts(f"{name}'s series", can.series)
        description.kind = "estimator"
        description.capabilities.CopyFrom(pb.Capabilities(**dataclasses.asdict(can)))
    return description


def _encode_option(owner: str, option: Option) -> pb.Option:
    default = None
    if option.default is not None:
        default = _encode_value(f"the default of {owner}'s option {option.name}", option.type, option.default)
    return pb.Option(
        name=option.name,
        type=option.type,
        default_value=default,
        min=option.min,
        max=option.max,
        choices=option.choices,
        help=option.help,
        reads=option.reads,
    )


def _encode_value(what: str, kind: str, value: Any) -> pb.Value:
    if kind == "strings":
        expect_texts(what, value)
        return pb.Value(texts=pb.Texts(items=value))
    field, wanted = {
        "bool": ("flag", bool),
        "int": ("whole", Integral),
        "float": ("number", Real),
        "string": ("text", str),
    }[kind]
    expect(what, value, wanted, f"of type {kind}")
    return pb.Value(**{field: value})


def _decode_value(value: pb.Value) -> Value:
    field = value.WhichOneof("value")
    return list(value.texts.items) if field == "texts" else getattr(value, field or "")
