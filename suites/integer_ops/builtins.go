package integerops

import (
	"math/bits"
	"strings"

	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/mtrand"
	"conform/typeinfo"
)

// call declares the built-in function that a reference is named after.
func call(ref op.Reference, needs ...string) op.Op {
	operands := []string{"a", "b", "c", "d"}[:len(ref.In)]
	return op.Op{Name: ref.Key, Expr: ref.Key + "(" + strings.Join(operands, ", ") + ")", Ref: ref, Needs: needs}
}

// withScalars returns the overload of o on vectors in which the named operands are scalars.
func withScalars(o op.Op, scalars string) op.Op {
	o.Scalars, o.Widths = scalars, typeinfo.VectorWidths
	return o
}

func builtins[T, U integer]() []op.Op {
	minimum := call(op.Binary("min", func(a, b T) (T, class.Class) { return choose(a < b, a, b), class.Defined }))
	maximum := call(op.Binary("max", func(a, b T) (T, class.Class) { return choose(a > b, a, b), class.Defined }))
	clamp := call(op.Ternary("clamp", func(a, low, high T) (T, class.Class) {
		return choose(a < low, low, choose(a > high, high, a)), classIf(low > high, class.Undefined)
	}), "OpenCL C 1.1")
	clamp.Mend = func(v *inputs.Tuple) { v[1], v[2] = v[2], v[1] }

	return []op.Op{
		minimum, maximum, clamp, withScalars(minimum, "b"), withScalars(maximum, "b"), withScalars(clamp, "bc"),
		call(op.Unary("abs", func(a T) (U, class.Class) { return U(choose(a < 0, -a, a)), class.Defined })),
		call(op.Binary("abs_diff", func(a, b T) (U, class.Class) { return U(choose(a < b, b-a, a-b)), class.Defined })),
		call(op.Binary("add_sat", func(a, b T) (T, class.Class) {
			r, wrapped := sum(a, b)
			return choose(wrapped, limit[T](b < 0), r), class.Defined
		})),
		call(op.Binary("sub_sat", func(a, b T) (T, class.Class) {
			r, wrapped := difference(a, b)
			return choose(wrapped, limit[T](b > 0), r), class.Defined
		})),
		call(op.Binary("hadd", func(a, b T) (T, class.Class) { return a>>1 + b>>1 + a&b&1, class.Defined })),
		call(op.Binary("rhadd", func(a, b T) (T, class.Class) { return a>>1 + b>>1 + (a|b)&1, class.Defined })),
		call(op.Unary("clz", func(a T) (T, class.Class) { return T(int(width[T]()) - bits.Len64(raw(a))), class.Defined })),
		call(op.Unary("ctz", func(a T) (T, class.Class) {
			return T(min(int(width[T]()), bits.TrailingZeros64(raw(a)))), class.Defined
		}), "OpenCL C 2.0"),
		call(op.Unary("popcount", func(a T) (T, class.Class) { return T(bits.OnesCount64(raw(a))), class.Defined }), "OpenCL C 1.2"),
		call(op.Binary("rotate", func(a, b T) (T, class.Class) {
			by := uint(b) % width[T]()
			return T(U(a)<<by | U(a)>>(-by%width[T]())), class.Defined
		})),
		call(op.Binary("mul_hi", func(a, b T) (T, class.Class) {
			high, _ := product(a, b)
			return high, class.Defined
		})),
		call(op.Ternary("mad_hi", func(a, b, c T) (T, class.Class) {
			high, _ := product(a, b)
			r, wrapped := sum(high, c)
			return r, classIf(signed[T]() && wrapped, class.Customary)
		})),
		call(op.Ternary("mad_sat", func(a, b, c T) (T, class.Class) {
			high, low := product(a, b)
			r, carried := sum(U(low), U(c))
			high += signOf(c) + choose[T](carried, 1, 0)
			return choose(high == signOf(T(r)), T(r), limit[T](high < 0)), class.Defined
		})),
	}
}

// limit returns the lowest value of T if low is set, and else the highest.
func limit[T integer](low bool) T { return lowest[T]() ^ choose(low, 0, ^T(0)) }

func upsamples() []op.Op {
	return []op.Op{
		upsample[int8, uint8, int16](), upsample[uint8, uint8, uint16](),
		upsample[int16, uint16, int32](), upsample[uint16, uint16, uint32](),
		upsample[int32, uint32, int64](), upsample[uint32, uint32, uint64](),
	}
}

func upsample[T, U, Wide integer]() op.Op {
	return call(op.Binary("upsample", func(high T, low U) (Wide, class.Class) {
		return Wide(high)<<width[T]() | Wide(low), class.Defined
	}))
}

// products24 declares mul24 and mad24, whose factors must fit 24 bits.
func products24[T int32 | uint32]() []op.Op {
	cut := func(v T) T { return v << 8 >> 8 }
	mad24 := func(a, b, c T) (T, class.Class) {
		if cut(a) != a || cut(b) != b {
			return 0, class.Unspecified
		}
		exact := int64(a) * int64(b)
		r, wrapped := sum(a*b, c)
		return r, classIf(exact != int64(a*b) || signed[T]() && wrapped, class.Customary)
	}
	t := typeOf[T]()
	factor := &inputs.Domain{
		Key: t.String() + "24", Type: t,
		Edges: inputs.Edges(t, func() (edges []uint64) {
			// The boundaries of the whole type, moved to where 24 bits have theirs.
			for _, v := range inputs.Of(t).Edges() {
				edges = append(edges, raw(cut(T(v))), raw(T(v)>>8))
			}
			return edges
		}),
		Draw: func(r *mtrand.Rand) (uint64, uint64) {
			v, free := inputs.Of(t).Draw(r)
			return raw(T(v) >> 8), free >> 9
		},
	}
	ops := []op.Op{
		call(op.Binary("mul24", func(a, b T) (T, class.Class) { return mad24(a, b, 0) })),
		call(op.Ternary("mad24", mad24)),
	}
	for i := range ops {
		ops[i].Domains = []*inputs.Domain{factor, factor}
	}
	return ops
}
