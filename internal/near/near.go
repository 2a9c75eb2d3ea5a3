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
	default:
		return "choose from " + List(known)
	}
}

// List joins names, and only counts the rest of a long list.
func List(names []string) string {
	if len(names) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
	}
	return strings.Join(names, ", ")
}
