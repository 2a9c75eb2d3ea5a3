package bench

import (
	"context"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// Tuned is the outcome of the search for one size.
type Tuned struct {
	Setting string  `json:"setting"`
	Default int     `json:"default"`
	Chosen  int     `json:"chosen"`
	Speedup float64 `json:"speedup"` // over the default, on the work that the size governs
	Spread  float64 `json:"spread"`
}

// knob is a size, the values to try, and work whose time it governs.
type knob struct {
	name   string
	field  func(*kernel.Tuning) *int
	values []int
	work   func() func(*kernel.Engine)
}

// Each piece of work mixes shapes, repeated so that they take about the same time.
var knobs = []knob{
	{
		"symmetric_depth", func(t *kernel.Tuning) *int { return &t.SymmetricDepth }, []int{64, 128, 256, 512, 1024, 2048},
		func() func(*kernel.Engine) { return all(symmetricWork(500, 10, 40), symmetricWork(3000, 20, 1)) },
	},
	{
		"general_depth", func(t *kernel.Tuning) *int { return &t.GeneralDepth }, []int{16, 32, 64, 128, 256},
		func() func(*kernel.Engine) { return all(rowsWork(1000, 1000, 13, 5), rowsWork(500, 4000, 30, 1)) },
	},
	{
		"update_depth", func(t *kernel.Tuning) *int { return &t.UpdateDepth }, []int{64, 128, 192, 256, 384, 512},
		func() func(*kernel.Engine) { return all(updateWork(1200, 300, 8), updateWork(1000, 1000, 1)) },
	},
	{
		"thread_work", func(t *kernel.Tuning) *int { return &t.ThreadWork },
		[]int{25_000, 50_000, 100_000, 200_000, 800_000},
		func() func(*kernel.Engine) {
			return all(symmetricWork(80, 10, 20), symmetricWork(150, 10, 6), symmetricWork(300, 15, 1),
				rowsWork(13, 1000, 13, 6))
		},
	},
}

// Tune searches each size in turn. A size keeps its default unless another is faster by more than the noise.
func Tune(ctx context.Context, threads, samples int, progress func(done, total int)) (kernel.Tuning, []Tuned, error) {
	best := kernel.DefaultTuning()
	var outcomes []Tuned
	for done, k := range knobs {
		progress(done, len(knobs))
		work, standard := k.work(), *k.field(&best)
		others := slices.DeleteFunc(slices.Clone(k.values), func(v int) bool { return v == standard })
		values := append([]int{standard}, others...)
		var rivals []func()
		for _, value := range values {
			config := kernel.Config{ISA: kernel.Best(), Threads: threads, Tuning: best}
			*k.field(&config.Tuning) = value
			engine := config.New()
			rivals = append(rivals, func() { work(engine) })
		}
		timings, err := race(ctx, samples, rivals...)
		if err != nil {
			return best, nil, err
		}
		outcome := Tuned{Setting: k.name, Default: standard, Chosen: standard, Speedup: 1, Spread: timings[0].spread()}
		for i, t := range timings {
			speedup := timings[0].median() / t.median()
			if speedup > outcome.Speedup && speedup > 1+max(0.01, timings[0].spread(), t.spread()) {
				outcome.Chosen, outcome.Speedup, outcome.Spread = values[i], speedup, t.spread()
			}
		}
		*k.field(&best) = outcome.Chosen
		outcomes = append(outcomes, outcome)
	}
	return best, outcomes, nil
}

func all(pieces ...func(*kernel.Engine)) func(*kernel.Engine) {
	return func(e *kernel.Engine) {
		for _, piece := range pieces {
			piece(e)
		}
	}
}

func repeated(times int, piece func(*kernel.Engine)) func(*kernel.Engine) {
	return all(slices.Repeat([]func(*kernel.Engine){piece}, times)...)
}

func symmetricWork(m, k, times int) func(*kernel.Engine) {
	s, b, dst := kernel.NewSymmetric(m), randomMatrix(k, m), kernel.NewMatrix(k, m)
	kernel.New(1).Update(s, 0, b, slices.Repeat([]float64{1}, k))
	return repeated(times, func(e *kernel.Engine) { e.MulSymmetric(dst, b, s) })
}

func rowsWork(n, m, k, times int) func(*kernel.Engine) {
	scores, y, dst := randomMatrix(k, n), randomMatrix(n, m), kernel.NewMatrix(k, m)
	return repeated(times, func(e *kernel.Engine) { e.Mul(dst, scores, y) })
}

func updateWork(n, m, times int) func(*kernel.Engine) {
	s, y, weights := kernel.NewSymmetric(m), randomMatrix(n, m), slices.Repeat([]float64{1}, n)
	return repeated(times, func(e *kernel.Engine) { e.Update(s, 0, y, weights) })
}
