package risk_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func matrix(rows, cols int, values ...float64) kernel.Matrix {
	return kernel.FromGonum(mat.NewDense(rows, cols, values))
}

// shows compares as text, in which NaN equals NaN.
func shows(t *testing.T, what string, m kernel.Matrix, want string) {
	t.Helper()
	rows := make([][]float64, m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	rt.Equal(t, what, fmt.Sprint(rows), want)
}

func firstUpdate() risk.Update {
	return risk.Update{
		Assets: []string{"a", "b"}, Dates: rt.Dates(2), Returns: matrix(2, 2, 1, 2, 3, 4),
		Fields: map[string]kernel.Matrix{"value": matrix(2, 2, 10, 20, 30, 40)},
		Series: map[string][]float64{"index": {7, 8}},
	}
}

func nextUpdate() risk.Update {
	return risk.Update{
		Assets: []string{"c"}, Dates: rt.Dates(3)[2:], Returns: matrix(1, 3, 5, 6, 7),
		Fields: map[string]kernel.Matrix{"value": matrix(1, 3, 50, 60, 70)},
		Series: map[string][]float64{"index": {9}}, Universe: []int{0, 2},
	}
}

func historyOf(t *testing.T, updates ...risk.Update) *risk.History {
	t.Helper()
	h := &risk.History{}
	for _, u := range updates {
		rt.Check(t, h.Apply(u))
	}
	return h
}

func TestHistoryGrowsBothWays(t *testing.T) {
	h := historyOf(t, firstUpdate(), nextUpdate(), risk.Update{Assets: []string{"d"}})
	rt.Equal(t, "the assets", h.Assets(), []string{"a", "b", "c", "d"})
	rt.Equal(t, "the dates", h.Dates(), rt.Dates(3))
	rt.Equal(t, "the series", h.Series("index"), []float64{7, 8, 9})
	rt.Equal(t, "the universe", h.Universe(), []int{0, 2})
	shows(t, "the returns", h.Returns(), "[[1 2 NaN NaN] [3 4 NaN NaN] [5 6 7 NaN]]")
	field, _ := h.Field("value")
	shows(t, "the field", field, "[[10 20 NaN NaN] [30 40 NaN NaN] [50 60 70 NaN]]")
	_, found := h.Field("volume")
	rt.Equal(t, "an unknown field is found", found, false)
}

func TestAmendmentsLeaveTheSendersRowsAlone(t *testing.T) {
	first := firstUpdate()
	h := historyOf(t, first)
	h.Moments(kernel.New(1), risk.Memory{Window: 2})
	rt.Check(t, h.Apply(risk.Update{Cells: []risk.Cell{{Period: 1, Asset: 0, Return: 5, Span: 1}}}))
	shows(t, "the returns", h.Returns(), "[[1 2] [5 4]]")
	shows(t, "the sender's rows", first.Returns, "[[1 2] [3 4]]")
	rt.Near(t, "S₀₁", h.Moments(kernel.New(1), risk.Memory{Window: 2}).At(0, 1), (1*2+5*4)/2.0, 1e-12)
	rt.Equal(t, "gaps", h.HasGaps(kernel.New(1), risk.Memory{}), false)

	spanning := []risk.Cell{{Period: 1, Asset: 0, Return: 5, Span: 2}, {Period: 1, Asset: 1, Return: 6, Span: 3}}
	rt.Check(t, h.Apply(risk.Update{Cells: []risk.Cell{spanning[1], spanning[0]}}))
	shows(t, "the returns of one period", h.Returns(), "[[1 2] [NaN NaN]]")
	rt.Equal(t, "the spans", h.Spans(), spanning)
	rt.Equal(t, "gaps", h.HasGaps(kernel.New(1), risk.Memory{}), true)

	rt.Check(t, h.Apply(risk.Update{Cells: []risk.Cell{{Period: 1, Asset: 0, Return: math.NaN(), Span: 2}}}))
	rt.Equal(t, "the spans left", h.Spans(), spanning[1:])
}

func TestUpdateThatDoesNotFitChangesNothing(t *testing.T) {
	for want, spoil := range map[string]func(*risk.Update){
		"does not come after":    func(u *risk.Update) { u.Dates = rt.Dates(2)[1:] },
		"have no dates":          func(u *risk.Update) { u.Dates = nil },
		"returns must be":        func(u *risk.Update) { u.Returns = matrix(1, 2, 5, 6) },
		"value must be":          func(u *risk.Update) { u.Fields["value"] = matrix(1, 2, 5, 6) },
		"other fields or series": func(u *risk.Update) { u.Series = nil },
		"index has 2 values":     func(u *risk.Update) { u.Series["index"] = []float64{1, 2} },
		"is outside":             func(u *risk.Update) { u.Cells = []risk.Cell{{Period: 3, Span: 1}} },
		"the universe":           func(u *risk.Update) { u.Universe = []int{1, 1} },
		"exposures must be":      func(u *risk.Update) { u.Exposures = []*risk.Exposures{{Candidates: rt.Candidates(1)}} },
	} {
		h, u := historyOf(t, firstUpdate()), nextUpdate()
		spoil(&u)
		rt.Fails(t, h.Apply(u), want)
		rt.Equal(t, "the history", h, historyOf(t, firstUpdate()))
	}
}

func TestExposuresArePickedFromTheLatest(t *testing.T) {
	old := &risk.Exposures{Candidates: rt.Candidates(1, 1, 1), Values: kernel.NewMatrix(3, 2)}
	latest := &risk.Exposures{Candidates: rt.Candidates(1, 2, 1), Values: matrix(4, 2, 1, 2, 3, 4, 5, 6, 7, 8)}
	h := historyOf(t, firstUpdate(), risk.Update{Exposures: []*risk.Exposures{old, latest}})
	names, values := risk.Problem{History: h, Set: risk.NewSet(2, 1)}.Exposures()
	rt.Equal(t, "the names", names, []string{"c1_0", "c1_1", "c2_0"})
	shows(t, "the values", values, "[[3 4] [5 6] [7 8]]")
	rt.Equal(t, "the past", h.PastExposures(), []*risk.Exposures{old, latest})
	h.ForgetPastExposures()
	rt.Equal(t, "what is remembered", h.PastExposures(), []*risk.Exposures{latest})
	rt.Fails(t, h.Apply(nextUpdate()), "join without exposures")
}

func TestSetKeysDiffer(t *testing.T) {
	seen := map[uint64]risk.Set{}
	for _, candidates := range [][]int{nil, {0}, {1}, {0, 1}, {127}, {128}} {
		for _, statistical := range []*int{nil, new(0), new(1), new(2)} {
			set := risk.Set{Candidates: candidates, Statistical: statistical}
			if other, taken := seen[set.Key()]; taken {
				t.Errorf("%v and %v share a key", set, other)
			}
			seen[set.Key()] = set
		}
	}
}
