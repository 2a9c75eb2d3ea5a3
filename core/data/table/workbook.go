package table

import (
	"archive/zip"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// readWorkbook spells a sheet as records, so that its titles, header and footers are found as those of text are.
func (t *Table) readWorkbook(content string) (err error) {
	defer t.contain(&err)
	if err := t.checkWorkbookSize(content); err != nil {
		return err
	}
	limit := maxUnpacked(len(content))
	book, err := excelize.OpenReader(strings.NewReader(content),
		excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return t.damaged(err)
	}
	defer book.Close()
	others, err := t.chooseSheet(book)
	if err != nil {
		return err
	}
	records, err := t.sheetRecords(book)
	if err != nil {
		return err
	}
	if err = t.layOut(records); err != nil && len(others) > 0 {
		return risk.OptionErrorf("sheet", "%w; that is its sheet %q, so set sheet if the data is on another: %s",
			err, t.Sheet, near.List(others))
	}
	return err
}

func (t *Table) checkWorkbookSize(content string) error {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return t.damaged(err)
	}
	unpacked := 0.0
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
	}
	if unpacked > float64(maxUnpacked(len(content))) {
		return unpackedError(t.Path, len(content))
	}
	return nil
}

// chooseSheet sets t.Sheet. If no option names it, it returns the visible sheets that it passed over.
func (t *Table) chooseSheet(book *excelize.File) (others []string, _ error) {
	sheets := book.GetSheetList()
	if t.Sheet = t.options.Sheet; t.Sheet != "" {
		if !slices.Contains(sheets, t.Sheet) {
			return nil, risk.OptionErrorf("sheet", "%s has no sheet %q; %s",
				t.Path, t.Sheet, near.Hint(t.Sheet, sheets))
		}
		return nil, nil
	}
	sheets = slices.DeleteFunc(sheets, func(sheet string) bool {
		visible, err := book.GetSheetVisible(sheet)
		return err != nil || !visible
	})
	if len(sheets) == 0 {
		return nil, t.damaged(errors.New("it has no sheet; if it is a zip archive of data, unpack it"))
	}
	if t.Sheet = sheets[0]; len(sheets) > 1 {
		t.warnf("%s has several sheets (%s), and the first is read; set sheet for another", t.Path, near.List(sheets))
	}
	return sheets[1:], nil
}

// sheetRecords returns the rows that hold anything, all equally wide.
//
// Cells are read as stored, with all their digits. Only how they are shown says that one is a date, a percentage or
// a padded code, so the first rows are read both ways, and later ones follow them.
func (t *Table) sheetRecords(book *excelize.File) ([]record, error) {
	properties, err := book.GetWorkbookProps()
	stored, storedErr := book.Rows(t.Sheet)
	shown, shownErr := book.Rows(t.Sheet)
	if err := errors.Join(err, storedErr, shownErr); err != nil {
		return nil, t.damaged(err)
	}
	defer stored.Close()
	defer shown.Close()
	formats := cellFormats{byColumn: map[int]cellFormat{}, from1904: properties.Date1904 != nil && *properties.Date1904}
	var records []record
	width := 0
	for line := 1; stored.Next(); line++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err == nil && len(records) < sampled && shown.Next() {
			var displays []string
			displays, err = shown.Columns()
			formats.learn(cells, displays)
		}
		if err != nil {
			return nil, t.damaged(err)
		}
		width = max(width, len(cells))
		if err := CheckShape(t.Path, line, width); err != nil {
			return nil, err
		}
		if text := formats.spell(cells); !t.delimiter.isBlank(text) {
			records = append(records, record{line, text})
		}
	}
	if err := stored.Error(); err != nil {
		return nil, t.damaged(err)
	}
	for i, r := range records {
		records[i].text += strings.Repeat("\t", width-1-strings.Count(r.text, "\t"))
	}
	return records, nil
}

// cellFormat spells a stored number so that it means what the sheet shows.
type cellFormat func(stored string, value float64) string

// cellFormats holds the latest format seen in each column.
type cellFormats struct {
	byColumn map[int]cellFormat
	from1904 bool
}

func (f cellFormats) learn(stored, shown []string) {
	for column, display := range shown[:min(len(shown), len(stored))] {
		if !isBare(stored[column]) {
			continue
		}
		switch {
		case display == stored[column]:
			delete(f.byColumn, column)
		case strings.Contains(display, "%"):
			f.byColumn[column] = spellPercent
		case isDigits(display) && display[0] == '0' && len(display) > 1 && isDigits(stored[column]):
			f.byColumn[column] = func(_ string, value float64) string { return fmt.Sprintf("%0*.0f", len(display), value) }
		case isDigits(stored[column]) && isDate(display) && len(stored[column]) == 5,
			!isNumber(display) && (isDate(display) || isDate("1-"+display) || isDate(display+"-2000")):
			f.byColumn[column] = f.spellDate
		default:
			delete(f.byColumn, column)
		}
	}
}

func spellPercent(stored string, value float64) string {
	percent, err := strconv.ParseFloat(stored+"e2", 64) // rounds once
	if err != nil {
		percent = 100 * value
	}
	return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
}

func (f cellFormats) spellDate(stored string, value float64) string {
	date, err := excelize.ExcelDateToTime(value, f.from1904)
	if err != nil {
		return stored
	}
	return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
}

var cellEscaper = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, `""`)

// spell joins a row's cells with tabs.
func (f cellFormats) spell(cells []string) string {
	for column, cell := range cells {
		if strings.ContainsAny(cell, "\t\n\r\"") {
			cells[column] = `"` + cellEscaper.Replace(cell) + `"`
		} else if format := f.byColumn[column]; format != nil && isBare(cell) {
			if value, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[column] = format(cell, value)
			}
		}
	}
	return strings.Join(cells, "\t")
}
