package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
)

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

func optionalDate(flag, text string) (date time.Time, err error) {
	if text != "" {
		date, err = data.ParseDate(text)
	}
	return date, risk.Blame(err, flag)
}

// blameFlag names the flag that stands for the setting which an error blames.
func blameFlag(err error, prefix string) error {
	blamed, ok := errors.AsType[*risk.SettingError](err)
	if !ok {
		return err
	}
	setting := blamed.Path[len(blamed.Path)-1]
	if setting == "path" {
		return blamed.Err
	}
	return fmt.Errorf("--%s%s: %w", prefix, strings.ReplaceAll(setting, "_", "-"), blamed.Err)
}

// addFormatFlag lets a user choose the format of a command's tables.
func addFormatFlag(cmd *cobra.Command) *output.Format {
	format := new(output.CSV)
	cmd.Flags().Var(format, "format", "the format of the tables")
	return format
}

// takes accepts from least to most arguments, and otherwise gives the advice.
func takes(least, most int, advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return errors.New(advice)
		}
		return nil
	}
}
