package simulate

import (
	"bufio"
	"embed"
	"io"
	"math"
	"strconv"
	"strings"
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

// sheet is a CSV file that is being written. No label of a market needs quotes.
type sheet struct {
	out *bufio.Writer // which keeps its first error for Flush
}

func csvFile(name string, fill func(sheet)) File {
	return File{Name: name, Write: func(w io.Writer) error {
		s := sheet{bufio.NewWriterSize(w, 1<<16)}
		fill(s)
		return s.out.Flush()
	}}
}

// labels writes a row of text.
func (s sheet) labels(labels ...string) { s.row(nil, 0, labels...) }

// row writes some labels, and then numbers to so many significant digits.
func (s sheet) row(values []float64, digits int, labels ...string) {
	line := append(s.out.AvailableBuffer(), strings.Join(labels, ",")...)
	for _, value := range values {
		if line = append(line, ','); !math.IsNaN(value) {
			line = strconv.AppendFloat(line, value, 'g', digits, 64)
		}
	}
	_, _ = s.out.Write(append(line, '\n'))
}

// wideFile is a table of dates × assets.
func (m *Market) wideFile(name string, dates []time.Time, digits int, value func(t, asset int) float64) File {
	return csvFile(name, func(s sheet) { m.writeWide(s, dates, digits, value) })
}

func (m *Market) writeWide(s sheet, dates []time.Time, digits int, value func(t, asset int) float64) {
	s.labels(append([]string{"date"}, m.Assets...)...)
	values := make([]float64, len(m.Assets))
	for t, date := range dates {
		for i := range values {
			values[i] = value(t, i)
		}
		s.row(values, digits, date.Format(time.DateOnly))
	}
}

func (m *Market) writeExposures(s sheet) {
	firstColumn := 0
	if m.Exposures[0].Date.IsZero() {
		firstColumn = 1 // static exposures have no date
	}
	s.labels(append([]string{"date", "asset"}, m.Factors...)[firstColumn:]...)
	for _, known := range m.Exposures {
		date := known.Date.Format(time.DateOnly)
		for i, asset := range m.Assets {
			s.row(known.Values.RawRowView(i), exposureDigits, []string{date, asset}[firstColumn:]...)
		}
	}
}

func (m *Market) writeIndustries(s sheet) {
	s.labels("asset", "sector")
	for i, asset := range m.Assets {
		s.labels(asset, m.Industries[i])
	}
}
