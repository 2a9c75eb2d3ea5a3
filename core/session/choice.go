package session

import (
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Choice names a component, and sets its options.
type Choice struct {
	Name    string
	Options risk.Options
	Kind    risk.Kind // only Plan needs it, and only for a predictor, which may have the name of another kind
}

// Namesake returns the index of the component that has taken a name for a kind, or else -1.
// Predictors have names of their own; estimators and selectors share theirs.
func Namesake(components []risk.Description, kind risk.Kind, name string) int {
	return slices.IndexFunc(components, func(d risk.Description) bool {
		return d.Name == name && (d.Kind == risk.KindPredictor) == (kind == risk.KindPredictor)
	})
}

// Find returns the index of the chosen component, or failing that of one of another kind with its name.
func (c Choice) Find(components []risk.Description) (int, error) {
	if index := Namesake(components, c.Kind, c.Name); index >= 0 {
		return index, nil
	}
	var names []string
	for _, d := range components {
		names = append(names, d.Name)
	}
	if index := slices.Index(names, c.Name); index >= 0 {
		return index, nil
	}
	slices.Sort(names)
	return 0, fmt.Errorf("nothing is named %q; %s", c.Name, near.Hint(c.Name, slices.Compact(names)))
}

// Find returns the index of the named component, which is a predictor only if nothing else has the name.
func Find(components []risk.Description, name string) (int, error) {
	return Choice{Name: name}.Find(components)
}
