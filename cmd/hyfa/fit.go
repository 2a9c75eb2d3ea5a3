package main

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
)

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fit STUDY.hcl",
		Short:   "Fit one model of a study, and export it",
		Example: "  hyfa fit study.hcl --model hybrid\n  hyfa fit study.hcl --model hybrid --date 2024-06-28 --out june",
	}
	out := cmd.Flags().String("out", "", "the `folder` for the model (default STUDY.out/model-NAME, beside the study)")
	model := cmd.Flags().String("model", "", "the `name` of the model; needed if the study has several")
	through := cmd.Flags().String("date", "", "use the rows up to and including this `date` (default the last)")
	format := report.CSV
	cmd.Flags().Var(&format, "format", "the format of the tables")
	return takeStudy(cmd, func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) (err error) {
		var date time.Time
		if *through != "" {
			if date, err = data.ParseDate(*through); err != nil {
				return fmt.Errorf("--date: %w", err)
			}
		}
		if *model == "" && len(study.Models) == 1 {
			*model = study.Models[0].Name
		}
		dir := cmp.Or(*out, filepath.Join(resultsDir(path), "model-"+url.QueryEscape(*model)))
		if err := checkOutput(dir, report.ModelNames, study); err != nil {
			return err
		}
		o.Progress = bars.update
		fitted, err := o.Fit(cmd.Context(), study, *model, date)
		bars.close()
		if err != nil {
			return err
		}
		warn(cmd, "", fitted.Warnings)
		if err := report.Write(dir, report.ModelFiles(fitted, format)); err != nil {
			return err
		}
		defer cmd.PrintErrln("The model is in", dir)
		return report.FitTable(cmd.OutOrStdout(), fitted)
	})
}
