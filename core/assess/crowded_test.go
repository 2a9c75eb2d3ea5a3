package assess_test

import (
	"math"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/assess"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestRiskInCrowdedFactors(t *testing.T) {
	m := model()
	a := assessed(t, m, assess.Request{Holdings: file(t, portfolio), Crowding: []assess.Crowding{
		{Name: "small", Date: m.Date.AddDate(1, 0, 0), Exposures: []string{"size"}, Judged: true, Crowded: true},
		{Name: "blend", Exposures: []string{"size", "bp"}, Judged: true, Crowded: true},
		{Name: "calm", Exposures: []string{"market"}, Judged: true},
		{Name: "young", Exposures: []string{"market"}},
	}})
	rt.Equal(t, "the crowded factors", a.Crowded, []string{"size"})
	// The exposures are 0.9 to the market and 1.35 to size.
	rt.Near(t, "their risk", a.InCrowded(a.Portfolio), 252*1.35*(0.9*2e-5+1.35*4e-5)/a.Portfolio.Volatility, 1e-15)
	for _, want := range []string{`no factor "bp"`, `whether "young" is crowded`, "was read on 2021-01-01"} {
		rt.Equal(t, want, strings.Contains(strings.Join(a.Warnings, "\n"), want), true)
	}
	a = assessed(t, m, assess.Request{Holdings: file(t, portfolio)})
	rt.Equal(t, "no figure without readings", math.IsNaN(a.InCrowded(a.Portfolio)), true)
}
