package mathref

import (
	"math"

	"conform/mathref/dd"
)

// An arc tangent is reduced to the first octant, then rotated back by the
// nearest angle of atanTable, which leaves a tangent below 2^-9.

// narrowAtan2 also accepts one operand that is zero.
func narrowAtan2(y, x float64) float64 {
	rise, run := math.Abs(y), math.Abs(x)
	base, sign := 0.0, 1.0
	if rise > run {
		rise, run, base, sign = run, rise, math.Pi/2, -1
	}
	if x < 0 {
		base, sign = math.Pi-base, -sign
	}
	t := rise / run
	k, i := nearest(t, atanSteps)
	r := mad(k, -1.0/atanSteps, t) / mad(k*(1.0/atanSteps), t, 1)
	square := r * r
	angle := atanTable[i].Hi + mad(square*r, mad(square, 0.2, -1.0/3), r)
	return math.Copysign(mad(sign, angle, base), y)
}

func narrowAtan(x, _ float64) float64 { return narrowAtan2(x, 1) }

func narrowAsin(x, _ float64) float64 {
	if math.Abs(x) > 1 {
		return 0
	}
	return narrowAtan2(x, math.Sqrt(math.FMA(-x, x, 1)))
}

func narrowAcos(x, _ float64) float64 {
	if math.Abs(x) > 1 {
		return 0
	}
	return narrowAtan2(math.Sqrt(math.FMA(-x, x, 1)), x)
}

// angle returns the angle of a point of moderate size with y at least zero.
func angle(y, x dd.DD) dd.DD {
	rise, run := y, x.Scale(math.Copysign(1, x.Hi))
	halfTurns, sign := 0.0, 1.0
	if rise.Hi > run.Hi {
		rise, run, halfTurns, sign = run, rise, 0.5, -1
	}
	if x.Hi < 0 {
		halfTurns, sign = 1-halfTurns, -sign
	}
	k, i := nearest(rise.Hi/run.Hi, atanSteps)
	r := rise.Add(run.Times(-k / atanSteps)).Div(run.Add(rise.Times(k / atanSteps)))
	square := r.Hi * r.Hi
	r.Lo = math.FMA(square*r.Hi, math.FMA(square, math.FMA(square, -1.0/7, 0.2), -1.0/3), r.Lo)
	return pi.Scale(halfTurns).Add(atanTable[i].Add(r).Scale(sign))
}

func wideAtan2(y, x float64) Value {
	a, b, _ := align(y, x)
	if math.Abs(a) < tiny && x > 0 {
		return wideDivide(y, x)
	}
	return plain(angle(dd.Of(math.Abs(a)), dd.Of(b))).signed(y)
}

func wideAtan(x, _ float64) Value { return wideAtan2(x, 1) }

// leg returns the square root of 1-x².
func leg(x float64) dd.DD { return dd.Product(-x, x).Plus(1).Sqrt() }

func wideAsin(x, _ float64) Value {
	switch a := math.Abs(x); {
	case a > 1:
		return Value{}
	case a < tiny:
		return scaled(x, one)
	default:
		return plain(angle(dd.Of(a), leg(x))).signed(x)
	}
}

func wideAcos(x, _ float64) Value {
	switch a := math.Abs(x); {
	case a > 1:
		return Value{}
	case a < tiny:
		return plain(pi.Scale(0.5).Plus(-x))
	}
	return plain(angle(leg(x), dd.Of(x)))
}
