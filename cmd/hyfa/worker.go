package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/core/cluster"
	"hyfa.dev/hyfa/plugins/host"
)

type workerFlags struct {
	cluster.Config
	studyFlags
	plugins []string
	memory  byteSize
}

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Lend this machine to a cluster, and fit the models of hyfa run --temporal",
		Long: `Lend this machine to a cluster, and fit the models of hyfa run --temporal.

It runs the built-ins and the plugins that --plugin names, and nothing else. Ctrl-C or SIGTERM hands its
work to the other workers. TLS and the API key come from Temporal's own settings, such as TEMPORAL_API_KEY.`,
		Example: "  hyfa worker --temporal localhost:7233 --store /mnt/hyfa\n" +
			"  hyfa worker --temporal localhost:7233 --store s3://bucket --plugin study.hcl",
		Args: cobra.NoArgs,
	}
	var f workerFlags
	addClusterConfig(cmd, &f.Config)
	f.addVar(cmd)
	cmd.Flags().IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "the CPUs to use; it changes no result")
	cmd.Flags().Var(&f.memory, "memory", memoryUsage)
	cmd.Flags().StringArrayVar(&f.plugins, "plugin", nil,
		"allow the plugins at this `path`: a program, a folder of them, or a study's plugin blocks; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.serve(cmd.Context()) }
	return cmd
}

func (f *workerFlags) serve(ctx context.Context) error {
	if err := errors.Join(checkClusterConfig(f.Config), f.limitCPUs()); err != nil {
		return err
	}
	ownBuild, err := build()
	if err != nil {
		return err
	}
	allowed, err := f.allowed()
	if err != nil {
		return err
	}
	plugins, err := startPlugins(ctx, allowed)
	if err != nil {
		return err
	}
	defer plugins.Close()
	logs := func(level slog.Level) *slog.Logger {
		return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	}
	connection, err := cluster.Connect(ctx, f.Config, logs(slog.LevelWarn))
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Serve(ctx, cluster.Worker{
		Provider: plugins, Build: ownBuild, Tuning: bench.SavedTuning(), CPUs: f.workers, Memory: int64(f.memory),
		Log: logs(slog.LevelInfo), Check: checkProgram,
	})
}

// allowed returns the plugins that the operator has named.
func (f *workerFlags) allowed() (allowed []host.Plugin, err error) {
	for _, path := range f.plugins {
		plugins, err := f.pluginsAt(path)
		if err == nil && len(plugins) == 0 {
			err = errors.New("it holds no plugin")
		}
		if err != nil {
			return nil, fmt.Errorf("--plugin %s: %w", path, err)
		}
		allowed = append(allowed, plugins...)
	}
	for i := range allowed {
		allowed[i].Fingerprint = true
	}
	return allowed, nil
}

func (f *workerFlags) pluginsAt(path string) ([]host.Plugin, error) {
	if filepath.Ext(path) == ".hcl" {
		_, plugins, err := f.load(path)
		return plugins, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		return host.InFolder(path)
	}
	return []host.Plugin{{
		Name: filepath.Base(path), Origin: "--plugin", Command: []string{path}, Dir: filepath.Dir(path),
		Timeout: host.DefaultTimeout,
	}}, nil
}

// checkProgram stops a worker after an upgrade, when it could only fail every model that it took.
func checkProgram() error {
	if presentStamp() != programStamp() {
		return errReplaced
	}
	return nil
}
