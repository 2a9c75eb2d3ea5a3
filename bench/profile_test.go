package bench

import (
	"os"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/kernel"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestATuningServesOnlyItsOwnCPU(t *testing.T) {
	t.Setenv("HYFA_CACHE", t.TempDir())
	rt.Equal(t, "the tuning before any is saved", SavedTuning(), kernel.Tuning{})
	tuning := kernel.Tuning{SymmetricDepth: 1, GeneralDepth: 2, UpdateDepth: 3, ThreadWork: 4}
	path, err := SaveTuning(tuning)
	rt.Check(t, err)
	rt.Equal(t, "the saved tuning", SavedTuning(), tuning)

	text, err := os.ReadFile(path)
	rt.Check(t, err)
	rt.Check(t, os.WriteFile(path, []byte(strings.Replace(string(text), `"cpu": "`, `"cpu": "another `, 1)), 0o600))
	rt.Equal(t, "another CPU's tuning", SavedTuning(), kernel.Tuning{})
}
