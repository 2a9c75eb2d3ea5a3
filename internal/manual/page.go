// Package manual reads the project's Markdown pages, so that tests can hold them to the code.
package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// Page is one Markdown file.
type Page struct {
	Name   string // its path in the repository
	Prose  string // all but its fenced blocks
	Blocks []Block
}

// Block is a fenced block.
type Block struct {
	Place    string // file:line
	Language string
	Title    string // the file to save it as, from ```go title="main.go"
	Note     string // the HTML comment on the line above it
	Text     string
}

var (
	fenced    = regexp.MustCompile("(?ms)^ *(?:<!-- ([^\n]*) -->\n *)?```(\\w*)(?: title=\"(.*?)\")?\n(.*?)^ *```$")
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	codeSpan  = regexp.MustCompile("`([^`]+)`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// Pages reads every page of the repository at root.
func Pages(t testing.TB, root string) (pages []Page) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Fatalf("there is no %s in %s", pattern, root)
		}
		for _, path := range paths {
			name, err := filepath.Rel(root, path)
			rt.Check(t, err)
			pages = append(pages, Read(t, root, filepath.ToSlash(name)))
		}
	}
	return pages
}

// Read reads one page.
func Read(t testing.TB, root, name string) Page {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(root, name))
	rt.Check(t, err)
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	page := Page{Name: name, Prose: fenced.ReplaceAllString(text, "")}
	if strings.Contains(page.Prose, "```") {
		t.Fatalf("%s has a fence that is not understood", name)
	}
	for _, at := range fenced.FindAllStringIndex(text, -1) {
		parts := fenced.FindStringSubmatch(text[at[0]:at[1]])
		page.Blocks = append(page.Blocks, Block{
			Place: fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:at[0]], "\n")),
			Note:  parts[1], Language: parts[2], Title: parts[3], Text: parts[4],
		})
	}
	return page
}

// Sections returns the prose below each heading, by the anchor that GitHub gives it.
func (p Page) Sections() map[string]string {
	sections, seen := map[string]string{}, map[string]int{}
	bodies := heading.Split(p.Prose, -1)[1:]
	for i, title := range captures(heading, p.Prose) {
		anchor := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor += fmt.Sprint("-", seen[anchor]-1)
		}
		sections[anchor] = bodies[i]
	}
	return sections
}

// Code returns the pieces of inline code in some prose.
func Code(prose string) []string { return captures(codeSpan, prose) }

// Links returns the targets of the links and images in some prose.
func Links(prose string) []string { return captures(link, prose) }

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
