package risk

import (
	"regexp"
	"strconv"
)

var statisticalName = regexp.MustCompile(`^stat_\d+$`)

// StatisticalName returns the name of the nth factor that an estimator finds in the returns, from stat_1.
func StatisticalName(n int) string { return "stat_" + strconv.Itoa(n) }

// IsStatistical reports whether a factor's name is of that form, which no exposure may have.
func IsStatistical(name string) bool { return statisticalName.MatchString(name) }
