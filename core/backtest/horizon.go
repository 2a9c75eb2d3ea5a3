package backtest

import "math"

// Horizon is a length of time over which forecasts are judged.
type Horizon struct {
	Name    string
	Periods int
}

// Horizons returns those that suit the data's frequency, from one period up: a day, a week and a month where they
// are no shorter than a period, and then a quarter and a year until there are three.
func Horizons(periodsPerYear float64) []Horizon {
	days := 252.0
	if math.Mod(periodsPerYear, 365) == 0 { // the market never closes
		days = 365
	}
	horizons := []Horizon{{"period", 1}}
	for _, span := range []struct {
		name    string
		perYear float64
	}{{"day", days}, {"week", 52}, {"month", 12}, {"quarter", 4}, {"year", 1}} {
		switch periods := periodsPerYear / span.perYear; {
		case periods < 0.75 || span.perYear < 12 && len(horizons) >= 3:
		case periods < 1.5:
			horizons[0].Name = span.name
		default:
			horizons = append(horizons, Horizon{span.name, int(math.Round(periods))})
		}
	}
	return horizons
}
