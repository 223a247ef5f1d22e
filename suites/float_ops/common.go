package floatops

import (
	"math"
	"math/big"
	"slices"

	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/mathref/bigmath"
	"conform/mathref/dd"
	"conform/mtrand"
	"conform/typeinfo"
)

// exact has enough bits to add any products of doubles without rounding.
const exact = bigmath.Calc(8192)

var num = bigmath.Num

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func undefinedIf(condition bool) class.Class {
	if condition {
		return class.Undefined
	}
	return class.Defined
}

// commonFunctions declares the functions of "Common Functions".
func commonFunctions(t typeinfo.Type) []op.Op {
	extreme := func(name string, pick func(a, b float64) float64) []op.Op {
		e := ulp.Exact{
			Key:   name,
			Value: func(_ typeinfo.Type, a, b, _ float64) float64 { return pick(a, b) },
			Class: func(_ ulp.Mode, a, b, _ float64) class.Class { return undefinedIf(!finite(a) || !finite(b)) },
		}
		e.Others = ulp.EitherZero(e.Value, 2)
		return withScalars(op.Op{Name: name, Expr: name + "(a, b)", Ref: e.Reference(t, t, t), Mend: makeFinite(t)}, "b")
	}
	clamp := ulp.Exact{
		Key:   "clamp",
		Value: func(_ typeinfo.Type, a, b, c float64) float64 { return mathref.Fmin(mathref.Fmax(a, b), c) },
		Class: func(_ ulp.Mode, _, b, c float64) class.Class { return undefinedIf(b > c) },
	}
	clamp.Others = ulp.EitherZero(clamp.Value, 3)
	swapBounds := func(v *inputs.Tuple) { v[1], v[2] = v[2], v[1] }
	angle := func(f *mathref.Func) op.Op {
		return op.Op{Name: f.Name, Expr: f.Name + "(a)", Ref: ulp.Bounded{Key: f.Name, Func: f, Bounds: ulp.Everywhere(2)}.Reference(t)}
	}
	small := []*inputs.Domain{within(t, 4, true), within(t, 4, true), within(t, 4, true)}
	return slices.Concat(
		extreme("max", mathref.Fmax), extreme("min", mathref.Fmin),
		withScalars(op.Op{Name: "clamp", Expr: "clamp(a, b, c)", Ref: clamp.Reference(t, t, t, t), Mend: swapBounds}, "bc"),
		withScalars(op.Op{Name: "step", Expr: "step(a, b)", Ref: step.Reference(t, t, t)}, "a"),
		withScalars(op.Op{
			Name: "mix", Expr: "mix(a, b, c)", Ref: mix.Reference(t, 3),
			Domains: []*inputs.Domain{small[0], small[1], within(t, 0, false)},
		}, "c"),
		withScalars(op.Op{
			Name: "smoothstep", Expr: "smoothstep(a, b, c)", Ref: smoothstep.Reference(t, 3), Domains: small,
			Mend: func(v *inputs.Tuple) { v[0], v[1] = v[1], v[0] }, Safe: []uint64{0, t.One(), t.One() - 1<<t.FractionBits()},
		}, "ab"),
		[]op.Op{angle(mathref.Degrees), angle(mathref.Radians), {Name: "sign", Expr: "sign(a)", Ref: sign.Reference(t, t)}})
}

// makeFinite turns infinities and NaNs into the largest value of the same sign.
func makeFinite(t typeinfo.Type) func(*inputs.Tuple) {
	return func(v *inputs.Tuple) {
		for k, bits := range v {
			v[k] = bits&t.SignBit() | min(bits&^t.SignBit(), t.Max())
		}
	}
}

// within returns the values whose magnitude is at most 2^top.
func within(t typeinfo.Type, top int, signed bool) *inputs.Domain {
	mask, key := t.Mask(), " of either sign"
	if !signed {
		mask, key = t.SignBit()-1, " and not negative"
	}
	limit := t.One() + uint64(top)<<t.FractionBits()
	return &inputs.Domain{
		Key: "up to " + t.Literal(limit) + key, Type: t,
		Edges: inputs.Edges(t, func() []uint64 {
			return slices.DeleteFunc(slices.Clone(inputs.Of(t).Edges()), func(bits uint64) bool { return bits&^t.SignBit() > limit || bits > mask })
		}),
		Draw: func(r *mtrand.Rand) (uint64, uint64) {
			bits, free := inputs.DrawBinade(t, r, top-1-r.IntN(12), top-1)
			return bits & mask, free
		},
	}
}

var step = ulp.Exact{Key: "step", Value: func(_ typeinfo.Type, edge, x, _ float64) float64 {
	if x < edge {
		return 0
	}
	return 1
}}

var sign = ulp.Exact{
	Key: "sign",
	Value: func(_ typeinfo.Type, a, _, _ float64) float64 {
		switch {
		case math.IsNaN(a):
			return 0
		case a == 0:
			return a
		}
		return math.Copysign(1, a)
	},
	Others: func(_ ulp.Mode, a, _, _ float64) []float64 {
		if math.IsNaN(a) {
			return []float64{math.Copysign(0, -1)}
		}
		return nil
	},
}

// blend returns the target of mix or smoothstep. The specification gives the
// tolerance for float in the full profile; the CTS holds all but half to it.
func blend(m ulp.Mode, value dd.DD, tolerance float64) ulp.Target {
	if m.Type == typeinfo.Half {
		tolerance = ulp.Unbounded
	}
	g := ulp.Absolute(m.Type, value, tolerance)
	if m.Type == typeinfo.Double || m.Embedded {
		g.Class = class.Customary
	}
	return g
}

var mix = ulp.Formula{
	Key: "mix", Width: 1,
	Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
		x, y, weight := v.A[0], v.B[0], v.C[0]
		switch {
		case !(0 <= weight && weight <= 1):
			return ulp.Target{Class: class.Undefined}
		case !(math.Abs(x) <= 16 && math.Abs(y) <= 16):
			// Far enough out, not even the nearest float is within an absolute tolerance.
			return ulp.Target{Class: class.Unspecified}
		}
		return blend(m, dd.Sum(y, -x).Times(weight).Plus(x), 1e-3)
	},
	Precise: func(v ulp.Operands, _ uint) *big.Float {
		return exact.Add(num(v.A[0]), exact.Mul(exact.Sub(num(v.B[0]), num(v.A[0])), num(v.C[0])))
	},
}

var smoothstep = ulp.Formula{
	Key: "smoothstep", Width: 1,
	Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
		low, high, x := v.A[0], v.B[0], v.C[0]
		span := dd.Sum(high, -low)
		switch {
		case !(low < high) || math.IsNaN(x):
			return ulp.Target{Class: class.Undefined}
		case !(span.Hi >= mathref.Scale(m.MinNormal(), 2*m.Type.FractionBits()) && span.Hi <= math.Sqrt(m.Max())) && m.Type != typeinfo.Half:
			// The specification's own formula may overflow, or be flushed to 0/0.
			return ulp.Target{Class: class.Unspecified}
		case x <= low:
			return blend(m, dd.Of(0), 1e-5)
		case x >= high:
			return blend(m, dd.Of(1), 1e-5)
		}
		t := dd.Sum(x, -low).Div(span)
		return blend(m, t.Mul(t).Mul(t.Scale(-2).Plus(3)), 1e-5)
	},
	Precise: func(v ulp.Operands, bits uint) *big.Float {
		c, low, high := bigmath.For(bits), v.A[0], v.B[0]
		t := c.Quo(c.Sub(num(max(low, min(v.C[0], high))), num(low)), c.Sub(num(high), num(low)))
		return c.Mul(c.Mul(t, t), c.Sub(num(3), bigmath.Shift(t, 1)))
	},
}
