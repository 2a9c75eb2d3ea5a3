package table

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"hyfa.dev/hyfa/core/risk"
)

const (
	header = "date,000001,银行\n"
	body   = "2021-03-12,1234.5,-0.0025\n2021-03-15,0.5,0.0178\n"
)

// readAll reads content as a column of dates and columns of numbers.
func readAll(t *testing.T, content string, options Options) (names, dates []string, values []float64, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := Open(path, options)
	if err != nil {
		return nil, nil, nil, err
	}
	stamps, err := table.Dates(0)
	if err != nil {
		return nil, nil, nil, err
	}
	numbers, err := table.Numbers(t.Context(), []int{1, 2}, Fractions)
	if err != nil {
		return nil, nil, nil, err
	}
	for row, stamp := range stamps {
		dates, values = append(dates, stamp.Format(time.DateOnly)), append(values, numbers.Row(row)...)
	}
	return table.Header, dates, values, nil
}

func encoded(t *testing.T, charset encoding.Encoding, text string) string {
	t.Helper()
	text, err := charset.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	if _, err := w.Write([]byte(text)); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot compress")
	}
	return buffer.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(header + body) }
	for name, c := range map[string]struct {
		content string
		options Options
	}{
		"clean":              {content: header + body},
		"no last line break": {content: strings.TrimSpace(header + body)},
		"CRLF":               {content: replaced("\n", "\r\n")},
		"CR":                 {content: replaced("\n", "\r")},
		"byte-order mark":    {content: "\ufeff" + header + body},
		"UTF-16 with tabs":   {content: encoded(t, utf16, replaced(",", "\t"))},
		"GBK":                {encoded(t, simplifiedchinese.GBK, header+body), Options{Encoding: "gbk"}},
		"gzip":               {content: gzipped(t, header+body)},
		"decimal commas":     {content: replaced(",", ";", ".", ",")},
		"quoted commas": {content: replaced("1234.5", `"1.234,5"`, "-0.0025", `"-0,0025"`,
			"0.5,0.0178", `"0,5","0,0178"`)},
		"displayed numbers":   {content: replaced("1234.5", `"$1,234.50"`, "-0.0025", "(0.25%)", "0.0178", ".0178")},
		"spaces":              {content: replaced(",", " , ")},
		"trailing delimiters": {content: replaced("\n", ",,\n")},
		"blank lines":         {content: replaced("\n", "\n\n,,\n")},
		"title":               {content: "Prices\nAdjusted, in yuan\n\n" + header + body},
		"title as wide":       {content: "Source: us, daily, adjusted\n" + header + body},
		"footer":              {content: header + body + "\nTotal,1235,0.0153\nCopyright 2021, all rights reserved\n"},
		"joined files":        {content: replaced("2021-03-15", header+"# part two\n2021-03-15")},
		"apostrophe":          {content: replaced("000001", "'000001")},
		"formula":             {content: replaced("000001", `"=""000001"""`)},
		"day first":           {content: replaced("2021-03-12", "12/03/2021", "2021-03-15", "15/03/2021")},
		"month first":         {content: replaced("2021-03-12", "3/12/2021", "2021-03-15", "3/15/2021")},
		"stated order":        {replaced("2021-03-", "21/03/"), Options{DateFormat: "ymd"}},
	} {
		t.Run(name, func(t *testing.T) {
			names, dates, values, err := readAll(t, c.content, c.options)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(names, []string{"date", "000001", "银行"}) ||
				!slices.Equal(dates, []string{"2021-03-12", "2021-03-15"}) ||
				!slices.Equal(values, []float64{1234.5, -0.0025, 0.5, 0.0178}) {
				t.Errorf("read %q, %q, %v", names, dates, values)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		content          string
		options          Options
		setting, message string
	}{
		{"", Options{}, "", "is empty"},
		{header, Options{}, "", "no rows"},
		{body, Options{}, "", "add a header"},
		{"a b\n1 2\n", Options{}, "", "only one column"},
		{header + body + "2021-03-16,1\n", Options{}, "", "line 4 has 2 of the 3 cells"},
		{header + body + "2021-03-16\n", Options{}, "", "line 4 has 1 of the 3 cells"},
		{header + body + "2021-03-16,1,234.5,2\n", Options{}, "", "line 4 has 4 cells"},
		{header + "2021-03-11,\"1,2\n" + body, Options{}, "", "line 2: a quote opens"},
		{header + body + "2021-02-30,1,2\n", Options{}, "", `line 4, column date: "2021-02-30" is not a date`},
		{"trade date,a,b\n2021-13-01,1,2\n" + body, Options{}, "", `line 2, column trade date: "2021-13-01"`},
		{header + "44265,1,2\n", Options{}, "", "count of days"},
		{header + "2021-03-11,1.2.3,x\n" + body + "2021-03-16,y,2\n", Options{}, "", `line 2, column 000001: "1.2.3"`},
		{header + body + "2021-03-16,1,Inf\n", Options{}, "", `"Inf" is not a finite number`},
		{gzipped(t, header+body)[:30], Options{}, "", "unexpected EOF"},
		{header + "03/04/2021,1,2\n", Options{}, "date_format", "may be 2021-04-03 or 2021-03-04"},
		{header + "13/04/2021,1,2\n04/14/2021,1,2\n", Options{}, "date_format", "line 3"},
		{header + body, Options{DateFormat: "iso"}, "date_format", `"iso"`},
		{header + "2021-03-11,\"1,234\",2\n", Options{}, "decimal", "may be 1234 or 1.234"},
		{"date;a;b\n2021-03-11;1.234;2\n", Options{}, "decimal", "may be 1.234 or 1234"},
		{"date;a;b\n2021-03-11;0,5;0.5\n", Options{}, "decimal", `column b: "0.5"`},
		{encoded(t, simplifiedchinese.GBK, header+body), Options{}, "encoding", "line 1 is not valid UTF-8"},
		{header + body, Options{Encoding: "klingon"}, "encoding", "not a known encoding"},
		{"\x7fELF\x00\x00", Options{}, "encoding", "save it as CSV"},
		{"PK\x03\x04\x00\x00", Options{}, "", "not a readable xlsx file"},
		{"\xd0\xcf\x11\xe0", Options{}, "", "save it as xlsx"},
		{header + body, Options{Sheet: "x"}, "sheet", "no workbook"},
		{header + body, Options{Table: 2}, "table", "no table 2"},
		{strings.Repeat("a", maxLine+1), Options{}, "", "line 1 is longer than the limit"},
		{strings.Repeat("a,", maxColumns) + "a\n", Options{}, "", "200001 columns"},
		{strings.Repeat("a,", 100_000) + strings.Repeat("\n1", 10_000), Options{}, "", "cells in all"},
	} {
		_, _, _, err := readAll(t, c.content, c.options)
		setting := ""
		if blamed, ok := errors.AsType[*risk.SettingError](err); ok {
			setting = blamed.Path[0]
		}
		if err == nil || setting != c.setting || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: got %v, want %q blaming %q", c.content, err, c.message, c.setting)
		}
	}
}

func TestACoverSheetNamesTheSetting(t *testing.T) {
	book := excelize.NewFile()
	_, sheetErr := book.NewSheet("Prices")
	cellErr := book.SetCellStr("Sheet1", "A1", "Notes")
	content, err := book.WriteToBuffer()
	if err := errors.Join(sheetErr, cellErr, err); err != nil {
		t.Fatal(err)
	}
	if _, err = decode("file", content.String(), Options{}); !strings.Contains(fmt.Sprint(err), "on another: Prices") {
		t.Error("got", err)
	}
}

func TestQuotedCells(t *testing.T) {
	table, err := decode("file", "id,name\nA,\"Alpha, \"\"the\"\"\nfirst\"\nB,5\" disks\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := table.Text(1), []string{"Alpha, \"the\"\nfirst", `5" disks`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := table.Place(1); got != "line 4" {
		t.Errorf("the second row is on %s, want line 4", got)
	}
}

func TestNumbersStopsWhenCancelled(t *testing.T) {
	table, err := decode("file", header+body, Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Numbers(ctx, []int{1}, Fractions); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzTable checks that any text is refused, or gives a table whose every column can be asked for in every way.
func FuzzTable(f *testing.F) {
	f.Add(header + body)
	f.Add("Title\n\"a\";\"b\nc\";\n1.3.2021;\"1,5\";\nTotal;2\n")
	f.Add("a\tb\rJan 5, 2021 4:00 PM\t(5%)\r")
	f.Add("Price,Close,Open\nTicker,A,A\nDate,,\n2021-01-04,1,2\n\nAnnual\n,A\n2021,C\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := decode("file", text, Options{})
		if err != nil {
			return
		}
		for column := range table.Header {
			dates, err := table.Dates(column)
			if err == nil && len(dates) != table.Len() {
				t.Errorf("column %d gives %d dates for %d rows", column, len(dates), table.Len())
			}
			values, err := table.Series(t.Context(), column, Fractions)
			if err == nil && !slices.ContainsFunc(values, math.IsNaN) && len(table.TextColumns([]int{column})) > 0 {
				t.Errorf("column %d is both numbers and text", column)
			}
		}
	})
}
