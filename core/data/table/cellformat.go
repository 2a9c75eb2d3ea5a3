package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// cellFormat spells a stored number so that it means what the sheet shows. Only its format says that a number is a
// date, a percentage or a padded code.
type cellFormat func(stored string, value float64) string

// styleSheet is what a workbook says of its number formats.
type styleSheet struct {
	Custom []numberFormat `xml:"numFmts>numFmt"`
	Styles []numberFormat `xml:"cellXfs>xf"`
}

type numberFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

// formats returns that of each style, or nil where the stored number serves as it is.
func (s styleSheet) formats(from1904 bool) []cellFormat {
	codes := map[int]string{9: "%", 10: "%"}
	// These are built in: the West's dates, and those of East Asia and Thailand.
	for _, ids := range [][2]int{{14, 17}, {22, 22}, {27, 31}, {36, 36}, {50, 54}, {57, 58}, {71, 74}, {77, 77}} {
		for id := ids[0]; id <= ids[1]; id++ {
			codes[id] = "yyyy"
		}
	}
	for _, custom := range s.Custom {
		codes[custom.ID] = custom.Code
	}
	formats := make([]cellFormat, len(s.Styles))
	for i, style := range s.Styles {
		formats[i] = formatOf(codes[style.ID], from1904)
	}
	return formats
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
	const falseLeapDay, lastDay, secondsPerDay = 60, 2_958_465, 86_400 // spreadsheets have a 29 February 1900
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case !(days >= 0 && days < lastDay+1):
		return stored
	case from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case days < falseLeapDay:
		days++
	}
	date := time.Unix(epoch.Unix()+int64(math.Round(days*secondsPerDay)), 0).UTC()
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}
