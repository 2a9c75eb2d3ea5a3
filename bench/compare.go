package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Comparison is one measurement that two saved runs share.
type Comparison struct {
	Work    string  `json:"work"`
	Threads int     `json:"threads"`
	A       Side    `json:"a"`
	B       Side    `json:"b"`
	Speedup float64 `json:"speedup"` // of B over A
}

// Side is one run's part of a Comparison.
type Side struct {
	CPU     string  `json:"cpu"`
	Seconds float64 `json:"seconds"`
	Spread  float64 `json:"spread"`
	Check   string  `json:"check"` // the error or log-likelihood that came with the timing
}

// Compare matches the measurements in two files of KernelResults or FitResults, by their work and threads.
// It also returns how many had no match.
func Compare(pathA, pathB string) (matches []Comparison, unmatched int, err error) {
	a, errA := readRun(pathA)
	b, errB := readRun(pathB)
	if err := errors.Join(errA, errB); err != nil {
		return nil, 0, err
	}
	for _, first := range a {
		for _, second := range b {
			if first.Work == second.Work && first.Threads == second.Threads {
				first.B, first.Speedup = second.A, first.A.Seconds/second.A.Seconds
				matches = append(matches, first)
				break
			}
		}
	}
	if len(matches) == 0 {
		return nil, 0, fmt.Errorf("%s and %s share no measurement; use the same shapes and threads for both", pathA, pathB)
	}
	return matches, max(0, len(a)+len(b)-2*len(matches)), nil
}

// readRun returns a file's measurements as the A sides of comparisons.
func readRun(path string) ([]Comparison, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var saved []struct {
		FitResult
		GFLOPS   float64 `json:"gflops"`
		MaxError float64 `json:"max_error"`
	}
	// PowerShell saves redirected output as UTF-16.
	err = json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).Decode(&saved)
	var run []Comparison
	for _, r := range saved {
		c := Comparison{Threads: r.Threads, A: Side{CPU: r.CPU, Spread: r.Spread}}
		switch {
		case r.GFLOPS > 0 && r.M > 0 && r.K > 0:
			c.Work, c.A.Check = fmt.Sprintf("kernel %d×%d", r.M, r.K), fmt.Sprintf("error %.0e", r.MaxError)
			c.A.Seconds = 2 * float64(r.M) * float64(r.M) * float64(r.K) / 1e9 / r.GFLOPS
		case r.Job != "" && r.Seconds > 0:
			c.Work, c.A.Check = fmt.Sprintf("%s %d×%d×%d", r.Job, r.N, r.M, r.K), fmt.Sprintf("ℓ %.2f", r.Loglik)
			c.A.Seconds = r.Seconds
		default:
			err = errors.New("an entry has no timing")
		}
		run = append(run, c)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not the output of hyfa bench kernel --json or hyfa bench fit --json: %w", path, err)
	}
	return run, nil
}
