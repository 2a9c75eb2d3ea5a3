package report

import "fmt"

// Of a study with many models, the terminal and the page show the best few. The other files have them all.
const mostModels, mostPrinted = 30, 20

// leadersNote says that only some of the models are shown, if that is so.
func leadersNote(shown, all int) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf("These are the best %d of %d models; %s has them all.", shown, all, summaryName)
}

// firstFew cuts a long list short, and counts the rest.
func firstFew(items []string, most int) []string {
	if len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}
