package floatbytes

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestBytesAreLittleEndianAtAnyAlignment(t *testing.T) {
	values := []float64{1.5, -2e-300, 0}
	want, _ := binary.Append(nil, binary.LittleEndian, values)
	if got := Bytes(values); !slices.Equal(got, want) {
		t.Errorf("Bytes = %x, want %x", got, want)
	}
	for offset := range 8 {
		if got := Floats(append(make([]byte, offset, 64), want...)[offset:]); !slices.Equal(got, values) {
			t.Errorf("Floats at offset %d = %v, want %v", offset, got, values)
		}
	}
}
