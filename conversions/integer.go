package conversions

import (
	"math"

	"conform/class"
	"conform/typeinfo"
)

// loop converts a column whose types are fixed by a table's index.
type loop func(c Conversion, dst, src typeinfo.Column, classes []class.Class)

var fromIntegers = [...]loop{
	fromInteger[int8](), fromInteger[uint8](), fromInteger[int16](), fromInteger[uint16](),
	fromInteger[int32](), fromInteger[uint32](), fromInteger[int64](), fromInteger[uint64](),
}

func fromInteger[S typeinfo.Integer]() loop {
	return byTarget([]loop{
		resize[int8, S], resize[uint8, S], resize[int16, S], resize[uint16, S],
		resize[int32, S], resize[uint32, S], resize[int64, S], resize[uint64, S],
		integerToFloating[uint16, S], integerToFloating[uint32, S], integerToFloating[uint64, S],
	})
}

func byTarget(targets []loop) loop {
	return func(c Conversion, dst, src typeinfo.Column, classes []class.Class) {
		targets[c.To](c, dst, src, classes)
	}
}

func resize[D, S typeinfo.Integer](c Conversion, dst, src typeinfo.Column, classes []class.Class) {
	in := typeinfo.Lanes[S](src)
	out, classes := typeinfo.Lanes[D](dst)[:len(in)], classes[:len(in)]
	// low and high are the target's limits, as far as the source type reaches.
	low, high := S(0), S(min(c.From.Max(), c.To.Max()))
	if c.From.IsSigned() && c.To.IsSigned() {
		low = ^high
	}
	switch {
	case c.Saturate:
		for i, v := range in {
			out[i] = D(min(max(widen(v), widen(low)), widen(high)))
		}
	case c.To.IsSigned() && !holds(c.To, c.From):
		span := uint64(high) - uint64(low)
		for i, v := range in {
			standing := class.Defined
			if uint64(v)-uint64(low) > span {
				standing = class.Customary
			}
			out[i], classes[i] = D(v), standing
		}
	default:
		for i, v := range in {
			out[i] = D(v)
		}
	}
}

// widen returns v as an int64, saturating. No saturating conversion has a
// limit above that, and 64-bit comparisons compile without branches.
func widen[S typeinfo.Integer](v S) int64 {
	if ^S(0) > 0 {
		return int64(min(uint64(v), math.MaxInt64))
	}
	return int64(v)
}

func integerToFloating[Bits, S typeinfo.Integer](c Conversion, dst, src typeinfo.Column, _ []class.Class) {
	in, f := typeinfo.Lanes[S](src), formatOf(c.To, c.Mode)
	out := typeinfo.Lanes[Bits](dst)[:len(in)]
	for i, v := range in {
		sign := uint64(widen(v)) >> 63
		out[i] = Bits(f.round(sign, (uint64(v)^-sign)+sign, 0))
	}
}
