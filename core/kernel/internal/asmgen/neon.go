package main

import (
	"fmt"
	"strings"
)

// Go's assembler has no vector multiply or add for arm64, so a product is a multiply-add into zero,
// and a sum is a multiply-add by one. Both round as the plain operation would.
func neon(s *source) {
	outerNEON(s)
	dotNEON(s)
	hadamardNEON(s)
	peakNEON(s)
}

// vectors lists count registers from the first.
func vectors(first, count int) string {
	var list strings.Builder
	for register := first; register < first+count; register++ {
		fmt.Fprintf(&list, ", V%d.D2", register)
	}
	return "[" + list.String()[2:] + "]"
}

func (s *source) zeroNEON(count int) {
	for register := range count {
		s.op("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", register)
	}
}

func (s *source) multiplyAddNEON(a, b, sum int) { s.op("VFMLA V%d.D2, V%d.D2, V%d.D2", a, b, sum) }

// outerNEON keeps the tile in R0, and strides in bytes:
//
//	R1 xRow   R2 xDepth   R3 yDepth   R4 dstRow   R5 aheadStep
//	R6 x, R7 y and R8 dst at this strip   R9 strips left
//	R10 to R15 the rows of x   R16 y   R17 prefetch   R19 steps left
//
// V0 to V23 hold the sums, V24 to V27 a strip of y, and V28 to V31 elements of x.
func outerNEON(s *source) {
	s.function("outerNEON", "t *outerTile", 0, 8)
	s.op("MOVD t+0(FP), R0")
	for i, stride := range []string{"xRow", "xDepth", "yDepth", "dstRow"} {
		s.op("MOVD outerTile_%s(R0), R%d", stride, 1+i)
		s.op("LSL  $3, R%d", 1+i)
	}
	for i, field := range []string{"aheadStep", "x", "y", "dst", "strips", "rows"} {
		s.op("MOVD outerTile_%s(R0), R%d", field, 5+i)
	}
	s.op("CBZ  R9, done")
	for rows := narrowOuterRows; rows > 1; rows-- {
		s.op("CMP  $%d, R10", rows)
		s.op("BEQ  rows%d", rows)
	}
	for rows := 1; rows <= narrowOuterRows; rows++ {
		outerShapeNEON(s, rows)
	}
	s.label("done")
	s.op("RET")
}

func outerShapeNEON(s *source, rows int) {
	s.label("rows%d", rows)
	s.zeroNEON(4 * rows)
	s.op("MOVD outerTile_keep(R0), R16")
	s.op("CBZ  R16, start%d", rows)
	s.op("VDUP R16, V28.D2")
	s.op("MOVD R8, R16")
	for row := range rows {
		s.op("VLD1.P (R16)(R4), %s", vectors(24, 4))
		for vector := range 4 {
			s.multiplyAddNEON(24+vector, 28, 4*row+vector)
		}
	}
	s.label("start%d", rows)
	s.op("MOVD R6, R10")
	for row := 1; row < rows; row++ {
		s.op("ADD  R1, R%d, R%d", 9+row, 10+row)
	}
	s.op("MOVD R7, R16")
	s.op("MOVD outerTile_ahead(R0), R17")
	s.op("ADD  R7, R17")
	s.op("MOVD outerTile_depth(R0), R19")
	s.op("CBZ  R19, store%d", rows)
	s.label("step%d", rows)
	s.op("PRFM (R17), PLDL2KEEP")
	s.op("ADD  R5, R17")
	s.op("VLD1.P (R16)(R3), %s", vectors(24, 4))
	for row := range rows {
		s.op("VLD1R.P (R%d)(R2), %s", 10+row, vectors(28+row%4, 1))
		for vector := range 4 {
			s.multiplyAddNEON(24+vector, 28+row%4, 4*row+vector)
		}
	}
	s.op("SUBS $1, R19")
	s.op("BNE  step%d", rows)
	s.label("store%d", rows)
	s.op("MOVD R8, R16")
	for row := range rows {
		s.op("VST1.P %s, (R16)(R4)", vectors(4*row, 4))
	}
	for i, stride := range []string{"xStrip", "yStrip", "dstStrip"} {
		s.op("MOVD outerTile_%s(R0), R16", stride)
		s.op("ADD  R16<<3, R%d", 6+i)
	}
	s.op("SUBS $1, R9")
	s.op("BNE  rows%d", rows)
	s.op("RET")
}

// dotNEON keeps the rows of a in R1 to R3, those of b in R4 to R7, and the elements left in R8.
// V0 to V11 hold the sums, V12 to V17 pieces of a, and V18 to V25 pieces of b.
func dotNEON(s *source) {
	s.function("dotNEON", "t *dotTile", 0, 8)
	s.op("MOVD t+0(FP), R0")
	s.op("MOVD dotTile_a(R0), R1")
	s.op("MOVD dotTile_aRow(R0), R8")
	s.op("ADD  R8<<3, R1, R2")
	s.op("ADD  R8<<3, R2, R3")
	for col := range dotCols {
		s.op("MOVD dotTile_b+%d(R0), R%d", 24*col, 4+col)
	}
	for i, field := range []string{"length", "dst", "dstRow", "ahead", "rows"} {
		s.op("MOVD dotTile_%s(R0), R%d", field, 8+i)
	}
	s.op("LSL  $3, R10")
	s.op("FMOVD $(1.0), F31")
	s.op("VDUP V31.D[0], V31.D2")
	s.zeroNEON(narrowDotRows * dotCols)
	for rows := narrowDotRows; rows > 1; rows-- {
		s.op("CMP  $%d, R12", rows)
		s.op("BEQ  rows%d", rows)
	}
	for rows := 1; rows <= narrowDotRows; rows++ {
		s.label("rows%d", rows)
		s.op("ADD  R4, R11, R12")
		s.op("PRFM (R12), PLDL2KEEP")
		for row := range rows {
			s.op("VLD1.P 32(R%d), %s", 1+row, vectors(12+2*row, 2))
		}
		for col := range dotCols {
			s.op("VLD1.P 32(R%d), %s", 4+col, vectors(18+2*col, 2))
		}
		for half := range 2 {
			for sum := range rows * dotCols {
				s.multiplyAddNEON(12+2*(sum/dotCols)+half, 18+2*(sum%dotCols)+half, sum)
			}
		}
		s.op("SUBS $4, R8")
		s.op("BNE  rows%d", rows)
		for row := range rows {
			s.op("VLD1 (R9), %s", vectors(12, 2))
			for pair := range 2 {
				first := row*dotCols + 2*pair
				s.op("VZIP1 V%d.D2, V%d.D2, V14.D2", first+1, first)
				s.op("VZIP2 V%d.D2, V%d.D2, V15.D2", first+1, first)
				s.multiplyAddNEON(15, 31, 14)
				s.multiplyAddNEON(14, 31, 12+pair)
			}
			s.op("VST1.P %s, (R9)(R10)", vectors(12, 2))
		}
		s.op("RET")
	}
}

func hadamardNEON(s *source) {
	s.function("hadamardNEON", "dst, a, b, c []float64", 0, 96)
	for i, argument := range []string{"dst_base+0", "dst_len+8", "a_base+24", "b_base+48", "c_base+72"} {
		s.op("MOVD %s(FP), R%d", argument, i)
	}
	s.op("CBZ  R1, done")
	s.label("strip")
	s.zeroNEON(4)
	s.op("CBZ  R4, multiply")
	s.op("VLD1.P 64(R4), %s", vectors(0, 4))
	s.label("multiply")
	s.op("VLD1.P 64(R2), %s", vectors(4, 4))
	s.op("VLD1.P 64(R3), %s", vectors(8, 4))
	for vector := range 4 {
		s.multiplyAddNEON(4+vector, 8+vector, vector)
	}
	s.op("VST1.P %s, 64(R0)", vectors(0, 4))
	s.op("SUBS $8, R1")
	s.op("BNE  strip")
	s.label("done")
	s.op("RET")
}

func peakNEON(s *source) {
	s.function("peakNEON", "rounds int", 0, 8)
	s.op("MOVD rounds+0(FP), R0")
	s.zeroNEON(26)
	s.label("round")
	for sum := range 24 {
		s.multiplyAddNEON(24, 25, sum)
	}
	s.op("SUBS $1, R0")
	s.op("BGT  round")
	s.op("RET")
}
