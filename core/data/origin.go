package data

import (
	"fmt"
	"strings"

	"hyfa.dev/hyfa/core/data/table"
)

// origin is where rows came from, so that files and values in memory share their checks and messages.
type origin struct {
	name  string
	file  *table.Table // nil for values in memory
	order []int        // the indexes that rows in memory had before they were sorted, if they were
}

func fileOrigin(file *table.Table) origin { return origin{name: file.Path, file: file} }

// row names a row as its author would look it up: by line in a file, by index in memory.
func (o origin) row(i int) string {
	if o.file != nil {
		return fmt.Sprintf("line %d", o.file.Line(i))
	}
	if o.order != nil {
		i = o.order[i]
	}
	return fmt.Sprintf("row %d", i)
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
