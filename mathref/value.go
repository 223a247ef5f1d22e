package mathref

import (
	"math"
	"math/big"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

// Value is a double-double times 2^Exp. The exponent keeps full precision near
// and beyond both ends of a double's range.
type Value struct {
	dd.DD
	Exp int
}

// Float64 returns the double nearest to v; among subnormals, one of the two nearest.
func (v Value) Float64() float64 { return Scale(v.Hi, v.Exp) }

// Big returns v, exactly. It must not be a NaN.
func (v Value) Big() *big.Float {
	if v.Lo == 0 {
		return bigmath.Shift(bigmath.Num(v.Hi), v.Exp)
	}
	return bigmath.Shift(bigmath.For(2100).Add(bigmath.Num(v.Hi), bigmath.Num(v.Lo)), v.Exp)
}

// Scale returns x times 2^n, correctly rounded.
func Scale(x float64, n int) float64 {
	if -1022 <= n && n <= 1023 {
		return float64(x * power(n))
	}
	return math.Ldexp(x, n)
}

// power returns 2^n, which must be a normal double.
func power(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// split returns m and e such that x is m times 2^e and m's magnitude is in
// [1, 2). x must be finite and not zero.
func split(x float64) (float64, int) {
	bias := 1023
	if math.Abs(x) < 0x1p-1022 {
		x, bias = x*0x1p64, 1023+64
	}
	bits := math.Float64bits(x)
	return math.Float64frombits(bits&^(0x7ff<<52) | 1023<<52), int(bits>>52&0x7ff) - bias
}

func plain(a dd.DD) Value { return Value{DD: a} }

func exactly(x float64) Value { return Value{DD: dd.Of(x)} }

// scaled returns x times a constant of moderate size.
func scaled(x float64, factor dd.DD) Value {
	m, e := split(x)
	return Value{factor.Times(m), e}
}

func (v Value) mul(factor dd.DD) Value { return Value{v.Mul(factor), v.Exp} }

// signed returns v, negated if like is negative.
func (v Value) signed(like float64) Value { return Value{v.Scale(math.Copysign(1, like)), v.Exp} }

// flat returns v without an exponent. It must be of moderate size.
func (v Value) flat() dd.DD { return v.Scale(power(v.Exp)) }

// Constants in double-double. Go evaluates constant expressions exactly, so
// each low part is what rounding the high part left over.
var (
	pi       = dd.DD{Hi: math.Pi, Lo: math.Pi - 0x1.921fb54442d18p+1}
	ln2      = dd.DD{Hi: math.Ln2, Lo: math.Ln2 - ln2Hi}
	ln10     = dd.DD{Hi: math.Ln10, Lo: math.Ln10 - 0x1.26bb1bbb55516p+1}
	one      = dd.Of(1)
	invPi    = one.Div(pi)
	invLn2   = one.Div(ln2)
	invLn10  = one.Div(ln10)
	toDegree = dd.Of(180).Div(pi)
	toRadian = pi.Div(dd.Of(180))
)

const (
	ln2Hi = 0x1.62e42fefa39efp-1
	// Adding shifter to a number below 2^51 rounds it to an integer, and leaves
	// that integer in the low bits of the sum.
	shifter = 0x1.8p52
	// tiny is the magnitude below which x² is negligible beside 1 in [Func.Wide].
	tiny = 0x1p-34
)

// mad returns a*b+c, rounded twice on every host. Unless the build assumes FMA
// instructions, it is cheaper than [math.FMA].
func mad(a, b, c float64) float64 { return float64(a*b) + c }

// nearest returns the integer nearest to a*b, as a float64 and as its low 32 bits.
func nearest(a, b float64) (float64, int) {
	t := math.FMA(a, b, shifter)
	return t - shifter, int(int32(math.Float64bits(t)))
}

// clamp limits the magnitude of x.
func clamp(x, limit float64) float64 {
	if math.Abs(x) > limit {
		return math.Copysign(limit, x)
	}
	return x
}
