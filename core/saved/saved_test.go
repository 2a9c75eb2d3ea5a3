package saved_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// What users have stored must open in every release, so never write these folders again: add those of a new version.
// The variances are NumPy's, from the same tables.
func TestModelsOfEveryVersionOpen(t *testing.T) {
	for dir, variance := range map[string]float64{
		"v1/factor_csv": 0.03339870794533645, "v1/factor_parquet": 0.03339870794533645,
		"v1/covariance_csv": 0.02556528990129336,
	} {
		m, err := saved.Open(t.Context(), filepath.Join("testdata", dir))
		rt.Check(t, err)
		rt.Equal(t, "the assets", m.Names, []string{"000001", "NA", "a,b", "株", "TRUE"})
		rt.Equal(t, "the date", data.FormatDate(m.Date), "2024-01-16")
		rt.Equal(t, "the periods a year", m.PeriodsPerYear, 252)
		rt.Equal(t, "an industry", m.Industries["a,b"], "y")
		rt.Equal(t, "the study", m.Study.Path, "/studies/study.hcl")
		rt.Near(t, dir, m.Variance([]float64{1, 2, 3, 4, 5}), variance, 1e-15)
		if m.Covariance == nil {
			rt.Equal(t, "the groups", m.FactorGroups, map[string]string{"x": "sector", "y": "sector", "stat_1": "statistical"})
		}
	}
}

func fitted(assets []string, factors ...string) *core.Fitted {
	m := &risk.Model{Factors: factors, Specific: slices.Repeat([]float64{1.0 / 3}, len(assets))}
	if k := len(factors); k > 0 {
		m.Exposures, m.FactorCovariance = rt.Normals(1, len(assets), k), &mat.SymDense{}
		m.FactorCovariance.SymOuterK(1e-5, rt.Normals(2, k, k))
	}
	return &core.Fitted{Assets: assets, Model: m, Date: rt.Dates(1)[0], PeriodsPerYear: 12}
}

func TestEveryBitAndLabelComesBack(t *testing.T) {
	for _, assets := range [][]string{
		{"A"}, {"000001", "000002", "600000"}, {"200011", "Total", "ABC"}, {"20200715", "x y", "Sum"},
		{"#1", "a;b", "c|d", `"q" x`, "asset", "NA", "-999", "1.5", "=1+1", "Source: x"},
	} {
		full := fitted(assets, "f")
		full.Model = &risk.Model{Covariance: full.Model.Dense()}
		for _, f := range []*core.Fitted{fitted(assets), fitted(assets, "10", "2020", "a b", "Total"), full} {
			for _, format := range []output.Format{output.CSV, output.Parquet} {
				if format == output.Parquet && f == full && slices.Contains(assets, "asset") {
					continue // Parquet cannot have two columns of one name
				}
				dir := t.TempDir()
				rt.Check(t, output.Write(dir, report.ModelFiles(f, format)))
				m, err := saved.Open(t.Context(), dir)
				if err != nil {
					t.Errorf("%q: %v", assets, err)
					continue
				}
				rt.Equal(t, "the assets", m.Names, assets)
				rt.NearMatrix(t, "the covariance", m.Dense(), f.Model.Dense(), 0)
			}
		}
	}
}

func TestAnAlteredModelIsRefused(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{"model.json", `"format_version": 1`, `"format_version": 2, "assets": []`, "use a later release"},
		{"model.json", `"factor",`, `"other",`, "needs a date, a form"},
		{"model.json", `{`, ``, "is damaged"},
		{"exposures.csv", "000001", "1", `"1" where "000001" belongs`},
		{"exposures.csv", "NA,1", "NA,", "no number for NA and x"},
		{"specific_variance.csv", "TRUE,", "TRUE,1\nMORE,", "6×1 numbers, not 5×1"},
		{"specific_variance.csv", "TRUE,", "TRUE,-", "must be positive"},
		{"factor_covariance.csv", "stat_1,0,0,1", "stat_1,0,0,-1", "variance of stat_1 is negative"},
	} {
		dir := t.TempDir()
		rt.Check(t, os.CopyFS(dir, os.DirFS("testdata/v1/factor_csv")))
		text, err := os.ReadFile(filepath.Join(dir, c.file))
		rt.Check(t, err)
		rt.Check(t, os.WriteFile(filepath.Join(dir, c.file), []byte(strings.Replace(string(text), c.from, c.to, 1)), 0o666))
		_, err = saved.Open(t.Context(), dir)
		rt.Fails(t, err, c.want)
	}
	_, err := saved.Open(t.Context(), "testdata/v1")
	rt.Fails(t, err, "no model.json", "such as", "covariance_csv")
}

func TestAModelThatIsBeingReplacedIsReadWhole(t *testing.T) {
	dir, done := t.TempDir(), make(chan error, 1)
	write := func(version int) error {
		f := fitted([]string{"A", "B"}, "f")
		f.PeriodsPerYear, f.Model.Specific[0] = float64(version), float64(version)
		f.Model.Exposures.Set(0, 0, float64(version))
		return output.Write(dir, report.ModelFiles(f, output.CSV))
	}
	rt.Check(t, write(1))
	go func() {
		var err error
		for version := 2; version <= 5 && err == nil; version++ { // too few to use up a reader's attempts
			err = write(version)
		}
		done <- err
	}()
	for len(done) == 0 {
		m, err := saved.Open(t.Context(), dir)
		rt.Check(t, err)
		version := m.PeriodsPerYear
		rt.Equal(t, "the tables' versions", []float64{m.Specific[0], m.Exposures.At(0, 0)}, []float64{version, version})
	}
	rt.Check(t, <-done)
}

func TestAStudyIsFoundAfterItMovesWithItsModel(t *testing.T) {
	root, f := t.TempDir(), fitted([]string{"A"})
	var err error
	f.Study, err = saved.NewOrigin(filepath.Join(root, "old", "s.hcl"), filepath.Join(root, "old", "s.out", "fit"), nil)
	rt.Check(t, err)
	rt.Check(t, output.Write(filepath.Join(root, "new", "s.out", "fit"), report.ModelFiles(f, output.CSV)))
	rt.Check(t, os.WriteFile(filepath.Join(root, "new", "s.hcl"), nil, 0o666))
	m, err := saved.Open(t.Context(), filepath.Join(root, "new", "s.out", "fit"))
	rt.Check(t, err)
	rt.Equal(t, "the study", m.Study.Path, filepath.Join(root, "new", "s.hcl"))
}
