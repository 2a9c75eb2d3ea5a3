package report_test

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	rt "hyfa.dev/hyfa/internal/risktest"
)

//go:embed testdata/inspect.js
var inspection string

// rendered is what the inspection finds.
type rendered struct {
	Title, Factors        string
	Headings, Ranking     []string
	Dots                  int
	LeadFalls             []float64 // of each line of the first chart, from its start to its end
	Dashed, Dark, Chinese bool

	Injected, Collisions, Faint, Tiny, Cut []string
}

func openChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium in PATH, and a Chinese font; on Debian: apt-get install chromium fonts-noto-cjk")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...) // the page must work offline
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	rt.Check(t, chromedp.Do(ctx))
	return ctx
}

func TestThePageInChromium(t *testing.T) {
	browser := openChromium(t)
	for _, models := range []int{2, 30} {
		c, path := backtestOf(t, models, 20, 200), filepath.Join(t.TempDir(), "report.html")
		rt.Check(t, os.WriteFile(path, []byte(pageOf(t, c)), 0o666))
		var ranking []string
		for _, s := range c.Summaries {
			ranking = append(ranking, s.Name)
		}
		for _, view := range []struct {
			media, scheme string
			width         int64
		}{{"screen", "light", 1200}, {"screen", "dark", 900}, {"print", "dark", 688}} { // A4, less its margins
			t.Run(fmt.Sprint(models, "_", view.media, "_", view.scheme), func(t *testing.T) {
				_, err := chromedp.Call(browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
					Media: view.media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}},
				})
				rt.Check(t, err)
				address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
				rt.Check(t, chromedp.Do(browser, chromedp.EmulateViewport(view.width, 900), chromedp.Navigate(address.String())))
				got, err := chromedp.Run(browser, chromedp.Evaluate[rendered](inspection))
				rt.Check(t, err)
				rt.Equal(t, "the ranking", got.Ranking, ranking)
				rt.Equal(t, "the dots", got.Dots, models)
				rt.Equal(t, "dark", got.Dark, view.media == "screen" && view.scheme == "dark")
				rt.Equal(t, "dashed", got.Dashed, view.media == "print")
				got.checkSound(t)
			})
		}
	}
}

func (r rendered) checkSound(t *testing.T) {
	rt.Equal(t, "the title", r.Title, "Risk model comparison")
	rt.Equal(t, "the sections", r.Headings, []string{
		"Verdict", "Cumulative score differences", "Bias", "Factors chosen over time", "Variance explained",
		"Accuracy against cost", "Tails, horizons and QLIKE", "Warnings", "Settings",
	})
	wantParts(t, r.Factors, awkwardFactors...)
	rt.Equal(t, "Chinese has a font", r.Chinese, true)
	if r.LeadFalls[0] != 0 || r.LeadFalls[len(r.LeadFalls)-1] <= 0 {
		t.Errorf("the best model's line should be level and the last should fall, but they fall by %v", r.LeadFalls)
	}
	for fault, found := range map[string][]string{
		"markup from a name": r.Injected, "labels that collide": r.Collisions, "too little contrast": r.Faint,
		"too small to read": r.Tiny, "beyond the page's edge": r.Cut,
	} {
		if len(found) > 0 {
			t.Errorf("%s: %q", fault, found[:min(len(found), 8)])
		}
	}
}
