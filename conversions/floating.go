package conversions

import (
	"math"

	"conform/class"
	"conform/typeinfo"
)

// throughFloat64 widens src to float64, which must be exact, a cache-sized piece at a time.
func throughFloat64(c Conversion, dst, src typeinfo.Column, classes []class.Class) {
	const piece = 2048
	n := src.Len()
	scratch := make([]float64, min(n, piece))
	for from := 0; from < n; from += piece {
		to := min(n, from+piece)
		in := toFloat64(src.Slice(from, to), scratch)
		fromFloat64s[c.To](c, dst.Slice(from, to), in, classes[from:to])
	}
}

func toFloat64(src typeinfo.Column, scratch []float64) []float64 {
	switch src.Type {
	case typeinfo.Half:
		for i, v := range typeinfo.Lanes[typeinfo.Float16](src) {
			scratch[i] = v.Float64()
		}
	case typeinfo.Float:
		widenAll[float32](src, scratch)
	case typeinfo.Int:
		widenAll[int32](src, scratch)
	case typeinfo.UInt:
		widenAll[uint32](src, scratch)
	default:
		return typeinfo.Lanes[float64](src)
	}
	return scratch[:src.Len()]
}

func widenAll[S float32 | int32 | uint32](src typeinfo.Column, into []float64) {
	for i, v := range typeinfo.Lanes[S](src) {
		into[i] = float64(v)
	}
}

var fromFloat64s = [...]func(Conversion, typeinfo.Column, []float64, []class.Class){
	toInteger[int8], toInteger[uint8], toInteger[int16], toInteger[uint16],
	toInteger[int32], toInteger[uint32], toInteger[int64], toInteger[uint64],
	toFloating[uint16], toFloating[uint32], toFloating[uint64],
}

func toFloating[Bits typeinfo.Integer](c Conversion, dst typeinfo.Column, in []float64, _ []class.Class) {
	out, f := typeinfo.Lanes[Bits](dst)[:len(in)], formatOf(c.To, c.Mode)
	// Within the target's normal exponents, rounding is one addition to the raw bits.
	dropped := uint(52-f.fraction) & 63
	rebias := uint64(1023-f.bias) << 52
	first, count := rebias+1<<52, uint64(2*f.bias)<<52
	carry := [2]uint64{f.carry[0] >> (64 - dropped), f.carry[1] >> (64 - dropped)}
	toEven, signBit := min(f.toEven, uint64(dropped)), f.signBit
	for i, x := range in {
		raw := math.Float64bits(x)
		sign, magnitude := raw>>63, raw&^(1<<63)
		if magnitude-first < count {
			out[i] = Bits(-sign&signBit | (magnitude-rebias+carry[sign]+magnitude>>dropped&toEven)>>dropped)
		} else {
			out[i] = Bits(f.fromFloat64(x))
		}
	}
}

func toInteger[D typeinfo.Integer](c Conversion, dst typeinfo.Column, in []float64, classes []class.Class) {
	out, classes := typeinfo.Lanes[D](dst)[:len(in)], classes[:len(in)]
	lowest, highest := int64(c.To.Extend(c.To.Min())), int64(c.To.Max())
	// past is the first integer above the target's range: a power of two, so exact.
	low, past := float64(lowest), 2*float64(c.To.Max()/2+1)
	high, mode, saturate := float64(c.To.Max()), c.Mode, c.Saturate
	for i, x := range in {
		r := roundToInteger(x, mode)
		// Go leaves out-of-range results to the architecture; all are replaced below.
		n := int64(r)
		if uint64(^D(0)) == math.MaxUint64 && ^D(0) > 0 {
			if upper := int64(r-0x1p63) | math.MinInt64; r >= 0x1p63 {
				n = upper
			}
		}
		if r < low {
			n = lowest
		}
		if r >= past {
			n = highest
		}
		if math.IsNaN(r) {
			n = 0
		}
		out[i] = D(n)
		switch {
		case saturate || x >= low && x <= high && r < past:
		case r >= low && r < past:
			classes[i] = class.Customary
		default:
			classes[i] = class.Unspecified
		}
	}
}

func roundToInteger(x float64, mode Mode) float64 {
	switch mode {
	case RTE:
		return math.RoundToEven(x)
	case RTP:
		return math.Ceil(x)
	case RTN:
		return math.Floor(x)
	default:
		return math.Trunc(x)
	}
}
