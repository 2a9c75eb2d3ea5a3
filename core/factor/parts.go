package factor

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Parts are a factor model in the kernel's layout. Either kind of factor may be left out.
type Parts struct {
	Assets      []int         // the History's columns; nil is all
	Names       []string      // of the fundamental factors
	Exposures   kernel.Matrix // f×m
	Covariance  kernel.Matrix // f×f, or k×k to cover the statistical factors too
	Statistical kernel.Matrix // s×m; unless Covariance says otherwise, uncorrelated and of unit variance
	Specific    []float64
}

// Model copies the parts into a model, with the statistical factors named stat_1, stat_2, …
func (p Parts) Model() *risk.Model {
	model := &risk.Model{
		Assets: slices.Clone(p.Assets), Factors: slices.Clone(p.Names), Specific: slices.Clone(p.Specific),
	}
	f, k := len(p.Names), len(p.Names)+p.Statistical.Rows
	if k == 0 {
		return model
	}
	model.Exposures, model.FactorCovariance = mat.NewDense(len(p.Specific), k, nil), mat.NewSymDense(k, nil)
	stacked := p.Statistical
	if f > 0 {
		stacked = kernel.NewMatrix(k, len(p.Specific))
		stacked.Copy(p.Exposures)
		stacked.Slice(f, k).Copy(p.Statistical)
	}
	kernel.View(model.Exposures).Transpose(stacked)
	for j := f; j < k; j++ {
		model.Factors = append(model.Factors, "stat_"+strconv.Itoa(j-f+1))
		model.FactorCovariance.SetSym(j, j, 1)
	}
	for j := range p.Covariance.Rows {
		for i := range j + 1 {
			model.FactorCovariance.SetSym(i, j, p.Covariance.At(i, j))
		}
	}
	return model
}

// FloorWarnings names the assets whose specific variance is at or near its floor.
func FloorWarnings(h *risk.History, specific []float64, moments *Moments) []string {
	// The likelihood is flat near the floor, so a fit that is heading there may stop short of it.
	const nearly = 10 * FloorShare
	var names []string
	for i, variance := range moments.Diagonal.Row(0) {
		if specific[i] < nearly*variance {
			names = append(names, strconv.Quote(moments.name(h, i)))
		}
	}
	if names == nil {
		return nil
	}
	subject := "it"
	if len(names) > 1 {
		subject = "each"
	}
	return []string{fmt.Sprintf("the factors explain nearly all the variance of %s: %s may duplicate another asset, "+
		"be alone in its industry, or have a factor to itself", near.List(names), subject)}
}
