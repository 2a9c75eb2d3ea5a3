package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect FILE...",
		Short:   "Show how each data file, folder or glob is read",
		Example: "  hyfa inspect prices.csv\n  hyfa inspect daily.csv --encoding gbk --column close",
		Args:    cobra.MinimumNArgs(1),
	}
	spec := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var problems []error
		for i, path := range paths {
			if spec.Path = path; len(paths) > 1 {
				fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n", strings.Repeat("\n", min(i, 1)), path)
			}
			if problems = append(problems, inspect(cmd, *spec)); cmd.Context().Err() != nil {
				break
			}
		}
		return errors.Join(problems...)
	}
	return cmd
}

func inspect(cmd *cobra.Command, spec data.Returns) error {
	end := bars.begin("Reading " + spec.Path)
	profile, err := data.Probe(cmd.Context(), spec)
	if err != nil {
		end()
		return err
	}
	facts := survey.Describe(profile, spec.Kind == "")
	if end(); profile.Panel != nil {
		warn(cmd, "", profile.Panel.Warnings)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), facts)
	return err
}
