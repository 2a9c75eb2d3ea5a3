package bench

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
)

// timing is the seconds that each sample of one piece of work took.
type timing []float64

func (t timing) quantile(p float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(t)), nil)
}

func (t timing) median() float64 { return t.quantile(0.5) }

// spread is the interquartile range, as a fraction of the median.
func (t timing) spread() float64 { return (t.quantile(0.75) - t.quantile(0.25)) / t.median() }

// sampleTime is the least that one sample lasts, far above the clock's resolution and a thread's start.
const sampleTime = 20 * time.Millisecond

// race times each rival's calls. The rivals take turns, so that a change in the machine's speed hits them alike.
func race(ctx context.Context, samples int, rivals ...func()) ([]timing, error) {
	timings := make([]timing, len(rivals))
	for range samples {
		for i, rival := range rivals {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			rival() // brings its data back into the cache
			calls, began := 0, time.Now()
			for batch := 1; time.Since(began) < sampleTime; batch = 1 + calls/4 {
				for range batch {
					rival()
				}
				calls += batch
			}
			timings[i] = append(timings[i], time.Since(began).Seconds()/float64(calls))
		}
	}
	return timings, nil
}
