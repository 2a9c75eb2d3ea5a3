package main

import (
	"bufio"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// A deriver writes an input that hyfa simulate does not, from the rows of prices.csv. It need not check its writes,
// since the writer keeps its first error.
type deriver func(w *bufio.Writer, prices [][]string) error

func (m *market) derive(name string, write deriver) error {
	source, err := os.Open(filepath.Join(m.dir, "prices.csv"))
	if err != nil {
		return err
	}
	defer source.Close()
	prices, err := csv.NewReader(source).ReadAll()
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(m.dir, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return errors.Join(write(w, prices), w.Flush(), file.Close())
}

// longRows has a row for each date and asset, with three fields.
func longRows(w io.Writer, prices [][]string) {
	fmt.Fprintln(w, "date,asset,close,high,low")
	for _, row := range prices[1:] {
		for i, price := range row {
			if i > 0 && price != "" {
				fmt.Fprintf(w, "%s,%s,%s,%[3]s,%[3]s\n", row[0], prices[0][i], price)
			}
		}
	}
}

func writeLong(w *bufio.Writer, prices [][]string) error {
	longRows(w, prices)
	return nil
}

func writePacked(w *bufio.Writer, prices [][]string) error {
	packer, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	longRows(packer, prices)
	return packer.Close()
}

func writeWorkbook(w *bufio.Writer, prices [][]string) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	for t, row := range prices {
		cells := make([]any, len(row))
		for i, text := range row {
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				cells[i] = number
			} else if text != "" {
				cells[i] = text
			}
		}
		if err := sheet.SetRow(fmt.Sprint("A", t+1), cells); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// writeIndex weighs by price the assets that trade on the first day. One that stops keeps its last price.
func writeIndex(w *bufio.Writer, prices [][]string) error {
	last := make([]float64, len(prices[0]))
	fmt.Fprintln(w, "date,index")
	for _, row := range prices[1:] {
		var level float64
		for i := 1; i < len(row); i++ {
			if price, err := strconv.ParseFloat(row[i], 64); err == nil && prices[1][i] != "" {
				last[i] = price
			}
			level += last[i]
		}
		fmt.Fprintf(w, "%s,%.8g\n", row[0], level)
	}
	return nil
}

// writeHoldings holds every other asset, traded each quarter of the last year.
func writeHoldings(w *bufio.Writer, prices [][]string) error {
	const year, quarter = 252, 63
	fmt.Fprintln(w, "date,asset,market_value")
	for t := max(1, len(prices)-1-year); t < len(prices); t += quarter {
		for i := 1; i < len(prices[t]); i += 2 {
			if price := prices[t][i]; price != "" {
				fmt.Fprintf(w, "%s,%s,%s\n", prices[t][0], prices[0][i], price)
			}
		}
	}
	return nil
}
