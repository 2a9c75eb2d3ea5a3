//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// manualFiles returns a folder with what the pages take for granted: the examples, and a user's own files.
func manualFiles(t *testing.T) string {
	examples, err := filepath.Abs(filepath.Join(repository, "examples"))
	rt.Check(t, err)
	r := &reader{T: t, dir: t.TempDir()}
	shell(t, r.dir, `mkdir examples
		cp -R "$examples"/*.hcl "$examples/data" examples
		cp examples/data/market/*.csv examples/data/portfolio/*.csv .
		cp prices.csv market_values.csv`, "examples="+examples)

	// The pages speak of a plugin of the user's own. It is built only if they start it, and only once.
	script := fmt.Sprintf(`#!/bin/sh
		built=%q
		[ -x "$built" ] || go build -C %q -o "$built"
		exec "$built" "$@"`, filepath.Join(t.TempDir(), "plugin"), filepath.Join(examples, "plugin"))
	rt.Check(t, os.WriteFile(filepath.Join(r.dir, "my-estimator"), []byte(script), 0o700))

	var weekdays, months []string
	for day := time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2025; day = day.AddDate(0, 0, 1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			weekdays = append(weekdays, day.Format("20060102"))
		}
		if day.Day() == 1 {
			months = append(months, day.Format("200601"))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	r.save("F-F_Research_Data_Factors_daily.CSV", factorFile(random, weekdays))
	r.save("F-F_Research_Data_Factors.CSV", factorFile(random, months))
	r.save("monthly.csv", monthlyPanel(random, months))
	return r.dir
}

// factorFile has random numbers, laid out as in Kenneth French's library.
func factorFile(random *rand.Rand, dates []string) string {
	var file strings.Builder
	file.WriteString("These factors are simulated.\n\n,Mkt-RF,SMB,HML,RF\n")
	for _, date := range dates {
		fmt.Fprintf(&file, "%s,%.2f,%.2f,%.2f,0.01\n", date, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
	}
	return file.String()
}

// monthlyPanel has returns and characteristics in one long table, with next month's return among them.
func monthlyPanel(random *rand.Rand, months []string) string {
	var file strings.Builder
	file.WriteString("date,asset,ret_1m,fwd_ret_1m,float_mcap,turnover\n")
	for asset := range 40 {
		next := 0.05 * random.NormFloat64()
		for _, month := range months {
			present := next
			next = 0.05 * random.NormFloat64()
			fmt.Fprintf(&file, "%s,A%02d,%.4f,%.4f,%.0f,%.3f\n",
				month, asset, present, next, 1e9*(1+random.Float64()), random.Float64())
		}
	}
	return file.String()
}
