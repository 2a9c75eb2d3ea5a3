package data

import (
	"fmt"
	"slices"
	"time"
)

// Matched is a snapshot on a list of assets.
type Matched struct {
	Date      time.Time
	Assets    []int // indexes in the list, ascending
	Values    []float64
	Uncovered Snapshot // what the list lacks
}

// Match places each snapshot on a list of assets, which its messages call owner, such as "the model".
// It refuses a file that names none of them, or that misses one through a spelling that no market would tell apart,
// such as 1 for 000001. Other likely misspellings are added to the file's Warnings. What is uncovered is not: that is
// the caller's to report.
func (f *PositionFile) Match(assets []string, owner string) ([]Matched, error) {
	index, named := indexOf(assets), make([]bool, len(assets))
	matched, values := make([]Matched, len(f.Snapshots)), make([]float64, len(assets))
	var strangers []string
	for k, s := range f.Snapshots {
		m := Matched{Date: s.Date, Assets: make([]int, 0, len(s.Assets)), Uncovered: Snapshot{Date: s.Date}}
		next := 0 // files mostly keep the order of the list, which spares the look-up
		for i, name := range s.Assets {
			asset, ok := next, next < len(assets) && assets[next] == name
			if !ok {
				asset, ok = index[name]
			}
			if ok {
				m.Assets, values[asset], named[asset], next = append(m.Assets, asset), s.Values[i], true, asset+1
			} else {
				m.Uncovered.Assets, m.Uncovered.Values = append(m.Uncovered.Assets, name), append(m.Uncovered.Values, s.Values[i])
			}
		}
		slices.Sort(m.Assets)
		m.Values = pick(values, m.Assets)
		matched[k], strangers = m, append(strangers, m.Uncovered.Assets...)
	}
	return matched, f.checkSpelling(unique(strangers), assets, named, owner)
}

// checkSpelling looks for each of the strangers among the assets that the file does not name.
func (f *PositionFile) checkSpelling(strangers, assets []string, named []bool, owner string) error {
	if len(strangers) == 0 {
		return nil
	}
	path, anyNamed := f.Reading.Path, slices.Contains(named, true)
	for _, r := range respellings {
		wanted := map[string]string{}
		for i, asset := range assets {
			if !named[i] {
				wanted[r.undo(asset)] = asset
			}
		}
		at := slices.IndexFunc(strangers, func(name string) bool { return wanted[r.undo(name)] != "" })
		if at < 0 {
			continue
		}
		err := fmt.Errorf("%s has %q where %s has %q: %s", path, strangers[at], owner, wanted[r.undo(strangers[at])], r.cause)
		if r.certain || !anyNamed {
			return err
		}
		f.Warnings = append(f.Warnings, err.Error())
	}
	if !anyNamed {
		return fmt.Errorf("%s names none of the assets of %s: it has %s, and %s has %s; it needs a column of the same "+
			"identifiers", path, owner, someOf(strangers), owner, someOf(assets))
	}
	return nil
}
