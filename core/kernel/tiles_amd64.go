//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func vectorISAs() []ISA {
	var isas []ISA
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		isas = append(isas, AVX2)
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		isas = append(isas, AVX512)
	}
	return isas
}

func outerVector(isa ISA, t *outerTile) {
	if isa == AVX512 {
		outerAVX512(t)
	} else {
		outerAVX2(t)
	}
}

func dotVector(isa ISA, t *dotTile) {
	if isa == AVX512 {
		dotAVX512(t)
	} else {
		dotAVX2(t)
	}
}

func hadamardVector(isa ISA, dst, a, b, c []float64) {
	if isa == AVX512 {
		hadamardAVX512(dst, a, b, c)
	} else {
		hadamardAVX2(dst, a, b, c)
	}
}

func peakVector(isa ISA, rounds int) {
	if isa == AVX512 {
		peakAVX512(rounds)
	} else {
		peakAVX2(rounds)
	}
}

//go:noescape
func outerAVX2(t *outerTile)

//go:noescape
func dotAVX2(t *dotTile)

//go:noescape
func hadamardAVX2(dst, a, b, c []float64)

func peakAVX2(rounds int)

//go:noescape
func outerAVX512(t *outerTile)

//go:noescape
func dotAVX512(t *dotTile)

//go:noescape
func hadamardAVX512(dst, a, b, c []float64)

func peakAVX512(rounds int)
