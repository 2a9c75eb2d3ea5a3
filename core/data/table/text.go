package table

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hyfa.dev/hyfa/core/risk"
)

const gzipMagic = "\x1f\x8b"

// readText finds the delimiter and the table in a text file.
func (t *Table) readText(content string) error {
	text, err := decodeText(t.Path, content, t.options.Encoding)
	if err != nil {
		return err
	}
	t.delimiter = findDelimiter(text)
	records, err := t.delimiter.records(text)
	if err != nil {
		return fmt.Errorf("%s, %w", t.Path, err)
	}
	return t.layOut(records)
}

// decodeText returns a file's content, which may be gzipped, as UTF-8. A byte-order mark overrides the named encoding.
func decodeText(path, content, encodingName string) (string, error) {
	charset := encoding.Nop
	if encodingName != "" {
		var err error
		if charset, err = htmlindex.Get(encodingName); err != nil {
			return "", risk.OptionErrorf("encoding",
				`%q is not a known encoding; try "gbk", "shift_jis", "windows-1252" or "utf-16le"`, encodingName)
		}
	}
	content, err := decompress(path, content)
	if err != nil {
		return "", err
	}
	if encodingName == "" && (content == "" || content[0] < utf8.RuneSelf) { // so it has no byte-order mark
		return content, checkDecoded(path, content, encodingName)
	}
	text, _, err := transform.String(unicode.BOMOverride(charset.NewDecoder()), content)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, checkDecoded(path, text, encodingName)
}

func decompress(path, content string) (string, error) {
	if !strings.HasPrefix(content, gzipMagic) {
		return content, nil
	}
	var unpacked strings.Builder
	limit := maxUnpacked(len(content))
	reader, err := gzip.NewReader(strings.NewReader(content))
	if err == nil {
		stated := binary.LittleEndian.Uint32([]byte(content[len(content)-4:])) // a hint: a cut file ends in anything
		unpacked.Grow(int(min(int64(stated), 10*int64(len(content)), limit)))
		_, err = io.Copy(&unpacked, io.LimitReader(reader, limit+1))
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	if int64(unpacked.Len()) > limit {
		return "", unpackedError(path, len(content))
	}
	return unpacked.String(), nil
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
