package data

import "slices"

// pick returns the items at the given indexes.
func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

// sequence returns 0, 1, …, n−1.
func sequence(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// unique returns the first of each name.
func unique(names []string) []string {
	seen := make(map[string]bool)
	var first []string
	for _, name := range names {
		if !seen[name] {
			seen[name], first = true, append(first, name)
		}
	}
	return first
}

func indexOf(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[name] = i
	}
	return index
}

// locate returns the index of each name among others, or −1.
func locate(names, among []string) []int {
	index, places := indexOf(among), slices.Repeat([]int{-1}, len(names))
	for i, name := range names {
		if place, ok := index[name]; ok {
			places[i] = place
		}
	}
	return places
}

// countKnown returns how many of the assets are among the names.
func countKnown(names []string, assets map[string]int) int {
	found := map[string]bool{}
	for _, name := range names {
		if _, ok := assets[name]; ok {
			found[name] = true
		}
	}
	return len(found)
}
