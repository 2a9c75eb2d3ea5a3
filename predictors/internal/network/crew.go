package network

import (
	"context"
	"math/rand/v2"

	"hyfa.dev/hyfa/core/kernel"
)

// A batch is cut into shards, which stay in the cache and can be given to threads. Their gradients are added in
// order, and their number follows from the size of the batch alone, so the threads change no result.
const shardSize, mostShards = 128, 8

// member is one network in training.
type member struct {
	networks []*network // one for each shard, on the same parameters
	adam     *adam
	squares  float64 // its errors in the last epoch
}

// crew is members that share each batch, which costs as much to gather as a small network costs to train. All crews
// draw the same batches, so how they are formed changes no result.
type crew struct {
	members []*member
	shards  []*batch
	order   []int32
	rng     *rand.Rand
}

func newCrew(s shape, samples, batchSize int, seed uint64) *crew {
	c := &crew{order: inOrder(samples), rng: rand.New(rand.NewPCG(seed, 0))}
	shards := min(ceilDiv(batchSize, shardSize), mostShards)
	for left := batchSize; shards > 0; shards-- {
		b := s.newBatch(ceilDiv(left, shards))
		c.shards, left = append(c.shards, b), left-b.size
	}
	return c
}

func (c *crew) enlist(s shape, p parameters, a *adam) *member {
	m := &member{adam: a}
	for _, b := range c.shards {
		m.networks = append(m.networks, s.bind(p, b))
	}
	c.members = append(c.members, m)
	return m
}

// epoch takes a step on each of so many batches. work is the multiply-adds that one member spends on all of them.
func (c *crew) epoch(ctx context.Context, e *kernel.Engine, s samples, batches, work int) {
	c.rng.Shuffle(len(c.order), func(i, j int) { c.order[i], c.order[j] = c.order[j], c.order[i] })
	for _, m := range c.members {
		m.squares = 0
	}
	var chosen []int32
	serial := e.Serial()
	differentiate := func(shard int) {
		rest := chosen
		for _, b := range c.shards[:shard] {
			rest = rest[b.size:]
		}
		c.shards[shard].fill(s, rest[:min(len(rest), c.shards[shard].size)])
		for _, m := range c.members {
			m.networks[shard].differentiate(serial, c.shards[shard].targets, len(chosen))
		}
	}
	for k := 0; k < batches && ctx.Err() == nil; k++ {
		chosen = part(c.order, k, batches)
		e.Parallel(len(c.members)*work/batches, len(c.shards), differentiate)
		for _, m := range c.members {
			total := m.networks[0]
			for _, n := range m.networks[1:] {
				total.add(n)
			}
			m.squares += total.squares
			m.adam.step(total.weights)
		}
	}
}

// part returns one of so many runs of nearly equal length.
func part(order []int32, k, parts int) []int32 {
	return order[k*len(order)/parts : (k+1)*len(order)/parts]
}
