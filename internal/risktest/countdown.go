package risktest

import "context"

// Countdown is a context that is cancelled once it has been asked so many times. It serves one goroutine.
type Countdown struct {
	context.Context
	Left int // negative once it has reported the cancellation
}

// Err counts down.
func (c *Countdown) Err() error {
	if c.Left--; c.Left < 0 {
		return context.Canceled
	}
	return nil
}
