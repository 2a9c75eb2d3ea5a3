package network

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

const (
	heldShare = 0.25 // of the window's dates
	lifetime  = 12   // the trainings that one choice serves

	leastEpochs = 2
	leastGain   = 3e-4 // in R², that is worth more epochs

	// The search for the epochs, in steps of the optimiser:
	leastSteps = 30   // fewer leave the weights near where they began
	patience   = 300  // it ends so long after its best
	mostSteps  = 5000 // or here

	// Each lag multiplies the chances to fit what happened to pay in a few months. So the past fades quickly, unless
	// keeping it whole errs less by so many standard errors.
	quickFade, noFade = 0.2, 1
	clearLead         = 2
)

// choice is the hyper-parameters that may be left unset, and the State that remembers them.
type choice struct {
	Version, Epochs int64
	Fade            float64
	Samples         int64 // in the window that it was made on
	Uses            int64
}

const stateVersion = 1

func (c choice) save() risk.State {
	state, _ := binary.Append(nil, binary.LittleEndian, c) // fails only on a type of no fixed size
	return state
}

// recall returns the choice in a state, and whether it can serve a window of so many samples once more.
func recall(state risk.State, samples int64) (c choice, ok bool) {
	_, err := binary.Decode(state, binary.LittleEndian, &c)
	sound := err == nil && c.Version == stateVersion && c.Epochs > 0 && c.Fade >= 0 && c.Fade <= 1
	return c, sound && c.Uses < lifetime && samples < 2*c.Samples && c.Samples < 2*samples
}

// choose settles the epochs and the fade: as they are set, as last time, or else on the window's later dates.
func (p plan) choose(ctx context.Context, e *kernel.Engine, t risk.Training, s samples) (choice, error) {
	c := choice{Version: stateVersion, Samples: int64(s.count()), Uses: 1}
	if p.Epochs != nil && p.Fade != nil {
		c.Epochs, c.Fade = int64(*p.Epochs), *p.Fade
		return c, nil
	}
	if last, ok := recall(t.State, c.Samples); ok {
		last.Uses++
		return last, nil
	}
	v := newValidation(t.Window, s)
	if c.Fade = quickFade; p.Fade != nil {
		c.Fade = *p.Fade
	}
	best, err := p.search(ctx, e, v, c.Fade)
	if err == nil && p.Fade == nil {
		var whole outcome
		if whole, err = p.search(ctx, e, v, noFade); err == nil && v.clearlyBetter(whole, best) {
			best, c.Fade = whole, noFade
		}
	}
	c.Epochs = int64(best.epochs)
	return c, err
}

// validation is a window's samples, parted into those of its earlier and its later dates.
type validation struct {
	learnt, held samples
	sizes        []int // the held samples of each date that has any
}

func newValidation(window []risk.CrossSection, s samples) (v validation) {
	_, later := target.Split(window, heldShare)
	first := s.count()
	for _, section := range later {
		size := target.Known(section)
		if first -= size; size > 0 {
			v.sizes = append(v.sizes, size)
		}
	}
	v.learnt, v.held = s.slice(0, first), s.slice(first, s.count())
	return v
}

// outcome is how a pilot did on the held samples.
type outcome struct {
	epochs  int
	squares []float64 // of the error, for each sample
}

// search trains a pilot, and returns its outcome after the epochs that are set, or else after the best number.
func (p plan) search(ctx context.Context, e *kernel.Engine, v validation, fade float64) (outcome, error) {
	pilot := p.newEnsemble(e, v.learnt, fade)
	best, least := outcome{epochs: max(leastEpochs, ceilDiv(leastSteps, pilot.batches))}, math.Inf(1)
	if p.Epochs != nil {
		best.epochs = *p.Epochs
	}
	for done, more := 0, best.epochs; v.held.count() > 0; more = max(1, done/4) {
		spent := (done-best.epochs)*pilot.batches >= patience || (done+more)*pilot.batches > mostSteps
		if done > 0 && (spent || p.Epochs != nil) {
			break
		}
		if err := pilot.train(ctx, e, more); err != nil {
			return best, err
		}
		squares, err := pilot.best(p.kept()).outputs(ctx, e, v.held)
		if err != nil {
			return best, err
		}
		sum := 0.0
		for i, output := range squares {
			squares[i] = (output - v.held.targets[i]) * (output - v.held.targets[i])
			sum += squares[i]
		}
		if done += more; sum < least-leastGain*float64(len(squares)) {
			best, least = outcome{done, squares}, sum
		}
	}
	return best, nil
}

// clearlyBetter is a paired test that a errs less than b. The assets of a date move together, so it counts dates,
// unless there is only one.
func (v validation) clearlyBetter(a, b outcome) bool {
	sizes := v.sizes
	if len(sizes) == 1 {
		sizes = slices.Repeat([]int{1}, sizes[0])
	}
	var sum, squares float64
	next := 0
	for _, size := range sizes {
		gain := 0.0
		for end := next + size; next < end; next++ {
			gain += (b.squares[next] - a.squares[next]) / float64(size)
		}
		sum, squares = sum+gain, squares+gain*gain
	}
	n := float64(len(sizes))
	return n > 1 && sum/n > clearLead*math.Sqrt(max(0, squares-sum*sum/n)/(n*(n-1)))
}
