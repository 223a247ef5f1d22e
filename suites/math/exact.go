package math

import (
	"math"
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/typeinfo"
)

func unary(key string, f func(a float64) float64) ulp.Exact {
	return ulp.Exact{Key: key, Value: func(_ typeinfo.Type, a, _, _ float64) float64 { return f(a) }}
}

func binary(key string, f func(a, b float64) float64) ulp.Exact {
	return ulp.Exact{Key: key, Value: func(_ typeinfo.Type, a, b, _ float64) float64 { return f(a, b) }}
}

// choice is a function that returns one of its operands.
func choice(key string, f func(a, b float64) float64) ulp.Exact {
	e := binary(key, f)
	e.Others = ulp.EitherZero(e.Value, 2)
	return e
}

func finite(a float64) bool { return math.Abs(a) <= math.MaxFloat64 }

var (
	// The square root of a narrower type is never so near to a rounding
	// boundary that passing through a double could change it.
	exactSqrt = ulp.Exact{Key: "rounded sqrt", Rounds: true, Value: func(_ typeinfo.Type, a, _, _ float64) float64 { return math.Sqrt(a) }}

	floor, trunc = unary("floor", math.Floor), unary("trunc", math.Trunc)

	fdim = ulp.Exact{Key: "fdim", Rounds: true, Value: func(t typeinfo.Type, a, b, _ float64) float64 {
		if a <= b {
			return 0
		}
		return mathref.Sum(t, a, -b)
	}}

	fract = ulp.Exact{Key: "fract", Rounds: true, Value: func(t typeinfo.Type, a, _, _ float64) float64 {
		if a == 0 || math.IsInf(a, 0) {
			return math.Copysign(0, a)
		}
		return min(mathref.Sum(t, a, -math.Floor(a)), t.Float64(t.One()-1))
	}}

	ldexp = ulp.Exact{Key: "ldexp", Rounds: true, Value: func(t typeinfo.Type, a, n, _ float64) float64 {
		// This far is out of any type's range, and keeps a narrow one inside a double's.
		limit := float64(4 * t.Bias())
		return mathref.Scale(a, int(max(-limit, min(n, limit))))
	}}

	nextafter = ulp.Exact{Key: "nextafter", Value: next, Others: func(m ulp.Mode, a, b, _ float64) []float64 {
		if m.Flush && a == 0 && math.Abs(b) > 0 {
			return []float64{math.Copysign(m.MinNormal(), b)}
		}
		return nil
	}}

	// FP_ILOGB0 and FP_ILOGBNAN each have two legal values.
	ilogb = ulp.Exact{
		Key:   "ilogb",
		Value: func(_ typeinfo.Type, a, _, _ float64) float64 { return float64(math.Ilogb(a)) },
		Others: func(_ ulp.Mode, a, _, _ float64) []float64 {
			switch {
			case a == 0:
				return []float64{-math.MaxInt32}
			case math.IsNaN(a):
				return []float64{math.MinInt32}
			}
			return nil
		},
	}

	gammaSign = ulp.Exact{
		Key: "sign of gamma",
		Value: func(_ typeinfo.Type, a, _, _ float64) float64 {
			switch whole := math.Floor(a); {
			case a > 0:
				return 1
			case a == whole || !finite(a):
				return 0
			default:
				return float64(1 - 2*(int64(whole)&1))
			}
		},
		Class: func(_ ulp.Mode, a, _, _ float64) class.Class {
			if finite(a) {
				return class.Defined
			}
			return class.Unspecified
		},
	}
)

func next(t typeinfo.Type, a, b, _ float64) float64 {
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return math.NaN()
	case a == b:
		return b
	case a == 0:
		return math.Copysign(t.Float64(1), b)
	case a < b == (a > 0):
		return t.Float64(of(t, a) + 1)
	}
	return t.Float64(of(t, a) - 1)
}

// byMagnitude returns the function that applies pick to the operands'
// magnitudes, and to the operands themselves if that decides nothing.
func byMagnitude(pick func(a, b float64) float64) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		switch x, y := math.Abs(a), math.Abs(b); {
		case x == y:
			return pick(a, b)
		case pick(x, y) == x:
			return a
		}
		return b
	}
}

func fraction(a float64) float64 {
	if math.IsInf(a, 0) {
		return math.Copysign(0, a)
	}
	return math.Copysign(a-math.Trunc(a), a)
}

// exactOps declares the functions that are exact or correctly rounded, for one type.
func exactOps(t typeinfo.Type) (ops []op.Op) {
	const integer = typeinfo.Int
	one := func(e ulp.Exact, out typeinfo.Type) op.Op {
		o := call(e.Key, e.Reference(out, t))
		o.Domains = []*inputs.Domain{arguments[t]}
		return o
	}
	two := func(e ulp.Exact, out typeinfo.Type) op.Op {
		o := call(e.Key, e.Reference(out, t, t))
		o.Domains, o.Extra = []*inputs.Domain{arguments[t], arguments[t]}, similarPairs(t)
		return o
	}
	division := func(e ulp.Exact, out typeinfo.Type) op.Op {
		o := two(e, out)
		o.Screen, o.Weight = shortDivisions(t), routineWeight*t.Size()/8
		return o
	}
	for _, e := range []ulp.Exact{
		unary("ceil", math.Ceil), floor, trunc, unary("rint", math.RoundToEven), unary("round", math.Round),
		unary("fabs", math.Abs), unary("logb", math.Logb),
	} {
		ops = append(ops, one(e, t))
	}
	remainder := binary("remainder", func(a, b float64) float64 { r, _ := mathref.Remquo(a, b); return r })
	quotient := binary("quotient", func(a, b float64) float64 { _, q := mathref.Remquo(a, b); return float64(q) })
	fmax, fmin := two(choice("fmax", mathref.Fmax), t), two(choice("fmin", mathref.Fmin), t)
	maxmag, minmag := two(choice("maxmag", byMagnitude(mathref.Fmax)), t), two(choice("minmag", byMagnitude(mathref.Fmin)), t)
	scale := call("ldexp", ldexp.Reference(t, t, integer))
	scale.Domains = []*inputs.Domain{arguments[t], exponents}
	ops = append(ops,
		two(binary("copysign", math.Copysign), t), two(fdim, t), division(binary("fmod", mathref.Fmod), t), division(remainder, t),
		two(nextafter, t), fmax, withScalar(fmax), fmin, withScalar(fmin), maxmag, minmag, scale, withScalar(scale),
		one(ilogb, integer), ilogbMacro(t, "zero", "FP_ILOGB0", 0), ilogbMacro(t, "nan", "FP_ILOGBNAN", t.NaN()), makeNaN(t))

	significand := unary("significand", func(a float64) float64 { m, _ := math.Frexp(a); return m })
	exponent := unary("exponent", func(a float64) float64 { _, e := math.Frexp(a); return float64(e) })
	return slices.Concat(ops,
		twoResults("fract", one(fract, t), "floor", one(floor, t), ""),
		twoResults("modf", one(unary("fraction", fraction), t), "whole", one(trunc, t), ""),
		twoResults("frexp", one(significand, t), "exponent", one(exponent, integer), ""),
		// Only the sign and the low seven bits of the quotient are promised.
		twoResults("remquo", division(remainder, t), "quotient", division(quotient, integer), " % 128"))
}

// ilogbMacro checks that ilogb gives what the device's own macro says, for one magnitude.
func ilogbMacro(t typeinfo.Type, variant, macro string, magnitude uint64) op.Op {
	ref := op.Columns(macro, typeinfo.Int, []typeinfo.Type{t}, func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) {
		out.Fill(0)
		for i := range classes {
			if in[0].At(i)&^t.SignBit() != magnitude {
				classes[i] = class.Unspecified
			}
		}
	})
	return op.Op{Name: "ilogb", Variant: variant, Expr: "ilogb(a) ^ " + macro, Ref: ref, Safe: []uint64{magnitude}, FullLanes: 1}
}

// makeNaN declares nan, which may give any NaN.
func makeNaN(t typeinfo.Type) op.Op {
	ref := op.Reference{Key: "nan", In: []typeinfo.Type{t.Unsigned()}, Out: t}
	ref.Eval = func(_ *check.Env, _ []typeinfo.Column, out typeinfo.Column, _ []class.Class) check.Tolerance {
		out.Fill(t.NaN())
		nans := check.NaNs(t)
		return check.Spans(func(int) []check.Span { return nans })
	}
	return call("nan", ref)
}
