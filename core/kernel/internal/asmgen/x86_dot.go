package main

import "fmt"

// dot keeps the ends of the rows of a and b in registers, and a negative offset from them in CX.
func (x x86) dot() {
	a, b := []string{"SI", "DI", "DX", "R13", "R14", "R15"}[:x.dotRows], []string{"R8", "R9", "R10", "R11"}
	x.function("dot"+x.suffix, "t *dotTile", 0, 8)
	x.op("MOVQ t+0(FP), AX")
	x.op("MOVQ dotTile_length(AX), CX")
	x.op("SHLQ $3, CX")
	x.op("MOVQ dotTile_aRow(AX), BX")
	x.op("MOVQ dotTile_a(AX), SI")
	x.op("ADDQ CX, SI")
	for row := 1; row < len(a); row++ {
		x.op("LEAQ (%s)(BX*8), %s", a[row-1], a[row])
	}
	x.eachRows("dotTile_rows", x.dotRows, func(rows int) {
		for col, register := range b {
			x.op("MOVQ dotTile_b+%d(AX), %s", 24*col, register)
			x.op("ADDQ CX, %s", register)
		}
		x.op("NEGQ CX")
		x.op("MOVQ dotTile_ahead(AX), R12")
		x.op("ADDQ R8, R12")
		x.zero(rows * dotCols)
		x.op("PCALIGN $32")
		x.label("step%d", rows)
		x.op("PREFETCHT1 (R12)(CX*1)")
		for offset := 0; offset < stripBytes; offset += x.bytes {
			x.multiplyAdd(loads(a[:rows], offset), loads(b, offset))
		}
		x.op("ADDQ $%d, CX", stripBytes)
		x.op("JNE  step%d", rows)

		x.op("MOVQ dotTile_dst(AX), DI")
		x.op("MOVQ dotTile_dstRow(AX), BX")
		for row := range rows {
			total := x.addLanes(row * dotCols)
			x.op("VADDPD (DI), %s, %[1]s", total)
			x.op("VMOVUPD %s, (DI)", total)
			x.op("LEAQ (DI)(BX*8), DI")
		}
	})
}

func loads(ends []string, offset int) []string {
	var ops []string
	for _, end := range ends {
		ops = append(ops, fmt.Sprintf("VMOVUPD %d(%s)(CX*1)", offset, end))
	}
	return ops
}

// addLanes returns a register of 256 bits with the sums of the lanes of four registers.
func (x x86) addLanes(first int) string {
	if x.perStrip() > 1 {
		x.op("VHADDPD Y%d, Y%d, Y12", first+1, first)
		x.op("VHADDPD Y%d, Y%d, Y13", first+3, first+2)
		x.op("VPERM2F128 $0x21, Y13, Y12, Y14")
		x.op("VBLENDPD $0x0c, Y13, Y12, Y12")
		x.op("VADDPD Y14, Y12, Y12")
		return "Y12"
	}
	fold := func(low, high string, a, b, dst int) {
		x.op("%s Z%d, Z%d, Z31", low, b, a)
		x.op("%s Z%d, Z%d, Z%d", high, b, a, dst)
		x.op("VADDPD Z31, Z%d, Z%[1]d", dst)
	}
	fold("VUNPCKLPD", "VUNPCKHPD", first, first+1, 29)
	fold("VUNPCKLPD", "VUNPCKHPD", first+2, first+3, 30)
	fold("VSHUFF64X2 $0x44,", "VSHUFF64X2 $0xee,", 29, 30, 30)
	fold("VSHUFF64X2 $0x08,", "VSHUFF64X2 $0x0d,", 30, 30, 30)
	return "Y30"
}
