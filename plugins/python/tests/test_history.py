import numpy as np
import pytest
from harness import decayed, market
from numpy.testing import assert_allclose, assert_array_equal

import hyfa
from hyfa._history import Update

NAN = float("nan")


def update(rows: hyfa.Floats, assets: tuple[str, ...] = (), **rest: object) -> Update:
    return Update(assets, np.zeros(len(rows), "datetime64[us]"), np.array(rows, float), **rest)


@pytest.mark.parametrize("stride", [1, 3, 25])
@pytest.mark.parametrize("memory", [hyfa.Memory(window=20), hyfa.Memory(half_life=0.5), hyfa.Memory(half_life=30)])
def test_running_moments_equal_the_sum(memory: hyfa.Memory, stride: int) -> None:
    rows = market(150, 5).to_numpy(copy=True)
    history = hyfa.History.of(rows[:10])
    for end in range(10, 150 - stride, stride):
        past = rows[max(end - 20, 0) : end] if memory.window else rows[:end]
        weights = decayed(len(past), memory.half_life or np.inf)
        assert_allclose(history.moments(memory), np.einsum("t,ti,tj->ij", weights, past, past), atol=1e-17)
        history._apply(update(rows[end : end + stride]))


def test_a_gap_leaves_the_moments_with_its_row() -> None:
    history, memory = hyfa.History.of([[NAN, 1], [1, 2], [3, 4]]), hyfa.Memory(window=3)
    assert_allclose(history.moments(memory), [[NAN, NAN], [NAN, 7]])
    history._apply(update([[1, 1]]))
    assert_allclose(history.moments(memory), np.array([[11, 15], [15, 21]]) / 3)


def test_amendments_reach_the_rows_the_spans_and_the_moments() -> None:
    history, memory = hyfa.History.of([[1, 0], [2, 5]]), hyfa.Memory(window=2)
    before = history.moments(memory)
    history._apply(update(np.empty((0, 0)), cells=[hyfa.Span(0, 1, NAN, 1), hyfa.Span(1, 1, 5, 2)]))
    assert_array_equal(history.returns, [[1, NAN], [2, NAN]])
    assert history.spans == [(1, 1, 5, 2)]
    history._apply(update(np.empty((0, 0)), cells=[hyfa.Span(0, 1, 3, 1), hyfa.Span(1, 1, 4, 1)]))
    assert history.spans == []
    assert_allclose(history.moments(memory), [[2.5, 5.5], [5.5, 12.5]])
    assert_allclose(before, [[2.5, 5], [5, 12.5]])


def test_a_new_asset_is_missing_from_earlier_rows() -> None:
    history = hyfa.History()
    history._apply(update([[1]], ("a",), fields={"cap": np.array([[10.0]])}, series={"index": np.array([0.1])}))
    assert history.universe.tolist() == [0]
    later = {"fields": {"cap": np.array([[20.0, 30]])}, "series": {"index": np.array([0.2])}, "universe": np.array([1])}
    history._apply(update([[2, 3]], ("b",), **later))
    assert_array_equal(history.returns, [[1, NAN], [2, 3]])
    assert_array_equal(history.fields["cap"], [[10, NAN], [20, 30]])
    assert_array_equal(history.series["index"], [0.1, 0.2])
    assert history.universe.tolist() == [1]


def test_a_history_cannot_be_written_to() -> None:
    problem = hyfa.Problem(hyfa.History.of([[1, 2]], {"size": [3, 4]}))
    for array in (problem.history.returns, problem.weighted()[0], problem.moments(), problem.history.exposures.values):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0


def test_a_set_picks_whole_candidates() -> None:
    candidates = hyfa.Candidate("sector", ("oil", "gas")), hyfa.Candidate("a", ("a",)), hyfa.Candidate("b", ("b",))
    picked = hyfa.Exposures(candidates, np.array([[1.0, 2, 3, 4]])).pick(hyfa.Set([2, 0]).candidates)
    assert (picked.factors, picked.values.tolist()) == (["oil", "gas", "b"], [[1, 2, 4]])
