package conformance

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// positiveDefinite wants a usable model from more periods than assets, and from fewer, where S is singular.
func positiveDefinite(t *trial) error {
	m, fit, err := t.usualFit()
	if err != nil {
		return err
	}
	if err := checkConditioning(fit.Model); err != nil {
		return during(err, "on %v", m)
	}
	wide := t.draw(2*len(m.assets), len(m.assets))
	return t.unlessRefused(fmt.Sprint("on ", wide), wide.shape(), func() error {
		fit, err := t.fitCold(wide)
		if err != nil {
			return err
		}
		return checkConditioning(fit.Model)
	})
}

// checkConditioning catches a singular matrix that rounding has let through Cholesky's method.
func checkConditioning(model *risk.Model) error {
	const leastRatio = 1e-12
	var eigen mat.EigenSym
	if !eigen.Factorize(model.Dense(), false) {
		return errors.New("the covariance has no eigenvalues that can be found")
	}
	values := eigen.Values(nil)
	if least, most := values[0], values[len(values)-1]; least < leastRatio*most {
		return fmt.Errorf("the covariance is singular but for rounding: its eigenvalues run from %.3g to %.3g", least, most)
	}
	return nil
}

// varianceLevel catches variances that are annualised, summed and not averaged, or really volatilities.
func varianceLevel(t *trial) error {
	m, fit, err := t.usualFit()
	if err != nil {
		return err
	}
	const mostRatio = 3
	forecast, realised := mat.Trace(fit.Model.Dense()), 0.0
	for _, asset := range fit.Model.Covered() {
		realised += m.variance(asset)
	}
	if ratio, size := forecast/realised, float64(fit.Model.Size()); ratio > mostRatio || ratio < 1.0/mostRatio {
		return fmt.Errorf("the mean variance is %.3g, which is %.3g times the returns' own %.3g; "+
			"a model holds variances per period, in the units of the returns", forecast/size, ratio, realised/size)
	}
	return nil
}

// reportedLoglik matters because selectors rank sets by it.
func reportedLoglik(t *trial) error {
	if !t.component.Loglik {
		return skip("it does not declare the Loglik capability, so hyfa computes that from its model")
	}
	m, fit, err := t.usualFit()
	if err != nil {
		return err
	}
	problem := risk.Problem{History: &risk.History{}, Memory: memory, Engine: kernel.New(1)}
	if err := problem.History.Apply(m.whole()); err != nil {
		return err
	}
	const perAsset = 1e-3 // leaves room for the value of the iteration before the last
	want, err := factor.InSample(problem, fit.Model)
	if err == nil && math.Abs(fit.Loglik-want) > perAsset*float64(fit.Model.Size()) {
		return fmt.Errorf("it reports an in-sample log-likelihood of %.6g, but its model's is %.6g per period; "+
			"without the Loglik capability hyfa computes it", fit.Loglik, want)
	}
	return err
}

// followsExposures wants the set to matter, and the factors' names to say which exposures they are.
func followsExposures(t *trial) error {
	if !t.component.Exposures {
		return skip("it does not declare the Exposures capability")
	}
	m, err := t.usualMarket()
	if err != nil {
		return err
	}
	return t.withFitter(m.whole(), func(f *fitter) error {
		var covariances []covariance
		for _, set := range []risk.Set{m.fullSet(), risk.NewSet(1)} {
			fit, err := f.fit(session.Request{Set: set})
			if err == nil {
				err = checkFactorNames(fit.Model, m, set)
			}
			if err != nil {
				return during(err, "given the set %v of %d candidates", set.Candidates, len(m.candidates))
			}
			covariances = append(covariances, covarianceOf(fit.Model, m, 1))
		}
		if within(0, covariances[0], covariances[1]) == nil {
			return fmt.Errorf("the model is the same with 1 candidate as with all %d, so no selector could drive it",
				len(m.candidates))
		}
		return nil
	})
}

// checkFactorNames matters because the host fills in a thin asset's exposures by name.
func checkFactorNames(model *risk.Model, m market, set risk.Set) error {
	exposures := risk.Exposures{Candidates: m.candidates, Values: m.exposures}
	all, _ := exposures.Pick(m.fullSet().Candidates)
	chosen, values := exposures.Pick(set.Candidates)
	for k, name := range model.Factors {
		row := slices.Index(chosen, name)
		switch {
		case name == "" || slices.Index(model.Factors, name) < k:
			return fmt.Errorf("each factor needs a name of its own, but they are %q", model.Factors)
		case row < 0 && slices.Contains(all, name):
			return fmt.Errorf("the model has the factor %q, which is not in the set", name)
		case row < 0:
			continue
		}
		for place, asset := range model.Covered() {
			if got, want := model.Exposures.At(place, k), values.At(row, asset); math.Abs(got-want) > 1e-6 {
				return fmt.Errorf("the model gives %s an exposure of %.6g to %q, but it was given %.6g; "+
					"a factor that is not the exposure as given needs another name", m.assets[asset], got, name, want)
			}
		}
	}
	return nil
}
