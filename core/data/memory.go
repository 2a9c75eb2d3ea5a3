package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// NewPanel returns a panel of simple or log returns, as fractions, with a row for each date and a column for each
// asset. It copies its arguments, and sorts and checks them as [Load] does a file, but keeps every row.
func NewPanel(dates []time.Time, assets []string, returns mat.Matrix) (*Panel, error) {
	from := origin{name: "the matrix of returns"}
	values, err := copyValues(returns, len(dates), assets, from)
	if err != nil {
		return nil, err
	}
	g := &grid{origin: from, assets: slices.Clone(assets), values: kernel.NewMatrix(values.Rows, values.Cols)}
	order, err := g.setDates(dates)
	if err != nil {
		return nil, err
	}
	for t, row := range order {
		copy(g.values.Row(t), values.Row(row))
	}
	p := g.panel()
	p.Kind = Log
	if err := p.checkKind(Log, from.reordered(order)); err != nil {
		if blamed, ok := errors.AsType[*risk.SettingError](err); ok {
			return nil, fmt.Errorf("NewPanel takes returns as fractions, and these would be refused in a file: %w",
				blamed.Err)
		}
		return nil, err
	}
	return p, nil
}

// Exposures is a block of exposures in memory.
type Exposures struct {
	Name        string
	Dates       []time.Time // one for each row; nil if the rows hold at all times
	Assets      []string    // one for each row
	Columns     []string
	Values      mat.Matrix // NaN is missing
	Standardize Standardize
	Market      bool // add a column of ones, named market
}

// AddExposures adds a copy of a block to p. It must not run while p is being read.
func (p *Panel) AddExposures(e Exposures) error {
	spec := Block{Name: e.Name, Standardize: e.Standardize, Market: e.Market}
	rows, err := newKeys(spec, e.Dates, e.Assets)
	if err != nil {
		return err
	}
	values, err := copyValues(e.Values, len(e.Assets), e.Columns, rows.origin)
	if err != nil {
		return err
	}
	return risk.Blame(p.addExposures(spec, rows, slices.Clone(e.Columns), values), spec.setting()...)
}

// Industries is a block of industries in memory.
type Industries struct {
	Name   string
	Dates  []time.Time // one for each row; nil if the rows hold at all times
	Assets []string    // one for each row
	Labels []string    // one for each row; "" is no industry
}

// AddIndustries adds a copy of a block to p. It must not run while p is being read.
func (p *Panel) AddIndustries(in Industries) error {
	spec := Block{Name: in.Name, Industries: true}
	rows, err := newKeys(spec, in.Dates, in.Assets)
	if err != nil {
		return err
	}
	if len(in.Labels) != len(in.Assets) {
		return fmt.Errorf("%v has %s for %s", spec, counted(len(in.Labels), "label"), counted(len(in.Assets), "asset"))
	}
	return risk.Blame(p.addIndustries(spec, rows, slices.Clone(in.Labels)), spec.setting()...)
}

func newKeys(spec Block, dates []time.Time, assets []string) (keys, error) {
	if spec.Name == "" {
		return keys{}, errors.New("a block needs a name")
	}
	if dates != nil && len(dates) != len(assets) {
		return keys{}, fmt.Errorf("%v has %s for %s; it needs one of each for every row",
			spec, counted(len(dates), "date"), counted(len(assets), "asset"))
	}
	return keys{name: spec.String(), dates: dates, assets: assets}, nil
}

// copyValues returns a copy of a, after the checks that a file passes by being read.
func copyValues(a mat.Matrix, rows int, columns []string, from origin) (kernel.Matrix, error) {
	if a == nil || rows == 0 || len(columns) == 0 {
		return kernel.Matrix{}, fmt.Errorf("%s is empty", from.name)
	}
	if r, c := a.Dims(); r != rows || c != len(columns) {
		return kernel.Matrix{}, fmt.Errorf("%s is %d×%d, but is labelled as %d×%d", from.name, r, c, rows, len(columns))
	}
	last := indexOf(columns)
	for i, name := range columns {
		if name == "" {
			return kernel.Matrix{}, fmt.Errorf("%s: column %d has no name", from.name, i)
		}
		if last[name] != i {
			return kernel.Matrix{}, fmt.Errorf("%s: %q names both column %d and column %d", from.name, name, i, last[name])
		}
	}
	values := kernel.FromGonum(a)
	for row := range rows {
		if i := slices.IndexFunc(values.Row(row), func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
			return kernel.Matrix{}, fmt.Errorf("%s is infinite", from.cell(row, columns[i]))
		}
	}
	return values, nil
}
