package host

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/fingerprint"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// TakeFingerprint asks the plugin that serves a component for its fingerprints, which [Host.Components] then has.
// From then on, no session opens with other code. Call it before the host is in use.
//
// It leaves the built-ins without one, since they answer for their states from version to version.
func (h *Host) TakeFingerprint(ctx context.Context, name string) error {
	for i, d := range h.components {
		p := h.servedBy[i]
		if d.Name != name || p.Origin == BuiltIn || p.Fingerprint {
			continue
		}
		p.Fingerprint = true
		described, err := p.describe(ctx)
		if err != nil {
			return err
		}
		for _, d := range described {
			if i := session.Namesake(h.components, d.Kind, d.Name); i >= 0 && h.servedBy[i] == p {
				h.components[i].Fingerprint = d.Fingerprint
			}
		}
	}
	return nil
}

// Fingerprint makes the host a session.Fingerprinter. It reads the files anew at each call.
func (h *Host) Fingerprint(choice session.Choice) string {
	p, err := h.resolve(&choice)
	if p == nil {
		return ""
	}
	code := p.fingerprintOf(choice)
	if err != nil || code == "" || strings.HasPrefix(code, risk.NoFingerprint) {
		return code
	}
	whole := fingerprint.New(p.Dir)
	whole.Text(code)
	for _, name := range slices.Sorted(maps.Keys(choice.Options)) {
		words, _ := choice.Options[name].([]string)
		if word, ok := choice.Options[name].(string); ok {
			words = []string{word}
		}
		for _, word := range words {
			whole.Word(word)
		}
	}
	sum, _ := whole.Sum() // a file that cannot be read shapes no result
	return sum
}

func (p *process) describe(ctx context.Context) ([]risk.Description, error) {
	defer p.watch(ctx, 1)()
	response, err := p.service.Describe(p.life, &pb.DescribeRequest{Fingerprint: p.Fingerprint})
	if err != nil {
		return nil, p.explain(err)
	}
	if p.Fingerprint {
		if err := p.completeFingerprints(response.GetComponents()); err != nil {
			return nil, fmt.Errorf("plugin %q has no fingerprint: %w", p.Name, err)
		}
	}
	p.described = wire.Each(response.GetComponents(), wire.DecodeDescription)
	return p.described, nil
}

// completeFingerprints adds what a plugin cannot know of itself: the command that started it.
func (p *process) completeFingerprints(components []*pb.Component) error {
	command := fingerprint.New(p.Dir)
	command.Command(p.Command)
	started, err := command.Sum()
	if err != nil {
		return err
	}
	for _, c := range components {
		// Under a debugger, the files need not hold the code that runs.
		if c.GetFingerprint() == "" || p.Attach != "" {
			c.Fingerprint = risk.NoFingerprint + rand.Text()
			continue
		}
		description, err := proto.MarshalOptions{Deterministic: true}.Marshal(c)
		if err != nil {
			return err
		}
		whole := fingerprint.New(p.Dir)
		whole.Text(started)
		whole.Text(string(description))
		if c.Fingerprint, err = whole.Sum(); err != nil {
			return err
		}
	}
	return nil
}

// vouchFor makes sure that a new process runs the code that this planner described, if it gave a fingerprint.
func (p *process) vouchFor(ctx context.Context, fresh *process, choice session.Choice) error {
	want := p.fingerprintOf(choice)
	if _, known := p.unrepeatable.Load(want); known || !p.Fingerprint || strings.HasPrefix(want, risk.NoFingerprint) {
		return nil
	}
	if _, err := fresh.describe(ctx); err != nil || fresh.fingerprintOf(choice) == want {
		return err
	}
	// A fingerprint that differs in every process is no edit, and no later run will ask for results by it.
	third, err := launch(ctx, p.Plugin)
	if err != nil {
		return err
	}
	defer third.Close()
	if _, err := third.describe(ctx); err != nil {
		return err
	}
	if again := third.fingerprintOf(choice); again != want && again != fresh.fingerprintOf(choice) {
		p.unrepeatable.Store(want, true)
		return nil
	}
	return fmt.Errorf("plugin %q, or a file that it names, has changed since this run began; run it again "+
		"(if the plugin itself writes that file, end its name with .log)", p.Name)
}

func (p *process) fingerprintOf(choice session.Choice) string {
	if i := session.Namesake(p.described, choice.Kind, choice.Name); i >= 0 {
		return p.described[i].Fingerprint
	}
	return ""
}
