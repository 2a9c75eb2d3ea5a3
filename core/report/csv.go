package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
)

// sheet is some whole rows of a table, and their text once ready is signalled.
type sheet struct {
	cells []any
	text  bytes.Buffer
	ready chan struct{}
}

// writeCSV spells sheets side by side, and writes them in order: a model's residuals take longer than its fit.
func writeCSV(w io.Writer, columns []column, rows iter.Seq[[]any]) error {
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
		go s.spell(len(columns))
		spelling <- s
	}
	s := <-free
	for _, c := range columns {
		s.cells = append(s.cells, c.name)
	}
	for row := range rows {
		if s.cells = append(s.cells, row...); len(s.cells) >= cellsPerSheet {
			send(s)
			s = <-free
		}
	}
	send(s)
	close(spelling)
	return <-failure
}

func (s *sheet) spell(width int) {
	quoter := csv.NewWriter(&s.text) // which cannot fail
	text := func(cell string) {
		_ = quoter.Write([]string{cell})
		quoter.Flush()
		s.text.Truncate(s.text.Len() - len("\n"))
	}
	for row := range slices.Chunk(s.cells, width) {
		for i, cell := range row {
			if i > 0 {
				s.text.WriteByte(',')
			}
			switch v := cell.(type) {
			case float64:
				s.text.Write(appendExact(s.text.AvailableBuffer(), v))
			case nil:
			case time.Time:
				if !v.IsZero() {
					s.text.WriteString(data.FormatDate(v))
				}
			default:
				text(fmt.Sprint(v))
			}
		}
		s.text.WriteByte('\n')
	}
	s.cells = s.cells[:0]
	s.ready <- struct{}{}
}
