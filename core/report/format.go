package report

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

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

func (f Format) file(table string, columns []column, rows iter.Seq[[]any]) File {
	write := writeCSV
	if f == Parquet {
		write = writeParquet
	}
	return File{Name: table + "." + string(f), Write: func(w io.Writer) error { return write(w, columns, rows) }}
}

// orderedGroup keeps its columns' order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func writeParquet(w io.Writer, columns []column, rows iter.Seq[[]any]) error {
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		if group.Group[c.name] != nil {
			return fmt.Errorf("two columns are named %q, which Parquet does not allow", c.name)
		}
		group.Group[c.name] = parquet.Optional(c.node)
		group.fields = slices.Concat(group.fields, parquet.Group{c.name: group.Group[c.name]}.Fields())
	}
	table := parquet.NewWriter(w, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy))
	values := make(parquet.Row, len(columns))
	for row := range rows {
		for i, cell := range row {
			if date, ok := cell.(time.Time); cell == nil || ok && date.IsZero() {
				values[i] = parquet.NullValue().Level(0, 0, i)
				continue
			} else if ok {
				cell = date.UnixMicro()
			}
			values[i] = parquet.ValueOf(cell).Level(0, 1, i)
		}
		if _, err := table.WriteRows([]parquet.Row{values}); err != nil {
			return err
		}
	}
	return table.Close()
}
