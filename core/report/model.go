package report

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/saved"
)

// The tables of a model in factor form, and that of a model without one.
const (
	exposuresTable        = saved.ExposuresTable
	factorCovarianceTable = saved.FactorCovarianceTable
	specificVarianceTable = saved.SpecificVarianceTable
	factorReturnsTable    = "factor_returns"
	residualsTable        = "residuals"
	alphasTable           = "alphas"
	covarianceTable       = saved.CovarianceTable
)

const modelDescription = saved.Description

// ModelNames are the files that writing a model may replace or remove.
var ModelNames = append(output.InEveryFormat(
	exposuresTable, factorCovarianceTable, specificVarianceTable, factorReturnsTable, residualsTable, alphasTable,
	covarianceTable, changesTable), modelDescription)

// ModelFiles returns exposures, factor_covariance and specific_variance with the tables of their past, or
// covariance for a model with no factor form, and then the changes and model.json.
func ModelFiles(f *core.Fitted, format output.Format) []output.File {
	m, description := f.Model, jsonFile(modelDescription, newModelJSON(f))
	description.Supersedes = ModelNames
	changes := changesFile(f.Changes, format)
	if m.Covariance != nil {
		covariance := matrixFile(format, covarianceTable, "asset", f.Assets, f.Assets, m.Covariance)
		return []output.File{covariance, changes, description}
	}
	specific := mat.NewVecDense(len(m.Specific), m.Specific)
	return slices.Concat([]output.File{
		matrixFile(format, exposuresTable, "asset", f.Assets, m.Factors, m.Exposures),
		matrixFile(format, factorCovarianceTable, "factor", m.Factors, m.Factors, m.FactorCovariance),
		matrixFile(format, specificVarianceTable, "asset", f.Assets, []string{"specific_variance"}, specific),
	}, pastFiles(f, format), []output.File{changes, description})
}

// pastFiles returns factor_returns, residuals and, if there are any, alphas.
func pastFiles(f *core.Fitted, format output.Format) []output.File {
	e := f.Explained
	if e == nil {
		return nil
	}
	dates := output.Date("date")
	files := []output.File{
		labelledFile(format, factorReturnsTable, dates, f.ExplainedDates, f.Model.Factors, e.FactorReturns.At),
		labelledFile(format, residualsTable, dates, f.ExplainedDates, f.Assets, e.Residuals.At),
	}
	if len(e.Alphas) == 0 {
		return files
	}
	alphas := mat.NewDense(2, len(f.Assets), slices.Concat(e.Alphas, e.AlphaTs)).T()
	return append(files, matrixFile(format, alphasTable, "asset", f.Assets, []string{"alpha", "t_value"}, alphas))
}

// matrixFile labels the rows and columns of values, which is not read if either has no labels.
func matrixFile(f output.Format, name, corner string, rows, columns []string, values mat.Matrix) output.File {
	at := func(i, j int) float64 { return values.At(i, j) }
	return labelledFile(f, name, output.Text(corner), rows, columns, at)
}

func labelledFile[Label any](
	f output.Format, name string, corner output.Column, rows []Label, columns []string, at func(i, j int) float64,
) output.File {
	header := []output.Column{corner}
	for _, label := range columns {
		header = append(header, output.Float(label))
	}
	return f.Table(name, header, func(yield func([]any) bool) {
		for i, label := range rows {
			cells := make(output.Floats, len(columns))
			for j := range cells {
				cells[j] = at(i, j)
			}
			if !yield([]any{label, cells}) {
				return
			}
		}
	})
}

type modelJSON struct {
	FormatVersion  int      `json:"format_version"`
	Name           string   `json:"name"`
	Estimator      string   `json:"estimator"`
	Selector       string   `json:"selector,omitempty"`
	Date           string   `json:"date"`
	Periods        int      `json:"periods"`
	Assets         int      `json:"assets"`
	Form           string   `json:"form"`
	Factors        []string `json:"factors"`
	FactorReturns  string   `json:"factor_returns,omitempty"`
	Selected       []string `json:"selected"`
	Loglik         number   `json:"loglik"`
	Iterations     int      `json:"iterations"`
	Converged      bool     `json:"converged"`
	Seconds        number   `json:"seconds"`
	PeriodsPerYear number   `json:"periods_per_year"`
	Warnings       []string `json:"warnings"`
	Thin           []string `json:"thin"`

	Study saved.Origin `json:"study,omitzero"`
	auditJSON
	saved.Labels
}

func newModelJSON(f *core.Fitted) modelJSON {
	form := "factor"
	if f.Model.Covariance != nil {
		form = "covariance"
	}
	var origin string
	if f.Explained != nil {
		origin = map[bool]string{true: "inferred", false: "estimator"}[f.Explained.Inferred]
	}
	thin := []string{}
	for i, isThin := range f.Thin {
		if isThin {
			thin = append(thin, f.Assets[i])
		}
	}
	return modelJSON{
		FormatVersion: saved.FormatVersion, Study: f.Study, Labels: f.Labels,
		Thin: thin, auditJSON: newAuditJSON(f.Audit, f.Changes),
		Name: f.Name, Estimator: f.Estimator, Selector: f.Selector,
		Date: data.FormatDate(f.Date), Periods: f.Periods, Assets: len(f.Assets),
		Form: form, Factors: list(f.Model.Factors), FactorReturns: origin, Selected: list(f.Selected),
		Loglik: number(f.Loglik), Iterations: f.Iterations, Converged: f.Converged,
		Seconds: number(f.Seconds), PeriodsPerYear: number(f.PeriodsPerYear), Warnings: list(f.Warnings),
	}
}
