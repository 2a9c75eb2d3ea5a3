package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParseNumber(t *testing.T) {
	for cell, want := range map[string]float64{
		"1e-3": 0.001, "+2.": 2, "2.20E+12": 2.2e12, "$1,234.50": 1234.5, "-$5": -5, "$-5": -5, "($5.25)": -5.25,
		"0.07%": 0.0007, "−1.5": -1.5, "1 234.5 €": 1234.5, "1'234": 1234, "12,34,567": 1234567,
	} {
		if got, ok := parseNumber(cell, '.', Fractions); !ok || got != want {
			t.Errorf("%q is %v, %t; want %v", cell, got, ok, want)
		}
	}
	for _, cell := range []string{"", "-", "1,23", "0,123", "--1", "(-1)", "1e999", "inf", "0x10", "1_000", "5M", "1 2"} {
		if got, ok := parseNumber(cell, '.', Fractions); ok {
			t.Errorf("%q is read as %v", cell, got)
		}
	}
	if got, _ := parseNumber("1.234,5 %", ',', Percents); got != 1234.5 {
		t.Errorf("got %v, want 1234.5", got)
	}
}

func TestMissingValuesAreNaN(t *testing.T) {
	for _, cell := range []string{"", " ", "NA", "n/a", "#N/A", "NaN", "null", "-", ".", "-99.99", "-999", " -999.0"} {
		table, err := decode("file", "a,b,c\nx,"+cell+",0.5\n", Options{})
		if err != nil {
			t.Fatal(err)
		}
		values, err := table.Numbers(t.Context(), []int{1, 2}, Fractions)
		if err != nil || !math.IsNaN(values.At(0, 0)) || values.At(0, 1) != 0.5 {
			t.Errorf("%q: got %v, %v", cell, values.Data, err)
		}
	}
}

func checkAgainstStrconv(t *testing.T, text string) (length int) {
	t.Helper()
	got, length := scanPlain(text, '.')
	if length == 0 {
		return 0
	}
	if want, err := strconv.ParseFloat(text[:length], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Errorf("%q is %v, want %v, %v", text[:length], got, want, err)
	}
	return length
}

func TestScanPlainRoundsCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(4)), 'f', random.IntN(12), 64)
		if checkAgainstStrconv(t, text) != len(text) {
			t.Fatalf("%q misses the fast path", text)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"-0.0", "9007199254740993", "0.123456789012345678", "$1,234.50", "(1.234,5%)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkAgainstStrconv(t, text)
		for _, mark := range []byte(".,") {
			if v, ok := parseNumber(text, mark, Fractions); ok && (math.IsNaN(v) || math.IsInf(v, 0)) {
				t.Errorf("%q is read as %v", text, v)
			}
		}
	})
}
