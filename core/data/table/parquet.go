package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"
)

// pandasMetadata is what pandas records beside a table: which columns are its index, and their time zones.
type pandasMetadata struct {
	Index   []any `json:"index_columns"`
	Columns []struct {
		Name     string `json:"field_name"`
		Metadata struct {
			Zone string `json:"timezone"`
		} `json:"metadata"`
	} `json:"columns"`
}

// tupleName matches the name under which pandas stores a column with two levels of heading.
var tupleName = regexp.MustCompile(`^\('(.*)', '(.*)'\)$`)

func (t *Table) readParquet(content string) (err error) {
	defer t.contain(&err)
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)),
		parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return t.damaged(err)
	}
	if err := t.checkParquetSize(file, len(content)); err != nil {
		return err
	}
	var pandas pandasMetadata
	if text, ok := file.Lookup("pandas"); ok {
		if err := json.Unmarshal([]byte(text), &pandas); err != nil {
			return t.damaged(err)
		}
	}
	zones := map[string]string{}
	for _, c := range pandas.Columns {
		zones[c.Name] = c.Metadata.Zone
	}
	isData := func(c *parquet.Column) bool { return !slices.Contains(pandas.Index, any(c.Name())) }
	all := file.Root().Columns()
	index := slices.DeleteFunc(slices.Clone(all), isData)
	fields := slices.DeleteFunc(slices.Clone(all), func(c *parquet.Column) bool { return !isData(c) })
	stored := slices.Concat(index, fields)

	rows, columns := int(file.NumRows()), make([]typedColumn, len(stored))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range stored {
		t.addParquetHeading(c.Name(), len(stored))
		group.Go(func() (err error) {
			defer t.contain(&err)
			if columns[i], err = readParquetColumn(c, rows, zones[c.Name()]); err != nil {
				return t.damaged(fmt.Errorf("column %s: %w", c.Name(), err))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return t.setTyped(rows, columns)
}

func (t *Table) checkParquetSize(file *parquet.File, packed int) error {
	var unpacked, rows int64
	for _, group := range file.Metadata().RowGroups {
		rows += group.NumRows
		for _, chunk := range group.Columns {
			unpacked += chunk.MetaData.TotalUncompressedSize
		}
	}
	if rows != file.NumRows() {
		return t.damaged(errors.New("its counts of rows disagree"))
	}
	if unpacked > maxUnpacked(packed) {
		return unpackedError(t.Path, packed)
	}
	return CheckShape(t.Path, int(rows), len(file.Root().Columns()))
}

func (t *Table) addParquetHeading(name string, width int) {
	if levels := tupleName.FindStringSubmatch(name); levels != nil {
		if t.Upper == nil {
			t.Upper = make([]string, width)
		}
		t.Upper[len(t.Header)], name = levels[1], levels[2]
	} else if strings.HasPrefix(name, "__index_level_") {
		name = ""
	}
	t.Header = append(t.Header, name)
}

func readParquetColumn(c *parquet.Column, rows int, zoneName string) (typedColumn, error) {
	if !c.Leaf() || c.Repeated() {
		return typedColumn{}, errors.New("it holds lists or records; flatten or remove it")
	}
	zone, err := parseZone(zoneName)
	if err != nil {
		return typedColumn{}, err
	}
	var column typedColumn
	if spell := parquetText(c.Type(), zone); spell != nil {
		column.text, err = readParquetValues(c, rows, "", spell)
	} else {
		column.numbers, err = readParquetValues(c, rows, missing, parquetNumber(c.Type()))
	}
	return column, err
}

// parseZone reads a zone as pandas names it: Asia/Shanghai, +08:00, or nothing for UTC.
func parseZone(name string) (*time.Location, error) {
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone("", seconds), nil
	}
	return time.LoadLocation(name)
}

func readParquetValues[T any](c *parquet.Column, rows int, null T, convert func(parquet.Value) T) ([]T, error) {
	pages := c.Pages()
	defer pages.Close()
	cells, buffer := make([]T, 0, rows), make([]parquet.Value, 256)
	for len(cells) < rows {
		page, err := pages.ReadPage()
		if err != nil {
			return nil, err
		}
		for values := page.Values(); err == nil && len(cells) <= rows; {
			var n int
			n, err = values.ReadValues(buffer)
			for _, value := range buffer[:n] {
				if value.IsNull() {
					cells = append(cells, null)
				} else {
					cells = append(cells, convert(value))
				}
			}
		}
		parquet.Release(page)
		if len(cells) > rows {
			return nil, errors.New("it has more values than the file has rows")
		}
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return cells, nil
}
