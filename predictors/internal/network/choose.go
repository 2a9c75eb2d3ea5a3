package network

import (
	"context"
	"encoding/binary"
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

const (
	heldShare = 0.25 // of the window's dates
	lifetime  = 12   // the trainings that one choice serves

	// The search for the epochs, in steps of the optimiser:
	leastSteps = 30   // fewer leave the weights near where they began
	patience   = 300  // it ends so long after its best
	mostSteps  = 5000 // or here
)

// choice is the number of epochs, and the State that remembers it.
type choice struct {
	Version, Epochs int64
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
	sound := err == nil && c.Version == stateVersion && c.Epochs > 0 && c.Epochs <= mostSteps
	return c, sound && c.Uses < lifetime && samples < 2*c.Samples && c.Samples < 2*samples
}

// choose settles the epochs: as last time, or else by a search.
func (o Options) choose(ctx context.Context, e *kernel.Engine, t risk.Training, shape shape, s samples) (choice, error) {
	if c, ok := recall(t.State, int64(s.count())); ok {
		c.Uses++
		return c, nil
	}
	_, later := target.Split(t.Window, heldShare)
	first := s.count()
	for _, section := range later {
		for _, r := range section.Returns {
			if !math.IsNaN(r) {
				first--
			}
		}
	}
	epochs, err := o.search(ctx, e, o.newEnsemble(e, shape, s.slice(0, first), t.Seed), s.slice(first, s.count()))
	return choice{Version: stateVersion, Epochs: int64(epochs), Samples: int64(s.count()), Uses: 1}, err
}

// search trains an ensemble, and returns the epochs after which it erred least on the held samples.
func (o Options) search(ctx context.Context, e *kernel.Engine, pilot *ensemble, held samples) (int, error) {
	best, least := ceilDiv(leastSteps, pilot.batches), math.Inf(1)
	for done, more := 0, best; held.count() > 0; more = max(1, done/4) {
		if done > 0 && ((done-best)*pilot.batches >= patience || (done+more)*pilot.batches > mostSteps) {
			break
		}
		if err := pilot.train(ctx, e, more); err != nil {
			return 0, err
		}
		outputs, err := pilot.best(o.kept()).outputs(ctx, e, held)
		if err != nil {
			return 0, err
		}
		squares := 0.0
		for i, output := range outputs {
			squares += (output - held.targets[i]) * (output - held.targets[i])
		}
		if done += more; squares < least {
			best, least = done, squares
		}
	}
	return best, nil
}
