package network

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// member is one network in training.
type member struct {
	*network
	adam    *adam
	squares float64 // its errors in the last epoch
}

// crew is the members that one thread trains. They share each batch, which costs as much to gather as a small
// network costs to train. All crews draw the same batches, so how they are formed changes no result.
type crew struct {
	members []*member
	batch   *batch
	targets []float64
	order   []int32
	rng     *rand.Rand
}

// ensemble is networks that differ only in their initial weights, in training on the same samples.
type ensemble struct {
	shape   shape
	samples samples
	batches int // in an epoch, all of nearly one size
	members []*member
	crews   []*crew
}

func (o Options) newEnsemble(e *kernel.Engine, shape shape, s samples, seed uint64) *ensemble {
	all := &ensemble{shape: shape, samples: s, batches: ceilDiv(s.count(), o.Batch)}
	for range min(e.Threads(), o.Members) {
		b := shape.newBatch(ceilDiv(s.count(), all.batches))
		all.crews = append(all.crews, &crew{batch: b, order: inOrder(s.count()), rng: rand.New(rand.NewPCG(seed, 0))})
	}
	for k := range o.Members {
		c, p := all.crews[k%len(all.crews)], shape.initial(rand.New(rand.NewPCG(seed, uint64(k+1))))
		m := &member{network: shape.bind(p, c.batch), adam: newAdam(p, o.Rate, o.Decay)}
		all.members, c.members = append(all.members, m), append(c.members, m)
	}
	return all
}

// train runs more epochs.
func (all *ensemble) train(ctx context.Context, e *kernel.Engine, epochs int) error {
	serial := e.Serial()
	e.Parallel(epochs*len(all.members)*all.shape.work(all.samples), len(all.crews), func(k int) {
		for epoch := 0; epoch < epochs && ctx.Err() == nil; epoch++ {
			all.crews[k].epoch(ctx, serial, all.samples, all.batches)
		}
	})
	return ctx.Err()
}

func (c *crew) epoch(ctx context.Context, e *kernel.Engine, s samples, batches int) {
	c.rng.Shuffle(len(c.order), func(i, j int) { c.order[i], c.order[j] = c.order[j], c.order[i] })
	for _, m := range c.members {
		m.squares = 0
	}
	for k := 0; k < batches && ctx.Err() == nil; k++ {
		chosen := c.order[k*len(c.order)/batches : (k+1)*len(c.order)/batches]
		c.batch.fill(s, chosen)
		c.targets = c.targets[:0]
		for _, sample := range chosen {
			c.targets = append(c.targets, s.targets[sample])
		}
		for _, m := range c.members {
			m.squares += m.differentiate(e, c.targets)
			m.adam.step(m.weights)
		}
	}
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

// work is about the multiply-adds that one network takes to read the samples.
func (s shape) work(of samples) int { return len(of.rows) * s.units * (s.features + s.layers*s.units) }

// committee is trained networks, whose outputs are averaged.
type committee struct {
	shape   shape
	members []parameters
}

// readAtOnce is the size of a batch that is only read.
const readAtOnce = 128

func (c committee) outputs(ctx context.Context, e *kernel.Engine, s samples) ([]float64, error) {
	means, order, serial := make([]float64, s.count()), inOrder(s.count()), e.Serial()
	pieces := min(e.Threads(), ceilDiv(len(order), readAtOnce))
	e.Parallel(len(c.members)*c.shape.work(s), pieces, func(piece int) {
		b := c.shape.newBatch(min(len(order), readAtOnce))
		var networks []*network
		for _, p := range c.members {
			networks = append(networks, c.shape.bind(p, b))
		}
		for chosen := range slices.Chunk(order[piece*len(order)/pieces:(piece+1)*len(order)/pieces], b.size) {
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
