package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
)

// plumbing lists the packages whose structs belong to a process, and say nothing of its results.
var plumbing = []string{"log", "log/slog", "os", "sync"}

// Value adds all that can be reached from a value, unexported fields too, but not what a closure has captured.
func (h *Hash) Value(value any) { h.walk(reflect.ValueOf(value), nil) }

// reference is a pointer, map or slice on the way to a value, by which a cycle is found.
type reference struct {
	to  uintptr
	typ reflect.Type
}

func (h *Hash) walk(v reflect.Value, way []reference) {
	kind := v.Kind()
	if kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		here := reference{v.Pointer(), v.Type()}
		if slices.Contains(way, here) {
			return
		}
		way = append(way, here)
	}
	switch kind {
	case reflect.Chan, reflect.Func, reflect.Uintptr, reflect.UnsafePointer: // addresses
	case reflect.Pointer, reflect.Interface:
		h.walk(v.Elem(), way)
	case reflect.String:
		h.Word(v.String())
	case reflect.Struct:
		if h.Text(v.Type().String()); !slices.Contains(plumbing, v.Type().PkgPath()) {
			for _, field := range v.Fields() {
				h.walk(field, way)
			}
		}
	case reflect.Slice, reflect.Array:
		fmt.Fprintf(h.sum, "[%d]", v.Len())
		for i := range v.Len() {
			h.walk(v.Index(i), way)
		}
	case reflect.Map:
		h.walkMap(v, way)
	default:
		fmt.Fprint(h.sum, v, ";")
	}
}

func (h *Hash) walkMap(v reflect.Value, way []reference) {
	var entries []string
	for key, value := range v.Seq2() {
		entry := Hash{sum: sha256.New(), dir: h.dir, err: h.err}
		entry.walk(key, way)
		entry.walk(value, way)
		var sum string
		sum, h.err = entry.Sum()
		entries = append(entries, sum)
	}
	slices.Sort(entries)
	fmt.Fprint(h.sum, entries)
}
