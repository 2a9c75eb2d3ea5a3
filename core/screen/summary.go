package screen

import (
	"fmt"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

// Warnings returns a line for each kind of change that a user should look into, with the assets concerned.
func Warnings(changes []data.Change) []string {
	var warnings []string
	for _, kind := range [][2]string{
		{NoReturns, "assets with no returns, left out"},
		{Halt, "halts, taken as not trading"},
		{BadPrint, "bad prints, which models do not learn from"},
		{Suspect, "large jumps, kept as real"},
	} {
		count, named := 0, map[string]bool{}
		var assets []string
		for _, c := range changes {
			if c.Kind != kind[0] {
				continue
			}
			count++
			if !named[c.Asset] {
				assets, named[c.Asset] = append(assets, c.Asset), true
			}
		}
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf("%s: %d (%s)", kind[1], count, near.List(assets)))
		}
	}
	return warnings
}
