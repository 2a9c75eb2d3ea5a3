// Package page writes a report as one HTML file that loads nothing and runs no script.
//
// A job adds a [Section] made of blocks: words, tables and charts. Every string in them is shown as text, never
// as markup. Charts are inline SVG that stretches to the page's width while its lettering keeps its size.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"hyfa.dev/hyfa/internal/grid"
)

// Page is a whole report.
type Page struct {
	Title, Subtitle, Footer string
	Sections                []Section
}

// Section is a heading and what stands below it. One with no blocks is left out.
type Section struct {
	Title  string
	Blocks []Block
}

// Add appends blocks to the section.
func (s *Section) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// Block is a part of a section, or a small drawing in a table's cell.
type Block interface {
	// layout returns the name of a template in page.html, and what to fill it with.
	layout() (name string, content any)
}

type (
	// Headline is the one sentence that a reader must not miss.
	Headline string
	// Text is a paragraph.
	Text string
	// Note is small print, on how to read the block before it.
	Note string
	// List is a list of items, whose line breaks are kept.
	List []string
	// Tiles are a few key figures in a row.
	Tiles []Tile
	// Panels are charts in two columns.
	Panels []Block
	// Legend names the lines of the charts after it.
	Legend []Key
	// Chips are many small figures, each after its label.
	Chips []Tile
)

// Fold shows only its title until it is opened, or a link to its ID is followed.
type Fold struct {
	ID, Title, Aside string
	Open             bool
	Blocks           []Block
}

// Tile is a key figure.
type Tile struct {
	Figure, Label string
	Tone          Tone
}

// Key is the name of a line or point, and its look.
type Key struct {
	Name string
	Ink  Ink
}

// Ink is a colour, and on paper a pattern of dashes. They are numbered from 1 to Inks; 0 is a faint grey.
type Ink int

// Inks is how many colours can be told apart.
const Inks = 6

func (h Headline) layout() (string, any) { return "headline", h }
func (t Text) layout() (string, any)     { return "text", t }
func (n Note) layout() (string, any)     { return "note", n }
func (l List) layout() (string, any)     { return "list", l }
func (t Tiles) layout() (string, any)    { return "tiles", t }
func (p Panels) layout() (string, any)   { return "panels", p }
func (l Legend) layout() (string, any)   { return "legend", l }
func (c Chips) layout() (string, any)    { return "chips", c }
func (f Fold) layout() (string, any)     { return "fold", f }

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
)

// templates are parsed on first use, since every plugin process is this binary too.
var templates = sync.OnceValue(func() *template.Template {
	t := template.New("page")
	return template.Must(t.Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		"show": func(b Block) (template.HTML, error) {
			var escaped strings.Builder
			name, content := b.layout()
			err := t.ExecuteTemplate(&escaped, name, content)
			return template.HTML(escaped.String()), err
		},
	}).Parse(markup))
})

// Write writes the page. No character in it can reorder a line, or steer a terminal that shows the file.
func (p Page) Write(w io.Writer) error {
	var whole strings.Builder
	if err := templates().Execute(&whole, p); err != nil {
		return err
	}
	_, err := io.WriteString(w, grid.PrintableLines(whole.String()))
	return err
}
