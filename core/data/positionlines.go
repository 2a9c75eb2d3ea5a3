package data

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"hyfa.dev/hyfa/core/data/table"
)

var (
	totalLine = regexp.MustCompile(`(?i)^((grand|sub)[ -]?)?totals?\b|\b(sub)?total:?$|^(sum|nav|net assets):?$|[合总小]\s*计`)
	cashLine  = regexp.MustCompile(`(?i)^(net )?cash([^a-z]|$)|[^a-z]cash$|^(现金|货币资金|银行存款|可用资金)|` +
		`^(usd|cny|rmb|eur|gbp|jpy|hkd|chf|cad|aud)( curncy)?$`)
)

func (r *positionReader) isTotal(name string) bool {
	_, known := r.known[name]
	return !known && totalLine.MatchString(name)
}

func (r *positionReader) isCash(name string) bool {
	_, known := r.known[name]
	return !known && cashLine.MatchString(name)
}

// nameRows returns the asset of each row. From holdings it first removes the totals, and a row with no identifier,
// as cash and bonds often have, goes by its first words.
func (r *positionReader) nameRows(ctx context.Context, f *fileReader, owner, column int) (table.Coded[string], error) {
	assets := f.file.CodedText(owner)
	special := make([]bool, len(assets.Values))
	for code, name := range assets.Values {
		special[code] = table.IsBlank(name) || r.holdings && r.isTotal(name)
	}
	switch first := slices.Index(special, true); {
	case first < 0:
		return assets, nil
	case !r.holdings:
		return assets, namelessRow(fileOrigin(f.file), assets.FirstRow(first))
	}
	values, err := f.file.Series(ctx, column, r.want.unit)
	if err != nil {
		return assets, err
	}
	var names table.Coder[string]
	var above runningSums
	codes, kept, days := make([]int32, 0, len(values)), make([]bool, len(values)), make([]int32, len(values))
	if f.dateColumn >= 0 {
		days = f.file.CodedText(f.dateColumn).Codes
	}
	for row, code := range assets.Codes {
		name, value := assets.Values[code], values[row]
		if special[code] {
			name = r.describe(f.file.Cells(row), f.dateColumn)
			switch agrees := above.agreeWith(value); {
			case math.IsNaN(value):
				continue
			case name == "" && !agrees:
				return assets, namelessRow(fileOrigin(f.file), row)
			case name == "" || r.isTotal(name):
				if !agrees && len(f.warnings) < mostTotalWarnings {
					f.warnf("%s, %s: %q is left out as a total of %.6g, but the lines above it add up to %.6g",
						f.file.Path, f.file.Place(row), name, value, above.all.net)
				}
				above.section = sums{}
				continue
			}
		}
		codes, kept[row] = append(codes, names.Code(name)), true
		above.add(days[row], value)
	}
	if len(codes) == 0 {
		return assets, fmt.Errorf("%s has totals, but no positions", f.file.Path)
	}
	f.file.Keep(func(row int) bool { return kept[row] })
	return table.Coded[string]{Values: names.Values, Codes: codes}, nil
}

// describe returns the cell that calls a row a total, or else its first words.
func (r *positionReader) describe(cells []string, dateColumn int) string {
	if at := slices.IndexFunc(cells, r.isTotal); at >= 0 && !slices.ContainsFunc(cells[:at], r.isCash) {
		return cells[at]
	}
	for column, cell := range cells {
		if column != dateColumn && !table.IsBlank(cell) && !table.IsNumber(cell) {
			return cell
		}
	}
	return ""
}

const mostTotalWarnings = 3

// runningSums add up the lines of one date: all of them, and those since the last total.
type runningSums struct {
	day          int32
	all, section sums
}

func (s *runningSums) add(day int32, value float64) {
	if day != s.day {
		*s = runningSums{day: day}
	}
	if !math.IsNaN(value) {
		s.all.add(value)
		s.section.add(value)
	}
}

func (s *runningSums) agreeWith(total float64) bool {
	agrees := func(s sums) bool { return math.Abs(total-s.net) <= roundingSlack*s.gross }
	return agrees(s.all) || agrees(s.section)
}
