package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/survey"
	"hyfa.dev/hyfa/hcl"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init FILE...",
		Short:   "Write a first study for some data files; flags about reading apply to the first",
		Example: "  hyfa init prices.csv styles.csv sectors.csv",
		Args:    cobra.MinimumNArgs(1),
	}
	first := sourceFlags(cmd)
	out := cmd.Flags().String("out", "study.hcl", "the `file` to write")
	force := cmd.Flags().Bool("force", false, "replace that file if it exists")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if _, err := os.Lstat(*out); err == nil && !*force {
			return fmt.Errorf("%s exists; choose another name with --out, or replace it with --force", *out)
		}
		folder, err := filepath.Abs(filepath.Dir(*out))
		if err != nil {
			return err
		}
		files, spec := make([]*data.Profile, len(paths)), *first
		for i, path := range paths {
			if report.WouldReplace(folder, []string{filepath.Base(*out)}, path) {
				return fmt.Errorf("the study would replace the input %s", path)
			}
			spec.Path = path
			if files[i], err = data.Probe(cmd.Context(), spec); err != nil {
				return err
			}
			spec = data.Returns{}
			cmd.PrintErrf("%s holds %s\n", path, files[i].Role)
		}
		draft, err := survey.NewDraft(cmd.Context(), files)
		if err != nil {
			return err
		}
		warn(cmd, "", draft.Warnings)
		text, err := hcl.Write(draft, folder)
		if err == nil {
			err = os.WriteFile(*out, text, 0o666)
		}
		if err == nil {
			cmd.PrintErrln("Next: hyfa run", *out)
		}
		return err
	}
	return cmd
}
