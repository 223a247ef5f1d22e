package conversions

import (
	"math"

	"conform/class"
	"conform/typeinfo"
)

// exact is the source types that a float64 holds exactly, and that Go widens itself.
type exact interface {
	int32 | uint32 | float32 | float64
}

// throughFloat64 holds the loops for the sources that a float64 holds exactly.
var throughFloat64 = [...]loop{
	typeinfo.Int: fromExact[int32](), typeinfo.UInt: fromExact[uint32](),
	typeinfo.Half: fromHalf(), typeinfo.Float: fromExact[float32](), typeinfo.Double: fromExact[float64](),
}

func fromExact[S exact]() loop {
	return byTarget([]loop{
		toInteger[int8, S], toInteger[uint8, S], toInteger[int16, S], toInteger[uint16, S],
		toInteger[int32, S], toInteger[uint32, S], toInteger[int64, S], toInteger[uint64, S],
		toFloating[uint16, S], toFloating[uint32, S], toFloating[uint64, S],
	})
}

func fromHalf() loop {
	fromDouble := fromExact[float64]()
	return func(c Conversion, dst, src typeinfo.Column, classes []class.Class) {
		widened := make([]float64, src.Len())
		for i, v := range typeinfo.Lanes[typeinfo.Float16](src) {
			widened[i] = v.Float64()
		}
		fromDouble(c, dst, typeinfo.View(widened), classes)
	}
}

func toFloating[Bits typeinfo.Integer, S exact](c Conversion, dst, src typeinfo.Column, _ []class.Class) {
	in, f := typeinfo.Lanes[S](src), formatOf(c.To, c.Mode)
	out := typeinfo.Lanes[Bits](dst)[:len(in)]
	// From the target's least normal value on, rounding is one addition to the raw bits.
	dropped := uint(52-f.fraction) & 63
	rebias := uint64(1023-f.bias) << 52
	first := rebias + 1<<52
	count := typeinfo.Double.Inf() - first
	carry := [2]uint64{f.carry[0] >> (64 - dropped), f.carry[1] >> (64 - dropped)}
	toEven, signBit := min(f.toEven, uint64(dropped)), f.signBit
	for i, v := range in {
		raw := math.Float64bits(float64(v))
		sign, magnitude := raw>>63, raw&^(1<<63)
		if magnitude-first < count {
			out[i] = Bits(-sign&signBit | min((magnitude-rebias+carry[sign]+magnitude>>dropped&toEven)>>dropped, f.largest[sign]))
		} else {
			out[i] = Bits(f.fromFloat64(float64(v)))
		}
	}
}

// limits is an integer target's range.
type limits struct {
	Conversion
	// least and most are the limits' bits, and lowest and highest their values as far as an int64 reaches.
	least, most     uint64
	lowest, highest int64
	// past is the first integer above the range: a power of two, so exact.
	past float64
	// Values from low to high are ordinary: their result is defined, and fits an int64 before it is saturated.
	low, high float64
}

func limitsOf(c Conversion) limits {
	l := limits{Conversion: c, least: c.To.Min(), most: c.To.Max(), low: -0x1p63, high: math.Nextafter(0x1p63, 0)}
	l.lowest, l.highest, l.past = int64(c.To.Extend(l.least)), int64(min(l.most, math.MaxInt64)), 2*float64(l.most/2+1)
	if !c.Saturate {
		l.low, l.high = float64(l.lowest), min(l.high, float64(l.highest))
	}
	return l
}

func toInteger[D typeinfo.Integer, S exact](c Conversion, dst, src typeinfo.Column, classes []class.Class) {
	in, l := typeinfo.Lanes[S](src), limitsOf(c)
	out, classes := typeinfo.Lanes[D](dst)[:len(in)], classes[:len(in)]
	for i, v := range in {
		x := float64(v)
		if r := roundToInteger(x, l.Mode); x >= l.low && x <= l.high {
			out[i] = D(min(max(int64(r), l.lowest), l.highest))
		} else {
			bits, standing := l.extraordinary(math.Trunc(r))
			out[i], classes[i] = D(bits), standing
		}
	}
}

// extraordinary converts a value that is not ordinary, once it is rounded.
func (l *limits) extraordinary(r float64) (bits uint64, standing class.Class) {
	switch {
	case math.IsNaN(r):
		bits, standing = 0, class.Unspecified
	case r < float64(l.lowest):
		bits, standing = l.least, class.Unspecified
	case r >= l.past:
		bits, standing = l.most, class.Unspecified
	case r >= 0x1p63:
		bits, standing = uint64(r), class.Defined
	default:
		bits, standing = uint64(int64(r)), class.Customary
	}
	if l.Saturate {
		standing = class.Defined
	}
	return bits, standing
}

// roundToInteger takes a canonical mode. It leaves rounding toward zero to the conversion that follows.
func roundToInteger(x float64, mode Mode) float64 {
	switch mode {
	case RTZ:
		return x
	case RTE:
		return math.RoundToEven(x)
	case RTP:
		return math.Ceil(x)
	default:
		return math.Floor(x)
	}
}
