package report

import (
	"io"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/data"
	datatable "hyfa.dev/hyfa/core/data/table"
	"hyfa.dev/hyfa/core/report/output"
)

// Risk is what hyfa risk finds.
type Risk struct {
	*assess.Assessment
	Past   *attribution.Result // nil if no return is attributed
	Inputs []datatable.Input   // the files of holdings
}

// The files of a Risk.
const (
	riskDescription = "risk.json"
	riskPage        = "risk.html"

	riskFactorsTable      = "risk_factors"
	riskFactorGroupsTable = "risk_factor_groups"
	riskGroupsTable       = "risk_groups"
	riskAssetsTable       = "risk_assets"
	pastFactorsTable      = "attribution_factors"
	pastFactorGroupsTable = "attribution_factor_groups"
	pastAssetsTable       = "attribution_assets"
	pastPathTable         = "attribution_path"
)

// RiskNames are the files that writing a Risk may replace or remove.
var RiskNames = append(output.InEveryFormat(riskFactorsTable, riskFactorGroupsTable, riskGroupsTable, riskAssetsTable,
	pastFactorsTable, pastFactorGroupsTable, pastAssetsTable, pastPathTable), riskPage, riskDescription)

// bookNames start the names of columns, in the order of [assess.Assessment.Books].
var bookNames = []string{"portfolio", "benchmark", "active"}

// Files returns the tables that have any rows, the page and then risk.json.
func (r Risk) Files(format output.Format) (files []output.File) {
	for _, b := range slices.Concat(r.breakdowns().all(), r.pastBreakdowns().all()) {
		if len(b.lines) > 0 {
			files = append(files, b.file(format))
		}
	}
	if r.Past != nil {
		files = append(files, r.pathFile(format))
	}
	return append(files, output.File{Name: riskPage, Write: r.writePage},
		output.File{Name: riskDescription, Write: r.WriteJSON, Supersedes: RiskNames})
}

// WriteJSON writes what risk.json holds.
func (r Risk) WriteJSON(w io.Writer) error {
	m, parts := r.Model, r.breakdowns()
	content := riskJSON{
		TotalRisk: number(r.Portfolio.Volatility), ActiveRisk: number(math.NaN()),
		Beta: number(r.Portfolio.Beta), BetaTo: "equal_weights",
		Distribution: r.Tails.Distribution.String(), Horizon: r.Tails.Horizon, Shocks: []object{},
		Portfolio: r.bookJSON(r.Portfolio), Benchmark: r.bookJSON(r.Benchmark), Active: r.bookJSON(r.Active),
		Factors: parts.factors.objects(), FactorGroups: parts.factorGroups.objects(),
		Groups: parts.groups.objects(), Assets: parts.assets.objects(), Attribution: r.pastJSON(),
		Model: object{
			"path": m.Dir, "name": m.Name, "estimator": m.Estimator, "date": data.FormatDate(m.Date),
			"periods_per_year": number(m.PeriodsPerYear),
		},
		Warnings: list(r.AllWarnings()), Version: version(), Inputs: r.Inputs,
	}
	if r.Active != nil {
		content.ActiveRisk, content.BetaTo = number(r.Active.Volatility), "benchmark"
	}
	if r.Scenario != nil {
		for _, s := range r.Scenario.Shocks {
			content.Shocks = append(content.Shocks,
				object{"name": s.Name, "return": number(s.Return), "deviations": number(s.Deviations)})
		}
	}
	return jsonFile(riskDescription, content).Write(w)
}

// AllWarnings returns those about the holdings, and then those about their past.
func (r Risk) AllWarnings() []string {
	if r.Past == nil {
		return r.Warnings
	}
	return slices.Concat(r.Warnings, r.Past.Warnings)
}

type riskJSON struct {
	TotalRisk    number   `json:"total_risk"`
	ActiveRisk   number   `json:"active_risk"`
	Beta         number   `json:"beta"`
	BetaTo       string   `json:"beta_to"`
	Distribution string   `json:"distribution"`
	Horizon      int      `json:"horizon"`
	Shocks       []object `json:"shocks"`
	Warnings     []string `json:"warnings"`

	Portfolio object `json:"portfolio"`
	Benchmark object `json:"benchmark"`
	Active    object `json:"active"`

	FactorGroups []object `json:"factor_groups"`
	Factors      []object `json:"factors"`
	Groups       []object `json:"groups"`
	Assets       []object `json:"assets"`
	Attribution  object   `json:"attribution"`

	Model   object            `json:"model"`
	Version string            `json:"version"`
	Inputs  []datatable.Input `json:"inputs"`
}

func (r Risk) bookJSON(b *assess.Book) object {
	if b == nil {
		return nil
	}
	losses, uncovered := []object{}, object{}
	for _, l := range b.Losses {
		losses = append(losses, object{
			"confidence": number(l.Confidence), "value_at_risk": number(l.ValueAtRisk),
			"expected_shortfall": number(l.ExpectedShortfall),
		})
	}
	for i, asset := range b.Uncovered.Assets {
		uncovered[asset] = number(b.Uncovered.Values[i])
	}
	long, short := b.Sides()
	book := object{
		"volatility": number(b.Volatility), "beta": number(b.Beta), "losses": losses,
		"factor_contribution": number(b.Volatility - b.Specific), "specific_contribution": number(b.Specific),
		"factor_volatility":   number(math.Sqrt(b.Volatility * max(b.Volatility-b.Specific, 0))),
		"specific_volatility": number(math.Sqrt(b.Volatility * b.Specific)),
		"names":               b.Names(), "long": number(long), "short": number(short), "cash": number(r.cash(b)),
		"uncovered": uncovered, "uncovered_weight": number(b.Uncovered.Gross()),
	}
	if r.Scenario != nil {
		book["shock_loss"], book["shock_loss_alone"] = number(b.Shocked.Together), number(b.Shocked.Alone)
	}
	if r.Crowded != nil {
		book["crowded_factors"], book["crowded_contribution"] = r.Crowded, number(r.InCrowded(b))
		book["crowded_share"] = number(r.InCrowded(b) / b.Volatility)
	}
	if !b.Date.IsZero() {
		book["date"] = data.FormatDate(b.Date)
	}
	if b.Value != 0 {
		book["value"] = number(b.Value)
	}
	return book
}

func (r Risk) cash(b *assess.Book) float64 {
	long, short := b.Sides()
	if b == r.Active {
		return 0 - long - short // and never −0
	}
	return 1 - long - short
}
