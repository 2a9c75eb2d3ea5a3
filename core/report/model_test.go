package report_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestChangesAndThinAssetsAreWritten(t *testing.T) {
	f := fitted(factorModel())
	f.Thin, f.Changes = []bool{false, true}, []data.Change{{Kind: "halt", Asset: "000001", From: june(3), Value: 2}}
	files := contents(t, report.ModelFiles(f, output.CSV))
	wantParts(t, files["changes.csv"], "kind,asset,from,to,value,detail", "halt,000001,2024-06-03,,2,")
	wantParts(t, strings.Join(strings.Fields(files["model.json"]), ""), `"thin":["A,B"]`, `"changes":{"halt":1}`)

	type change struct {
		Asset string    `parquet:"asset,optional"`
		From  time.Time `parquet:"from,optional,timestamp(microsecond)"`
		Value float64   `parquet:"value,optional"`
	}
	stored := contents(t, report.ModelFiles(f, output.Parquet))["changes.parquet"]
	rows, err := parquet.Read[change](strings.NewReader(stored), int64(len(stored)))
	rt.Check(t, err)
	if len(rows) != 1 || rows[0].Asset != "000001" || !rows[0].From.Equal(june(3)) || rows[0].Value != 2 {
		t.Errorf("got %+v", rows)
	}
}

func TestAModelReplacesItsOtherForm(t *testing.T) {
	dir := t.TempDir()
	factorNames := []string{"changes.csv", "exposures.csv", "factor_covariance.csv", "model.json", "specific_variance.csv"}
	for _, step := range []struct {
		files []output.File
		want  []string
	}{
		{report.ModelFiles(fitted(factorModel()), output.CSV), factorNames},
		{report.ModelFiles(fitted(fullModel()), output.Parquet),
			[]string{"changes.parquet", "covariance.parquet", "model.json"}},
		{report.ModelFiles(fitted(factorModel()), output.CSV), factorNames},
	} {
		rt.Check(t, output.Write(dir, step.files))
		got, err := fs.Glob(os.DirFS(dir), "*")
		rt.Check(t, err)
		rt.Equal(t, "the folder", got, step.want)
	}
}
