package risk

// Options are the values of a component's options, by name: bool, string, int, float64, or a list of strings
// ([]string or []any). A whole float64 serves as an int, and an int as a float64.
type Options map[string]any
