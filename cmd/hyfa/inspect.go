package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Show how a data file, folder or glob is read",
		Example: "  hyfa inspect prices.csv\n  hyfa inspect daily.csv --encoding gbk --column close",
		Args:    cobra.ExactArgs(1),
	}
	spec := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec.Path = args[0]
		profile, err := data.Probe(cmd.Context(), *spec)
		if err != nil {
			return err
		}
		if profile.Panel != nil {
			warn(cmd, "", profile.Panel.Warnings)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), survey.Describe(profile, spec.Kind == ""))
		return err
	}
	return cmd
}
