package assess

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"hyfa.dev/hyfa/core/risk"
)

// DefaultDegrees give the tails that returns show about a forecast volatility. docs/risk.md has the evidence.
const DefaultDegrees = 5

// Distribution is that of a return, with a mean of zero: Student's t with these degrees of freedom, which must be
// over 2, or the normal one if they are infinite. A pointer to one serves as a flag.
type Distribution float64

// IsNormal reports whether the degrees of freedom are infinite.
func (d Distribution) IsNormal() bool { return math.IsInf(float64(d), 1) }

func (d Distribution) String() string {
	if d.IsNormal() {
		return "normal"
	}
	return "t" + strconv.FormatFloat(float64(d), 'g', -1, 64)
}

// Type names the flag's value in help.
func (Distribution) Type() string { return "tN|normal" }

// Set reads the flag's value.
func (d *Distribution) Set(name string) error {
	digits, isStudents := strings.CutPrefix(name, "t")
	degrees, _ := strconv.ParseFloat(digits, 64)
	if name == "normal" {
		degrees = math.Inf(1)
	} else if !isStudents || !(degrees > 2 && degrees <= 1000) {
		return errDistribution
	}
	*d = Distribution(degrees)
	return nil
}

var errDistribution = errors.New("write normal, or t and over 2 degrees of freedom up to 1000, such as t5")

// tail returns a quantile of the distribution with a variance of 1, and the mean beyond it.
func (d Distribution) tail(confidence float64) (quantile, mean float64) {
	if d.IsNormal() {
		q := distuv.UnitNormal.Quantile(confidence)
		return q, distuv.UnitNormal.Prob(q) / (1 - confidence)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(d)}
	q := t.Quantile(confidence)
	return q / t.StdDev(), t.Prob(q) / (1 - confidence) * (t.Nu + q*q) / (t.Nu - 1) / t.StdDev()
}

// Tails says how to turn a volatility into losses. A Request may leave any field unset.
type Tails struct {
	Distribution Distribution // by default with DefaultDegrees
	Horizon      int          // in periods, whose variances add up; by default 1
	Confidences  []float64    // by default 0.95 and 0.99
}

// Loss is the tail beyond one level of confidence, as positive shares of the portfolio's value.
type Loss struct{ Confidence, ValueAtRisk, ExpectedShortfall float64 }

func (t Tails) resolve() (Tails, error) {
	t.Distribution, t.Horizon = cmp.Or(t.Distribution, DefaultDegrees), cmp.Or(t.Horizon, 1)
	if t.Confidences == nil {
		t.Confidences = []float64{0.95, 0.99}
	}
	if !(t.Distribution > 2) {
		return t, risk.Blame(errDistribution, "distribution")
	}
	if t.Horizon < 0 {
		return t, risk.OptionErrorf("horizon", "must be at least 1 period")
	}
	for _, c := range t.Confidences {
		if !(c > 0.5 && c < 1) {
			return t, risk.OptionErrorf("confidence", "%.6g%% is not between 50%% and 100%%", 100*c)
		}
	}
	return t, nil
}

// overHorizon scales the volatility of one period.
func (t Tails) overHorizon(volatility float64) float64 {
	return volatility * math.Sqrt(float64(t.Horizon))
}

// Losses takes the volatility of one period. Every field must be set.
func (t Tails) Losses(volatility float64) (losses []Loss) {
	for _, c := range t.Confidences {
		quantile, mean := t.Distribution.tail(c)
		losses = append(losses, Loss{c, quantile * t.overHorizon(volatility), mean * t.overHorizon(volatility)})
	}
	return losses
}
