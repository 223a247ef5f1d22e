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

// A normal half or float is the top bits of a float64, and its offset the next ones.

func evalHalf(b *Bounded, j judge, classes []class.Class) check.Tolerance {
	return evalNarrow(b, j, classes, func(values []float64, wanted []uint16, offsets []int16) {
		for i, v := range values {
			v, offsets[i] = splitNarrow(v, 10)
			wanted[i] = uint16(encode(typeinfo.Half, v, conversions.RTE))
		}
	})
}

func evalFloat(b *Bounded, j judge, classes []class.Class) check.Tolerance {
	return evalNarrow(b, j, classes, func(values []float64, wanted []uint32, offsets []int16) {
		wanted, offsets = wanted[:len(values)], offsets[:len(values)]
		for i, v := range values {
			v, offsets[i] = splitNarrow(v, 23)
			wanted[i] = math.Float32bits(float32(v))
		}
	})
}

// splitNarrow returns v and its offset in a type with so many fraction bits.
// A tie is nudged, so that it rounds the way that the offset's sign says.
func splitNarrow(v float64, fraction uint) (float64, int16) {
	bits := math.Float64bits(v)
	return math.Float64frombits(bits | bits>>(51-fraction)&1), int16(bits >> (52 - fraction - offsetBits))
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
		b.Func.Wide(values[:len(x)], x, y)
		b.classify(x, classes[from:])
		splitWide(values[:len(x)], m.wanted[from:], m.offsets[from:])
	})
	return m
}

// splitWide finds the double nearest to each value and, if that is normal, its offset.
func splitWide(values []mathref.Value, wanted []uint64, offsets []int16) {
	wanted, offsets = wanted[:len(values)], offsets[:len(values)]
	for i := range values {
		v := &values[i]
		bits := math.Float64bits(v.Hi)
		if wanted[i] = bits; v.Lo == 0 && v.Exp == 0 {
			continue
		}
		e := int(bits >> 52 & 0x7ff)
		if e < 128 {
			*v = mathref.Value{DD: v.Scale(0x1p256), Exp: v.Exp - 256}
			bits = math.Float64bits(v.Hi)
			e = int(bits >> 52 & 0x7ff)
		}
		switch {
		case e == 0x7ff || e == 0:
		case e+v.Exp >= 0x7ff:
			wanted[i] = bits&signBit | 0x7ff<<52
		case e+v.Exp < -54:
			wanted[i] = bits & signBit
		case e+v.Exp < 1:
			wanted[i] = math.Float64bits(v.Float64())
		default:
			// The factor has the sign of Hi, and turns Lo into the unit of offsets.
			units := int32(v.Lo * math.Float64frombits(bits&signBit|uint64(2*1023+52+offsetBits-e)<<52))
			if bits<<12 == 0 {
				units = min(units, 2*units)
			}
			wanted[i], offsets[i] = bits+uint64(v.Exp)<<52, int16(min(units, math.MaxInt16))
		}
	}
}

const signBit = 1 << 63
