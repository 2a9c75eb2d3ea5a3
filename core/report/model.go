package report

import (
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
)

// The tables of a model in factor form, and that of a model without one.
const (
	exposuresCSV        = "exposures.csv"
	factorCovarianceCSV = "factor_covariance.csv"
	specificVarianceCSV = "specific_variance.csv"
	covarianceCSV       = "covariance.csv"
)

const modelDescription = "model.json"

// ModelNames are the files that writing a model may replace or remove.
var ModelNames = []string{exposuresCSV, factorCovarianceCSV, specificVarianceCSV, covarianceCSV, modelDescription}

// ModelFiles returns exposures.csv, factor_covariance.csv and specific_variance.csv, or covariance.csv for a model
// with no factor form, and then model.json.
func ModelFiles(f *core.Fitted) []File {
	m, description := f.Model, jsonFile(modelDescription, newModelJSON(f))
	if m.Covariance != nil {
		return []File{matrixFile(covarianceCSV, "asset", f.Assets, f.Assets, m.Covariance), description}
	}
	specific := mat.NewVecDense(len(m.Specific), m.Specific)
	return []File{
		matrixFile(exposuresCSV, "asset", f.Assets, m.Factors, m.Exposures),
		matrixFile(factorCovarianceCSV, "factor", m.Factors, m.Factors, m.FactorCovariance),
		matrixFile(specificVarianceCSV, "asset", f.Assets, []string{"specific_variance"}, specific),
		description,
	}
}

// superseded returns the tables of the other form, if the files are a model. Left beside the new model.json,
// they would pass for part of it.
func superseded(files []File) []string {
	for _, file := range files {
		switch file.Name {
		case covarianceCSV:
			return []string{exposuresCSV, factorCovarianceCSV, specificVarianceCSV}
		case specificVarianceCSV:
			return []string{covarianceCSV}
		}
	}
	return nil
}

// matrixFile labels the rows and columns of values, which is not read if either has no labels.
func matrixFile(name, corner string, rows, columns []string, values mat.Matrix) File {
	return csvFile(name, append([]string{corner}, columns...), func(yield func([]string) bool) {
		cells := make([]string, 1+len(columns))
		for i, label := range rows {
			cells[0] = label
			for j := range columns {
				cells[1+j] = exact(values.At(i, j))
			}
			if !yield(cells) {
				return
			}
		}
	})
}

type modelJSON struct {
	Name           string   `json:"name"`
	Estimator      string   `json:"estimator"`
	Selector       string   `json:"selector,omitempty"`
	Date           string   `json:"date"`
	Periods        int      `json:"periods"`
	Assets         int      `json:"assets"`
	Form           string   `json:"form"`
	Factors        []string `json:"factors"`
	Selected       []string `json:"selected"`
	Loglik         number   `json:"loglik"`
	Iterations     int      `json:"iterations"`
	Converged      bool     `json:"converged"`
	Seconds        number   `json:"seconds"`
	PeriodsPerYear number   `json:"periods_per_year"`
	Warnings       []string `json:"warnings"`
}

func newModelJSON(f *core.Fitted) modelJSON {
	form := "factor"
	if f.Model.Covariance != nil {
		form = "covariance"
	}
	return modelJSON{
		Name: f.Name, Estimator: f.Estimator, Selector: f.Selector,
		Date: data.FormatDate(f.Date), Periods: f.Periods, Assets: len(f.Assets),
		Form: form, Factors: list(f.Model.Factors), Selected: list(f.Selected),
		Loglik: number(f.Loglik), Iterations: f.Iterations, Converged: f.Converged,
		Seconds: number(f.Seconds), PeriodsPerYear: number(f.PeriodsPerYear), Warnings: list(f.Warnings),
	}
}
