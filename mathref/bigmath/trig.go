package bigmath

import "math/big"

// sinQuarters returns the sine of an angle given in right angles, advanced by
// a whole number of them.
func (c Calc) sinQuarters(angle *big.Float, advance int64) *big.Float {
	n, rest := c.nearest(angle)
	n.Add(n, big.NewInt(advance))
	r := c.Mul(rest, Shift(c.Pi(), -1))
	first, degree := r, 1.0
	if n.Bit(0) == 1 {
		first, degree = one, 0
	}
	ratio := Neg(c.Mul(r, r))
	sum := c.series(first, func(term *big.Float, k float64) {
		term.Quo(term.Mul(term, ratio), Num((2*k+degree-1)*(2*k+degree)))
	})
	if n.Bit(1) == 1 {
		return Neg(sum)
	}
	return sum
}

// quarters converts radians to right angles. No double is within 2^-64 of a
// right angle, so that many further bits cover the cancellation to come.
func (c Calc) quarters(x *big.Float) *big.Float {
	w := c.wider(exponent(x)).wider(64)
	return w.Quo(Shift(x, 1), w.Pi())
}

// Sin returns the sine of the double x.
func (c Calc) Sin(x *big.Float) *big.Float { return c.sinQuarters(c.quarters(x), 0) }

// Cos returns the cosine of the double x.
func (c Calc) Cos(x *big.Float) *big.Float { return c.sinQuarters(c.quarters(x), 1) }

// Tan returns the tangent of the double x.
func (c Calc) Tan(x *big.Float) *big.Float { return c.Quo(c.Sin(x), c.Cos(x)) }

// SinPi returns sin(πx).
func (c Calc) SinPi(x *big.Float) *big.Float { return c.sinQuarters(Shift(x, 1), 0) }

// CosPi returns cos(πx).
func (c Calc) CosPi(x *big.Float) *big.Float { return c.sinQuarters(Shift(x, 1), 1) }

// TanPi returns tan(πx).
func (c Calc) TanPi(x *big.Float) *big.Float { return c.Quo(c.SinPi(x), c.CosPi(x)) }

// Atan returns the arc tangent of x.
func (c Calc) Atan(x *big.Float) *big.Float {
	halvings := 0
	for ; x.Sign() != 0 && exponent(x) > -2; halvings++ {
		x = c.Quo(x, c.Add(one, c.Hypot(one, x)))
	}
	return Shift(c.oddSeries(x, Neg(c.Mul(x, x))), halvings)
}

// Atan2 returns the angle of the point (x, y), which must not be the origin.
func (c Calc) Atan2(y, x *big.Float) *big.Float {
	switch x.Sign() {
	case 0:
		return withSign(Shift(c.Pi(), -1), y)
	case 1:
		return c.Atan(c.Quo(y, x))
	}
	return c.Add(c.Atan(c.Quo(y, x)), withSign(c.Pi(), y))
}

// leg returns the square root of 1-x².
func (c Calc) leg(x *big.Float) *big.Float { return c.Sqrt(c.Mul(c.Sub(one, x), c.Add(one, x))) }

// Asin returns the arc sine of x.
func (c Calc) Asin(x *big.Float) *big.Float { return c.Atan2(x, c.leg(x)) }

// Acos returns the arc cosine of x.
func (c Calc) Acos(x *big.Float) *big.Float { return c.Atan2(c.leg(x), x) }
