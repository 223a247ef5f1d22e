package relationals

import (
	"fmt"
	"slices"

	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/typeinfo"
)

// selections declares select and bitselect on the types whose bits U holds.
// They only move bits, so even a NaN's payload and a subnormal must come through.
func selections[U uint8 | uint16 | uint32 | uint64](types ...typeinfo.Type) (ops []op.Op) {
	top := U(typeinfo.Of[U]().SignBit())
	choosing := func(key string, test U) op.Reference {
		return op.Ternary(key, func(a, b, c U) (U, class.Class) {
			if c&test != 0 {
				return b, class.Defined
			}
			return a, class.Defined
		})
	}
	nonZero, topBit := choosing("select if not zero", ^U(0)), choosing("select if top bit", top)
	eachBit := op.Ternary("bitselect", func(a, b, c U) (U, class.Class) { return a&^c | b&c, class.Defined })

	for _, t := range types {
		on := func(ref op.Reference, condition typeinfo.Type) op.Reference {
			ref.In, ref.Out = []typeinfo.Type{t, t, condition}, t
			return ref
		}
		ops = append(ops, call("bitselect", on(eachBit, t), nil))
		for _, c := range []struct {
			variant   string
			condition typeinfo.Type
		}{{"signed", t.Signed()}, {"unsigned", t.Unsigned()}} {
			for _, widths := range [][]int{scalar, {2, 3, 4, 8}, {16}} {
				o := call("select", on(nonZero, c.condition), widths)
				if widest := slices.Max(widths); widest > 1 {
					o.Ref = on(topBit, c.condition)
					o.Extra = func() []typeinfo.Column { return everyChoice(t, c.condition, widest) }
				}
				o.Variant = c.variant
				ops = append(ops, o)
			}
		}
	}
	return ops
}

// everyChoice returns operands of select whose condition has every pattern of
// top bits in a width, and whose choices differ in every bit.
func everyChoice(t, condition typeinfo.Type, width int) []typeinfo.Column {
	c := everySign(condition, width)
	a, b := typeinfo.NewColumn(t, c.Len()), typeinfo.NewColumn(t, c.Len())
	for i := range c.Len() {
		bits := uint64(i+1) * 0x9e3779b97f4a7c15
		a.Set(i, bits)
		b.Set(i, ^bits)
	}
	return []typeinfo.Column{a, b, c}
}

// reductions declares any and all, which look at the top bit of each lane.
func reductions[T int8 | int16 | int32 | int64]() (ops []op.Op) {
	t := typeinfo.Of[T]().Type
	for _, width := range typeinfo.Widths {
		for _, r := range []struct {
			name  string
			least int
		}{{"any", 1}, {"all", width}} {
			ref := op.Columns(fmt.Sprint(r.name, " of ", width), typeinfo.Int, []typeinfo.Type{t}, atLeast[T](r.least, width))
			o := call(r.name, ref, []int{width})
			if width > 1 {
				o.Expr, o.AcrossLanes = "({R})"+o.Expr, true
				o.Extra = func() []typeinfo.Column { return []typeinfo.Column{everySign(t, width)} }
			}
			ops = append(ops, o)
		}
	}
	return ops
}

// atLeast gives 1 in every lane of a vector that has enough negative lanes, and else 0.
func atLeast[T int8 | int16 | int32 | int64](least, width int) func([]typeinfo.Column, typeinfo.Column, []class.Class) {
	return func(in []typeinfo.Column, out typeinfo.Column, _ []class.Class) {
		results := typeinfo.Lanes[int32](out)
		for vector := range slices.Chunk(typeinfo.Lanes[T](in[0]), width) {
			negative := 0
			for _, lane := range vector {
				if lane < 0 {
					negative++
				}
			}
			for j := range vector {
				results[j] = int32(min(1, negative/least))
			}
			results = results[len(vector):]
		}
	}
}

// everySign returns vectors with every pattern of top bits, above boundary
// values. Random vectors of 16 lanes are hardly ever all of one sign, or nearly.
func everySign(t typeinfo.Type, width int) typeinfo.Column {
	edges, patterns := inputs.Of(t).Edges(), 1<<width
	lanes := typeinfo.NewColumn(t, (patterns*width+inputs.Period-1)/inputs.Period*inputs.Period)
	for i := range lanes.Len() {
		sign := uint64(i/width%patterns>>(i%width)) & 1
		lanes.Set(i, edges[i%len(edges)]&^t.SignBit()|sign*t.SignBit())
	}
	return lanes
}
