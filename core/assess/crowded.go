package assess

import (
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
)

// Crowding is one factor's reading, by a crowding job.
type Crowding struct {
	Name            string
	Date            time.Time
	Exposures       []string // that the factor blends
	Judged, Crowded bool     // a factor with too short a history is neither
}

// findCrowded sets Crowded to the model's factors that a crowded one is made of.
func (a *Assessment) findCrowded(readings []Crowding) {
	const month = 35 * 24 * time.Hour
	a.Crowded = []string{}
	for _, r := range readings {
		if !r.Judged {
			a.warnf("it is not known whether %q is crowded, and it counts as not", r.Name)
		}
		for _, name := range r.Exposures {
			switch {
			case !r.Crowded || slices.Contains(a.Crowded, name):
			case slices.Contains(a.Model.Factors, name):
				a.Crowded = append(a.Crowded, name)
			default:
				a.warnf("%q is crowded, but the model has no factor %q, so that risk is not counted", r.Name, name)
			}
		}
	}
	if date := readings[0].Date; date.Sub(a.Model.Date).Abs() > month {
		a.warnf("the crowding was read on %s, though the model is dated %s",
			data.FormatDate(date), data.FormatDate(a.Model.Date))
	}
}

// InCrowded returns what the crowded factors contribute to a book's volatility, or NaN if none were asked about.
func (a *Assessment) InCrowded(b *Book) (contribution float64) {
	if a.Crowded == nil || a.Model.Covariance != nil {
		return math.NaN()
	}
	for j, name := range a.Model.Factors {
		if slices.Contains(a.Crowded, name) {
			contribution += b.ByFactor[j]
		}
	}
	return contribution
}
