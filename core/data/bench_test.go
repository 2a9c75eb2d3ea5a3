package data_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// layouts save random returns in each way.
var layouts = map[string]func(b *testing.B, dates []time.Time, assets []string) data.Source{
	"wide": func(b *testing.B, dates []time.Time, assets []string) data.Source {
		return file(b, wideRows(dates, assets))
	},
	"long": func(b *testing.B, dates []time.Time, assets []string) data.Source {
		text := []byte("date,ticker,ret")
		for _, date := range dates {
			for _, asset := range assets {
				text = appendReturn(fmt.Appendf(text, " %s,%s", data.FormatDate(date), asset))
			}
		}
		return file(b, string(text))
	},
	"folder": func(b *testing.B, dates []time.Time, assets []string) data.Source {
		files := map[string]string{}
		for _, asset := range assets {
			files[asset+".csv"] = wideRows(dates, []string{"ret"})
		}
		return data.Source{Path: folder(b, files)}
	},
}

func appendReturn(text []byte) []byte { return fmt.Appendf(text, ",%.6f", 0.02*rand.NormFloat64()) }

func wideRows(dates []time.Time, assets []string) string {
	text := []byte("date," + strings.Join(assets, ","))
	for _, date := range dates {
		text = date.AppendFormat(append(text, ' '), time.DateOnly)
		for range assets {
			text = appendReturn(text)
		}
	}
	return string(text)
}

func BenchmarkLoad(b *testing.B) {
	for _, layout := range []string{"wide", "long", "folder"} {
		sizes := [][2]int{{250, 50}, {1600, 500}}
		if layout == "wide" { // the others would take long to write
			sizes = append(sizes, [2]int{2500, 5000})
		}
		for _, size := range sizes {
			b.Run(fmt.Sprintf("%s/%dx%d", layout, size[0], size[1]), func(b *testing.B) {
				source := layouts[layout](b, rt.Dates(size[0]), rt.Names("S", size[1]))
				b.ReportAllocs()
				for b.Loop() {
					mustLoad(b, data.Spec{Returns: data.Returns{Source: source, Kind: data.Log}})
				}
			})
		}
	}
}
