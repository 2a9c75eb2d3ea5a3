package target

import (
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// Split parts a window into earlier dates to learn from and later ones to validate on. The assets of one date move
// together, so holding out random rows would flatter a model that learns the date.
//
// Of the dates that have any return, about the given share are later: at least one, and never all. If fewer than two
// have a return, later is empty.
func Split(window []risk.CrossSection, share float64) (earlier, later []risk.CrossSection) {
	var dates []int
	for k, s := range window {
		if Known(s) > 0 {
			dates = append(dates, k)
		}
	}
	if len(dates) < 2 {
		return window, nil
	}
	held := min(max(int(math.Round(share*float64(len(dates)))), 1), len(dates)-1)
	first := dates[len(dates)-held]
	return window[:first:first], window[first:]
}
