//go:build !unix

package host

import "os/exec"

// Without process groups, a plugin's own children rely on the lifeline alone.

func killAsGroup(*exec.Cmd) {}

func killStragglers(*exec.Cmd) {}
