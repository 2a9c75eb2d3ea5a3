package table

import (
	"cmp"
	"slices"
)

// Coded is a column that holds what its rows repeat only once. Long tables repeat their dates and assets, so the work
// of parsing, copying and matching them is done for each value rather than for each row.
type Coded[T any] struct {
	Values []T     // in the order in which they first appear
	Codes  []int32 // for each row, its index in Values
}

// Rows returns the value of each row.
func (c Coded[T]) Rows() []T {
	rows := make([]T, len(c.Codes))
	for row, code := range c.Codes {
		rows[row] = c.Values[code]
	}
	return rows
}

// FirstRow returns the first row that has a code.
func (c Coded[T]) FirstRow(code int) int { return slices.Index(c.Codes, int32(code)) }

// Coder numbers distinct values in the order in which they first appear. Its zero value is ready for use.
type Coder[T cmp.Ordered] struct {
	Values []T

	last  int       // the code of the previous value
	codes map[T]int // of the first values; the others join when one has to be looked up
}

// Code returns the index of a value in Values, to which it is added if it is new.
// Keys mostly repeat, follow an earlier order or ascend, and none of these takes a look-up.
func (c *Coder[T]) Code(value T) int32 {
	switch n := len(c.Values); {
	case c.last < n && c.Values[c.last] == value:
	case c.last+1 < n && c.Values[c.last+1] == value:
		c.last++
	case n == 0 || c.codes == nil && value > c.Values[n-1]:
		c.last = c.add(value)
	default:
		c.last = c.lookUp(value)
	}
	return int32(c.last)
}

func (c *Coder[T]) add(value T) int {
	c.Values = append(c.Values, value)
	return len(c.Values) - 1
}

func (c *Coder[T]) lookUp(value T) int {
	if c.codes == nil {
		c.codes = make(map[T]int, len(c.Values))
	}
	for code := len(c.codes); code < len(c.Values); code++ {
		c.codes[c.Values[code]] = code
	}
	if code, ok := c.codes[value]; ok {
		return code
	}
	return c.add(value)
}
