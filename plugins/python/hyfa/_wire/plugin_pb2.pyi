from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Answers(_message.Message):
    __slots__ = ["explanation", "fits", "models", "moments", "problems"]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    FITS_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    MOMENTS_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    explanation: Explanation
    fits: _containers.RepeatedCompositeFieldContainer[Fit]
    models: _containers.RepeatedCompositeFieldContainer[Model]
    moments: _containers.RepeatedCompositeFieldContainer[Moments]
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    def __init__(self, problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., fits: _Optional[_Iterable[_Union[Fit, _Mapping]]] = ..., models: _Optional[_Iterable[_Union[Model, _Mapping]]] = ..., explanation: _Optional[_Union[Explanation, _Mapping]] = ..., moments: _Optional[_Iterable[_Union[Moments, _Mapping]]] = ...) -> None: ...

class AttendRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class AttendResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Batch(_message.Message):
    __slots__ = ["explain", "export_moments", "fetch", "half_life", "recurring", "release", "requests", "seed", "threads", "tuning", "updates", "window"]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    EXPORT_MOMENTS_FIELD_NUMBER: _ClassVar[int]
    FETCH_FIELD_NUMBER: _ClassVar[int]
    HALF_LIFE_FIELD_NUMBER: _ClassVar[int]
    RECURRING_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    TUNING_FIELD_NUMBER: _ClassVar[int]
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    explain: Set
    export_moments: bool
    fetch: _containers.RepeatedScalarFieldContainer[int]
    half_life: float
    recurring: bool
    release: _containers.RepeatedScalarFieldContainer[int]
    requests: _containers.RepeatedCompositeFieldContainer[FitRequest]
    seed: int
    threads: int
    tuning: bytes
    updates: _containers.RepeatedCompositeFieldContainer[Update]
    window: int
    def __init__(self, release: _Optional[_Iterable[int]] = ..., updates: _Optional[_Iterable[_Union[Update, _Mapping]]] = ..., requests: _Optional[_Iterable[_Union[FitRequest, _Mapping]]] = ..., fetch: _Optional[_Iterable[int]] = ..., half_life: _Optional[float] = ..., window: _Optional[int] = ..., seed: _Optional[int] = ..., recurring: bool = ..., threads: _Optional[int] = ..., tuning: _Optional[bytes] = ..., explain: _Optional[_Union[Set, _Mapping]] = ..., export_moments: bool = ...) -> None: ...

class Candidate(_message.Message):
    __slots__ = ["columns", "name"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    name: str
    def __init__(self, name: _Optional[str] = ..., columns: _Optional[_Iterable[str]] = ...) -> None: ...

class Capabilities(_message.Message):
    __slots__ = ["exposures", "fields", "gaps", "loglik", "own_memory", "past_exposures", "series"]
    EXPOSURES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    GAPS_FIELD_NUMBER: _ClassVar[int]
    LOGLIK_FIELD_NUMBER: _ClassVar[int]
    OWN_MEMORY_FIELD_NUMBER: _ClassVar[int]
    PAST_EXPOSURES_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    exposures: bool
    fields: _containers.RepeatedScalarFieldContainer[str]
    gaps: bool
    loglik: bool
    own_memory: bool
    past_exposures: bool
    series: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, exposures: bool = ..., past_exposures: bool = ..., gaps: bool = ..., fields: _Optional[_Iterable[str]] = ..., series: _Optional[_Iterable[str]] = ..., loglik: bool = ..., own_memory: bool = ...) -> None: ...

class Cell(_message.Message):
    __slots__ = ["asset", "period", "span", "value"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    SPAN_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    asset: int
    period: int
    span: int
    value: float
    def __init__(self, period: _Optional[int] = ..., asset: _Optional[int] = ..., value: _Optional[float] = ..., span: _Optional[int] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ["kind", "name", "options"]
    class OptionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    name: str
    options: _containers.MessageMap[str, Value]
    def __init__(self, name: _Optional[str] = ..., options: _Optional[_Mapping[str, Value]] = ..., kind: _Optional[str] = ...) -> None: ...

class Component(_message.Message):
    __slots__ = ["capabilities", "fingerprint", "help", "kind", "name", "options"]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    capabilities: Capabilities
    fingerprint: str
    help: str
    kind: str
    name: str
    options: _containers.RepeatedCompositeFieldContainer[Option]
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., help: _Optional[str] = ..., options: _Optional[_Iterable[_Union[Option, _Mapping]]] = ..., capabilities: _Optional[_Union[Capabilities, _Mapping]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class CrossSection(_message.Message):
    __slots__ = ["assets", "date", "returns", "values"]
    ASSETS_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    assets: _containers.RepeatedScalarFieldContainer[int]
    date: int
    returns: _containers.RepeatedScalarFieldContainer[float]
    values: Matrix
    def __init__(self, date: _Optional[int] = ..., assets: _Optional[_Iterable[int]] = ..., values: _Optional[_Union[Matrix, _Mapping]] = ..., returns: _Optional[_Iterable[float]] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ["fingerprint"]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bool
    def __init__(self, fingerprint: bool = ...) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ["components"]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    components: _containers.RepeatedCompositeFieldContainer[Component]
    def __init__(self, components: _Optional[_Iterable[_Union[Component, _Mapping]]] = ...) -> None: ...

class EstimateRequest(_message.Message):
    __slots__ = ["batch", "open", "payload"]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    batch: Batch
    open: Choice
    payload: Payload
    def __init__(self, payload: _Optional[_Union[Payload, _Mapping]] = ..., open: _Optional[_Union[Choice, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ...) -> None: ...

class EstimateResponse(_message.Message):
    __slots__ = ["answers", "payload"]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    answers: Answers
    payload: Payload
    def __init__(self, payload: _Optional[_Union[Payload, _Mapping]] = ..., answers: _Optional[_Union[Answers, _Mapping]] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ["alpha_ts", "alphas", "factor_returns", "residuals"]
    ALPHAS_FIELD_NUMBER: _ClassVar[int]
    ALPHA_TS_FIELD_NUMBER: _ClassVar[int]
    FACTOR_RETURNS_FIELD_NUMBER: _ClassVar[int]
    RESIDUALS_FIELD_NUMBER: _ClassVar[int]
    alpha_ts: _containers.RepeatedScalarFieldContainer[float]
    alphas: _containers.RepeatedScalarFieldContainer[float]
    factor_returns: Matrix
    residuals: Matrix
    def __init__(self, factor_returns: _Optional[_Union[Matrix, _Mapping]] = ..., residuals: _Optional[_Union[Matrix, _Mapping]] = ..., alphas: _Optional[_Iterable[float]] = ..., alpha_ts: _Optional[_Iterable[float]] = ...) -> None: ...

class Exposures(_message.Message):
    __slots__ = ["candidates", "date", "values"]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    date: int
    values: Matrix
    def __init__(self, date: _Optional[int] = ..., candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., values: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...

class Fit(_message.Message):
    __slots__ = ["iterations", "loglik", "state", "unconverged", "warnings"]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    LOGLIK_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    UNCONVERGED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    iterations: int
    loglik: float
    state: bytes
    unconverged: bool
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, loglik: _Optional[float] = ..., iterations: _Optional[int] = ..., unconverged: bool = ..., warnings: _Optional[_Iterable[str]] = ..., state: _Optional[bytes] = ...) -> None: ...

class FitRequest(_message.Message):
    __slots__ = ["export_state", "from_handle", "set", "start", "to_handle"]
    EXPORT_STATE_FIELD_NUMBER: _ClassVar[int]
    FROM_HANDLE_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TO_HANDLE_FIELD_NUMBER: _ClassVar[int]
    export_state: bool
    from_handle: int
    set: Set
    start: bytes
    to_handle: int
    def __init__(self, set: _Optional[_Union[Set, _Mapping]] = ..., from_handle: _Optional[int] = ..., to_handle: _Optional[int] = ..., start: _Optional[bytes] = ..., export_state: bool = ...) -> None: ...

class Indexes(_message.Message):
    __slots__ = ["items"]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, items: _Optional[_Iterable[int]] = ...) -> None: ...

class Matrix(_message.Message):
    __slots__ = ["cols", "offset", "rows", "stride"]
    COLS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    STRIDE_FIELD_NUMBER: _ClassVar[int]
    cols: int
    offset: int
    rows: int
    stride: int
    def __init__(self, rows: _Optional[int] = ..., cols: _Optional[int] = ..., stride: _Optional[int] = ..., offset: _Optional[int] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ["assets", "covariance", "exposures", "factor_covariance", "factors", "specific"]
    ASSETS_FIELD_NUMBER: _ClassVar[int]
    COVARIANCE_FIELD_NUMBER: _ClassVar[int]
    EXPOSURES_FIELD_NUMBER: _ClassVar[int]
    FACTORS_FIELD_NUMBER: _ClassVar[int]
    FACTOR_COVARIANCE_FIELD_NUMBER: _ClassVar[int]
    SPECIFIC_FIELD_NUMBER: _ClassVar[int]
    assets: Indexes
    covariance: Matrix
    exposures: Matrix
    factor_covariance: Matrix
    factors: _containers.RepeatedScalarFieldContainer[str]
    specific: Matrix
    def __init__(self, assets: _Optional[_Union[Indexes, _Mapping]] = ..., factors: _Optional[_Iterable[str]] = ..., exposures: _Optional[_Union[Matrix, _Mapping]] = ..., factor_covariance: _Optional[_Union[Matrix, _Mapping]] = ..., specific: _Optional[_Union[Matrix, _Mapping]] = ..., covariance: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...

class Moments(_message.Message):
    __slots__ = ["half_life", "periods", "removed", "s", "weight", "window"]
    HALF_LIFE_FIELD_NUMBER: _ClassVar[int]
    PERIODS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    S_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    half_life: float
    periods: int
    removed: int
    s: Matrix
    weight: float
    window: int
    def __init__(self, half_life: _Optional[float] = ..., window: _Optional[int] = ..., periods: _Optional[int] = ..., weight: _Optional[float] = ..., removed: _Optional[int] = ..., s: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...

class Numbers(_message.Message):
    __slots__ = ["items"]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, items: _Optional[_Iterable[float]] = ...) -> None: ...

class Option(_message.Message):
    __slots__ = ["choices", "default_value", "help", "max", "min", "name", "reads", "type"]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    READS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedScalarFieldContainer[str]
    default_value: Value
    help: str
    max: float
    min: float
    name: str
    reads: str
    type: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., default_value: _Optional[_Union[Value, _Mapping]] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., choices: _Optional[_Iterable[str]] = ..., help: _Optional[str] = ..., reads: _Optional[str] = ...) -> None: ...

class Payload(_message.Message):
    __slots__ = ["chunk", "file", "size"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    file: str
    size: int
    def __init__(self, chunk: _Optional[bytes] = ..., file: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class PlanRequest(_message.Message):
    __slots__ = ["assets", "budget", "candidates", "choice", "periods", "selected"]
    ASSETS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    PERIODS_FIELD_NUMBER: _ClassVar[int]
    SELECTED_FIELD_NUMBER: _ClassVar[int]
    assets: int
    budget: int
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    choice: Choice
    periods: int
    selected: bool
    def __init__(self, choice: _Optional[_Union[Choice, _Mapping]] = ..., assets: _Optional[int] = ..., periods: _Optional[int] = ..., candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., selected: bool = ..., budget: _Optional[int] = ...) -> None: ...

class PlanResponse(_message.Message):
    __slots__ = ["budget", "lags", "problems", "sets"]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    LAGS_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    budget: int
    lags: int
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    sets: int
    def __init__(self, problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., budget: _Optional[int] = ..., sets: _Optional[int] = ..., lags: _Optional[int] = ...) -> None: ...

class PredictRequest(_message.Message):
    __slots__ = ["open", "payload", "round"]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    open: Choice
    payload: Payload
    round: Round
    def __init__(self, payload: _Optional[_Union[Payload, _Mapping]] = ..., open: _Optional[_Union[Choice, _Mapping]] = ..., round: _Optional[_Union[Round, _Mapping]] = ...) -> None: ...

class PredictResponse(_message.Message):
    __slots__ = ["payload", "prediction"]
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    payload: Payload
    prediction: Prediction
    def __init__(self, payload: _Optional[_Union[Payload, _Mapping]] = ..., prediction: _Optional[_Union[Prediction, _Mapping]] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ["chosen", "problems", "returns", "warnings"]
    class ChosenEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CHOSEN_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    chosen: _containers.ScalarMap[str, float]
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    returns: _containers.RepeatedCompositeFieldContainer[Matrix]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., returns: _Optional[_Iterable[_Union[Matrix, _Mapping]]] = ..., chosen: _Optional[_Mapping[str, float]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Problem(_message.Message):
    __slots__ = ["message", "path"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    message: str
    path: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, message: _Optional[str] = ..., path: _Optional[_Iterable[str]] = ...) -> None: ...

class Round(_message.Message):
    __slots__ = ["blank", "features", "returns", "sections", "seed", "threads", "train", "tuning", "use", "window"]
    BLANK_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    SECTIONS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    TRAIN_FIELD_NUMBER: _ClassVar[int]
    TUNING_FIELD_NUMBER: _ClassVar[int]
    USE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    blank: bool
    features: _containers.RepeatedScalarFieldContainer[str]
    returns: _containers.RepeatedScalarFieldContainer[float]
    sections: _containers.RepeatedCompositeFieldContainer[CrossSection]
    seed: int
    threads: int
    train: bool
    tuning: bytes
    use: Indexes
    window: int
    def __init__(self, features: _Optional[_Iterable[str]] = ..., returns: _Optional[_Iterable[float]] = ..., sections: _Optional[_Iterable[_Union[CrossSection, _Mapping]]] = ..., train: bool = ..., window: _Optional[int] = ..., use: _Optional[_Union[Indexes, _Mapping]] = ..., blank: bool = ..., seed: _Optional[int] = ..., threads: _Optional[int] = ..., tuning: _Optional[bytes] = ...) -> None: ...

class SelectRequest(_message.Message):
    __slots__ = ["logliks", "open", "step"]
    LOGLIKS_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    logliks: Numbers
    open: Choice
    step: Step
    def __init__(self, open: _Optional[_Union[Choice, _Mapping]] = ..., step: _Optional[_Union[Step, _Mapping]] = ..., logliks: _Optional[_Union[Numbers, _Mapping]] = ...) -> None: ...

class SelectResponse(_message.Message):
    __slots__ = ["in_sample", "problems", "selection"]
    IN_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    SELECTION_FIELD_NUMBER: _ClassVar[int]
    in_sample: Sets
    problems: _containers.RepeatedCompositeFieldContainer[Problem]
    selection: Selection
    def __init__(self, problems: _Optional[_Iterable[_Union[Problem, _Mapping]]] = ..., in_sample: _Optional[_Union[Sets, _Mapping]] = ..., selection: _Optional[_Union[Selection, _Mapping]] = ...) -> None: ...

class Selection(_message.Message):
    __slots__ = ["choice", "proposals", "state"]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    PROPOSALS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    choice: int
    proposals: _containers.RepeatedCompositeFieldContainer[Set]
    state: bytes
    def __init__(self, proposals: _Optional[_Iterable[_Union[Set, _Mapping]]] = ..., choice: _Optional[int] = ..., state: _Optional[bytes] = ...) -> None: ...

class Set(_message.Message):
    __slots__ = ["candidates", "statistical"]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    STATISTICAL_FIELD_NUMBER: _ClassVar[int]
    candidates: _containers.RepeatedScalarFieldContainer[int]
    statistical: int
    def __init__(self, candidates: _Optional[_Iterable[int]] = ..., statistical: _Optional[int] = ...) -> None: ...

class Sets(_message.Message):
    __slots__ = ["items"]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[Set]
    def __init__(self, items: _Optional[_Iterable[_Union[Set, _Mapping]]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ["budget", "candidates", "scores", "seed", "state"]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    budget: int
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    scores: _containers.RepeatedCompositeFieldContainer[Numbers]
    seed: int
    state: bytes
    def __init__(self, candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ..., budget: _Optional[int] = ..., scores: _Optional[_Iterable[_Union[Numbers, _Mapping]]] = ..., state: _Optional[bytes] = ..., seed: _Optional[int] = ...) -> None: ...

class Texts(_message.Message):
    __slots__ = ["items"]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, items: _Optional[_Iterable[str]] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ["assets", "cells", "dates", "exposures", "fields", "moments", "returns", "series", "universe"]
    class FieldsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Matrix
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...
    class SeriesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Numbers
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Numbers, _Mapping]] = ...) -> None: ...
    ASSETS_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    DATES_FIELD_NUMBER: _ClassVar[int]
    EXPOSURES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    MOMENTS_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    UNIVERSE_FIELD_NUMBER: _ClassVar[int]
    assets: _containers.RepeatedScalarFieldContainer[str]
    cells: _containers.RepeatedCompositeFieldContainer[Cell]
    dates: _containers.RepeatedScalarFieldContainer[int]
    exposures: _containers.RepeatedCompositeFieldContainer[Exposures]
    fields: _containers.MessageMap[str, Matrix]
    moments: _containers.RepeatedCompositeFieldContainer[Moments]
    returns: Matrix
    series: _containers.MessageMap[str, Numbers]
    universe: Indexes
    def __init__(self, assets: _Optional[_Iterable[str]] = ..., dates: _Optional[_Iterable[int]] = ..., returns: _Optional[_Union[Matrix, _Mapping]] = ..., fields: _Optional[_Mapping[str, Matrix]] = ..., series: _Optional[_Mapping[str, Numbers]] = ..., cells: _Optional[_Iterable[_Union[Cell, _Mapping]]] = ..., exposures: _Optional[_Iterable[_Union[Exposures, _Mapping]]] = ..., universe: _Optional[_Union[Indexes, _Mapping]] = ..., moments: _Optional[_Iterable[_Union[Moments, _Mapping]]] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ["flag", "number", "text", "texts", "whole"]
    FLAG_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    flag: bool
    number: float
    text: str
    texts: Texts
    whole: int
    def __init__(self, flag: bool = ..., whole: _Optional[int] = ..., number: _Optional[float] = ..., text: _Optional[str] = ..., texts: _Optional[_Union[Texts, _Mapping]] = ...) -> None: ...
