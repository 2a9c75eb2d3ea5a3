package builtin_test

import (
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/plugins/plugintest"
)

func TestConformance(t *testing.T) {
	for _, component := range builtin.Components() {
		t.Run(component.Info().Name, func(t *testing.T) { plugintest.Run(t, component) })
	}
}
