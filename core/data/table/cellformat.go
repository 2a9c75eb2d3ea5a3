package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// cellFormat spells a stored number so that it means what the sheet shows. Only its format says that a number is a
// date, a percentage or a padded code.
type cellFormat func(stored string, value float64) string

// cellFormats holds the formats that change a number's meaning, by the label that their cells show.
type cellFormats map[string]cellFormat

// labelFormats makes each number show a label in place of its formatted value, which would not tell a percentage
// from a number with a "%" after it, nor a day from a month. It changes only the copy in memory.
func labelFormats(book *excelize.File) (cellFormats, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil || book.Styles.CellXfs == nil {
		return nil, err
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	formats, codes, styles := cellFormats{}, formatCodes(book), book.Styles.CellXfs
	replacements := map[int]*int{}
	for i, style := range styles.Xf {
		if style.NumFmtID == nil {
			continue
		}
		id := *style.NumFmtID
		if format := formatOf(codes[id], from1904); format != nil && replacements[id] == nil {
			label := fmt.Sprint("format", id)
			labelled, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(fmt.Sprintf("%q;%[1]q", label))})
			if err != nil {
				return nil, err
			}
			formats[label], replacements[id] = format, styles.Xf[labelled].NumFmtID
		}
		styles.Xf[i].NumFmtID = cmp.Or(replacements[id], new(math.MaxInt32)) // an unknown format is the quickest to show
	}
	return formats, nil
}

// formatCodes returns a workbook's number formats by their IDs, with the gist of those built in that matter.
func formatCodes(book *excelize.File) map[int]string {
	codes := map[int]string{9: "%", 10: "%"}
	// The West's dates, and those of East Asia and Thailand.
	for _, ids := range [][2]int{{14, 17}, {22, 22}, {27, 31}, {36, 36}, {50, 54}, {57, 58}, {71, 74}, {77, 77}} {
		for id := ids[0]; id <= ids[1]; id++ {
			codes[id] = "yyyy"
		}
	}
	if book.Styles.NumFmts != nil {
		for _, custom := range book.Styles.NumFmts.NumFmt {
			codes[custom.NumFmtID] = custom.FormatCode
		}
	}
	return codes
}

// spell rewrites a row's stored numbers, given the labels that they show.
func (f cellFormats) spell(cells, labels []string) {
	for column, label := range labels[:min(len(labels), len(cells))] {
		if format := f[label]; format != nil {
			if value, err := strconv.ParseFloat(cells[column], 64); err == nil {
				cells[column] = format(cells[column], value)
			}
		}
	}
}

// literals are the parts of a format that do nothing to its number: text, padding, colours and currencies.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)

func formatOf(code string, from1904 bool) cellFormat {
	symbols, _, _ := strings.Cut(strings.ToLower(literals.ReplaceAllString(code, "")), ";")
	switch {
	case strings.Contains(symbols, "%"):
		return spellPercent
	case strings.Contains(code, `\%`) || strings.Contains(code, `%"`): // a sign after a number that is in percent already
		return func(_ string, value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) + "%" }
	case strings.ContainsAny(symbols, "yd"):
		return func(stored string, value float64) string { return spellDate(stored, value, from1904) }
	case len(symbols) > 1 && strings.Trim(symbols, "0") == "":
		return func(stored string, value float64) string {
			if !isDigits(stored) {
				return stored
			}
			return fmt.Sprintf("%0*.0f", len(symbols), value)
		}
	}
	return nil
}

func spellPercent(stored string, value float64) string {
	percent, err := strconv.ParseFloat(stored+"e2", 64) // rounds once
	if err != nil {
		percent = 100 * value
	}
	return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
}

// spellDate reads a count of days. It leaves one that no sheet could show as a date.
func spellDate(stored string, days float64, from1904 bool) string {
	const lastDay = 2_958_465
	date, err := excelize.ExcelDateToTime(days, from1904)
	if err != nil || !(days < lastDay+1) {
		return stored
	}
	return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
}
