package table

import "slices"

// Share returns a copy of the table that is unchanged by anything done to t. They hold the same text, and a column
// that one has coded is ready for the other, so only one of them may be in use at a time.
func (t *Table) Share() *Table {
	if t.coded == nil {
		t.coded = map[int]Coded[string]{}
	}
	t.Warnings = slices.Clip(t.Warnings)
	return new(*t)
}

// Follows reports whether the table is what opening its file with the options would give.
func (t *Table) Follows(options Options) bool {
	if slices.Contains(t.Header, options.Heading) && options.Heading != "" {
		options.Heading = t.options.Heading
	}
	return options == t.options
}
