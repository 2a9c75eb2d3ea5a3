package host_test

import (
	"context"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/estimators/ols"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins"
	"hyfa.dev/hyfa/plugins/host"
)

// dense is ols without its factor form.
type dense struct{ ols.Estimator }

func (*dense) Info() risk.Info {
	return risk.Info{Name: "dense", Exposures: true}
}

func (d *dense) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	fit, err := d.Estimator.Fit(ctx, p)
	if err == nil {
		fit.Model = &risk.Model{Covariance: fit.Model.Dense()}
	}
	return fit, err
}

// vast returns a full covariance whose every element tells its place.
type vast struct{}

func (vast) Info() risk.Info { return risk.Info{Name: "vast"} }

func (vast) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	m := len(p.History.Assets())
	elements := make([]float64, m*m)
	for i := range elements {
		elements[i] = float64(i)
	}
	return risk.Fit{Model: &risk.Model{Covariance: mat.NewSymDense(m, elements)}}, nil
}

var components = append(builtin.Components(), &dense{}, vast{})

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "serve") {
		plugins.Serve(components...)
	}
	serveSecret()
	m.Run()
}

func start(t *testing.T) *host.Host {
	self, err := os.Executable()
	rt.Check(t, err)
	h, err := host.Start(t.Context(), host.Plugin{Name: "self", Command: []string{self, "serve"}, Fingerprint: true})
	rt.Check(t, err)
	t.Cleanup(h.Close)
	return h
}

func TestLibraryAndRPCAgreeToTheBit(t *testing.T) {
	library, err := session.NewLibrary(components...)
	rt.Check(t, err)
	local, remote := core.Orchestrator{Provider: library, Workers: 1}, core.Orchestrator{Provider: start(t), Workers: 3}
	for name, market := range map[string]rt.Market{
		"rows on the socket": rt.Draw(1, 80, 13, 3, 2),
		"rows in a file":     rt.Draw(2, 130, 370, 2, 2), // and a covariance in two chunks
	} {
		t.Run(name, func(t *testing.T) {
			study := rt.Study(market.Panel(t), 2)
			study.Models = append(study.Models, core.Model{Name: "dense", Estimator: session.Choice{Name: "dense"}})
			rt.Equal(t, "the records", rt.Records(t, remote, study), rt.Records(t, local, study))
		})
	}
}

func TestLaterRowsTravelInChunksAndStatesResumeElsewhere(t *testing.T) {
	h, market := start(t), rt.Draw(3, 20_000, 13, 0, 2)
	all := market.Update()
	early := risk.Update{Assets: all.Assets, Dates: all.Dates[:10], Returns: all.Returns.Slice(0, 10)}
	late := risk.Update{Dates: all.Dates[10:], Returns: all.Returns.Slice(10, all.Returns.Rows)}
	open := func() func(session.Request, ...risk.Update) risk.Fit {
		estimator, err := h.OpenEstimator(t.Context(), session.Choice{Name: "fa", Options: risk.Options{"factors": 2}})
		rt.Check(t, err)
		t.Cleanup(func() { rt.Check(t, estimator.Close()) })
		return func(request session.Request, updates ...risk.Update) risk.Fit {
			request.Export = true
			answers, err := estimator.Fit(t.Context(), session.Batch{Updates: updates, Requests: []session.Request{request}})
			rt.Check(t, err)
			return answers.Fits[0]
		}
	}
	fit := open()
	saved := fit(session.Request{To: 1}, early).State
	want := fit(session.Request{From: 1, To: 2}, late)
	rt.Equal(t, "the fit in a new process", open()(session.Request{Start: saved, To: 1}, all), want)
}

func TestHostDescribesAndPlans(t *testing.T) {
	h := start(t)
	rt.Equal(t, "the number of components", len(h.Components()), len(components))
	rt.Equal(t, "the length of a fingerprint", len(h.Components()[0].Fingerprint), 64)
	hfa := session.Choice{Name: "hfa", Options: risk.Options{"factors": 6}}
	plan, err := h.Plan(t.Context(), hfa, risk.Shape{Assets: 9, Periods: 50, Selected: true})
	rt.Check(t, err)
	rt.Equal(t, "the budget", *plan.Budget, 6)
	_, err = h.Plan(t.Context(), hfa, risk.Shape{Assets: 5, Periods: 50})
	rt.Fails(t, err, "factors: 6 factors are too many")
	_, err = h.OpenSelector(t.Context(), hfa)
	rt.Fails(t, err, "another kind")
}

func TestACovarianceOf200MBCrossesTheProtocol(t *testing.T) {
	const assets = 5000
	estimator, err := start(t).OpenEstimator(t.Context(), session.Choice{Name: "vast"})
	rt.Check(t, err)
	defer estimator.Close()
	answers, err := estimator.Fit(t.Context(), session.Batch{
		Updates:  []risk.Update{rt.Draw(4, 3, assets, 0, 1).Update()},
		Requests: []session.Request{{To: 1}}, Fetch: []session.Handle{1},
	})
	rt.Check(t, err)
	elements := answers.Models[0].Covariance.RawSymmetric().Data
	rt.Equal(t, "the elements", len(elements), assets*assets)
	for i, got := range elements {
		if got != float64(i) {
			t.Fatalf("element %d is %v", i, got)
		}
	}
}
