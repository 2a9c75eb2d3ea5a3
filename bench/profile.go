package bench

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"hyfa.dev/hyfa/core/kernel"
)

const profileVersion = 1

// profile is a saved tuning.
type profile struct {
	Version int           `json:"version"`
	CPU     string        `json:"cpu"`
	Tuning  kernel.Tuning `json:"tuning"`
}

// profilePath has a file for each CPU model, since servers of several models may share one home folder.
func profilePath() (string, error) {
	digest := sha256.Sum256([]byte(CPU()))
	name := fmt.Sprintf("tuning-%x.json", digest[:6])
	if dir := os.Getenv("HYFA_CACHE"); dir != "" {
		return filepath.Join(dir, name), nil
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "hyfa", name), err
}

// SaveTuning makes a tuning the one that later runs on this CPU model use, and returns the path of its file.
func SaveTuning(tuning kernel.Tuning) (string, error) {
	path, err := profilePath()
	if err != nil {
		return "", err
	}
	text, err := json.MarshalIndent(profile{profileVersion, CPU(), tuning}, "", "  ")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, maybe.WriteFile(path, append(text, '\n'), 0o644)
}

// SavedTuning returns the tuning saved for this CPU model. If there is none that it can use, it returns the zero
// value, which stands for the defaults: a tuning changes no result, so a lost one costs only a little speed.
func SavedTuning() kernel.Tuning {
	path, err := profilePath()
	if err != nil {
		return kernel.Tuning{}
	}
	var p profile
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &p) != nil || p.Version != profileVersion || p.CPU != CPU() {
		return kernel.Tuning{}
	}
	return p.Tuning
}
