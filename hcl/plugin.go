package hcl

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// Plugin is an outside program that serves estimators or selectors.
type Plugin struct {
	Name    string
	Command []string // an absolute path, or a bare name to look up in PATH; then the arguments as they were written
	Dir     string   // the study's folder, absolute

	SHA256  string        // empty unless it is pinned
	Timeout time.Duration // 0 unless it is set
}

func (d *decoder) plugin(b *block) {
	d.declare("plugin", b.label, b.header)
	plugin := Plugin{Name: b.label, Dir: d.absoluteFolder}
	b.read([]setting{
		required("command", &plugin.Command, d.command),
		optional("sha256", &plugin.SHA256, digest),
		optional("timeout", &plugin.Timeout, duration),
	})
	d.Plugins = append(d.Plugins, plugin)
}

func (d *decoder) command(value cty.Value) ([]string, error) {
	command, err := listOf(text)(value)
	if err != nil {
		return nil, err
	}
	if len(command) == 0 {
		return nil, errors.New("must name a program")
	}
	program, err := fileName(cty.StringVal(command[0]))
	if err != nil {
		return nil, err
	}
	if filepath.Base(program) != program {
		command[0] = relativeTo(d.absoluteFolder, program)
	}
	return command, nil
}

func digest(value cty.Value) (string, error) {
	written, _ := text(value)
	if decoded, err := hex.DecodeString(written); err != nil || len(decoded) != sha256.Size {
		return "", mismatch("64 hexadecimal digits in quotes", value)
	}
	return written, nil
}

func duration(value cty.Value) (time.Duration, error) {
	written, _ := text(value)
	parsed, err := time.ParseDuration(written)
	if err != nil || parsed <= 0 {
		return 0, mismatch(`a length of time, such as "30s" or "2h"`, value)
	}
	return parsed, nil
}
