package ulp

import (
	"math"

	"conform/conversions"
	"conform/typeinfo"
)

// lane is the set of types that hold the bits of a half, float or double.
type lane interface{ uint16 | uint32 | uint64 }

// chunk is how many lanes are widened at a time: few enough to stay in cache.
const chunk = 512

// chunks widens the operands to float64, which is exact, and passes them to
// visit a piece at a time. Operands that the operation lacks are zero.
func chunks(in []typeinfo.Column, visit func(from int, a, b, c []float64)) {
	total := in[0].Len()
	size := min(chunk, total)
	scratch := make([]float64, 3*size)
	for from := 0; from < total; from += size {
		n := min(size, total-from)
		operands := [3][]float64{scratch[:n], scratch[size:][:n], scratch[2*size:][:n]}
		for k, c := range in {
			operands[k] = widen(c.Slice(from, from+n), operands[k])
		}
		visit(from, operands[0], operands[1], operands[2])
	}
}

func widen(c typeinfo.Column, scratch []float64) []float64 {
	switch c.Type {
	case typeinfo.Double:
		return typeinfo.Lanes[float64](c)
	case typeinfo.Float:
		for i, x := range typeinfo.Lanes[float32](c)[:len(scratch)] {
			scratch[i] = float64(x)
		}
	default:
		for i := range scratch {
			scratch[i] = decode(c.Type, c.At(i))
		}
	}
	return scratch
}

// decode returns the value of a floating or integer lane.
func decode(t typeinfo.Type, bits uint64) float64 {
	if t.IsFloat() {
		return t.Float64(bits)
	}
	return float64(int64(t.Extend(bits)))
}

// encode returns the bits of x, rounded to a floating type or held in an
// integer one. Every NaN gives the same bits, whatever the host made of it.
func encode(t typeinfo.Type, x float64, mode conversions.Mode) uint64 {
	switch {
	case !t.IsFloat():
		return uint64(int64(x)) & t.Mask()
	case math.IsNaN(x):
		return t.NaN()
	case t == typeinfo.Double:
		return math.Float64bits(x)
	case t == typeinfo.Float && mode == conversions.RTE:
		return uint64(math.Float32bits(float32(x)))
	}
	return conversions.FromFloat64(t, x, mode)
}

// store encodes each value into a column.
func store(out typeinfo.Column, values []float64, mode conversions.Mode) {
	if out.Type == typeinfo.Float && mode == conversions.RTE {
		lanes, nan := typeinfo.Lanes[float32](out)[:len(values)], math.Float32frombits(uint32(out.Type.NaN()))
		for i, x := range values {
			if lanes[i] = float32(x); math.IsNaN(x) {
				lanes[i] = nan
			}
		}
		return
	}
	for i, x := range values {
		out.Set(i, encode(out.Type, x, mode))
	}
}

// rank orders the values of a floating type, with -0 just below +0.
func rank(t typeinfo.Type, bits uint64) int64 {
	if bits&t.SignBit() != 0 {
		return ^int64(bits &^ t.SignBit())
	}
	return int64(bits)
}

// unrank is the inverse of rank.
func unrank(t typeinfo.Type, r int64) uint64 {
	if r < 0 {
		return uint64(^r) | t.SignBit()
	}
	return uint64(r)
}
