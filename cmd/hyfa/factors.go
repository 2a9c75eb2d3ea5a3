package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/hcl"
)

func factorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "factors",
		Short:   "List the library of characteristics, or export a study's",
		Example: "  hyfa factors list study.hcl\n  hyfa factors export study.hcl",
	}
	cmd.AddCommand(factorsListCommand(), factorsExportCommand())
	return cmd
}

func factorsListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [STUDY.hcl]",
		Short:   "Show the library's characteristics, and which of them a study's data allow",
		Example: "  hyfa factors list\n  hyfa factors list study.hcl",
		Args:    cobra.MaximumNArgs(1),
	}
	var flags studyFlags
	flags.addVar(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var lacks map[string][]string
		if len(args) == 1 {
			file, _, err := flags.load(args[0])
			if err != nil {
				return err
			}
			end := bars.begin("Reading the data")
			lacks, err = file.Study.Lacks(cmd.Context(), hcl.Library())
			if end(); err != nil {
				return file.Explain(err)
			}
		}
		return report.LibraryTable(cmd.OutOrStdout(), hcl.Library(), lacks)
	}
	return cmd
}

func factorsExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export STUDY.hcl",
		Short:   "Write the values of a study's characteristics, before standardising",
		Example: "  hyfa factors export study.hcl --format parquet",
	}
	out := cmd.Flags().String("out", "", "the `folder` for the tables (default STUDY.out, beside the study)")
	format := addFormatFlag(cmd)
	return takeStudy(cmd, func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) error {
		dir := cmp.Or(*out, resultsDir(path))
		if err := checkOutput(dir, report.CharacteristicNames(study), study); err != nil {
			return err
		}
		computed, err := o.Characteristics(cmd.Context(), study)
		if err != nil {
			return err
		}
		warn(cmd, "", computed.Warnings)
		files := report.CharacteristicFiles(computed, *format)
		if err := writeFiles(dir, files); err != nil {
			return err
		}
		for _, file := range files {
			cmd.PrintErrln("Wrote", filepath.Join(dir, file.Name))
		}
		return nil
	})
}
