package mathref

import (
	"math"

	"conform/mathref/dd"
)

// logReduce writes a positive normal x as m times 2^e, and returns the index of
// the node of logTable that is nearest to m.
func logReduce(x float64) (m float64, e int, node uint64) {
	bits := math.Float64bits(x)
	offset := bits - logStart + 1<<(51-logBits)
	e = int(int64(offset) >> 52)
	return math.Float64frombits(bits - uint64(e)<<52), e, offset >> (52 - logBits) & (1<<logBits - 1)
}

// narrowLogSeries returns log(1+r) for a magnitude up to 2^-10.
func narrowLogSeries(r float64) float64 {
	square := r * r
	return mad(square, mad(square, mad(r, 0.2, -0.25), mad(r, 1.0/3, -0.5)), r)
}

func narrowLog(x, _ float64) float64 {
	if x <= 0 {
		return 0
	}
	m, e, i := logReduce(x)
	node := &logTable[i]
	return mad(float64(e), math.Ln2, node.log.Hi) + narrowLogSeries(math.FMA(m, node.inverse, -1))
}

func narrowLog2(x, _ float64) float64 { return narrowLog(x, 0) * math.Log2E }

func narrowLog10(x, _ float64) float64 { return narrowLog(x, 0) * math.Log10E }

func narrowLog1p(x, _ float64) float64 {
	if math.Abs(x) < 0x1p-10 {
		return narrowLogSeries(x)
	}
	return narrowLog(1+x, 0)
}

func narrowAsinh(x, _ float64) float64 {
	return math.Copysign(narrowLog1p(math.Abs(x)+x*x/(1+math.Sqrt(math.FMA(x, x, 1))), 0), x)
}

func narrowAcosh(x, _ float64) float64 {
	if x < 1 {
		return 0
	}
	return narrowLog(x+math.Sqrt(math.FMA(x, x, -1)), 0)
}

func narrowAtanh(x, _ float64) float64 {
	a := math.Abs(x)
	if a >= 1 {
		return 0
	}
	return math.Copysign(0.5*narrowLog1p((a+a)/(1-a), 0), x)
}

// log returns the logarithm of x times 2^shift, with a relative error below
// 2^-70. x must be positive and normal, and below 2^1000.
func log(x dd.DD, shift int) dd.DD {
	m, e, i := logReduce(x.Hi)
	node := &logTable[i]
	p := dd.Product(m, node.inverse)
	r := dd.Sum(p.Hi-1, math.FMA(x.Lo*power(-e), node.inverse, p.Lo))
	h := r.Hi
	square := dd.Product(h, h)
	s := square.Hi
	tail := math.FMA(s, math.FMA(s, math.FMA(h, -1.0/8, 1.0/7), math.FMA(h, -1.0/6, 1.0/5)), math.FMA(h, -1.0/4, 1.0/3))
	series := dd.Ordered(h, float64(-0.5*s))
	low := math.FMA(s*h, tail, math.FMA(r.Lo, s-h, math.FMA(square.Lo, -0.5, r.Lo+series.Lo)))

	k := float64(e + shift)
	whole := dd.Product(k, ln2Hi)
	base := dd.Ordered(whole.Hi, node.log.Hi)
	sum := dd.Sum(base.Hi, series.Hi)
	return dd.Ordered(sum.Hi, low+(math.FMA(k, math.Ln2-ln2Hi, whole.Lo)+node.log.Lo+base.Lo+sum.Lo))
}

// logAbs returns the logarithm of the magnitude of x.
func logAbs(x float64) dd.DD {
	m, e := split(math.Abs(x))
	return log(dd.Of(m), e)
}

func wideLog(x, _ float64) Value {
	if x < 0 {
		return Value{}
	}
	return plain(logAbs(x))
}

func wideLog2(x, _ float64) Value { return wideLog(x, 0).mul(invLn2) }

func wideLog10(x, _ float64) Value { return wideLog(x, 0).mul(invLn10) }

// vast is the magnitude beyond which 1 is negligible beside x.
const vast = 1 / (tiny * tiny)

func wideLog1p(x, _ float64) Value {
	switch {
	case x <= -1:
		return Value{}
	case math.Abs(x) < 1/vast:
		return exactly(x)
	case x > vast:
		return plain(logAbs(x))
	}
	return plain(log(dd.Sum(1, x), 0))
}

// arcHyperbolic returns log(x + sqrt(x²+c)) for a positive x.
func arcHyperbolic(x, c float64) Value {
	if x > vast {
		return plain(logAbs(x).Add(ln2))
	}
	return plain(log(dd.Product(x, x).Plus(c).Sqrt().Plus(x), 0))
}

func wideAsinh(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(x)
	}
	return arcHyperbolic(math.Abs(x), 1).signed(x)
}

func wideAcosh(x, _ float64) Value {
	if x < 1 {
		return Value{}
	}
	return arcHyperbolic(x, -1)
}

func wideAtanh(x, _ float64) Value {
	switch a := math.Abs(x); {
	case a >= 1:
		return Value{}
	case a < tiny:
		return exactly(x)
	}
	return Value{log(dd.Sum(1, x).Div(dd.Sum(1, -x)), 0), -1}
}
