package table

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strings"
	"unsafe"

	"hyfa.dev/hyfa/core/risk"
)

// Format is the way in which a file stores its table.
type Format string

// The formats. A file's content says which it has, whatever its name.
const (
	Text     Format = "text"
	Parquet  Format = "parquet"
	Workbook Format = "xlsx"
	NPY      Format = "npy"
)

// Input identifies a file that was read.
type Input struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

// Open reads the table in the file at path.
func Open(path string, options Options) (*Table, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	input := make(chan Input, 1)
	go func() { input <- identify(path, content) }()
	t, err := decode(path, content, options)
	if err != nil {
		return nil, err
	}
	t.Inputs = append([]Input{<-input}, t.Inputs...)
	return t, nil
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	var content bytes.Buffer
	if info.Size() <= maxFileSize {
		content = *bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := content.ReadFrom(io.LimitReader(file, maxFileSize+1)); err != nil {
			return "", fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	if max(info.Size(), int64(content.Len())) > maxFileSize {
		return "", fmt.Errorf("%s is over the limit of %d GiB; split it into a folder of files", path, maxFileSize>>30)
	}
	return unsafe.String(unsafe.SliceData(content.Bytes()), content.Len()), nil // nothing else holds these bytes
}

func identify(path, content string) Input {
	hash := sha256.Sum256(unsafe.Slice(unsafe.StringData(content), len(content))) // which only reads them
	return Input{Path: path, Size: len(content), SHA256: hex.EncodeToString(hash[:])}
}

func decode(path, content string, options Options) (*Table, error) {
	t := &Table{Path: path, options: options, DateFormat: options.DateFormat, Decimal: options.Decimal, delimiter: '\t'}
	var read func(content string) error
	switch {
	case strings.HasPrefix(content, "PAR1"):
		t.Format, read = Parquet, t.readParquet
	case strings.HasPrefix(content, "PK\x03\x04"):
		t.Format, read = Workbook, t.readWorkbook
	case strings.HasPrefix(content, "\x93NUMPY"):
		t.Format, read = NPY, t.readNPY
	case strings.HasPrefix(content, "\xd0\xcf\x11\xe0"):
		return nil, fmt.Errorf("%s is an old or encrypted workbook; save it as xlsx, without a password", path)
	default:
		t.Format, read = Text, t.readText
	}
	switch {
	case options.Sheet != "" && t.Format != Workbook:
		return nil, risk.OptionErrorf("sheet", "%s is no workbook", path)
	case options.RowLabels != "" && t.Format != NPY:
		return nil, risk.OptionErrorf("row_labels", "%s is no npy file, and has its own labels", path)
	case options.ColumnLabels != "" && t.Format != NPY:
		return nil, risk.OptionErrorf("column_labels", "%s is no npy file, and has its own labels", path)
	}
	return t, read(content)
}

// damaged wraps an error from a format's library.
func (t *Table) damaged(cause error) error {
	return fmt.Errorf("%s is not a readable %s file: %w", t.Path, t.Format, cause)
}

// contain, when deferred, turns a library's panic over a damaged file into an error.
func (t *Table) contain(err *error) {
	if cause := recover(); cause != nil {
		*err = t.damaged(fmt.Errorf("%v", cause))
	}
}
