package mathref

import (
	"math"

	"conform/mathref/dd"
)

// Beyond these magnitudes e^x is far outside the range of a float, or a double.
const (
	narrowExpLimit = 200
	wideExpLimit   = 1000
)

// narrowExpParts returns s and p such that e^x is s*(1+p). For a small x, s is 1.
func narrowExpParts(x float64) (s, p float64) {
	x = clamp(x, narrowExpLimit)
	t := mad(x, expSteps/math.Ln2, shifter)
	r, n := mad(t-shifter, -math.Ln2/expSteps, x), math.Float64bits(t)
	s = math.Float64frombits(math.Float64bits(expTable[n&(expSteps-1)].Hi) + n>>expBits<<52)
	return s, mad(r*r, mad(r, 1.0/6, 0.5), r)
}

func narrowExp(x, _ float64) float64 {
	s, p := narrowExpParts(x)
	return mad(s, p, s)
}

func narrowExp2(x, _ float64) float64 { return narrowExp(x*math.Ln2, 0) }

func narrowExp10(x, _ float64) float64 { return narrowExp(x*math.Ln10, 0) }

func narrowExpm1(x, _ float64) float64 {
	s, p := narrowExpParts(x)
	return mad(s, p, s-1)
}

func narrowSinh(x, _ float64) float64 {
	e := narrowExpm1(math.Abs(x), 0)
	return math.Copysign(0.5*(e+e/(e+1)), x)
}

func narrowCosh(x, _ float64) float64 {
	e := narrowExp(x, 0)
	return 0.5 * (e + 1/e)
}

func narrowTanh(x, _ float64) float64 {
	e := narrowExpm1(x+x, 0)
	return e / (e + 2)
}

// wideExpParts returns s and p such that e^x is s*(1+p). For a small x, s is 1.
// The error of p is below 2^-63 of p, and so below 2^-74.
func wideExpParts(x dd.DD) (s Value, p dd.DD) {
	if !(math.Abs(x.Hi) <= wideExpLimit) {
		x = dd.Of(math.Copysign(wideExpLimit, x.Hi))
	}
	k, n := nearest(x.Hi, expSteps/math.Ln2)
	// The first difference is exact: it is a small multiple of the operands' last bit.
	r := dd.Sum(math.FMA(k, -ln2Hi/expSteps, x.Hi), math.FMA(k, -(math.Ln2-ln2Hi)/expSteps, x.Lo))
	h := r.Hi
	tail := math.FMA(h, math.FMA(h, math.FMA(h, 1.0/120, 1.0/24), 1.0/6), 0.5)
	return Value{expTable[n&(expSteps-1)], n >> expBits}, dd.Ordered(h, math.FMA(h*h, tail, math.FMA(h, r.Lo, r.Lo)))
}

// exp returns e^x.
func exp(x dd.DD) Value {
	s, p := wideExpParts(x)
	lead := dd.Product(s.Hi, p.Hi)
	sum := dd.Ordered(s.Hi, lead.Hi)
	return Value{dd.Ordered(sum.Hi, sum.Lo+lead.Lo+math.FMA(s.Hi, p.Lo, math.FMA(s.Lo, p.Hi, s.Lo))), s.Exp}
}

// expm1 returns e^x - 1 for a magnitude up to a few hundred.
func expm1(x float64) dd.DD {
	scale, p := wideExpParts(dd.Of(x))
	s := scale.flat()
	return s.Plus(-1).Add(s.Mul(p))
}

// oneSided is the magnitude beyond which e^-x is negligible beside 1.
const oneSided = 64

func wideExp(x, _ float64) Value { return exp(dd.Of(x)) }

func wideExp2(x, _ float64) Value { return exp(ln2.Times(clamp(x, 2*wideExpLimit))) }

func wideExp10(x, _ float64) Value { return exp(ln10.Times(clamp(x, wideExpLimit))) }

func wideExpm1(x, _ float64) Value {
	switch {
	case x > oneSided:
		return exp(dd.Of(x))
	case math.Abs(x) < tiny*tiny:
		return exactly(x)
	}
	return plain(expm1(clamp(x, oneSided)))
}

func wideSinh(x, _ float64) Value {
	switch a := math.Abs(x); {
	case a < tiny:
		return exactly(x)
	case a > oneSided:
		return wideCosh(x, 0).signed(x)
	default:
		e := expm1(a)
		return Value{e.Add(e.Div(e.Plus(1))), -1}.signed(x)
	}
}

func wideCosh(x, _ float64) Value {
	a := math.Abs(x)
	if a < tiny {
		return plain(dd.DD{Hi: 1, Lo: float64(0.5 * a * a)})
	}
	e := exp(dd.Of(a))
	if a > oneSided {
		return Value{e.DD, e.Exp - 1}
	}
	return Value{e.flat().Add(one.Div(e.flat())), -1}
}

func wideTanh(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(x)
	}
	e := expm1(clamp(x+x, oneSided))
	return plain(e.Div(e.Plus(2)))
}
