// Package conversions computes OpenCL C's conversions between scalar types on
// the host: exactly, in every rounding mode, with or without saturation, and
// with the same bits on every architecture.
//
// Each result comes with its [class.Class]:
//
//   - Customary: an integer that wrapped into a signed type, or a floating
//     value beyond an integer type's limit that rounds back inside it.
//   - Unspecified: a NaN, or a floating value that rounds outside an integer
//     type, without saturation. The saturated value is returned.
//   - Defined: everything else.
//
// A NaN converted to another floating type keeps its sign and the top of its
// payload, and becomes quiet. Subnormals are never flushed.
package conversions

import (
	"conform/class"
	"conform/typeinfo"
)

// Mode is a rounding mode.
type Mode uint8

// The rounding modes.
const (
	// Default is RTZ for an integer target and RTE for a floating one.
	Default Mode = iota
	RTE          // to nearest, ties to even
	RTZ          // toward zero
	RTP          // toward positive infinity
	RTN          // toward negative infinity
)

// Modes lists every mode.
var Modes = []Mode{Default, RTE, RTZ, RTP, RTN}

// Suffix returns the mode as it ends a built-in's name, such as "_rte".
func (m Mode) Suffix() string { return [...]string{"", "_rte", "_rtz", "_rtp", "_rtn"}[m] }

// Conversion is one convert_ built-in. Saturate has no effect on a floating target.
type Conversion struct {
	From, To typeinfo.Type
	Mode     Mode
	Saturate bool
}

// Canonical returns the one Conversion that stands for all those that give
// the same results as c.
func (c Conversion) Canonical() Conversion {
	switch {
	case c.neverRounds():
		c.Mode = RTZ
	case c.Mode != Default:
	case c.To.IsFloat():
		c.Mode = RTE
	default:
		c.Mode = RTZ
	}
	if c.To.IsFloat() || !c.From.IsFloat() && holds(c.To, c.From) {
		c.Saturate = false
	}
	return c
}

func (c Conversion) neverRounds() bool {
	switch {
	case !c.To.IsFloat():
		return !c.From.IsFloat()
	case c.From.IsFloat():
		return c.To >= c.From
	}
	return c.From.Bits() <= c.To.FractionBits()
}

// holds reports whether one integer type has every value of another.
func holds(wide, narrow typeinfo.Type) bool {
	return wide.Max() >= narrow.Max() && (wide.IsSigned() || !narrow.IsSigned())
}

// Convert converts one value.
func Convert[D, S typeinfo.Scalar](v S, mode Mode, saturate bool) (D, class.Class) {
	c := Conversion{typeinfo.Of[S]().Type, typeinfo.Of[D]().Type, mode, saturate}
	bits, standing := c.Bits(typeinfo.ToBits(v))
	return typeinfo.FromBits[D](bits), standing
}

// Bits converts one value given as raw bits.
func (c Conversion) Bits(bits uint64) (uint64, class.Class) {
	var classes [1]class.Class
	out := typeinfo.NewColumn(c.To, 1)
	c.Column(out, typeinfo.ColumnOf(c.From, []uint64{bits}), classes[:])
	return out.At(0), classes[0]
}

// Column converts every lane of src into dst. It sets the class of each lane
// that is not Defined, so classes must start out zeroed.
func (c Conversion) Column(dst, src typeinfo.Column, classes []class.Class) {
	c = c.Canonical()
	switch {
	case c.From == c.To:
		copy(dst.Bytes, src.Bytes)
	case c.uniform(dst, src, classes):
	case c.From.IsFloat() || c.To.IsFloat() && c.From.Bits() == 32:
		throughFloat64[c.From](c, dst, src, classes)
	default:
		fromIntegers[c.From](c, dst, src, classes)
	}
}
