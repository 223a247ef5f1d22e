package bigmath

import "math/big"

const expLimit = 2000

// expm1Small returns e^x - 1 for a magnitude up to about 1.
func (c Calc) expm1Small(x *big.Float) *big.Float {
	return c.series(x, func(term *big.Float, k float64) { term.Quo(term.Mul(term, x), Num(k+1)) })
}

// Exp returns e^x.
func (c Calc) Exp(x *big.Float) *big.Float { return c.expUnlimited(saturate(x, expLimit)) }

func (c Calc) expUnlimited(x *big.Float) *big.Float {
	ln2 := c.Ln2()
	n, rest := c.nearest(c.Quo(x, ln2))
	return Shift(c.Add(one, c.expm1Small(c.Mul(rest, ln2))), int(n.Int64()))
}

// Expm1 returns e^x - 1.
func (c Calc) Expm1(x *big.Float) *big.Float {
	if exponent(x) <= 0 {
		return c.expm1Small(x)
	}
	return c.Sub(c.Exp(x), one)
}

// logNearOne returns log(1+x) for x from about -1/2 to 1.
func (c Calc) logNearOne(x *big.Float) *big.Float {
	z := c.Quo(x, c.Add(two, x))
	return Shift(c.oddSeries(z, c.Mul(z, z)), 1)
}

// Log returns the natural logarithm of x.
func (c Calc) Log(x *big.Float) *big.Float {
	n := exponent(c.Mul(x, Num(0.7)))
	return c.Add(c.logNearOne(c.Sub(Shift(x, -n), one)), c.Mul(Num(float64(n)), c.Ln2()))
}

// Log1p returns log(1+x).
func (c Calc) Log1p(x *big.Float) *big.Float {
	if exponent(x) < -1 {
		return c.logNearOne(x)
	}
	return c.Log(c.Add(one, x))
}

// Pow returns x^y for a positive x.
func (c Calc) Pow(x, y *big.Float) *big.Float { return c.Exp(c.Mul(y, c.Log(x))) }

// Sinh returns the hyperbolic sine of x.
func (c Calc) Sinh(x *big.Float) *big.Float { return Shift(c.Sub(c.Expm1(x), c.Expm1(Neg(x))), -1) }

// Cosh returns the hyperbolic cosine of x.
func (c Calc) Cosh(x *big.Float) *big.Float { return Shift(c.Add(c.Exp(x), c.Exp(Neg(x))), -1) }

// Tanh returns the hyperbolic tangent of x.
func (c Calc) Tanh(x *big.Float) *big.Float {
	e := c.Expm1(Shift(x, 1))
	return c.Quo(e, c.Add(e, two))
}

// Asinh returns the inverse hyperbolic sine of x.
func (c Calc) Asinh(x *big.Float) *big.Float {
	excess := c.Quo(c.Mul(x, x), c.Add(one, c.Hypot(one, x)))
	return withSign(c.Log1p(c.Add(Abs(x), excess)), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func (c Calc) Acosh(x *big.Float) *big.Float {
	return c.Asinh(c.Sqrt(c.Mul(c.Sub(x, one), c.Add(x, one))))
}

// Atanh returns the inverse hyperbolic tangent of x.
func (c Calc) Atanh(x *big.Float) *big.Float { return Shift(c.Sub(c.Log1p(x), c.Log1p(Neg(x))), -1) }
