package core

import (
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Study is everything that a run needs, as plain values. Package hcl reads one from a file.
type Study struct {
	Data     data.Spec
	Models   []Model
	Backtest *backtest.Schedule // nil if the study has no backtest job
}

// Model is one way of forecasting risk.
type Model struct {
	Name      string
	Memory    risk.Memory
	Exposures []string // the blocks or columns that it may use; nil is all, and empty is none
	Seed      uint64   // for estimators and selectors that draw random numbers
	Estimator session.Choice
	Selector  *session.Choice // nil gives the estimator every exposure
}
