package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sbinet/npyio/npy"

	"hyfa.dev/hyfa/core/risk"
)

// firstUnlabelledDay is the Monday on which a matrix without labels for its rows starts.
var firstUnlabelledDay = time.Date(2000, time.January, 3, 0, 0, 0, 0, time.UTC)

// readNPY reads a matrix, or a vector as one column, and puts the labels of its rows in a first column.
func (t *Table) readNPY(content string) (err error) {
	defer t.contain(&err)
	unread := strings.NewReader(content)
	reader, err := npy.NewReader(unread)
	if err != nil {
		return t.damaged(err)
	}
	shape := reader.Header.Descr.Shape
	if len(shape) != 1 && len(shape) != 2 {
		return fmt.Errorf("%s has %d dimensions; save a matrix", t.Path, len(shape))
	}
	rows, width := shape[0], append(shape, 1)[1]
	// The library would read zeros past the end. A type such as <f8 ends in its size.
	size := max(1, atoi(strings.TrimLeft(reader.Header.Descr.Type, "<>|=fi")))
	if rows < 1 || width < 1 || rows > unread.Len()/size/width {
		return t.damaged(fmt.Errorf("it is empty, or too short for its shape %v", shape))
	}
	if err := CheckShape(t.Path, rows, width); err != nil {
		return err
	}
	values, err := readNPYValues(reader)
	if err != nil {
		return t.damaged(err)
	}
	columns := make([]typedColumn, 1+width)
	for column := range width {
		start, step := column, width
		if reader.Header.Descr.Fortran {
			start, step = column*rows, 1
		}
		numbers := make([]float64, rows)
		for row := range numbers {
			numbers[row] = values[start+row*step]
		}
		columns[1+column].numbers = numbers
	}
	weekday := func(i int) string { return firstUnlabelledDay.AddDate(0, 0, i/5*7+i%5).Format(time.DateOnly) }
	var rowErr error
	columns[0].text, rowErr = t.labels("row_labels", t.options.RowLabels, rows, weekday)
	names, columnErr := t.labels("column_labels", t.options.ColumnLabels, width, strconv.Itoa)
	t.Header = append([]string{"row label"}, names...)
	return errors.Join(rowErr, columnErr, t.setTyped(rows, columns))
}

func readNPYValues(reader *npy.Reader) ([]float64, error) {
	switch strings.TrimLeft(reader.Header.Descr.Type, "<>|=") {
	case "f8":
		return readNPYAs[float64](reader)
	case "f4":
		return readNPYAs[float32](reader)
	case "i8":
		return readNPYAs[int64](reader)
	case "i4":
		return readNPYAs[int32](reader)
	}
	return nil, fmt.Errorf("it holds %s; save it as float64, float32, int64 or int32", reader.Header.Descr.Type)
}

func readNPYAs[T float64 | float32 | int64 | int32](reader *npy.Reader) ([]float64, error) {
	var stored []T
	err := reader.Read(&stored)
	values := make([]float64, len(stored))
	for i, v := range stored {
		values[i] = float64(v)
	}
	return values, err
}

// labels returns the n lines of the file that a setting names or, with a warning if it names none, made-up ones.
func (t *Table) labels(setting, path string, n int, madeUp func(int) string) ([]string, error) {
	var labels []string
	if path == "" {
		for i := range n {
			labels = append(labels, madeUp(i))
		}
		t.warnf("%s has no %s, so they run from %s to %s", t.Path, setting, labels[0], labels[n-1])
		return labels, nil
	}
	content, err := readFile(path)
	if err != nil {
		return nil, risk.Blame(err, setting)
	}
	t.Inputs = append(t.Inputs, identify(path, content))
	text, err := decodeText(path, content, t.options.Encoding)
	if err != nil {
		return nil, err
	}
	for line := range lines(text) {
		if label := clean(line.text); label != "" {
			labels = append(labels, label)
		}
	}
	if len(labels) != n {
		return nil, risk.OptionErrorf(setting, "%s has %d labels, but %s needs %d: one on each line, with no header",
			path, len(labels), t.Path, n)
	}
	return labels, nil
}
