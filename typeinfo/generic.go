package typeinfo

import (
	"unsafe"

	"golang.org/x/exp/constraints"
)

// Integer is the set of Go types that hold an OpenCL C integer.
type Integer interface {
	constraints.Integer
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

// Floating is the set of Go types that hold a half, float or double.
type Floating interface{ Float16 | float32 | float64 }

// Scalar is the set of Go types that hold an OpenCL C scalar.
type Scalar interface{ Integer | Floating }

// TypeInfo describes the OpenCL C type whose values the Go type T holds.
type TypeInfo[T Scalar] struct {
	Type
	// Lowest and Highest are the finite limits.
	Lowest, Highest T
}

// Of returns the description of T.
func Of[T Scalar]() TypeInfo[T] {
	t := typeOf[T]()
	return TypeInfo[T]{Type: t, Lowest: FromBits[T](t.Min()), Highest: FromBits[T](t.Max())}
}

func typeOf[T Scalar]() Type {
	switch any(*new(T)).(type) {
	case int8:
		return Char
	case uint8:
		return UChar
	case int16:
		return Short
	case uint16:
		return UShort
	case int32:
		return Int
	case uint32:
		return UInt
	case int64:
		return Long
	case uint64:
		return ULong
	case Float16:
		return Half
	case float32:
		return Float
	}
	return Double
}

// ToBits returns the bits of v. Like the rest of the project, it assumes a
// little-endian host.
func ToBits[T Scalar](v T) (bits uint64) {
	*(*T)(unsafe.Pointer(&bits)) = v
	return bits
}

// FromBits returns the T that has the given low bits.
func FromBits[T Scalar](bits uint64) T { return *(*T)(unsafe.Pointer(&bits)) }
