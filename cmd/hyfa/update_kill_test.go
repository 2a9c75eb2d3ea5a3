//go:build unix

package main

import (
	"bytes"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/state"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var kills = flag.Int("kills", 24, "how many updates to kill")

var secondsLine = regexp.MustCompile(`"seconds": .*`)

// timeless returns a folder's files without all that depends on how long the fit took.
func timeless(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	files = maps.Clone(files)
	if description, ok := files["model.json"]; ok {
		files["model.json"] = secondsLine.ReplaceAllString(description, "")
	}
	s, err := state.Parse([]byte(files[report.StateName]))
	rt.Check(t, err)
	s.Files = s.Files[:len(s.Files)-1] // the digest of model.json
	var file bytes.Buffer
	rt.Check(t, s.Write(&file))
	files[report.StateName] = file.String()
	return files
}

// within reports whether every file but the state is as in whole.
func within(files, whole map[string]string) bool {
	for name, content := range files {
		if name != report.StateName && content != whole[name] {
			return false
		}
	}
	return true
}

// killAfter kills an update a while after a sign shows in its folder, unless it ends first.
func (d *desk) killAfter(sign func() bool, delay time.Duration) {
	cmd, ended := d.command(), make(chan struct{})
	cmd.Env = append(os.Environ(), "TMPDIR="+d.TempDir()) // for the sockets of a plugin that had not yet started
	rt.Check(d, cmd.Start())
	go func() {
		defer close(ended)
		_ = cmd.Wait()
	}()
	for !sign() {
		select {
		case <-ended:
			return
		default:
		}
	}
	for began := time.Now(); time.Since(began) < delay; { // a sleep is coarser than the renames
		if delay > time.Millisecond {
			time.Sleep(delay)
		}
	}
	_ = cmd.Process.Kill()
	<-ended
}

func TestRealUpdatesKilledAtAnyMomentLeaveAWholeState(t *testing.T) {
	t.Parallel()
	d := newDesk(t, firstNight+20)
	d.update("with a new state")
	saved := d.files()
	d.Recent = 3 // so that the state has the only copy of the past
	d.receive(firstNight + 22)
	began := time.Now()
	d.update("carried on")
	lasts, before, after := time.Since(began), timeless(t, saved), timeless(t, d.files())

	has := func(pattern string) bool {
		found, _ := filepath.Glob(filepath.Join(d.out, pattern))
		return len(found) > 0
	}
	moments := []struct { // most of an update writes nothing, so most kills aim at the rest
		sign   func() bool
		within time.Duration
	}{
		{func() bool { return true }, lasts},
		{func() bool { return has(".hyfa-*/exposures.csv") }, lasts / 8},
		{func() bool { return !has("model.json") }, 100 * time.Microsecond},
		{func() bool { return has(".hyfa-*/" + report.StateName) }, time.Millisecond},
	}
	random, outcomes := rand.New(rand.NewPCG(7, 7)), map[string]int{}
	for i := range *kills {
		d.restore(saved)
		moment := moments[i%len(moments)]
		d.killAfter(moment.sign, time.Duration(random.Int64N(int64(moment.within))))

		left := timeless(t, d.files())
		_, described := left["model.json"]
		switch oldState := left[report.StateName] == before[report.StateName]; {
		case maps.Equal(left, before):
			outcomes["all old"]++
		case maps.Equal(left, after):
			outcomes["all new"]++
		case oldState && len(left) == len(after) && within(left, after):
			outcomes["the old state, and the new model"]++
		case oldState && !described && (within(left, before) || within(left, after)):
			outcomes["the old state, and no model.json"]++
		default:
			t.Fatalf("kill %d left a mixture", i)
		}

		d.update("The model of " + d.Date(firstNight+21))
		rt.Equal(t, "the next run completes it", maps.Equal(timeless(t, d.files()), after), true)
		rt.Equal(t, "temporary files are left", has(".hyfa-*"), false)
	}
	t.Log(outcomes)
}

func TestRealUpdatesAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	alone, d := newDesk(t, firstNight), newDesk(t, firstNight)
	for _, rows := range []int{firstNight, firstNight + 10} {
		alone.receive(rows)
		alone.update("The model of")
		d.receive(rows)
		var rivals []*exec.Cmd
		for range 5 {
			cmd := d.command()
			cmd.Stderr = &strings.Builder{}
			rt.Check(t, cmd.Start())
			rivals = append(rivals, cmd)
		}
		idle := 0
		for _, cmd := range rivals {
			rt.Check(t, cmd.Wait())
			idle += strings.Count(cmd.Stderr.(*strings.Builder).String(), "is up to date")
		}
		rt.Equal(t, "those that found nothing to do", idle, len(rivals)-1)
		rt.Equal(t, "the files are a lone update's", maps.Equal(timeless(t, d.files()), timeless(t, alone.files())), true)
	}
}
