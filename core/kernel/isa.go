package kernel

import (
	"fmt"
	"slices"
)

// ISA is an instruction set that the tiles may be written in.
type ISA uint8

// The instruction sets. Not all are [Supported] by a given build and CPU.
const (
	Portable ISA = iota // plain Go
	AVX2                // with FMA
	AVX512
	NEON
)

var isaNames = []string{Portable: "portable", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

func (isa ISA) String() string { return isaNames[isa] }

// Supported returns the instruction sets that this build can run on this CPU, the fastest last.
func Supported() []ISA { return append([]ISA{Portable}, vectorISAs()...) }

// Best returns the fastest supported instruction set.
func Best() ISA { return slices.Max(Supported()) }

// ParseISA returns the instruction set with the given name, if it is supported.
func ParseISA(name string) (ISA, error) {
	index := slices.Index(isaNames, name)
	if index < 0 {
		return 0, fmt.Errorf("unknown instruction set %q; choose from %v", name, isaNames)
	}
	if !slices.Contains(Supported(), ISA(index)) {
		return 0, fmt.Errorf("this build has no %s kernel for this CPU; it has %v", name, Supported())
	}
	return ISA(index), nil
}
