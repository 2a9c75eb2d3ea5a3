package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// pinSuffix marks the file that pins its namesake, in the format of sha256sum.
const pinSuffix = ".sha256"

// UserFolder returns the user's own plugin folder, which need not exist.
func UserFolder() (string, error) {
	if folder := os.Getenv("HYFA_PLUGINS"); folder != "" {
		return filepath.Abs(folder)
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "hyfa", "plugins"), err
}

// InFolder returns a plugin for each executable file in a folder. If it refuses some, it still returns the others.
func InFolder(folder string) ([]Plugin, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err := errors.Join(err, refuseShared(folder)); err != nil {
		return nil, err
	}
	var plugins []Plugin
	var refusals []error
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		if _, err := exec.LookPath(path); err != nil || strings.HasSuffix(name, pinSuffix) || name[0] == '.' {
			continue
		}
		pin, err := readPin(path + pinSuffix)
		if err := errors.Join(err, refuseShared(path)); err != nil {
			refusals = append(refusals, err)
			continue
		}
		plugins = append(plugins, Plugin{
			Name: name, Origin: folder, Command: []string{path}, Dir: folder, SHA256: pin, Timeout: DefaultTimeout,
		})
	}
	return plugins, errors.Join(refusals...)
}

func readPin(path string) (string, error) {
	text, err := os.ReadFile(path)
	switch words := strings.Fields(string(text)); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case len(words) == 0:
		return "", errors.Join(fmt.Errorf("%s holds no SHA-256", path), err)
	default:
		return words[0], nil
	}
}

func refuseShared(path string) error {
	info, err := os.Stat(path)
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o002 != 0 {
		return fmt.Errorf("any user can write to %s, so no plugin is run from it; mend that with chmod o-w", path)
	}
	return err
}
