package backtest

import "time"

// DefaultWarmup is the warm-up of a study that states none.
const DefaultWarmup = 100

// Schedule says when a backtest refits and scores.
type Schedule struct {
	From       time.Time // the first date scored; zero starts halfway through the data
	To         time.Time // the last date scored; zero runs to the end
	Warmup     *int      // periods before From in which selectors gather evidence; nil is DefaultWarmup
	RefitEvery int       // periods between refits; 0 is 1
}
