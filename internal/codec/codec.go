// Package codec lays values out as bytes. Equal values give equal bytes, so these can be hashed, and numbers
// come back to the bit.
package codec

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"time"

	"hyfa.dev/hyfa/internal/floatbytes"
)

// Codec either writes the values that it is shown or reads into them, so one layout serves both ways.
// Whole numbers are varints, and the others little-endian, to the bit.
type Codec struct {
	out    *bufio.Writer // nil when reading
	in     []byte        // still to read
	failed bool          // the input ran out; all that follows reads as zero
	err    error         // of a layout's own making
}

// Write writes the values that layout passes.
func Write(w io.Writer, layout func(*Codec)) error {
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	c := &Codec{out: out}
	layout(c)
	return cmp.Or(c.err, out.Flush())
}

// Read reads into the values that layout passes, and reports whether that took exactly the given bytes.
func Read(in []byte, layout func(*Codec)) bool {
	c := &Codec{in: in}
	layout(c)
	return !c.failed && c.err == nil && len(c.in) == 0
}

// Check makes the whole pass fail if err is not nil.
func (c *Codec) Check(err error) { c.err = cmp.Or(c.err, err) }

// Reading reports whether values are read, and not written.
func (c *Codec) Reading() bool { return c.out == nil }

// raw passes the bytes of b, whose length both sides know.
func (c *Codec) raw(b []byte) {
	if !c.Reading() {
		_, _ = c.out.Write(b)
	} else if c.holds(len(b)) {
		c.in = c.in[copy(b, c.in):]
	}
}

// holds reports whether size bytes are left to read, and otherwise fails. No length is believed without it.
func (c *Codec) holds(size int) bool {
	if size < 0 || size > len(c.in) {
		c.in, c.failed = nil, true
	}
	return !c.failed
}

// Int passes a whole number.
func (c *Codec) Int(v *int) {
	if !c.Reading() {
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

// Via passes v in the form of another type.
func Via[V, Form any](c *Codec, v *V, form Form, pass func(*Form), back func(Form) V) {
	if pass(&form); c.Reading() {
		*v = back(form)
	}
}

// Word passes 64 bits.
func (c *Codec) Word(v *uint64) {
	const size = 8
	if !c.Reading() {
		c.raw(binary.LittleEndian.AppendUint64(c.out.AvailableBuffer(), *v))
	} else if c.holds(size) {
		*v, c.in = binary.LittleEndian.Uint64(c.in), c.in[size:]
	}
}

// Float passes a number.
func (c *Codec) Float(v *float64) { Via(c, v, math.Float64bits(*v), c.Word, math.Float64frombits) }

// Bool passes a truth value.
func (c *Codec) Bool(v *bool) {
	number := 0
	if *v {
		number = 1
	}
	Via(c, v, number, c.Int, func(n int) bool { return n != 0 })
}

// String passes text.
func (c *Codec) String(v *string) {
	length := len(*v)
	if c.Int(&length); !c.Reading() {
		_, _ = c.out.WriteString(*v)
	} else if c.holds(length) {
		*v, c.in = string(c.in[:length]), c.in[length:]
	}
}

// Date keeps the zone's offset, which decides the day.
func (c *Codec) Date(v *time.Time) {
	seconds, nanoseconds := uint64(v.Unix()), v.Nanosecond()
	_, offset := v.Zone()
	c.Word(&seconds)
	c.Int(&nanoseconds)
	if c.Int(&offset); !c.Reading() {
		return
	}
	if *v = time.Unix(int64(seconds), int64(nanoseconds)).UTC(); offset != 0 {
		*v = v.In(time.FixedZone("", offset))
	}
}

// sized passes a slice's length, and tells nil from empty.
func sized[T any](c *Codec, v *[]T) []T {
	length := len(*v)
	if *v == nil {
		length = -1
	}
	if c.Int(&length); c.Reading() && length != -1 && c.holds(length) {
		*v = make([]T, length)
	}
	return *v
}

// Bytes passes bytes, and tells nil from empty.
func (c *Codec) Bytes(v *[]byte) { c.raw(sized(c, v)) }

// Floats passes numbers, and tells nil from empty.
func (c *Codec) Floats(v *[]float64) { c.raw(floatbytes.Bytes(sized(c, v))) }

// List passes a slice, and tells nil from empty.
func List[T any](c *Codec, v *[]T, pass func(*T)) {
	for i := range sized(c, v) {
		pass(&(*v)[i])
	}
}

// Present passes whether something is there.
func (c *Codec) Present(is bool) bool {
	c.Bool(&is)
	return is && !c.failed
}
