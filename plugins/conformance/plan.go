package conformance

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"

	"hyfa.dev/hyfa/core/risk"
)

// refusal is Plan's considered answer that a job cannot be done.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refused(err error) bool { return errors.As(err, new(refusal)) }

// breakdown matches the errors of a Plan that did not answer. Only their text crosses the protocol.
var breakdown = regexp.MustCompile(`^panic: |^plugin "|Traceback \(most recent call last\)`)

// plan asks whether the component takes a job. If it answers no, the error is a refusal.
func (t *trial) plan(shape risk.Shape) error {
	_, err := t.Provider.Plan(t.ctx, t.Choice, shape)
	if err == nil || t.ctx.Err() != nil || breakdown.MatchString(err.Error()) {
		return during(err, "in Plan")
	}
	return refusal{fmt.Errorf("its Plan refuses: %w", err)}
}

// unlessRefused tries a job that the component may rightly refuse.
func (t *trial) unlessRefused(job string, shape risk.Shape, try func() error) error {
	err := t.plan(shape)
	if refused(err) {
		t.note("%s, %v", job, err)
		return nil
	}
	if err != nil {
		return during(err, "%s", job)
	}
	return during(try(), "%s, which its Plan does not refuse", job)
}

// lowerUntilTaken lowers each count that Plan blames to its stated minimum, for as long as it refuses the job.
func (t *trial) lowerUntilTaken(shape risk.Shape) {
	for err := t.plan(shape); refused(err); err = t.plan(shape) {
		var blamed *risk.SettingError
		if !errors.As(err, &blamed) || len(blamed.Path) == 0 {
			return
		}
		name := blamed.Path[len(blamed.Path)-1]
		least, isCount := t.leastCounts()[name]
		if !isCount || t.Choice.Options[name] == least {
			return
		}
		t.setOption(name, least)
		t.note("with %s = %d", name, least)
	}
}

// leastCounts returns the minimum of each whole-number option that states one.
func (t *trial) leastCounts() map[string]int {
	least := map[string]int{}
	for _, option := range t.component.Options {
		if option.Type == risk.Int && option.Min != nil {
			least[option.Name] = int(math.Ceil(*option.Min))
		}
	}
	return least
}

// setOption leaves the map that the trial had before as it was.
func (t *trial) setOption(name string, value any) {
	t.Choice.Options = maps.Clone(t.Choice.Options)
	t.Choice.Options[name] = value
}

// nameSeries gives one to each empty list of series, since an estimator that regresses on them has no default.
func (t *trial) nameSeries() {
	for _, option := range t.component.Options {
		if option.Reads == risk.InputSeries && option.Type == risk.Strings && len(option.Names(t.Choice.Options)) == 0 {
			t.setOption(option.Name, []string{"index"})
		}
	}
}
