package output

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

// InEveryFormat returns the names that the tables may have.
func InEveryFormat(tables ...string) (names []string) {
	for _, table := range tables {
		names = append(names, table+"."+string(CSV), table+"."+string(Parquet))
	}
	return names
}

// Column is a table's column: its name, and the type of its cells.
type Column struct {
	Name string
	node parquet.Node
}

// Text returns a column of strings.
func Text(name string) Column { return Column{name, parquet.String()} }

// Float returns a column of float64s.
func Float(name string) Column { return Column{name, parquet.Leaf(parquet.DoubleType)} }

// Int returns a column of ints.
func Int(name string) Column { return Column{name, parquet.Int(64)} }

// Bool returns a column of bools.
func Bool(name string) Column { return Column{name, parquet.Leaf(parquet.BooleanType)} }

// Date returns a column of time.Times, in which the zero time is missing.
func Date(name string) Column {
	return Column{name, parquet.TimestampAdjusted(parquet.Microsecond, false)}
}

// Floats stands in a row for as many cells as it has numbers, which spares wide tables an allocation for each.
// It must not change once it is yielded.
type Floats []float64

// Table returns the file of a table. A nil cell is missing, and a row may be reused once it is yielded.
func (f Format) Table(table string, columns []Column, rows iter.Seq[[]any]) File {
	write := writeCSV
	if f == Parquet {
		write = writeParquet
	}
	return File{Name: table + "." + string(f), Write: func(w io.Writer) error { return write(w, columns, rows) }}
}
