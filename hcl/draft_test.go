package hcl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/survey"
	"hyfa.dev/hyfa/hcl"
)

func TestADraftRunsAsItIs(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var paths []string
	for _, f := range []struct{ name, rows string }{
		{"p ${x}.csv", "date,A,B,C,D,E 20210104,10,20,30,40,50 20210105,11,19,31,42,49 20210106,10,21,33,41,48 " +
			"20210107,12,20,32,43,51 20210108,11,22,30,40,52 20210111,12,21,31,44,50 20210112,13,23,33,42,53"},
		{"styles.csv", "id,size A,1 B,2 C,4 D,3 E,7"},
		{"sectors.csv", "id,name,group A,a,oil B,b,oil C,c,gas D,d,gas E,e,gas"},
		{"trading.csv", "date,A,B,C,D,E 20210105,1,1,1,1,1 20210106,1,1,1,1,1"},
	} {
		path := filepath.Join(dir, f.name)
		must(os.WriteFile(path, []byte(strings.ReplaceAll(f.rows, " ", "\n")), 0o600))
		paths = append(paths, path)
	}
	draft, err := survey.NewDraft(t.Context(), paths, data.Returns{})
	must(err)
	text, err := hcl.Write(draft, dir)
	must(err)
	must(os.WriteFile(filepath.Join(dir, "study.hcl"), text, 0o600))
	file, err := hcl.Load(filepath.Join(dir, "study.hcl"), nil)
	must(err)
	library, err := session.NewLibrary(builtin.Components()...)
	must(err)
	comparison, err := core.Orchestrator{Provider: library}.Run(t.Context(), file.Study)
	must(err)
	if len(comparison.Summaries) != 4 || len(comparison.Audit.Readings) != 4 || file.Study.Data.Status == nil {
		t.Errorf("got %+v from\n%s", comparison, text)
	}
}
