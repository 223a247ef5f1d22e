package integerops

import (
	"conform/class"
	"conform/harness/op"
	"conform/typeinfo"
)

// promotes reports whether scalars of type T are computed on as int.
func promotes[T integer]() bool { return width[T]() < 32 }

func signs[T integer]() []op.Op {
	return []op.Op{
		{Name: "plus", Expr: "+a", Ref: op.Unary("plus", func(a T) (T, class.Class) { return a, class.Defined })},
		{Name: "negate", Expr: "-a", Ref: op.Unary("negate", func(a T) (T, class.Class) { return overflowing(difference(0, a)) })},
		{Name: "complement", Expr: "~a", Ref: op.Unary("complement", func(a T) (T, class.Class) { return ^a, class.Defined })},
	}
}

func unaryOperators[T integer]() []op.Op {
	t, ops := typeOf[T](), signs[T]()
	if promotes[T]() {
		for i, promoted := range signs[int32]() {
			ops[i].Widths = typeinfo.VectorWidths
			promoted.Ref, promoted.Widths = promoted.Ref.Taking(t), scalar
			ops = append(ops, promoted)
		}
	}
	isZero := op.Unary("is zero", func(a T) (int32, class.Class) { return choose[int32](a == 0, 1, 0), class.Defined })
	isNotZero := op.Unary("is not zero", func(a T) (int32, class.Class) { return choose[int32](a != 0, 1, 0), class.Defined })
	allOnesIfZero := op.Unary("all ones if zero", func(a T) (int8, class.Class) { return choose[int8](a == 0, -1, 0), class.Defined })
	return append(ops,
		op.Op{Name: "logical_not", Expr: "!a", Ref: isZero, Widths: scalar},
		op.Op{Name: "logical_not", Expr: "!a", Ref: allOnesIfZero.To(t.Signed()), Widths: typeinfo.VectorWidths},
		// On scalars, the right side runs only if the left does not decide.
		op.Op{Name: "logical_and", Variant: "effect", Setup: "int v = 0; (void)(a && ++v);", Expr: "v", Ref: isNotZero, Widths: scalar},
		op.Op{Name: "logical_or", Variant: "effect", Setup: "int v = 0; (void)(a || ++v);", Expr: "v", Ref: isZero, Widths: scalar},
	)
}

// steps declares ++ and --: the value of the expression, and as the variant
// "variable" what it leaves behind.
func steps[T integer]() (ops []op.Op) {
	for _, s := range []struct {
		name, symbol string
		by           func(a, b T) (T, bool)
	}{{"increment", "++", sum[T]}, {"decrement", "--", difference[T]}} {
		add := func(widths []int, key string, overflow class.Class) {
			stepped := op.Unary(s.name+key, func(a T) (T, class.Class) {
				r, wrapped := s.by(a, 1)
				return r, classIf(signed[T]() && wrapped, overflow)
			})
			old := op.Unary("before "+s.name+key, func(a T) (T, class.Class) {
				_, wrapped := s.by(a, 1)
				return a, classIf(signed[T]() && wrapped && overflow == class.Undefined, overflow)
			})
			const setup = "{A} v = a;"
			pre, post := s.symbol+"v", "v"+s.symbol
			ops = append(ops,
				op.Op{Name: "pre_" + s.name, Setup: setup, Expr: pre, Ref: stepped, Widths: widths},
				op.Op{Name: "post_" + s.name, Setup: setup, Expr: post, Ref: old, Widths: widths},
				op.Op{Name: "pre_" + s.name, Variant: "variable", Setup: setup + " " + pre + ";", Expr: "v", Ref: stepped, Widths: widths},
				op.Op{Name: "post_" + s.name, Variant: "variable", Setup: setup + " " + post + ";", Expr: "v", Ref: stepped, Widths: widths},
			)
		}
		if promotes[T]() && signed[T]() {
			// The step is taken in int and cannot overflow; it is the store that wraps.
			add(scalar, " promoted", class.Customary)
			add(typeinfo.VectorWidths, "", class.Undefined)
		} else {
			add(nil, "", class.Undefined)
		}
	}
	return ops
}

// conditionals declares ?: with each operand a vector or a scalar.
func conditionals[T integer]() []op.Op {
	const name, expr = "conditional", "a ? b : c"
	nonZero := op.Ternary("if not zero", func(a, b, c T) (T, class.Class) { return choose(a != 0, b, c), class.Defined })
	topBit := op.Ternary("if top bit", func(a, b, c T) (T, class.Class) { return choose(a>>(width[T]()-1) != 0, b, c), class.Defined })
	ops := []op.Op{{Name: name, Expr: expr, Ref: nonZero.To(typeOf[T]().Promoted()), Widths: scalar}}
	for _, scalars := range []string{"", "b", "c", "bc"} {
		ops = append(ops, op.Op{Name: name, Expr: expr, Ref: topBit, Scalars: scalars, Widths: typeinfo.VectorWidths})
	}
	for _, scalars := range []string{"a", "ab", "ac"} {
		ops = append(ops, op.Op{Name: name, Expr: expr, Ref: nonZero, Scalars: scalars, Widths: typeinfo.VectorWidths})
	}
	return ops
}
