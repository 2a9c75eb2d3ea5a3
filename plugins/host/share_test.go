package host

import (
	"bytes"
	"os"
	"runtime"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestSharedRowsOutlastACollection(t *testing.T) {
	const size = 64 << 10 // fits any pipe, so that all is lent before any is read
	path, release, err := share(t.TempDir(), [][]byte{bytes.Repeat([]byte{1}, size)})
	rt.Check(t, err)
	defer release()
	var others [][]byte
	for range 5 {
		time.Sleep(10 * time.Millisecond)
		runtime.GC()
		for range 100 {
			others = append(others, bytes.Repeat([]byte{2}, size))
		}
	}
	got, err := os.ReadFile(path)
	rt.Check(t, err)
	rt.Equal(t, "the bytes intact", bytes.Count(got, []byte{1}), size)
	runtime.KeepAlive(others)
}
