package network

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// diverged is a mean squared error that only a runaway reaches. Forecasting the mean gives 1.
const diverged = 100

// ensemble is networks that differ only in their initial weights, in training on the same samples.
type ensemble struct {
	shape   shape
	samples samples
	batches int // in an epoch, all of nearly one size
	members []*member
	crews   []*crew // one for each thread
}

func (p plan) newEnsemble(e *kernel.Engine, s samples, fade float64) *ensemble {
	all := &ensemble{shape: p.shape, samples: s, batches: min(p.batches, s.count())}
	all.shape.fade = fade
	for range min(e.Threads(), p.Members) {
		all.crews = append(all.crews, newCrew(all.shape, s.count(), ceilDiv(s.count(), all.batches), p.seed))
	}
	for k := range p.Members {
		initial := p.shape.initial(rand.New(rand.NewPCG(p.seed, uint64(k+1))))
		crew := all.crews[k%len(all.crews)]
		all.members = append(all.members, crew.enlist(p.shape, initial, newAdam(initial, p.Rate, p.Penalty)))
	}
	return all
}

// train runs more epochs.
func (all *ensemble) train(ctx context.Context, e *kernel.Engine, epochs int) error {
	const passes = 3 // one forward, and two back
	work, inner := passes*all.shape.work(all.samples), e
	if len(all.crews) > 1 {
		inner = e.Serial()
	}
	for range epochs {
		e.Parallel(len(all.members)*work, len(all.crews), func(k int) { // a lone crew is simply called
			all.crews[k].epoch(ctx, inner, all.samples, all.batches, work)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	for _, m := range all.members {
		if !(m.squares < diverged*float64(all.samples.count())) {
			return fmt.Errorf("training diverged: set rate below %g", m.adam.rate)
		}
	}
	return nil
}

// best returns the given number of members, those that erred least in the last epoch. More training changes them.
func (all *ensemble) best(count int) committee {
	ranked := slices.Clone(all.members)
	slices.SortStableFunc(ranked, func(a, b *member) int { return cmp.Compare(a.squares, b.squares) })
	c := committee{shape: all.shape}
	for _, m := range ranked[:count] {
		c.members = append(c.members, m.adam.average)
	}
	return c
}

// committee is trained networks, whose outputs are averaged.
type committee struct {
	shape   shape
	members []parameters
}

func (c committee) outputs(ctx context.Context, e *kernel.Engine, s samples) ([]float64, error) {
	means, order, serial := make([]float64, s.count()), inOrder(s.count()), e.Serial()
	pieces := min(e.Threads(), ceilDiv(len(order), shardSize))
	e.Parallel(len(c.members)*c.shape.work(s), pieces, func(piece int) {
		b := c.shape.newBatch(min(len(order), shardSize))
		var networks []*network
		for _, p := range c.members {
			networks = append(networks, c.shape.bind(p, b))
		}
		for chosen := range slices.Chunk(part(order, piece, pieces), b.size) {
			if ctx.Err() != nil {
				return
			}
			b.fill(s, chosen)
			for _, n := range networks {
				for i, output := range n.forward(serial)[:len(chosen)] {
					means[chosen[i]] += output / float64(len(networks))
				}
			}
		}
	})
	return means, ctx.Err()
}
