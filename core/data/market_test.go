package data_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/data"
)

func marketData(t *testing.T, name string) data.Source {
	t.Helper()
	root := os.Getenv("HYFA_DATA")
	if root == "" {
		t.Skip("HYFA_DATA does not name a folder of market data")
	}
	return data.Source{Path: filepath.Join(root, name)}
}

func TestRanksMatchThoseComputedElsewhere(t *testing.T) {
	at := func(block data.Block) []float64 {
		panel := mustLoad(t, data.Spec{
			Returns: data.Returns{Source: marketData(t, "csi300/complete_log_returns.csv"), Kind: data.Log},
			Blocks:  []data.Block{block},
		})
		yearEnd, err := data.ParseDate("2024-12-31")
		if err != nil {
			t.Fatal(err)
		}
		return mustAt(t, mustView(t, panel), slices.IndexFunc(panel.Dates, yearEnd.Equal)).Values.Data
	}
	got := at(data.Block{Name: "a", Source: marketData(t, "csi300/styles.csv"), Standardize: data.Rank, Market: true})
	want := at(data.Block{Name: "b", Source: marketData(t, "csi300/static_exposures.csv"), Standardize: data.AsGiven})
	if !floats.EqualApprox(got, want, 5.1e-5) { // the reference has four decimals
		t.Errorf("the ranks differ by %v", floats.Distance(got, want, 2))
	}
}
