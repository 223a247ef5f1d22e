package ulp

import (
	"math"
	"math/big"

	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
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
		for i := range classes {
			g := f.Target(j.mode, j.operands(i))
			out.Set(i, encode(t, g.Value.Float64(), conversions.RTE))
			classes[i] = g.Class
		}
		j.mode.classify(in, out, f.Width, classes)
		return &formulaMeter{j, classes}
	}
	in := []typeinfo.Type{t, t, t}
	return op.Reference{Key: f.Key, In: in[:operands], Out: t, Eval: eval}
}

type formulaMeter struct {
	judge
	classes []class.Class
}

// Worst implements [check.Meter]. Where the bound varies, the worst lane is the
// one that uses most of its own.
func (m *formulaMeter) Worst(got typeinfo.Column) (lane int, ulp, bound float64) {
	lane = -1
	for i, standing := range m.classes {
		if !standing.Compared() {
			continue
		}
		if e, b := m.measure(i, got.At(i)); !math.IsInf(e, 0) && (lane < 0 || e*math.Abs(bound) > ulp*math.Abs(b)) {
			lane, ulp, bound = i, e, b
		}
	}
	return lane, ulp, bound
}
