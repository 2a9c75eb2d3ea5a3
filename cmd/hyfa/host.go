package main

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strconv"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/host"
)

// startPlugins starts the built-ins, and any others.
func startPlugins(ctx context.Context, outside []host.Plugin) (*host.Host, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	builtIns := host.Plugin{
		Name: "built-ins", Origin: host.BuiltIn, Command: []string{self, "serve-builtins"}, Env: threadLimits(),
	}
	return host.Start(ctx, append([]host.Plugin{builtIns}, prepared(outside)...)...)
}

// addUserFolder starts the plugins in the user's own folder.
func addUserFolder(ctx context.Context, h *host.Host) error {
	folder, err := host.UserFolder()
	if err != nil {
		return nil //nolint:nilerr // a user with no home has no such folder
	}
	plugins, err := host.InFolder(folder)
	if err != nil {
		return err
	}
	return h.Add(ctx, prepared(plugins)...)
}

func prepared(outside []host.Plugin) []host.Plugin {
	for i := range outside {
		outside[i].Env, outside[i].Output = threadLimits(), os.Stderr
	}
	return outside
}

// threadLimits holds a plugin's Go runtime and, unless the user has set their limits, its BLAS to the study's workers.
func threadLimits() []string {
	workers := strconv.Itoa(runtime.GOMAXPROCS(0))
	env := []string{"GOMAXPROCS=" + workers}
	if os.Getenv("OMP_NUM_THREADS") == "" { // which OpenBLAS and MKL also read
		env = append(env, "OMP_NUM_THREADS="+workers)
	}
	return env
}

// servesAll reports whether a study names only what the host has, so that no other program needs to run.
func servesAll(h *host.Host, study core.Study) bool {
	lacks := func(choice *session.Choice) bool {
		if choice == nil {
			return false
		}
		_, err := session.Find(h.Components(), choice.Name)
		return err != nil
	}
	return !slices.ContainsFunc(study.Models, func(m core.Model) bool { return lacks(&m.Estimator) || lacks(m.Selector) })
}
