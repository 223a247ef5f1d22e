package conversions

import (
	"conform/class"
	"conform/typeinfo"
)

// uniform converts a column at once if all its lanes give the same result, as
// most runs of consecutive values do, and reports whether it did.
//
// Among values of one sign, a conversion that does not wrap is monotonic in
// their bits. So it is enough that a lower and an upper bound agree.
func (c Conversion) uniform(dst, src typeinfo.Column, classes []class.Class) bool {
	const worthwhile = 256
	n := src.Len()
	wraps := !c.From.IsFloat() && !c.To.IsFloat() && !c.Saturate
	if n < worthwhile || wraps || !c.agree(src.At(0), src.At(n-1)) {
		return false
	}
	low, high := bounds(src)
	if !c.agree(low, high) {
		return false
	}
	bits, standing := c.Bits(low)
	dst.Slice(0, n).Fill(bits)
	if standing != class.Defined {
		class.Fill(classes[:n], standing)
	}
	return true
}

// agree reports whether two values, and so all between them, convert alike.
func (c Conversion) agree(a, b uint64) bool {
	nan := c.From.IsNaN(a)
	if (a^b)&c.From.SignBit() != 0 || nan != c.From.IsNaN(b) || nan && c.To.IsFloat() {
		return false
	}
	bitsA, classA := c.Bits(a)
	bitsB, classB := c.Bits(b)
	return bitsA == bitsB && classA == classB
}

// bounds returns the bits that every lane has, and those that any lane has.
func bounds(c typeinfo.Column) (every, some uint64) {
	every = ^every
	words := typeinfo.Lanes[uint64](c)
	for ; len(words) >= 4; words = words[4:] {
		every &= words[0] & words[1] & words[2] & words[3]
		some |= words[0] | words[1] | words[2] | words[3]
	}
	for half := 32; half >= c.Type.Bits(); half /= 2 {
		every, some = every&(every>>half), some|some>>half
	}
	for i := len(c.Bytes) / 32 * 32 / c.Type.Size(); i < c.Len(); i++ {
		every, some = every&c.At(i), some|c.At(i)
	}
	return every & c.Type.Mask(), some & c.Type.Mask()
}
