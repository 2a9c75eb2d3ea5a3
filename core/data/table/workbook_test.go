package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestCellsMeanWhatTheirFormatsShow(t *testing.T) {
	date := time.Date(2021, time.March, 4, 0, 0, 0, 0, time.UTC)
	cases := []struct {
		value      any
		code, want string
	}{
		{date, "d/m/yy", "2021-03-04"},
		{date, `[$-804]yyyy"年"m"月"d"日";@`, "2021-03-04"},
		{date.Add(930 * time.Minute), "yyyy-mm-dd hh:mm", "2021-03-04 15:30:00"},
		{0.0123, "0.0%;[Red]-0.0%", "1.23%"},
		{1.23, `0.0"%"`, "1.23%"},
		{-0.0123, "0.0%", "-1.23%"},
		{0, "0.0%", "0%"},
		{0.0001, `0.0\%`, "0.0001%"},
		{"12", "0%", "12"},
		{1, "000000", "000001"},
		{1234.5678, `#,##0.0 "days";[Red]\d0`, "1234.5678"},
		{"A & \"B\"\t<C>", "@", `A & "B" <C>`},
		{"_x0041_", "@", "_x0041_"},
	}
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		err := errors.Join(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
			book.SetSheetRow("Sheet1", "A1", &[]any{"id", "value"}))
		const first = 2 + sampled // so that no format shows near the top
		for row := 2; row < first+len(cases); row++ {
			err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]any{"x", 1}))
		}
		for i, c := range cases {
			cell := fmt.Sprint("B", first+i)
			style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
			if text, ok := c.value.(string); ok {
				c.value = strings.ReplaceAll(text, "_x", "_x005F_x")
			}
			err = errors.Join(err, styleErr, book.SetCellValue("Sheet1", cell, c.value),
				book.SetCellStyle("Sheet1", cell, cell, style))
		}
		content, writeErr := book.WriteToBuffer()
		table, readErr := decode("file", content.String(), Options{})
		if err := errors.Join(err, writeErr, readErr); err != nil {
			t.Fatal(err)
		}
		for i, got := range table.Text(1)[first-2:] {
			if got != cases[i].want {
				t.Errorf("%v as %s is read as %q, want %q", cases[i].value, cases[i].code, got, cases[i].want)
			}
		}
	}
}

// workbookOf returns the least xlsx file that has a sheet's text, and one shared string.
func workbookOf(t testing.TB, sheet string) string {
	const links = "http://schemas.openxmlformats.org/package/2006/relationships"
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"_rels/.rels": `<Relationships xmlns="` + links + `"><Relationship Type="` +
			excelize.SourceRelationshipOfficeDocument +
			`" Target="xl/book.xml"/></Relationships>`,
		"xl/book.xml": `<workbook xmlns="` + excelize.NameSpaceSpreadSheet.Value + `" xmlns:r="` +
			excelize.SourceRelationship.Value + `"><sheets><sheet name="One" sheetId="1" r:id="1"/></sheets></workbook>`,
		"xl/_rels/book.xml.rels": `<Relationships xmlns="` + links +
			`"><Relationship Id="1" Target="/xl/worksheets/one.xml"/></Relationships>`,
		"xl/sharedStrings.xml": `<sst xmlns="` + excelize.NameSpaceSpreadSheet.Value +
			`"><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		`xl\worksheets\one.xml`: sheet,
	} {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

const oddSheet = `<?xml version="1.0"?><x:worksheet xmlns:x="x"><x:sheetData>
	<x:row><x:c t='inlineStr'><x:is><x:t>id</x:t></x:is></x:c><x:c t="s"><x:v>0</x:v></x:c>
		<x:c t = "str"><x:f>A1&amp;"s"</x:f><x:v><![CDATA[<b>]]></x:v></x:c></x:row>
	<x:row r="2"/><!-- <x:row> -->
	<x:row r="7"><x:c r="A7" t="e"><x:v>#N/A</x:v></x:c><x:c r="C7"><x:f/><x:v>1.5E-2</x:v></x:c><x:c r="Z7"/></x:row>
</x:sheetData></x:worksheet>`

func TestSheetsOfOtherPrograms(t *testing.T) {
	table, err := decode("file", workbookOf(t, oddSheet), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(table.Header, table.Cells(0), []string{table.Place(0)})
	if want := []string{"id", "東京", "<b>", "#N/A", "", "1.5E-2", "row 7"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBrokenSheetsAreRefusedAndNotCutShort(t *testing.T) {
	for _, sheet := range []string{
		strings.Replace(oddSheet, `<x:row r="2"/>`, "AT&T", 1), strings.Replace(oddSheet, "#N/A", "\x01", 1),
		strings.Split(oddSheet, `<x:c r="C7"`)[0],
	} {
		if _, err := decode("file", workbookOf(t, sheet), Options{}); !strings.Contains(fmt.Sprint(err), "not a readable") {
			t.Errorf("%s: got %v", sheet, err)
		}
	}
}
