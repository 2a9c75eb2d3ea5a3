package report

import (
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/grid"
)

// tieMark marks the difference of a model that cannot be told from the best.
const tieMark = "*"

// view is a comparison in words and formatted cells, for the terminal.
type view struct {
	Span       string
	Scores     grid.Grid
	Verdict    []string
	Selections []grid.Grid
	Notes      []string // on models that did not finish or did not converge
}

func newView(c *core.Results) view {
	v := view{Span: span(c.Records), Verdict: []string{verdict(c.Summaries, grid.Printable)}}
	if ties := ties(c.Summaries); ties != "" {
		v.Verdict = append(v.Verdict, ties)
	}
	v.Scores.Header = []string{
		"Model", "Log-likelihood", "Std. error", "Against best", "Min-var vol", "Bias", "Time",
	}
	leaders := c.Summaries[:min(len(c.Summaries), mostPrinted)]
	if note := leadersNote(len(leaders), len(c.Summaries)); note != "" {
		v.Verdict = append(v.Verdict, note)
	}
	for rank, s := range leaders {
		difference := "best"
		if rank > 0 {
			difference = withError(s.Difference, s.DifferenceStderr)
		}
		if rank > 0 && s.AmongBest {
			difference = tieMark + " " + difference
		}
		v.Scores.Rows = append(v.Scores.Rows, []string{
			s.Name, fixed(s.MeanLoglik, 2), fixed(s.Stderr, 2), difference,
			percent(s.MinVarVol, 2), fixed(s.MinVarBias, 2), duration(s.Seconds),
		})
		if s.Selection != nil && (len(leaders) == len(c.Summaries) || len(v.Selections) < mostSelectors) {
			v.Selections = append(v.Selections, selection(s))
		}
		if s.Unconverged > 0 {
			v.Notes = append(v.Notes, grid.Printable(s.Name)+": "+unconverged(s)+".")
		}
	}
	for _, r := range c.Records {
		if r.Err != nil {
			v.Notes = append(v.Notes,
				fmt.Sprintf("%s did not finish: it stopped after %s.", grid.Printable(r.Name), count(len(r.Periods), "period")))
		}
	}
	v.Notes = firstFew(v.Notes, mostPrinted)
	return v
}

func unconverged(s backtest.Summary) string {
	return count(s.Unconverged, "refit") + " stopped at the iteration limit"
}

func span(records []backtest.Record) string {
	at := slices.IndexFunc(records, func(r backtest.Record) bool { return r.Err == nil && len(r.Periods) > 0 })
	if at < 0 {
		return ""
	}
	periods := records[at].Periods
	return fmt.Sprintf("Forecasts for %s, %s to %s", count(len(periods), "period"),
		data.FormatDate(periods[0].Date), data.FormatDate(periods[len(periods)-1].Date))
}

func verdict(ranked []backtest.Summary, show func(name string) string) string {
	switch len(ranked) {
	case 0:
		return "No model finished."
	case 1:
		return show(ranked[0].Name) + " has no other model to be compared with."
	}
	best, second := show(ranked[0].Name), show(ranked[1].Name)
	lead, stderr := math.Abs(ranked[1].Difference), ranked[1].DifferenceStderr
	margin := fmt.Sprintf("%s leads %s by %s a period", best, second, withError(lead, stderr))
	switch {
	case lead == 0:
		return fmt.Sprintf("%s and %s score the same.", best, second)
	case !finite(stderr):
		return margin + ", on too few periods to judge."
	case ranked[1].AmongBest:
		return margin + ", which could be chance."
	default:
		return margin + ", which is more than chance would give."
	}
}

// ties explains the tieMark, if any model has it.
func ties(ranked []backtest.Summary) string {
	if len(ranked) < 2 || !slices.ContainsFunc(ranked[1:], func(s backtest.Summary) bool { return s.AmongBest }) {
		return ""
	}
	return fmt.Sprintf("%s cannot be told from the best at the %s level, among %s.",
		tieMark, percent(backtest.Significance, 0), count(len(ranked), "model"))
}

func selection(s backtest.Summary) grid.Grid {
	shares := grid.Grid{
		Title: fmt.Sprintf("%s (%s): the choice changed at %d of %s; %s spent",
			grid.Printable(s.Name), grid.Printable(s.Selector),
			s.Selection.Changes, count(s.Selection.Refits, "refit"), count(s.Fits, "fit")),
		Header: []string{"Factor", "Chosen"},
	}
	const mostUnchosen = 3 // a library of characteristics would fill the screen with zeros
	var unchosen [][]string
	for _, share := range s.Selection.Shares {
		if row := []string{share.Candidate, percent(share.Fraction, 0)}; share.Fraction > 0 {
			shares.Rows = append(shares.Rows, row)
		} else {
			unchosen = append(unchosen, row)
		}
	}
	if len(unchosen) > mostUnchosen {
		unchosen = [][]string{{count(len(unchosen), "candidate"), "never"}}
	}
	shares.Rows = append(shares.Rows, unchosen...)
	return shares
}
