package cluster

import (
	"path/filepath"
	"syscall"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestWriteThatDoesNotFitKeepsTheOldValue(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	rt.Check(t, s.Put(t.Context(), someKey, []byte("old")))
	var usual syscall.Rlimit
	rt.Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	rt.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	failure := s.Put(t.Context(), someKey, make([]byte, 2<<20))
	rt.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	rt.Fails(t, failure, "cannot write to the store", "file too large")

	value, err := s.Get(t.Context(), someKey)
	rt.Check(t, err)
	rt.Equal(t, "the length of the value", len(value), len("old"))
	left, _ := filepath.Glob(filepath.Join(dir, "*.tmp"))
	rt.Equal(t, "temporary files", left, nil)
}
