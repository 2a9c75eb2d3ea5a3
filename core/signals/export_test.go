package signals

import (
	"maps"
	"slices"
)

// Functions returns the name of every function and operator.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }
