package survey

import (
	"errors"
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/data"
)

// Draft is a first study for some files.
type Draft struct {
	Files       []*data.Profile
	Factors     int  // for a statistical model
	Hybrid      bool // the exposures leave room for hfa and ols
	Statistical int  // for hfa
}

// NewDraft sizes models to the files, of which exactly one must hold prices or returns.
func NewDraft(files []*data.Profile) (*Draft, error) {
	fundamental, single := 0, map[data.Role]*data.Profile{}
	for _, f := range files {
		if f.Role == data.ExposuresRole || f.Role == data.IndustriesRole {
			fundamental += len(f.Numbers) + len(f.Labels)
			continue
		}
		if other := single[f.Role]; other != nil {
			return nil, fmt.Errorf("both %s and %s would be the %s block; name one, or else their folder "+
				"or a quoted glob if they belong together", other.Path, f.Path, f.Role)
		}
		single[f.Role] = f
	}
	if single[data.ReturnsRole] == nil {
		return nil, errors.New("none of the files evidently holds prices or returns; see how hyfa inspect reads them")
	}
	panel := single[data.ReturnsRole].Panel
	assets := len(panel.Assets)
	// A factor takes several assets, and several periods of the first fit, to estimate.
	factors := min(10, max(1, min(assets/5, len(panel.Dates)/10)), assets-1)
	room := assets - 2 - fundamental // beside the market
	return &Draft{
		Files: slices.Clone(files), Factors: factors,
		Hybrid: fundamental > 0 && room >= 0, Statistical: max(0, min(5, factors, room/2)),
	}, nil
}
