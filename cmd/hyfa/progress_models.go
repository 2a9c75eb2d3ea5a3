package main

import (
	"sync"

	"hyfa.dev/hyfa/core"
)

// mostBars keeps the bars of a large sweep within a terminal's height.
const mostBars = 10

// ofModels returns the update for a study. For a backtest of many models it counts those that have ended, in a bar
// of its own, and shows only a few of those under way.
func (p *progress) ofModels(study core.Study) func(name string, done, total int) {
	if study.Backtest == nil || len(study.Models) <= mostBars {
		return p.update
	}
	var mutex sync.Mutex
	waiting, shown := map[string]bool{}, map[string]bool{}
	for _, m := range study.Models {
		waiting[m.Name] = true
	}
	return func(name string, done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if len(waiting) == 0 { // the other jobs
			p.update(name, done, total)
			return
		}
		ended := done >= total
		if ended {
			delete(waiting, name)
		}
		p.update("All models", len(study.Models)-len(waiting), len(study.Models))
		if shown[name] || !ended && len(shown) < mostBars {
			p.update(name, done, total)
			if shown[name] = true; ended {
				delete(shown, name)
			}
		}
	}
}
