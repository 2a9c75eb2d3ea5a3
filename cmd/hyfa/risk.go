package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// riskFlags are what hyfa risk is asked for.
type riskFlags struct {
	holdings, benchmark holdingsFlags
	past                attributionFlags

	date, crowding      string
	tails               assess.Tails
	confidences, shocks []string

	out    string
	format *output.Format
	json   bool
}

func riskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "risk MODEL_DIR HOLDINGS",
		Short: "Show a portfolio's risk by a saved model, and what its past return came from",
		Long: "Show a portfolio's risk by a model that fit or update saved, and where it comes from.\n" +
			"If the holdings are dated, also attribute their past return to factors and to stock picking.\n\n" +
			"Each flag marked (file) has a twin for the benchmark's file, such as --benchmark-unit.",
		Example: "  hyfa risk study.out/model-adaptive holdings.csv\n" +
			"  hyfa risk latest holdings.xlsx --benchmark index.csv --shock market=-10% --out today",
		Args: takes(2, 2, "name a model's folder and a file of holdings, as in: hyfa risk model holdings.csv"),
	}
	f, flags := &riskFlags{tails: assess.Tails{Distribution: assess.DefaultDegrees}}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.benchmark.Path, "benchmark", "", "a `file` of the benchmark's holdings")
	flags.StringVar(&f.date, "date", "", "take the holdings in force on this `date` (default the last)")
	flags.StringArrayVar(&f.shocks, "shock", nil,
		"a factor's move, as `name=size`, such as market=-10% or size=-3sd; several happen together")
	flags.StringSliceVar(&f.confidences, "confidence", []string{"95", "99"}, "the `levels` of the value at risk")
	flags.IntVar(&f.tails.Horizon, "horizon", 1, "the `periods` of the value at risk and of a shock")
	flags.Var(&f.tails.Distribution, "distribution", "that of returns: Student's t with N degrees of freedom, or normal")
	flags.StringVar(&f.crowding, "crowding", "",
		"the `folder` of a run with crowding jobs, to show the risk in crowded factors")
	flags.BoolVar(&f.json, "json", false, "print JSON in place of the tables")
	flags.StringVar(&f.out, "out", "", "a `folder` for risk.html, risk.json and the tables (default none)")
	f.format = addFormatFlag(cmd)
	f.past.add(cmd)
	f.holdings.add(cmd, "")
	f.benchmark.add(cmd, "benchmark-")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.holdings.Path = args[1]
		return f.run(cmd, args[0])
	}
	return cmd
}

func (f *riskFlags) run(cmd *cobra.Command, dir string) error {
	request, err := f.request()
	if err != nil {
		return blameFlag(err, "")
	}
	if f.out != "" {
		if err := checkFiles(f.out, report.RiskNames, data.Paths(f.holdings.Source, f.benchmark.Source)); err != nil {
			return err
		}
	}
	end := bars.begin("Reading the model")
	model, err := saved.Open(cmd.Context(), dir)
	if end(); err != nil {
		return err
	}
	if request.Holdings, err = f.holdings.read(cmd.Context(), model, ""); err != nil {
		return err
	}
	found := report.Risk{Inputs: request.Holdings.Reading.Inputs}
	if cmd.Flags().Changed("benchmark") {
		if request.Benchmark, err = f.benchmark.read(cmd.Context(), model, f.holdings.GroupColumn); err != nil {
			return err
		}
		found.Inputs = append(found.Inputs, request.Benchmark.Reading.Inputs...)
	}
	if found.Assessment, err = assess.Assess(model, request); err != nil {
		return blameFlag(err, "")
	}
	failure := f.attribute(cmd, &found, request)
	if cmd.Context().Err() != nil {
		return context.Cause(cmd.Context())
	}
	return errors.Join(failure, f.show(cmd, found, failure == nil))
}

// show prints and saves what was found. If that is not the whole, it leaves earlier results alone.
func (f *riskFlags) show(cmd *cobra.Command, found report.Risk, whole bool) error {
	warn(cmd, "", found.AllWarnings())
	if f.out != "" {
		write, where := output.Write, f.out
		if !whole {
			write, where = output.WritePartial, filepath.Join(f.out, output.PartialDir)
		}
		if err := during("Writing "+where, func() error { return write(f.out, found.Files(*f.format)) }); err != nil {
			return err
		}
		defer cmd.PrintErrln("The page and the tables are in", where)
	}
	if f.json {
		return found.WriteJSON(cmd.OutOrStdout())
	}
	return found.WriteTables(cmd.OutOrStdout())
}

// request returns what the flags ask for, without the files.
func (f *riskFlags) request() (r assess.Request, err error) {
	if r.Tails = f.tails; r.Tails.Horizon < 1 {
		return r, risk.OptionErrorf("horizon", "must be at least 1 period")
	}
	for _, text := range f.confidences {
		digits := strings.TrimSuffix(strings.TrimSpace(text), "%")
		level, err := strconv.ParseFloat(digits, 64)
		if level > 1 {
			level, err = strconv.ParseFloat(digits+"e-2", 64) // 99.9 / 100 is not 0.999
		}
		if err != nil {
			return r, risk.OptionErrorf("confidence", "%q is not a level such as 99 or 0.99", text)
		}
		r.Tails.Confidences = append(r.Tails.Confidences, level)
	}
	for _, text := range f.shocks {
		shock, err := assess.ParseShock(text)
		if err != nil {
			return r, err
		}
		r.Shocks = append(r.Shocks, shock)
	}
	if f.crowding != "" {
		if r.Crowding, err = report.ReadCrowding(f.crowding); err != nil {
			return r, risk.Blame(err, "crowding")
		}
	}
	r.Date, err = optionalDate("date", f.date)
	return r, cmp.Or(err, f.past.check())
}
