package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// The settings that authors get unless they choose others.
const (
	DefaultSeed    = 1
	DefaultTimeout = time.Minute
)

// patience is how long cancelled work may take to return.
const patience = 2 * time.Second

// Subject is a component to check, and how.
type Subject struct {
	Provider session.Provider
	Choice   session.Choice
	Seed     uint64        // of the simulated data, and the one that the component is given
	Timeout  time.Duration // for each check; 0 is DefaultTimeout
}

// Status is how a check ended.
type Status string

// The ways for a check to end.
const (
	Passed  Status = "ok"
	Skipped Status = "skip"
	Failed  Status = "FAIL"
)

// Result is the outcome of one check.
type Result struct {
	Status Status
	Detail string // what was wrong, why the check does not apply, or what a pass does not show
}

// Run checks the subject. It returns soon after the time limit even if the component does not, in which case one in
// this process is left running.
func (c Check) Run(ctx context.Context, s Subject) Result {
	s.Choice.Kind = c.kind
	components := s.Provider.Components()
	index, err := s.Choice.Find(components)
	if err == nil {
		s.Choice.Options, err = components[index].Resolve(s.Choice.Options)
	}
	if err != nil {
		return Result{Failed, err.Error()}
	}
	limit := cmp.Or(s.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not finish within %v", limit))
	defer cancel()

	t := &trial{Subject: s, ctx: ctx, component: components[index]}
	t.nameSeries()
	returned, err := await(ctx, func() error { return c.run(t) })
	var reason skip
	switch {
	case !returned || ctx.Err() != nil:
		return Result{Failed, context.Cause(ctx).Error()}
	case errors.As(err, &reason):
		return Result{Skipped, string(reason)}
	case err != nil:
		return Result{Failed, err.Error()}
	}
	return Result{Passed, strings.Join(t.notes, "; ")}
}

// await does work, but gives up on it once ctx has been done for as long as patience lasts.
func await(ctx context.Context, work func() error) (returned bool, err error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return true, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return true, err
	case <-time.After(patience):
		return false, nil
	}
}

// trial is one check at work on one subject, whose options are resolved.
type trial struct {
	Subject
	ctx       context.Context
	component risk.Description
	notes     []string
}

func (t *trial) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (t *trial) inProcess() bool {
	_, isLibrary := t.Provider.(*session.Library)
	return isLibrary
}

// skip is the reason why a check does not apply.
type skip string

func (s skip) Error() string { return string(s) }

// during says what was being tried when err, which may be nil, came about.
func during(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}
