//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"hyfa.dev/hyfa/internal/manual"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/plugins/host"
)

// The defaults are spread over the engines, so they are checked by their effect: a study that spells out every one
// that the reference gives must write the same tables as a study that leaves them out.
func TestTheReferenceGivesTheRealDefaults(t *testing.T) {
	t.Parallel()
	reference, bare := manual.ReadReference(t, repository), readFile(t, "testdata", "defaults.hcl")
	file, problems := hclwrite.ParseConfig([]byte(bare), "defaults.hcl", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	spelt := map[string]bool{"plugin": true} // its one default changes no table, and is checked below
	spellDefaults(reference, "blocks", file.Body(), spelt)
	for section := range reference {
		if !spelt[section] && !strings.HasSuffix(section, "-settings") &&
			slices.ContainsFunc(reference.Settings(section), func(s manual.Setting) bool { return s.Default != "" }) {
			t.Errorf("testdata/defaults.hcl needs a block for the section %s", section)
		}
	}

	r := &reader{T: t, dir: t.TempDir()}
	r.save("bare.hcl", bare)
	r.save("spelt.hcl", string(file.Bytes()))
	r.run(`hyfa simulate --statements --gaps --assets 30 --periods 1000 --seed 1 --out .
		awk -F, '{s = 0; for (i = 2; i <= NF; i++) s += $i; print $1 "," (NR == 1 ? "index" : s)}' prices.csv > index.csv
		awk -F, '{print $1 "," (NR == 1 ? "expected" : NR / 1e5)}' sectors.csv > expected.csv
		hyfa run bare.hcl
		hyfa run spelt.hcl`)
	tables, _ := filepath.Glob(filepath.Join(r.dir, "bare.out", "*.csv"))
	rt.Equal(t, "every job wrote tables", len(tables) >= 14, true)
	for _, table := range tables {
		if name := filepath.Base(table); readFile(t, table) != readFile(t, r.dir, "spelt.out", name) {
			t.Errorf("%s changes when the defaults of docs/study.md are spelt out", name)
		}
	}

	type importances struct {
		Predictions map[string]struct{ Importance any }
	}
	rt.Equal(t, "the importances, which no table has",
		readJSON[importances](t, r.dir, "spelt.out", "summary.json"),
		readJSON[importances](t, r.dir, "bare.out", "summary.json"))

	settings := reference.Settings("plugin")
	timeout := settings[slices.IndexFunc(settings, func(s manual.Setting) bool { return s.Name == "timeout" })]
	duration, err := time.ParseDuration(strings.Trim(timeout.Default, `"`))
	rt.Check(t, err)
	rt.Equal(t, "a plugin's timeout", duration, host.DefaultTimeout)
}

// spellDefaults sets what a block leaves out to its documented default, and notes the sections that it has seen.
func spellDefaults(reference manual.Reference, section string, body *hclwrite.Body, seen map[string]bool) {
	seen[section] = true
	for _, s := range reference.Settings(section) {
		if s.Default != "" && body.GetAttribute(s.Name) == nil {
			body.SetAttributeRaw(s.Name, hclwrite.Tokens{{Bytes: []byte(s.Default)}})
		}
		for _, inner := range body.Blocks() {
			if inner.Type() == strings.Fields(s.Name)[0] {
				spellDefaults(reference, s.Section, inner.Body(), seen)
			}
		}
	}
}
