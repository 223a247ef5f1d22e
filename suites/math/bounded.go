package math

import (
	"math"
	"slices"

	"conform/backend"
	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/typeinfo"
)

// row is a function with its bounds from "Relative Error as ULPs".
type row struct {
	f *mathref.Func
	// Float and double share the first bound.
	full, embedded, half, embeddedHalf float64
}

const none = ulp.Unbounded

var table = []row{
	{mathref.Acos, 4, 4, 2, 3},
	{mathref.Acosh, 4, 4, 2, 3},
	{mathref.AcosPi, 5, 5, 2, 3},
	{mathref.Asin, 4, 4, 2, 3},
	{mathref.Asinh, 4, 4, 2, 3},
	{mathref.AsinPi, 5, 5, 2, 3},
	{mathref.Atan, 5, 5, 2, 3},
	{mathref.Atan2, 6, 6, 2, 3},
	{mathref.Atan2Pi, 6, 6, 2, 3},
	{mathref.Atanh, 5, 5, 2, 3},
	{mathref.AtanPi, 5, 5, 2, 3},
	{mathref.Cbrt, 2, 4, 2, 2},
	{mathref.Cos, 4, 4, 2, 2},
	{mathref.Cosh, 4, 4, 2, 3},
	{mathref.CosPi, 4, 4, 2, 2},
	{mathref.Erf, 16, 16, 4, 4},
	{mathref.Erfc, 16, 16, 4, 4},
	{mathref.Exp, 3, 4, 2, 3},
	{mathref.Exp2, 3, 4, 2, 3},
	{mathref.Exp10, 3, 4, 2, 3},
	{mathref.Expm1, 3, 4, 2, 3},
	{mathref.Hypot, 4, 4, 2, 3},
	{mathref.Lgamma, none, none, none, none},
	{mathref.Log, 3, 4, 2, 3},
	{mathref.Log2, 3, 4, 2, 3},
	{mathref.Log10, 3, 4, 2, 3},
	{mathref.Log1p, 2, 4, 2, 3},
	{mathref.Pow, 16, 16, 4, 5},
	{mathref.Pown, 16, 16, 4, 5},
	{mathref.Powr, 16, 16, 4, 5},
	{mathref.Rootn, 16, 16, 4, 5},
	{mathref.Rsqrt, 2, 4, 1, 1},
	{mathref.Sin, 4, 4, 2, 2},
	{mathref.Sinh, 4, 4, 2, 3},
	{mathref.SinPi, 4, 4, 2, 2},
	{mathref.Sqrt, 3, 4, 1.5, 1.5},
	{mathref.Tan, 5, 5, 2.5, 3},
	{mathref.Tanh, 5, 5, 2, 3},
	{mathref.TanPi, 6, 6, 2, 3},
	{mathref.Tgamma, 16, 16, 4, 4},
}

// boundedOps declares the functions of table for one type.
func boundedOps(t typeinfo.Type) (ops []op.Op) {
	byFunc := map[*mathref.Func]op.Op{}
	for _, r := range table {
		bounds := ulp.Bounds{Float: r.full, EmbeddedFloat: r.embedded, Double: r.full, Half: r.half, EmbeddedHalf: r.embeddedHalf}
		o := bounded(t, ulp.Bounded{Key: r.f.Name, Func: r.f, Bounds: bounds})
		if r.f == mathref.Sqrt && t == typeinfo.Double {
			o.Ref = exactSqrt.Reference(t, t)
		}
		o.Weight = weightOf(r.f, t)
		ops, byFunc[r.f] = append(ops, o), o
	}
	if t == typeinfo.Float {
		o := call("sqrt", exactSqrt.Reference(t, t))
		o.Variant, o.Options, o.Needs = "rounded", "-cl-fp32-correctly-rounded-divide-sqrt", []string{backend.CorrectDivideSqrtFeature}
		ops = append(ops, o)
	}
	sign := op.Op{Ref: gammaSign.Reference(typeinfo.Int, t), Domains: byFunc[mathref.Lgamma].Domains}
	return slices.Concat(ops,
		twoResults("sincos", byFunc[mathref.Sin], "cos", byFunc[mathref.Cos], ""),
		twoResults("lgamma_r", byFunc[mathref.Lgamma], "sign", sign, ""))
}

// weightOf returns the cost of compiling a call.
func weightOf(f *mathref.Func, t typeinfo.Type) int {
	switch {
	case slices.Contains([]*mathref.Func{mathref.Sin, mathref.Cos, mathref.Tan, mathref.Tgamma, mathref.Pow, mathref.Pown, mathref.Powr}, f):
		return routineWeight
	case t == typeinfo.Double && (f == mathref.Lgamma || f == mathref.Rootn):
		return routineWeight
	case t == typeinfo.Double:
		return polynomialWeight * doubleFactor
	}
	return polynomialWeight
}

// bounded declares a call of the built-in named by b's key, with inputs that suit it.
func bounded(t typeinfo.Type, b ulp.Bounded) op.Op {
	in, domains := []typeinfo.Type{t}, []*inputs.Domain{arguments[t]}
	switch b.Func {
	case mathref.Sin, mathref.Cos, mathref.Tan:
		domains[0] = angles[t]
	case mathref.Pown, mathref.Rootn:
		in, domains = append(in, typeinfo.Int), append(domains, exponents)
	case mathref.Atan2, mathref.Atan2Pi, mathref.Divide, mathref.Hypot, mathref.Pow, mathref.Powr:
		in, domains = append(in, t), append(domains, arguments[t])
	case mathref.Rsqrt:
		b.Class = negativeZeroIsCustomary
	}
	o := call(b.Key, b.Reference(in...))
	o.Domains = domains
	switch b.Func {
	case mathref.Pow, mathref.Pown, mathref.Powr:
		o.Extra = powersInRange(in)
	case mathref.Atan2, mathref.Atan2Pi, mathref.Divide, mathref.Hypot:
		o.Extra = similarPairs(t)
	}
	return o
}

// negativeZeroIsCustomary is for rsqrt, of which only the CTS says that -0 gives -∞.
func negativeZeroIsCustomary(a float64) class.Class {
	if a == 0 && math.Signbit(a) {
		return class.Customary
	}
	return class.Defined
}

// reducedOps declares the half_ functions, and the native_ ones, whose error is
// measured but not limited.
func reducedOps() (ops []op.Op) {
	for _, f := range []*mathref.Func{
		mathref.Cos, mathref.Divide, mathref.Exp, mathref.Exp2, mathref.Exp10, mathref.Log, mathref.Log2,
		mathref.Log10, mathref.Powr, mathref.Recip, mathref.Rsqrt, mathref.Sin, mathref.Sqrt, mathref.Tan,
	} {
		b := ulp.Bounded{Key: "half_" + f.Name, Func: f, Bounds: ulp.Everywhere(8192), Flushes: true}
		takesAngle := f == mathref.Sin || f == mathref.Cos || f == mathref.Tan
		if takesAngle {
			b.Class = largeAngleIsUndefined
		}
		half := bounded(typeinfo.Float, b)
		if takesAngle {
			half.Domains = []*inputs.Domain{smallAngles}
		}
		half.Weight = weightOf(f, typeinfo.Float)
		native := bounded(typeinfo.Float, ulp.Bounded{
			Key: "native_" + f.Name, Func: f, Bounds: ulp.Everywhere(none), Class: onlyModerate, Flushes: true, Native: true,
		})
		native.Domains, native.Extra = []*inputs.Domain{moderate, moderate}[:len(native.Domains)], nil
		ops = append(ops, half, native)
	}
	return ops
}

// onlyModerate is for the native_ functions, whose range is the vendor's choice.
func onlyModerate(a float64) class.Class {
	if 0.125 <= a && a < 2 {
		return class.Defined
	}
	return class.Unspecified
}

const largestHalfAngle = 1 << 16

func largeAngleIsUndefined(a float64) class.Class {
	if math.Abs(a) > largestHalfAngle && !math.IsInf(a, 0) {
		return class.Undefined
	}
	return class.Defined
}
