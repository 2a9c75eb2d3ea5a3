package backtest

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/codec"
)

// Stage is a backtest just after a refit, with its scores so far. A walk that goes on from it ends with the same
// record, to the bit, as one that never stopped.
type Stage struct {
	Record Record

	checkpoint Checkpoint
	held       []float64 // the last minimum-variance weights
	windows    []openWindow
}

// openWindow is a window that is not yet full.
type openWindow struct {
	filled     int
	model      *risk.Model
	industries []int
	outcome
}

// Rows returns the number of rows that the stage's refit was on.
func (s *Stage) Rows() int { return s.checkpoint.Calendar.End }

// ErrPaused is for a [Keeper] to end a walk that will go on from the stage.
var ErrPaused = errors.New("the walk is paused")

// Keeper takes a walk's stages.
type Keeper interface {
	// Due is asked before each refit whether to make a stage after it.
	Due() bool
	// Keep must be done with the stage when it returns. An error ends the walk.
	Keep(*Stage) error
}

// Walk scores the model on every row of its calendar. If it fails, the record holds the periods that finished.
func Walk(ctx context.Context, s Setup) Record { return Resume(ctx, s, nil, nil) }

// Resume is [Walk] from a stage of the same setup, with a keeper for further stages. Either may be nil.
func Resume(ctx context.Context, s Setup, from *Stage, keeper Keeper) Record {
	w, row := newWalker(s), s.Calendar.Start(s.Selector != nil)
	w.scoring, w.keeper, w.saves = true, keeper, keeper != nil
	if from != nil {
		if err := w.enter(from); err != nil {
			return Record{Err: err}
		}
		row = from.Rows()
	}
	err := w.walk(ctx, row)
	record := w.record()
	if record.Err = err; err == nil && len(record.Periods) == 0 && s.Part == nil {
		record.Err = errors.New("no asset has a return to score in the backtest's periods")
	}
	return record
}

func (w *walker) record() Record {
	record := Record{
		Periods: w.periods, Longer: w.judge.windows(), Rounds: w.rounds,
		Fits: w.fitter.fits, Warnings: w.warnings, Seconds: time.Since(w.began).Seconds(),
	}
	if w.Selector != nil {
		record.Candidates = w.View.Names()
	}
	return record
}

// refitAndKeep refits, and hands the keeper a stage if one is due.
func (w *walker) refitAndKeep(ctx context.Context, rows int) error {
	w.fitter.exports = w.keeper != nil && w.keeper.Due()
	if err := w.refit(ctx, rows); err != nil || !w.fitter.exports {
		return err
	}
	paused := time.Now()
	stage := &Stage{Record: w.record(), held: w.judge.held.weights}
	checkpoint, err := w.checkpoint()
	if err != nil {
		return err
	}
	stage.checkpoint = *checkpoint
	for _, window := range w.judge.longer {
		open := openWindow{filled: window.filled}
		if open.filled > 0 {
			open.model, open.industries, open.outcome = window.marginals.model, window.industries, window.outcome
		}
		stage.windows = append(stage.windows, open)
	}
	err = w.keeper.Keep(stage)
	w.began = w.began.Add(time.Since(paused)) // a model's time is the same with and without a cache
	return err
}

// enter puts a new walker where the stage's stood.
func (w *walker) enter(s *Stage) error {
	if err := w.restore(&s.checkpoint); err != nil {
		return err
	}
	r := s.Record
	w.periods, w.rounds, w.warnings, w.fitter.fits = r.Periods, r.Rounds, r.Warnings, r.Fits
	w.began = time.Now().Add(-time.Duration(r.Seconds * float64(time.Second)))
	w.judge.held.weights = s.held
	for i, window := range w.judge.longer {
		open := s.windows[i]
		window.Windows, window.filled = r.Longer[i], open.filled
		window.trial = trial{marginals: marginalsOf(open.model), industries: open.industries, outcome: open.outcome}
	}
	return nil
}

// Pass lays the stage out. It is no stored format: only the same build reads it.
func (s *Stage) Pass(c *codec.Codec) {
	s.Record.Pass(c)
	s.checkpoint.Pass(c)
	c.Floats(&s.held)
	codec.List(c, &s.windows, func(w *openWindow) {
		if c.Int(&w.filled); w.filled > 0 {
			passModel(c, &w.model)
			codec.List(c, &w.industries, c.Int)
			codec.List(c, &w.columns, c.Int)
			c.Floats(&w.returns)
		}
	})
}

// Pass lays out all of the record but its Err. It is no stored format: only the same build reads it.
func (r *Record) Pass(c *codec.Codec) {
	var encoded bytes.Buffer
	if !c.Reading() {
		plain := *r
		plain.Err = nil
		c.Check(gob.NewEncoder(&encoded).Encode(plain))
	}
	content := encoded.Bytes()
	if c.Bytes(&content); c.Reading() {
		c.Check(gob.NewDecoder(bytes.NewReader(content)).Decode(r))
	}
}
