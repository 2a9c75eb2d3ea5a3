package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// missingWords are what programs and people write for no value, in lower case.
var missingWords = []string{
	"", "na", "n/a", "n.a.", "#n/a", "#n/a n/a", "<na>", "nan", "null", "none", `\n`, ".", "-", "--", "–", "—",
}

func isMissing(cell string) bool {
	return slices.ContainsFunc(missingWords, func(word string) bool { return strings.EqualFold(cell, word) })
}

// IsBlank reports whether a cell is empty, or a mark for no value such as "--". NA may be a ticker, and is neither.
func IsBlank(cell string) bool { return cell == "" || isMissing(cell) && !hasLetter(cell) }

var missing = math.NaN()

// isCRSPCode reports whether cell is one of the letters by which CRSP says why a return is missing.
func isCRSPCode(cell string) bool { return len(cell) == 1 && strings.ContainsAny(cell, "ABCDEPST") }

var flagWords = map[string]float64{"true": 1, "yes": 1, "false": 0, "no": 0}

// IsFlags reports whether a column starts with a word for true or false.
func (t *Table) IsFlags(column int) bool {
	for row := range t.rows {
		if cell := t.cell(row, column); cell != "" {
			_, ok := flagWords[strings.ToLower(cell)]
			return ok
		}
	}
	return false
}

// isSentinel reports whether v is one of the numbers that stand for no value in research data.
func isSentinel(v float64) bool { return v == -99.99 || v == -999 }

// IsNumber reports whether cell is a number with either decimal mark.
func IsNumber(cell string) bool {
	_, withPoint := parseNumber(cell, '.', Fractions)
	if withPoint {
		return true
	}
	_, withComma := parseNumber(cell, ',', Fractions)
	return withComma
}

// exactPowers are the powers of ten that can divide a plain decimal. A float64 holds each exactly.
var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// scanPlain reads a decimal such as -0.0123 from the start of text, and returns it with its length, or with 0 if
// there is none or it has over 15 digits. Up to there both the digits and the power of ten are exact, so their
// quotient is correctly rounded.
func scanPlain(text string, mark byte) (value float64, length int) {
	if text == "" {
		return 0, 0
	}
	// The sign of a return cannot be predicted, so it takes no branch, which the compiler would make of an if.
	sign := int((uint64(text[0]^'-') - 1) >> 63) // 1 for a minus, and otherwise 0
	var mantissa int64
	i := sign
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = 10*mantissa + int64(text[i]-'0')
	}
	digits, decimals := i-sign, 0
	if i < len(text) && text[i] == mark {
		first := i + 1
		for i = first; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = 10*mantissa + int64(text[i]-'0')
		}
		decimals = i - first
	}
	if digits += decimals; digits == 0 || digits >= len(exactPowers) {
		return 0, 0
	}
	return math.Float64frombits(math.Float64bits(float64(mantissa)/exactPowers[decimals]) | uint64(sign)<<63), i
}

// parseNumber reads a finite number as it is typed or displayed: 1e-3, $1,234.50, (0.25%), −1 234,5 €.
func parseNumber(cell string, mark byte, unit Unit) (float64, bool) {
	if mark == '.' && isBare(cell) {
		value, err := strconv.ParseFloat(cell, 64)
		return value, err == nil
	}
	body, negative, percent := stripAdornments(cell)
	whole, fraction, hasMark := strings.Cut(body, string(rune(mark)))
	plain := ungroup(whole)
	if hasMark {
		plain += "." + fraction
	}
	if !isBare(plain) || !hasMark && strings.Contains(plain, ".") || plain[0] == '-' || plain[0] == '+' {
		return 0, false
	}
	if percent && unit == Fractions {
		plain += "e-2" // rounds once, where dividing by 100 would round twice
	}
	value, err := strconv.ParseFloat(plain, 64)
	if negative {
		value = -value
	}
	return value, err == nil
}

// isBare keeps from strconv what only Go would call a number: Inf, 0x1p-2, 1_000.
func isBare(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return false
		}
	}
	return text != ""
}

// stripAdornments removes a number's sign, accountant's brackets, currency symbol and percent sign.
func stripAdornments(cell string) (body string, negative, percent bool) {
	trim := func(text string) string {
		return strings.TrimFunc(text, func(r rune) bool { return isSpace(r) || unicode.Is(unicode.Sc, r) })
	}
	body = trim(strings.ReplaceAll(cell, "−", "-"))
	if inner, ok := between(body, "(", ")"); ok {
		body, negative = inner, true
	} else if body, negative = strings.CutPrefix(body, "-"); !negative {
		body = strings.TrimPrefix(body, "+")
	}
	body, percent = strings.CutSuffix(trim(body), "%")
	return trim(body), negative, percent
}

// ungroup removes the separators from 1,234,567 or the Indian 12,34,567. It leaves anything else alone.
func ungroup(whole string) string {
	for _, separator := range []string{",", ".", " ", "\u00a0", "\u202f", "'", "’"} {
		if !strings.Contains(whole, separator) {
			continue
		}
		groups := strings.Split(whole, separator)
		first, middle, last := groups[0], groups[1:len(groups)-1], groups[len(groups)-1]
		joined := strings.Join(groups, "")
		misfit := func(group string) bool { return len(group) != 2 && len(group) != 3 }
		if first != "" && first[0] != '0' && len(first) <= 3 && len(last) == 3 &&
			!slices.ContainsFunc(middle, misfit) && isDigits(joined) {
			return joined
		}
	}
	return whole
}

func isDigits(text string) bool { return text != "" && runLength(text, '0', '9') == len(text) }
