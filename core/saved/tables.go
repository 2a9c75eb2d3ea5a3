package saved

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

func (m *Model) readFactorForm(ctx context.Context, d description) error {
	specific, err := readMatrix(ctx, m.Dir, SpecificVarianceTable, "asset")
	if err == nil {
		err = specific.want(specific.rows, []string{SpecificVarianceTable}, d.Assets)
	}
	if err != nil {
		return err
	}
	m.Names, m.Model = specific.rows, &risk.Model{Factors: d.Factors, Specific: mat.Col(nil, 0, specific.values.Dense())}
	if len(d.Factors) > 0 {
		if err := m.readFactors(ctx); err != nil {
			return err
		}
	}
	if _, err := factor.NewGaussian(kernel.New(1), m.Model); err != nil {
		return fmt.Errorf("the model in %s is damaged: %w", m.Dir, err)
	}
	return nil
}

func (m *Model) readFactors(ctx context.Context) error {
	exposures, err := readMatrix(ctx, m.Dir, ExposuresTable, "asset")
	if err == nil {
		err = exposures.want(m.Names, m.Factors, len(m.Names))
	}
	if err != nil {
		return err
	}
	covariance, err := readMatrix(ctx, m.Dir, FactorCovarianceTable, "factor")
	if err == nil {
		m.Exposures = exposures.values.Dense()
		m.FactorCovariance, err = covariance.symmetric(m.Factors, len(m.Factors))
	}
	return err
}

func (m *Model) readCovariance(ctx context.Context, d description) error {
	covariance, err := readMatrix(ctx, m.Dir, CovarianceTable, "asset")
	if err == nil {
		m.Names, m.Model = covariance.rows, &risk.Model{}
		m.Covariance, err = covariance.symmetric(m.Names, d.Assets)
	}
	return err
}

// matrix is a table with labels in its first row and column.
type matrix struct {
	path          string
	rows, columns []string
	values        kernel.Matrix
}

func readMatrix(ctx context.Context, dir, name, corner string) (*matrix, error) {
	m := &matrix{path: filepath.Join(dir, name+".parquet")}
	if _, err := os.Stat(m.path); err != nil {
		m.path = filepath.Join(dir, name+".csv")
	}
	t, err := table.Open(m.path, table.Options{Decimal: ".", Heading: corner})
	if err != nil {
		return nil, err
	}
	m.rows, m.columns = t.Text(0), t.Header[1:]
	if m.values, err = t.Numbers(ctx, risk.FullSet(len(t.Header)).Candidates[1:], table.Fractions); err != nil {
		return nil, err
	}
	for i, label := range m.rows {
		if j := slices.IndexFunc(m.values.Row(i), math.IsNaN); j >= 0 {
			return nil, m.altered("it has no number for %s and %s", label, m.columns[j])
		}
	}
	return m, nil
}

func (m *matrix) altered(format string, args ...any) error {
	return fmt.Errorf("%s is not as hyfa wrote it: %s; export the model again", m.path, fmt.Sprintf(format, args...))
}

// want checks the table's labels, and its number of rows.
func (m *matrix) want(rows, columns []string, size int) error {
	if len(m.rows) != size || len(m.columns) != len(columns) {
		return m.altered("it has %d×%d numbers, not %d×%d", len(m.rows), len(m.columns), size, len(columns))
	}
	want := slices.Concat(rows, columns)
	for i, label := range slices.Concat(m.rows, m.columns) {
		if label != want[i] {
			return m.altered("it has %q where %q belongs", label, want[i])
		}
	}
	return nil
}

func (m *matrix) symmetric(labels []string, size int) (*mat.SymDense, error) {
	if err := m.want(labels, labels, size); err != nil {
		return nil, err
	}
	for i, label := range labels {
		if m.values.At(i, i) < 0 {
			return nil, m.altered("the variance of %s is negative", label)
		}
	}
	s := &mat.SymDense{}
	s.SetRawSymmetric(blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: m.values.Stride, Data: m.values.Data})
	return s, nil
}
