package state

import (
	"bufio"
	"encoding/binary"
	"math"
	"time"

	"hyfa.dev/hyfa/internal/floatbytes"
)

// codec either writes the values that it is shown or reads into them, so one layout serves both ways.
// Whole numbers are varints, and the others little-endian, to the bit.
type codec struct {
	out    *bufio.Writer // nil when reading
	in     []byte        // still to read
	failed bool          // the input ran out; all that follows reads as zero
}

func (c *codec) reading() bool { return c.out == nil }

// raw passes the bytes of b, whose length both sides know.
func (c *codec) raw(b []byte) {
	if !c.reading() {
		_, _ = c.out.Write(b)
	} else if c.holds(len(b)) {
		c.in = c.in[copy(b, c.in):]
	}
}

// holds reports whether size bytes are left to read, and otherwise fails. No length is believed without it.
func (c *codec) holds(size int) bool {
	if size < 0 || size > len(c.in) {
		c.in, c.failed = nil, true
	}
	return !c.failed
}

func (c *codec) int(v *int) {
	if !c.reading() {
		c.raw(binary.AppendVarint(c.out.AvailableBuffer(), int64(*v)))
		return
	}
	value, size := binary.Varint(c.in)
	if size == 0 {
		size = -1
	}
	if c.holds(size) {
		*v, c.in = int(value), c.in[size:]
	}
}

// via passes v in the form of another type.
func via[V, Form any](c *codec, v *V, form Form, pass func(*Form), back func(Form) V) {
	if pass(&form); c.reading() {
		*v = back(form)
	}
}

func (c *codec) word(v *uint64) {
	const size = 8
	if !c.reading() {
		c.raw(binary.LittleEndian.AppendUint64(c.out.AvailableBuffer(), *v))
	} else if c.holds(size) {
		*v, c.in = binary.LittleEndian.Uint64(c.in), c.in[size:]
	}
}

func (c *codec) float(v *float64) { via(c, v, math.Float64bits(*v), c.word, math.Float64frombits) }

func (c *codec) bool(v *bool) {
	number := 0
	if *v {
		number = 1
	}
	via(c, v, number, c.int, func(n int) bool { return n != 0 })
}

func (c *codec) string(v *string) {
	length := len(*v)
	if c.int(&length); !c.reading() {
		_, _ = c.out.WriteString(*v)
	} else if c.holds(length) {
		*v, c.in = string(c.in[:length]), c.in[length:]
	}
}

// date keeps the zone's offset, which decides the day.
func (c *codec) date(v *time.Time) {
	seconds, nanoseconds := uint64(v.Unix()), v.Nanosecond()
	_, offset := v.Zone()
	c.word(&seconds)
	c.int(&nanoseconds)
	if c.int(&offset); !c.reading() {
		return
	}
	if *v = time.Unix(int64(seconds), int64(nanoseconds)).UTC(); offset != 0 {
		*v = v.In(time.FixedZone("", offset))
	}
}

// sized passes a slice's length, and tells nil from empty.
func sized[T any](c *codec, v *[]T) []T {
	length := len(*v)
	if *v == nil {
		length = -1
	}
	if c.int(&length); c.reading() && length != -1 && c.holds(length) {
		*v = make([]T, length)
	}
	return *v
}

func (c *codec) bytes(v *[]byte) { c.raw(sized(c, v)) }

func (c *codec) floats(v *[]float64) { c.raw(floatbytes.Bytes(sized(c, v))) }

func list[T any](c *codec, v *[]T, pass func(*T)) {
	for i := range sized(c, v) {
		pass(&(*v)[i])
	}
}

// present passes whether something is there.
func (c *codec) present(is bool) bool {
	c.bool(&is)
	return is && !c.failed
}

// shape passes that of a matrix which takes at least a byte for each element.
func (c *codec) shape(rows, cols int) (int, int) {
	c.int(&rows)
	c.int(&cols)
	if c.reading() && (!c.holds(rows) || !c.holds(cols) || !c.holds(rows*cols)) {
		return 0, 0
	}
	return rows, cols
}
