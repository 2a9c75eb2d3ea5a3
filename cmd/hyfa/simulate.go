package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/simulate"
)

func simulateCommand() *cobra.Command {
	var (
		dir   string
		force bool
		paper simulate.PaperSpec
		spec  simulate.RealisticSpec
	)
	cmd := &cobra.Command{
		Use:   "simulate [market|paper]",
		Short: "Write simulated data, with a study that runs on it",
		Long: `Write simulated data, with a study that runs on it.

market  prices with industries, styles, fat tails and changing volatility (the default)
paper   the synthetic returns of the hybrid factor analysis paper, divided by 1,000`,
		Example: "  hyfa simulate --assets 300 --out demo\n  hyfa simulate --statements --gaps --periods 1000\n" +
			"  hyfa simulate paper --experiment 3 --noise 10",
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"market", "paper"},
	}
	flags := cmd.Flags()
	flags.StringVar(&dir, "out", "simulated", "the `folder` to write to")
	flags.BoolVar(&force, "force", false, "replace files that are already there")
	flags.IntVar(&spec.Assets, "assets", 0, "the number of assets (default 100, or the paper's)")
	flags.IntVar(&spec.Periods, "periods", 0, "the number of returns of each (default 750, or the paper's)")
	flags.Uint64Var(&spec.Seed, "seed", 0, "the same seed gives the same data")
	flags.IntVar(&spec.Industries, "industries", 0, "market: the number of industries (default 6)")
	flags.BoolVar(&spec.Statements, "statements", false, "market: add statements, and all else that characteristics read")
	flags.BoolVar(&spec.Gaps, "gaps", false, "market: add listings, delistings and halts")
	flags.IntVar(&paper.Experiment, "experiment", 0, "paper: 1, 2 or 3 (default 1)")
	flags.Float64Var(&paper.Noise, "noise", 0, "paper: the size δ of the noise (default 5)")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		generate := func() (*simulate.Market, error) { return simulate.Realistic(spec) }
		switch isPaper := len(args) == 1 && args[0] == "paper"; {
		case isPaper && flags.Changed("industries"):
			return errors.New("the paper's data have no industries")
		case isPaper && (spec.Statements || spec.Gaps):
			return errors.New("the paper's data have no statements and no gaps")
		case isPaper:
			paper.Assets, paper.Periods, paper.Seed = spec.Assets, spec.Periods, spec.Seed
			generate = func() (*simulate.Market, error) { return simulate.Paper(paper) }
		case flags.Changed("experiment") || flags.Changed("noise"):
			return errors.New("--experiment and --noise belong to: hyfa simulate paper")
		}
		end := bars.begin("Simulating")
		market, err := generate()
		if end(); err != nil {
			return err
		}
		if err := writeMarket(dir, market, force); err != nil {
			return err
		}
		cmd.PrintErrln("Now try: hyfa run", filepath.Join(dir, "study.hcl"))
		return nil
	}
	return cmd
}

func writeMarket(dir string, market *simulate.Market, force bool) error {
	var files []output.File
	for _, file := range market.Files() {
		path := filepath.Join(dir, file.Name)
		if _, err := os.Lstat(path); err == nil && !force {
			return fmt.Errorf("%s already exists; choose another folder with --out, or replace it with --force", path)
		}
		files = append(files, output.File{Name: file.Name, Write: file.Write})
	}
	return writeFiles(dir, files)
}
