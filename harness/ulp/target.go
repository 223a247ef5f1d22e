package ulp

import (
	"math"
	"math/big"

	"conform/class"
	"conform/mathref"
	"conform/mathref/bigmath"
	"conform/mathref/dd"
	"conform/typeinfo"
)

// Target is an operation's unrounded result, and how near to it a device must come.
type Target struct {
	// Value has an error below [mathref.WideError] of itself or, with a Unit,
	// below 2^-7 of that. An infinity or NaN must be matched whatever the bound.
	Value mathref.Value
	// Bound is in ULP, or [Unbounded]. With 0, only Value rounded will do.
	Bound float64
	// Unit, if not zero, replaces the ULP, for a bound on the absolute error.
	Unit mathref.Value
	// Class is the standing of the lane.
	Class class.Class
}

// Exactly returns the target that only x, rounded, meets.
func Exactly(x float64) Target { return Target{Value: mathref.Value{DD: dd.Of(x)}} }

// Absolute returns the target that allows an absolute error. It is reported in
// units of the type's epsilon, which is the ULP of values just above 1.
func Absolute(t typeinfo.Type, value dd.DD, tolerance float64) Target {
	g := Target{Value: mathref.Value{DD: value}, Bound: Unbounded, Unit: mathref.Value{DD: dd.Of(1), Exp: -t.FractionBits()}}
	if tolerance != Unbounded {
		g.Bound = mathref.Scale(tolerance, t.FractionBits())
	}
	return g
}

// free reports whether any result will do.
func (g *Target) free() bool { return g.Bound == Unbounded || !g.Class.Compared() }

// loose reports whether there is a distance to measure.
func (g *Target) loose() bool {
	return g.Bound != 0 && math.Abs(g.Value.Hi) <= math.MaxFloat64
}

// ulpExponent returns the exponent of the ULP of values in (2^(e-1), 2^e].
func ulpExponent(t typeinfo.Type, e int) int {
	return min(max(e-1, 1-t.Bias()), t.Bias()) - t.FractionBits()
}

// magnitude returns e such that v is in (2^(e-1), 2^e], and whether the error
// of v could put the true value on the other side of a power of two.
func magnitude(v mathref.Value) (e int, borderline bool) {
	if v.Hi == 0 {
		return math.MinInt32, false
	}
	fraction, e := math.Frexp(v.Hi)
	if math.Abs(fraction) != 0.5 {
		return e + v.Exp, false
	}
	excess := v.Lo / v.Hi
	if excess <= 0 {
		e--
	}
	return e + v.Exp, math.Abs(excess) <= 2*mathref.WideError
}

// unit returns the unit of error, the magnitude of the value, and whether the
// unit is in doubt by a factor of two.
func (g *Target) unit(t typeinfo.Type) (unit mathref.Value, e int, borderline bool) {
	e, borderline = magnitude(g.Value)
	if g.Unit.Hi != 0 {
		return g.Unit, e, false
	}
	return mathref.Value{DD: dd.Of(1), Exp: ulpExponent(t, e)}, e, borderline
}

// excess returns how many units a result is above the value. The result comes
// divided by 2^unit.Exp.
func (g *Target) excess(scaled float64, unit mathref.Value) float64 {
	shift := g.Value.Exp - unit.Exp
	return (scaled - mathref.Scale(g.Value.Hi, shift) - mathref.Scale(g.Value.Lo, shift)) / unit.Hi
}

// distance returns the error of got in units, and whether the ULP is in doubt
// by a factor of two. An infinity counts as the value that would follow the
// largest finite one, and is right for anything beyond that.
func (g *Target) distance(t typeinfo.Type, got float64) (units float64, borderline bool) {
	unit, e, borderline := g.unit(t)
	scaled := mathref.Scale(got, -unit.Exp)
	if math.IsInf(got, 0) {
		if e > t.Bias()+1 && got*g.Value.Hi > 0 {
			return 0, false
		}
		scaled = mathref.Scale(math.Copysign(1, got), t.Bias()+1-unit.Exp)
	}
	units = math.Abs(g.excess(scaled, unit))
	if math.IsNaN(units) {
		return math.Inf(1), false
	}
	return units, borderline
}

// doubt bounds the error of a distance, in units.
const doubt = 0x1p54 * mathref.WideError

// within reports whether got is inside the bound of a loose target. precise
// gives the true value to any number of bits, and is called only if it matters.
func (g *Target) within(t typeinfo.Type, got float64, precise func(bits uint) *big.Float) bool {
	least, borderline := g.distance(t, got)
	most := least
	if borderline {
		least, most = least/2, most*2
	}
	if most+2*doubt <= g.Bound || least-2*doubt > g.Bound {
		return least <= g.Bound
	}
	return settle(precise, func(exact *big.Float) bool { return g.withinOf(t, got, exact) })
}

// precisions are tried in turn. The last tells any result of a function of
// doubles from the nearest value that could decide a verdict, unless the two
// are equal: the closest pair is hypot(2^1023, 2^-1074) and 2^1023.
var precisions = []uint{128, 640, 4608}

// settle answers a question about a true value, raising the precision until the
// answer is the same at both ends of the range that the value may lie in.
func settle(precise func(bits uint) *big.Float, question func(*big.Float) bool) bool {
	var value *big.Float
	for _, bits := range precisions {
		value = precise(bits)
		c, slack := bigmath.For(bits), bigmath.Shift(value, 1-int(bits))
		if answer := question(c.Sub(value, slack)); answer == question(c.Add(value, slack)) {
			return answer
		}
	}
	// The value is on the dividing line, and rounding off its error recovers it.
	return question(new(big.Float).SetPrec(precisions[len(precisions)-1] - 8).Set(value))
}

// withinOf is within, for a known true value.
func (g *Target) withinOf(t typeinfo.Type, got float64, exact *big.Float) bool {
	const ample = bigmath.Calc(1 << 14)
	e := math.MinInt32
	if exact.Sign() != 0 {
		if e = exact.MantExp(nil); exact.MinPrec() == 1 {
			e--
		}
	}
	limit := bigmath.Shift(bigmath.Num(g.Bound), ulpExponent(t, e))
	if g.Unit.Hi != 0 {
		limit = ample.Mul(bigmath.Num(g.Bound), g.Unit.Big())
	}
	result := bigmath.Num(got)
	if result.IsInf() {
		if e > t.Bias()+1 {
			return result.Sign() == exact.Sign()
		}
		result = bigmath.Shift(bigmath.Num(math.Copysign(1, got)), t.Bias()+1)
	}
	return bigmath.Abs(ample.Sub(result, exact)).Cmp(limit) <= 0
}

// subnormal reports whether a loose target is subnormal before rounding.
func (g *Target) subnormal(m Mode, precise func(bits uint) *big.Float) bool {
	e, borderline := magnitude(g.Value)
	if lowest := 1 - m.Type.Bias(); !borderline || e != lowest && e != lowest+1 {
		return g.Value.Hi != 0 && e <= lowest
	}
	return settle(precise, func(exact *big.Float) bool { return bigmath.Abs(exact).Cmp(bigmath.Num(m.MinNormal())) < 0 })
}
