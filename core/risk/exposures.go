package risk

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// Candidate is what a selector takes or leaves as a whole: one style, or all the labels of an industries block.
type Candidate struct {
	Name    string
	Columns []string // the names of its factors
}

// Exposures are the assets' exposures to every candidate, as known on one date.
//
// A model's candidates keep their names and order from date to date, but an industries block gains a column
// when a label first appears.
type Exposures struct {
	Date       time.Time // of the newest row that went into them; zero if they are not dated
	Candidates []Candidate
	Values     kernel.Matrix // a row for each column of each candidate, in order; a column for each asset
}

// Pick returns the names and a copy of the values of the given candidates' factors.
func (e *Exposures) Pick(candidates []int) ([]string, kernel.Matrix) {
	var names []string
	values := kernel.NewMatrix(CountColumns(e.Candidates, candidates), e.Values.Cols)
	for _, c := range candidates {
		first := 0
		for _, earlier := range e.Candidates[:c] {
			first += len(earlier.Columns)
		}
		columns := e.Candidates[c].Columns
		values.Slice(len(names), values.Rows).Copy(e.Values.Slice(first, first+len(columns)))
		names = append(names, columns...)
	}
	return names, values
}

// CountColumns returns the number of factors that the chosen candidates bring.
func CountColumns(all []Candidate, chosen []int) int {
	count := 0
	for _, c := range chosen {
		count += len(all[c].Columns)
	}
	return count
}

// Set names the factors of one fit.
type Set struct {
	Candidates  []int // indexes into the candidates, ascending
	Statistical *int  // the number of statistical factors; nil leaves it to the estimator's options
}

// Key identifies the set, in maps and in saved states.
func (s Set) Key() uint64 {
	var encoded []byte
	for _, candidate := range s.Candidates {
		encoded = binary.AppendUvarint(encoded, uint64(candidate)+1)
	}
	if s.Statistical != nil {
		encoded = binary.AppendUvarint(append(encoded, 0), uint64(*s.Statistical))
	}
	digest := sha256.Sum256(encoded)
	return binary.LittleEndian.Uint64(digest[:])
}

// NewSet returns the set of the given candidates, in any order.
func NewSet(candidates ...int) Set {
	return Set{Candidates: slices.Sorted(slices.Values(candidates))}
}

// FullSet returns the set of all of n candidates.
func FullSet(n int) Set {
	candidates := make([]int, n)
	for i := range candidates {
		candidates[i] = i
	}
	return Set{Candidates: candidates}
}
