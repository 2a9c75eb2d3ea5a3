package risk

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
)

// table is a matrix that grows downwards and to the right. Its first block is borrowed, not copied, so that a single
// fit needs no second copy of the returns; the first change after that makes a copy.
type table struct {
	kernel.Matrix
	room kernel.Matrix // the table's own storage, with spare rows; empty while it borrows
}

// grow widens the table to cols, with the new cells missing, and appends rows.
func (t *table) grow(cols int, rows kernel.Matrix) {
	if t.Rows == 0 && rows.Rows > 0 {
		t.Matrix, t.room = rows, kernel.Matrix{}
		return
	}
	if cols == t.Cols && rows.Rows == 0 {
		return
	}
	old := t.Matrix
	t.reserve(old.Rows+rows.Rows, cols)
	if cols > old.Cols {
		for i := range old.Rows {
			for j := old.Cols; j < cols; j++ {
				t.Set(i, j, math.NaN())
			}
		}
	}
	t.Slice(old.Rows, t.Rows).Copy(rows)
}

// reserve gives the table its own storage of the given shape, and keeps its cells.
func (t *table) reserve(rows, cols int) {
	if t.room.Data == nil || rows > t.room.Rows || cols > t.room.Cols {
		roomCols := cols
		if cols > t.Cols {
			roomCols += cols / 16
		}
		t.room = kernel.NewMatrix(rows+rows/4+16, max(roomCols, t.room.Cols))
		t.room.Copy(t.Matrix)
	}
	t.Matrix = t.room.Slice(0, rows)
	t.Cols = cols
}
