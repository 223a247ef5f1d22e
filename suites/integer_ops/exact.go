package integerops

import (
	"math/bits"
	"unsafe"

	"conform/class"
	"conform/typeinfo"
)

// The helpers here compile to constants or a few instructions for each type.

type integer = typeinfo.Integer

func typeOf[T integer]() typeinfo.Type { return typeinfo.Of[T]().Type }

func width[T integer]() uint { return uint(unsafe.Sizeof(T(0))) * 8 }

func signed[T integer]() bool { return ^T(0) < 0 }

func lowest[T integer]() T {
	if ^T(0) < 0 {
		return T(1) << (unsafe.Sizeof(T(0))*8 - 1)
	}
	return 0
}

// raw returns the bits of v, with zeros above them.
func raw[T integer](v T) uint64 { return uint64(v) & (1<<(unsafe.Sizeof(v)*8) - 1) }

// choose returns a if cond holds and else b, without a branch to mispredict.
func choose[T integer](cond bool, a, b T) T {
	r, other := uint64(b), uint64(a)
	if cond {
		r = other
	}
	return T(r)
}

// classIf returns c if cond holds, and else Defined.
func classIf(cond bool, c class.Class) class.Class {
	var r class.Class
	if cond {
		r = 1
	}
	return r * c
}

// sum returns a + b, wrapped, and whether that is not the exact value.
func sum[T integer](a, b T) (T, bool) {
	r := a + b
	return r, (r < a) != (b < 0)
}

// difference returns a - b, wrapped, and whether that is not the exact value.
func difference[T integer](a, b T) (T, bool) {
	r := a - b
	return r, (r > a) != (b < 0)
}

// product returns the exact a × b in two halves.
func product[T integer](a, b T) (high, low T) {
	if n := unsafe.Sizeof(a) * 8; n < 64 {
		return T(uint64(a) * uint64(b) >> n), a * b
	}
	h, _ := bits.Mul64(uint64(a), uint64(b))
	if ^T(0) < 0 {
		return T(h) - T(int64(a)>>63)&b - T(int64(b)>>63)&a, a * b
	}
	return T(h), a * b
}

// signOf returns the high half that v has when it is widened.
func signOf[T integer](v T) T {
	if ^T(0) < 0 {
		return T(int64(v) >> 63)
	}
	return 0
}
