package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
)

func TestChangesAndThinAssetsAreWritten(t *testing.T) {
	f := fitted(factorModel())
	f.Thin, f.Changes = []bool{false, true}, []data.Change{{Kind: "halt", Asset: "000001", From: june(3), Value: 2}}
	files := contents(t, report.ModelFiles(f, report.CSV))
	wantParts(t, files["changes.csv"], "kind,asset,from,to,value,detail", "halt,000001,2024-06-03,,2,")
	wantParts(t, strings.Join(strings.Fields(files["model.json"]), ""), `"thin":["A,B"]`, `"changes":{"halt":1}`)

	type change struct {
		Asset string    `parquet:"asset,optional"`
		From  time.Time `parquet:"from,optional,timestamp(microsecond)"`
		Value float64   `parquet:"value,optional"`
	}
	stored := contents(t, report.ModelFiles(f, report.Parquet))["changes.parquet"]
	rows, err := parquet.Read[change](strings.NewReader(stored), int64(len(stored)))
	check(t, err)
	if len(rows) != 1 || rows[0].Asset != "000001" || !rows[0].From.Equal(june(3)) || rows[0].Value != 2 {
		t.Errorf("got %+v", rows)
	}
}
