package conversions_test

import (
	"math"
	"math/big"

	"conform/class"
	"conform/conversions"
	"conform/typeinfo"
)

// This file states conversions a second time, in math/big. It takes nothing
// from typeinfo but the names and sizes of the types.

// layout is the width of a floating type's fields.
type layout struct{ exponent, fraction int }

var layouts = map[typeinfo.Type]layout{typeinfo.Half: {5, 10}, typeinfo.Float: {8, 23}, typeinfo.Double: {11, 52}}

func (l layout) bias() int { return 1<<(l.exponent-1) - 1 }

func scaled(x *big.Float, exponent int) *big.Float { return new(big.Float).SetMantExp(x, exponent) }

// decode returns the value that some bits stand for, or nil for a NaN.
func decode(t typeinfo.Type, bits uint64) *big.Float {
	x, top := new(big.Float).SetPrec(128), bits>>(t.Bits()-1) != 0
	l, floating := layouts[t]
	if !floating {
		if x.SetUint64(bits); top && t.String()[0] != 'u' {
			x.Sub(x, scaled(big.NewFloat(1), t.Bits()))
		}
		return x
	}
	field, fraction := int(bits>>l.fraction)&(1<<l.exponent-1), bits&(1<<l.fraction-1)
	switch {
	case field == 1<<l.exponent-1 && fraction != 0:
		return nil
	case field == 1<<l.exponent-1:
		x.SetInf(false)
	case field == 0:
		x = scaled(x.SetUint64(fraction), 1-l.bias()-l.fraction)
	default:
		x = scaled(x.SetUint64(fraction+1<<l.fraction), field-l.bias()-l.fraction)
	}
	if top {
		x.Neg(x)
	}
	return x
}

var oneHalf = big.NewFloat(0.5)

// whole rounds to an integer, and keeps the sign.
func whole(x *big.Float, mode conversions.Mode) *big.Float {
	if x == nil || x.IsInf() || x.IsInt() {
		return x
	}
	size := new(big.Float).Abs(x)
	n, _ := size.Int(nil)
	rest := size.Sub(size, new(big.Float).SetInt(n)).Cmp(oneHalf)
	if mode == conversions.RTE && (rest > 0 || rest == 0 && n.Bit(0) == 1) || outward(x, mode) {
		n.Add(n, big.NewInt(1))
	}
	if size.SetInt(n); x.Signbit() {
		size.Neg(size)
	}
	return size
}

// outward reports whether a directed mode rounds x away from zero.
func outward(x *big.Float, mode conversions.Mode) bool {
	return mode == conversions.RTP && !x.Signbit() || mode == conversions.RTN && x.Signbit()
}

// rounded returns the value of a floating type that x rounds to.
func rounded(x *big.Float, t typeinfo.Type, mode conversions.Mode) *big.Float {
	if x == nil || x.IsInf() || x.Sign() == 0 {
		return x
	}
	l := layouts[t]
	spacing := max(x.MantExp(nil)-1, 1-l.bias()) - l.fraction
	r := scaled(whole(scaled(x, -spacing), mode), spacing)
	if r.MantExp(nil)-1 <= l.bias() {
		return r
	}
	if mode == conversions.RTE || outward(x, mode) {
		return r.SetInf(x.Signbit())
	}
	if r.SetFloat64(math.Ldexp(2-math.Ldexp(1, -l.fraction), l.bias())); x.Signbit() {
		r.Neg(r)
	}
	return r
}

// limits returns the range of an integer type.
func limits(t typeinfo.Type) (low, high *big.Float) {
	if top := uint64(1) << (t.Bits() - 1); t.String()[0] != 'u' {
		return decode(t, top), decode(t, top-1)
	}
	return decode(t, 0), decode(t, math.MaxUint64>>(64-t.Bits()))
}

// toInteger returns the statement of a conversion to an integer type, for x, which rounds to r.
func toInteger(c conversions.Conversion) func(x, r *big.Float) (uint64, class.Class) {
	low, high := limits(c.To)
	_, floating := layouts[c.From]
	inside := func(x *big.Float) bool { return x != nil && x.Cmp(low) >= 0 && x.Cmp(high) <= 0 }
	return func(x, r *big.Float) (bits uint64, standing class.Class) {
		switch {
		case c.Saturate || inside(x):
		case floating && !inside(r):
			standing = class.Unspecified
		case floating || low.Sign() < 0:
			standing = class.Customary
		}
		switch {
		case r == nil:
			return 0, standing
		case !floating && !c.Saturate:
		case r.Cmp(low) < 0:
			r = low
		case r.Cmp(high) > 0:
			r = high
		}
		if bits, _ = r.Uint64(); r.Sign() < 0 {
			negative, _ := r.Int64()
			bits = uint64(negative)
		}
		return bits << (64 - c.To.Bits()) >> (64 - c.To.Bits()), standing
	}
}

// same reports whether two values are the same, down to the sign of a zero.
func same(x, y *big.Float) bool {
	if x == nil || y == nil {
		return x == y
	}
	return x.Cmp(y) == 0 && x.Signbit() == y.Signbit()
}
