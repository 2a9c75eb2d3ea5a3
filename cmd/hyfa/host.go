package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/host"
)

// startPlugins starts the built-ins, and any others.
func startPlugins(ctx context.Context, outside []host.Plugin) (*host.Host, error) {
	defer bars.begin("Starting the plugins")()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	builtIns := host.Plugin{
		Name: "built-ins", Origin: host.BuiltIn, Command: []string{self, "serve-builtins"},
		Env: append(threadLimits(), stampVariable+"="+programStamp()),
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
	if err := errors.Join(err, h.Add(ctx, prepared(plugins)...)); err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("in your plugin folder %s: %w", folder, err))
	}
	return nil
}

// supply adds the user's folder if the study needs it. A broken program there fails no study that can do without it.
func supply(cmd *cobra.Command, h *host.Host, study core.Study) error {
	if lacking(h, study) == nil {
		return nil
	}
	err := addUserFolder(cmd.Context(), h)
	if err == nil {
		return nil
	}
	if missing := lacking(h, study); missing != nil || errors.Is(err, host.ErrSameName) || cmd.Context().Err() != nil {
		return errors.Join(err, missing) // which may be a mere slip of the pen
	}
	warn(cmd, "", []string{err.Error()})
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
	var missing error
	need := func(block, label string, kind risk.Kind, choice *session.Choice) {
		if missing == nil && choice != nil && session.Namesake(h.Components(), kind, choice.Name) < 0 {
			_, err := choice.Find(h.Components()) // for its hint; it finds a namesake of another kind
			missing = fmt.Errorf("%s %q: %w", block, label, cmp.Or(err, fmt.Errorf("there is no %s %q", kind, choice.Name)))
		}
	}
	for _, m := range study.Models {
		need("model", m.Name, risk.KindEstimator, &m.Estimator)
		need("model", m.Name, risk.KindSelector, m.Selector)
	}
	for _, job := range study.Jobs {
		prediction, _ := job.(core.Prediction)
		for _, choice := range prediction.Predictors {
			need("predict", prediction.Name, risk.KindPredictor, &choice)
		}
	}
	return missing
}
