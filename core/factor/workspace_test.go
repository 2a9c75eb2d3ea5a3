package factor_test

import (
	"runtime"
	"testing"
	"weak"

	"hyfa.dev/hyfa/core/factor"
)

func TestAWorkspaceDoesNotHoldOnToLargeMatrices(t *testing.T) {
	w := factor.NewWorkspace(nil)
	defer w.Close()
	large := weak.Make(&w.Zeros(1250, 1000).Data[0])
	if runtime.GC(); large.Value() != nil {
		t.Error("a matrix that is out of use cannot be collected")
	}
}
