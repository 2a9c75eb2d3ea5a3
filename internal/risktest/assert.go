package risktest

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// Check stops the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails wants an error whose text has every phrase.
func Fails(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error lacks %q:\n%v", phrase, err)
		}
	}
}

// Equal wants two values to be deeply equal.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// Near wants two numbers to be within an absolute tolerance.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

// NearMatrix wants the Frobenius norm of the difference to be within a share of want's own.
func NearMatrix(t testing.TB, what string, got, want mat.Matrix, share float64) {
	t.Helper()
	if miss := mat.Norm(Plus(got, -1, want), 2) / mat.Norm(want, 2); !(miss <= share) {
		t.Errorf("%s is off by a share of %.3g, want at most %v", what, miss, share)
	}
}
