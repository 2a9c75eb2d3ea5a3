package simulate_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s = %.5g, want %.5g to %.5g", what, got, low, high)
	}
}

// regress returns the cross-sectional regression coefficients of each period's returns on the exposures known
// before it, periods × factors.
func regress(t *testing.T, m *simulate.Market) *mat.Dense {
	t.Helper()
	coefficients := mat.NewDense(len(m.Dates), len(m.Factors), nil)
	known := m.Exposures
	for period, date := range m.Dates {
		if len(known) > 1 && known[1].Date.Before(date) {
			known = known[1:]
		}
		row := mat.NewVecDense(len(m.Factors), coefficients.RawRowView(period))
		if err := row.SolveVec(known[0].Values, m.Returns.RowView(period)); err != nil {
			t.Fatal(err)
		}
	}
	return coefficients
}

func readCSV(t *testing.T, m *simulate.Market, name string) [][]string {
	t.Helper()
	var content bytes.Buffer
	at := slices.IndexFunc(m.Files(), func(f simulate.File) bool { return f.Name == name })
	if err := m.Files()[at].Write(&content); err != nil {
		t.Fatal(err)
	}
	return must(csv.NewReader(&content).ReadAll())
}

func TestPaperHasTheStatedSpectrum(t *testing.T) {
	const assets, periods, noise = 60, 8000, 4.0
	m := must(simulate.Paper(simulate.PaperSpec{Experiment: 2, Assets: assets, Periods: periods, Noise: noise}))
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, m.Returns, nil)
	covariance.ScaleSym(1e6, &covariance)
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, false) {
		t.Fatal("no eigenvalues")
	}
	values := eigen.Values(nil) // ascending
	within(t, "mean of all but 20 eigenvalues", stat.Mean(values[:assets-20], nil), 0.98*noise*noise, 1.02*noise*noise)
	within(t, "gap at the 20th eigenvalue", values[assets-20]/values[assets-21], 4, math.Inf(1))
	const variance = 10*5*5 + 10*3*3 + noise*noise
	within(t, "mean variance", covariance.Trace()/assets, 0.85*variance, 1.15*variance)
}

func TestPaperExposuresHaveTheStatedStrengths(t *testing.T) {
	m := must(simulate.Paper(simulate.PaperSpec{Experiment: 3, Periods: 500}))
	coefficients := regress(t, m)
	for j, want := range []float64{5, 5, 5, 3, 3, 3, 3, 1, 1, 1} {
		within(t, m.Factors[j], 1000*stat.StdDev(mat.Col(nil, j, coefficients), nil), 0.88*want, 1.2*want)
	}
}

func TestOnlyTrueStylesDriveReturns(t *testing.T) {
	m := must(simulate.Realistic(simulate.RealisticSpec{Assets: 600, Periods: 500}))
	coefficients := regress(t, m)
	for j, name := range m.Factors {
		volatility := stat.StdDev(mat.Col(nil, j, coefficients), nil)
		if strings.HasPrefix(name, "noise") {
			within(t, name, volatility, 0, 0.0013) // the error of the regression is about 0.02/√600
		} else {
			within(t, name, volatility, 0.002, 0.006)
		}
	}
}

func TestRealisticHasTheStylisedFacts(t *testing.T) {
	m := must(simulate.Realistic(simulate.RealisticSpec{Assets: 60, Periods: 4000}))
	var volatility, kurtosis, clustering, sameIndustry, otherIndustry []float64
	var correlation mat.SymDense
	stat.CorrelationMatrix(&correlation, m.Returns, nil)
	for i := range m.Assets {
		returns := mat.Col(nil, i, m.Returns)
		volatility = append(volatility, stat.StdDev(returns, nil)*math.Sqrt(252))
		kurtosis = append(kurtosis, stat.ExKurtosis(returns, nil))
		for period, r := range returns {
			returns[period] = math.Abs(r)
		}
		clustering = append(clustering, stat.Correlation(returns[1:], returns[:len(returns)-1], nil))
		for j := range i {
			if m.Industries[i] == m.Industries[j] {
				sameIndustry = append(sameIndustry, correlation.At(i, j))
			} else {
				otherIndustry = append(otherIndustry, correlation.At(i, j))
			}
		}
	}
	within(t, "annual volatility", stat.Mean(volatility, nil), 0.25, 0.40)
	within(t, "excess kurtosis", stat.Mean(kurtosis, nil), 1, 10)
	within(t, "autocorrelation of absolute returns", stat.Mean(clustering, nil), 0.04, 0.4)
	within(t, "correlation across industries", stat.Mean(otherIndustry, nil), 0.15, 0.4)
	within(t, "extra correlation within one", stat.Mean(sameIndustry, nil)-stat.Mean(otherIndustry, nil), 0.04, 0.2)
}

func TestTheSeedFixesTheMarket(t *testing.T) {
	for name, draw := range map[string]func(seed uint64) (*simulate.Market, error){
		"paper": func(seed uint64) (*simulate.Market, error) {
			return simulate.Paper(simulate.PaperSpec{Assets: 30, Periods: 40, Seed: seed})
		},
		"realistic": func(seed uint64) (*simulate.Market, error) {
			return simulate.Realistic(simulate.RealisticSpec{Periods: 40, Seed: seed})
		},
	} {
		first := must(draw(1)).Returns
		if !mat.Equal(first, must(draw(1)).Returns) || mat.Equal(first, must(draw(2)).Returns) {
			t.Errorf("%s: want the same returns from one seed, and others from another", name)
		}
	}
}

func TestRealisticFilesHoldTheMarket(t *testing.T) {
	m := must(simulate.Realistic(simulate.RealisticSpec{Assets: 30, Periods: 50}))
	prices := readCSV(t, m, "prices.csv")[1:]
	for period, date := range m.Dates {
		if day := date.Weekday(); day == time.Saturday || day == time.Sunday {
			t.Errorf("%v is a %v", date, day)
		}
		for i := range m.Assets {
			before, after := prices[period][i+1], prices[period+1][i+1]
			logReturn := math.Log(must(strconv.ParseFloat(after, 64)) / must(strconv.ParseFloat(before, 64)))
			within(t, "rounding error", logReturn-m.Returns.At(period, i), -1e-5, 1e-5)
		}
	}
	var dates []string
	for _, row := range readCSV(t, m, "styles.csv") {
		dates = append(dates, row[0])
	}
	want := []string{"date", prices[0][0], "2024-10-31", "2024-11-29", "2024-12-31"} // 30 November was a Saturday
	if dates = slices.Compact(dates); !slices.Equal(dates, want) {
		t.Errorf("styles are dated %v, want %v", dates, want)
	}
	if got := readCSV(t, m, "sectors.csv")[30]; !slices.Equal(got, []string{"A30", m.Industries[29]}) {
		t.Errorf("last sector row = %v", got)
	}
}

func TestPaperFilesHoldTheMarket(t *testing.T) {
	m := must(simulate.Paper(simulate.PaperSpec{Assets: 30, Periods: 40}))
	for name, want := range map[string]*mat.Dense{"returns.csv": m.Returns, "exposures.csv": m.Exposures[0].Values} {
		rows := readCSV(t, m, name)[1:]
		if r, c := want.Dims(); len(rows) != r || len(rows[0]) != c+1 {
			t.Fatalf("%s is %d×%d, want %d×%d", name, len(rows), len(rows[0]), r, c+1)
		}
		for i, row := range rows {
			for j, cell := range row[1:] {
				within(t, name+": written over true", must(strconv.ParseFloat(cell, 64))/want.At(i, j), 0.999, 1.001)
			}
		}
	}
}

func TestTheLongestMarketLoads(t *testing.T) {
	const assets, periods = 26, 58_000
	m := must(simulate.Paper(simulate.PaperSpec{Assets: assets, Periods: periods}))
	path := filepath.Join(t.TempDir(), "returns.csv")
	file := must(os.Create(path))
	if err := errors.Join(m.Files()[0].Write(file), file.Close()); err != nil {
		t.Fatal(err)
	}
	returns := data.Returns{Path: path, Kind: data.Log}
	if _, err := data.Load(t.Context(), data.Spec{Returns: returns}); err != nil {
		t.Error(err)
	}
}

func TestImpossibleSpecsAreRefused(t *testing.T) {
	for _, spec := range []simulate.PaperSpec{
		{Experiment: 4}, {Assets: -1}, {Assets: 13}, {Periods: 3}, {Noise: -1}, {Noise: math.NaN()}, {Assets: math.MaxInt},
	} {
		if _, err := simulate.Paper(spec); err == nil {
			t.Errorf("accepted %+v", spec)
		}
	}
	for _, spec := range []simulate.RealisticSpec{{Industries: -1}, {Assets: 40, Industries: 30}, {Periods: -5}} {
		if _, err := simulate.Realistic(spec); err == nil {
			t.Errorf("accepted %+v", spec)
		}
	}
}

func BenchmarkPaper(b *testing.B) {
	for b.Loop() {
		must(simulate.Paper(simulate.PaperSpec{Experiment: 1}))
	}
}
