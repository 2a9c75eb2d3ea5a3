package report

import (
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
)

// jobKind says how the jobs of one kind are reported.
type jobKind struct {
	tables []string                                                    // that such a job may write, each as NAME_table
	report func(job core.JobResult, rivals []core.JobResult) jobReport // rivals are all of the kind that finished
}

// jobKinds are keyed by the type of the job's block.
var jobKinds = map[string]jobKind{
	"optimize": optimizeKind, "track": trackKind, "factor_test": factorTestKind, "predict": predictKind,
	"crowding": crowdingKind,
}

// jobReport shows a job that finished.
type jobReport interface {
	addSummary(to *jobsJSON)
	settings() object // with every default filled in
	files(output.Format) []output.File
	sections() []page.Section
	paragraphs() []string // for a terminal
}

// jobsJSON is the jobs' part of summary.json. Each kind's are keyed by name.
type jobsJSON struct {
	Optimizations object              `json:"optimizations,omitempty"`
	Tracking      object              `json:"tracking,omitempty"`
	FactorTests   object              `json:"factor_tests,omitempty"`
	Predictions   object              `json:"predictions,omitempty"`
	JobSeconds    map[string]number   `json:"job_seconds,omitempty"`
	JobWarnings   map[string][]string `json:"job_warnings,omitempty"`
	JobFailures   map[string]string   `json:"job_failures,omitempty"`

	Crowding       object `json:"crowding,omitempty"`
	CrowdingTiming object `json:"crowding_timing,omitempty"`
}

func newJobsJSON(r *core.Results) jobsJSON {
	jobs := jobsJSON{
		object{}, object{}, object{}, object{}, map[string]number{}, map[string][]string{}, map[string]string{},
		object{}, nil,
	}
	for _, job := range finishedJobs(r) {
		job.addSummary(&jobs)
		jobs.JobSeconds[job.Name] = number(job.Seconds)
	}
	for _, job := range r.Jobs {
		if job.Err != nil {
			jobs.JobFailures[job.Name] = job.Err.Error()
		}
		if len(job.Warnings) > 0 {
			jobs.JobWarnings[job.Name] = job.Warnings
		}
	}
	return jobs
}

type finishedJob struct {
	core.JobResult
	jobReport
}

func finishedJobs(r *core.Results) (jobs []finishedJob) {
	for _, job := range r.Jobs {
		if job.Err == nil {
			rivals := slices.DeleteFunc(slices.Clone(r.Jobs), func(other core.JobResult) bool {
				return other.Kind != job.Kind || other.Err != nil
			})
			jobs = append(jobs, finishedJob{job, jobKinds[job.Kind].report(job, rivals)})
		}
	}
	return jobs
}

// jobNames returns the files that a job may write.
func jobNames(kind, name string) (names []string) {
	for _, table := range jobKinds[kind].tables {
		names = append(names, output.InEveryFormat(name+"_"+table)...)
	}
	return names
}
