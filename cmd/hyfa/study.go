package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/hcl"
	"hyfa.dev/hyfa/internal/grid"
	"hyfa.dev/hyfa/internal/near"
	"hyfa.dev/hyfa/plugins/host"
)

// studyFlags are shared by the commands that take a study.
type studyFlags struct {
	vars, attach []string
	workers      int
}

// studyAction is the work of such a command, given the study and an orchestrator over its plugins.
type studyAction func(cmd *cobra.Command, path string, study core.Study, o core.Orchestrator) error

// takeStudy gives a command its argument, its shared flags and its action.
func takeStudy(cmd *cobra.Command, action studyAction) *cobra.Command {
	var flags studyFlags
	flags.addVar(cmd)
	cmd.Flags().StringArrayVar(&flags.attach, "attach", nil,
		"use a plugin that was started with --debug, as `plugin=socket`; may be repeated")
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

func (f *studyFlags) addVar(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "set a variable of the study, as `name=value`; may be repeated")
}

func (f *studyFlags) run(cmd *cobra.Command, path string, action studyAction) error {
	if err := f.limitCPUs(); err != nil {
		return err
	}
	file, outside, err := f.load(path)
	if err != nil {
		return err
	}
	plugins, err := startPlugins(cmd.Context(), outside)
	if err != nil {
		return file.Explain(err)
	}
	defer plugins.Close()
	if err := supply(cmd, plugins, file.Study); err != nil {
		return err
	}
	o := core.Orchestrator{Provider: plugins, Workers: f.workers, Tuning: bench.SavedTuning(), Stage: bars.begin}
	return file.Explain(action(cmd, path, file.Study, o))
}

func (f *studyFlags) limitCPUs() error {
	if f.workers < 1 {
		return errors.New("--workers must be at least 1")
	}
	runtime.GOMAXPROCS(min(f.workers, runtime.NumCPU()))
	return nil
}

// load reads a study, and returns the plugins that it names.
func (f *studyFlags) load(path string) (*hcl.File, []host.Plugin, error) {
	vars, varsErr := pairs("--var", "name=value", f.vars)
	sockets, socketsErr := pairs("--attach", "plugin=socket", f.attach)
	if err := errors.Join(varsErr, socketsErr); err != nil {
		return nil, nil, err
	}
	file, err := hcl.Load(path, vars)
	if err != nil {
		return nil, nil, err
	}
	var outside []host.Plugin
	var names []string
	for _, p := range file.Plugins {
		plugin := host.Plugin{
			Name: p.Name, Origin: path, Command: p.Command, Dir: p.Dir,
			SHA256: p.SHA256, Timeout: cmp.Or(p.Timeout, host.DefaultTimeout), Attach: sockets[p.Name],
		}
		if plugin.Attach == "" {
			plugin.Setting = []string{"plugin", p.Name, "command"}
		}
		names, outside = append(names, p.Name), append(outside, plugin)
	}
	for name, socket := range sockets {
		if socket == "" {
			return nil, nil, fmt.Errorf("--attach %s= names no socket", name)
		}
		if !slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("--attach: the study has no plugin block %q; %s", name, near.Hint(name, names))
		}
	}
	return file, outside, nil
}

func pairs(flag, form string, typed []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range typed {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%s takes %s, not %q", flag, form, pair)
		}
		values[name] = value
	}
	return values, nil
}

// resultsDir returns the default folder for the results of the study at path.
func resultsDir(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".out" }

// checkOutput makes sure, before the work, that files of the given names can go into dir and replace no input.
func checkOutput(dir string, names []string, study core.Study) error {
	return checkFiles(dir, names, study.Paths())
}

// checkFiles is checkOutput for any inputs.
func checkFiles(dir string, names, inputs []string) error {
	for _, input := range inputs {
		if output.WouldReplace(dir, names, input) {
			return fmt.Errorf("results in %s would replace the input %s; choose another folder with --out", dir, input)
		}
	}
	return output.CheckWritable(dir)
}

// warn prints warnings, and only counts the rest of a long list. The result files have them all.
func warn(cmd *cobra.Command, about string, warnings []string) {
	const most = 8
	for i, warning := range warnings {
		if i == most {
			cmd.PrintErrf("Warning: %sand %d more\n", about, len(warnings)-most)
			return
		}
		cmd.PrintErrf("Warning: %s%s\n", about, grid.PrintableLines(warning))
	}
}
