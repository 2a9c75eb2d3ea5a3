package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/cache"
)

// byteSize is a flag's value in bytes, such as 8GB or 512MiB. It is 0 until it is set.
type byteSize int64

func (s *byteSize) Type() string { return "size" }

func (s *byteSize) String() string {
	if *s == 0 {
		return ""
	}
	return sizeText(int64(*s))
}

// Set asks for a unit, since nobody who types 8 means bytes, and refuses the comma, which would make 1,5GB 15 GB.
func (s *byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(strings.TrimSpace(text))
	if err != nil || bytes == 0 || bytes > math.MaxInt64 ||
		strings.Contains(text, ",") || !strings.ContainsFunc(text, unicode.IsLetter) {
		return errors.New("a size is a positive number and a unit, as in 500MB or 1.5GB")
	}
	*s = byteSize(bytes)
	return nil
}

func sizeText(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// openCache opens the cache that the environment names, or the default one.
func openCache() (*cache.Folder, error) {
	var limit byteSize
	if text := os.Getenv("HYFA_CACHE_LIMIT"); text != "" {
		if err := limit.Set(text); err != nil {
			return nil, fmt.Errorf("HYFA_CACHE_LIMIT is %q: %w", text, err)
		}
	}
	return cache.Open(os.Getenv("HYFA_CACHE"), int64(limit))
}

func cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show or clear the cache of finished and interrupted models",
		Long: "Show the cache of finished and interrupted models.\n\n" +
			"HYFA_CACHE names its folder, and HYFA_CACHE_LIMIT its size (default " + sizeText(cache.DefaultLimit) + ").",
		Example: "  HYFA_CACHE=/scratch/cache hyfa cache clear",
		Args:    cobra.NoArgs,
		RunE: withCache(func(cmd *cobra.Command, folder *cache.Folder, usage cache.Usage) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Folder   %s\nEntries  %d\nSize     %s of %s\n",
				folder.Dir(), usage.Entries, sizeText(usage.Bytes), sizeText(folder.Limit()))
			return err
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "clear",
		Short:   "Empty the cache; results and tuning profiles stay",
		Example: "  hyfa cache clear",
		Args:    cobra.NoArgs,
		RunE: withCache(func(cmd *cobra.Command, folder *cache.Folder, usage cache.Usage) error {
			if err := folder.Clear(); err != nil {
				return err
			}
			cmd.PrintErrf("Freed %s in %s\n", sizeText(usage.Bytes), folder.Dir())
			return nil
		}),
	})
	return cmd
}

func withCache(action func(*cobra.Command, *cache.Folder, cache.Usage) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		folder, err := openCache()
		if err != nil {
			return err
		}
		usage, err := folder.Usage()
		if err != nil {
			return err
		}
		return action(cmd, folder, usage)
	}
}
