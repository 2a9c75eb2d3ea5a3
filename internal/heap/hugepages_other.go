//go:build !linux

package heap

func adviseAfter([]byte) {}
