package relationals

import (
	"math"
	"slices"

	"conform/backend"
	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/typeinfo"
)

// predicate is a comparison or classification. It is given the bits of its
// operands; one that has a single operand gets it twice.
type predicate struct {
	name     string
	operands int
	holds    func(t typeinfo.Type, a, b uint64) bool
}

// compares declares a predicate on the values, which float64 holds exactly.
func compares(name string, holds func(a, b float64) bool) predicate {
	return predicate{name, 2, func(t typeinfo.Type, a, b uint64) bool { return holds(t.Float64(a), t.Float64(b)) }}
}

func classifies(name string, holds func(t typeinfo.Type, a uint64) bool) predicate {
	return predicate{name, 1, func(t typeinfo.Type, a, _ uint64) bool { return holds(t, a) }}
}

func isFinite(t typeinfo.Type, a uint64) bool { return a&t.Inf() != t.Inf() }

var predicates = []predicate{
	compares("isequal", func(a, b float64) bool { return a == b }),
	compares("isnotequal", func(a, b float64) bool { return a != b }),
	compares("isgreater", func(a, b float64) bool { return a > b }),
	compares("isgreaterequal", func(a, b float64) bool { return a >= b }),
	compares("isless", func(a, b float64) bool { return a < b }),
	compares("islessequal", func(a, b float64) bool { return a <= b }),
	compares("islessgreater", func(a, b float64) bool { return a < b || a > b }),
	compares("isordered", func(a, b float64) bool { return !math.IsNaN(a) && !math.IsNaN(b) }),
	compares("isunordered", func(a, b float64) bool { return math.IsNaN(a) || math.IsNaN(b) }),
	classifies("isfinite", isFinite),
	classifies("isinf", typeinfo.Type.IsInf),
	classifies("isnan", typeinfo.Type.IsNaN),
	classifies("isnormal", func(t typeinfo.Type, a uint64) bool { return isFinite(t, a) && a&t.Inf() != 0 }),
	classifies("signbit", func(t typeinfo.Type, a uint64) bool { return a&t.SignBit() != 0 }),
}

// predicatesOn declares every predicate on a floating type. True is an int of
// 1 for scalars, and all ones in a lane of the operand's size for vectors.
func predicatesOn(t typeinfo.Type) (ops []op.Op) {
	for _, p := range predicates {
		for _, o := range []op.Op{
			call(p.name, p.reference(p.name+" as a scalar", t, typeinfo.Int, 1), scalar),
			call(p.name, p.reference(p.name, t, t.Signed(), t.Mask()), typeinfo.VectorWidths),
		} {
			if p.operands == 2 {
				o.Extra = func() []typeinfo.Column { return neighbours(t) }
			}
			ops = append(ops, o)
		}
	}
	return ops
}

func (p predicate) reference(key string, t, result typeinfo.Type, yes uint64) op.Reference {
	answer := func(a, b uint64) uint64 {
		if p.holds(t, a, b) {
			return yes
		}
		return 0
	}
	eval := func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		first, second := in[0], in[len(in)-1]
		finiteOnly := env.Device.FP(t)&backend.InfNaN == 0
		for i := range classes {
			a, b := first.At(i), second.At(i)
			out.Set(i, answer(a, b))
			if finiteOnly && (!isFinite(t, a) || !isFinite(t, b)) {
				classes[i] = class.Unspecified
			}
		}
		if !env.MayFlush(t) {
			return nil
		}
		return check.Spans(func(i int) []check.Span {
			for _, a := range flushed(t, first.At(i)) {
				for _, b := range flushed(t, second.At(i)) {
					if v := answer(a, b); v != out.At(i) {
						return []check.Span{{Low: v, High: v}}
					}
				}
			}
			return nil
		})
	}
	return op.Reference{Key: key, In: slices.Repeat([]typeinfo.Type{t}, p.operands), Out: result, Eval: eval}
}

// flushed returns what a device that flushes subnormals may take a value for.
func flushed(t typeinfo.Type, bits uint64) []uint64 {
	if t.IsSubnormal(bits) {
		return []uint64{bits, 0, t.SignBit()}
	}
	return []uint64{bits}
}

// neighbours pairs values with themselves and with ones that differ in a
// single bit, which random pairs never do: a comparison must see every bit.
func neighbours(t typeinfo.Type) []typeinfo.Column {
	var pairs []inputs.Tuple
	for _, v := range []uint64{0, t.One(), t.SignBit() | t.One() | 0x5555555555555555&(1<<t.FractionBits()-1), t.Max()} {
		pairs = append(pairs, inputs.Tuple{v, v})
		for bit := range t.Bits() {
			pairs = append(pairs, inputs.Tuple{v, v ^ 1<<bit}, inputs.Tuple{v ^ 1<<bit, v}, inputs.Tuple{v ^ 1<<bit, v ^ 1<<bit})
		}
	}
	operand := inputs.Operand{Domain: inputs.Of(t)}
	return inputs.Lay([]inputs.Operand{operand, operand}, pairs)
}
