package page_test

import (
	"fmt"
	"log"
	"strings"

	"hyfa.dev/hyfa/core/report/page"
)

// A page is sections of blocks, and whatever they say stays text.
func ExamplePage() {
	holdings := page.Section{Title: "Holdings"}
	holdings.Add(page.Headline("One name"), page.Table{
		Columns: page.Columns(page.Words, "Asset", "Weight"),
		Rows:    [][]page.Cell{page.Cells("<AT&T>", "100%")},
	})
	var html strings.Builder
	if err := (page.Page{Title: "My fund", Sections: []page.Section{holdings}}).Write(&html); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(html.String(), "&lt;AT&amp;T&gt;"))
	// Output: true
}
