package page

// Table has a cell in each row for each of its columns.
type Table struct {
	Title   string
	Columns []Column
	Rows    [][]Cell
}

// Column describes a column of a table. Neighbours with the same Group share a heading above their own.
type Column struct {
	Title, Group string
	Kind         Kind
}

// Kind says how a column is set.
type Kind string

// The kinds of column.
const (
	Figures Kind = ""        // to the right, on one line
	Words   Kind = "words"   // to the left, wrapped
	Drawing Kind = "drawing" // takes the width that is left
)

// Cell is a text or a drawing.
type Cell struct {
	Text    string
	Link    string // the ID of a Fold that the text leads to
	Aside   string // fainter, after the text
	Rank    int    // a numbered badge before the text; 0 is none
	Ink     Ink    // of the badge
	Tone    Tone
	Drawing Block
}

// Tone draws the eye to a figure, by colour and by weight.
type Tone string

// The tones.
const (
	Plain    Tone = ""
	Strong   Tone = "strong"
	High     Tone = "high"
	VeryHigh Tone = "high very"
	Low      Tone = "low"
	VeryLow  Tone = "low very"
)

// Cells returns a plain cell for each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Columns returns columns of one kind.
func Columns(kind Kind, titles ...string) []Column {
	columns := make([]Column, len(titles))
	for i, title := range titles {
		columns[i] = Column{Title: title, Kind: kind}
	}
	return columns
}

type group struct {
	Title string
	Span  int
}

func (t Table) layout() (string, any) {
	var groups []group
	for _, c := range t.Columns {
		if len(groups) == 0 || groups[len(groups)-1].Title != c.Group {
			groups = append(groups, group{Title: c.Group})
		}
		groups[len(groups)-1].Span++
	}
	if len(groups) == 1 && groups[0].Title == "" {
		groups = nil
	}
	return "table", struct {
		Table
		Groups []group
	}{t, groups}
}
