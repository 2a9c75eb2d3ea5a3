// Command hyfa compares, fits and benchmarks equity factor risk models.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/internal/grid"
	_ "hyfa.dev/hyfa/internal/heap/early"
	"hyfa.dev/hyfa/plugins"
)

// exitInterrupted is the status by which shells know a program that Ctrl-C stopped.
const exitInterrupted = 130

var errInterrupted = errors.New("interrupted")

func main() {
	ctx := untilSignal()
	err := rootCommand().ExecuteContext(ctx)
	if err == nil {
		return
	}
	// Diagnostics from a study file bring their own heading.
	fmt.Fprintln(os.Stderr, "Error: "+strings.TrimPrefix(grid.PrintableLines(strings.TrimSpace(err.Error())), "Error: "))
	if ctx.Err() != nil {
		os.Exit(exitInterrupted)
	}
	os.Exit(1)
}

// untilSignal returns a context that the first signal cancels. A second ends the program at once.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if s != syscall.SIGHUP || !signal.Ignored(s) { // as it is under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		if <-signals == os.Interrupt && bars.terminal {
			fmt.Fprint(os.Stderr, "\r") // the echoed ^C has moved the cursor, from which the bars are erased
		}
		signal.Stop(signals)
		cancel(errInterrupted)
	}()
	return ctx
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "hyfa",
		Short: "Compare, fit and benchmark equity factor risk models",
		Example: "  hyfa simulate --out demo  # writes data and a study; for your own data: hyfa init prices.csv\n" +
			"  hyfa run demo/study.hcl   # compares its models, and writes demo/study.out/report.html",
		Version:       ownVersions().String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("{{.Version}}")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	addGroup(root, "Start a study", inspectCommand(), initCommand(), simulateCommand(), validateCommand())
	addGroup(root, "Run it", planCommand(), runCommand(), factorsCommand(), workerCommand())
	addGroup(root, "Use a model", fitCommand(), updateCommand(), riskCommand())
	addGroup(root, "Extend and set up", pluginCommand(), benchCommand(), cacheCommand(), versionCommand())
	root.AddCommand(serveCommand())
	addCobraCommands(root)
	guideToSubcommands(root)
	addCompletions(root)
	return root
}

// serveCommand is how hyfa runs itself as the plugin that serves the built-ins.
func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "serve-builtins",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			if err := checkStamp(); err != nil {
				return err
			}
			signal.Reset(syscall.SIGTERM, syscall.SIGHUP)
			plugins.Serve(builtin.Components()...)
			return nil
		},
	}
}
