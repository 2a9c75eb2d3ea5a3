package table

import "fmt"

// The limits are far above real use. They turn a wrong or damaged file into a refusal before it exhausts memory.
const (
	maxFileSize = 8 << 30
	maxLine     = 16 << 20
	maxColumns  = 200_000
	maxCells    = 1_000_000_000
)

// maxUnpacked returns the size to which a compressed file may unpack. Market data shrinks about 5-fold.
func maxUnpacked(packed int) int64 { return min(4<<30, 256<<20+100*int64(packed)) }

func unpackedError(path string, packed int) error {
	return fmt.Errorf("%s unpacks to over %d MiB, the limit for a file of its size; unpack or split it",
		path, maxUnpacked(packed)>>20)
}

// CheckShape refuses a table that is too large to hold.
func CheckShape(path string, rows, columns int) error {
	if columns > maxColumns {
		return fmt.Errorf("%s has %d columns, and the limit is %d", path, columns, maxColumns)
	}
	if float64(rows)*float64(columns) > maxCells {
		return fmt.Errorf("%s has %d rows of %d cells, and the limit is %d cells in all", path, rows, columns, maxCells)
	}
	return nil
}
