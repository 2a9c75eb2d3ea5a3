package risk

import "slices"

// Input is a kind of data, besides returns and exposures, that an option may name.
type Input string

// The kinds of input.
const (
	InputSeries Input = "series" // see History.Series
	InputField  Input = "field"  // see History.Field
)

// Names returns the names of data in an option's resolved value. Empty text names nothing.
func (o Option) Names(options Options) []string {
	if o.Reads == "" {
		return nil
	}
	if name, _ := options[o.Name].(string); name != "" {
		return []string{name}
	}
	names, _ := options[o.Name].([]string)
	return names
}

// Needs returns the capabilities of the component under resolved options: its Fields and Series also have those
// that the options name.
func (d Description) Needs(options Options) Capabilities {
	needs := d.Capabilities
	for _, option := range d.Options {
		names := &needs.Series
		if option.Reads == InputField {
			names = &needs.Fields
		}
		for _, name := range option.Names(options) {
			if !slices.Contains(*names, name) {
				*names = append(slices.Clip(*names), name)
			}
		}
	}
	return needs
}
