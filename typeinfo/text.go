package typeinfo

import (
	"fmt"
	"strconv"
)

// Format renders a value for people: its number, then its bits.
func (t Type) Format(bits uint64) string {
	var number string
	switch {
	case t.IsFloat():
		number = strconv.FormatFloat(t.Float64(bits), 'g', -1, max(32, t.Bits()))
	case t.IsSigned():
		number = strconv.FormatInt(int64(t.Extend(bits)), 10)
	default:
		number = strconv.FormatUint(bits, 10)
	}
	return fmt.Sprintf("%s (0x%0*x)", number, 2*t.Size(), bits)
}

// Literal renders a value as an OpenCL C constant of exactly type t.
func (t Type) Literal(bits uint64) string {
	switch {
	case t.IsNaN(bits) || t.IsInf(bits):
		return fmt.Sprintf("as_%s(%s)", t, t.Unsigned().Literal(bits))
	case t.IsFloat():
		return "(" + strconv.FormatFloat(t.Float64(bits), 'x', -1, 64) + [...]string{"h", "f", ""}[t-Half] + ")"
	case t < Int:
		return fmt.Sprintf("((%s)%d)", t, int64(t.Extend(bits)))
	}
	suffix := [...]string{"", "U", "L", "UL"}[t-Int]
	switch {
	case !t.IsSigned() || bits <= t.Max():
		return strconv.FormatUint(bits, 10) + suffix
	case bits == t.Min():
		// The magnitude of the lowest value does not fit its own type.
		return fmt.Sprintf("(-%d%s - 1)", t.Max(), suffix)
	}
	return fmt.Sprintf("(%d%s)", int64(t.Extend(bits)), suffix)
}
