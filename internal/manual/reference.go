package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Reference is docs/study.md: the sections of that page, by anchor.
type Reference map[string]string

// ReadReference reads it from the repository at root.
func ReadReference(t testing.TB, root string) Reference {
	t.Helper()
	return Read(t, root, "docs/study.md").Sections()
}

// Setting is an attribute, a block or an option, as the reference gives it.
type Setting struct {
	Name     string // for a block that takes a label, followed by ` "NAME"`
	Section  string // for a block, the anchor of the section that describes it
	Required bool
	Default  string // in HCL; empty if the reference describes it in words
	Row      string // all that is said of it
}

// Settings returns what the tables of a section list; that of the whole study is "blocks". The first cell of a row
// names attributes, or links to a block's section, or links in plain words to settings that several blocks share.
func (r Reference) Settings(section string) (settings []Setting) {
	for _, row := range r.Rows(section, "Attribute", "Block") {
		names, links := Code(row[0]), Links(row[0])
		var target string
		if len(links) > 0 {
			target = strings.TrimPrefix(links[0], "#")
		}
		if len(names) == 0 {
			settings = append(settings, r.Settings(target)...)
		}
		for i, name := range names {
			s := setting(name, row[1], i, row)
			s.Section = target
			settings = append(settings, s)
		}
	}
	return settings
}

// Options returns the options that a section gives to one component.
func (r Reference) Options(section, component string) (options []Setting) {
	for _, row := range r.Rows(section, "Option") {
		if i := slices.Index(Code(row[1]), component); i >= 0 {
			options = append(options, setting(strings.Trim(row[0], "`"), row[2], i, row))
		}
	}
	return options
}

var onlyCode = regexp.MustCompile("^`[^`]+`(, `[^`]+`)*$")

// setting reads a cell of defaults, which has one for the whole row, or one for each of its names.
func setting(name, defaults string, i int, row []string) Setting {
	s := Setting{Name: name, Required: defaults == "required", Row: strings.Join(row, " | ")}
	if onlyCode.MatchString(defaults) {
		values := Code(defaults)
		s.Default = values[min(i, len(values)-1)]
	}
	return s
}

// Rows returns the cells of those tables of a section whose first column has one of the headings.
func (r Reference) Rows(section string, headings ...string) (rows [][]string) {
	for paragraph := range strings.SplitSeq(r[section], "\n\n") {
		lines := strings.Split(strings.TrimSpace(paragraph), "\n")
		if len(lines) > 2 && slices.Contains(headings, cells(lines[0])[0]) {
			for _, line := range lines[2:] {
				rows = append(rows, cells(line))
			}
		}
	}
	return rows
}

func cells(line string) (row []string) {
	for cell := range strings.SplitSeq(strings.Trim(line, "|"), "|") {
		row = append(row, strings.TrimSpace(cell))
	}
	return row
}
