package linear

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const (
	stateVersion = 1
	keySize      = 8
)

// memo is the sums of products of the last window's dates, so that a rolling window reads only its new ones. They are
// what would be computed again, to the bit. As a State it is a version, and then records: a key, and a matrix's data.
type memo map[uint64][]byte

func recall(state risk.State, width int) memo {
	size, records := keySize+8*width*kernel.StrideFor(width), memo{}
	if len(state) > 0 && state[0] == stateVersion && (len(state)-1)%size == 0 {
		for record := range slices.Chunk(state[1:], size) {
			records[binary.LittleEndian.Uint64(record)] = record
		}
	}
	return records
}

// keyOf tells cross-sections apart. A State comes only from a training on the same features, so it need not read all
// their values.
func keyOf(s risk.CrossSection) uint64 {
	key := uint64(s.Date.UnixNano())
	for _, values := range [][]float64{s.Returns, s.Values.Row(0), s.Values.Row(s.Values.Rows - 1)} {
		for _, v := range values {
			key = (key ^ key>>32 ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
		}
	}
	return key
}

// fill sets sums to a date's, which compute does if they are not known, and returns their record. A date that is
// smaller than its sums has none.
func (m memo) fill(sums kernel.Matrix, s risk.CrossSection, compute func()) (record []byte) {
	key := keyOf(s)
	if record = m[key]; record != nil {
		for i := range sums.Data {
			sums.Data[i] = math.Float64frombits(binary.LittleEndian.Uint64(record[keySize+8*i:]))
		}
		return record
	}
	if compute(); s.Values.Rows < sums.Rows {
		return nil
	}
	record, _ = binary.Append(binary.LittleEndian.AppendUint64(nil, key), binary.LittleEndian, sums.Data) // never fails
	return record
}

func save(records [][]byte) risk.State {
	return bytes.Join(slices.Insert(records, 0, []byte{stateVersion}), nil)
}
