// Package early eases the collector, by being imported, before the larger libraries are initialised.
// They allocate enough to start a collection, which every launch of the built-ins would pay for.
package early

import "hyfa.dev/hyfa/internal/heap"

func init() { heap.Ease() }
