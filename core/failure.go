package core

import (
	"errors"
	"fmt"
	"strings"
)

// failure joins the errors of models and jobs, and names once what stopped them all.
func (r *Results) failure(interrupted error) error {
	own := func(err error) bool { return err != nil && !errors.Is(err, interrupted) }
	var models causes
	for _, record := range r.Records {
		if own(record.Err) {
			models.add(record.Name, record.Err)
		}
	}
	failures := models.errors()
	for _, job := range r.Jobs {
		if own(job.Err) {
			failures = append(failures, fmt.Errorf("%s %q: %w", job.Kind, job.Name, job.Err))
		}
	}
	return errors.Join(append(failures, interrupted)...)
}

// causes are the errors of models, each once, in the order of their first models.
type causes struct {
	errs   []error
	models map[string][]string // by the error's text
}

func (c *causes) add(model string, err error) {
	if c.models == nil {
		c.models = map[string][]string{}
	}
	if c.models[err.Error()] == nil {
		c.errs = append(c.errs, err)
	}
	c.models[err.Error()] = append(c.models[err.Error()], model)
}

// errors gives the first few causes, and counts the models of the rest.
func (c *causes) errors() (errs []error) {
	const most = 10
	var others []string
	for i, err := range c.errs {
		if i < most {
			errs = append(errs, fmt.Errorf("%s: %w", someModels(c.models[err.Error()]), err))
		} else {
			others = append(others, c.models[err.Error()]...)
		}
	}
	if others != nil {
		errs = append(errs, fmt.Errorf("%s failed with other errors", someModels(others)))
	}
	return errs
}

func someModels(names []string) string {
	const most = 3
	if len(names) == 1 {
		return fmt.Sprintf("model %q", names[0])
	}
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		return fmt.Sprintf("models %s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return "models " + strings.Join(quoted, ", ")
}
