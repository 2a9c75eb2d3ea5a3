package sweep

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// A part fits enough sets to outweigh its own process and moments.
const setsInPart, mostParts = 32, 256

// Component is an estimator or a selector, with every option set.
type Component struct {
	session.Choice
	Fingerprint string // of its code; empty if the build covers that
}

// unit is all that shapes a record. It names no model, file or command.
type unit struct {
	Build, ISA string

	// The keys of its data.
	Market         string
	Tables         []tableUse
	Fields, Series map[string]string

	Calendar     backtest.Calendar
	Memory       risk.Memory
	Seed         uint64
	Estimator    Component
	Capabilities risk.Capabilities
	Selector     *Component
	Budget       *int
	Sets         int
	Part         *backtest.Part

	Assets, Candidates int // for the estimate of its memory
}

type tableUse struct {
	Table  string
	Chosen []int
}

func newUnit(m Model, build, isa string) *unit {
	s := m.Setup
	return &unit{
		Build: build, ISA: isa, Fields: map[string]string{}, Series: map[string]string{},
		Calendar: s.Calendar, Memory: s.Memory, Seed: s.Seed, Estimator: m.Estimator, Capabilities: s.Capabilities,
		Selector: m.Selector, Budget: s.Budget, Sets: m.Sets, Assets: len(s.Panel.Assets), Candidates: len(s.View.Names()),
	}
}

func (u *unit) key() (string, error) {
	encoded, err := json.Marshal(u)
	return fmt.Sprintf("%x", sha256.Sum256(encoded)), err
}

// parts returns the units into which a search splits, or none.
func (u *unit) parts() []*unit {
	count := min((u.Sets+setsInPart/2)/setsInPart, mostParts)
	if u.Part != nil || count < 2 {
		return nil
	}
	parts := make([]*unit, count)
	for i := range parts {
		parts[i] = new(*u)
		parts[i].Part = &backtest.Part{Index: i, Of: count}
	}
	return parts
}

// pieces returns the keys of the unit's data.
func (u *unit) pieces() []string {
	keys := slices.AppendSeq(slices.AppendSeq([]string{u.Market}, maps.Values(u.Fields)), maps.Values(u.Series))
	for _, use := range u.Tables {
		keys = append(keys, use.Table)
	}
	return keys
}

func (u *unit) start() int { return u.Calendar.Start(u.Selector != nil) }

// rows returns the length of the walk.
func (u *unit) rows() int { return u.Calendar.End - u.start() }

func (u *unit) components() []Component {
	if u.Selector == nil {
		return []Component{u.Estimator}
	}
	return []Component{u.Estimator, *u.Selector}
}

func (u *unit) selector() *session.Choice {
	if u.Selector == nil {
		return nil
	}
	return &u.Selector.Choice
}
