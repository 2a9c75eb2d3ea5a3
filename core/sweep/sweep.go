// Package sweep does a study's backtest as units of work that survive interruption, on one machine or many.
//
// A unit is one model, or a share of an exhaustive search's sets. Its key is a hash of all that shapes its scores:
// the data that it reads, its settings and its components' code. A [Worker] carries a unit from checkpoint to
// checkpoint in a [Store], and leaves its record there. The scores are the same to the bit wherever the walk stops.
package sweep

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"hyfa.dev/hyfa/core/backtest"
)

// Model is one model of a study, checked and with its options resolved.
type Model struct {
	Name      string
	Setup     backtest.Setup // without sessions
	Estimator Component
	Selector  *Component // may be nil
	Sets      int        // as the selector plans them
}

// Task is one model's work. Its parts may run side by side, and come before its own unit.
type Task struct {
	Name  string
	Unit  string
	Parts []string
}

// Sweep is a study's models, as units.
type Sweep struct {
	tasks  []Task // for each model
	units  map[string]*unit
	pieces map[string]piece // the data
}

// New names the models' data and units by their content. Build identifies the code that has no fingerprint of its
// own, and isa the instruction set; without one, any may do a unit.
//
// Without a build the data are only numbered, which saves reading them. Such a sweep must be given no store.
func New(models []Model, build, isa string) (*Sweep, error) {
	s := &Sweep{units: map[string]*unit{}, pieces: map[string]piece{}}
	keys := map[any]string{} // by the identity of what models share
	add := func(identity any, p piece) string {
		if keys[identity] == "" {
			if keys[identity] = strconv.Itoa(len(s.pieces)); build != "" {
				keys[identity] = keyOfPiece(p)
			}
			s.pieces[keys[identity]] = p
		}
		return keys[identity]
	}
	for _, m := range models {
		u := newUnit(m, build, isa)
		u.Market = add(m.Setup.Panel, &market{m.Setup.Panel, m.Setup.Tape})
		for _, use := range m.Setup.View.Uses() {
			u.Tables = append(u.Tables, tableUse{add(use.Table, new(use.Table)), use.Chosen})
		}
		for name, values := range m.Setup.Inputs.Fields {
			u.Fields[name] = add(&values.Data[0], &field{values})
		}
		for name, values := range m.Setup.Inputs.Series {
			u.Series[name] = add(&values[0], &series{values})
		}
		if err := s.addTask(m.Name, u); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Sweep) addTask(name string, whole *unit) error {
	var keys []string
	for _, u := range append(whole.parts(), whole) {
		key, err := u.key()
		if err != nil {
			return err
		}
		keys, s.units[key] = append(keys, key), u
	}
	last := len(keys) - 1
	s.tasks = append(s.tasks, Task{Name: name, Unit: keys[last], Parts: keys[:last]})
	return nil
}

// Standing is how far a model has come, and what it needs.
type Standing struct {
	Parts   int     // of its search; 0 if it is not split
	Cached  float64 // the share of its walk that the store holds
	Memory  int64   // the estimated bytes of one of its units
	Refused bool    // by the budget
}

// Standings looks up every model in a store, and weighs it against a budget. Either may be nil.
func (s *Sweep) Standings(ctx context.Context, store Store, budget *Budget) ([]Standing, error) {
	const unjoined = 0.99 // finished parts still leave the model's own unit
	standings := make([]Standing, len(s.tasks))
	for i, task := range s.tasks {
		whole, parts, err := s.shares(ctx, store, task)
		if err != nil {
			return nil, err
		}
		u := s.units[task.Unit]
		standings[i] = Standing{len(task.Parts), max(whole, min(parts, unjoined)), budget.need(u), budget.refuses(u)}
	}
	return standings, nil
}

// shares returns how much the store holds of a task's unsplit walk, and of its parts.
func (s *Sweep) shares(ctx context.Context, store Store, task Task) (whole, parts float64, err error) {
	for _, key := range task.Parts {
		part, err := s.share(ctx, store, key)
		if err != nil {
			return 0, 0, err
		}
		parts += part / float64(len(task.Parts))
	}
	whole, err = s.share(ctx, store, task.Unit)
	return whole, parts, err
}

// share returns how much of a unit the store holds.
func (s *Sweep) share(ctx context.Context, store Store, key string) (float64, error) {
	if store == nil {
		return 0, nil
	}
	if _, done, err := load(ctx, store, key+recordSuffix); done || err != nil {
		return 1, err
	}
	var stage backtest.Stage
	if found, err := loadInto(ctx, store, key+stageSuffix, &stage); !found {
		return 0, err
	}
	u := s.units[key]
	return float64(stage.Rows()-u.start()) / float64(u.rows()), nil
}

// dataOf returns the keys of the pieces that the units read, each once.
func (s *Sweep) dataOf(units []string) []string {
	wanted := map[string]bool{}
	for _, key := range units {
		for _, piece := range s.units[key].pieces() {
			wanted[piece] = true
		}
	}
	return slices.Sorted(maps.Keys(wanted))
}
