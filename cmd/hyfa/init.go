package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/survey"
	"hyfa.dev/hyfa/hcl"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init FILE...",
		Short: "Write a first study for some data files, or a folder of them",
		Long: "Write a first study for some data files, or a folder of them, with models and jobs sized to the data.\n\n" +
			"Flags about reading apply to the first file. --encoding, --date-format and --decimal also serve\n" +
			"any other that cannot be read without them.",
		Example: "  hyfa init prices.csv styles.csv sectors.csv index.csv\n  hyfa init data\n" +
			"  hyfa init monthly.csv --column ret_1m",
		Args: cobra.MinimumNArgs(1),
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
		for _, path := range paths {
			for _, input := range data.Paths(data.Source{Path: path}) {
				if output.WouldReplace(folder, []string{filepath.Base(*out)}, input) {
					return fmt.Errorf("the study would replace the input %s", input)
				}
			}
		}
		end := bars.begin("Reading the data")
		draft, err := survey.NewDraft(cmd.Context(), paths, *first)
		if end(); err != nil {
			return err
		}
		for _, block := range draft.Blocks {
			cmd.PrintErrf("%s holds %s\n", block.Path, block.Role)
		}
		warn(cmd, "", draft.LeftOut)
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
