package main

import (
	"cmp"
	"net/url"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/saved"
)

// export is what the commands that export one model are asked for.
type export struct {
	model  core.Model
	date   time.Time
	dir    string
	format output.Format
	study  saved.Origin
}

// takeExport gives a command a study, and the flags of an export whose folder is by default named prefix-MODEL.
func takeExport(
	cmd *cobra.Command, prefix string, action func(*cobra.Command, core.Study, core.Orchestrator, export) error,
) *cobra.Command {
	out := cmd.Flags().String("out", "",
		"the `folder` for the model (default STUDY.out/"+prefix+"-NAME, beside the study)")
	model := cmd.Flags().String("model", "", "the `name` of the model (default the study's default_model)")
	through := cmd.Flags().String("date", "", "use the rows up to and including this `date` (default the last)")
	format := addFormatFlag(cmd)
	return takeStudy(cmd, func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) (err error) {
		e := export{format: *format}
		if e.date, err = optionalDate("date", *through); err != nil {
			return blameFlag(err, "")
		}
		if e.model, err = study.Model(*model); err != nil {
			return err
		}
		e.dir = cmp.Or(*out, filepath.Join(resultsDir(path), prefix+"-"+url.QueryEscape(e.model.Name)))
		vars, _ := cmd.Flags().GetStringArray("var")
		if e.study, err = saved.NewOrigin(path, e.dir, vars); err != nil {
			return err
		}
		o.Progress = bars.update
		return action(cmd, study, o, e)
	})
}

func fitCommand() *cobra.Command {
	return takeExport(&cobra.Command{
		Use:     "fit STUDY.hcl",
		Short:   "Fit one model of a study, and export it",
		Example: "  hyfa fit study.hcl --model hybrid\n  hyfa fit study.hcl --model hybrid --date 2024-06-28 --out june",
	}, "model", fit)
}

func fit(cmd *cobra.Command, study core.Study, o core.Orchestrator, e export) error {
	if err := checkOutput(e.dir, report.ModelNames, study); err != nil {
		return err
	}
	fitted, err := o.Fit(cmd.Context(), study, e.model.Name, e.date)
	bars.close()
	if err != nil {
		return err
	}
	warn(cmd, "", fitted.Warnings)
	fitted.Study = e.study
	if err := writeFiles(e.dir, report.ModelFiles(fitted, e.format)); err != nil {
		return err
	}
	defer cmd.PrintErrln("The model is in", e.dir)
	return report.FitTable(cmd.OutOrStdout(), fitted)
}
