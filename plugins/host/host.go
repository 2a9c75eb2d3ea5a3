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
	"strconv"
	"sync"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// DefaultTimeout suits any fit that a walk forward can afford.
const DefaultTimeout = 5 * time.Minute

// BuiltIn is the Origin of the host's own components.
const BuiltIn = "hyfa itself"

// ErrSameName marks two plugins that serve one name, so that it is not clear which a study means.
var ErrSameName = errors.New("rename one")

// Plugin is a program that serves estimators, selectors or predictors.
type Plugin struct {
	Name    string
	Origin  string    // what names it, such as a study or a folder
	Setting []string  // the path of the study's setting to blame if it does not start; may be nil
	Command []string  // a bare name is looked up in PATH
	Dir     string    // to run it in; empty is the present folder
	Env     []string  // added to the host's environment
	Output  io.Writer // gets what it prints, in whole lines; may be nil

	SHA256  string        // if set, its Digest must be this
	Timeout time.Duration // for its start and for each fit or other answer; 0 is no limit
	Attach  string        // the socket of a plugin that was started with --debug, to use in place of Command

	Fingerprint bool // take its fingerprints at once, as [Host.TakeFingerprint] does
}

func (p Plugin) String() string {
	if p.Origin == "" {
		return strconv.Quote(p.Name)
	}
	return fmt.Sprintf("%q (from %s)", p.Name, p.Origin)
}

// Host is a session.Provider over plugins. It must be closed.
type Host struct {
	planners   []*process // one for each plugin, to describe and to plan
	components []risk.Description
	servedBy   []*process // by component
}

// Start returns a host of the given plugins. Cancelling ctx kills every process that it has started.
func Start(ctx context.Context, plugins ...Plugin) (*Host, error) {
	h := &Host{}
	if err := h.Add(ctx, plugins...); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Add asks more plugins what they serve, before the host is in use. If some fail, it still offers the others.
func (h *Host) Add(ctx context.Context, plugins ...Plugin) error {
	planners, failures := make([]*process, len(plugins)), make([]error, len(plugins))
	var launches sync.WaitGroup
	for i, plugin := range plugins {
		launches.Go(func() {
			if planners[i], failures[i] = launch(ctx, plugin); failures[i] == nil {
				_, failures[i] = planners[i].describe(ctx)
			}
		})
	}
	launches.Wait()
	for i, plugin := range plugins {
		if planners[i] != nil {
			h.planners = append(h.planners, planners[i])
		}
		if failures[i] == nil {
			failures[i] = h.register(planners[i])
		}
		if plugin.Setting != nil {
			failures[i] = risk.Blame(failures[i], plugin.Setting...)
		}
	}
	return cmp.Or(context.Cause(ctx), errors.Join(failures...))
}

func (h *Host) register(p *process) error {
	if len(p.described) == 0 {
		return fmt.Errorf("plugin %q serves nothing", p.Name)
	}
	for _, d := range p.described {
		if other := session.Namesake(h.components, d.Kind, d.Name); other >= 0 {
			return fmt.Errorf("plugins %v and %v both serve %q; %w", h.servedBy[other].Plugin, p.Plugin, d.Name, ErrSameName)
		}
		h.components, h.servedBy = append(h.components, d), append(h.servedBy, p)
	}
	return nil
}

// Close stops the processes that describe and plan. Sessions stop their own.
func (h *Host) Close() {
	for _, p := range h.planners {
		_ = p.Close()
	}
}

// ServedBy returns the plugin behind the i-th of the Components.
func (h *Host) ServedBy(i int) Plugin { return h.servedBy[i].Plugin }

// Components describes what the plugins serve.
func (h *Host) Components() []risk.Description { return h.components }

// Plan lets the chosen component check a job.
func (h *Host) Plan(ctx context.Context, choice session.Choice, shape risk.Shape) (risk.Plan, error) {
	p, err := h.resolve(&choice)
	if err != nil {
		return risk.Plan{}, err
	}
	defer p.watch(ctx, 1)()
	response, err := p.service.Plan(p.life, wire.EncodePlanRequest(choice, shape))
	if err != nil {
		return risk.Plan{}, p.explain(err)
	}
	plan := risk.Plan{
		Budget: wire.Optional[int](response.Budget), Sets: int(response.GetSets()), Lags: wire.Optional[int](response.Lags),
	}
	return plan, wire.DecodeError(response.GetProblems())
}

// resolve fills in the choice's kind and options, and returns the planner of the plugin that serves it.
func (h *Host) resolve(choice *session.Choice) (*process, error) {
	index, err := choice.Find(h.components)
	if err != nil {
		return nil, err
	}
	choice.Kind = h.components[index].Kind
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
	if err := planner.vouchFor(ctx, p, c); err != nil {
		return none, errors.Join(err, p.Close())
	}
	defer p.watch(ctx, 1)()
	opened, err := begin(p, wire.EncodeChoice(c))
	if err != nil {
		return none, errors.Join(err, p.Close())
	}
	return opened, nil
}
