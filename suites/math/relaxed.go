package math

import (
	"math"
	"math/big"
	"slices"

	"conform/backend"
	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/typeinfo"
)

// relaxedRow is a row of the specification's table for unsafe math
// optimisations. Only rows that bound every implementation are here; the others
// also allow a formula, whose error they do not limit.
type relaxedRow struct {
	f *mathref.Func
	// The magnitude of each operand is from low to high.
	low, high float64
	// bound returns the bound at a, in ULP unless it is absolute.
	bound func(m ulp.Mode, a float64) (bound float64, absolute bool)
}

func relaxedOps() (ops []op.Op) {
	const least, most = 0x1p-126, math.MaxFloat32
	fixed := func(full, embedded float64) func(ulp.Mode, float64) (float64, bool) {
		return func(m ulp.Mode, _ float64) (float64, bool) {
			return ulp.Bounds{Float: full, EmbeddedFloat: embedded}.In(m), false
		}
	}
	usual := fixed(3, 4)
	sine := func(ulp.Mode, float64) (float64, bool) { return 0x1p-11, true }
	exponential := func(m ulp.Mode, a float64) (float64, bool) {
		base, _ := usual(m, a)
		return base + math.Floor(math.Abs(2*a)), false
	}
	logarithm := func(m ulp.Mode, a float64) (float64, bool) {
		if 0.5 <= a && a <= 2 {
			return 0x1p-21, true
		}
		return usual(m, a)
	}
	byFunc := map[*mathref.Func]op.Op{}
	for _, r := range []relaxedRow{
		{mathref.Recip, least, 0x1p126, fixed(2.5, 3)},
		{mathref.Divide, 0x1p-62, 0x1p62, fixed(2.5, 3)},
		{mathref.Acos, least, 1, fixed(4096, 4096)},
		{mathref.Asin, least, 1, fixed(4096, 4096)},
		{mathref.Atan, least, most, fixed(4096, 4096)},
		{mathref.Cos, least, math.Pi, sine},
		{mathref.Sin, least, math.Pi, sine},
		{mathref.CosPi, least, 1, sine},
		{mathref.SinPi, least, 1, sine},
		{mathref.Exp, least, 88, exponential},
		{mathref.Exp2, least, 127, exponential},
		{mathref.Log, least, most, logarithm},
		{mathref.Log2, least, most, logarithm},
		{mathref.Log10, least, most, logarithm},
	} {
		byFunc[r.f] = r.declare()
		ops = append(ops, byFunc[r.f])
	}
	return append(ops, twoResults("sincos", byFunc[mathref.Sin], "relaxed-cos", byFunc[mathref.Cos], "")...)
}

func (r relaxedRow) declare() op.Op {
	operands := 1
	if r.f == mathref.Divide {
		operands = 2
	}
	formula := ulp.Formula{
		Key: "relaxed " + r.f.Name, Width: 1, Flushes: true,
		Precise: func(v ulp.Operands, bits uint) *big.Float { return r.f.Precise(v.A[0], v.B[0], bits) },
		Target:  func(m ulp.Mode, v ulp.Operands) ulp.Target { return r.target(m, []float64{v.A[0], v.B[0]}[:operands]) },
	}
	o := call(r.f.Name, formula.Reference(typeinfo.Float, operands))
	switch r.f {
	case mathref.Recip:
		o.Name, o.Expr = "reciprocal", "1.0f / a"
	case mathref.Divide:
		o.Expr = "a / b"
	}
	o.Variant, o.Options, o.Needs = "relaxed", "-cl-fast-relaxed-math", []string{backend.Version(200).Feature()}
	domain := between(r.low, r.high)
	o.Domains, o.FullLanes = []*inputs.Domain{domain, domain}[:operands], 1<<21
	return o
}

// target leaves out the edge cases, which the option gives up.
func (r relaxedRow) target(m ulp.Mode, operands []float64) ulp.Target {
	for _, x := range operands {
		if size := math.Abs(x); !(r.low <= size && size <= r.high) {
			return ulp.Target{Class: class.Undefined}
		}
	}
	var value [1]mathref.Value
	r.f.Wide(value[:], operands[:1], operands[1:])
	if math.IsNaN(value[0].Hi) {
		return ulp.Target{Class: class.Undefined}
	}
	bound, absolute := r.bound(m, operands[0])
	if absolute {
		return ulp.Absolute(m.Type, value[0].Scale(mathref.Scale(1, value[0].Exp)), bound)
	}
	g := ulp.Target{Value: value[0], Bound: bound}
	if (r.f == mathref.Recip || r.f == mathref.Divide) && slices.Min(operands) < 0 {
		// The table's domains are positive. The CTS takes them for magnitudes.
		g.Class = class.Customary
	}
	return g
}
