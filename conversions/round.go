package conversions

import (
	"math"
	"math/bits"

	"conform/typeinfo"
)

// Round returns the bits of ±significand × 2^exponent in a floating type,
// rounded once. A caller that knows the value to be slightly larger than that
// sets the lowest bit of a significand of at least 56 bits.
func Round(to typeinfo.Type, negative bool, significand uint64, exponent int, mode Mode) uint64 {
	var sign uint64
	if negative {
		sign = 1
	}
	f := formatOf(to, mode)
	return f.round(sign, significand, exponent)
}

// FromFloat64 returns the bits of x rounded to a floating type.
func FromFloat64(to typeinfo.Type, x float64, mode Mode) uint64 {
	f := formatOf(to, mode)
	return f.fromFloat64(x)
}

// format is a floating type and a rounding mode, prepared for a tight loop.
type format struct {
	fraction, bias int
	signBit, inf   uint64
	// carry, by sign, is added to the dropped bits: an overflow rounds away from zero.
	carry [2]uint64
	// largest, by sign, is the magnitude of a value that is too large.
	largest [2]uint64
	// toEven is 1 if an odd result adds to the carry.
	toEven uint64
}

func formatOf(t typeinfo.Type, mode Mode) format {
	f := format{fraction: t.FractionBits(), bias: t.Bias(), signBit: t.SignBit(), inf: t.Inf()}
	switch mode {
	case Default, RTE:
		f.carry, f.toEven = [2]uint64{1<<63 - 1, 1<<63 - 1}, 1
	case RTP:
		f.carry[0] = math.MaxUint64
	case RTN:
		f.carry[1] = math.MaxUint64
	case RTZ:
	}
	for sign, carry := range f.carry {
		f.largest[sign] = f.inf - 1 + min(carry, 1)
	}
	return f
}

// round works on integers alone, so that no host's floating point can affect
// it, and hardly branches, since random inputs would be mispredicted.
func (f *format) round(sign, significand uint64, exponent int) uint64 {
	signBit := -sign & f.signBit
	if significand == 0 {
		return signBit
	}
	zeros := bits.LeadingZeros64(significand)
	significand <<= zeros & 63
	// With two bits of headroom, the longest shift leaves less than half the least subnormal.
	significand = significand>>2 | (significand|significand>>1)&1
	field := min(exponent+62-zeros+f.bias, 2*f.bias)
	shift := min(61-f.fraction-min(field, 0), 63)
	kept, dropped := significand>>(shift&63), significand<<(-shift&63)
	_, up := bits.Add64(dropped, f.carry[sign&1]+kept&f.toEven, 0)
	// The leading bit of kept adds one to the exponent field, as does a carry out of it.
	return signBit | min(uint64(max(field, 0))<<(f.fraction&63)+kept+up, f.largest[sign&1])
}

func (f *format) fromFloat64(x float64) uint64 {
	raw := math.Float64bits(x)
	sign, biased, fraction := raw>>63, int(raw>>52&0x7ff), raw&(1<<52-1)
	switch biased {
	case 0:
		return f.round(sign, fraction, -1074)
	case 0x7ff:
		if fraction != 0 {
			fraction |= 1 << 51
		}
		return -sign&f.signBit | f.inf | fraction>>(52-f.fraction)
	}
	return f.round(sign, fraction|1<<52, biased-1075)
}
