package table

// Keep leaves only the rows of which keep is true, which is given each row's index as it was.
func (t *Table) Keep(keep func(row int) bool) {
	kept := make([]record, 0, len(t.rows))
	for row, r := range t.rows {
		if keep(row) {
			kept = append(kept, r)
		}
	}
	t.rows = kept
}

// Cells returns a row's cells. Empty ones at its end may be left off.
func (t *Table) Cells(row int) []string { return t.cells(row) }

// IsBlank reports whether a cell is empty, or a mark for no value such as "--". NA may be a ticker, and is neither.
func IsBlank(cell string) bool { return cell == "" || isMissing(cell) && !hasLetter(cell) }

// IsNumber reports whether a cell is a number, with either decimal mark.
func IsNumber(cell string) bool { return isNumber(cell) }
