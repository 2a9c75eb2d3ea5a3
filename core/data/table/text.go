package table

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hyfa.dev/hyfa/core/risk"
)

const gzipMagic = "\x1f\x8b"

// readText returns a file's content as UTF-8. A byte-order mark overrides the named encoding.
func readText(path, encodingName string) (string, error) {
	charset := encoding.Nop
	if encodingName != "" {
		var err error
		if charset, err = htmlindex.Get(encodingName); err != nil {
			return "", risk.OptionErrorf("encoding",
				`%q is not a known encoding; try "gbk", "shift_jis", "windows-1252" or "utf-16le"`, encodingName)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()

	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	content, err := decompress(bufio.NewReaderSize(file, 64<<10))
	if err == nil {
		_, err = io.Copy(&text, transform.NewReader(content, unicode.BOMOverride(charset.NewDecoder())))
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text.String(), checkDecoded(path, text.String(), encodingName)
}

func decompress(r *bufio.Reader) (io.Reader, error) {
	if start, _ := r.Peek(len(gzipMagic)); string(start) == gzipMagic { // a failed read fails again when r is copied
		return gzip.NewReader(r)
	}
	return r, nil
}

// checkDecoded refuses text that was read in the wrong encoding, which would garble identifiers silently.
func checkDecoded(path, text, encodingName string) error {
	if strings.Contains(text, "\x00") {
		return risk.OptionErrorf("encoding",
			`%s is not text; save it as CSV, or set encoding = "utf-16le" if it is UTF-16 with no byte-order mark`, path)
	}
	if encodingName == "" && utf8.ValidString(text) {
		return nil
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		if encodingName == "" {
			encodingName = "UTF-8"
		}
		return risk.OptionErrorf("encoding",
			`%s, line %d is not valid %s; set encoding to the file's own, such as "gbk" or "windows-1252"`,
			path, 1+strings.Count(text[:at], "\n"), encodingName)
	}
	return nil
}
