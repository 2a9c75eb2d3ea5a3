package core

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/backtest"
)

func TestManyFailuresTakeFewLines(t *testing.T) {
	failureOf := func(cause func(i int) error) string {
		var r Results
		for i := range 1000 {
			r.Records = append(r.Records, backtest.Record{Name: fmt.Sprint(i), Err: cause(i)})
		}
		return r.failure(nil).Error()
	}
	same := failureOf(func(int) error { return errors.New("no solution") })
	if want := `models "0", "1", "2" and 997 more: no solution`; same != want {
		t.Errorf("got %.200s, want %s", same, want)
	}
	lines := strings.Split(failureOf(func(i int) error { return fmt.Errorf("cause %d", i) }), "\n")
	if len(lines) != 11 || lines[9] != `model "9": cause 9` || !strings.Contains(lines[10], "and 987 more failed") {
		t.Errorf("got %d lines: %.400s", len(lines), strings.Join(lines, "\n"))
	}
}
