package data

import (
	"fmt"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
)

// origin is where rows came from, so that files and values in memory share their checks and messages.
type origin struct {
	name   string
	places func(row int) string // nil for rows in memory, which go by their index
}

func fileOrigin(file *table.Table) origin { return origin{file.Path, file.Place} }

// row names a row as its author would look it up.
func (o origin) row(i int) string {
	if o.places == nil {
		return fmt.Sprintf("row %d", i)
	}
	return o.places(i)
}

// reordered returns the origin of the rows after row order[i] has become row i.
func (o origin) reordered(order []int) origin {
	return origin{o.name, func(i int) string { return o.row(order[i]) }}
}

// cell names the place of a value.
func (o origin) cell(row int, column string) string {
	return fmt.Sprintf("%s, %s, column %s", o.name, o.row(row), column)
}

// counted returns "1 asset" or "2 assets".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// someOf lists the first few names.
func someOf(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
