package ulp

import (
	"math"
	"slices"

	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// Exact is an operation on single lanes whose result is correctly rounded, or
// needs no rounding. Integers, as operands and as results, travel as float64.
type Exact struct {
	// Key is as in [op.Reference].
	Key string
	// Value returns the result. For a double that is the rounded result; for a
	// narrower type, anything that rounds as the true value does in every mode.
	Value func(t typeinfo.Type, a, b, c float64) float64
	// Others, if set, lists further right answers, in the same way.
	Others func(m Mode, a, b, c float64) []float64
	// Class, if set, gives the standing of a lane.
	Class func(m Mode, a, b, c float64) class.Class
	// Rounds says that the true value may lie between two values of the type.
	Rounds bool
	// Operator says that the device's rounding mode applies. A built-in
	// function may round to nearest, whatever that mode.
	Operator bool
}

// Reference returns the reference for the given types. The first operand is floating.
func (e Exact) Reference(out typeinfo.Type, in ...typeinfo.Type) op.Reference {
	eval := func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		t := in[0].Type
		m := ModeOf(env, t)
		results := make([]float64, min(chunk, len(classes)))
		chunks(in, func(from int, a, b, c []float64) {
			results, b, c := results[:len(a)], b[:len(a)], c[:len(a)]
			for i := range a {
				results[i] = e.Value(t, a[i], b[i], c[i])
			}
			store(out.Slice(from, from+len(a)), results, m.Rounding)
			if e.Class != nil {
				for i := range a {
					classes[from+i] = e.Class(m, a[i], b[i], c[i])
				}
			}
		})
		m.classify(in, out, 1, classes)
		return &judge{mode: m, in: in, want: out, width: 1, target: e.target, others: e.others}
	}
	return op.Reference{Key: e.Key, In: in, Out: out, Eval: eval}
}

func (e Exact) target(m Mode, v Operands) Target {
	return Exactly(e.Value(m.Type, v.A[0], v.B[0], v.C[0]))
}

func (e Exact) others(m Mode, v Operands) (others []float64) {
	if e.Others != nil {
		others = e.Others(m, v.A[0], v.B[0], v.C[0])
	}
	if !e.Rounds {
		return others
	}
	x := e.target(m, v).Value.Hi
	if m.Rounding != conversions.RTE && !e.Operator {
		others = append(others, m.Type.Float64(encode(m.Type, x, conversions.RTE)))
	}
	if m.Embedded && m.Type == typeinfo.Float && e.Operator && m.Round(x) == 0 {
		others = append(others, 0)
	}
	// A double arrives rounded, so these two may have been subnormal before.
	if m.Flush && m.Type == typeinfo.Double && (x == 0 || math.Abs(x) == m.MinNormal()) {
		others = append(others, 0, math.Copysign(0, -1))
	}
	return others
}

// EitherZero is the [Exact.Others] of an operation that returns one of its
// operands by comparing them: where zero wins, any zero operand will do.
func EitherZero(value func(t typeinfo.Type, a, b, c float64) float64, operands int) func(Mode, float64, float64, float64) []float64 {
	return func(m Mode, a, b, c float64) []float64 {
		if value(m.Type, a, b, c) != 0 {
			return nil
		}
		return slices.DeleteFunc([]float64{a, b, c}[:operands], func(x float64) bool { return x != 0 })
	}
}
