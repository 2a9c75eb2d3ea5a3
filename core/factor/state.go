package factor

import (
	"encoding/binary"
	"errors"
	"hash/fnv"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/floatbytes"
)

const stateVersion = 1

// warmStart is what one fit leaves for the next.
type warmStart struct {
	set         uint64        // identifies the fundamental factors
	assets      []int         // the History's columns
	statistical int           // how many of the loadings, which come first, are statistical
	loadings    kernel.Matrix // k×m, of uncorrelated factors with unit variance
	specific    kernel.Matrix // 1×m
}

// stateHeader is followed by the assets, as uint32s, the rows of the loadings and then R, all little-endian.
type stateHeader struct {
	Version, Assets, Factors, Statistical uint32
	Set                                   uint64
}

func (w warmStart) encode() risk.State {
	header := stateHeader{
		Version: stateVersion, Set: w.set,
		Assets: uint32(w.specific.Cols), Factors: uint32(w.loadings.Rows), Statistical: uint32(w.statistical),
	}
	state := make([]byte, 0, binary.Size(header)+(4+8*(w.loadings.Rows+1))*w.specific.Cols)
	state, _ = binary.Append(state, binary.LittleEndian, header) // fails only for types of no fixed size
	for _, asset := range w.assets {
		state = binary.LittleEndian.AppendUint32(state, uint32(asset))
	}
	for i := range w.loadings.Rows {
		state = append(state, floatbytes.Bytes(w.loadings.Row(i))...)
	}
	return append(state, floatbytes.Bytes(w.specific.Row(0))...)
}

func (a algebra) decode(state risk.State) (warmStart, error) {
	var header stateHeader
	size, err := binary.Decode(state, binary.LittleEndian, &header)
	assets, rows := int(header.Assets), int(header.Factors)+1
	if err != nil || header.Version != stateVersion || assets == 0 || (len(state)-size)/assets != 4+8*rows {
		return warmStart{}, errors.New("the warm start is damaged, or from another version or estimator")
	}
	all, columns := a.matrix(rows, assets), make([]int, assets)
	for i := range columns {
		columns[i] = int(binary.LittleEndian.Uint32(state[size+4*i:]))
	}
	for i := range rows {
		copy(floatbytes.Bytes(all.Row(i)), state[size+(4+8*i)*assets:])
	}
	return warmStart{
		set: header.Set, assets: columns, statistical: int(header.Statistical),
		loadings: all.Slice(0, rows-1), specific: all.Slice(rows-1, rows),
	}, nil
}

func identify(factors []string) uint64 {
	hash := fnv.New64a()
	for _, name := range factors {
		hash.Write(append([]byte(name), 0))
	}
	return hash.Sum64()
}
