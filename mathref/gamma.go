package mathref

import (
	"math"
	"math/big"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

const (
	// Stirling's series is used from this argument up.
	stirlingStart = 12
	// Beyond these magnitudes the gamma function is far outside the range of a
	// float, or a double, however near a pole.
	narrowGammaLimit = 60
	wideGammaLimit   = 200
	eulerGamma       = 0.57721566490153286060651209008240243104
	// halfLog2Pi is log(2π)/2.
	halfLog2Pi = 0.91893853320467274178032973640561763986
)

// stirling holds the series' coefficients after the first, which is 1/12.
var stirling = [...]float64{
	-1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156,
	-3617.0 / 122400, 43867.0 / 244188, -174611.0 / 125400, 77683.0 / 5796,
}

// narrowGammaParts returns l and d such that Γ(x) is e^l/d, for a positive x.
func narrowGammaParts(x float64) (l, d float64) {
	for d = 1; x < stirlingStart; x++ {
		d *= x
	}
	r := 1 / x
	series := math.FMA(horner(stirling[:4], r*r), r*r, 1.0/12)
	return math.FMA(x-0.5, narrowLog(x, 0), math.FMA(series, r, halfLog2Pi-x)), d
}

func narrowTgamma(x, _ float64) float64 {
	if math.Abs(x) < 0x1p-21 {
		return 1/x - eulerGamma
	}
	a := clamp(math.Abs(x), narrowGammaLimit)
	l, d := narrowGammaParts(a)
	if x > 0 {
		return narrowExp(l, 0) / d
	}
	return math.Pi * d / (a * narrowSinPi(x, 0) * narrowExp(l, 0))
}

// gammaParts returns l and d such that Γ(x) is e^l/d, for a positive x below
// vast. Up to wideGammaLimit the absolute error of l is below 2^-68.
func gammaParts(x float64) (l, d dd.DD) {
	z := dd.Of(x)
	for d = one; z.Hi < stirlingStart; z = z.Plus(1) {
		d = d.Mul(z)
	}
	r := 1 / z.Hi
	series := one.Div(z.Times(12)).Plus(float64(horner(stirling[:], r*r) * r * r * r))
	constant := dd.DD{Hi: halfLog2Pi, Lo: halfLog2Pi - 0x1.d67f1c864beb5p-1}
	return z.Plus(-0.5).Mul(log(z, 0)).Add(z.Neg()).Add(series.Add(constant)), d
}

// reflection returns Γ(x)*Γ(-x) for a negative x, using size in place of -x.
func reflection(x, size float64) dd.DD { return pi.Div(wideSine(widePiAngle(x)).Times(size)) }

func wideTgamma(x, _ float64) Value {
	if math.Abs(x) < 1/vast {
		return wideDivide(1, x)
	}
	a := clamp(math.Abs(x), wideGammaLimit)
	l, d := gammaParts(a)
	if x > 0 {
		return exp(l).mul(one.Div(d))
	}
	return exp(l.Neg()).mul(d.Mul(reflection(x, a)))
}

// lgammaNearZero holds the series of lgamma(1+h)/h and of lgamma(2+h)/h, whose
// terms are (-1)^k ζ(k)/k, and the same with ζ(k)-1.
var lgammaNearZero = func() (series [2]taylor) {
	const gammaHi = 0x1.2788cfc6fb619p-1
	// The values from ζ(3) on.
	zeta := [len(taylor{}.higher)]float64{
		1.2020569031595942854, 1.0823232337111381915, 1.0369277551433699263, 1.0173430619844491397, 1.0083492773819228268,
		1.0040773561979443394, 1.0020083928260822144, 1.0009945751278180853, 1.0004941886041194646,
	}
	for i := range series {
		s, less := &series[i], float64(i)
		s.value = dd.DD{Hi: -gammaHi, Lo: gammaHi - eulerGamma}.Plus(less)
		s.slope = pi.Mul(pi).Div(dd.Of(12)).Plus(-less / 2)
		for j, z := range zeta {
			s.higher[j] = (z - less) / float64(j+3) * float64(j&1*2-1)
		}
	}
	return series
}()

// lgamma returns log|Γ(x)|. Near its zeros the difference that it takes has an
// absolute error, so a result below small is computed again with more bits.
func lgamma(x, small float64) Value {
	a := math.Abs(x)
	switch {
	case x == 1 || x == 2 || x < 0 && isInteger(x):
		return Value{}
	case a < 1/vast:
		return plain(logAbs(x).Neg())
	case a >= vast:
		return scaled(x, logAbs(x).Plus(-1))
	case math.Abs(x-1) < 1.0/64:
		return plain(lgammaNearZero[0].at(x - 1).Times(x - 1))
	case math.Abs(x-2) < 1.0/50:
		return plain(lgammaNearZero[1].at(x - 2).Times(x - 2))
	}
	l, d := gammaParts(a)
	if x < 0 {
		l, d = l.Neg(), one.Div(d.Mul(reflection(x, a)))
	}
	l = l.Add(log(d.Scale(math.Copysign(1, d.Hi)), 0).Neg())
	if math.Abs(l.Hi) < small {
		l = dd.FromBig(preciseLgamma(bigmath.For(0), bigmath.Num(x)))
	}
	return plain(l)
}

func narrowLgamma(x, _ float64) float64 {
	if x < 0 && isInteger(x) {
		return 0
	}
	a := math.Abs(x)
	l, d := narrowGammaParts(a)
	if x < 0 {
		l, d = -l, a*math.Abs(narrowSinPi(x, 0))/(math.Pi*d)
	}
	if l -= narrowLog(d, 0); math.Abs(l) > 0.25 {
		return l
	}
	return lgamma(x, 0x1p-28).Float64()
}

func wideLgamma(x, _ float64) Value { return lgamma(x, 0x1p-7) }

func preciseLgamma(c bigmath.Calc, x *big.Float) *big.Float {
	c += 96 // for the cancellation near a zero
	return c.Log(bigmath.Abs(c.Gamma(x)))
}
