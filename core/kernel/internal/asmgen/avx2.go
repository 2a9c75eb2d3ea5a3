package main

import "fmt"

func avx2(s *source) {
	outerAVX2(s)
	dotAVX2(s)
	hadamardAVX2(s)
	peakAVX2(s)
}

// outerAVX2 keeps the tile in AX, and strides in bytes:
//
//	BX xRow     R10 xDepth   DX yDepth   R11 yStrip   R12 aheadStep
//	R13 y and R14 dst at this strip      R15 strips left
//	R8, R9 rows 0 and 3 of x   SI y   DI prefetch   CX steps left
func outerAVX2(s *source) {
	s.function("outerVector", "t *outerTile", 8)
	s.op("MOVQ t+0(FP), AX")
	for _, stride := range [][2]string{{"xRow", "BX"}, {"xDepth", "R10"}, {"yDepth", "DX"}, {"yStrip", "R11"}} {
		s.op("MOVQ outerTile_%s(AX), %s", stride[0], stride[1])
		s.op("SHLQ $3, %s", stride[1])
	}
	s.op("MOVQ outerTile_aheadStep(AX), R12")
	s.op("MOVQ outerTile_y(AX), R13")
	s.op("MOVQ outerTile_dst(AX), R14")
	s.op("MOVQ outerTile_strips(AX), R15")
	s.op("MOVQ outerTile_x(AX), R8")
	s.op("MOVQ outerTile_rows(AX), CX")
	for rows := outerRows; rows > 1; rows-- {
		s.op("CMPQ CX, $%d", rows)
		s.op("JEQ  rows%d", rows)
	}
	for rows := 1; rows <= outerRows; rows++ {
		s.label("rows%d", rows)
		if rows <= 3 {
			shapeAVX2{s, rows, 2}.loop()
		}
		shapeAVX2{s, rows, 1}.loop()
		s.op("VZEROUPPER")
		s.op("RET")
	}
}

// shapeAVX2 is one variant of the outer tile. Its accumulators are Y0 to Y11.
type shapeAVX2 struct {
	*source
	rows, strips int
}

func (t shapeAVX2) name(part string) string { return fmt.Sprintf("%s%dx%d", part, t.rows, t.strips) }

func (t shapeAVX2) vectors() int { return 2 * t.strips }

func (t shapeAVX2) sum(row, vector int) int { return row*t.vectors() + vector }

// loop runs tiles while enough strips are left.
func (t shapeAVX2) loop() {
	t.label("%s", t.name("tile"))
	t.op("CMPQ R15, $%d", t.strips)
	t.op("JLT  %s", t.name("done"))
	t.load()
	t.accumulate()
	t.eachOfDst(func(sum int, address string) { t.op("VMOVUPD Y%d, %s", sum, address) })
	for range t.strips {
		t.op("ADDQ R11, R13")
		t.op("ADDQ DI, R14")
	}
	t.op("MOVQ outerTile_xStrip(AX), CX")
	t.op("SHLQ $3, CX")
	t.op("ADDQ CX, R8")
	t.op("MOVQ outerTile_depth(AX), CX")
	t.op("IMULQ R10, CX")
	t.op("SUBQ CX, R8")
	t.op("SUBQ $%d, R15", t.strips)
	t.op("JMP  %s", t.name("tile"))
	t.label("%s", t.name("done"))
}

// load starts the sums at keep·dst, or at zero.
func (t shapeAVX2) load() {
	t.op("CMPQ outerTile_keep(AX), $0")
	t.op("JNE  %s", t.name("keep"))
	for sum := range t.rows * t.vectors() {
		t.op("VXORPD Y%d, Y%[1]d, Y%[1]d", sum)
	}
	t.op("JMP  %s", t.name("start"))
	t.label("%s", t.name("keep"))
	t.op("VBROADCASTSD outerTile_keep(AX), Y15")
	t.eachOfDst(func(sum int, address string) {
		t.op("VMULPD %s, Y15, Y%d", address, sum)
		if sum%t.vectors() == 0 {
			t.op("PREFETCHT0 (SI)(DI*%d)", t.strips)
		}
	})
	t.label("%s", t.name("start"))
}

// eachOfDst walks SI over the rows of dst, and leaves dstStrip in DI.
func (t shapeAVX2) eachOfDst(visit func(sum int, address string)) {
	t.op("MOVQ R14, SI")
	t.op("MOVQ outerTile_dstRow(AX), CX")
	t.op("MOVQ outerTile_dstStrip(AX), DI")
	t.op("SHLQ $3, DI")
	for row := range t.rows {
		for vector := range t.vectors() {
			visit(t.sum(row, vector), stripAddress("SI", "DI", vector, 0))
		}
		t.op("LEAQ (SI)(CX*8), SI")
	}
}

func stripAddress(base, stripStride string, vector, offset int) string {
	if vector < 2 {
		return fmt.Sprintf("%d(%s)", offset+32*vector, base)
	}
	return fmt.Sprintf("%d(%s)(%s*1)", offset+32*(vector-2), base, stripStride)
}

// accumulate runs down the depth. The strides of S·Bᵀ get an unrolled loop with constant offsets, which spares
// narrow CPUs the pointer arithmetic.
func (t shapeAVX2) accumulate() {
	const unroll = 4
	t.op("MOVQ R13, SI")
	t.op("MOVQ outerTile_ahead(AX), DI")
	t.op("ADDQ R13, DI")
	t.op("LEAQ (R8)(BX*2), R9")
	t.op("ADDQ BX, R9")
	t.op("MOVQ outerTile_depth(AX), CX")
	t.op("CMPQ R10, $8")
	t.op("JNE  %s", t.name("rest"))
	t.op("CMPQ DX, $64")
	t.op("JNE  %s", t.name("rest"))
	t.op("CMPQ CX, $%d", unroll)
	t.op("JLT  %s", t.name("rest"))
	t.op("PCALIGN $32")
	t.label("%s", t.name("unrolled"))
	for step := range unroll {
		t.step(8*step, 64*step)
	}
	t.advance(fmt.Sprintf("$%d", 8*unroll), fmt.Sprintf("$%d", 64*unroll))
	t.op("SUBQ $%d, CX", unroll)
	t.op("CMPQ CX, $%d", unroll)
	t.op("JGE  %s", t.name("unrolled"))
	t.label("%s", t.name("rest"))
	t.op("TESTQ CX, CX")
	t.op("JEQ  %s", t.name("store"))
	t.op("PCALIGN $32")
	t.label("%s", t.name("step"))
	t.step(0, 0)
	t.advance("R10", "DX")
	t.op("DECQ CX")
	t.op("JNE  %s", t.name("step"))
	t.label("%s", t.name("store"))
}

func (t shapeAVX2) advance(x, y string) {
	t.op("ADDQ %s, R8", x)
	if t.rows > 3 {
		t.op("ADDQ %s, R9", x)
	}
	t.op("ADDQ %s, SI", y)
}

// step adds one outer product. Whichever operand needs fewer registers is held, and the other passes through.
func (t shapeAVX2) step(xOffset, yOffset int) {
	x := func(row int) string {
		return fmt.Sprintf("%d(%s)%s", xOffset, []string{"R8", "R9"}[row/3], []string{"", "(BX*1)", "(BX*2)"}[row%3])
	}
	t.op("PREFETCHT1 (DI)")
	if t.strips == 1 {
		t.op("VMOVUPD %d(SI), Y12", yOffset)
		t.op("VMOVUPD %d(SI), Y13", yOffset+32)
		for row := range t.rows {
			t.op("VBROADCASTSD %s, Y%d", x(row), 14+row%2)
			t.op("VFMADD231PD Y12, Y%d, Y%d", 14+row%2, t.sum(row, 0))
			t.op("VFMADD231PD Y13, Y%d, Y%d", 14+row%2, t.sum(row, 1))
		}
	} else {
		t.op("PREFETCHT1 (DI)(R11*1)")
		for row := range t.rows {
			t.op("VBROADCASTSD %s, Y%d", x(row), 12+row)
		}
		for vector := range t.vectors() {
			t.op("VMOVUPD %s, Y15", stripAddress("SI", "R11", vector, yOffset))
			for row := range t.rows {
				t.op("VFMADD231PD Y15, Y%d, Y%d", 12+row, t.sum(row, vector))
			}
		}
	}
	t.op("ADDQ R12, DI")
}

// dotAVX2 keeps the rows of a in SI, DI and DX, those of b in R8 to R11, and a negative offset from their ends in CX.
func dotAVX2(s *source) {
	a, b := []string{"SI", "DI", "DX"}, []string{"R8", "R9", "R10", "R11"}
	s.function("dotVector", "t *dotTile", 8)
	s.op("MOVQ t+0(FP), AX")
	s.op("MOVQ dotTile_length(AX), CX")
	s.op("SHLQ $3, CX")
	s.op("MOVQ dotTile_aRow(AX), BX")
	s.op("MOVQ dotTile_a(AX), SI")
	s.op("ADDQ CX, SI")
	s.op("LEAQ (SI)(BX*8), DI")
	s.op("LEAQ (DI)(BX*8), DX")
	for col, register := range b {
		s.op("MOVQ dotTile_b+%d(AX), %s", 24*col, register)
		s.op("ADDQ CX, %s", register)
	}
	s.op("NEGQ CX")
	s.op("MOVQ dotTile_ahead(AX), R12")
	s.op("ADDQ R8, R12")
	s.op("MOVQ dotTile_dst(AX), R13")
	s.op("MOVQ dotTile_dstRow(AX), BX")
	for rows := dotRows; rows > 1; rows-- {
		s.op("CMPQ dotTile_rows(AX), $%d", rows)
		s.op("JEQ  rows%d", rows)
	}
	for rows := 1; rows <= dotRows; rows++ {
		s.label("rows%d", rows)
		for sum := range rows * dotCols {
			s.op("VXORPD Y%d, Y%[1]d, Y%[1]d", sum)
		}
		s.op("PCALIGN $32")
		s.label("step%d", rows)
		s.op("PREFETCHT1 (R12)(CX*1)")
		for offset := 0; offset < 64; offset += 32 {
			for row := range rows {
				s.op("VMOVUPD %d(%s)(CX*1), Y%d", offset, a[row], 12+row)
			}
			for col := range dotCols {
				s.op("VMOVUPD %d(%s)(CX*1), Y15", offset, b[col])
				for row := range rows {
					s.op("VFMADD231PD Y15, Y%d, Y%d", 12+row, row*dotCols+col)
				}
			}
		}
		s.op("ADDQ $64, CX")
		s.op("JNE  step%d", rows)
		for row := range rows {
			addLanesAVX2(s, row*dotCols)
			s.op("VADDPD (R13), Y12, Y12")
			s.op("VMOVUPD Y12, (R13)")
			s.op("LEAQ (R13)(BX*8), R13")
		}
		s.op("VZEROUPPER")
		s.op("RET")
	}
}

// addLanesAVX2 leaves in Y12 the sums of the lanes of four registers.
func addLanesAVX2(s *source, first int) {
	s.op("VHADDPD Y%d, Y%d, Y12", first+1, first)
	s.op("VHADDPD Y%d, Y%d, Y13", first+3, first+2)
	s.op("VPERM2F128 $0x21, Y13, Y12, Y14")
	s.op("VBLENDPD $0x0c, Y13, Y12, Y12")
	s.op("VADDPD Y14, Y12, Y12")
}

func hadamardAVX2(s *source) {
	s.function("hadamardVector", "dst, a, b, c []float64", 96)
	s.op("MOVQ dst_base+0(FP), DI")
	s.op("MOVQ dst_len+8(FP), CX")
	s.op("MOVQ a_base+24(FP), SI")
	s.op("MOVQ b_base+48(FP), DX")
	s.op("MOVQ c_base+72(FP), BX")
	s.op("XORQ AX, AX")
	s.op("TESTQ BX, BX")
	s.op("JNE  add")
	for _, mode := range []string{"multiply", "add"} {
		s.label("%s", mode)
		s.op("CMPQ AX, CX")
		s.op("JGE  done")
		for offset := 0; offset < 64; offset += 32 {
			s.op("VMOVUPD %d(SI)(AX*8), Y0", offset)
			if mode == "add" {
				s.op("VMOVUPD %d(BX)(AX*8), Y1", offset)
				s.op("VFMADD231PD %d(DX)(AX*8), Y0, Y1", offset)
			} else {
				s.op("VMULPD %d(DX)(AX*8), Y0, Y1", offset)
			}
			s.op("VMOVUPD Y1, %d(DI)(AX*8)", offset)
		}
		s.op("ADDQ $8, AX")
		s.op("JMP  %s", mode)
	}
	s.label("done")
	s.op("VZEROUPPER")
	s.op("RET")
}

func peakAVX2(s *source) {
	s.function("peakVector", "rounds int", 8)
	s.op("MOVQ rounds+0(FP), CX")
	for register := range 14 {
		s.op("VXORPD Y%d, Y%[1]d, Y%[1]d", register)
	}
	s.label("round")
	for sum := range 12 {
		s.op("VFMADD231PD Y12, Y13, Y%d", sum)
	}
	s.op("DECQ CX")
	s.op("JGT  round")
	s.op("VZEROUPPER")
	s.op("RET")
}
