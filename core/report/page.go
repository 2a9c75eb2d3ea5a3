package report

import (
	_ "embed"
	"html/template"
	"io"

	"hyfa.dev/hyfa/core"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Parse(pageSource))

// pageFile is one HTML page that loads nothing, so that it can be mailed or opened offline.
func pageFile(name string, c *core.Comparison) File {
	return File{Name: name, Write: func(w io.Writer) error {
		v := newView(c)
		v.Notes = append(v.Notes, c.Warnings...)
		for _, r := range c.Records {
			if r.Err != nil {
				v.Notes = append(v.Notes, r.Name+": "+r.Err.Error())
			}
			for _, warning := range r.Warnings {
				v.Notes = append(v.Notes, r.Name+": "+warning)
			}
		}
		return page.Execute(w, v)
	}}
}
