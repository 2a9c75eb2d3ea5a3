package state_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/state"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func stored(t *testing.T) ([]byte, *state.State) {
	file, err := os.ReadFile("../../cmd/hyfa/testdata/states/1/greedy.hyfa")
	rt.Check(t, err)
	s, err := state.Parse(file)
	rt.Check(t, err)
	return file, s
}

func written(t *testing.T, s *state.State) []byte {
	var file bytes.Buffer
	rt.Check(t, s.Write(&file))
	return file.Bytes()
}

// A failure here means that the layout has changed, which needs a new version.
func TestThePresentFormatIsWrittenAsItWas(t *testing.T) {
	file, s := stored(t)
	rt.Equal(t, "the bytes are the same", bytes.Equal(written(t, s), file), true)
}

func TestAnyDamageIsNoticed(t *testing.T) {
	file, _ := stored(t)
	for at := 0; at < len(file); at += 1 + at/64 {
		flipped := slices.Clone(file)
		flipped[at] ^= 0x10
		resealed := sha256.Sum256(file[:at])
		for how, damaged := range map[string][]byte{
			"a flipped bit": flipped, "a cut": file[:at], "a cut under a new checksum": append(file[:at:at], resealed[:]...),
		} {
			if _, err := state.Parse(damaged); !errors.Is(err, state.ErrDamaged) {
				t.Fatalf("%s at byte %d gives %v", how, at, err)
			}
		}
	}
}

func TestAStampKeepsItsDayAndItsNanoseconds(t *testing.T) {
	_, s := stored(t)
	stamp := time.Date(2024, 3, 1, 0, 0, 0, 7, time.FixedZone("", 8*3600))
	s.Archive[0].Dates[0] = stamp
	s, err := state.Parse(written(t, s))
	rt.Check(t, err)
	rt.Equal(t, "the stamp", s.Archive[0].Dates[0].Format(time.RFC3339Nano), "2024-03-01T00:00:00.000000007+08:00")
}
