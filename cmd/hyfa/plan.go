package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report"
)

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan STUDY.hcl",
		Short: "Estimate the time and memory of a study's backtest, and show how much is cached",
		Long: "Estimate the time and memory of a study's backtest on this machine, and show how much is cached.\n\n" +
			"The time comes from a few real refits of a few models. No result is written.",
		Example: "  hyfa plan study.hcl\n  hyfa plan study.hcl --workers 8 --memory 16GB --trial 30s",
	}
	trial := cmd.Flags().Duration("trial", 5*time.Second, "the most time to spend on trial fits; 0 makes none")
	var sweeping backtestFlags
	sweeping.add(cmd)
	return takeStudy(cmd, func(cmd *cobra.Command, _ string, study core.Study, o core.Orchestrator) error {
		if *trial < 0 {
			return errors.New("--trial cannot be negative")
		}
		if err := sweeping.equip(cmd, &o, study); err != nil {
			return err
		}
		plan, err := o.Plan(cmd.Context(), study, *trial)
		if err != nil {
			return err
		}
		warn(cmd, "", plan.Warnings)
		return report.PlanTable(cmd.OutOrStdout(), plan)
	})
}
