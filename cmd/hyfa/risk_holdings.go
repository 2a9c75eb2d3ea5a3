package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// holdingsFlags say how to read one file of holdings.
type holdingsFlags struct {
	data.Weights
	dating attribution.Dating
	prefix string
}

// add gives a command the flags. Those with a prefix stay out of its help, which mentions them as twins.
func (h *holdingsFlags) add(cmd *cobra.Command, prefix string) {
	h.prefix = prefix
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar((*string)(&h.dating), "dated", "", "close if weights stand at their date's close, or held if they "+
		"earn its return (default close, but held for a job's weights)")
	flags.StringVar((*string)(&h.Unit), "unit", "", "fraction, percent or value (default from the heading and the sum)")
	flags.Float64Var(&h.NAV, "nav", 0, "the net asset `value` that divides market values (default their sum)")
	flags.StringVar(&h.GroupColumn, "group", "", "the `heading` of a column of groups (default the model's industries)")
	addReadingFlags(flags, &h.Source, &h.Column)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Name, flag.Usage, flag.Hidden = prefix+flag.Name, "(file) "+flag.Usage, prefix != ""
		cmd.Flags().AddFlag(flag)
	})
}

// read reads the file. If no column of groups is named, it takes spareGroups where the file has that column.
func (h *holdingsFlags) read(ctx context.Context, model *saved.Model, spareGroups string) (*data.PositionFile, error) {
	if h.dating == "" {
		if h.dating = attribution.AtClose; report.IsJobWeights(h.Path) {
			h.dating = attribution.FirstHeld
		}
	} else if h.dating != attribution.AtClose && h.dating != attribution.FirstHeld {
		return nil, blameFlag(risk.OptionErrorf("dated", "%q is neither close nor held", h.dating), h.prefix)
	}
	spec := h.Weights
	spec.Among = model.Names
	if spec.GroupColumn == "" && spareGroups != "" {
		grouped := spec
		grouped.GroupColumn = spareGroups
		file, err := data.ReadWeights(ctx, grouped)
		if blamed, ok := errors.AsType[*risk.SettingError](err); !ok || !slices.Contains(blamed.Path, "group") {
			return file, blameFlag(err, h.prefix)
		}
	}
	file, err := data.ReadWeights(ctx, spec)
	return file, blameFlag(err, h.prefix)
}
