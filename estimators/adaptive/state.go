package adaptive

import (
	"encoding/binary"
	"errors"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

const stateVersion = 1

// state is what one fit leaves for the next.
type state struct {
	Periods  int // that the History had
	Margin   margin
	Analysis risk.State
}

// header is followed by the margin's weights and the analysis's own state, all little-endian.
type header struct {
	Version, Periods, Weights uint64
	Share, Market, Own        float64
}

func (s state) encode() risk.State {
	m := s.Margin
	h := header{stateVersion, uint64(s.Periods), uint64(len(m.Weights)), m.Share, m.Market, m.Own}
	encoded, _ := binary.Append(nil, binary.LittleEndian, h) // fails only for types of no fixed size
	encoded, _ = binary.Append(encoded, binary.LittleEndian, m.Weights)
	return slices.Concat(encoded, s.Analysis)
}

func decodeState(encoded risk.State) (state, error) {
	if encoded == nil {
		return state{}, nil
	}
	var h header
	size, err := binary.Decode(encoded, binary.LittleEndian, &h)
	if err != nil || h.Version != stateVersion || h.Weights > uint64(len(encoded)-size)/8 || int(h.Periods) < 0 {
		return state{}, errors.New("the warm start is damaged, or from another version or estimator")
	}
	s := state{Periods: int(h.Periods), Margin: margin{h.Share, h.Market, h.Own, make([]float64, h.Weights)}}
	more, err := binary.Decode(encoded[size:], binary.LittleEndian, s.Margin.Weights)
	s.Analysis = encoded[size+more:]
	return s, err
}
