package class

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

func bytesOf(classes []Class) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(classes)), len(classes))
}

// Count returns how many of classes are c.
func Count(classes []Class, c Class) int { return bytes.Count(bytesOf(classes), []byte{byte(c)}) }

// CountCompared returns how many of classes are [Class.Compared].
func CountCompared(classes []Class) int {
	return len(classes) - Count(classes, Unspecified) - Count(classes, Undefined)
}

// Raise makes each of classes at least as great as its counterpart in by.
func Raise(classes, by []Class) {
	if Count(by, Defined) == len(by) {
		return
	}
	// Eight lanes at a time: the top bit of each byte survives where to >= from.
	const tops = 0x8080808080808080
	to, from := bytesOf(classes), bytesOf(by)
	for ; len(from) >= 8; to, from = to[8:], from[8:] {
		x, y := binary.LittleEndian.Uint64(to), binary.LittleEndian.Uint64(from)
		keep := ((x | tops - y) & tops >> 7) * 0xff
		binary.LittleEndian.PutUint64(to, x&keep|y&^keep)
	}
	for i, c := range from {
		to[i] = max(to[i], c)
	}
}
