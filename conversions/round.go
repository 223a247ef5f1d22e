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
	return f
}

// round works on integers alone, so that no host's floating point can affect it.
func (f *format) round(sign, significand uint64, exponent int) uint64 {
	signBit, carry := -sign&f.signBit, f.carry[sign&1]
	if significand == 0 {
		return signBit
	}
	zeros := bits.LeadingZeros64(significand)
	significand <<= zeros & 63
	biased := exponent + 63 - zeros + f.bias
	if biased > 2*f.bias {
		if carry == 0 {
			return signBit | (f.inf - 1)
		}
		return signBit | f.inf
	}
	if biased < 1 {
		shift := uint(1 - biased)
		significand, biased = significand>>shift|min(1, significand&(1<<shift-1)), 1
	}
	// The leading bit of kept lands in the exponent field, as does a carry out of it.
	kept, dropped := significand>>((63-f.fraction)&63), significand<<((f.fraction+1)&63)
	_, up := bits.Add64(dropped, carry+kept&f.toEven, 0)
	return signBit | (uint64(biased-1)<<(f.fraction&63) + kept + up)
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
