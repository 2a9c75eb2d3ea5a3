package report

import (
	"maps"
	"slices"
	"strconv"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/score"
)

const sweepsTable = "sweeps"

type sweepJSON struct {
	Models          int                    `json:"models"`
	Failed          int                    `json:"failed"`
	Best            string                 `json:"best"`
	Earlier         spanJSON               `json:"earlier"`
	Later           spanJSON               `json:"later"`
	Winner          winnerJSON             `json:"winner"`
	RankCorrelation number                 `json:"rank_correlation"`
	Options         map[string][]levelJSON `json:"options"`
}

type spanJSON struct {
	From string `json:"from"`
	To   string `json:"to"`
	Days int    `json:"days"`
	Best string `json:"best"`
}

type winnerJSON struct {
	Model         string  `json:"model"`
	LaterRank     int     `json:"later_rank"`
	AgainstBest   gapJSON `json:"against_best"`
	PValue        number  `json:"p_value"`
	AgainstMedian gapJSON `json:"against_median"`
}

type gapJSON struct {
	Difference number `json:"difference"`
	Stderr     number `json:"difference_stderr"`
}

type levelJSON struct {
	Value  any    `json:"value"`
	Models int    `json:"models"`
	Best   string `json:"best"`
	gapJSON
	Earlier number `json:"earlier_difference"`
	Later   number `json:"later_difference"`
}

func newSweepsJSON(sweeps []core.Sweep) map[string]sweepJSON {
	gap := func(m score.Mean) gapJSON { return gapJSON{number(m.Value), number(m.Stderr)} }
	all := map[string]sweepJSON{}
	for _, s := range sweeps {
		span := func(p backtest.Span) spanJSON {
			return spanJSON{data.FormatDate(p.From), data.FormatDate(p.To), p.Periods, s.Models[p.Order[0]]}
		}
		options := map[string][]levelJSON{}
		for _, option := range s.Options {
			for _, l := range option.Levels {
				options[option.Name] = append(options[option.Name], levelJSON{
					l.Value, len(l.Models), s.Models[l.Models[0]], gap(l.Gap),
					number(shortfall(s.Earlier, l)), number(shortfall(s.Later, l)),
				})
			}
		}
		all[s.Name] = sweepJSON{
			Models: len(s.Models), Failed: s.Failed, Best: s.Models[s.Whole.Order[0]],
			Earlier: span(s.Earlier), Later: span(s.Later), RankCorrelation: number(s.RankCorrelation), Options: options,
			Winner: winnerJSON{
				s.Models[s.Winner], s.Later.Ranks[s.Winner], gap(s.AgainstBest), number(s.PValue), gap(s.AgainstMedian),
			},
		}
	}
	return all
}

// sweepsFile has a row for each model of each sweep, and a column for each option that any of them sweeps.
func sweepsFile(sweeps []core.Sweep, format output.Format) output.File {
	columns := []output.Column{
		output.Text("sweep"), output.Text("model"), output.Float("mean_loglik"), output.Float("earlier_loglik"),
		output.Float("later_loglik"), output.Int("rank"), output.Int("earlier_rank"), output.Int("later_rank"),
	}
	texts := map[string]bool{}
	for _, s := range sweeps {
		for _, option := range s.Options {
			texts[option.Name] = texts[option.Name] || !isNumeric(option)
		}
	}
	first, names := len(columns), slices.Sorted(maps.Keys(texts))
	for _, name := range names {
		if columns = append(columns, output.Float(name)); texts[name] {
			columns[len(columns)-1] = output.Text(name)
		}
	}
	return format.Table(sweepsTable, columns, func(yield func([]any) bool) {
		for _, s := range sweeps {
			for i, model := range s.Models {
				row := append([]any{
					s.Name, model, s.Whole.Means[i], s.Earlier.Means[i], s.Later.Means[i],
					s.Whole.Ranks[i], s.Earlier.Ranks[i], s.Later.Ranks[i],
				}, make([]any, len(names))...)
				for _, option := range s.Options {
					value := option.Values[i]
					if x, ok := value.(float64); ok && texts[option.Name] {
						value = strconv.FormatFloat(x, 'g', -1, 64)
					}
					row[first+slices.Index(names, option.Name)] = value
				}
				if !yield(row) {
					return
				}
			}
		}
	})
}
