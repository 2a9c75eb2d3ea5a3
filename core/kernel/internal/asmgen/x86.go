package main

import "fmt"

// x86 writes the tiles for one width of register.
type x86 struct {
	*source
	suffix    string // of the functions' names
	prefix    string // of the registers' names
	bytes     int    // in a register
	registers int
	outerRows int
	dotRows   int
}

func amd64(s *source) {
	for _, x := range []x86{
		{suffix: "AVX2", prefix: "Y", bytes: 32, registers: 16, outerRows: narrowOuterRows, dotRows: narrowDotRows},
		{suffix: "AVX512", prefix: "Z", bytes: 64, registers: 32, outerRows: wideOuterRows, dotRows: wideDotRows},
	} {
		x.source = s
		x.outer()
		x.dot()
		x.hadamard()
		x.peak()
	}
}

func (x x86) v(register int) string { return fmt.Sprint(x.prefix, register) }

// perStrip returns the number of registers that hold a strip.
func (x x86) perStrip() int { return stripBytes / x.bytes }

func (x x86) zero(registers int) {
	for register := range registers {
		x.op("VXORPD %s, %[1]s, %[1]s", x.v(register))
	}
}

func (x x86) leave() {
	x.op("VZEROUPPER")
	x.op("RET")
}

// eachRows writes a variant for every number of rows up to most, and jumps to the one that the field asks for.
func (x x86) eachRows(field string, most int, variant func(rows int)) {
	x.op("MOVQ %s(AX), R9", field)
	for rows := most; rows > 1; rows-- {
		x.op("CMPQ R9, $%d", rows)
		x.op("JEQ  rows%d", rows)
	}
	for rows := 1; rows <= most; rows++ {
		x.label("rows%d", rows)
		variant(rows)
		x.leave()
	}
}

// multiplyAdd adds the products of two lists of operands to the registers from 0 on, a row for each of the first.
// One list is held in registers, and the other passes through one more.
func (x x86) multiplyAdd(rows, cols []string) {
	sums := len(rows) * len(cols)
	held, passing := cols, rows
	sum := func(h, p int) int { return p*len(cols) + h }
	if sums+len(cols) >= x.registers {
		held, passing = rows, cols
		sum = func(h, p int) int { return h*len(cols) + p }
	}
	last := sums + len(held)
	if last >= x.registers {
		panic("asmgen: a tile needs more registers than there are")
	}
	for h, load := range held {
		x.op("%s, %s", load, x.v(sums+h))
	}
	for p, load := range passing {
		x.op("%s, %s", load, x.v(last))
		for h := range held {
			x.op("VFMADD231PD %s, %s, %s", x.v(sums+h), x.v(last), x.v(sum(h, p)))
		}
	}
}

func (x x86) hadamard() {
	x.function("hadamard"+x.suffix, "dst, a, b, c []float64", 0, 96)
	x.op("MOVQ dst_base+0(FP), DI")
	x.op("MOVQ dst_len+8(FP), CX")
	x.op("MOVQ a_base+24(FP), SI")
	x.op("MOVQ b_base+48(FP), DX")
	x.op("MOVQ c_base+72(FP), BX")
	x.op("XORQ AX, AX")
	x.op("TESTQ BX, BX")
	x.op("JNE  add")
	for _, mode := range []string{"multiply", "add"} {
		x.label("%s", mode)
		x.op("CMPQ AX, CX")
		x.op("JGE  done")
		for offset := 0; offset < stripBytes; offset += x.bytes {
			x.op("VMOVUPD %d(SI)(AX*8), %s", offset, x.v(0))
			if mode == "add" {
				x.op("VMOVUPD %d(BX)(AX*8), %s", offset, x.v(1))
				x.op("VFMADD231PD %d(DX)(AX*8), %s, %s", offset, x.v(0), x.v(1))
			} else {
				x.op("VMULPD %d(DX)(AX*8), %s, %s", offset, x.v(0), x.v(1))
			}
			x.op("VMOVUPD %s, %d(DI)(AX*8)", x.v(1), offset)
		}
		x.op("ADDQ $8, AX")
		x.op("JMP  %s", mode)
	}
	x.label("done")
	x.leave()
}

func (x x86) peak() {
	x.function("peak"+x.suffix, "rounds int", 0, 8)
	x.op("MOVQ rounds+0(FP), CX")
	x.zero(14)
	x.label("round")
	for sum := range 12 {
		x.op("VFMADD231PD %s, %s, %s", x.v(12), x.v(13), x.v(sum))
	}
	x.op("DECQ CX")
	x.op("JGT  round")
	x.leave()
}
