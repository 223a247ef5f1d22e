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
	eval := [...]func(*Bounded, judge, []class.Class) check.Tolerance{evalNarrow[uint16], evalNarrow[uint32], evalWide}[in[0]-typeinfo.Half]
	return op.Reference{Key: b.Key, In: in, Out: in[0], Eval: func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		j := judge{mode: ModeOf(env, out.Type), in: in, want: out, width: 1, target: b.target, precise: b.precise}
		j.mode.Flush = j.mode.Flush || b.Flushes
		tolerance := eval(&b, j, classes)
		j.mode.classify(in, out, 1, classes)
		return tolerance
	}}
}

func (b *Bounded) target(m Mode, v Operands) Target {
	if x, kind := b.Func.Edge(v.A[0], v.B[0]); kind == mathref.Prescribed && !b.Native {
		return Exactly(x)
	}
	var value [1]mathref.Value
	b.Func.Wide(value[:], v.A[:1], v.B[:1])
	return Target{Value: value[0], Bound: b.Bounds.In(m)}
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

// offsetBits is how finely a meter divides an ULP.
const offsetBits = 16

// meter settles most lanes in integers, from where the true value lies between
// its neighbours. It leaves the rest to the judge.
type meter[B lane] struct {
	judge
	classes []class.Class
	wanted  []B
	// offsets holds how far each true magnitude is above the wanted one. It is
	// zero for an edge case, and for any result that is not a normal number.
	offsets []int16
	// fraction masks the stored significand, and inf is positive infinity.
	fraction, inf B
	bound         float64
	// An error up to safe, in the unit of offsets, is within the bound despite
	// that of the reference.
	safe int64
}

func newMeter[B lane](b *Bounded, j judge, classes []class.Class, referenceError float64) *meter[B] {
	t := j.want.Type
	m := &meter[B]{
		judge: j, classes: classes, wanted: typeinfo.Lanes[B](j.want), offsets: make([]int16, len(classes)),
		fraction: 1<<t.FractionBits() - 1, inf: B(t.Inf()), bound: b.Bounds.In(j.mode), safe: math.MaxInt64,
	}
	if m.bound != Unbounded {
		m.safe = int64((m.bound-math.Ldexp(referenceError, t.FractionBits()+1))*(1<<offsetBits)) - 2
	}
	return m
}

func evalNarrow[B lane](b *Bounded, j judge, classes []class.Class) check.Tolerance {
	m, t := newMeter[B](b, j, classes, mathref.NarrowError), j.want.Type
	values := make([]float64, min(chunk, len(classes)))
	// A normal result is the top bits of the float64, and the offset the next ones.
	dropped, signShift := uint(52-t.FractionBits())&63, uint(t.Bits()-1)&63
	rebias, normal := uint64(1023-t.Bias())<<t.FractionBits(), uint64(m.fraction)+1
	normals := t.Inf() - normal
	chunks(j.in, func(from int, x, y, _ []float64) {
		values, wanted, offsets := values[:len(x)], m.wanted[from:][:len(x)], m.offsets[from:][:len(x)]
		b.Func.Narrow(values, x, y)
		b.classify(x, classes[from:])
		for i, v := range values {
			bits := math.Float64bits(v)
			if rounded := (bits<<1>>dropped+1)>>1 - rebias; rounded-normal-1 < normals-1 {
				wanted[i], offsets[i] = B(rounded|bits>>63<<signShift), int16(bits>>((dropped-offsetBits)&63))
			} else {
				wanted[i] = B(encode(t, v, conversions.RTE))
			}
		}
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
			v := &values[i]
			bits := math.Float64bits(v.Hi)
			e := int(bits >> 52 & 0x7ff)
			if uint(e-128) >= 0x7ff-128 || uint(e+v.Exp-1) >= 0x7fe {
				wanted[i] = encode(typeinfo.Double, v.Float64(), conversions.RTE)
				continue
			}
			// perOffset has the sign of Hi, and turns Lo into the unit of offsets.
			perOffset := math.Float64frombits(bits&(1<<63) | uint64(2*1023+52+offsetBits-e)<<52)
			offset := int32(v.Lo * perOffset)
			wanted[i], offsets[i] = bits+uint64(v.Exp)<<52, int16(min(offset, math.MaxInt16))
		}
	})
	return m
}

// quickError returns the error of a lane in the unit of offsets, or -1 if that
// takes more than counting the values between got and the wanted one.
func (m *meter[B]) quickError(want, got B, offset int16) int64 {
	steps := int64(got) - int64(want)
	if steps != 0 && (offset == 0 || want&m.fraction == 0 || want^got > m.fraction || uint64(steps+1<<40) > 1<<41) {
		return -1
	}
	e := steps<<offsetBits - int64(offset)
	return max(e, -e)
}

func (m *meter[B]) isNaN(bits B) bool { return bits<<1 > m.inf<<1 }

// Allows implements [check.Tolerance].
func (m *meter[B]) Allows(lane int, got uint64) bool {
	want := m.wanted[lane]
	if e := m.quickError(want, B(got), m.offsets[lane]); 0 <= e && e <= m.safe || m.isNaN(want) && m.isNaN(B(got)) {
		return true
	}
	return m.judge.Allows(lane, got)
}

// Worst implements [check.Meter].
func (m *meter[B]) Worst(got typeinfo.Column) (lane int, ulp, bound float64) {
	lane = -1
	results := typeinfo.Lanes[B](got)[:len(m.wanted)]
	offsets := m.offsets[:len(results)]
	// record is ulp in the unit of offsets.
	record := int64(-1)
	for i, want := range m.wanted {
		e := m.quickError(want, results[i], offsets[i])
		if 0 <= e && e <= record || m.isNaN(results[i]) || !m.classes[i].Compared() {
			continue
		}
		units := float64(e) / (1 << offsetBits)
		if e < 0 || e > m.safe {
			units, _ = m.measure(i, uint64(results[i]))
		}
		if !math.IsInf(units, 0) && (lane < 0 || units > ulp) {
			lane, ulp, record = i, units, int64(min(units, 0x1p40)*(1<<offsetBits))
		}
	}
	return lane, ulp, m.bound
}
