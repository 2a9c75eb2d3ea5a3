package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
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
	if err := h.Add(ctx, prepared(plugins)...); err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("in your plugin folder %s: %w", folder, err))
	}
	return nil
}

func prepared(outside []host.Plugin) []host.Plugin {
	for i := range outside {
		outside[i].Env, outside[i].Output = threadLimits(), bars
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

// lacking reports the first name in a study that the host does not serve. Only then need other programs run.
func lacking(h *host.Host, study core.Study) error {
	for _, m := range study.Models {
		for _, choice := range []*session.Choice{&m.Estimator, m.Selector} {
			if choice == nil {
				continue
			}
			if _, err := session.Find(h.Components(), choice.Name); err != nil {
				return fmt.Errorf("model %q: %w", m.Name, err)
			}
		}
	}
	return nil
}
