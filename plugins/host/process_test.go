package host

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestASilentPluginIsNamedLongBeforeItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var printed strings.Builder
		p := &process{Timeout: DefaultTimeout, echo: &labelled{label: "[mine] ", to: &printed, shown: true}}
		p.life, p.kill = context.WithCancelCause(t.Context())
		for _, seconds := range []time.Duration{1, 20, 30, 301} {
			rt.Check(t, p.life.Err())
			answered := p.watch(t.Context(), 1)
			time.Sleep(seconds * time.Second)
			synctest.Wait()
			answered()
		}
		rt.Equal(t, "the notices", printed.String(),
			"[mine] no answer for 15s; hyfa waits up to 5m0s\n[mine] no answer for 1m0s; hyfa waits up to 5m0s\n")
		rt.Fails(t, context.Cause(p.life), "gave no answer in 5m0s")
	})
}
