package manual_test

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/internal/manual"
)

const root = "../.."

func TestLinksLeadSomewhere(t *testing.T) {
	pages, sections := manual.Pages(t, root), map[string]map[string]string{}
	for _, page := range pages {
		sections[page.Name] = page.Sections()
	}
	for _, page := range pages {
		for _, link := range manual.Links(page.Prose) {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page.Name
			if file != "" {
				target = path.Join(path.Dir(page.Name), file)
			}
			if _, err := os.Stat(path.Join(root, target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page.Name, link)
			} else if _, found := sections[target][anchor]; anchor != "" && !found {
				t.Errorf("%s links to %s, but that page has no such heading", page.Name, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	listed := manual.Links(manual.Read(t, root, "README.md").Sections()["documentation"])
	for _, page := range manual.Pages(t, root) {
		if page.Name != "README.md" && !slices.Contains(listed, page.Name) {
			t.Errorf("the README's table of pages lacks %s", page.Name)
		}
	}
}
