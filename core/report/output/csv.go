package output

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"math"
	"runtime"
	"strconv"
	"time"

	"hyfa.dev/hyfa/core/data"
)

// sheet is some whole rows of a table, and their text once ready is signalled.
type sheet struct {
	cells []any // each row ends in an endOfRow
	text  bytes.Buffer
	ready chan struct{}
}

type endOfRow struct{}

// writeCSV spells sheets side by side, and writes them in order: a model's residuals take longer than its fit.
func writeCSV(w io.Writer, columns []Column, rows iter.Seq[[]any]) error {
	const cellsPerSheet = 1 << 14
	most := runtime.GOMAXPROCS(0) + 1
	spelling, free, failure := make(chan *sheet, most), make(chan *sheet, most), make(chan error)
	for range most {
		free <- &sheet{ready: make(chan struct{}, 1)}
	}
	go func() {
		var err error
		for s := range spelling {
			if <-s.ready; err == nil {
				_, err = s.text.WriteTo(w)
			}
			s.text.Reset()
			free <- s
		}
		failure <- err
	}()
	send := func(s *sheet) {
		go s.spell()
		spelling <- s
	}
	s := <-free
	for _, c := range columns {
		s.cells = append(s.cells, c.Name)
	}
	s.cells = append(s.cells, endOfRow{})
	size := 0
	for row := range rows {
		s.cells = append(append(s.cells, row...), endOfRow{})
		if size += len(columns); size >= cellsPerSheet {
			send(s)
			s, size = <-free, 0
		}
	}
	send(s)
	close(spelling)
	return <-failure
}

func (s *sheet) spell() {
	quoter := csv.NewWriter(&s.text) // which cannot fail
	text := func(cell string) {
		_ = quoter.Write([]string{cell})
		quoter.Flush()
		s.text.Truncate(s.text.Len() - len("\n"))
		s.text.WriteByte(',')
	}
	number := func(x float64) { s.text.Write(append(appendExact(s.text.AvailableBuffer(), x), ',')) }
	for _, cell := range s.cells {
		switch v := cell.(type) {
		case endOfRow:
			s.text.Bytes()[s.text.Len()-1] = '\n' // in place of the last comma
		case float64:
			number(v)
		case Floats:
			for _, x := range v {
				number(x)
			}
		case nil:
			s.text.WriteByte(',')
		case time.Time:
			if !v.IsZero() {
				s.text.WriteString(data.FormatDate(v))
			}
			s.text.WriteByte(',')
		case string:
			text(v)
		default:
			text(fmt.Sprint(v))
		}
	}
	s.cells = s.cells[:0]
	s.ready <- struct{}{}
}

// appendExact appends the shortest text that reads back as x. NaN is an empty cell.
func appendExact(text []byte, x float64) []byte {
	if math.IsNaN(x) {
		return text
	}
	return strconv.AppendFloat(text, x, 'g', -1, 64)
}
