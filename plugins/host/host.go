// Package host runs plugins, and offers what they serve as a [session.Provider].
//
// Each session has a process of its own, so a plugin that crashes fails one model and no other.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Plugin is a program that serves estimators or selectors.
type Plugin struct {
	Name    string
	Command []string  // a bare name is looked up in PATH
	Dir     string    // to run it in; empty is the present folder
	Env     []string  // added to the host's environment
	Output  io.Writer // gets what it prints while it works; may be nil

	Fingerprint bool // ask for its components' fingerprints, which takes a pass over its program
}

// Host is a session.Provider over plugins. It must be closed.
type Host struct {
	planners   []*process // one for each plugin, to describe and to plan
	components []risk.Description
	servedBy   []*process // by component
}

// Start asks each plugin what it serves. An error blames the plugin's command, as a risk.SettingError.
// Cancelling ctx kills every process that the host has started.
func Start(ctx context.Context, plugins ...Plugin) (*Host, error) {
	h := &Host{planners: make([]*process, len(plugins))}
	described, failures := make([]*pb.DescribeResponse, len(plugins)), make([]error, len(plugins))
	var launches sync.WaitGroup
	for i, plugin := range plugins {
		launches.Go(func() {
			if h.planners[i], failures[i] = launch(ctx, plugin); failures[i] == nil {
				request := &pb.DescribeRequest{Fingerprint: plugin.Fingerprint}
				described[i], failures[i] = h.planners[i].service.Describe(ctx, request)
				failures[i] = h.planners[i].explain(failures[i])
			}
		})
	}
	launches.Wait()
	for i, plugin := range plugins {
		if failures[i] == nil {
			failures[i] = h.register(h.planners[i], described[i])
		}
		failures[i] = risk.Blame(failures[i], "plugin", plugin.Name, "command")
	}
	if err := errors.Join(failures...); err != nil {
		h.Close()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return h, nil
}

func (h *Host) register(p *process, described *pb.DescribeResponse) error {
	if len(described.GetComponents()) == 0 {
		return fmt.Errorf("plugin %q serves nothing", p.Name)
	}
	for _, d := range wire.Each(described.GetComponents(), wire.DecodeDescription) {
		if other, err := session.Find(h.components, d.Name); err == nil {
			return fmt.Errorf("plugins %q and %q both serve %q; rename one", h.servedBy[other].Name, p.Name, d.Name)
		}
		h.components, h.servedBy = append(h.components, d), append(h.servedBy, p)
	}
	return nil
}

// Close stops the processes that Start began. Sessions stop their own.
func (h *Host) Close() {
	for _, p := range h.planners {
		if p != nil {
			_ = p.Close()
		}
	}
}

// Components describes what the plugins serve.
func (h *Host) Components() []risk.Description { return h.components }

// Plan lets the chosen component check a job.
func (h *Host) Plan(ctx context.Context, choice session.Choice, shape risk.Shape) (risk.Plan, error) {
	p, err := h.resolve(&choice)
	if err != nil {
		return risk.Plan{}, err
	}
	response, err := p.service.Plan(ctx, wire.EncodePlanRequest(choice, shape))
	if err != nil {
		return risk.Plan{}, p.explain(err)
	}
	return risk.Plan{Budget: wire.Optional[int](response.Budget)}, wire.DecodeError(response.GetProblems())
}

// resolve fills in the choice's options, and returns the planner of the plugin that serves it.
func (h *Host) resolve(choice *session.Choice) (*process, error) {
	index, err := session.Find(h.components, choice.Name)
	if err != nil {
		return nil, err
	}
	choice.Options, err = h.components[index].Resolve(choice.Options)
	return h.servedBy[index], err
}

// open launches a process for a choice, and lets begin start a session in it.
func open[S any](
	ctx context.Context, h *Host, c session.Choice, begin func(*process, *pb.Choice) (S, error),
) (S, error) {
	var none S
	planner, err := h.resolve(&c)
	if err != nil {
		return none, err
	}
	p, err := launch(ctx, planner.Plugin)
	if err != nil {
		return none, err
	}
	opened, err := begin(p, wire.EncodeChoice(c))
	if err != nil {
		return none, errors.Join(err, p.Close())
	}
	return opened, nil
}
