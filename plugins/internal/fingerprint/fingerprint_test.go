package fingerprint

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func sum(t *testing.T, dir string, add func(*Hash)) string {
	h := New(dir)
	add(h)
	digest, err := h.Sum()
	rt.Check(t, err)
	return digest
}

func TestACommandCountsByWhatItHoldsAndNotWhereItLies(t *testing.T) {
	of := func(alpha string, changed map[string]string) string {
		dir := t.TempDir()
		files := map[string]string{"run": "#!" + dir + "/sh\nA=1", "mine.py": "1", "a.json": "1", "run.log": dir}
		for name, text := range files {
			rt.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text+changed[name]), 0o600))
		}
		command := []string{"./run", filepath.Join(dir, "mine.py"), "--config=a.json", "run.log", dir, alpha}
		return sum(t, dir, func(h *Hash) { h.Command(command) })
	}
	usual := of("1", nil)
	rt.Equal(t, "the same in another folder", of("1", nil), usual)
	rt.Equal(t, "another argument is noticed", of("2", nil) != usual, true)
	for _, name := range []string{"run", "mine.py", "a.json"} {
		rt.Equal(t, "an edit is noticed in "+name, of("1", map[string]string{name: "0"}) != usual, true)
	}
}

func TestAValueCountsByAllThatItReaches(t *testing.T) {
	type component struct {
		weights map[string][]float64
		inner   any
		self    *component
		log     *slog.Logger
		stop    chan bool
	}
	of := func(change func(*component)) string {
		c := &component{weights: map[string][]float64{"a": {1}, "b": {2}, "c": nil}, inner: new(3), stop: make(chan bool)}
		c.self, c.log = c, slog.Default().With("folder", t.TempDir())
		change(c)
		return sum(t, "", func(h *Hash) { h.Value(c) })
	}
	usual := of(func(*component) {})
	rt.Equal(t, "the same again", of(func(*component) {}), usual)
	rt.Equal(t, "a weight is noticed", of(func(c *component) { c.weights["b"][0] += 1e-15 }) != usual, true)
	rt.Equal(t, "a pointer is followed", of(func(c *component) { c.inner = new(4) }) != usual, true)
}
