// Package typeinfo describes the scalar and vector types of OpenCL C.
//
// A [Type] names a type at run time; a [TypeInfo] ties it to the Go type that
// holds its values. Values of any type travel as raw bits in a uint64, with
// the unused high bits clear.
package typeinfo

import "strconv"

// Type is one of the eleven scalar types.
type Type uint8

// The scalar types, in rising conversion rank.
const (
	Char Type = iota
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
)

// The types by family, in rising rank.
var (
	Integers = []Type{Char, UChar, Short, UShort, Int, UInt, Long, ULong}
	Floats   = []Type{Half, Float, Double}
	All      = []Type{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double}
)

var (
	names = [...]string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}
	sizes = [...]int{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8}
)

// String returns the name of t in OpenCL C.
func (t Type) String() string { return names[t] }

// Size returns the size of t in bytes.
func (t Type) Size() int { return sizes[t] }

// Bits returns the size of t in bits.
func (t Type) Bits() int { return 8 * sizes[t] }

// Mask returns a value with every bit of t set.
func (t Type) Mask() uint64 { return ^uint64(0) >> (64 - t.Bits()) }

// SignBit returns a value with only the top bit of t set.
func (t Type) SignBit() uint64 { return 1 << (t.Bits() - 1) }

// Repeat returns a 64-bit word with the low bits of v in each of its lanes of type t.
func (t Type) Repeat(v uint64) uint64 { return ^uint64(0) / t.Mask() * (v & t.Mask()) }

// IsFloat reports whether t is half, float or double.
func (t Type) IsFloat() bool { return t >= Half }

// IsSigned reports whether t holds negative values.
func (t Type) IsSigned() bool { return t.IsFloat() || t%2 == 0 }

// Signed returns the signed integer type of the same size.
func (t Type) Signed() Type {
	if t.IsFloat() {
		return Short + 2*(t-Half)
	}
	return t &^ 1
}

// Unsigned returns the unsigned integer type of the same size.
func (t Type) Unsigned() Type { return t.Signed() + 1 }

// Promoted returns the type that a scalar of type t has inside an expression.
func (t Type) Promoted() Type { return max(t, Int) }

// Common returns the type in which a binary operator computes on two scalars.
func Common(a, b Type) Type { return max(a, b, Int) }

// Max returns the bits of the largest finite value.
func (t Type) Max() uint64 {
	switch {
	case t.IsFloat():
		return t.Inf() - 1
	case t.IsSigned():
		return t.SignBit() - 1
	}
	return t.Mask()
}

// Min returns the bits of the lowest finite value.
func (t Type) Min() uint64 {
	switch {
	case t.IsFloat():
		return t.SignBit() | t.Max()
	case t.IsSigned():
		return t.SignBit()
	}
	return 0
}

// One returns the bits of the value 1.
func (t Type) One() uint64 {
	if t.IsFloat() {
		return uint64(t.Bias()) << t.FractionBits()
	}
	return 1
}

// Extend widens the bits of an integer to 64, copying the sign if t has one.
func (t Type) Extend(bits uint64) uint64 {
	if t.IsSigned() && bits&t.SignBit() != 0 {
		return bits | ^t.Mask()
	}
	return bits
}

// Feature returns the optional feature that t needs, or "".
func (t Type) Feature() string {
	switch t {
	case Long, ULong:
		return "__opencl_c_int64"
	case Half:
		return "cl_khr_fp16"
	case Double:
		return "cl_khr_fp64"
	}
	return ""
}

// Widths lists the lane counts, with 1 for a scalar, and VectorWidths those of
// vectors alone.
var (
	Widths       = []int{1, 2, 3, 4, 8, 16}
	VectorWidths = []int{2, 3, 4, 8, 16}
)

// Suffix returns what follows a type's name at the given width.
func Suffix(width int) string {
	if width == 1 {
		return ""
	}
	return strconv.Itoa(width)
}

// Slots returns how many elements a vector occupies: four for three lanes.
func Slots(width int) int {
	if width == 3 {
		return 4
	}
	return width
}

// Vector returns the name of t at the given width, such as "int4".
func (t Type) Vector(width int) string { return names[t] + Suffix(width) }

// VectorSize returns the size of t at the given width, which is also its alignment.
func (t Type) VectorSize(width int) int { return sizes[t] * Slots(width) }
