package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/grid"
)

// The terminal and the page show this many sweeps, and a table this many values of an option.
const mostSweeps, mostLevels = 6, 10

// sweep is a [core.Sweep] in words and figures.
type sweep struct{ core.Sweep }

// shownSweeps returns the first few sweeps, and a sentence if there are more.
func shownSweeps(all []core.Sweep) (shown []sweep, more string) {
	for _, s := range all[:min(len(all), mostSweeps)] {
		shown = append(shown, sweep{s})
	}
	if len(all) > mostSweeps {
		more = summaryName + " has " + count(len(all)-mostSweeps, "more sweep") + "."
	}
	return shown, more
}

// outcome says how the winner of the earlier half did in the later one.
func (s sweep) outcome(show func(name string) string) []string {
	winner, best := show(s.Models[s.Winner]), show(s.Models[s.Later.Order[0]])
	sentences := []string{fmt.Sprintf("%s won the %s to %s, and ranks %d of %d in the %d after.",
		winner, count(s.Earlier.Periods, "period"), data.FormatDate(s.Earlier.To),
		s.Later.Ranks[s.Winner], len(s.Models), s.Later.Periods)}
	if s.Later.Ranks[s.Winner] > 1 {
		judgement := "which could be chance"
		if !finite(s.PValue) {
			judgement = "on too few periods to judge"
		} else if s.PValue < backtest.Significance {
			judgement = "which is more than chance would give"
		}
		sentences = append(sentences, fmt.Sprintf("There it trails %s by %s a period, %s.",
			best, withError(-s.AgainstBest.Value, s.AgainstBest.Stderr), judgement))
	}
	if len(s.Models) > 2 {
		sentences = append(sentences, fmt.Sprintf(
			"Against the median model it scores %s. The rank correlation of the halves is %s.",
			signed(withError(s.AgainstMedian.Value, s.AgainstMedian.Stderr)), fixed(s.RankCorrelation, 2)))
	}
	if s.Failed > 0 {
		sentences = append(sentences, "This leaves out "+count(s.Failed, "model")+" that did not finish.")
	}
	return sentences
}

func signed(number string) string {
	if strings.HasPrefix(number, "-") {
		return number
	}
	return "+" + number
}

// shortfall returns how far a level's best model in a span is from the best of all in it.
func shortfall(span backtest.Span, level core.Level) float64 {
	best := slices.MinFunc(level.Models, func(a, b int) int { return cmp.Compare(span.Ranks[a], span.Ranks[b]) })
	return span.Means[best] - span.Means[span.Order[0]]
}

// bestLevels returns at most mostLevels of an option's levels, in their order.
func (s sweep) bestLevels(option core.SweptOption) []core.Level {
	byScore := slices.SortedStableFunc(slices.Values(option.Levels), func(a, b core.Level) int {
		return cmp.Compare(s.Whole.Ranks[a.Models[0]], s.Whole.Ranks[b.Models[0]])
	})[:min(len(option.Levels), mostLevels)]
	return slices.DeleteFunc(slices.Clone(option.Levels), func(level core.Level) bool {
		return !slices.ContainsFunc(byScore, func(l core.Level) bool { return l.Value == level.Value })
	})
}

func valueText(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'g', 6, 64)
	case string:
		return v
	default:
		return "unset"
	}
}

// shortValue names a long value, such as a list of exposures, by the best model that has it.
func (s sweep) shortValue(level core.Level) string {
	const longest = 32
	if text := valueText(level.Value); len(text) <= longest {
		return text
	}
	return "as in " + s.Models[level.Models[0]]
}

// isNumeric reports whether an option has no text among its values, which come last.
func isNumeric(option core.SweptOption) bool {
	_, numeric := option.Levels[len(option.Levels)-1].Value.(float64)
	return numeric
}

func (s sweep) paragraphs() []string {
	g := grid.Grid{
		Title:  "Sweep " + grid.Printable(s.Name) + ": the best model with each value, less the best of all",
		Header: []string{"Option", "Value", "Whole backtest", "Earlier half", "Later half"},
	}
	for _, option := range s.Options {
		name, levels := option.Name, s.bestLevels(option)
		for _, level := range levels {
			gap := "best"
			if level.Gap.Value != 0 {
				gap = withError(level.Gap.Value, level.Gap.Stderr)
			}
			g.Rows = append(g.Rows, []string{
				name, s.shortValue(level), gap, fixed(shortfall(s.Earlier, level), 2), fixed(shortfall(s.Later, level), 2),
			})
			name = ""
		}
		if more := len(option.Levels) - len(levels); more > 0 {
			g.Rows = append(g.Rows, []string{"", strconv.Itoa(more) + " worse", "", "", ""})
		}
	}
	if len(g.Rows) == 0 {
		g.Title = "Sweep " + grid.Printable(s.Name) + ": its models have the same settings."
	}
	return []string{g.Figures(), strings.Join(s.outcome(grid.Printable), "\n")}
}
