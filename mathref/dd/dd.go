// Package dd is double-double arithmetic: about 104 bits from two float64s.
//
// Nothing here guards against overflow or underflow; callers scale first.
// Every product is either passed to [math.FMA] or rounded by an explicit
// conversion, so that no compiler may fuse it and all hosts agree.
package dd

import (
	"math"
	"math/big"
)

// DD is the number Hi+Lo, where Hi is that sum rounded to nearest.
type DD struct{ Hi, Lo float64 }

// Of returns x.
func Of(x float64) DD { return DD{Hi: x} }

// FromBig returns x, rounded.
func FromBig(x *big.Float) DD {
	hi, _ := x.Float64()
	lo, _ := new(big.Float).Sub(x, big.NewFloat(hi)).Float64()
	return DD{hi, lo}
}

// Sum returns a+b, exactly.
func Sum(a, b float64) DD {
	s := a + b
	t := s - a
	return DD{s, (a - (s - t)) + (b - t)}
}

// Ordered returns a+b, exactly, provided that a is zero or the larger in magnitude.
func Ordered(a, b float64) DD {
	s := a + b
	return DD{s, b - (s - a)}
}

// Product returns a*b, exactly.
func Product(a, b float64) DD {
	p := float64(a * b)
	return DD{p, math.FMA(a, b, -p)}
}

// Neg returns -a.
func (a DD) Neg() DD { return DD{-a.Hi, -a.Lo} }

// Scale returns a times a signed power of two.
func (a DD) Scale(power float64) DD { return DD{float64(a.Hi * power), float64(a.Lo * power)} }

// Add returns a+b. The error is relative to the operands, not to the sum.
func (a DD) Add(b DD) DD {
	s := Sum(a.Hi, b.Hi)
	return Ordered(s.Hi, s.Lo+(a.Lo+b.Lo))
}

// Plus returns a+b.
func (a DD) Plus(b float64) DD {
	s := Sum(a.Hi, b)
	return Ordered(s.Hi, s.Lo+a.Lo)
}

// Mul returns a*b.
func (a DD) Mul(b DD) DD {
	p := float64(a.Hi * b.Hi)
	return Ordered(p, math.FMA(a.Lo, b.Hi, math.FMA(a.Hi, b.Lo, math.FMA(a.Hi, b.Hi, -p))))
}

// Times returns a*b.
func (a DD) Times(b float64) DD {
	p := float64(a.Hi * b)
	return Ordered(p, math.FMA(a.Lo, b, math.FMA(a.Hi, b, -p)))
}

// Div returns a/b.
func (a DD) Div(b DD) DD {
	inverse := 1 / b.Hi
	q := float64(a.Hi * inverse)
	rest := math.FMA(-q, b.Lo, math.FMA(-q, b.Hi, a.Hi)+a.Lo)
	return Ordered(q, float64(rest*inverse))
}

// Sqrt returns the square root of a.
func (a DD) Sqrt() DD {
	if a.Hi == 0 {
		return a
	}
	s := math.Sqrt(a.Hi)
	return Ordered(s, (math.FMA(-s, s, a.Hi)+a.Lo)/(s+s))
}
