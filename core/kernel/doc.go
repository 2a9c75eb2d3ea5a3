// Package kernel is the dense arithmetic under every fit: the product S·Bᵀ of a symmetric matrix with a few
// columns, and the products that form S, update it, or stand in for it.
//
// Blocking and threading are written once, above two tiles that each instruction set implements: a sum of outer
// products and a block of dot products. The order of every sum depends on shapes alone, so on one instruction set
// results are the same to the bit for any number of threads and any [Tuning].
//
// Routines write into a dst that must not overlap their inputs, and panic if shapes disagree.
// The build tag noasm leaves only the portable tiles.
package kernel

//go:generate go run ./internal/asmgen
