package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/crowding"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// Crowding is the job that measures how crowded a factor is. Its outcome is a *[CrowdingMeasured].
type Crowding struct {
	Name   string
	Factor []string // the blocks or columns to blend; a leading minus makes low values the long leg

	Valuations [crowding.Valuations]string // the columns of E/P, B/P and S/P; the defaults have the usual names
	Exclude    []string                    // columns of flags; nil is the usual one for special treatment
	Predictors []session.Choice            // of the weekly direction

	crowding.Settings
}

// CrowdingMeasured is the outcome of a Crowding.
type CrowdingMeasured struct {
	Job Crowding // with its predictors' defaults filled in
	*crowding.Result

	// Timing is across all of the study's crowding jobs, and only the first that finished has it.
	// It is nil without history enough.
	Timing *crowding.Timing
}

// timeCrowding gives the first crowding job its Timing.
func timeCrowding(jobs []JobResult) {
	var first *CrowdingMeasured
	var factors []*crowding.Result
	for _, job := range jobs {
		if m, ok := job.Outcome.(*CrowdingMeasured); ok {
			first, factors = cmp.Or(first, m), append(factors, m.Result)
		}
	}
	if first != nil {
		first.Timing = crowding.Time(factors)
	}
}

// Block implements Job.
func (job Crowding) Block() (kind, name string) { return "crowding", job.Name }

func (job Crowding) sources() []data.Source { return nil }

func (job Crowding) plan(_ context.Context, o Orchestrator, j *prepared) (work, error) {
	const leastMonthly = 11
	if j.panel.PeriodsPerYear < leastMonthly {
		return nil, errors.New("crowding is read at month ends, so it takes returns that are monthly or more frequent")
	}
	s := crowding.Setup{Panel: j.panel, Tape: j.tape, Workers: o.workers()}
	var err, settingsErr, partsErr, predictorsErr error
	if s.Exposures, err = j.panel.Columns(nil); err != nil {
		return nil, err
	}
	s.Settings, settingsErr = job.Resolve(j.panel.PeriodsPerYear)
	s.Parts, partsErr = job.parts(j)
	job.Predictors = slices.Clone(job.Predictors)
	s.Predictors, predictorsErr = o.directionPredictors(job.Predictors)
	problems := errors.Join(settingsErr, risk.Blame(partsErr, "factor"), job.findInputs(j, &s), predictorsErr)
	return func(ctx context.Context, warn func(string)) (any, error) {
		s.Market = j.market()
		result, err := crowding.Run(ctx, s)
		if err != nil {
			return nil, err
		}
		if len(result.Lacking) > 0 {
			warn("today's reading lacks " + strings.Join(result.Lacking, "; "))
		}
		for _, warning := range result.Warnings {
			warn(warning)
		}
		return &CrowdingMeasured{Job: job, Result: result}, nil
	}, problems
}

func (job Crowding) parts(j *prepared) (parts []crowding.Part, _ error) {
	for _, name := range job.Factor {
		negated := false
		if _, err := j.panel.Columns([]string{name}); err != nil {
			name, negated = strings.CutPrefix(name, "-")
		}
		columns, err := j.numericColumns(name)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			if slices.ContainsFunc(parts, func(p crowding.Part) bool { return p.Name == column }) {
				return nil, fmt.Errorf("names %q twice", column)
			}
			parts = append(parts, crowding.Part{Name: column, Negated: negated})
		}
	}
	if parts == nil {
		return nil, errors.New("must name an exposure, or several to blend")
	}
	return parts, nil
}

// numericColumns returns the columns that the name of a block or a column stands for. There is at least one.
func (j *prepared) numericColumns(name string) (names []string, _ error) {
	view, err := j.panel.Columns([]string{name})
	if err != nil {
		return nil, err
	}
	for _, column := range view.Raw().Columns {
		names = append(names, column.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("%q is no column of numbers that differ between assets", name)
	}
	return names, j.refuseForesight(view, "a choice of other columns")
}

// findInputs sets the valuations and the flags: those that the job names, or else those with the usual names.
func (job Crowding) findInputs(j *prepared, s *crowding.Setup) (problems error) {
	all := s.Exposures.Raw().Columns
	usual := func(names []string) string {
		for _, name := range names {
			if i := slices.IndexFunc(all, func(c data.RawColumn) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
				return all[i].Name
			}
		}
		return ""
	}
	for i, v := range crowding.UsualValuations {
		if s.Valuations[i] = usual(v.Names); job.Valuations[i] == "" {
			continue
		}
		columns, err := j.numericColumns(job.Valuations[i])
		if len(columns) > 1 {
			err = fmt.Errorf("must name one column, and %q has %d", job.Valuations[i], len(columns))
		} else if err == nil {
			s.Valuations[i] = columns[0]
		}
		problems = errors.Join(problems, risk.Blame(err, v.Setting))
	}
	if flag := usual(crowding.UsualFlags); flag != "" && job.Exclude == nil {
		s.Flags = []string{flag}
	}
	for _, name := range job.Exclude {
		columns, err := j.numericColumns(name)
		s.Flags, problems = append(s.Flags, columns...), errors.Join(problems, risk.Blame(err, "exclude"))
	}
	return problems
}

// directionPredictors resolves the choices in place, with the paper's options as their defaults.
func (o Orchestrator) directionPredictors(choices []session.Choice) (predictors []crowding.Predictor, problems error) {
	for i := range choices {
		choice, options := &choices[i], risk.Options{}
		maps.Copy(options, crowding.PaperOptions[choice.Name])
		maps.Copy(options, choice.Options)
		choice.Options = options
		_, err := o.resolveChoice(choice, risk.KindPredictor)
		if slices.ContainsFunc(predictors, func(p crowding.Predictor) bool { return p.Name == choice.Name }) {
			err = errors.New("is named twice, and its results go by its name")
		}
		problems = errors.Join(problems, risk.Blame(err, "predictor", choice.Name))
		predictors = append(predictors, crowding.Predictor{
			Name: choice.Name,
			Open: func(ctx context.Context) (session.Predictor, error) { return o.Provider.OpenPredictor(ctx, *choice) },
		})
	}
	return predictors, problems
}
