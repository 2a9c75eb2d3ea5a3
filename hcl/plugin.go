package hcl

import (
	"errors"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
)

// Plugin is an outside program that serves estimators or selectors.
type Plugin struct {
	Name    string
	Command []string // an absolute path, or a bare name to look up in PATH; then the arguments as they were written
	Dir     string   // the study's folder, absolute
}

func (d *decoder) plugin(b *block) {
	d.declare("plugin", b.label, b.header)
	plugin := Plugin{Name: b.label, Dir: d.absoluteFolder}
	b.read([]setting{required("command", &plugin.Command, d.command)})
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
