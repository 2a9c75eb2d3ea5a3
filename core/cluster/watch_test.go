package cluster

import (
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/converter"

	"hyfa.dev/hyfa/core/sweep"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestBarOfASplitSearchRisesAndFillsOnlyAtItsEnd(t *testing.T) {
	var shown []position
	w := newWatch(nil, []sweep.Task{{Parts: rt.Names("part", 4)}}, func(_ string, done, total int) {
		shown = append(shown, position{done, total})
	})
	look := func(done ...int) {
		var pending []*workflow.PendingActivityInfo
		for _, n := range done {
			details, err := converter.GetDefaultDataConverter().ToPayloads(position{n, 100})
			rt.Check(t, err)
			pending = append(pending,
				&workflow.PendingActivityInfo{State: enums.PENDING_ACTIVITY_STATE_STARTED, HeartbeatDetails: details})
		}
		w.show(0, pending)
	}
	look(40, 40, 0, 0)
	look(60, 20)
	look(100)
	look(10) // the model's own unit
	w.finish(0)
	look(50) // an answer that came late
	rt.Equal(t, "the bar", shown, []position{{20, 100}, {70, 100}, {99, 100}, {99, 100}, {100, 100}})
}
