package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// dateOrder is the order of the day, month and year in a date that does not show it, such as 03/04/2021.
type dateOrder string

var dateOrders = []dateOrder{"dmy", "mdy", "ymd"}

// Years outside these bounds are slips, or codes that only look like dates.
const firstYear, lastYear = 1800, 2199

var clockPattern = regexp.MustCompile(
	`(?i)[T\s]\s*(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*([AP]M)?\s*(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?$`)

func isDate(cell string) bool {
	return slices.ContainsFunc(dateOrders, func(order dateOrder) bool {
		_, ok := parseDate(cell, order)
		return ok
	})
}

// isYear reports whether cell could be a year. It could as well be a price or a code, so it is no date by itself.
func isYear(cell string) bool {
	return len(cell) == 4 && isDigits(cell) && firstYear <= atoi(cell) && atoi(cell) <= lastYear
}

// parseDate reads a date with an optional time and offset. A month stands for its last day, when all of it is known.
func parseDate(cell string, order dateOrder) (time.Time, bool) {
	if digits, ok := strings.CutSuffix(cell, ".0"); ok && len(digits) == len("20060102") && isDigits(digits) {
		cell = digits // pandas takes a column of such dates for floats if one is blank
	}
	var clock []string
	if strings.Contains(cell, ":") {
		if clock = clockPattern.FindStringSubmatch(cell); clock == nil {
			return time.Time{}, false
		}
		cell = strings.TrimSuffix(cell, clock[0])
	}
	year, month, day := splitDate(cell, order)
	date, ok := calendarDate(year, month, day)
	if !ok || clock == nil {
		return date, ok
	}
	return withClock(date, clock)
}

// splitDate returns the digits of a date's parts, or no year if it is none. The day is empty in a month.
func splitDate(cell string, order dateOrder) (year, month, day string) {
	if len(cell) == len(time.DateOnly) && cell[4] == '-' && cell[7] == '-' { // the usual spelling, which needs no search
		if year, month, day = cell[:4], cell[5:7], cell[8:]; isDigits(year) && isDigits(month) && isDigits(day) {
			return year, month, day
		}
	}
	parts, monthAt := dateParts(cell)
	switch len(parts) {
	case 1:
		if digits := parts[0]; digits == cell && (len(digits) == 6 || len(digits) == 8) {
			return digits[:4], digits[4:6], digits[6:]
		}
	case 2:
		if len(parts[1]) == 4 && (monthAt == 0 || strings.Contains(cell, "/")) {
			return parts[1], parts[0], ""
		}
		if len(parts[0]) == 4 && !strings.ContainsAny(cell, ".,") { // 2020.10 is a number
			return parts[0], parts[1], ""
		}
	case 3:
		order := string(evidentOrder(parts, monthAt, order))
		part := func(letter string) string { return parts[strings.Index(order, letter)] }
		return part("y"), part("m"), part("d")
	}
	return "", "", ""
}

// evidentOrder returns the order that a date's spelling shows, or else the assumed one.
func evidentOrder(parts []string, monthAt int, assumed dateOrder) dateOrder {
	switch {
	case len(parts[0]) == 4:
		return "ymd"
	case monthAt == 0:
		return "mdy"
	case monthAt == 1 && (len(parts[2]) == 4 || assumed != "ymd"):
		return "dmy"
	}
	return assumed
}

// cutToken returns the first run of digits or of lower-case ASCII letters in text, if any, and what follows it.
func cutToken(text string) (token, rest string) {
	for ; text != ""; text = text[1:] {
		if length := max(runLength(text, '0', '9'), runLength(text, 'a', 'z')); length > 0 {
			return text[:length], text[length:]
		}
	}
	return "", ""
}

// runLength returns how many bytes at the start of text lie between lowest and highest.
func runLength(text string, lowest, highest byte) int {
	n := 0
	for n < len(text) && lowest <= text[n] && text[n] <= highest {
		n++
	}
	return n
}

// dateParts returns the numbers in a date, with a named month as its number, and that month's index or −1.
func dateParts(cell string) (parts []string, monthAt int) {
	const longest = len("Wednesday, September 22nd, 2021")
	if len(cell) > longest || strings.ContainsFunc(cell, isForeignToDates) {
		return nil, -1
	}
	parts, monthAt = make([]string, 0, 3), -1
	for token, rest := cutToken(strings.ToLower(cell)); token != ""; token, rest = cutToken(rest) {
		if isDigits(token) {
			parts = append(parts, token)
			continue
		}
		switch month := slices.IndexFunc(monthNames, abbreviatedBy(token)); {
		case month >= 0 && monthAt < 0:
			monthAt = len(parts)
			parts = append(parts, strconv.Itoa(month+1))
		case !slices.Contains(ordinalEndings, token) && !slices.ContainsFunc(weekdayNames, abbreviatedBy(token)):
			return nil, -1
		}
	}
	return parts, monthAt
}

var (
	monthNames = strings.Fields(
		"january february march april may june july august september october november december")
	weekdayNames   = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	ordinalEndings = strings.Fields("st nd rd th")
)

func abbreviatedBy(token string) func(name string) bool {
	return func(name string) bool { return len(token) >= 3 && strings.HasPrefix(name, token) }
}

func isForeignToDates(r rune) bool {
	alphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return !alphanumeric && !isSpace(r) && !strings.ContainsRune("-/.,年月日", r)
}

// calendarDate returns the day with these digits, if there is one. Two-digit years run from 1969 to 2068.
func calendarDate(year, month, day string) (time.Time, bool) {
	y, m, d := atoi(year), time.Month(atoi(month)), atoi(day)
	if len(year) == 2 {
		y = 1969 + (y+31)%100
	}
	if y < firstYear || y > lastYear || len(month) > 2 || len(day) > 2 {
		return time.Time{}, false
	}
	date := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	if day == "" {
		date = time.Date(y, m+1, 0, 0, 0, 0, 0, time.UTC)
	}
	return date, date.Month() == m
}

// withClock sets the time of day and the zone from the groups of clockPattern.
func withClock(date time.Time, clock []string) (time.Time, bool) {
	hour, minute, second := atoi(clock[1]), atoi(clock[2]), atoi(clock[3])
	nanosecond := atoi((clock[4] + "000000000")[:9])
	if half := strings.ToUpper(clock[5]); half != "" && hour <= 12 {
		if hour %= 12; half == "PM" {
			hour += 12
		}
	}
	zone := time.UTC
	if hours := clock[6]; hours != "" {
		zone = time.FixedZone("", 3600*atoi(hours)+60*atoi(hours[:1]+clock[7]))
	}
	stamp := time.Date(date.Year(), date.Month(), date.Day(), hour, minute, second, nanosecond, zone)
	return stamp, hour < 24 && minute < 60 && second < 60
}

// atoi returns 0 for a part that is absent.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
