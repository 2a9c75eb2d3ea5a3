package core

import (
	"errors"
	"fmt"
	"strings"

	"hyfa.dev/hyfa/core/data"
)

// sameReturns is the rank correlation from which an exposure is taken to be the returns themselves.
// Strong real signals reach 0.1, and a flag for a gain reaches 0.87.
const sameReturns = 0.8

// columns returns a view of the named exposures, as [data.Panel.Columns] does, unless one holds later returns.
// Every model and job gets its exposures here.
func (j *prepared) columns(names []string) (*data.View, error) {
	view, err := j.panel.Columns(names)
	if err != nil {
		return nil, err
	}
	return view, j.refuseForesight(view, "a list of the exposures to use")
}

// refuseForesight names each of a view's exposures that holds later returns, and the setting that leaves it out.
func (j *prepared) refuseForesight(view *data.View, setting string) error {
	key := strings.Join(view.Names(), "\x00")
	found, known := j.foresight[key]
	if !known { // a sweep's models share their exposures
		found = view.Foresight(sameReturns)
		j.foresight[key] = found
	}
	var problems []error
	for _, f := range found {
		problems = append(problems, fmt.Errorf("the exposure %q is really %s; remove the column, or leave it out with %s",
			f.Name, laterReturn(f), setting))
	}
	return errors.Join(problems...)
}

func laterReturn(f data.Foresight) string {
	span := fmt.Sprintf("over about the next %d periods", f.Periods)
	switch {
	case f.Skip > 0:
		span = "of the period after next"
	case f.Periods == 0:
		span = "up to its next rows"
	case f.Periods == 1:
		span = "of the next period"
	}
	return fmt.Sprintf("the return %s (rank correlation %.2f), which was not known on its date", span, f.Correlation)
}
