package hcl

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hyfa.dev/hyfa/internal/manual"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// accepted lists all that a study may hold, in lines such as "track index { } path, required".
// It decodes an empty block of every type, to see what each asks for.
func accepted() (lines []string) {
	file := &File{sources: map[string]*hcl.File{}, places: map[place]hcl.Range{}}
	d := &decoder{File: file, declared: map[place]hcl.Range{}}
	var within string
	d.onSchema = func(b *block, settings []setting, types []blockType) {
		outer := within
		for _, s := range settings {
			lines = append(lines, line(outer+s.name, s.required))
		}
		for _, t := range types {
			within = outer + strings.TrimSuffix(t.example(), " { ... }") + " { } "
			lines = append(lines, line(within, t.required))
			clear(d.declared)
			t.decode(b.inner(&hclsyntax.Block{Body: &hclsyntax.Body{}}, t))
		}
		within = outer
	}
	d.study(&hclsyntax.Body{}, nil)
	return lines
}

// documented lists the same from the reference.
func documented(reference manual.Reference, section, within string) (lines []string) {
	for _, s := range reference.Settings(section) {
		if s.Section == "" {
			lines = append(lines, line(within+s.Name, s.Required))
			continue
		}
		inner := within + s.Name + " { } "
		lines = append(append(lines, line(inner, s.Required)), documented(reference, s.Section, inner)...)
	}
	return lines
}

func line(path string, required bool) string {
	if required {
		return strings.TrimSpace(path) + ", required"
	}
	return strings.TrimSpace(path)
}

func TestTheReferenceHasEveryBlockAndAttributeOnce(t *testing.T) {
	inCode, inDocs := accepted(), documented(manual.ReadReference(t, ".."), "blocks", "")
	rt.Equal(t, "inner blocks are reached", slices.Contains(inCode, `track "NAME" { } index { } path, required`), true)
	for _, l := range inCode {
		if at := slices.Index(inDocs, l); at >= 0 {
			inDocs = slices.Delete(inDocs, at, at+1)
		} else {
			t.Errorf("docs/study.md lacks: %s", l)
		}
	}
	for _, l := range inDocs {
		t.Errorf("docs/study.md repeats this, or the code lacks it: %s", l)
	}
}

func TestTheReferenceHasEveryFunction(t *testing.T) {
	var listed []string
	for _, row := range manual.ReadReference(t, "..").Rows("expressions", "For") {
		listed = append(listed, manual.Code(row[1])...)
	}
	rt.Equal(t, "the functions", slices.Sorted(slices.Values(listed)), slices.Sorted(maps.Keys(functions)))
}
