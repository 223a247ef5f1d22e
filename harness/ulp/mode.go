// Package ulp builds references for floating-point operations, whose right
// answers are a set or an interval.
//
// There are three kinds: [Exact] for correctly rounded operations, [Bounded]
// for the functions of package mathref, and [Formula] for anything else. All
// follow the specification on NaNs, flushing, overflow and the embedded profile.
package ulp

import (
	"math"

	"conform/backend"
	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/typeinfo"
)

// Mode is how a device, with the build options in force, treats a floating type.
type Mode struct {
	Type typeinfo.Type
	// Rounding is that of the operators: to nearest, or toward zero.
	Rounding conversions.Mode
	// Flush lets subnormal operands and results count as zero.
	Flush bool
	// Finite says that infinities and NaNs need not work.
	Finite   bool
	Embedded bool
}

// ModeOf returns the mode of a floating type.
func ModeOf(env *check.Env, t typeinfo.Type) Mode {
	config := env.Device.FP(t)
	m := Mode{
		Type: t, Rounding: conversions.RTE, Flush: env.MayFlush(t), Embedded: env.Device.Embedded,
		Finite: config&backend.InfNaN == 0,
	}
	if config&backend.RoundToNearest == 0 {
		m.Rounding = conversions.RTZ
	}
	return m
}

// Round returns x rounded as the operators round.
func (m Mode) Round(x float64) float64 {
	return m.Type.Float64(conversions.FromFloat64(m.Type, x, m.Rounding))
}

// MinNormal returns the smallest normal value of the type.
func (m Mode) MinNormal() float64 { return m.Type.Float64(1 << m.Type.FractionBits()) }

// Max returns the largest finite value of the type.
func (m Mode) Max() float64 { return m.Type.Float64(m.Type.Max()) }

// Subnormal reports whether x is between zero and the smallest normal value.
func (m Mode) Subnormal(x float64) bool { return x != 0 && math.Abs(x) < m.MinNormal() }

// Unbounded is the bound of a function whose error the specification does not
// limit. That error is measured all the same.
const Unbounded = -1

// Bounds is a function's row in each of the specification's tables, in ULP.
type Bounds struct{ Float, EmbeddedFloat, Double, Half, EmbeddedHalf float64 }

// Everywhere returns the same bound for every type and profile.
func Everywhere(bound float64) Bounds { return Bounds{bound, bound, bound, bound, bound} }

// In returns the bound that applies in a mode.
func (b Bounds) In(m Mode) float64 {
	switch {
	case m.Type == typeinfo.Double:
		return b.Double
	case m.Type == typeinfo.Half && m.Embedded:
		return b.EmbeddedHalf
	case m.Type == typeinfo.Half:
		return b.Half
	case m.Embedded:
		return b.EmbeddedFloat
	}
	return b.Float
}

// classify raises the class of lanes that the device need not get right: those
// with a signalling NaN operand, and in a finite mode those with any infinity or
// NaN. An operand affects all n lanes of its vector.
func (m Mode) classify(in []typeinfo.Column, out typeinfo.Column, n int, classes []class.Class) {
	mark := func(c typeinfo.Column, low, high uint64, standing class.Class) {
		if c.Type != m.Type {
			return
		}
		finders[m.Type-typeinfo.Half](c, low, high, func(i int) {
			for j := i - i%n; j < i-i%n+n; j++ {
				classes[j] = max(classes[j], standing)
			}
		})
	}
	t := m.Type
	for _, c := range in {
		mark(c, t.Inf()+1, t.NaN()-1, class.Customary)
		if m.Finite {
			mark(c, t.Inf(), t.SignBit()-1, class.Unspecified)
		}
	}
	if m.Finite {
		// Rounding toward zero turns an overflow into the largest finite value.
		mark(out, t.Max(), t.SignBit()-1, class.Unspecified)
	}
}

var finders = [...]func(typeinfo.Column, uint64, uint64, func(int)){find[uint16], find[uint32], find[uint64]}

// find calls found for each lane whose magnitude, as bits, is from low to high.
func find[B lane](c typeinfo.Column, low, high uint64, found func(int)) {
	from, span := B(low)<<1, B(high-low)<<1
	for i, bits := range typeinfo.Lanes[B](c) {
		if bits<<1-from <= span {
			found(i)
		}
	}
}
