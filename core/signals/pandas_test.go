package signals_test

import (
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/hcl"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// fromPandas runs a script of testdata on the market in a folder.
func fromPandas(t *testing.T, script, dir string) table {
	t.Helper()
	python, out := cmp.Or(os.Getenv("HYFA_PYTHON"), "python3"), filepath.Join(dir, "pandas.csv")
	command := exec.Command(python, "-B", filepath.Join("testdata", script), dir, out)
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	if printed, err := command.CombinedOutput(); err != nil {
		if exec.Command(python, "-c", "import pandas").Run() != nil {
			t.Skip("HYFA_PYTHON or python3 must have pandas")
		}
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return readTable(t, out, "")
}

// readTable reads a file, which may be gzipped, from a date on. Its rows start with a date and an asset.
func readTable(t *testing.T, path, from string) table {
	t.Helper()
	file, err := os.Open(path)
	rt.Check(t, err)
	defer file.Close()
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		text, err = gzip.NewReader(file)
		rt.Check(t, err)
	}
	rows, err := csv.NewReader(text).ReadAll()
	rt.Check(t, err)
	values := table{}
	for _, row := range rows[1:] {
		for i := 2; i < len(row) && row[0] >= from; i++ {
			if value, err := strconv.ParseFloat(row[i], 64); err == nil {
				values.set(rows[0][i], key{row[0], row[1]}, value)
			}
		}
	}
	return values
}

// wantSame wants the same cells to be missing, and the rest to agree to a share of the value or of its column's median.
func wantSame(t *testing.T, got, want table, share float64) {
	t.Helper()
	rt.Equal(t, "the columns", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	cells, worst := 0, 0.0
	for name, column := range want {
		var sizes []float64
		for _, value := range column {
			sizes = append(sizes, math.Abs(value))
		}
		if slices.Sort(sizes); len(sizes) < 50 || sizes[0] == sizes[len(sizes)-1] {
			t.Fatalf("%s has %d values, which show too little", name, len(sizes))
		}
		if len(got[name]) != len(column) {
			t.Errorf("%s has %d values, want %d", name, len(got[name]), len(column))
		}
		for at, value := range column {
			ours := got.at(name, at.date, at.asset)
			miss := math.Abs(ours-value) / max(math.Abs(value), sizes[len(sizes)/2], 1e-300)
			if cells, worst = cells+1, max(worst, miss); !(miss <= share) {
				t.Errorf("%s at %v is %v, want %v", name, at, ours, value)
				break
			}
		}
	}
	t.Logf("%d values in %d columns; the largest relative difference is %.2g", cells, len(want), worst)
}

func TestLibraryEqualsPeer(t *testing.T) {
	t.Parallel()
	dir := simulated(t, 30, 900, 4).write(t)
	got := compute(t, dir, 2)
	rt.Equal(t, "the number of characteristics", len(got), 96)
	wantSame(t, got, fromPandas(t, "library.py", dir), 1e-9)
}

func TestOperatorsEqualPeer(t *testing.T) {
	t.Parallel()
	market := simulated(t, 26, 150, 3)
	market["study.hcl"] = operatorsStudy(t)
	dir := market.write(t)
	wantSame(t, compute(t, dir, 2), fromPandas(t, "operators.py", dir), 1e-8)
}

// A new function must join the study that is held against pandas, and against a future that is cut off.
func TestTheOperatorsStudyUsesEveryFunction(t *testing.T) {
	file, err := hcl.Load("testdata/operators.hcl", nil)
	rt.Check(t, err)
	used := map[string]bool{}
	var visit func(signals.Expr)
	visit = func(e signals.Expr) {
		used[e.Op] = true
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	for _, f := range slices.Concat(file.Study.Characteristics[0].Inputs, file.Study.Characteristics[0].Formulas) {
		visit(f.Expr)
	}
	delete(used, "")
	rt.Equal(t, "the functions", slices.Sorted(maps.Keys(used)), signals.Functions())
}
