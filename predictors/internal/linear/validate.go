package linear

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// setting is a value for each open hyper-parameter, by the name of its option.
type setting map[string]float64

// value returns a hyper-parameter: as the user gave it, or else from the setting.
func (s setting) value(name string, given *float64) float64 {
	if given != nil {
		return *given
	}
	return s[name]
}

// axis is the values to try for a hyper-parameter, which may depend on those of earlier axes.
type axis struct {
	name   string
	values func(earlier setting) []float64
}

// grid is the open hyper-parameters. Of settings that validate equally well, the first is chosen.
type grid []axis

// open adds a hyper-parameter, unless it is given.
func (g grid) open(name string, given *float64, values ...float64) grid {
	return g.openWith(name, given, func(setting) []float64 { return values })
}

func (g grid) openWith(name string, given *float64, values func(setting) []float64) grid {
	if given != nil {
		return g
	}
	return append(g, axis{name, values})
}

// settings returns every combination, with the last axis changing fastest. With no axes, that is one empty setting.
func (g grid) settings() []setting {
	all := []setting{nil}
	for _, a := range g {
		var longer []setting
		for _, earlier := range all {
			for _, v := range a.values(earlier) {
				longer = append(longer, earlier.with(a.name, v))
			}
		}
		all = longer
	}
	return all
}

func (g grid) middle() (s setting) {
	for _, a := range g {
		values := a.values(s)
		s = s.with(a.name, values[len(values)/2])
	}
	return s
}

func (s setting) with(name string, value float64) setting {
	longer := setting{name: value}
	maps.Copy(longer, s)
	return longer
}

func scaled(unit float64, values ...float64) []float64 {
	floats.Scale(unit, values)
	return values
}

// crossValidate returns the setting that errs least on each fold when it is fitted to the others.
func crossValidate(ctx context.Context, e *kernel.Engine, folds []fold, method Method, settings []setting) setting {
	misses, width := kernel.NewMatrix(len(folds), len(settings)), folds[0].within.Rows
	e.Parallel(len(folds)*len(settings)*width*width*width, len(folds), func(k int) {
		solve := method.solver(ctx, pool(e.Serial(), slices.Concat(folds[:k], folds[k+1:])), true)
		for i := 0; i < len(settings) && ctx.Err() == nil; i++ {
			w, _ := solve(settings[i])
			misses.Set(k, i, folds[k].miss(w))
		}
	})
	total := make([]float64, len(settings))
	for k := range folds {
		floats.Add(total, misses.Row(k))
	}
	return settings[floats.MinIdx(total)]
}
