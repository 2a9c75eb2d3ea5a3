package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run STUDY.hcl",
		Short:   "Run every job of a study: compare its models, build its portfolios, test its factors",
		Example: "  hyfa run study.hcl\n  hyfa run study.hcl --var factors=20 --out results",
	}
	out := cmd.Flags().String("out", "", "the `folder` for results (default STUDY.out, beside the study)")
	format := addFormatFlag(cmd)
	var sweeping backtestFlags
	sweeping.add(cmd)
	remote := addClusterFlags(cmd)
	return takeStudy(cmd, func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) error {
		dir := cmp.Or(*out, resultsDir(path))
		if err := checkOutput(dir, report.ResultNames(study.Jobs...), study); err != nil {
			return err
		}
		if err := remote.equip(cmd, &o, study); err != nil {
			return err
		}
		defer remote.close()
		if err := sweeping.equip(cmd, &o, study); err != nil {
			return err
		}
		o.Progress, o.Warn = bars.ofModels(study), func(warnings []string) { warn(cmd, "", warnings) }
		results, failure := remote.run(cmd.Context(), o, study)
		bars.close()
		if results == nil {
			return failure
		}
		return errors.Join(failure, publish(cmd, dir, *format, results, failure == nil))
	})
}

// publish shows and saves results. Those that are not whole leave earlier ones alone.
func publish(cmd *cobra.Command, dir string, format output.Format, c *core.Results, whole bool) error {
	warnOfModels(cmd, c)
	noteCached(cmd, c.Records)
	for _, job := range c.Jobs {
		warn(cmd, fmt.Sprintf("%s %q: ", job.Kind, job.Name), job.Warnings)
	}
	jobFinished := slices.ContainsFunc(c.Jobs, func(job core.JobResult) bool { return job.Err == nil })
	if !jobFinished && !slices.ContainsFunc(c.Records, func(r backtest.Record) bool { return len(r.Periods) > 0 }) {
		return nil
	}
	// The files come first: a closed pipe on stdout must not cost a long run its results.
	write, where := output.Write, "Results are in "+dir
	if !whole {
		write, where = output.WritePartial, "What did finish is in "+filepath.Join(dir, output.PartialDir)
	}
	writeErr := during("Writing the results", func() error { return write(dir, report.ResultFiles(c, format)) })
	var tableErr error
	if len(c.Summaries) > 0 || jobFinished {
		tableErr = report.Table(cmd.OutOrStdout(), c)
	}
	if writeErr == nil {
		cmd.PrintErrln(where)
	}
	return errors.Join(writeErr, tableErr)
}

// warnOfModels prints each model's warnings or, of many models, the first few with all the models that share each.
func warnOfModels(cmd *cobra.Command, c *core.Results) {
	const many = 30
	if len(c.Records) > many {
		warn(cmd, "", report.ModelWarnings(c))
		return
	}
	for _, record := range c.Records {
		warn(cmd, fmt.Sprintf("model %q: ", record.Name), record.Warnings)
	}
}
