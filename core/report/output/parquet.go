package output

import (
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/parquet-go/parquet-go"
)

// orderedGroup keeps its columns' order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// writeParquet hands over some rows of a column at a time, since each call costs as much as several values.
func writeParquet(w io.Writer, columns []Column, rows iter.Seq[[]any]) error {
	const rowsPerBatch = 60
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		if group.Group[c.Name] != nil {
			return fmt.Errorf("two columns are named %q, which Parquet does not allow", c.Name)
		}
		group.Group[c.Name] = parquet.Optional(c.node)
		group.fields = append(group.fields, parquet.Group{c.Name: group.Group[c.Name]}.Fields()...)
	}
	table := parquet.NewWriter(w, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy))
	batch, waiting := make([][rowsPerBatch]parquet.Value, len(columns)), 0
	flush := func() error {
		for i, writer := range table.ColumnWriters() {
			if _, err := writer.WriteRowValues(batch[i][:waiting]); err != nil {
				return err
			}
		}
		waiting = 0
		return nil
	}
	for row := range rows {
		i := 0
		for _, cell := range row {
			run, isRun := cell.(Floats)
			for _, x := range run {
				batch[i][waiting], i = parquet.DoubleValue(x).Level(0, 1, i), i+1
			}
			if !isRun {
				batch[i][waiting], i = parquetValue(cell, i), i+1
			}
		}
		if waiting++; waiting == rowsPerBatch {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := flush(); err != nil {
		return err
	}
	return table.Close()
}

func parquetValue(cell any, column int) parquet.Value {
	if date, ok := cell.(time.Time); cell == nil || ok && date.IsZero() {
		return parquet.NullValue().Level(0, 0, column)
	} else if ok {
		cell = date.UnixMicro()
	}
	return parquet.ValueOf(cell).Level(0, 1, column)
}
