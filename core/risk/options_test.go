package risk_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

type idle struct{}

func (idle) Info() risk.Info                                     { return risk.Info{Name: "idle"} }
func (idle) Fit(context.Context, risk.Problem) (risk.Fit, error) { return risk.Fit{}, nil }

type inherited struct {
	Mode string `option:"mode" choices:"fast,exact"`
}

type tagged struct {
	idle
	inherited
	Decay float64  `option:"decay" min:"0" max:"1" help:"how fast"`
	Count *int     `option:"count"`
	Trim  bool     `option:"trim"`
	Skip  []string `option:"skip"`
}

func newTagged() *tagged { return &tagged{inherited: inherited{"fast"}, Decay: 0.5} }

func TestDescribeReadsTags(t *testing.T) {
	d, err := risk.Describe(newTagged())
	rt.Check(t, err)
	rt.Equal(t, "the kind", d.Kind, risk.KindEstimator)
	rt.Equal(t, "the options", d.Options, []risk.Option{
		{Name: "mode", Type: risk.String, Default: "fast", Choices: []string{"fast", "exact"}},
		{Name: "decay", Type: risk.Float, Default: 0.5, Min: new(0.0), Max: new(1.0), Help: "how fast"},
		{Name: "count", Type: risk.Int},
		{Name: "trim", Type: risk.Bool, Default: false},
		{Name: "skip", Type: risk.Strings, Default: []string(nil)},
	})
}

func TestDescribeRefusesBadFields(t *testing.T) {
	_, err := risk.Describe(&struct {
		idle
		Size float32 `option:"size"`
	}{})
	rt.Fails(t, err, "Size", "an option is an exported")
	_, err = risk.Describe(&struct {
		idle
		Size int `option:"size" min:"few"`
	}{})
	rt.Fails(t, err, "Size", "tag min")
}

func TestConfigureSetsACopy(t *testing.T) {
	original := newTagged()
	original.Count = new(1)
	got, err := risk.Configure(original,
		risk.Options{"mode": "exact", "decay": 1, "count": 3.0, "trim": true, "skip": []any{"a"}})
	rt.Check(t, err)
	rt.Equal(t, "the copy", got, &tagged{idle{}, inherited{"exact"}, 1, new(3), true, []string{"a"}})
	rt.Equal(t, "the original", original, &tagged{inherited: inherited{"fast"}, Decay: 0.5, Count: new(1)})
}

func TestBadOptionsAreBlamedByName(t *testing.T) {
	for want, options := range map[string]risk.Options{
		"decay: must be at most 1":                                 {"decay": 1.5},
		"decay: must be at least 0":                                {"decay": -1},
		"decay: must be a number, not NaN":                         {"decay": math.NaN()},
		`count: must be a number, not "3"`:                         {"count": "3"},
		"count: must be a whole number":                            {"count": 2.5},
		"trim: must be true or false":                              {"trim": 1},
		"skip: must be a list":                                     {"skip": "a"},
		"skip: must be text":                                       {"skip": []any{1}},
		`mode: cannot be "exakt"; did you mean "exact"?`:           {"mode": "exakt"},
		`decoy: idle has no option "decoy"; did you mean "decay"?`: {"decoy": 1},
	} {
		_, err := risk.Configure(newTagged(), options)
		rt.Fails(t, err, want)
	}
}

func TestBlamePlacesEachJoinedError(t *testing.T) {
	cause := errors.New("broken")
	err := risk.Blame(errors.Join(cause, risk.OptionErrorf("size", "too big")), "model", "m")
	rt.Equal(t, "the text", err.Error(), "model.m: broken\nmodel.m.size: too big")
	rt.Equal(t, "the cause is kept", errors.Is(err, cause), true)
	rt.Check(t, risk.Blame(nil, "model"))
}
