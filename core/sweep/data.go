package sweep

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/internal/codec"
)

// market is the returns, and their screening.
type market struct {
	panel *data.Panel
	tape  *screen.Tape
}

func (m *market) Pass(c *codec.Codec) {
	if c.Reading() {
		m.panel, m.tape = &data.Panel{}, &screen.Tape{}
	}
	m.panel.Pass(c)
	m.tape.Pass(c)
}

type field struct{ values kernel.Matrix }

func (f *field) Pass(c *codec.Codec) { c.Padded(&f.values) }

type series struct{ values []float64 }

func (s *series) Pass(c *codec.Codec) { c.Floats(&s.values) }

func keyOfPiece(p piece) string {
	hash := sha256.New()
	_ = codec.Write(hash, p.Pass) // neither a hash nor these layouts can fail
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// shelf holds the data of a worker's latest units, so that a sweep's models fetch them once.
type shelf struct {
	mutex  sync.Mutex
	pieces map[string]piece
}

// setup returns the unit's walk, without sessions.
func (s *shelf) setup(ctx context.Context, store Store, u *unit) (backtest.Setup, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.pieces[u.Market] == nil {
		s.pieces = map[string]piece{} // another study: running units keep what they have
	}
	var err error
	fetch := func(key string, blank piece) piece {
		if s.pieces[key] == nil && err == nil {
			if err = fetchData(ctx, store, key, blank); err == nil {
				s.makeRoom(u)
				s.pieces[key] = blank
			}
		}
		if err != nil {
			return blank
		}
		return s.pieces[key]
	}

	m := fetch(u.Market, &market{}).(*market)
	setup := backtest.Setup{
		Tape: m.tape, Calendar: u.Calendar, Capabilities: u.Capabilities, Budget: u.Budget, Part: u.Part,
		Memory: u.Memory, Seed: u.Seed,
		Inputs: backtest.Inputs{Fields: map[string]kernel.Matrix{}, Series: map[string][]float64{}},
	}
	var uses []data.Use
	for _, use := range u.Tables {
		uses = append(uses, data.Use{Table: *fetch(use.Table, &data.Table{}).(*data.Table), Chosen: use.Chosen})
	}
	for name, key := range u.Fields {
		setup.Inputs.Fields[name] = fetch(key, &field{}).(*field).values
	}
	for name, key := range u.Series {
		setup.Inputs.Series[name] = fetch(key, &series{}).(*series).values
	}
	if err == nil {
		setup.Panel, setup.View = m.panel.With(uses)
	}
	return setup, err
}

// makeRoom bounds what studies on the same returns can pile up.
func (s *shelf) makeRoom(u *unit) {
	const mostPieces = 16
	if len(s.pieces) >= mostPieces {
		wanted := u.pieces()
		maps.DeleteFunc(s.pieces, func(key string, _ piece) bool { return !slices.Contains(wanted, key) })
	}
}

func fetchData(ctx context.Context, store Store, key string, into piece) error {
	found, err := loadInto(ctx, store, key+dataSuffix, into)
	if !found && err == nil {
		return missing("the data")
	}
	return err
}
