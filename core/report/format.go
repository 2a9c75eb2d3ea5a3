package report

import (
	"fmt"
	"io"
	"iter"

	"github.com/parquet-go/parquet-go"
)

// Format is the format, and the extension, of the tables among the results. A pointer to one serves as a flag.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
)

func (f Format) String() string { return string(f) }

// Type names the flag's value in help.
func (Format) Type() string { return "csv|parquet" }

// Set reads the flag's value.
func (f *Format) Set(name string) error {
	if *f = Format(name); *f != CSV && *f != Parquet {
		return fmt.Errorf("write %s or %s", CSV, Parquet)
	}
	return nil
}

// inEveryFormat returns the names that the tables may have.
func inEveryFormat(tables ...string) (names []string) {
	for _, table := range tables {
		names = append(names, table+"."+string(CSV), table+"."+string(Parquet))
	}
	return names
}

type column struct {
	name string
	node parquet.Node
}

// The types of column, whose cells are string, float64, int, bool and time.Time.
var (
	textType  = parquet.String()
	floatType = parquet.Leaf(parquet.DoubleType)
	intType   = parquet.Int(64)
	boolType  = parquet.Leaf(parquet.BooleanType)
	dateType  = parquet.TimestampAdjusted(parquet.Microsecond, false)
)

// floatCells stands in a row for as many cells as it has numbers, which spares wide tables an allocation for each.
// It must not change once it is yielded.
type floatCells []float64

func (f Format) file(table string, columns []column, rows iter.Seq[[]any]) File {
	write := writeCSV
	if f == Parquet {
		write = writeParquet
	}
	return File{Name: table + "." + string(f), Write: func(w io.Writer) error { return write(w, columns, rows) }}
}
