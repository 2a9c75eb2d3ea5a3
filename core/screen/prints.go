package screen

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
)

// Sizes are of log returns.
const (
	// A jump is larger than all three of these, so a limit move or a day of panic is none.
	leastJump       = 0.25
	timesOwnUsual   = 15 // the asset's median absolute return: 10 standard deviations
	timesTodayUsual = 8  // the day's median absolute return

	leastOfInterest = 0.15 // below any jump or its undoing, as a simple or a log return
	impossibleJump  = 1.61 // a fall of 80%, or a rise of 400%

	usualPeriods = 60 // from which an asset's median is taken
	leastSample  = 5  // for a median to count

	undoPeriods  = 10  // within which a bad print is undone
	undoneWithin = 0.2 // of the jump's size
	// A smaller jump than a 3-for-2 split's is bad only if the very next return undoes it: news, too, can be taken back.
	splitJump = 0.35

	// After this many bad prints in this many periods, an asset's jumps are no longer given the benefit of the doubt.
	distrustCount, distrustPeriods = 3, 250
)

type jump struct {
	period int
	seen   int // the asset's numbers up to it
	size   float64
}

// isUndoneBy reports whether a return, the asset's seen-th number, takes the jump back.
func (j jump) isUndoneBy(size float64, seen int) bool {
	return math.Abs(size+j.size) < undoneWithin*math.Abs(j.size) && (math.Abs(j.size) > splitJump || seen == j.seen+1)
}

// isBadPrint judges today's return, removes it if it is bad, and with it any earlier jump that it undoes.
func (s *screener) isBadPrint(i int, value float64, span int) bool {
	if math.Abs(value) < leastOfInterest {
		return false
	}
	a, size := &s.assets[i], s.logReturn(value)
	s.expireJumps(i, s.now-undoPeriods)
	undone := slices.IndexFunc(a.jumps, func(j jump) bool { return j.isUndoneBy(size, a.seen) })
	reason := ""
	switch recent := len(a.removed) - distrustCount; {
	case undone >= 0:
		s.removePrint(i, a.jumps[undone].period, "a jump that was undone on "+data.FormatDate(s.panel.Dates[s.now]))
		a.jumps = slices.Delete(a.jumps, undone, undone+1)
		reason = "undoes an earlier jump"
	case !s.isJump(i, size, span):
		return false
	case math.Abs(size) > impossibleJump:
		reason = "too large to be real"
	case a.seen <= listingRun && math.Abs(size) > leastJump*math.Sqrt(s.daysPerPeriod()):
		reason = "a jump among the asset's first returns"
	case recent >= 0 && s.now-a.removed[recent] < distrustPeriods:
		reason = "a jump in an asset with many bad prints"
	default:
		a.jumps = append(a.jumps, jump{s.now, a.seen, size})
		return false
	}
	s.removePrint(i, s.now, reason)
	return true
}

// daysPerPeriod sets the scale of an asset that has no history to set it. It is 1 for daily and faster data.
func (s *screener) daysPerPeriod() float64 { return max(1, 252/s.panel.PeriodsPerYear) }

func (s *screener) isJump(i int, size float64, span int) bool {
	size = math.Abs(size)
	if size <= leastJump {
		return false
	}
	var own []float64
	for period := s.now - 1; period >= s.assets[i].first && len(own) < usualPeriods; period-- {
		if !slices.Contains(s.assets[i].removed, period) {
			own = s.appendMove(own, s.panel.Returns.At(period, i))
		}
	}
	if size <= timesOwnUsual*median(own)*math.Sqrt(float64(span)) {
		return false
	}
	if s.usualIn != s.now+1 {
		var today []float64
		for _, value := range s.panel.Returns.Row(s.now) {
			today = s.appendMove(today, value)
		}
		s.usualToday, s.usualIn = median(today), s.now+1
	}
	return size > timesTodayUsual*s.usualToday
}

// appendMove adds the size of a return, unless it is missing or zero.
func (s *screener) appendMove(sizes []float64, value float64) []float64 {
	if math.Abs(value) > 0 {
		return append(sizes, math.Abs(s.logReturn(value)))
	}
	return sizes
}

// median reorders its sample, and returns 0 for one that is too small to tell.
func median(sample []float64) float64 {
	if len(sample) < leastSample {
		return 0
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

func (s *screener) logReturn(value float64) float64 {
	if !s.panel.Kind.IsLog() {
		return math.Log1p(max(value, -1))
	}
	return value
}

func (s *screener) removePrint(i, period int, reason string) {
	s.remove(period, i)
	s.tape.BadPrints = append(s.tape.BadPrints, s.tape.Amendments[len(s.tape.Amendments)-1])
	s.assets[i].removed = append(s.assets[i].removed, period)
	s.report(BadPrint, i, period, period, s.panel.Returns.At(period, i), reason)
}

// expireJumps reports the jumps before a period as here to stay.
func (s *screener) expireJumps(i, before int) {
	a := &s.assets[i]
	for ; len(a.jumps) > 0 && a.jumps[0].period < before; a.jumps = a.jumps[1:] {
		period := a.jumps[0].period
		s.report(Suspect, i, period, period, s.panel.Returns.At(period, i),
			"kept as real; check it for a split, a spin-off or a wrong price")
	}
}
