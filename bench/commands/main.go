// Command commands times every command of a hyfa binary on simulated markets of several sizes, and prints a Markdown
// table. It needs nothing but that binary. It leaves out hyfa bench, which times itself.
//
//	go run ./bench/commands -hyfa ./hyfa -sizes usual,2000x2500 -only 'fit|update'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

var (
	program = flag.String("hyfa", "hyfa", "the `program` to time")
	sizes   = flag.String("sizes", "small,usual,wide,long", "a `list` of these names, or of sizes such as 2000x2500")
	only    = flag.String("only", "", "time the rows that match this `regexp`")
	skip    = flag.String("skip", "^$", "leave out the rows that match this `regexp`")
	limit   = flag.Duration("limit", 2*time.Minute, "stop a command after this long")
	keep    = flag.String("keep", "", "work in a new folder under this `folder`, and leave it there")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	rows, err := chosenSteps()
	if err != nil {
		return err
	}
	hyfa, err := exec.LookPath(*program)
	if err != nil {
		return err
	}
	if hyfa, err = filepath.Abs(hyfa); err != nil {
		return err
	}
	root, err := os.MkdirTemp(*keep, "hyfa-commands-")
	if err != nil {
		return err
	}
	if *keep == "" {
		defer os.RemoveAll(root)
	}
	var markets []*market
	for size := range strings.SplitSeq(*sizes, ",") {
		m, err := newMarket(hyfa, root, size)
		if err != nil {
			return err
		}
		markets = append(markets, m)
	}
	return printTable(ctx, rows, markets)
}

func chosenSteps() (chosen []step, err error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	unwanted, err := regexp.Compile(*skip)
	if err != nil {
		return nil, err
	}
	for _, s := range steps {
		if s.write == nil && wanted.MatchString(s.name) && !unwanted.MatchString(s.name) {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("-only and -skip leave nothing to time")
	}
	return chosen, nil
}

// printTable prints each row as soon as it is timed. A command that fails does not stop the others.
func printTable(ctx context.Context, rows []step, markets []*market) (failures error) {
	fmt.Printf("Wall seconds / CPU seconds / peak MB, plugins included, on %d cores. Sizes are assets × days.\n\n",
		runtime.NumCPU())
	fmt.Print("| Command |")
	for _, m := range markets {
		fmt.Printf(" %d × %d |", m.assets, m.periods)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("---|", len(markets)))
	for _, s := range rows {
		line := "| " + s.name + " |"
		for i, m := range markets {
			if s.sizeless && i > 0 {
				line += " |"
			} else if used, err := m.do(ctx, s); err == nil {
				line += " " + used.String() + " |"
			} else {
				line += " failed |"
				failures = errors.Join(failures, fmt.Errorf("%s at %d × %d: %w", s.name, m.assets, m.periods, err))
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		fmt.Println(line)
	}
	return failures
}
