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

// Bounded is a function of package mathref with a bound on its error.
type Bounded struct {
	// Key is as in [op.Reference].
	Key    string
	Func   *mathref.Func
	Bounds Bounds
	// Class, if set, gives the standing of a lane from its first operand.
	Class func(a float64) class.Class
	// Flushes says that subnormals may be flushed on any device.
	Flushes bool
	// Native says that not even the edge cases are prescribed.
	Native bool
}

// Reference returns the reference for the given operands. The first is
// floating, and gives the type of the result.
func (b Bounded) Reference(in ...typeinfo.Type) op.Reference {
	eval := [...]func(*Bounded, judge, []class.Class) check.Tolerance{evalHalf, evalFloat, evalWide}[in[0]-typeinfo.Half]
	return op.Reference{Key: b.Key, In: in, Out: in[0], Eval: func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		j := judge{mode: ModeOf(env, out.Type), in: in, want: out, width: 1, target: b.target, precise: b.precise}
		j.mode.Flush = j.mode.Flush || b.Flushes
		tolerance := eval(&b, j, classes)
		j.mode.classify(in, out, 1, classes)
		return tolerance
	}}
}

func (b *Bounded) target(m Mode, v Operands) Target {
	if x, ok := b.prescribed(v.A[0], v.B[0]); ok {
		return Exactly(x)
	}
	var value [1]mathref.Value
	b.Func.Wide(value[:], v.A[:1], v.B[:1])
	return Target{Value: value[0], Bound: b.Bounds.In(m)}
}

// prescribed returns the only right result, if the specification states one.
func (b *Bounded) prescribed(x, y float64) (float64, bool) {
	result, kind := b.Func.Edge(x, y)
	return result, kind == mathref.Prescribed && !b.Native
}

func (b *Bounded) precise(v Operands, bits uint) *big.Float {
	return b.Func.Precise(v.A[0], v.B[0], bits)
}

func (b *Bounded) classify(a []float64, classes []class.Class) {
	if b.Class != nil {
		for i, x := range a {
			classes[i] = b.Class(x)
		}
	}
}

func evalHalf(b *Bounded, j judge, classes []class.Class) check.Tolerance {
	return evalNarrow(b, j, classes, func(values []float64, wanted []uint16, offsets []int16) {
		for i, v := range values {
			rounded, offset, normal := splitNarrow(math.Float64bits(v), 16, 10)
			if !normal {
				rounded, offset = encode(typeinfo.Half, v, conversions.RTE), 0
			}
			wanted[i], offsets[i] = uint16(rounded), int16(offset)
		}
	})
}

func evalFloat(b *Bounded, j judge, classes []class.Class) check.Tolerance {
	return evalNarrow(b, j, classes, roundFloats)
}

// roundFloats has no branch, which random operands would defeat.
func roundFloats(values []float64, wanted []uint32, offsets []int16) {
	const quietNaN = 0x7fc00000
	wanted, offsets = wanted[:len(values)], offsets[:len(values)]
	for i, v := range values {
		other := uint64(math.Float32bits(float32(v)))
		if other<<33 >= quietNaN<<33 {
			other = quietNaN
		}
		rounded, offset, normal := splitNarrow(math.Float64bits(v), 32, 23)
		keep := ones(normal)
		wanted[i], offsets[i] = uint32(rounded&keep|other&^keep), int16(offset&keep)
	}
}

// splitNarrow rounds a float64 to a type of the given size: a result above the
// smallest normal value is its top bits, and the offset the next ones.
func splitNarrow(bits uint64, size, fraction uint) (rounded, offset uint64, normal bool) {
	bias := uint64(1)<<(size-fraction-2) - 1
	rounded = (bits<<1>>(52-fraction)+1)>>1 - (1023-bias)<<fraction
	return rounded | bits>>63<<(size-1), bits >> (52 - fraction - offsetBits), rounded-1<<fraction-1 < 2*bias<<fraction-1
}

func evalNarrow[B lane](b *Bounded, j judge, classes []class.Class, round func([]float64, []B, []int16)) check.Tolerance {
	m := newMeter[B](b, j, classes, mathref.NarrowError)
	values := make([]float64, min(chunk, len(classes)))
	chunks(j.in, func(from int, x, y, _ []float64) {
		b.Func.Narrow(values[:len(x)], x, y)
		b.classify(x, classes[from:])
		round(values[:len(x)], m.wanted[from:], m.offsets[from:])
	})
	return m
}

func evalWide(b *Bounded, j judge, classes []class.Class) check.Tolerance {
	m := newMeter[uint64](b, j, classes, mathref.WideError)
	values := make([]mathref.Value, min(chunk, len(classes)))
	chunks(j.in, func(from int, x, y, _ []float64) {
		values, wanted, offsets := values[:len(x)], m.wanted[from:][:len(x)], m.offsets[from:][:len(x)]
		b.Func.Wide(values, x, y)
		b.classify(x, classes[from:])
		for i := range values {
			wanted[i], offsets[i] = splitWide(values[i])
		}
	})
	return m
}

// splitWide returns the double nearest to v and, if that is normal, its offset.
func splitWide(v mathref.Value) (rounded uint64, offset int16) {
	if math.Abs(v.Hi) < 0x1p-895 {
		v = mathref.Value{DD: v.Scale(0x1p256), Exp: v.Exp - 256}
	}
	bits := math.Float64bits(v.Hi)
	e := int(bits >> 52 & 0x7ff)
	if uint(e-1) >= 0x7fe || uint(e+v.Exp-1) >= 0x7fe {
		return encode(typeinfo.Double, v.Float64(), conversions.RTE), 0
	}
	// perOffset has the sign of Hi, and turns Lo into the unit of offsets.
	perOffset := math.Float64frombits(bits&(1<<63) | uint64(2*1023+52+offsetBits-e)<<52)
	units := int32(v.Lo * perOffset)
	if bits<<12 == 0 {
		units = min(units, 2*units)
	}
	return bits + uint64(v.Exp)<<52, int16(min(units, math.MaxInt16))
}
