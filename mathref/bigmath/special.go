package bigmath

import "math/big"

const (
	erfLimit   = 30
	gammaLimit = 300
)

// Erf returns the error function of x.
func (c Calc) Erf(x *big.Float) *big.Float {
	x = saturate(x, erfLimit)
	square := c.Mul(x, x)
	sum := c.series(x, func(term *big.Float, k float64) { term.Quo(term.Mul(term, square), Num(k+0.5)) })
	return c.Quo(c.Mul(Shift(sum, 1), c.Exp(Neg(square))), c.Sqrt(c.Pi()))
}

// Erfc returns 1 - erf(x).
func (c Calc) Erfc(x *big.Float) *big.Float {
	v, _ := saturate(x, erfLimit).Float64()
	cancelled := int(1.5 * v * max(v, 0))
	return c.Sub(one, c.wider(cancelled).Erf(x))
}

// Gamma returns the gamma function of x.
func (c Calc) Gamma(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return c.Quo(c.Pi(), c.Mul(c.SinPi(x), c.Gamma(c.Sub(one, x))))
	}
	x = saturate(x, gammaLimit)
	product := c.fresh().Set(one)
	for x.Cmp(two) > 0 {
		x = c.Sub(x, one)
		product.Mul(product, x)
	}
	// Euler's integral from 0 to end, as a series; the rest is below 2^-c.
	end := Num(float64(c*3/4 + 8))
	sum := c.series(c.Quo(one, x), func(term *big.Float, k float64) {
		term.Quo(term.Mul(term, end), c.Add(x, Num(k)))
	})
	return c.Mul(c.Mul(product, sum), c.Quo(c.Pow(end, x), c.expUnlimited(end)))
}
