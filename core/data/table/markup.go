package table

import (
	"html"
	"regexp"
	"strconv"
	"strings"
)

// markup is the unread rest of a workbook's cells or strings. Its methods cut XML into slices of itself, since
// encoding/xml would take nine tenths of a workbook's time.
type markup string

type tag struct {
	name       string // without its namespace, and with a slash first if it ends an element
	attributes string
	isEmpty    bool // it ends its own element
}

// next passes the next tag. At the end, the tag has no name.
func (m *markup) next() (t tag) {
	_, rest, _ := cutAt(string(*m), '<')
	for strings.HasPrefix(rest, "!--") {
		_, rest, _ = strings.Cut(rest, "-->")
		_, rest, _ = cutAt(rest, '<')
	}
	inside, rest, _ := cutAt(rest, '>')
	*m = markup(rest)
	inside, t.isEmpty = strings.CutSuffix(inside, "/")
	start, end := 0, 0
	for ; end < len(inside) && inside[end] > ' '; end++ {
		if inside[end] == ':' {
			start = end + 1
		}
	}
	if t.name, t.attributes = inside[start:end], inside[end:]; start > 0 && inside[0] == '/' {
		t.name = "/" + t.name
	}
	return t
}

// each calls use with the name and value of each attribute.
func (t tag) each(use func(name, value string)) {
	for name, rest, more := cutAt(t.attributes, '='); more; name, rest, more = cutAt(rest, '=') {
		if rest = strings.TrimSpace(rest); rest != "" {
			var value string
			value, rest, _ = cutAt(rest[1:], rest[0])
			use(strings.TrimSpace(name), value)
		}
	}
}

// value passes the rest of a cell or a shared string, and returns its text: without a formula, with the runs of rich
// text joined, and without phonetic readings.
func (m *markup) value(opening tag) (text string) {
	for phonetic := false; !opening.isEmpty; {
		switch t := m.next(); t.name {
		case "", "/c", "/si":
			return text
		case "rPh", "/rPh":
			phonetic = t.name == "rPh" && !t.isEmpty
		case "v", "t":
			if !phonetic && !t.isEmpty {
				text += m.characters()
			}
		}
	}
	return text
}

// escape is how a workbook writes a character that XML cannot hold.
var escape = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// characters passes the text up to the next tag.
func (m *markup) characters() string {
	text, _, _ := cutAt(string(*m), '<')
	if *m = (*m)[len(text):]; !isBare(text) {
		text = escape.ReplaceAllStringFunc(html.UnescapeString(text), func(code string) string {
			r, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(r))
		})
	}
	if rest, ok := strings.CutPrefix(string(*m), "<![CDATA["); ok {
		literal, rest, _ := strings.Cut(rest, "]]>")
		*m = markup(rest)
		return text + literal
	}
	return text
}
