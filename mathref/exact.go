package mathref

import (
	"math"
	"math/bits"

	"conform/mathref/dd"
	"conform/typeinfo"
)

// Sum returns a+b. For a type narrower than double the sum is rounded to odd,
// which a second rounding, in any mode, turns into the correctly rounded one.
func Sum(t typeinfo.Type, a, b float64) float64 {
	if t == typeinfo.Double {
		return a + b
	}
	s := dd.Sum(a, b)
	if !regular(s.Lo) {
		return s.Hi
	}
	raw := math.Float64bits(s.Hi)
	towardZero := (raw ^ math.Float64bits(s.Lo)) >> 63
	return math.Float64frombits(raw - towardZero | 1)
}

// FMA returns a*b+c for values of type t, rounded as by [Sum].
func FMA(t typeinfo.Type, a, b, c float64) float64 {
	if t == typeinfo.Double {
		return math.FMA(a, b, c)
	}
	return Sum(t, float64(a*b), c)
}

// Fmax returns the greater operand, or the one that is not a NaN.
func Fmax(a, b float64) float64 {
	if a < b || math.IsNaN(a) {
		return b
	}
	return a
}

// Fmin returns the lesser operand, or the one that is not a NaN.
func Fmin(a, b float64) float64 {
	if b < a || math.IsNaN(a) {
		return b
	}
	return a
}

// Fmod returns x - y*trunc(x/y), exactly.
func Fmod(x, y float64) float64 {
	r, _ := divideWhole(x, y)
	return math.Copysign(r, x)
}

// Remquo returns x - y*k, where k is the integer nearest to x/y, and the low
// seven bits of k with its sign.
func Remquo(x, y float64) (remainder float64, quotient int) {
	r, k := divideWhole(x, y)
	if size := math.Abs(y); r > size-r || r == size-r && k&1 == 1 {
		r, k = r-size, k+1
	}
	quotient = int(k & 127)
	if math.Signbit(x) != math.Signbit(y) {
		quotient = -quotient
	}
	return r * math.Copysign(1, x), quotient
}

// divideWhole divides one magnitude by another, and returns the remainder and
// the low bits of the quotient.
func divideWhole(x, y float64) (remainder float64, quotient uint64) {
	x, y = math.Abs(x), math.Abs(y)
	switch {
	case x < y:
		return x, 0
	case !regular(x) || !regular(y):
		return nan, 0
	}
	mx, ex := split(x)
	my, ey := split(y)
	r, divisor := uint64(int64(mx*0x1p52)), uint64(int64(my*0x1p52))
	// Long division, 62 bits a step.
	for left := ex - ey; ; {
		step := uint(min(left, 62))
		var digit uint64
		digit, r = bits.Div64(r>>(64-step), r<<step, divisor)
		quotient = quotient<<step + digit
		if left -= int(step); left == 0 {
			return Scale(float64(int64(r)), ey-52), quotient
		}
	}
}
