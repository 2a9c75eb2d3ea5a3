package state

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
)

// rounding is the change in a period's returns that is no revision. Another CPU may round a logarithm otherwise,
// by about 1e-16, and a cent on a price of 10,000 moves a return by 1e-6.
const rounding = 1e-9

// Ledger marks each period of the data that a walk has taken in, so that only a revision of those shows.
// Its marks are stored, so how they are made is part of the format.
type Ledger struct {
	Dates   []time.Time
	Sources []Source // causes come before their effects
}

// Source is one kind of data.
type Source struct {
	Name  string
	Marks []Mark // by period
}

// Mark sums up some values, each under a key, in any order.
type Mark struct {
	Exact uint64  // of hashes
	Near  float64 // of returns, each with a weight of ±1 to ±2 that its key gives it
}

func (m *Mark) add(key, value uint64) { m.Exact += mix(key ^ mix(value)) }

// addNumber and addReturn take a missing value as none at all.
func (m *Mark) addNumber(key uint64, value float64) {
	if !math.IsNaN(value) {
		m.add(key, math.Float64bits(value+0)) // −0 is 0
	}
}

func (m *Mark) addReturn(key uint64, value float64) {
	const signAndMantissa, one = 1<<63 | (1<<52 - 1), 0x3ff << 52
	if !math.IsNaN(value) {
		m.Exact += key
		m.Near += value * math.Float64frombits(key&signAndMantissa|one)
	}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func keyOf(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return mix(hash.Sum64())
}

// NewLedger marks the setup's first rows for the named assets, which are those that the walk has met.
// Any other asset counts only from its entry into the universe.
func NewLedger(s backtest.Setup, rows int, assets []string) Ledger {
	m := marker{Setup: s, Dates: s.Panel.Dates[:rows], keys: make([]uint64, len(s.Panel.Assets))}
	for i, asset := range s.Panel.Locate(assets) {
		if asset >= 0 {
			m.keys[asset] = keyOf(assets[i])
		}
	}
	m.markCells("the returns", func(mark *Mark, t, asset int) {
		mark.addReturn(m.keys[asset], s.Panel.Returns.At(t, asset))
	})
	m.markUniverse()
	m.markScreening()
	for _, block := range s.View.Given() {
		m.markBlock(block)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Inputs.Fields)) {
		field := s.Inputs.Fields[name]
		m.markCells(fmt.Sprintf("field %q", name), func(mark *Mark, t, asset int) {
			mark.addNumber(m.keys[asset], field.At(t, asset))
		})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Inputs.Series)) {
		marks := m.source(fmt.Sprintf("series %q", name))
		for t := range marks {
			marks[t].addReturn(keyOf(name), s.Inputs.Series[name][t])
		}
	}
	return m.Ledger
}

// marker fills a ledger.
type marker struct {
	backtest.Setup
	Ledger
	keys []uint64 // by the panel's asset; 0 for one that the walk has not met
}

func (m *marker) source(name string) []Mark {
	marks := make([]Mark, len(m.Dates))
	m.Sources = append(m.Sources, Source{name, marks})
	return marks
}

func (m *marker) markCells(name string, add func(mark *Mark, t, asset int)) {
	marks := m.source(name)
	for t := range marks {
		for asset, key := range m.keys {
			if key != 0 {
				add(&marks[t], t, asset)
			}
		}
	}
}

func (m *marker) markUniverse() {
	m.markCells("the universe", func(mark *Mark, t, asset int) {
		if m.Panel.Absent.At(t, asset) {
			mark.Exact += m.keys[asset]
		}
	})
}

// markScreening dates each finding by when it was made, so a halt that shows late revises nothing.
func (m *marker) markScreening() {
	findings, moves := m.source("the halts or bad prints"), m.source("the assets in the universe")
	for _, a := range m.Tape.Amendments {
		if key := m.keys[a.Asset]; key != 0 && a.Known < len(findings) {
			findings[a.Known].add(key, uint64(a.Period)<<32|uint64(a.Span))
		}
	}
	for _, move := range m.Tape.Moves {
		if move.Known < len(moves) { // an asset's entries and exits alternate
			moves[move.Known].Exact += keyOf(m.Panel.Assets[move.Asset])
		}
	}
}

func (m *marker) markBlock(block data.Given) {
	marks, columns := m.source(block.String()), make([]uint64, len(block.Candidates))
	for i, name := range block.Candidates {
		columns[i] = keyOf(name)
	}
	for row := range block.Rows {
		if row.Period >= len(marks) {
			return
		}
		if m.keys[row.Asset] == 0 {
			continue
		}
		mark, key := &marks[row.Period], mix(m.keys[row.Asset]+uint64(row.Date.UnixMicro()))
		mark.add(key, keyOf(row.Label))
		for i, value := range row.Values {
			mark.addNumber(key+columns[i], value)
		}
	}
}

// Revision says what is not as it was in an earlier ledger, and from when, or is empty if all is.
func (l Ledger) Revision(was Ledger) string {
	var names []string
	for _, source := range slices.Concat(l.Sources, was.Sources) {
		names = append(names, source.Name)
	}
	for t, date := range was.Dates {
		switch {
		case t == len(l.Dates) || l.Dates[t].After(date):
			return "the returns no longer have the row of " + data.FormatDate(date)
		case l.Dates[t].Before(date):
			return "the returns gained a past row, dated " + data.FormatDate(l.Dates[t])
		}
		for _, name := range names {
			if now, before := l.mark(name, t), was.mark(name, t); now.Exact != before.Exact ||
				math.Abs(now.Near-before.Near) > rounding {
				return fmt.Sprintf("%s changed, first on %s", name, data.FormatDate(date))
			}
		}
	}
	return ""
}

func (l Ledger) mark(source string, period int) Mark {
	for _, s := range l.Sources {
		if s.Name == source && period < len(s.Marks) {
			return s.Marks[period]
		}
	}
	return Mark{}
}
