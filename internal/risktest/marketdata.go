package risktest

import (
	"os"
	"path/filepath"
	"testing"

	"hyfa.dev/hyfa/core/data"
)

// MarketData returns a file under the folder that HYFA_DATA names, and skips the test if there is no such folder.
func MarketData(t testing.TB, path ...string) data.Source {
	t.Helper()
	root := os.Getenv("HYFA_DATA")
	if root == "" {
		t.Skip("HYFA_DATA does not name a folder of market data")
	}
	return data.Source{Path: filepath.Join(root, filepath.Join(path...))}
}
