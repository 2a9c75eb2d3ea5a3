package qp

import (
	"fmt"
	"math"
	"slices"
)

// plainConflict finds, before any solving, the conflicts that one line of arithmetic shows to be above a margin.
func (p Problem) plainConflict(margin float64) *Conflict {
	n := p.Risk.Size()
	lower, upper := orAll(p.Lower, n, math.Inf(-1)), orAll(p.Upper, n, math.Inf(1))
	for i := range n {
		if lower[i] > upper[i] {
			least, most := contrast(lower[i], upper[i])
			return &Conflict{
				Limits: slices.Compact([]string{p.lowerName(), p.upperName()}),
				Reason: fmt.Sprintf("weight %d must be at least %s and at most %s", i+1, least, most),
			}
		}
	}
	for _, l := range p.Limits {
		if conflict := l.alone(margin); conflict != nil {
			return conflict
		}
		count, least, most := l.sum(lower, upper)
		switch {
		case count == 0:
		case most.total < l.Lower-margin:
			got, want := contrast(most.total, l.Lower)
			reason := fmt.Sprintf("%s %s, not %s", most.describe(count, "at most", "reach"), got, want)
			return &Conflict{Limits: []string{l.Name, p.upperName()}, Reason: reason}
		case least.total > l.Upper+margin:
			got, want := contrast(least.total, l.Upper)
			reason := fmt.Sprintf("%s %s, not %s", least.describe(count, "at least", "need"), got, want)
			return &Conflict{Limits: []string{l.Name, p.lowerName()}, Reason: reason}
		}
	}
	return nil
}

// alone reports a limit that conflicts with itself.
func (l Limit) alone(margin float64) *Conflict {
	if l.Lower > l.Upper {
		least, most := contrast(l.Lower, l.Upper)
		return &Conflict{Limits: []string{l.Name}, Reason: fmt.Sprintf("it must be at least %s and at most %s", least, most)}
	}
	if wanted := clamp(0, l.Lower, l.Upper); math.Abs(wanted) > margin && maxAbs(l.Coefficients) == 0 {
		reason := fmt.Sprintf("no asset counts towards it, so it is 0, not %g", wanted)
		return &Conflict{Limits: []string{l.Name}, Reason: reason}
	}
	return nil
}

// tally adds up bounds.
type tally struct {
	total float64
	each  float64 // NaN if they differ
}

func (t *tally) add(bound float64, first bool) {
	t.total += bound
	if first {
		t.each = bound
	} else if bound != t.each {
		t.each = math.NaN()
	}
}

func (t *tally) describe(count int, relation, verb string) string {
	switch {
	case count == 1:
		return fmt.Sprintf("1 weight of %s %g can only be", relation, t.each)
	case math.IsNaN(t.each):
		return fmt.Sprintf("%d weights at their bounds %s", count, verb)
	}
	return fmt.Sprintf("%d weights of %s %g %s", count, relation, t.each, verb)
}

// sum tallies the bounds of the weights that the limit adds up. The count is 0 if it is not a plain sum.
func (l Limit) sum(lower, upper []float64) (count int, least, most tally) {
	for i, a := range l.Coefficients {
		if a == 1 {
			least.add(lower[i], count == 0)
			most.add(upper[i], count == 0)
			count++
		} else if a != 0 {
			return 0, least, most
		}
	}
	return count, least, most
}
