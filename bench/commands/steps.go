package main

// A step is a row of the table or, if it has a deriver, an input that some rows need.
type step struct {
	name      string
	arguments string   // of hyfa, in which ASSETS and PERIODS stand for the market's size
	needs     []string // the names of earlier steps, beside the simulation
	sizeless  bool     // it reads no market, and is timed once
	write     deriver
}

const simulation = "simulate"

// The simulated markets end with 2024, and every job covers the same last months at each size.
var steps = []step{
	{name: "long.csv", write: writeLong},
	{name: "long.csv.gz", write: writePacked},
	{name: "prices.xlsx", write: writeWorkbook},
	{name: "index.csv", write: writeIndex},
	{name: "holdings.csv", write: writeHoldings},

	{name: simulation, arguments: "simulate --assets ASSETS --periods PERIODS --seed 12 --statements --gaps --out ."},
	{name: "init", arguments: "init prices.csv styles.csv sectors.csv --out first.hcl"},
	{name: "validate", arguments: "validate models.hcl"},

	{name: "fit: ffa", arguments: "fit models.hcl --model ffa --out ffa"},
	{name: "fit: ffa, to Parquet", arguments: "fit models.hcl --model ffa --format parquet --out parquet"},
	{name: "fit: hfa", arguments: "fit models.hcl --model hfa --out hfa"},
	{name: "fit: adaptive", arguments: "fit models.hcl --model adaptive --out adaptive"},
	{name: "fit: ledoit_wolf", arguments: "fit models.hcl --model ledoit_wolf --out full"},
	{name: "update: first", arguments: "update models.hcl --model adaptive --date 2024-12-30 --out daily"},
	{
		name: "update: a day", needs: []string{"update: first"},
		arguments: "update models.hcl --model adaptive --out daily",
	},
	{
		name: "update: nothing new", needs: []string{"update: a day"},
		arguments: "update models.hcl --model adaptive --out daily",
	},
	{
		name: "risk", needs: []string{"fit: adaptive", "holdings.csv"},
		arguments: "risk adaptive holdings.csv --no-attribution --shock market=-10% --out risk",
	},
	{
		name: "risk: full covariance", needs: []string{"fit: ledoit_wolf", "holdings.csv"},
		arguments: "risk full holdings.csv --no-attribution --out risk",
	},
	{
		name: "risk: a year's attribution", needs: []string{"fit: hfa", "holdings.csv"},
		arguments: "risk hfa holdings.csv --out risk",
	},

	{name: "inspect: wide CSV", arguments: "inspect prices.csv"},
	{name: "inspect: long CSV", arguments: "inspect long.csv --column close", needs: []string{"long.csv"}},
	{name: "inspect: xlsx", arguments: "inspect prices.xlsx", needs: []string{"prices.xlsx"}},
	{
		name: "inspect: Parquet", needs: []string{"fit: ffa, to Parquet"},
		arguments: "inspect parquet/residuals.parquet",
	},
	{name: "validate: three fields of a csv.gz", arguments: "validate packed.hcl", needs: []string{"long.csv.gz"}},
	{name: "validate: a daily exposure", arguments: "validate daily.hcl"},

	{name: "factors list", arguments: "factors list study.hcl"},
	{name: "factors export: all 96", arguments: "factors export study.hcl --format parquet --out factors"},

	{name: "run: backtest, 3 models", arguments: "run backtest.hcl"},
	{name: "run: backtest, a selector", arguments: "run selector.hcl"},
	{name: "run: sweep of 12 models", arguments: "run sweep.hcl"},
	{name: "run: optimize", arguments: "run optimize.hcl"},
	{name: "run: track", arguments: "run track.hcl", needs: []string{"index.csv"}},
	{name: "run: factor_test", arguments: "run factor_test.hcl"},
	{name: "run: predict", arguments: "run predict.hcl"},
	{name: "run: crowding", arguments: "run crowding.hcl"},

	{name: "help", arguments: "help", sizeless: true},
	{name: "plugin list", arguments: "plugin list", sizeless: true},
	{name: "plugin describe", arguments: "plugin describe hfa", sizeless: true},
	{name: "plugin new", arguments: "plugin new mine", sizeless: true},
	{name: "plugin check: ffa", arguments: "plugin check --component ffa", sizeless: true},
}
