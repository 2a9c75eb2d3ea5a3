package simulate

import (
	"embed"
	"encoding/csv"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"text/template"
	"time"
)

// Significant digits in the files. Rounding stays far below the noise, and the files stay small.
const (
	returnDigits   = 5
	priceDigits    = 6
	exposureDigits = 4
)

// mostScored is the number of periods that a study scores, and warms up on, if the market is long enough.
const mostScored = 100

//go:embed studies
var studyTemplates embed.FS

var studies = template.Must(template.ParseFS(studyTemplates, "studies/*"))

// File is a file's name and the means to write it.
type File struct {
	Name  string
	Write func(io.Writer) error
}

func (m *Market) studyFile(templateName string, spec any, factors int) File {
	scored := min(mostScored, len(m.Dates)/4)
	return File{Name: "study.hcl", Write: func(w io.Writer) error {
		return studies.ExecuteTemplate(w, templateName, map[string]any{
			"Spec":    spec,
			"Factors": factors,
			"Scored":  scored,
			"From":    m.Dates[len(m.Dates)-scored].Format(time.DateOnly),
		})
	}}
}

func csvFile(name string, rows iter.Seq[[]string]) File {
	return File{Name: name, Write: func(w io.Writer) error {
		table := csv.NewWriter(w)
		for row := range rows {
			if err := table.Write(row); err != nil {
				return err
			}
		}
		table.Flush()
		return table.Error()
	}}
}

func (m *Market) returnRows(yield func([]string) bool) {
	more := yield(append([]string{"date"}, m.Assets...))
	for t := 0; more && t < len(m.Dates); t++ {
		more = yield(row(m.Returns.RawRowView(t), returnDigits, m.Dates[t].Format(time.DateOnly)))
	}
}

func (m *Market) exposureRows(yield func([]string) bool) {
	firstColumn := 0
	if m.Exposures[0].Date.IsZero() {
		firstColumn = 1 // static exposures have no date
	}
	more := yield(append([]string{"date", "asset"}, m.Factors...)[firstColumn:])
	for _, known := range m.Exposures {
		date := known.Date.Format(time.DateOnly)
		for i := 0; more && i < len(m.Assets); i++ {
			more = yield(row(known.Values.RawRowView(i), exposureDigits, date, m.Assets[i])[firstColumn:])
		}
	}
}

func (m *Market) industryRows(yield func([]string) bool) {
	more := yield([]string{"asset", "sector"})
	for i := 0; more && i < len(m.Assets); i++ {
		more = yield([]string{m.Assets[i], m.Industries[i]})
	}
}

func row(values []float64, digits int, labels ...string) []string {
	cells := slices.Grow(labels, len(values))
	for _, value := range values {
		if math.IsNaN(value) {
			cells = append(cells, "")
		} else {
			cells = append(cells, strconv.FormatFloat(value, 'g', digits, 64))
		}
	}
	return cells
}
