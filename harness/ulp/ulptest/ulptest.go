// Package ulptest plants results on either side of a bound, to test the
// declarations of floating-point operations. It shares no logic with package ulp.
package ulptest

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"conform/backend"
	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// IEEE is a device's full support for a floating type.
const IEEE = backend.Denormals | backend.InfNaN | backend.RoundToNearest

// Env returns the environment of a device with the same support for every type.
func Env(config backend.FPConfig, embedded bool) *check.Env {
	return &check.Env{Device: &backend.Facts{
		Languages: []backend.Version{300}, Embedded: embedded, HalfFP: config, FloatFP: config, DoubleFP: config,
	}}
}

// Lane is one lane of a block of expectations.
type Lane struct {
	*check.Block
	Index int
	// Vectors holds the lanes of each operand on which the result depends.
	Vectors [][]float64
}

// Operands returns the first lane of each operand.
func (l Lane) Operands() (operands []float64) {
	for _, v := range l.Vectors {
		operands = append(operands, v[0])
	}
	return operands
}

// Decode returns the value of a floating or signed lane.
func Decode(t typeinfo.Type, bits uint64) float64 {
	if t.IsFloat() {
		return t.Float64(bits)
	}
	return float64(int64(t.Extend(bits)))
}

// Encode is the inverse of Decode, rounding to nearest.
func Encode(t typeinfo.Type, x float64) uint64 {
	if t.IsFloat() {
		return conversions.FromFloat64(t, x, conversions.RTE)
	}
	return uint64(int64(x)) & t.Mask()
}

// At evaluates a reference on one vector for each operand, and returns its first lane.
func At(env *check.Env, ref op.Reference, vectors ...[]float64) Lane {
	n := len(vectors[0])
	b := &check.Block{Want: typeinfo.NewColumn(ref.Out, n), Classes: make([]class.Class, n)}
	for k, t := range ref.In {
		b.In = append(b.In, typeinfo.NewColumn(t, n))
		for i, x := range vectors[k] {
			b.In[k].Set(i, Encode(t, x))
		}
	}
	b.Tolerance = ref.Eval(env, b.In, b.Want, b.Classes)
	return Lane{Block: b, Vectors: vectors}
}

// Sample returns about count compared lanes from each part of an operation's
// quick inputs, each in a block of its own.
func Sample(env *check.Env, o op.Op, count int) (lanes []Lane) {
	data := op.Cases("", []op.Op{o}, 0)[0].Make(env).Data
	n := max(1, data.Across)
	for _, part := range data.Parts() {
		var b check.Block
		part.Fill(0, &b)
		for step := range count {
			i := int(uint64(step) * 2654435761 % uint64(len(b.Classes)))
			if b.Void || !b.Classes[i].Compared() {
				continue
			}
			vectors := make([][]float64, len(b.In))
			for k, in := range b.In {
				for j := range n {
					vectors[k] = append(vectors[k], Decode(in.Type, in.At(i-i%n+j)))
				}
			}
			l := At(env, o.Ref, vectors...)
			l.Index = i % n
			lanes = append(lanes, l)
		}
	}
	return lanes
}

// Expect fails the test unless the lane's verdict on a result is as stated, both
// when it is judged and when the right answers are listed.
func (l Lane) Expect(tb testing.TB, bits uint64, right bool) {
	tb.Helper()
	judged := bits == l.Want.At(l.Index)
	listed := judged
	if !judged && l.Tolerance != nil {
		judged = l.Tolerance.Allows(l.Index, bits)
		listed = slices.ContainsFunc(l.Tolerance.Allowed(l.Index), func(s check.Span) bool { return s.Low <= bits && bits <= s.High })
	}
	if _, ok := l.Tolerance.(check.Meter); ok && l.Classes[l.Index].Compared() && l.measure(bits).Right != right {
		tb.Fatalf("lane %d of %x: measuring %s gives %+v", l.Index, l.Vectors, l.Want.Type.Format(bits), l.measure(bits))
	}
	if out := l.Want.Type; judged != right || listed != right {
		tb.Fatalf("lane %d of %x: %s is judged %v and listed %v, want %v; the reference is %s",
			l.Index, l.Vectors, out.Format(bits), judged, listed, right, out.Format(l.Want.At(l.Index)))
	}
}

// measure gives the block's meter an output that is right but for the lane.
func (l Lane) measure(bits uint64) check.Measurement {
	got := l.Want.Clone()
	got.Set(l.Index, bits)
	return l.Tolerance.(check.Meter).Measure(got)
}

// Bits is the precision of the arithmetic here, and is enough for an oracle.
const Bits = 2400

// Num returns x with a precision of Bits.
func Num(x float64) *big.Float { return big.NewFloat(x).SetPrec(Bits) }

// ULP returns the gap between the values of a type around x, which is not one of them.
func ULP(t typeinfo.Type, x *big.Float) *big.Float {
	e := 1 - t.Bias()
	if x.Sign() != 0 {
		e = max(e, x.MantExp(nil)-1)
	}
	return new(big.Float).SetMantExp(Num(1), e-t.FractionBits())
}

// Round returns x rounded to a type, or a NaN for nil.
func Round(t typeinfo.Type, x *big.Float, mode conversions.Mode) uint64 {
	switch {
	case x == nil:
		return t.NaN()
	case x.IsInf():
		return Encode(t, math.Inf(x.Sign()))
	}
	e := x.MantExp(nil) - 63
	significand, _ := new(big.Float).Abs(new(big.Float).SetMantExp(x, -e)).Uint64()
	if x.MinPrec() > 63 {
		significand |= 1
	}
	return conversions.Round(t, x.Signbit(), significand, e, mode)
}

// Exactly expects the lane to accept one value, and neither of its neighbours.
func (l Lane) Exactly(tb testing.TB, bits uint64) {
	tb.Helper()
	out := l.Want.Type
	l.Expect(tb, bits, true)
	if out.IsNaN(bits) {
		l.Expect(tb, out.Mask(), true)
		l.Expect(tb, out.Inf(), false)
		l.Expect(tb, 0, false)
		return
	}
	l.Expect(tb, (bits+1)&out.Mask(), false)
	l.Expect(tb, (bits-1)&out.Mask(), false)
}

// Within expects the lane to accept the last values that are within bound units
// of exact, to refuse the next ones, and to measure the errors. It does nothing,
// and returns false, if those values include a zero or an infinity.
func (l Lane) Within(tb testing.TB, exact, unit *big.Float, bound float64) bool {
	tb.Helper()
	out, radius := l.Want.Type, Num(0).Mul(unit, Num(bound))
	if exact.MantExp(nil) > out.Bias()+1 {
		return false
	}
	if e := exact.MantExp(nil); e < -Bits {
		exact = new(big.Float).SetMantExp(exact, -Bits-e) // to keep the sums short
	}
	low := Round(out, Num(0).SetMode(big.ToPositiveInf).Sub(exact, radius), conversions.RTP)
	high := Round(out, Num(0).SetMode(big.ToNegativeInf).Add(exact, radius), conversions.RTN)
	for _, end := range []uint64{low, high} {
		if size := end &^ out.SignBit(); size == 0 || size >= out.Max() {
			return false
		}
	}
	outward := func(bits uint64, up bool) uint64 {
		if up == (bits&out.SignBit() == 0) {
			return bits + 1
		}
		return bits - 1
	}
	for _, planted := range []struct {
		bits  uint64
		right bool
	}{{low, true}, {high, true}, {outward(low, false), false}, {outward(high, true), false}} {
		l.Expect(tb, planted.bits, planted.right)
		if planted.bits == l.Want.At(l.Index) || l.Want.Len() > 1 {
			continue
		}
		distance := Num(0).Sub(Num(out.Float64(planted.bits)), exact)
		want, _ := distance.Abs(distance).Quo(distance, unit).Float64()
		m := l.measure(planted.bits)
		// Just past a power of two the ULP doubles, which a measurement may miss.
		if near, _ := math.Frexp(out.Float64(l.Want.At(0))); math.Abs(near) == 0.5 {
			continue
		}
		if m.Lane != 0 || math.Abs(m.ULP-want) > 0.01+want*1e-9 || math.Abs(m.Bound-bound) > bound*1e-9 {
			tb.Fatalf("%x: %s measures %+v, want %g of %g", l.Vectors, out.Format(planted.bits), m, want, bound)
		}
	}
	return true
}

// Inexact reports whether x is a number that the type cannot hold.
func Inexact(t typeinfo.Type, x *big.Float) bool {
	return x != nil && Round(t, x, conversions.RTP) != Round(t, x, conversions.RTN)
}

// Plant calls plant for a sample of lanes, and fails unless it returns true for a fair number.
func Plant(tb testing.TB, env *check.Env, o op.Op, count int, plant func(Lane) bool) {
	tb.Helper()
	planted := 0
	for _, l := range Sample(env, o, count) {
		if plant(l) {
			planted++
		}
	}
	if planted < count/8 {
		tb.Fatalf("only %d lanes were fit for planting", planted)
	}
}
