package builtin_test

import (
	"slices"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins/plugintest"
)

func TestConformance(t *testing.T) {
	for _, component := range builtin.Components() {
		d, err := risk.Describe(component)
		rt.Check(t, err)
		// A network's search for its epochs is slow under the race detector. The test of hyfa plugin check has it.
		if slices.ContainsFunc(d.Options, func(o risk.Option) bool { return o.Name == "epochs" }) {
			component, err = risk.Configure(component, risk.Options{"epochs": 15})
			rt.Check(t, err)
		}
		t.Run(string(d.Kind)+"/"+d.Name, func(t *testing.T) { plugintest.Run(t, component) })
	}
}
