package main

import "fmt"

// The outer tile keeps these on its frame.
const (
	stripY     = "y-8(SP)"    // y at this strip
	stripDst   = "dst-16(SP)" // dst at this strip
	stripsLeft = "left-24(SP)"
)

// outer keeps the tile in AX, and strides in bytes:
//
//	BX, R13, R14 one, three and five times xRow    R10 xDepth
//	DX yDepth    R11, R15 one and three times yStrip    R12 aheadStep
//	R8, R9 rows 0 and 7 of x    SI y    DI prefetch    CX steps left
func (x x86) outer() {
	x.function("outer"+x.suffix, "t *outerTile", 24, 8)
	x.op("MOVQ t+0(FP), AX")
	for _, stride := range [][2]string{{"xRow", "BX"}, {"xDepth", "R10"}, {"yDepth", "DX"}, {"yStrip", "R11"}} {
		x.op("MOVQ outerTile_%s(AX), %s", stride[0], stride[1])
		x.op("SHLQ $3, %s", stride[1])
	}
	x.op("LEAQ (BX)(BX*2), R13")
	x.op("LEAQ (BX)(BX*4), R14")
	x.op("LEAQ (R11)(R11*2), R15")
	x.op("MOVQ outerTile_aheadStep(AX), R12")
	x.op("MOVQ outerTile_x(AX), R8")
	for _, field := range [][2]string{{"y", stripY}, {"dst", stripDst}, {"strips", stripsLeft}} {
		x.op("MOVQ outerTile_%s(AX), CX", field[0])
		x.op("MOVQ CX, %s", field[1])
	}
	x.eachRows("outerTile_rows", x.outerRows, func(rows int) {
		x.op("CMPQ outerTile_xStrip(AX), $0")
		x.op("JNE  %s", shapeX86{x, rows, 1}.name("tile"))
		for _, strips := range []int{4, 2, 1} {
			if t := (shapeX86{x, rows, strips}); t.fits() {
				t.loop()
			}
		}
	})
}

// shapeX86 is one variant of the outer tile. Its accumulators are the first registers.
type shapeX86 struct {
	x86
	rows, strips int
}

func (t shapeX86) name(part string) string { return fmt.Sprintf("%s%dx%d", part, t.rows, t.strips) }

func (t shapeX86) vectors() int { return t.perStrip() * t.strips }

func (t shapeX86) fits() bool {
	return t.vectors() <= 4 && t.rows*t.vectors()+min(t.rows, t.vectors()) < t.registers
}

// loop runs tiles while enough strips are left.
func (t shapeX86) loop() {
	t.label("%s", t.name("tile"))
	t.op("CMPQ %s, $%d", stripsLeft, t.strips)
	t.op("JLT  %s", t.name("done"))
	t.load()
	t.accumulate()
	t.eachOfDst(func(sum int, address string) { t.op("VMOVUPD %s, %s", t.v(sum), address) })
	t.op("IMUL3Q $%d, DI, DI", t.strips)
	t.op("ADDQ DI, %s", stripDst)
	t.op("IMUL3Q $%d, R11, DI", t.strips)
	t.op("ADDQ DI, %s", stripY)
	t.op("MOVQ outerTile_xStrip(AX), CX")
	t.op("LEAQ (R8)(CX*8), R8")
	t.op("MOVQ outerTile_depth(AX), CX")
	t.op("IMULQ R10, CX")
	t.op("SUBQ CX, R8")
	t.op("SUBQ $%d, %s", t.strips, stripsLeft)
	t.op("JMP  %s", t.name("tile"))
	t.label("%s", t.name("done"))
}

// load starts the sums at keep·dst, or at zero.
func (t shapeX86) load() {
	keep := t.v(t.registers - 1)
	t.op("CMPQ outerTile_keep(AX), $0")
	t.op("JNE  %s", t.name("keep"))
	t.zero(t.rows * t.vectors())
	t.op("JMP  %s", t.name("start"))
	t.label("%s", t.name("keep"))
	t.op("VBROADCASTSD outerTile_keep(AX), %s", keep)
	t.eachOfDst(func(sum int, address string) {
		t.op("VMULPD %s, %s, %s", address, keep, t.v(sum))
		if sum%t.vectors() == 0 {
			t.op("PREFETCHT0 (SI)(DI*%d)", t.strips)
		}
	})
	t.label("%s", t.name("start"))
}

// eachOfDst walks SI over the rows of dst, and leaves dstStrip in DI.
func (t shapeX86) eachOfDst(visit func(sum int, address string)) {
	t.op("MOVQ %s, SI", stripDst)
	t.op("MOVQ outerTile_dstRow(AX), CX")
	t.op("MOVQ outerTile_dstStrip(AX), DI")
	t.op("SHLQ $3, DI")
	if t.strips > 3 {
		t.op("LEAQ (DI)(DI*2), R9")
	}
	for row := range t.rows {
		for vector := range t.vectors() {
			visit(row*t.vectors()+vector, t.vectorAddress("SI", "DI", "R9", vector, 0))
		}
		t.op("LEAQ (SI)(CX*8), SI")
	}
}

func (t shapeX86) vectorAddress(base, stride, thrice string, vector, offset int) string {
	return strided(base, vector/t.perStrip(), offset+vector%t.perStrip()*t.bytes, stride, thrice, "")
}

// strided returns the address base + offset + n·stride, for n up to 6, given registers with 1, 3 and 5 strides.
func strided(base string, n, offset int, stride, thrice, fiveTimes string) string {
	if n == 0 {
		return fmt.Sprintf("%d(%s)", offset, base)
	}
	index := []string{1: stride + "*1", stride + "*2", thrice + "*1", stride + "*4", fiveTimes + "*1", thrice + "*2"}
	return fmt.Sprintf("%d(%s)(%s)", offset, base, index[n])
}

// accumulate runs down the depth. The strides of S·Bᵀ get an unrolled loop with constant offsets, which spares
// narrow CPUs the pointer arithmetic. Tiles of 512 bits have enough work in a step to hide it.
func (t shapeX86) accumulate() {
	t.op("MOVQ %s, SI", stripY)
	t.op("MOVQ outerTile_ahead(AX), DI")
	t.op("ADDQ SI, DI")
	if t.rows > rowsPerBase {
		t.op("LEAQ (R8)(R13*2), R9")
		t.op("ADDQ BX, R9")
	}
	t.op("MOVQ outerTile_depth(AX), CX")
	if t.vectors() == 4 {
		t.op("CMPQ outerTile_ahead(AX), $0")
		t.op("JNE  %s", t.name("hinted"))
		t.steps("unhinted", func() { t.step(0, 0) })
		t.op("JMP  %s", t.name("store"))
		t.label("%s", t.name("hinted"))
	}
	if t.perStrip() > 1 {
		t.unrolled()
	}
	t.steps("step", func() {
		t.prefetch()
		t.step(0, 0)
	})
	t.label("%s", t.name("store"))
}

// steps repeats a step for what is left of the depth.
func (t shapeX86) steps(label string, step func()) {
	t.op("TESTQ CX, CX")
	t.op("JEQ  %s", t.name("store"))
	t.op("PCALIGN $32")
	t.label("%s", t.name(label))
	step()
	t.advance("R10", "DX")
	t.op("DECQ CX")
	t.op("JNE  %s", t.name(label))
}

func (t shapeX86) unrolled() {
	const unroll = 4
	t.op("CMPQ R10, $8")
	t.op("JNE  %s", t.name("rest"))
	t.op("CMPQ DX, $%d", stripBytes)
	t.op("JNE  %s", t.name("rest"))
	t.op("CMPQ CX, $%d", unroll)
	t.op("JLT  %s", t.name("rest"))
	t.op("PCALIGN $32")
	t.label("%s", t.name("unrolled"))
	for step := range unroll {
		t.prefetch()
		t.step(8*step, stripBytes*step)
	}
	t.advance(fmt.Sprintf("$%d", 8*unroll), fmt.Sprintf("$%d", stripBytes*unroll))
	t.op("SUBQ $%d, CX", unroll)
	t.op("CMPQ CX, $%d", unroll)
	t.op("JGE  %s", t.name("unrolled"))
	t.label("%s", t.name("rest"))
}

// rowsPerBase is how many rows of x one base register can address.
const rowsPerBase = 7

func (t shapeX86) advance(x, y string) {
	t.op("ADDQ %s, R8", x)
	if t.rows > rowsPerBase {
		t.op("ADDQ %s, R9", x)
	}
	t.op("ADDQ %s, SI", y)
}

func (t shapeX86) prefetch() {
	for strip := range t.strips {
		t.op("PREFETCHT1 %s", strided("DI", strip, 0, "R11", "R15", ""))
	}
	t.op("ADDQ R12, DI")
}

// step adds one outer product.
func (t shapeX86) step(xOffset, yOffset int) {
	var xs, ys []string
	for row := range t.rows {
		base := []string{"R8", "R9"}[row/rowsPerBase]
		xs = append(xs, "VBROADCASTSD "+strided(base, row%rowsPerBase, xOffset, "BX", "R13", "R14"))
	}
	for vector := range t.vectors() {
		ys = append(ys, "VMOVUPD "+t.vectorAddress("SI", "R11", "R15", vector, yOffset))
	}
	t.multiplyAdd(xs, ys)
}
