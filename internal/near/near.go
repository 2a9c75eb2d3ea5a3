// Package near suggests the name that a user probably meant.
package near

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// mostListed bounds the names that a hint spells out.
const mostListed = 12

// Hint returns a clause for a message about an unknown name: the nearest known name if one is close,
// or else the known names.
func Hint(name string, known []string) string {
	best, bestDistance := "", max(2, len(name)/3)+1
	for _, candidate := range known {
		distance := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none"
	case len(known) > mostListed:
		return fmt.Sprintf("choose from %s and %d more", strings.Join(known[:mostListed], ", "), len(known)-mostListed)
	default:
		return "choose from " + strings.Join(known, ", ")
	}
}
