package class

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"
)

func bytesOf(classes []Class) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(classes)), len(classes))
}

// Count returns how many of classes are c.
func Count(classes []Class, c Class) int { return bytes.Count(bytesOf(classes), []byte{byte(c)}) }

// CountCompared returns how many of classes are [Class.Compared].
func CountCompared(classes []Class) int {
	if Count(classes, Defined) == len(classes) {
		return len(classes)
	}
	return len(classes) - Count(classes, Unspecified) - Count(classes, Undefined)
}

// AppendAtLeast appends the index of each of classes that is at least c.
func AppendAtLeast(indices []int, classes []Class, c Class) []int {
	n := len(indices)
	indices = slices.Grow(indices, len(classes))[:n+len(classes)]
	for i, have := range classes {
		// Storing every index spares a branch that cannot be predicted.
		if indices[n] = i; have >= c {
			n++
		}
	}
	return indices[:n]
}

// Fill sets each of classes to c.
func Fill(classes []Class, c Class) {
	for done := copy(classes, []Class{c}); done < len(classes); done *= 2 {
		copy(classes[done:], classes[:done])
	}
}

// Replace changes each of classes that is old.
func Replace(classes []Class, old, with Class) {
	switch Count(classes, old) {
	case 0:
	case len(classes):
		Fill(classes, with)
	default:
		for i, c := range classes {
			if c == old {
				classes[i] = with
			}
		}
	}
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
