package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"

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
// A stream of rows gives cells either as stored, with all their digits, or as shown. The first has the values and
// the second their formats, so the sheet is read both ways at once.
func (t *Table) sheetRecords(book *excelize.File) ([]record, error) {
	formats, err := labelFormats(book)
	if err != nil {
		return nil, t.damaged(err)
	}
	var stored, shown [][]string
	var group errgroup.Group
	group.Go(func() error { return t.readRows(book, excelize.Options{RawCellValue: true}, &stored) })
	group.Go(func() error { return t.checkMarkup(book) })
	if len(formats) > 0 {
		group.Go(func() error { return t.readRows(book, excelize.Options{}, &shown) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for row, labels := range shown {
		formats.spell(stored[row], labels)
	}
	var records []record
	width := 0
	for row, cells := range stored {
		if text := joinCells(cells); !t.delimiter.isBlank(text) {
			records, width = append(records, record{row + 1, text}), max(width, len(cells))
		}
	}
	for i, r := range records {
		records[i].text += strings.Repeat("\t", width-1-strings.Count(r.text, "\t"))
	}
	return records, nil
}

// readRows is the library's GetRows, with a limit on size and no error passed over.
// checkMarkup finds XML that is broken, which excelize would take for the end of the sheet.
func (t *Table) checkMarkup(book *excelize.File) error {
	for name, part := range book.Pkg.Range {
		if isSheet, _ := path.Match("xl/worksheets/*.xml", name.(string)); !isSheet {
			continue
		}
		decoder := xml.NewDecoder(bytes.NewReader(part.([]byte)))
		decoder.CharsetReader = book.CharsetReader
		if err := decoder.Decode(&struct{}{}); err != nil {
			return t.damaged(err)
		}
	}
	return nil
}

func (t *Table) readRows(book *excelize.File, options excelize.Options, into *[][]string) (err error) {
	defer t.contain(&err)
	rows, err := book.Rows(t.Sheet)
	if err != nil {
		return t.damaged(err)
	}
	defer rows.Close()
	for width := 0; rows.Next(); {
		cells, err := rows.Columns(options)
		if err != nil {
			return t.damaged(err)
		}
		*into, width = append(*into, cells), max(width, len(cells))
		if err := CheckShape(t.Path, len(*into), width); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return t.damaged(err)
	}
	return nil
}

var cellEscaper = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, `""`)

func joinCells(cells []string) string {
	for column, cell := range cells {
		if strings.ContainsAny(cell, "\t\n\r\"") {
			cells[column] = `"` + cellEscaper.Replace(cell) + `"`
		}
	}
	return strings.Join(cells, "\t")
}
