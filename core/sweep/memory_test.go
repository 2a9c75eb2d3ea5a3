package sweep

import (
	"errors"
	"testing"
)

func TestOnlyAChosenBudgetRefuses(t *testing.T) {
	huge := &unit{Assets: 10_000_000} // a full covariance of 800 TB
	usual := NewBudget(0)
	release, err := usual.take(t.Context(), huge)
	if err != nil {
		t.Fatal(err)
	}
	if usual.free.TryAcquire(1) {
		t.Error("a unit that is larger than the memory does not run alone")
	}
	release()
	if !usual.free.TryAcquire(usual.Bytes()) {
		t.Error("the unit kept its memory")
	}
	_, err = NewBudget(usual.Bytes()).take(t.Context(), huge)
	if _, refused := errors.AsType[*Refusal](err); !refused {
		t.Errorf("a chosen budget gives %v", err)
	}
}
