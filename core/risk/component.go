package risk

// Kind says what a component is.
type Kind string

// The kinds of component.
const (
	KindEstimator Kind = "estimator"
	KindSelector  Kind = "selector"
	KindPredictor Kind = "predictor"
)

// Component is an [Estimator], a [Selector] or a [Predictor]: a pointer to a struct whose tagged fields are
// its options.
type Component interface {
	Info() Info
}

// Info is what a component says about itself, besides its options.
type Info struct {
	Name string // as a study names it
	Help string // one sentence
	Capabilities
}

// Capabilities are what an estimator can use and do. The zero value is sound for one that reads complete returns.
type Capabilities struct {
	Exposures     bool     // it uses exposures, so a selector can drive it
	PastExposures bool     // it reads the exposures of past dates, and not just the latest
	Gaps          bool     // it takes missing returns; otherwise the host draws them from a factor model
	Loglik        bool     // it sets Fit.Loglik; otherwise the host computes that from its model
	OwnMemory     bool     // it has a default of its own for a model that sets no Memory
	Fields        []string // the tables that it reads, by period and asset, such as market values
	Series        []string // the series that it reads, by period, such as an index; see also Option.Reads
}

// Description is all that a host knows of a component.
type Description struct {
	Info
	Kind        Kind
	Options     []Option
	Fingerprint string // changes when its code does; empty unless a host has asked its plugin for one
}

// NoFingerprint begins the Fingerprint of a component whose code cannot be known. The rest is new in each run,
// so no stored result passes for its own.
const NoFingerprint = "none:"

// State is what a component carries from one period to the next: a warm start, or a selector's memory.
// The bytes are the component's own, and should begin with a version, since they may be saved. Nil is a cold start.
// A component must not change a State that it is given.
type State []byte

// Shape is the size of a job, known before anything is fitted.
type Shape struct {
	Assets     int
	Periods    int         // at the first fit, counting only those that the model's memory or a predictor's window reaches
	Candidates []Candidate // as at the first fit; for a predictor, its features
	Selected   bool        // a selector chooses among the candidates; otherwise each fit gets them all
	Budget     *int        // for a selector: the estimator's Plan.Budget
}

// Columns returns the number of factors that all the candidates bring.
func (s Shape) Columns() int {
	return CountColumns(s.Candidates, FullSet(len(s.Candidates)).Candidates)
}

// Plan is a component's answer to a Shape.
type Plan struct {
	Budget *int // the most factors that a selector may hand to this estimator; nil is no limit

	// Sets is for a selector whose proposals follow from the candidates and the budget alone, and that never asks for
	// in-sample likelihoods: how many it proposes. The host may then share their fits among machines.
	Sets int

	// Lags is filled in for a predictor, by [Sequential]. The host takes nil for MostLags.
	Lags *int
}

// Planner is a component that can refuse a job at once, best with [OptionErrorf].
type Planner interface {
	Plan(Shape) (Plan, error)
}
