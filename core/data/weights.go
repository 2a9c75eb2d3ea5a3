package data

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/risk"
)

// WeightUnit says what the numbers of a file of holdings are.
type WeightUnit string

// The units of holdings.
const (
	InFractions WeightUnit = "fraction" // 0.025
	InPercent   WeightUnit = "percent"  // 2.5, with or without the sign
	InValues    WeightUnit = "value"    // market values, or anything else that is in proportion to the weights
)

// Weights is a file of holdings, as a custodian, an index provider or a job writes it.
type Weights struct {
	Positions
	Unit        WeightUnit // if empty, it is taken from the heading and the sums where those leave no doubt
	NAV         float64    // what market values are divided by; if 0, their sum on each date, with the cash
	GroupColumn string     // a column of labels to read into Groups; optional
}

const (
	roundingSlack = 0.005 // of a sum whose terms were rounded for print
	highestGross  = 10    // long plus short over the net value, above which it is no portfolio's
)

// ReadWeights reads holdings as shares of the portfolio's value. Lots are added up, and totals are left out.
// What the weights leave of 1 is cash: they are never rescaled, and a sum that a line of cash does not explain is
// warned of. Snapshots hold no cash and no zeros. Errors are placed as by [ReadPositions].
func ReadWeights(ctx context.Context, spec Weights, block ...string) (*PositionFile, error) {
	r := newPositionReader(spec.Positions, content{fields: [][]string{weightHeadings, valueOfHeadings}}, block)
	r.holdings, r.groupColumn = true, spec.GroupColumn
	file, err := r.readWeights(ctx, spec)
	if err != nil {
		return nil, blameFile(err, block...)
	}
	return r.account(file), nil
}

func (r *positionReader) readWeights(ctx context.Context, spec Weights) (*PositionFile, error) {
	unit := spec.Unit
	switch {
	case !slices.Contains([]WeightUnit{"", InFractions, InPercent, InValues}, unit):
		return nil, risk.OptionErrorf("unit", `%q is not "fraction", "percent" or "value"`, unit)
	case !(spec.NAV >= 0) || math.IsInf(spec.NAV, 0):
		return nil, risk.OptionErrorf("nav", "the net asset value must be a positive number")
	case spec.NAV > 0 && unit != "" && unit != InValues:
		return nil, risk.OptionErrorf("nav", "a net asset value divides market values, but the unit is %q", unit)
	case spec.NAV > 0 || unit == InValues:
		r.want.fields = [][]string{valueOfHeadings, weightHeadings}
	case unit == InPercent:
		r.want.unit = table.Percents
	}
	file, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	sums := make([]sums, len(file.Snapshots))
	for k, s := range file.Snapshots {
		for _, value := range s.Values {
			sums[k].add(value)
		}
	}
	if spec.DateColumn == "" && r.Layout == Long && arePurchases(file.Snapshots, sums) {
		return nil, risk.OptionErrorf("date_column", "no asset of %s is on two dates, so its column %q may say when each "+
			"was bought; if so, remove that column, and if each date is a whole portfolio, set date_column to it",
			r.Path, r.DateColumn)
	}
	if unit == "" {
		if unit, err = r.findUnit(sums, spec.NAV > 0); err != nil {
			return nil, err
		}
	}
	return file, r.weigh(file, sums, unit, spec.NAV)
}

// arePurchases reports whether snapshots may be parts of one portfolio: they share no asset, and are not each whole.
func arePurchases(snapshots []Snapshot, all []sums) bool {
	isPart := func(s sums) bool { return min(math.Abs(s.net-1), math.Abs(s.net/100-1)) > 10*roundingSlack }
	seen := map[string]bool{}
	for _, s := range snapshots {
		for _, asset := range s.Assets {
			if seen[asset] {
				return false
			}
			seen[asset] = true
		}
	}
	return len(snapshots) > 1 && slices.ContainsFunc(all, isPart)
}

type sums struct{ net, gross float64 }

func (s *sums) add(value float64) { s.net, s.gross = s.net+value, s.gross+math.Abs(value) }

// findUnit goes by the date with the most invested, so that one unit holds for the whole file.
func (r *positionReader) findUnit(all []sums, hasNAV bool) (WeightUnit, error) {
	s := slices.MaxFunc(all, func(a, b sums) int { return cmp.Compare(a.gross, b.gross) })
	heading := plainHeading(r.Column)
	saysPercent := strings.Contains(heading, "%") || strings.Contains(heading, "pct") ||
		strings.Contains(heading, "percent")
	switch {
	case slices.Contains(quantityHeadings, heading):
		return "", risk.OptionErrorf("column", "%s counts shares in its column %q, which give no weights without their "+
			"prices; add a column of market values or weights", r.Path, r.Column)
	case hasNAV || slices.Contains(valueOfHeadings, heading) && s.gross > highestGross:
		return InValues, nil
	case s.gross <= highestGross && math.Abs(s.net) <= 1.5:
		return InFractions, nil
	case saysPercent && s.gross <= 100*highestGross:
		return InPercent, nil
	case math.Abs(s.net-100) <= 100*roundingSlack:
		r.warnf("%s adds up to 100, and is read as percent", r.Path)
		return InPercent, nil
	}
	return "", risk.OptionErrorf("unit", `%s adds up to %.6g, which is neither 1 nor 100; set unit to "percent" or `+
		`"fraction" to take the rest as cash, or to "value" to divide by the sum`, r.Path, s.net)
}

// weigh turns the file's numbers into weights, and removes cash and zeros.
func (r *positionReader) weigh(file *PositionFile, all []sums, unit WeightUnit, nav float64) error {
	isCash, warned := map[string]bool{}, false
	for k := range file.Snapshots {
		s, whole := &file.Snapshots[k], map[WeightUnit]float64{InFractions: 1, InPercent: 100, InValues: nav}[unit]
		if whole == 0 {
			if whole = all[k].net; all[k].gross > highestGross*whole {
				return risk.OptionErrorf("nav", "%s has market values of %.6g net and %.6g gross%s, so their sum is not the "+
					"portfolio's value; add a line of cash, or set nav", r.Path, whole, all[k].gross, onDate(s))
			}
		}
		if unit == InValues {
			file.Value = whole
		}
		kept, hasCash := 0, false
		for i, asset := range s.Assets {
			cash, seen := isCash[asset]
			if !seen {
				if cash = r.isCash(asset); !cash && cashLine.MatchString(asset) {
					r.warnf("%s: %q is taken as the asset of that name; if it is cash, call it \"Cash balance\"", r.Path, asset)
				}
				isCash[asset] = cash
			}
			if hasCash = hasCash || cash; !cash && s.Values[i] != 0 {
				s.Assets[kept], s.Values[kept] = asset, s.Values[i]/whole
				kept++
			}
		}
		s.Assets, s.Values = s.Assets[:kept], s.Values[:kept]
		switch net := all[k].net / whole; {
		case warned || kept == 0 || nav > 0:
		case math.Abs(net-1) > roundingSlack:
			r.warnf("%s adds up to %.4g%%%s; the weights are taken as given, and the other %.4g%% as cash",
				r.Path, 100*net, onDate(s), 100-100*net)
			warned = true
		case unit == InValues && !hasCash && all[k].gross > (1+roundingSlack)*whole:
			r.warnf("%s has short positions and no line of cash, so the portfolio's value is taken as long less short; "+
				"set nav if it is not", r.Path)
			warned = true
		}
	}
	return nil
}

func onDate(s *Snapshot) string {
	if s.Date.IsZero() {
		return ""
	}
	return " on " + FormatDate(s.Date)
}
