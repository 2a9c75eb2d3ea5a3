package bench

import "hyfa.dev/hyfa/core/kernel"

func SavedTuning() kernel.Tuning { return kernel.Tuning{} }
