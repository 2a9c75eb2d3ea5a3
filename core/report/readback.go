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

// IsJobWeights reports whether a file is the weights that a job wrote, as the summary beside it shows.
func IsJobWeights(path string) bool {
	name, isWeights := strings.CutSuffix(data.Stem(path), "_"+weightsTable)
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), summaryName)) // without one, it is not
	var jobs jobsJSON
	return isWeights && json.Unmarshal(text, &jobs) == nil &&
		(jobs.Tracking[name] != nil || jobs.Optimizations[name] != nil)
}
