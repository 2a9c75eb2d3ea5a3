package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// Job is one of a study's jobs other than its backtest: an [Optimization], a [Track], a [FactorTest],
// a [Prediction] or a [Crowding].
type Job interface {
	// Block returns the type and the label of the job's block. The label starts the names of its files.
	Block() (kind, name string)

	// sources returns the files that the job itself reads.
	sources() []data.Source
	// plan does every check that needs no fit. It blames settings by their path within the job's block.
	plan(ctx context.Context, o Orchestrator, j *prepared) (work, error)
}

// work does a planned job, and returns its outcome.
type work func(ctx context.Context, warn func(string)) (outcome any, err error)

// JobResult is what became of a Job.
type JobResult struct {
	Kind, Name string
	Outcome    any     // of the type that the job's own documents; nil if it failed
	Seconds    float64 // wall time, without reading and writing files
	Warnings   []string
	Err        error
}

// notInFileNames are the characters that some system refuses there.
const notInFileNames = `/\:*?"<>|`

func (o Orchestrator) planJobs(ctx context.Context, j *prepared) error {
	var problems []error
	var names []string
	j.jobs = make([]work, len(j.study.Jobs))
	for _, i := range j.jobOrder() {
		job := j.study.Jobs[i]
		kind, name := job.Block()
		do, err := job.plan(ctx, o, j)
		switch {
		case name == "" || strings.ContainsAny(name, notInFileNames):
			err = errors.New("a job's name starts the names of its files, so it must hold none of " + notInFileNames)
		case slices.Contains(names, strings.ToLower(name)):
			err = errors.New("another job has the same name, and their files would replace each other")
		}
		names, j.jobs[i] = append(names, strings.ToLower(name)), do
		problems = append(problems, risk.Blame(err, kind, name))
	}
	return errors.Join(problems...)
}

// jobOrder puts predictions first, since other jobs may read them.
func (j *prepared) jobOrder() []int {
	var predictions, others []int
	for i, job := range j.study.Jobs {
		if kind, _ := job.Block(); kind == predictBlock {
			predictions = append(predictions, i)
		} else {
			others = append(others, i)
		}
	}
	return append(predictions, others...)
}

// runJobs does one job after another, each with all the workers.
func (o Orchestrator) runJobs(ctx context.Context, j *prepared) []JobResult {
	results := make([]JobResult, len(j.jobs))
	for _, i := range j.jobOrder() {
		do, r, began := j.jobs[i], &results[i], time.Now()
		r.Kind, r.Name = j.study.Jobs[i].Block()
		if r.Err = context.Cause(ctx); r.Err != nil {
			continue
		}
		end := o.begin(fmt.Sprintf("%s %q", r.Kind, r.Name))
		outcome, err := do(ctx, func(warning string) {
			if !slices.Contains(r.Warnings, warning) {
				r.Warnings = append(r.Warnings, warning)
			}
		})
		end()
		if r.Seconds = time.Since(began).Seconds(); err != nil {
			r.Err = cmp.Or(context.Cause(ctx), err)
		} else {
			r.Outcome = outcome
		}
	}
	timeCrowding(results)
	return results
}
