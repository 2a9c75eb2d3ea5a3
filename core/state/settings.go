package state

import (
	"cmp"
	"fmt"
	"slices"
)

// Settings are all that shapes a walk besides its data. Those at their defaults are left out, so that an option
// which a later version adds is no change.
type Settings []Setting

// Setting is one of them, in words. Both are stored, so their wording is part of the format.
type Setting struct{ Name, Value string }

// Add notes a setting, unless it reads the same as its default.
func (s *Settings) Add(name string, value, byDefault any) {
	if text := fmt.Sprint(value); text != fmt.Sprint(byDefault) {
		*s = append(*s, Setting{name, text})
	}
}

// Change describes the first setting that is not as it was, or is empty if there is none.
func (s Settings) Change(was Settings) string {
	for _, setting := range slices.Concat(s, was) {
		if now, before := s.value(setting.Name), was.value(setting.Name); now != before {
			return fmt.Sprintf("%s changed from %s to %s", setting.Name, before, now)
		}
	}
	return ""
}

func (s Settings) value(name string) string {
	if i := slices.IndexFunc(s, func(setting Setting) bool { return setting.Name == name }); i >= 0 {
		return cmp.Or(s[i].Value, `""`)
	}
	return "the default"
}
