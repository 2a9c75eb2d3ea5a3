package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/report"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const nightlyStudy = `
returns {
  path = "prices.csv"
  kind = "prices"
}
universe { path = "members.csv" }
exposures "styles" { path = "styles.csv" }
industries "sector" { path = "sectors.csv" }
model "hybrid" {
  estimator "hfa" { factors = 5 }
  selector "greedy" {}
}
backtest {
  from   = %q
  warmup = 4
}
`

// firstNight is the number of rows at the first update. Fifty more follow, and the walk scores a row after the last.
const firstNight = rt.VendorRows - 51

// desk is a folder with a study, a vendor's files, and the updates' folder, out.
type desk struct {
	*testing.T
	*rt.Vendor
	dir, out string
}

func newDesk(t *testing.T, rows int) *desk {
	d := &desk{T: t, Vendor: rt.NewVendor(), dir: t.TempDir()}
	d.out = filepath.Join(d.dir, "out")
	rt.Check(t, os.WriteFile(filepath.Join(d.dir, "study.hcl"), fmt.Appendf(nil, nightlyStudy, d.Date(firstNight)), 0o600))
	d.receive(rows)
	return d
}

func (d *desk) receive(rows int) { d.Write(d.T, d.dir, rows) }

func (d *desk) command(flags ...string) *exec.Cmd {
	cmd := exec.Command("hyfa", append([]string{"update", "study.hcl", "--out", "out"}, flags...)...)
	cmd.Dir = d.dir
	return cmd
}

// update must succeed, and say the given phrase.
func (d *desk) update(phrase string, flags ...string) {
	d.Helper()
	if printed, err := d.command(flags...).CombinedOutput(); err != nil || !bytes.Contains(printed, []byte(phrase)) {
		d.Fatalf("want %q, got %v:\n%s", phrase, err, printed)
	}
}

// files returns the content of each file in out.
func (d *desk) files() map[string]string {
	entries, err := os.ReadDir(d.out)
	rt.Check(d, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			files[entry.Name()] = readFile(d.T, d.out, entry.Name())
		}
	}
	return files
}

// restore makes out hold the given files alone.
func (d *desk) restore(files map[string]string) {
	rt.Check(d, os.RemoveAll(d.out))
	rt.Check(d, os.Mkdir(d.out, 0o700))
	for name, content := range files {
		rt.Check(d, os.WriteFile(filepath.Join(d.out, name), []byte(content), 0o600))
	}
}

// modelFile is the part of model.json that the tests read.
type modelFile struct {
	Date     string
	Periods  int
	Loglik   float64
	Selected []string
}

func TestFiftyRealUpdatesEqualTheWalkForward(t *testing.T) {
	t.Parallel()
	d := newDesk(t, rt.VendorRows)
	scores, err := csv.NewReader(strings.NewReader(
		readFile(t, runHyfa(t, "run", filepath.Join(d.dir, "study.hcl")), "scores.csv"))).ReadAll()
	rt.Check(t, err)
	rt.Equal(t, "the columns", scores[0][:6], []string{"date", "model", "loglik", "fit_loglik", "assets", "selected"})
	rt.Equal(t, "the days", len(scores[1:]), 51)

	phrase, choices := "with a new state", map[string]bool{}
	for night, score := range scores[1:] {
		d.receive(firstNight + night)
		d.update(phrase, "--workers", strconv.Itoa(1+night%2))
		model := readJSON[modelFile](t, d.out, "model.json")
		rt.Equal(t, "the model for "+score[0],
			[]string{strconv.FormatFloat(model.Loglik, 'g', -1, 64), strings.Join(model.Selected, ";")},
			[]string{score[3], score[5]})
		phrase, choices[score[5]], d.Reversed = "carried on from "+model.Date, true, !d.Reversed
		if night == 25 {
			d.Recent = 3
		}
	}
	rt.Equal(t, "the selector changed its mind", len(choices) > 1, true)
}

func TestASecondUpdateChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, firstNight)
	d.update("with a new state")
	d.Recent, d.Rescaled = 2, 0.02
	d.receive(firstNight + 1)
	d.update("prices.csv was completed with 61 rows from the saved state")

	before, stamps := d.files(), map[string]os.FileInfo{}
	for name := range before {
		stamps[name], _ = os.Stat(filepath.Join(d.out, name))
	}
	d.update("is up to date")
	rt.Equal(t, "the files are the same", maps.Equal(d.files(), before), true)
	for name, was := range stamps {
		now, err := os.Stat(filepath.Join(d.out, name))
		rt.Check(t, err)
		rt.Equal(t, name+" was left alone", os.SameFile(now, was) && now.ModTime().Equal(was.ModTime()), true)
	}

	rt.Check(t, os.WriteFile(filepath.Join(d.out, "exposures.csv"), []byte("saved by a spreadsheet"), 0o600))
	d.update("written again from its state")
	rt.Equal(t, "the exposures", d.files()["exposures.csv"], before["exposures.csv"])

	holdings := filepath.Join(d.dir, "holdings.csv")
	rt.Check(t, os.WriteFile(holdings, []byte("asset,weight\na8,0.5\na9,0.5\n"), 0o600))
	runHyfa(t, "risk", d.out, holdings)
}

func TestAStateThatCannotBeReadIsLeftAlone(t *testing.T) {
	t.Parallel()
	d := newDesk(t, firstNight)
	d.update("with a new state")
	d.receive(firstNight + 1)
	files := d.files()
	whole := files[report.StateName]
	for want, state := range map[string]string{
		"does not match its checksum; put back a copy": whole[:len(whole)/2],
		"has format 999":             strings.Replace(whole, "1", "999", 1),
		"the file is none of hyfa's": "",
	} {
		files[report.StateName] = state
		d.restore(files)
		printed, err := d.command().CombinedOutput()
		rt.Fails(t, fmt.Errorf("%w: %s", err, printed), "exit status 1", report.StateName, want)
		rt.Equal(t, "the files are the same", maps.Equal(d.files(), files), true)
	}
}

// The states in testdata/states were written by earlier releases, and must never be made again. A new format adds a
// folder. Beside them are the last rows that they took in, and one more.
func TestStatesOfEveryFormatGoOn(t *testing.T) {
	type stored struct {
		Model modelFile // as it was exported with the state
		Next  float64   // the log-likelihood that the next update had then
	}
	folders, _ := filepath.Glob("testdata/states/*")
	rt.Equal(t, "the oldest format", filepath.Base(folders[0]), "1")
	for _, folder := range folders {
		for name, want := range readJSON[map[string]stored](t, folder, "models.json") {
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
				t.Parallel()
				d := &desk{T: t, dir: filepath.Join(t.TempDir(), "desk")}
				d.out = filepath.Join(d.dir, "out")
				rt.Check(t, os.CopyFS(d.dir, os.DirFS(folder)))
				d.restore(map[string]string{report.StateName: readFile(t, folder, name+".hyfa")})

				d.update("written again from its state", "--model", name, "--date", want.Model.Date)
				rt.Equal(t, "the stored model", readJSON[modelFile](t, d.out, "model.json"), want.Model)
				d.update("carried on from "+want.Model.Date, "--model", name)
				next := readJSON[modelFile](t, d.out, "model.json")
				rt.Equal(t, "the periods", next.Periods, want.Model.Periods+1)
				rt.Near(t, "the next log-likelihood", next.Loglik, want.Next, 0.05)
			})
		}
	}
}
