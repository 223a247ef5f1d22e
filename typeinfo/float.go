package typeinfo

import "math"

// Float16 holds the bits of a half.
type Float16 uint16

// Float64 returns the value of h, exactly.
func (h Float16) Float64() float64 {
	sign, magnitude := uint64(h>>15)<<63, uint64(h&0x7fff)
	switch {
	case magnitude >= 0x7c00:
		return math.Float64frombits(sign | 0x7ff<<52 | magnitude<<42)
	case magnitude < 0x400:
		return math.Float64frombits(sign | math.Float64bits(float64(magnitude)*0x1p-24))
	}
	return math.Float64frombits(sign | (magnitude<<42 + (1023-15)<<52))
}

// FractionBits returns how many significand bits a floating type stores.
func (t Type) FractionBits() int { return [...]int{10, 23, 52}[t-Half] }

// Bias returns a floating type's exponent bias, which is also its largest exponent.
func (t Type) Bias() int { return [...]int{15, 127, 1023}[t-Half] }

// Inf returns the bits of a floating type's positive infinity.
func (t Type) Inf() uint64 { return uint64(2*t.Bias()+1) << t.FractionBits() }

// NaN returns the bits of a floating type's positive quiet NaN without payload.
func (t Type) NaN() uint64 { return t.Inf() | 1<<(t.FractionBits()-1) }

// IsNaN reports whether bits is a NaN of type t.
func (t Type) IsNaN(bits uint64) bool { return t.IsFloat() && bits&^t.SignBit() > t.Inf() }

// IsInf reports whether bits is an infinity of type t.
func (t Type) IsInf(bits uint64) bool { return t.IsFloat() && bits&^t.SignBit() == t.Inf() }

// IsSubnormal reports whether bits is a subnormal of type t.
func (t Type) IsSubnormal(bits uint64) bool {
	magnitude := bits &^ t.SignBit()
	return t.IsFloat() && magnitude != 0 && magnitude>>t.FractionBits() == 0
}

// Float64 returns the value that bits has in a floating type, exactly.
func (t Type) Float64(bits uint64) float64 {
	switch t {
	case Half:
		return Float16(bits).Float64()
	case Float:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
