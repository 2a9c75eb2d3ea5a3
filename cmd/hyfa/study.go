package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/hcl"
	"hyfa.dev/hyfa/plugins/host"
)

// studyFlags are shared by the commands that take a study.
type studyFlags struct {
	vars    []string
	workers int
}

// studyAction is the work of such a command, given the study and an orchestrator over its plugins.
type studyAction func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) error

// takeStudy gives a command its argument, its shared flags and its action.
func takeStudy(cmd *cobra.Command, action studyAction) *cobra.Command {
	var flags studyFlags
	cmd.Flags().StringArrayVar(&flags.vars, "var", nil, "set a variable of the study, as `name=value`; may be repeated")
	cmd.Flags().IntVar(&flags.workers, "workers", runtime.GOMAXPROCS(0), "the CPUs to use; it changes no result")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one study file, as in: %s study.hcl", cmd.CommandPath())
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], action) }
	return cmd
}

func (f *studyFlags) run(cmd *cobra.Command, path string, action studyAction) error {
	if f.workers < 1 {
		return errors.New("--workers must be at least 1")
	}
	runtime.GOMAXPROCS(min(f.workers, runtime.NumCPU()))
	vars := map[string]string{}
	for _, pair := range f.vars {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return fmt.Errorf("--var takes name=value, not %q", pair)
		}
		vars[name] = value
	}
	file, err := hcl.Load(path, vars)
	if err != nil {
		return err
	}
	plugins, err := startPlugins(cmd.Context(), file.Plugins)
	if err != nil {
		return file.Explain(err)
	}
	defer plugins.Close()
	o := core.Orchestrator{Provider: plugins, Workers: f.workers, Tuning: bench.SavedTuning()}
	return file.Explain(action(cmd, path, file.Study, o))
}

// startPlugins starts the built-ins, and the outside plugins of a study.
func startPlugins(ctx context.Context, outside []hcl.Plugin) (*host.Host, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	env := []string{"GOMAXPROCS=" + strconv.Itoa(runtime.GOMAXPROCS(0))}
	all := []host.Plugin{{Name: "built-ins", Command: []string{self, "serve-builtins"}, Env: env}}
	for _, p := range outside {
		all = append(all, host.Plugin{Name: p.Name, Command: p.Command, Dir: p.Dir, Env: env, Output: os.Stderr})
	}
	return host.Start(ctx, all...)
}

// resultsDir returns the default folder for the results of the study at path.
func resultsDir(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".out" }

// checkOutput makes sure, before the work, that files of the given names can go into dir and replace no input.
func checkOutput(dir string, names []string, study core.Study) error {
	for _, input := range study.Data.Paths() {
		if report.WouldReplace(dir, names, input) {
			return fmt.Errorf("results in %s would replace the input %s; choose another folder with --out", dir, input)
		}
	}
	return report.CheckWritable(dir)
}

// warn prints warnings, and only counts the rest of a long list. The result files have them all.
func warn(cmd *cobra.Command, about string, warnings []string) {
	const most = 8
	for i, warning := range warnings {
		if i == most {
			cmd.PrintErrf("Warning: %sand %d more\n", about, len(warnings)-most)
			return
		}
		cmd.PrintErrf("Warning: %s%s\n", about, warning)
	}
}
