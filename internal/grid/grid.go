// Package grid draws tables for a terminal.
package grid

import (
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Longer cells wrap, which keeps a table within about 110 columns.
const (
	widestName  = 28
	widestValue = 72
)

// Grid is a table whose first column holds names.
type Grid struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Figures draws the grid below its title, with the other columns aligned to the right.
func (g Grid) Figures() string { return g.draw(text.AlignRight) }

// Words draws it with them aligned to the left.
func (g Grid) Words() string { return g.draw(text.AlignLeft) }

func (g Grid) draw(align text.Align) string {
	if len(g.Rows) == 0 {
		return g.Title
	}
	t := table.NewWriter()
	t.SetStyle(table.StyleRounded)
	t.Style().Format.Header = text.FormatDefault
	columns := []table.ColumnConfig{{Number: 1, Align: text.AlignLeft, WidthMax: widestName}}
	for number := 2; number <= len(g.Header); number++ {
		columns = append(columns, table.ColumnConfig{
			Number: number, Align: align, AlignHeader: align, WidthMax: widestValue, WidthMaxEnforcer: text.WrapSoft,
		})
	}
	t.SetColumnConfigs(columns)
	t.AppendHeader(row(g.Header))
	for _, cells := range g.Rows {
		t.AppendRow(row(cells))
	}
	return strings.TrimPrefix(g.Title+"\n"+t.Render(), "\n")
}

func row(cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = Printable(cell)
	}
	return row
}

// Printable replaces the characters that would steer a terminal or reorder a line. Names come from files and plugins.
func Printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}

// PrintableLines is Printable for text that keeps its line breaks. A tab becomes spaces.
func PrintableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = Printable(strings.TrimRight(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
