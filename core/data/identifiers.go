package data

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// respelling is a way in which programs and vendors make one identifier look like two.
type respelling struct {
	undo    func(string) string
	cause   string
	certain bool // no market has two assets that differ only so
}

var respellings = []respelling{
	{asNumber, "a spreadsheet or script has probably read the codes as numbers; save them as text", true},
	{norm.NFKC.String, "they are different Unicode spellings of the same letters; spell them alike", true},
	{strings.ToLower, "they differ only in case; spell them alike", false},
	{withoutExchange, "they probably mark the exchange differently; spell them alike", false},
}

// numeral matches a code, and what programs make of one that they take for a number: 600519.0, 600,519 or 6.00519E+05.
var numeral = regexp.MustCompile(`^(\d+(\.0)?|\d{1,3}(,\d{3})+|\d\.\d+[eE]\+\d\d)$`)

// asNumber spells alike the codes that are the same number.
func asNumber(id string) string {
	if !numeral.MatchString(id) {
		return id
	}
	number, _ := new(big.Rat).SetString(strings.ReplaceAll(id, ",", ""))
	return number.RatString()
}

// withoutExchange returns the code in sh.600000, 600000.SH or AAPL US Equity.
func withoutExchange(id string) string {
	if digits := strings.TrimFunc(id, func(r rune) bool { return r < '0' || r > '9' }); len(digits) >= 4 {
		return asNumber(digits)
	}
	if end := strings.IndexAny(id, ". "); end > 0 {
		return id[:end]
	}
	return id
}

// checkIdentifiers refuses rows that miss the uncovered assets only through their spelling, or that miss them all.
func checkIdentifiers(uncovered []string, anyCovered bool, rows keys, assets map[string]int) error {
	if len(uncovered) == 0 {
		return nil
	}
	for _, r := range respellings {
		if anyCovered && !r.certain {
			continue
		}
		wanted := make(map[string]string, len(uncovered))
		for _, asset := range uncovered {
			wanted[r.undo(asset)] = asset
		}
		for row, name := range rows.assets {
			if _, matched := assets[name]; matched {
				continue
			}
			if asset, ok := wanted[r.undo(name)]; ok {
				return fmt.Errorf("%s, %s has %q where the returns have %q: %s",
					rows.name, rows.row(row), name, asset, r.cause)
			}
		}
	}
	if !anyCovered {
		return fmt.Errorf("%s has a row for none of the assets: it names %s, and the returns name %s; "+
			"it needs a column of the same identifiers", rows.name, someOf(rows.assets), someOf(uncovered))
	}
	return nil
}

// plainSpelling makes names alike that differ only as typing makes them: in case, space, a last point or Unicode form.
func plainSpelling(name string) string {
	return strings.Join(strings.Fields(strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".")), " ")
}

// warnOfSplitAssets reports identifiers that were probably meant as one, whose history is then split.
func (r *reader) warnOfSplitAssets(assets []string) {
	spellings := make(map[string]string, len(assets))
	for _, asset := range assets {
		plain := plainSpelling(asset)
		if other, ok := spellings[plain]; ok {
			r.warnf("%s: %q and %q count as two assets; spell them alike if they are one", r.Path, other, asset)
		}
		spellings[plain] = asset
	}
}
