package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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

// sourceFlags gives a command the settings of a returns block.
func sourceFlags(cmd *cobra.Command) *data.Returns {
	spec, flags := &data.Returns{}, cmd.Flags()
	flags.StringVar((*string)(&spec.Kind), "kind", "", "prices, simple, log or percent (default a guess)")
	addReadingFlags(flags, &spec.Source, &spec.Column)
	flags.StringVar(&spec.RowLabels, "row-labels", "", "a `file` of labels for the rows of an npy matrix")
	flags.StringVar(&spec.ColumnLabels, "column-labels", "", "a `file` of labels for its columns")
	return spec
}

// addReadingFlags adds the settings that resolve what a table leaves ambiguous.
func addReadingFlags(flags *pflag.FlagSet, spec *data.Source, column *string) {
	flags.StringVar(&spec.Encoding, "encoding", "", "the encoding of text, such as gbk")
	flags.StringVar(&spec.DateFormat, "date-format", "", "dmy, mdy or ymd")
	flags.StringVar(&spec.Decimal, "decimal", "", "the decimal mark")
	flags.StringVar(&spec.Sheet, "sheet", "", "the sheet of a workbook")
	flags.IntVar(&spec.Table, "table", 0, "which of several tables, from 1")
	flags.StringVar(column, "column", "", "the field to read")
	flags.StringVar(&spec.DateColumn, "date-column", "", "the heading of the dates")
	flags.StringVar(&spec.AssetColumn, "asset-column", "", "the heading of the assets")
}
