package typeinfo

import (
	"encoding/binary"
	"iter"
	"unsafe"
)

// Column is a run of lanes of one type, laid out as the device sees them.
type Column struct {
	Type  Type
	Bytes []byte
}

// NewColumn returns n zero lanes.
func NewColumn(t Type, n int) Column {
	var c Column
	c.Reset(t, n)
	return c
}

// ColumnOf returns a column that holds the given bit patterns.
func ColumnOf(t Type, lanes []uint64) Column {
	c := NewColumn(t, len(lanes))
	for i, bits := range lanes {
		c.Set(i, bits)
	}
	return c
}

// ColumnsOf returns a column of each type, holding the bit patterns at the same index.
func ColumnsOf(types []Type, lanes [][]uint64) []Column {
	columns := make([]Column, len(types))
	for k, t := range types {
		columns[k] = ColumnOf(t, lanes[k])
	}
	return columns
}

// Reset makes c hold n lanes of unspecified value, reusing its memory if it can.
func (c *Column) Reset(t Type, n int) {
	size := n * t.Size()
	if cap(c.Bytes) < size {
		c.Bytes = bytesOf(make([]uint64, (size+7)/8))
	}
	c.Type, c.Bytes = t, c.Bytes[:size]
}

// Len returns the number of lanes.
func (c Column) Len() int { return len(c.Bytes) / c.Type.Size() }

// Slice returns lanes from up to, but not including, to. It shares c's memory.
func (c Column) Slice(from, to int) Column {
	size := c.Type.Size()
	return Column{c.Type, c.Bytes[from*size : to*size : to*size]}
}

// At returns the bits of lane i.
func (c Column) At(i int) uint64 {
	switch c.Type.Size() {
	case 1:
		return uint64(c.Bytes[i])
	case 2:
		return uint64(binary.LittleEndian.Uint16(c.Bytes[2*i:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(c.Bytes[4*i:]))
	}
	return binary.LittleEndian.Uint64(c.Bytes[8*i:])
}

// Set stores the low bits of a value in lane i.
func (c Column) Set(i int, bits uint64) {
	switch c.Type.Size() {
	case 1:
		c.Bytes[i] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(c.Bytes[2*i:], uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(c.Bytes[4*i:], uint32(bits))
	default:
		binary.LittleEndian.PutUint64(c.Bytes[8*i:], bits)
	}
}

// Lanes views c's memory as values of T, whatever c's own type.
func Lanes[T Scalar](c Column) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.Bytes))), len(c.Bytes)/int(unsafe.Sizeof(T(0))))
}

// View returns a column that shares the memory of lanes.
func View[T Scalar](lanes []T) Column { return Column{typeOf[T](), bytesOf(lanes)} }

func bytesOf[T Scalar](lanes []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)*int(unsafe.Sizeof(T(0))))
}

// Fill stores the same bits in every lane.
func (c Column) Fill(bits uint64) {
	if len(c.Bytes) > 0 {
		c.Set(0, bits)
	}
	c.Repeat(1)
}

// Repeat fills c with copies of its first n lanes.
func (c Column) Repeat(n int) {
	for done := n * c.Type.Size(); done < len(c.Bytes); done *= 2 {
		copy(c.Bytes[done:], c.Bytes[:done])
	}
}

// Gather sets lane j of c to lane at[j] of from.
func (c Column) Gather(from Column, at []int) { movers[c.Type.Size()](c, from, at, true) }

// Pick returns a new column that holds the given lanes of c.
func (c Column) Pick(at []int) Column {
	picked := NewColumn(c.Type, len(at))
	picked.Gather(c, at)
	return picked
}

// Scatter sets lane at[j] of c to lane j of from.
func (c Column) Scatter(from Column, at []int) { movers[c.Type.Size()](from, c, at, false) }

var movers = [...]func(dense, sparse Column, at []int, gather bool){1: move[uint8], 2: move[uint16], 4: move[uint32], 8: move[uint64]}

func move[T Integer](dense, sparse Column, at []int, gather bool) {
	d, s := Lanes[T](dense), Lanes[T](sparse)
	for j, i := range at {
		if gather {
			d[j] = s[i]
		} else {
			s[i] = d[j]
		}
	}
}

// Differences yields each lane in which c and other have different bits.
func (c Column) Differences(other Column) iter.Seq[int] {
	return func(yield func(int) bool) {
		size := c.Type.Size()
		perWord, lane, mask := 8/size, 0, c.Type.Mask()
		theirs := Lanes[uint64](other)
		for w, word := range Lanes[uint64](c) {
			for i, rest := lane, word^theirs[w]; rest != 0; i, rest = i+1, rest>>(8*size) {
				if rest&mask != 0 && !yield(i) {
					return
				}
			}
			lane += perWord
		}
		for ; lane < c.Len(); lane++ {
			if c.At(lane) != other.At(lane) && !yield(lane) {
				return
			}
		}
	}
}

// Clone returns a copy of c.
func (c Column) Clone() Column {
	clone := NewColumn(c.Type, c.Len())
	copy(clone.Bytes, c.Bytes)
	return clone
}
