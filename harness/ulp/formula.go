package ulp

import (
	"math"
	"math/big"

	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
	"conform/mathref"
	"conform/typeinfo"
)

// Formula is an inexact operation that gives its own target for each lane. The
// bound may then depend on the operands, and a lane on its whole vector.
type Formula struct {
	// Key is as in [op.Reference].
	Key string
	// Width is how many lanes of each operand a result depends on, from 1 to 4.
	Width  int
	Target func(Mode, Operands) Target
	// Precise returns the true value with a relative error below 2^-bits. It is
	// asked only about finite targets that have a bound.
	Precise func(v Operands, bits uint) *big.Float
	// Flushes says that subnormals may be flushed on any device.
	Flushes bool
}

// Reference returns the reference for operands and a result of type t.
func (f Formula) Reference(t typeinfo.Type, operands int) op.Reference {
	eval := func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		j := judge{mode: ModeOf(env, t), in: in, want: out, width: f.Width, target: f.Target, precise: f.Precise}
		j.mode.Flush = j.mode.Flush || f.Flushes
		gauges := make([]gauge, len(classes))
		for i := range classes {
			g := f.Target(j.mode, j.operands(i))
			want := encode(t, g.Value.Float64(), conversions.RTE)
			out.Set(i, want)
			classes[i], gauges[i] = g.Class, g.gauge(t, t.Float64(want))
		}
		j.mode.classify(in, out, f.Width, classes)
		return &formulaMeter{j, classes, gauges}
	}
	in := []typeinfo.Type{t, t, t}
	return op.Reference{Key: f.Key, In: in[:operands], Out: t, Eval: eval}
}

// gauge is what it takes to settle a lane that is well inside its bound,
// without working its target out again.
type gauge struct {
	// The error of got is (got-want)*perUnit + offset. perUnit is a NaN where that does not hold.
	perUnit float64
	// An error up to safe is surely within the bound.
	offset, bound, safe float32
}

// gauge returns the gauge of g, whose value rounds to want.
func (g *Target) gauge(t typeinfo.Type, want float64) gauge {
	unit, _, borderline := g.unit(t)
	if !g.loose() || math.IsInf(want, 0) || unit.Exp < -1000 || unit.Exp > 1000 {
		return gauge{perUnit: math.NaN()}
	}
	offset := g.excess(mathref.Scale(want, -unit.Exp), unit)
	// The margin is for the rounding here, too.
	safe := g.Bound*(1-0x1p-20) - 2*doubt - math.Abs(offset)*0x1p-20
	switch {
	case g.Bound == Unbounded:
		safe = math.MaxFloat32
	case borderline:
		safe = safe/2 - doubt
	}
	return gauge{mathref.Scale(1/unit.Hi, -unit.Exp), float32(offset), float32(math.Abs(g.Bound)), float32(safe)}
}

type formulaMeter struct {
	judge
	classes []class.Class
	gauges  []gauge
}

// estimate returns the part of its bound that a lane uses, and whether it is surely allowed.
func (m *formulaMeter) estimate(lane int, got uint64) (share float64, sure bool) {
	t, g, want := m.want.Type, &m.gauges[lane], m.want.At(lane)
	if math.IsNaN(g.perUnit) {
		return 0, got == want || t.IsNaN(got) && t.IsNaN(want)
	}
	units := math.Abs((t.Float64(got)-t.Float64(want))*g.perUnit + float64(g.offset))
	return units / float64(g.bound), units <= float64(g.safe)
}

// Allows implements [check.Tolerance].
func (m *formulaMeter) Allows(lane int, got uint64) bool {
	_, sure := m.estimate(lane, got)
	return sure || m.judge.Allows(lane, got)
}

// Measure implements [check.Meter]. Where the bound varies, the worst lane is
// the one that uses most of its own.
func (m *formulaMeter) Measure(got typeinfo.Column) check.Measurement {
	worst, record := check.Measurement{Lane: -1, Right: true}, -1.0
	for i, standing := range m.classes {
		bits := got.At(i)
		share, sure := m.estimate(i, bits)
		if !standing.Compared() || sure && share <= record*(1+0x1p-20) {
			continue
		}
		worst.Right = worst.Right && (sure || bits == m.want.At(i) || m.judge.Allows(i, bits))
		if units, bound := m.measure(i, bits); !math.IsInf(units, 0) && units/math.Abs(bound) > record {
			worst.Lane, worst.ULP, worst.Bound, record = i, units, bound, units/math.Abs(bound)
		}
	}
	return worst
}
