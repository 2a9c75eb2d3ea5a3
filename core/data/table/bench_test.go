package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/sbinet/npyio/npy"
	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/mat"
)

// inEveryFormat returns files of the same random numbers, by format.
func inEveryFormat(b *testing.B, rows, width int) map[string]*bytes.Buffer {
	files := map[string]*bytes.Buffer{"csv": {}, "gzip": {}, "parquet": {}, "xlsx": {}, "npy": {}}
	values, group, cells := mat.NewDense(rows, width, nil), parquet.Group{}, make([]any, width)
	for column := range cells {
		cells[column] = fmt.Sprint("S", column)
		group[fmt.Sprint("S", column)] = parquet.Leaf(parquet.DoubleType)
	}
	book, columnar := excelize.NewFile(), parquet.NewWriter(files["parquet"], parquet.NewSchema("", group))
	sheet, err := book.NewStreamWriter("Sheet1")
	for row := 0; row <= rows && err == nil; row++ {
		files["csv"].Write(bytes.ReplaceAll(fmt.Appendln(nil, cells...), []byte(" "), []byte(",")))
		if err = sheet.SetRow(fmt.Sprint("A", row+1), cells); row == rows {
			break
		}
		record := make(parquet.Row, width)
		for column := range cells {
			value := float64(rand.IntN(1e6)) / 1e3
			values.Set(row, column, value)
			cells[column], record[column] = value, parquet.DoubleValue(value).Level(0, 0, column)
		}
		_, rowErr := columnar.WriteRows([]parquet.Row{record})
		err = errors.Join(err, rowErr)
	}
	packer := gzip.NewWriter(files["gzip"])
	_, packErr := packer.Write(files["csv"].Bytes())
	if err := errors.Join(err, packErr, packer.Close(), columnar.Close(), sheet.Flush(), book.Write(files["xlsx"]),
		npy.Write(files["npy"], values)); err != nil {
		b.Fatal(err)
	}
	return files
}

func BenchmarkFormats(b *testing.B) {
	for _, size := range [][2]int{{250, 50}, {1600, 500}} {
		for format, file := range inEveryFormat(b, size[0], size[1]) {
			b.Run(fmt.Sprintf("%s/%dx%d", format, size[0], size[1]), func(b *testing.B) {
				content, columns := file.String(), make([]int, size[1]-1)
				for i := range columns {
					columns[i] = i + 1
				}
				for b.Loop() {
					table, err := decode(format, content, Options{})
					if err == nil {
						_, err = table.Numbers(b.Context(), columns, Fractions)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
