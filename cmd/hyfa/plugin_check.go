package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/conformance"
	"hyfa.dev/hyfa/plugins/host"
)

// pluginCheck is one run of "hyfa plugin check".
type pluginCheck struct {
	command             []string // empty for the built-ins
	only, skip, options []string
	component           string
	seed                uint64
	timeout             time.Duration

	host *host.Host
}

func pluginCheckCommand() *cobra.Command {
	var c pluginCheck
	cmd := &cobra.Command{
		Use:   "check [flags] [COMMAND...]",
		Short: "Run the conformance checks on everything that a program serves",
		Long: "Run the conformance checks on every component that a program serves, or on the built-ins.\n" +
			"Flags after the program's name go to the program.",
		Example: "  hyfa plugin check ./my-estimator\n  hyfa plugin check --only gaps --option factors=3 python3 mine.py",
		RunE: func(cmd *cobra.Command, args []string) error {
			c.command = args
			return c.run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringSliceVar(&c.only, "only", nil, "run just this `check`; may be repeated")
	flags.StringSliceVar(&c.skip, "skip", nil, "leave out this `check`; may be repeated")
	flags.StringVar(&c.component, "component", "", "check just the components of this `name`")
	flags.StringArrayVar(&c.options, "option", nil, "set an option, as `name=value`, wherever it exists; may be repeated")
	flags.Uint64Var(&c.seed, "seed", conformance.DefaultSeed, "the seed of the simulated data")
	flags.DurationVar(&c.timeout, "timeout", conformance.DefaultTimeout, "the time limit of each check")
	return cmd
}

func (c *pluginCheck) run(ctx context.Context, out io.Writer) error {
	if c.timeout <= 0 {
		return errors.New("--timeout must be positive")
	}
	if err := conformance.Known(slices.Concat(c.only, c.skip)...); err != nil {
		return err
	}
	if err := c.start(ctx); err != nil {
		return err
	}
	defer func() { c.host.Close() }()
	targets, err := c.targets()
	if err != nil {
		return err
	}
	counts := map[conformance.Status]int{}
	for _, target := range targets {
		fmt.Fprintln(out, target.Kind, target.Name)
		for _, check := range target.checks {
			result, err := c.check(ctx, check, target)
			if result.Status != "" {
				printCheck(out, check.Name, result)
			}
			if err != nil {
				return err
			}
			counts[result.Status]++
		}
		fmt.Fprintln(out)
	}
	failed := counts[conformance.Failed]
	fmt.Fprintf(out, "%d passed, %d skipped, %d failed\n", counts[conformance.Passed], counts[conformance.Skipped], failed)
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed", failed)
	}
	return nil
}

// start replaces the host, if there is one.
func (c *pluginCheck) start(ctx context.Context) error {
	var started *host.Host
	var err error
	if len(c.command) == 0 {
		started, err = startPlugins(ctx, nil)
	} else {
		plugin := host.Plugin{Name: filepath.Base(c.command[0]), Command: c.command, Timeout: c.timeout}
		started, err = host.Start(ctx, prepared([]host.Plugin{plugin})...)
	}
	if err != nil {
		return err
	}
	if c.host != nil {
		c.host.Close()
	}
	c.host = started
	return nil
}

// check returns no result if it was interrupted.
func (c *pluginCheck) check(ctx context.Context, check conformance.Check, t checkTarget) (conformance.Result, error) {
	choice := session.Choice{Name: t.Name, Options: t.options}
	end := bars.begin(check.Name)
	result := check.Run(ctx, conformance.Subject{Provider: c.host, Choice: choice, Seed: c.seed, Timeout: c.timeout})
	if end(); ctx.Err() != nil {
		return conformance.Result{}, context.Cause(ctx)
	}
	if result.Status != conformance.Failed {
		return result, nil
	}
	result.Detail += "\nreproduce: " + c.reproduction(check, t)
	// The failure may have taken down the process that plans, which would fail every later check.
	return result, c.start(ctx)
}

func printCheck(out io.Writer, name string, result conformance.Result) {
	line := fmt.Sprintf("  %-4s  %-18s %s", result.Status, name, result.Detail)
	if result.Status == conformance.Failed {
		line = fmt.Sprintf("  %-4s  %s\n%s", result.Status, name, result.Detail)
	}
	fmt.Fprintln(out, strings.ReplaceAll(strings.TrimRight(line, " "), "\n", "\n        "))
}

var needsNoQuotes = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// reproduction returns the shell command that runs one check again.
func (c *pluginCheck) reproduction(check conformance.Check, t checkTarget) string {
	words := []string{"hyfa", "plugin", "check", "--component", t.Name, "--only", check.Name}
	words = append(words, "--seed", strconv.FormatUint(c.seed, 10))
	if c.timeout != conformance.DefaultTimeout {
		words = append(words, "--timeout", c.timeout.String())
	}
	for _, pair := range t.typed {
		words = append(words, "--option", pair)
	}
	words = append(words, c.command...)
	for i, word := range words {
		if !needsNoQuotes.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
