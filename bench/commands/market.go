package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed studies
var studies embed.FS

var namedSizes = map[string]string{"small": "60x520", "usual": "500x1000", "wide": "5000x1000", "long": "500x10000"}

// market is the folder in which the commands of one size run.
type market struct {
	hyfa, dir       string
	assets, periods int
	done            map[string]bool // by the steps' names
}

func newMarket(hyfa, root, size string) (*market, error) {
	m := &market{hyfa: hyfa, dir: filepath.Join(root, size), done: map[string]bool{}}
	if _, err := fmt.Sscanf(cmp.Or(namedSizes[size], size), "%dx%d", &m.assets, &m.periods); err != nil {
		return nil, fmt.Errorf("%q is not small, usual, wide, long or a size such as 2000x2500", size)
	}
	return m, os.Mkdir(m.dir, 0o777)
}

// do takes a step, after those that it needs.
func (m *market) do(ctx context.Context, s step) (used usage, err error) {
	needs := s.needs
	if !s.sizeless && s.name != simulation {
		needs = slices.Concat([]string{simulation}, needs)
	}
	for _, name := range needs {
		if m.done[name] {
			continue
		}
		if _, err := m.do(ctx, steps[slices.IndexFunc(steps, func(s step) bool { return s.name == name })]); err != nil {
			return used, fmt.Errorf("%s: %w", name, err)
		}
	}
	if s.write != nil {
		err = m.derive(s.name, s.write)
	} else {
		used, err = m.time(ctx, s.arguments)
	}
	m.done[s.name] = err == nil
	return used, err
}

// time runs hyfa with caches of its own, so that no run gains from an earlier one.
func (m *market) time(ctx context.Context, arguments string) (usage, error) {
	sized := strings.NewReplacer("ASSETS", strconv.Itoa(m.assets), "PERIODS", strconv.Itoa(m.periods))
	args := strings.Fields(sized.Replace(arguments))
	for _, arg := range args {
		if err := m.placeStudy(arg); err != nil {
			return usage{}, err
		}
	}
	cache, err := os.MkdirTemp(m.dir, "cache-")
	if err != nil {
		return usage{}, err
	}
	defer os.RemoveAll(cache)
	ctx, cancel := context.WithTimeoutCause(ctx, *limit, fmt.Errorf("still running after %v", *limit))
	defer cancel()
	cmd := exec.CommandContext(ctx, m.hyfa, args...)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), "XDG_CACHE_HOME="+cache, "HYFA_CACHE="+filepath.Join(cache, "results"))
	used, err := measure(cmd)
	return used, cmp.Or(context.Cause(ctx), err)
}

// placeStudy writes the study of that name, if there is one, after the blocks that all of them share.
func (m *market) placeStudy(name string) error {
	if _, err := fs.Stat(studies, "studies/"+name); err != nil {
		return nil
	}
	var text []byte
	for _, part := range []string{"shared.hcl", name} {
		blocks, err := studies.ReadFile("studies/" + part)
		if err != nil {
			return err
		}
		text = append(text, blocks...)
	}
	return os.WriteFile(filepath.Join(m.dir, name), text, 0o666)
}
