package rank

import "iter"

// Group is the members of a quantile.
type Group struct {
	Assets []int     // ascending
	Shares []float64 // how much of each belongs to the group: 1, unless it is tied across a boundary
}

func (g *Group) add(asset int, share float64) {
	g.Assets, g.Shares = append(g.Assets, asset), append(g.Shares, share)
}

func empty(groups []Group) {
	for i, g := range groups {
		groups[i] = Group{g.Assets[:0], g.Shares[:0]}
	}
}

// Split sorts the assets into as many quantiles as dst has groups, lowest first, and reuses their memory.
//
// Without ties, the groups are those of pandas' qcut. Equal values share their positions, so a tie across a boundary
// belongs to both sides in proportion. That is the average over every way to break it, and leaves no group empty
// unless there are fewer assets than groups.
func (o *Order) Split(dst []Group) {
	empty(dst)
	for asset := range o.places {
		for quantile, share := range o.quantiles(asset, len(dst)) {
			dst[quantile].add(asset, share)
		}
	}
}

// Cross sorts the assets independently by two orders, each as [Order.Split] does into count quantiles.
// dst[i·count + j] gets those in quantile i of a and quantile j of b.
func Cross(dst []Group, a, b *Order, count int) {
	empty(dst)
	for asset := range a.places {
		for i, inA := range a.quantiles(asset, count) {
			for j, inB := range b.quantiles(asset, count) {
				dst[i*count+j].add(asset, inA*inB)
			}
		}
	}
}

// quantiles yields the quantiles that an asset belongs to, with its share in each.
func (o *Order) quantiles(asset, count int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		p, last := o.places[asset], max(o.Len()-1, 1)
		for from, to := int(p.from), int(p.to); from < to; {
			quantile, end, share := max(from*count-1, 0)/last, to, 1.0
			if p.to-p.from > 1 {
				end = min(to, (quantile+1)*last/count+1)
				share = float64(end-from) / float64(p.to-p.from)
			}
			if !yield(quantile, share) {
				return
			}
			from = end
		}
	}
}

// Members yields the assets that [Order.Split] puts into one of count quantiles, with their shares, lowest first.
// It takes time for those alone.
func (o *Order) Members(quantile, count int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		last := max(o.Len()-1, 1)
		first, end := min(quantile, 1)*(quantile*last/count+1), min((quantile+1)*last/count+1, o.Len())
		if first >= end {
			return
		}
		for _, asset := range o.ascending[o.places[o.ascending[first]].from:o.places[o.ascending[end-1]].to] {
			from, to := int(o.places[asset].from), int(o.places[asset].to)
			if !yield(int(asset), float64(min(to, end)-max(from, first))/float64(to-from)) {
				return
			}
		}
	}
}
