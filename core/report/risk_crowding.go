package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/grid"
)

// ReadCrowding returns the last readings of a run's crowding jobs, given its folder or its summary.
func ReadCrowding(path string) (readings []assess.Crowding, _ error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, summaryName)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var summary struct {
		Crowding map[string]struct {
			Date      string
			Exposures []string
			Crowded   *bool
		}
	}
	if err := json.Unmarshal(text, &summary); err != nil {
		return nil, fmt.Errorf("%s is no %s as hyfa run writes it: %w", path, summaryName, err)
	}
	for _, name := range slices.Sorted(maps.Keys(summary.Crowding)) {
		job := summary.Crowding[name]
		r := assess.Crowding{Name: name, Exposures: job.Exposures, Judged: job.Crowded != nil}
		if r.Date, err = data.ParseDate(job.Date); err != nil {
			return nil, fmt.Errorf("%s: crowding %q: %w", path, name, err)
		}
		r.Crowded = r.Judged && *job.Crowded
		readings = append(readings, r)
	}
	if readings == nil {
		return nil, fmt.Errorf("%s has no crowding job; name the results of a study that has a crowding block", path)
	}
	return readings, nil
}

func (r Risk) crowdingNotes() []string {
	switch {
	case r.Crowded == nil:
		return nil
	case len(r.Crowded) == 0:
		return []string{"None of the model's factors is seen to be crowded."}
	}
	return []string{"The crowded factors are: " + grid.Printable(strings.Join(r.Crowded, ", ")) + "."}
}
