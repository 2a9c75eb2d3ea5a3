package saved

import (
	"os"
	"path/filepath"
)

// Origin is how to load the study of a model again.
type Origin struct {
	Path string   `json:"path"`
	Vars []string `json:"vars,omitempty"` // as name=value
}

// NewOrigin returns what a model in dir records. If dir lies within the study's folder, the path is relative to it,
// so that they can move together. Otherwise it is absolute.
func NewOrigin(study, dir string, vars []string) (o Origin, err error) {
	if o.Path, err = filepath.Abs(study); err != nil {
		return o, err
	}
	dir, err = filepath.Abs(dir)
	if down, _ := filepath.Rel(filepath.Dir(o.Path), dir); err == nil && filepath.IsLocal(down) {
		o.Path, err = filepath.Rel(dir, o.Path)
	}
	return Origin{filepath.ToSlash(o.Path), vars}, err
}

// from returns the origin with a path that the working directory can use. dir may be a symbolic link.
func (o Origin) from(dir string) Origin {
	if o.Path == "" || filepath.IsAbs(o.Path) || o.Path[0] == '/' {
		return o
	}
	path := filepath.Join(dir, o.Path)
	if _, err := os.Stat(path); err != nil {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(target, o.Path)
		}
	}
	return Origin{path, o.Vars}
}
