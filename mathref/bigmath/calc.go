// Package bigmath evaluates elementary and special functions to any precision.
//
// It is slow and plain: each function is a range reduction and a series. It
// settles the lanes that faster references cannot, and fills their tables.
// Operands must be finite and inside the function's domain.
//
// Results far outside the range of a double saturate: e^x is evaluated at
// 2000 for any larger x, and tanh, erf and the gamma function are treated
// alike. No double, nor any quarter of the way between two, separates such a
// result from the true one.
package bigmath

import (
	"math/big"
	"sync"
)

// Calc does arithmetic at a working precision, in bits.
type Calc uint

// guard is the number of bits that rounding and mild cancellation may spoil.
const guard = 64

// For returns a Calc whose functions have a relative error below 2^-bits.
func For(bits uint) Calc { return Calc(bits + guard) }

// wider returns c with more bits, if that number is positive.
func (c Calc) wider(bits int) Calc { return c + Calc(max(bits, 0)) }

func (c Calc) fresh() *big.Float { return new(big.Float).SetPrec(uint(c)) }

// Num returns x, which must not be a NaN.
func Num(x float64) *big.Float { return big.NewFloat(x) }

// Neg returns -x, exactly.
func Neg(x *big.Float) *big.Float { return new(big.Float).Neg(x) }

// Abs returns the magnitude of x, exactly.
func Abs(x *big.Float) *big.Float { return new(big.Float).Abs(x) }

// Shift returns x times 2^n, exactly.
func Shift(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }

// Add returns a+b.
func (c Calc) Add(a, b *big.Float) *big.Float { return c.fresh().Add(a, b) }

// Sub returns a-b.
func (c Calc) Sub(a, b *big.Float) *big.Float { return c.fresh().Sub(a, b) }

// Mul returns a*b.
func (c Calc) Mul(a, b *big.Float) *big.Float { return c.fresh().Mul(a, b) }

// Quo returns a/b.
func (c Calc) Quo(a, b *big.Float) *big.Float { return c.fresh().Quo(a, b) }

// Sqrt returns the square root of x.
func (c Calc) Sqrt(x *big.Float) *big.Float { return c.fresh().Sqrt(x) }

// Hypot returns the square root of the sum of the squares.
func (c Calc) Hypot(parts ...*big.Float) *big.Float {
	sum := c.fresh()
	for _, x := range parts {
		sum.Add(sum, c.Mul(x, x))
	}
	return c.Sqrt(sum)
}

var one, two = Num(1), Num(2)

// exponent returns e such that the magnitude of x is in [2^(e-1), 2^e).
func exponent(x *big.Float) int { return x.MantExp(nil) }

// withSign returns x, negated if like is negative.
func withSign(x, like *big.Float) *big.Float {
	if like.Signbit() {
		return Neg(x)
	}
	return x
}

// saturate limits the magnitude of x.
func saturate(x *big.Float, limit float64) *big.Float {
	if Abs(x).Cmp(Num(limit)) > 0 {
		return withSign(Num(limit), x)
	}
	return x
}

// nearest splits x into the nearest integer and the rest.
func (c Calc) nearest(x *big.Float) (*big.Int, *big.Float) {
	n, _ := c.wider(exponent(x)).Add(x, withSign(Num(0.5), x)).Int(nil)
	return n, c.Sub(x, new(big.Float).SetInt(n))
}

// series sums terms from first on. step turns term k-1 into term k, in place.
// The terms may rise before they fall, but must then fall at least geometrically.
func (c Calc) series(first *big.Float, step func(term *big.Float, k float64)) *big.Float {
	sum, term := c.fresh().Set(first), c.fresh().Set(first)
	for k := 1.0; term.Sign() != 0 && exponent(term) > exponent(sum)-int(c); k++ {
		step(term, k)
		sum.Add(sum, term)
	}
	return sum
}

// oddSeries returns x + x*ratio/3 + x*ratio²/5 + ..., which is atanh(x) for a
// ratio of x² and atan(x) for -x².
func (c Calc) oddSeries(x, ratio *big.Float) *big.Float {
	power := c.fresh().Set(x)
	return c.series(x, func(term *big.Float, k float64) {
		term.Quo(power.Mul(power, ratio), Num(2*k+1))
	})
}

// constant remembers the most precise value of a number computed so far.
type constant struct {
	mu    sync.Mutex
	value *big.Float
}

func (k *constant) at(c Calc, compute func(Calc) *big.Float) *big.Float {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.value == nil || k.value.Prec() < uint(c+guard) {
		k.value = compute(2 * (c + guard))
	}
	return c.fresh().Set(k.value)
}

var pi, ln2 constant

// Pi returns π.
func (c Calc) Pi() *big.Float {
	return pi.at(c, func(c Calc) *big.Float { return Shift(c.Atan(one), 2) })
}

// Ln2 returns the natural logarithm of 2.
func (c Calc) Ln2() *big.Float {
	return ln2.at(c, func(c Calc) *big.Float { return c.logNearOne(one) })
}
