package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/near"
)

func validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate STUDY.hcl",
		Short:   "Check a study, its plugins' options and its data, without fitting",
		Example: "  hyfa validate study.hcl",
	}
	return takeStudy(cmd, func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) error {
		outline, err := o.Validate(cmd.Context(), study)
		if err != nil {
			return err
		}
		warn(cmd, "", outline.Warnings)
		backtest := "none"
		if outline.Scored > 0 {
			backtest = fmt.Sprintf("%d periods, %s to %s",
				outline.Scored, data.FormatDate(outline.From), data.FormatDate(outline.To))
		}
		var jobs strings.Builder
		for _, job := range outline.Jobs {
			kind, name := job.Block()
			fmt.Fprintf(&jobs, "Job:      %s %q\n", kind, name)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(),
			"%s is valid.\nReturns:  %d assets, %d periods, %s to %s\nModels:   %s\nBacktest: %s\n%s",
			path, outline.Assets, outline.Periods, data.FormatDate(outline.First), data.FormatDate(outline.Last),
			cmp.Or(near.List(outline.Models), "none"), backtest, jobs.String())
		return err
	})
}
