package risk_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestMomentsStayTrueOverManyUpdates(t *testing.T) {
	const periods, assets = 3000, 9
	market := rt.Draw(1, periods, assets, 0, 2)
	floats.Scale(100, market.Returns.RawRowView(40)) // a crash, whose rounding errors must not outstay it
	all, e := market.Update(), kernel.New(1)
	memories := []risk.Memory{{}, {HalfLife: 0.5}, {HalfLife: 20}, {Window: 1}, {Window: 30}, {Window: 2 * periods}}
	for _, stride := range []int{1, 7, 45} {
		h := historyOf(t, risk.Update{Assets: all.Assets})
		for end := stride; end <= periods; end += stride {
			rt.Check(t, h.Apply(risk.Update{Dates: all.Dates[end-stride : end], Returns: all.Returns.Slice(end-stride, end)}))
			for _, memory := range memories {
				s, got := h.Moments(e, memory), mat.NewDense(assets, assets, nil)
				if end > 130 && end+stride <= periods {
					continue
				}
				got.Apply(func(i, j int, _ float64) float64 { return s.At(i, j) }, got)
				rt.NearMatrix(t, fmt.Sprintf("S under %+v after %d periods by %d", memory, end, stride),
					got, rt.Moments(market.Head(end).Returns, memory), 1e-11)
			}
		}
	}
}

func TestWeightedRows(t *testing.T) {
	h := historyOf(t, firstUpdate())
	_, weights := h.Weighted(risk.Memory{HalfLife: 1})
	rt.Equal(t, "the weights", weights, []float64{1.0 / 3, 2.0 / 3})
	rows, weights := h.Weighted(risk.Memory{Window: 1})
	shows(t, "the window", rows, "[[3 4]]")
	rt.Equal(t, "its weights", weights, []float64{1})
}

func TestMeaninglessMemoryIsRefused(t *testing.T) {
	rt.Fails(t, risk.Memory{HalfLife: 1, Window: 1}.Check(), "not both")
	rt.Fails(t, risk.Memory{Window: -1}.Check(), "window:")
	for _, halfLife := range []float64{-1, math.NaN(), math.Inf(1)} {
		rt.Fails(t, risk.Memory{HalfLife: halfLife}.Check(), "half_life:")
	}
}
