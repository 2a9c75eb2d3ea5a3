package screen

import (
	"math"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

const (
	// haltRun is the number of zero returns in a row that mean a halt. On 3 million days of trading in Chinese
	// stocks, whose prices move in coarse ticks, it happened 26 times.
	haltRun = 5
	// listingRun is the number of a listing's first returns that tell of its offer price more than of its risk.
	listingRun = 5
	// GoneRun is the number of periods without a return after which an asset has left.
	GoneRun = 10
)

// screener walks through a panel once, in order.
type screener struct {
	panel  *data.Panel
	tape   *Tape
	assets []asset
	now    int
	spans  []risk.Cell // of the panel, from now on

	usualToday float64 // the median absolute return across assets
	usualIn    int     // one more than the period that it was taken in
}

// asset is what the screener remembers of one.
type asset struct {
	first, seen int  // its first period, and how many numbers it has had
	lastAlive   int  // its last period with a number or a stated halt
	in          bool // the universe

	zeros     []int // the periods of its present run of zero returns, until that is a halt
	haltStart int
	idle      int // periods halted since it last traded; its next return covers them too

	jumps   []jump // kept so far, and recent enough to be undone
	removed []int  // the periods of its bad prints
}

// isSettled reports whether the asset is in the universe, past its listing, and in no halt or run of zeros.
func (a *asset) isSettled() bool {
	return a.in && a.seen >= listingRun && a.idle == 0 && len(a.zeros) == 0
}

func newScreener(panel *data.Panel) *screener {
	return &screener{
		panel: panel, assets: make([]asset, len(panel.Assets)), spans: panel.Spans,
		tape: &Tape{unscored: make([][]int32, len(panel.Dates))},
	}
}

func (s *screener) period(now int) {
	s.now = now
	row := s.panel.Returns.Row(now)
	for i := s.passOrdinary(row, 0); i < len(row); i = s.passOrdinary(row, i+1) {
		s.cell(i, row[i])
	}
}

// passOrdinary counts the cells from an asset on that need no judgement, which is nearly all, and returns the
// first that does. It calls nothing, which keeps its loop in registers.
func (s *screener) passOrdinary(row []float64, i int) int {
	if len(s.spans) > 0 && s.spans[0].Period == s.now {
		row = row[:s.spans[0].Asset]
	}
	now, assets, halted, absent := s.now, s.assets, s.panel.Halted, s.panel.Absent
	bound := leastOfInterest
	if s.panel.Unscreened {
		bound = math.Inf(1)
	}
	for ; i < len(row); i++ {
		a, size := &assets[i], math.Abs(row[i])
		if !(0 < size && size < bound) || !a.isSettled() || halted.At(now, i) || absent.At(now, i) {
			break
		}
		a.seen++
		a.lastAlive = now
	}
	return i
}

// cell judges an asset's cell in the present period.
func (s *screener) cell(i int, value float64) {
	a, now, span := &s.assets[i], s.now, 1
	if len(s.spans) > 0 && s.spans[0].Period == now && s.spans[0].Asset == i {
		span, s.spans = s.spans[0].Span, s.spans[1:]
	}
	halted := s.panel.Halted.At(now, i)
	switch {
	case !math.IsNaN(value):
		if a.seen == 0 {
			a.first = now
		}
		a.seen++
		a.lastAlive = now
		s.number(i, value, span, halted)
	case halted && a.seen > 0:
		a.lastAlive = now
		if s.panel.Kind != data.Prices { // a gap in prices has its span already
			s.rest(a, 1)
		}
	}
	if in := a.seen > 0 && now-a.lastAlive < GoneRun && !s.panel.Absent.At(now, i); in != a.in {
		a.in = in
		s.tape.Moves = append(s.tape.Moves, Move{Known: now, Asset: i, In: in})
	}
}

// number judges a cell that holds a number.
func (s *screener) number(i int, value float64, span int, halted bool) {
	a, screening := &s.assets[i], !s.panel.Unscreened
	maybeIdle := screening && value == 0 && !s.panel.Traded.At(s.now, i)
	if halted || maybeIdle && (a.idle > 0 || len(a.zeros) == haltRun-1) {
		s.halt(i, span)
		return
	}
	if maybeIdle {
		a.zeros = append(a.zeros, s.now)
	} else {
		a.zeros = a.zeros[:0]
	}
	span += a.idle
	s.endHalt(i, s.now-1)
	if span > 1 {
		s.unscore(i)
	}
	switch {
	case screening && a.seen <= listingRun && a.first >= listingRun:
		s.remove(s.now, i)
	case screening && s.isBadPrint(i, value, span):
	case span > 1:
		s.amend(risk.Cell{Period: s.now, Asset: i, Return: value, Span: span})
	}
}

// halt takes today's number, and the zeros that led up to it, as no trading.
func (s *screener) halt(i, span int) {
	a := &s.assets[i]
	if len(a.zeros) == haltRun-1 {
		s.rest(a, len(a.zeros))
		a.haltStart = a.zeros[0]
		for _, period := range a.zeros {
			s.remove(period, i)
		}
	}
	a.zeros = a.zeros[:0]
	s.rest(a, span)
	s.remove(s.now, i)
	s.unscore(i)
}

func (s *screener) rest(a *asset, periods int) {
	if a.idle == 0 {
		a.haltStart = s.now
	}
	a.idle += periods
}

func (s *screener) endHalt(i, last int) {
	if a := &s.assets[i]; a.idle > 0 {
		s.report(Halt, i, a.haltStart, last, float64(a.idle), "not trading; the next return covers these periods too")
		a.idle = 0
	}
}

func (s *screener) finish() {
	for i := range s.assets {
		a := &s.assets[i]
		if a.seen == 0 {
			s.tape.Changes = append(s.tape.Changes,
				data.Change{Kind: NoReturns, Asset: s.panel.Assets[i], Value: math.NaN(), Detail: "left out"})
			continue
		}
		s.tape.Ragged = s.tape.Ragged || a.seen <= s.now || len(s.tape.Amendments) > 0
		s.endHalt(i, a.lastAlive)
		s.expireJumps(i, s.now+1)
		if a.first >= listingRun && !s.panel.Unscreened {
			s.report(Listing, i, a.first, a.first, float64(min(a.seen, listingRun)), "models skip its first returns")
		}
		if s.now-a.lastAlive >= GoneRun {
			s.report(Delisting, i, a.lastAlive+1, s.now, math.NaN(), "no returns from here on")
		}
	}
}

func (s *screener) remove(period, i int) {
	s.amend(risk.Cell{Period: period, Asset: i, Return: math.NaN(), Span: 1})
}

func (s *screener) amend(cell risk.Cell) {
	s.tape.Amendments = append(s.tape.Amendments, Amendment{Known: s.now, Cell: cell})
}

func (s *screener) unscore(i int) { s.tape.unscored[s.now] = append(s.tape.unscored[s.now], int32(i)) }

func (s *screener) report(kind string, i, from, to int, value float64, detail string) {
	s.tape.Changes = append(s.tape.Changes, data.Change{
		Kind: kind, Asset: s.panel.Assets[i], From: s.panel.Dates[from], To: s.panel.Dates[to],
		Value: value, Detail: detail,
	})
}
