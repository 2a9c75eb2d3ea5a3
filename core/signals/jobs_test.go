package signals_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/hcl"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const (
	stylesData = `
		returns {
			path = "prices.csv"
			kind = "prices"
		}
		status { path = "status.csv" }
		statements "reports" { path = "statements.csv" }
		field "float_shares" { path = "float_shares.csv" }
		model "m" {
			estimator "hfa" { factors = 6 }
		}
		backtest {
			from        = "2024-12-02"
			refit_every = 5
		}
	`
	stylesBlock = `
		characteristics "styles" {
			library = ["size", "EP", "SG", "vol"]
			inputs { close = prices }
		}
	`
)

func (f files) study(t *testing.T) core.Study {
	t.Helper()
	file, err := hcl.Load(filepath.Join(f.write(t), "study.hcl"), nil)
	rt.Check(t, err)
	return file.Study
}

func orchestrator(t *testing.T) core.Orchestrator {
	t.Helper()
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	return core.Orchestrator{Provider: library, Workers: 1}
}

func TestAnExportServesAsItsCharacteristicsDo(t *testing.T) {
	o, market := orchestrator(t), simulated(t, 30, 130, 5)
	scores := func() (logliks []float64) {
		for _, period := range rt.Records(t, o, market.study(t))[0].Periods {
			logliks = append(logliks, period.Loglik)
		}
		return logliks
	}
	market["study.hcl"] = stylesData + stylesBlock
	direct := scores()
	computed, err := o.Characteristics(t.Context(), market.study(t))
	rt.Check(t, err)
	rt.Equal(t, "the periods scored", len(direct), 22)

	for _, format := range []output.Format{output.CSV, output.Parquet} {
		maps.Copy(market, textsOf(t, report.CharacteristicFiles(computed, format)...))
		market["study.hcl"] = stylesData + `exposures "styles" { path = "styles_characteristics.` + string(format) + `" }`
		rt.Equal(t, "the scores from "+string(format), scores(), direct)
	}
}

func TestAnUpdateCarriesOnFromWholeOrRecentFiles(t *testing.T) {
	o, market := orchestrator(t), simulated(t, 30, 130, 5)
	market["study.hcl"] = strings.Replace(stylesData, "refit_every = 5", "", 1) + stylesBlock
	early := maps.Clone(market)
	recent := maps.Clone(market)
	for name, column := range map[string]int{
		"prices.csv": 0, "status.csv": 0, "float_shares.csv": 0, "statements.csv": 2,
	} {
		early.rewrite(name, func(cells []string) bool { return cells[column] <= "2024-11-15" })
		recent.rewrite(name, func(cells []string) bool { return cells[column] >= "2024-11-15" })
	}
	first, err := o.Update(t.Context(), early.study(t), core.Update{})
	rt.Check(t, err)

	var updates []*core.Updated
	for _, later := range []files{market, recent} {
		updated, err := o.Update(t.Context(), later.study(t), core.Update{From: first.State})
		rt.Check(t, err)
		rt.Equal(t, "the reason to start again", updated.Restart, "")
		rt.Equal(t, "the periods walked", updated.Walked, 32)
		updates = append(updates, updated)
	}
	rt.Equal(t, "the factors", updates[0].Fitted.Model.Factors[:4], []string{"size", "EP", "SG", "vol"})
	rt.Equal(t, "the model from recent files", updates[1].Fitted.Model, updates[0].Fitted.Model)
	rt.Equal(t, "the statements were completed", slices.ContainsFunc(updates[1].Notes, func(note string) bool {
		return strings.Contains(note, "statements.csv was completed")
	}), true)
}
