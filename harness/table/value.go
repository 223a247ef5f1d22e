package table

import (
	"fmt"
	"strings"

	"conform/class"
	"conform/typeinfo"
)

// Lane gives what one lane holds in each work-item, and how firmly.
type Lane func(item int) (uint64, class.Class)

// Always returns a lane that is the same in every work-item.
func Always(bits uint64, standing class.Class) Lane {
	return func(int) (uint64, class.Class) { return bits, standing }
}

// Lanes without a value.
var (
	// Unspecified may hold anything.
	Unspecified = Always(0, class.Unspecified)
	// Untouched must not be written.
	Untouched = Always(0, class.Untouched)
)

// Bits returns what the lane holds in a work-item.
func (l Lane) Bits(item int) uint64 {
	bits, _ := l(item)
	return bits
}

// Value is an OpenCL C expression together with what it evaluates to. For an
// array, Expr points to the first element and Lanes holds them all.
type Value struct {
	Expr  string
	Type  typeinfo.Type
	Lanes []Lane
}

// Constant returns a scalar that is defined to be the same in every work-item.
func Constant(expr string, t typeinfo.Type, bits uint64) Value {
	return Value{expr, t, []Lane{Always(bits, class.Defined)}}
}

// TypeName returns the OpenCL C type of a scalar or vector.
func (v Value) TypeName() string { return v.Type.Vector(len(v.Lanes)) }

// As returns the same value under another spelling.
func (v Value) As(expr string) Value {
	v.Expr = expr
	return v
}

// Pick returns the value of an expression that selects lanes of v. An index
// past the last lane, as in the upper half of three lanes, is unspecified.
func (v Value) Pick(expr string, indices []int) Value {
	picked := Value{expr, v.Type, make([]Lane, len(indices))}
	for j, index := range indices {
		if picked.Lanes[j] = Unspecified; index < len(v.Lanes) {
			picked.Lanes[j] = v.Lanes[index]
		}
	}
	return picked
}

// Map returns the value of an expression that computes f of each lane of v.
func (v Value) Map(expr string, to typeinfo.Type, f func(bits uint64) uint64) Value {
	mapped := Value{expr, to, make([]Lane, len(v.Lanes))}
	for j, lane := range v.Lanes {
		mapped.Lanes[j] = func(item int) (uint64, class.Class) {
			bits, standing := lane(item)
			return f(bits) & to.Mask(), standing
		}
	}
	return mapped
}

// Convert returns an integer scalar cast to another integer type.
func (v Value) Convert(to typeinfo.Type) Value {
	return v.Map("("+to.String()+")"+v.Expr, to, v.Type.Extend)
}

// Join returns the vector literal made of the given parts.
func Join(parts ...Value) Value {
	joined, exprs := Value{Type: parts[0].Type}, make([]string, len(parts))
	for k, part := range parts {
		joined.Lanes, exprs[k] = append(joined.Lanes, part.Lanes...), part.Expr
	}
	return joined.As("(" + joined.TypeName() + ")(" + strings.Join(exprs, ", ") + ")")
}

// Literal returns a scalar or vector constant.
func Literal(t typeinfo.Type, lanes ...uint64) Value {
	parts := make([]Value, len(lanes))
	for j, bits := range lanes {
		parts[j] = Constant(t.Literal(bits), t, bits)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return Join(parts...)
}

// split returns v as lanes of a type that is no wider, in little-endian order.
func (v Value) split(to typeinfo.Type) (lanes []Lane) {
	for _, lane := range v.Lanes {
		for shift := 0; shift < v.Type.Bits(); shift += to.Bits() {
			lanes = append(lanes, func(item int) (uint64, class.Class) {
				bits, standing := lane(item)
				return bits >> shift & to.Mask(), standing
			})
		}
	}
	return lanes
}

// format renders a work-item's value for a failure report.
func (v Value) format(item int) string {
	if len(v.Lanes) == 1 {
		return v.Type.Format(v.Lanes[0].Bits(item))
	}
	lanes := make([]string, len(v.Lanes))
	for j, lane := range v.Lanes {
		lanes[j] = fmt.Sprintf("%#x", lane.Bits(item))
	}
	return "(" + strings.Join(lanes, ", ") + ")"
}

// Dynamic returns the value of an expression whose lanes come from different
// places in different work-items.
func Dynamic(expr string, t typeinfo.Type, width int, from func(item, lane int) Lane) Value {
	v := Value{expr, t, make([]Lane, width)}
	for j := range v.Lanes {
		v.Lanes[j] = func(item int) (uint64, class.Class) { return from(item, j)(item) }
	}
	return v
}
